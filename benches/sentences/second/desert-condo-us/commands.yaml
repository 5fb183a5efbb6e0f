# Model-written.
---
category: command
tests:
- sentences:
  - Yo, hit the misters
  expect_changes:
    valve.misters:
      state: open
  ignore_changes:
    valve.misters:
    - current_position
- sentences:
  - It's an oven in here, drop the AC to twenty-two Celsius
  expect_changes:
    climate.central_a_c:
      attributes:
        temperature: 22.0
  ignore_changes:
    climate.central_a_c:
    - hvac_action
    - hvac_mode
- sentences:
  - Take the A C down 2 degrees
  expect_changes:
    climate.central_a_c:
      attributes:
        temperature: 23.0
  ignore_changes:
    climate.central_a_c:
    - hvac_action
    - hvac_mode
- sentences:
  - AC off if the sliding door's open
  expect_changes:
    climate.central_a_c:
      state: "off"
  ignore_changes:
    climate.central_a_c:
    - hvac_action
    - hvac_mode
- sentences:
  - Fan off
  context_device: lamp
  expect_changes:
    fan.fan:
      state: "off"
  ignore_changes:
    fan.fan:
    - percentage
- sentences:
  - Turn the guest room's lamp and fan off
  expect_changes:
    light.lamp_2:
      state: "off"
    fan.fan_2:
      state: "off"
  ignore_changes:
    light.lamp_2:
    - brightness
    - color_mode
    - rgb_color
    - hs_color
    - xy_color
    - color_temp
    - color_temp_kelvin
    fan.fan_2:
    - percentage
- sentences:
  - Nanoleafs to red
  expect_changes:
    light.nanoleaf_panels:
      attributes:
        rgb_color:
        - 255
        - 0
        - 0
  ignore_changes:
    light.nanoleaf_panels:
    - brightness
    - color_mode
    - hs_color
    - xy_color
    - color_temp
    - color_temp_kelvin
- sentences:
  - Can I get the neon sign on in cyan
  expect_changes:
    light.neon_sign:
      state: "on"
      attributes:
        rgb_color:
        - 0
        - 255
        - 255
  ignore_changes:
    light.neon_sign:
    - brightness
    - color_mode
    - hs_color
    - xy_color
    - color_temp
    - color_temp_kelvin
- sentences:
  - Cut the power to Jose's guitar amp
  expect_changes:
    switch.guitar_amp:
      state: "off"
- sentences:
  - Roll the solar shades down to forty percent
  expect_changes:
    cover.solar_shades:
      attributes:
        current_position: 40
- sentences:
  - Wind's picking up, retract the awning
  expect_changes:
    cover.patio_awning:
      state: closed
  ignore_changes:
    cover.patio_awning:
    - current_position
- sentences:
  - Close the drapes and put the lamp on twenty percent
  context_device: lamp
  expect_changes:
    cover.drapes:
      state: closed
    light.lamp:
      state: "on"
      attributes:
        brightness: 51
  ignore_changes:
    cover.drapes:
    - current_position
    light.lamp:
    - color_mode
    - rgb_color
    - hs_color
    - xy_color
    - color_temp
    - color_temp_kelvin
- sentences:
  - Shut down the LG and pause the Sonos
  setup:
    media_player.lg_oled:
      state: playing
  expect_changes:
    media_player.lg_oled:
      state: "off"
    media_player.sonos_arc:
      state: paused
  ignore_changes:
    media_player.lg_oled:
    - media_track
    - volume_level
    - is_volume_muted
    media_player.sonos_arc:
    - media_track
- sentences:
  - Set the Arc's volume at 55
  expect_changes:
    media_player.sonos_arc:
      attributes:
        volume_level: 0.55
  ignore_changes:
    media_player.sonos_arc:
    - media_track
- sentences:
  - I hate this song, next
  context_device: nanoleaf_panels
  expect_changes:
    media_player.sonos_arc:
      attributes:
        media_track: 2
- sentences:
  - Keep playing on the WiiM
  expect_changes:
    media_player.wiim_pro:
      state: playing
  ignore_changes:
    media_player.wiim_pro:
    - media_track
- sentences:
  - Dock the Roborock
  expect_changes:
    vacuum.roborock_q7:
      state: returning
- sentences:
  - Stick salsa verde on my grocery list
  expect_changes:
    todo.grocery_list:
      state: '4'
  ignore_changes:
    todo.grocery_list:
    - todo_items
- sentences:
  - I got the avocados, check them off the grocery list
  expect_changes:
    todo.grocery_list:
      state: '2'
  ignore_changes:
    todo.grocery_list:
    - todo_items
- sentences:
  - Heading out, lock the Level Bolt and turn off all the lights
  expect_changes:
    lock.level_bolt:
      state: locked
    light.nanoleaf_panels:
      state: "off"
    light.sofa_lamp:
      state: "off"
    light.toe_kick_lights:
      state: "off"
    light.lamp_2:
      state: "off"
    light.entry_flush_mount:
      state: "off"
  ignore_changes:
    light.nanoleaf_panels:
    - brightness
    - color_mode
    - rgb_color
    - hs_color
    - xy_color
    - color_temp
    - color_temp_kelvin
    light.sofa_lamp:
    - brightness
    - color_mode
    - rgb_color
    - hs_color
    - xy_color
    - color_temp
    - color_temp_kelvin
    light.toe_kick_lights:
    - brightness
    - color_mode
    - rgb_color
    - hs_color
    - xy_color
    - color_temp
    - color_temp_kelvin
    light.lamp_2:
    - brightness
    - color_mode
    - rgb_color
    - hs_color
    - xy_color
    - color_temp
    - color_temp_kelvin
    light.entry_flush_mount:
    - brightness
    - color_mode
    - rgb_color
    - hs_color
    - xy_color
    - color_temp
    - color_temp_kelvin
- sentences:
  - All fans off except the one in the master suite
  setup:
    fan.haiku_fan:
      state: "on"
      attributes:
        percentage: 50
  expect_changes:
    fan.fan_2:
      state: "off"
    fan.haiku_fan:
      state: "off"
  ignore_changes:
    fan.fan_2:
    - percentage
    fan.haiku_fan:
    - percentage
- sentences:
  - Max out the Haiku fan
  expect_changes:
    fan.haiku_fan:
      state: "on"
      attributes:
        percentage: 100
- sentences:
  - Run the air purifier if the PM2.5 is higher than 30
  expect_changes:
    switch.air_purifier:
      state: "on"
- sentences:
  - The ice maker is way too loud, turn that thing off
  expect_changes:
    switch.nugget_ice_maker:
      state: "off"
- sentences:
  - Close off the R O water valve
  expect_changes:
    valve.ro_water_valve:
      state: closed
  ignore_changes:
    valve.ro_water_valve:
    - current_position
- sentences:
  - Bar pendants at eighty, scratch that, sixty percent
  expect_changes:
    light.bar_pendants:
      state: "on"
      attributes:
        brightness: 153
  ignore_changes:
    light.bar_pendants:
    - color_mode
    - rgb_color
    - hs_color
    - xy_color
    - color_temp
    - color_temp_kelvin
- sentences:
  - Can't see anything out on the patio
  expect_changes:
    light.bistro_lights:
      state: "on"
  ignore_changes:
    light.bistro_lights:
    - brightness
    - color_mode
    - rgb_color
    - hs_color
    - xy_color
    - color_temp
    - color_temp_kelvin
- sentences:
  - Toe kick lights off, bistro lights on
  expect_changes:
    light.toe_kick_lights:
      state: "off"
    light.bistro_lights:
      state: "on"
  ignore_changes:
    light.toe_kick_lights:
    - brightness
    - color_mode
    - rgb_color
    - hs_color
    - xy_color
    - color_temp
    - color_temp_kelvin
    light.bistro_lights:
    - brightness
    - color_mode
    - rgb_color
    - hs_color
    - xy_color
    - color_temp
    - color_temp_kelvin
- sentences:
  - Dim the sofa lamp by half
  expect_changes:
    light.sofa_lamp:
      attributes:
        brightness: 102
  ignore_changes:
    light.sofa_lamp:
    - color_mode
    - rgb_color
    - hs_color
    - xy_color
    - color_temp
    - color_temp_kelvin
- sentences:
  - If the guest room's unoccupied, shut its fan off
  expect_changes:
    fan.fan_2:
      state: "off"
  ignore_changes:
    fan.fan_2:
    - percentage
