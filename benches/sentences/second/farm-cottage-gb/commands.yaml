# Model-written.
---
category: command
tests:
- sentences:
  - Bung the immersion on for me
  expect_changes:
    switch.immersion_heater:
      state: "on"
- sentences:
  - The chickens are in, so shut the hen house door
  expect_changes:
    cover.hen_house_door:
      state: closed
  ignore_changes:
    cover.hen_house_door:
    - current_position
- sentences:
  - Shut the curtains, there's a love
  context_device: wall_lights
  expect_changes:
    cover.curtains:
      state: closed
  ignore_changes:
    cover.curtains:
    - current_position
- sentences:
  - Could I get Sian's lamp on, about forty percent
  expect_changes:
    light.sians_lamp:
      state: "on"
      attributes:
        brightness: 102
  ignore_changes:
    light.sians_lamp:
    - color_mode
    - rgb_color
    - hs_color
    - xy_color
    - color_temp
    - color_temp_kelvin
- sentences:
  - Floodlight off and gate shut, please
  expect_changes:
    light.yard_floodlight:
      state: "off"
    cover.drive_gate:
      state: closed
  ignore_changes:
    light.yard_floodlight:
    - brightness
    - color_mode
    - rgb_color
    - hs_color
    - xy_color
    - color_temp
    - color_temp_kelvin
    cover.drive_gate:
    - current_position
- sentences:
  - Whack the snug up to twenty-three degrees
  expect_changes:
    climate.snug_trv:
      attributes:
        temperature: 23.0
  ignore_changes:
    climate.snug_trv:
    - hvac_action
    - hvac_mode
- sentences:
  - Take a degree off the bedroom TRV
  expect_changes:
    climate.bedroom_trv:
      attributes:
        temperature: 15.0
  ignore_changes:
    climate.bedroom_trv:
    - hvac_action
    - hvac_mode
- sentences:
  - Should the greenhouse be over twenty-eight degrees, open the roof vent
  expect_changes:
    cover.roof_vent:
      state: open
  ignore_changes:
    cover.roof_vent:
    - current_position
- sentences:
  - Start the drip irrigation in the greenhouse
  expect_changes:
    valve.drip_irrigation:
      state: open
  ignore_changes:
    valve.drip_irrigation:
    - current_position
- sentences:
  - Quick, turn the stopcock off!
  expect_changes:
    valve.stopcock:
      state: closed
  ignore_changes:
    valve.stopcock:
    - current_position
- sentences:
  - Lock the stable door behind me
  expect_changes:
    lock.stable_door:
      state: locked
- sentences:
  - Change the dresser lightstrip to orange
  expect_changes:
    light.dresser_lightstrip:
      state: "on"
      attributes:
        rgb_color:
        - 255
        - 165
        - 0
  ignore_changes:
    light.dresser_lightstrip:
    - brightness
    - color_mode
    - hs_color
    - xy_color
    - color_temp
    - color_temp_kelvin
- sentences:
  - Have the wall lights at half brightness
  expect_changes:
    light.wall_lights:
      attributes:
        brightness: 128
  ignore_changes:
    light.wall_lights:
    - color_mode
    - rgb_color
    - hs_color
    - xy_color
    - color_temp
    - color_temp_kelvin
- sentences:
  - Switch the radio off, I've heard enough
  expect_changes:
    media_player.roberts_radio:
      state: "off"
  ignore_changes:
    media_player.roberts_radio:
    - media_track
    - volume_level
    - is_volume_muted
- sentences:
  - Put the Sky box on mute
  expect_changes:
    media_player.sky_box:
      attributes:
        volume_level: 0.0
  ignore_changes:
    media_player.sky_box:
    - media_track
    - is_volume_muted
- sentences:
  - Jot down double cream on the farm shop list
  expect_changes:
    todo.farm_shop_list:
      state: '4'
  ignore_changes:
    todo.farm_shop_list:
    - todo_items
- sentences:
  - Cross leeks off the farm shop list
  expect_changes:
    todo.farm_shop_list:
      state: '2'
  ignore_changes:
    todo.farm_shop_list:
    - todo_items
- sentences:
  - Set Dusty off cleaning
  expect_changes:
    vacuum.dusty:
      state: cleaning
- sentences:
  - Turn every light off but leave the landing on
  expect_changes:
    light.wall_lights:
      state: "off"
    light.beam_spotlights:
      state: "off"
    light.yard_floodlight:
      state: "off"
  ignore_changes:
    light.wall_lights:
    - brightness
    - color_mode
    - rgb_color
    - hs_color
    - xy_color
    - color_temp
    - color_temp_kelvin
    light.beam_spotlights:
    - brightness
    - color_mode
    - rgb_color
    - hs_color
    - xy_color
    - color_temp
    - color_temp_kelvin
    light.yard_floodlight:
    - brightness
    - color_mode
    - rgb_color
    - hs_color
    - xy_color
    - color_temp
    - color_temp_kelvin
- sentences:
  - Both lamps on in our bedroom
  expect_changes:
    light.toms_lamp:
      state: "on"
    light.sians_lamp:
      state: "on"
  ignore_changes:
    light.toms_lamp:
    - brightness
    - color_mode
    - rgb_color
    - hs_color
    - xy_color
    - color_temp
    - color_temp_kelvin
    light.sians_lamp:
    - brightness
    - color_mode
    - rgb_color
    - hs_color
    - xy_color
    - color_temp
    - color_temp_kelvin
- sentences:
  - Turn off the beam spotlights, er, no, the slow cooker
  expect_changes:
    switch.slow_cooker:
      state: "off"
- sentences:
  - It's awfully gloomy in the boot room
  expect_changes:
    light.boot_room_bulkhead:
      state: "on"
  ignore_changes:
    light.boot_room_bulkhead:
    - brightness
    - color_mode
    - rgb_color
    - hs_color
    - xy_color
    - color_temp
    - color_temp_kelvin
- sentences:
  - Tower fan on, twenty-five per cent
  expect_changes:
    fan.tower_fan:
      state: "on"
      attributes:
        percentage: 25
- sentences:
  - Close all the curtains in the house
  expect_changes:
    cover.curtains:
      state: closed
    cover.curtains_2:
      state: closed
  ignore_changes:
    cover.curtains:
    - current_position
    cover.curtains_2:
    - current_position
- sentences:
  - If there's no motion on the landing, put the landing light out
  expect_changes:
    light.landing_light:
      state: "off"
  ignore_changes:
    light.landing_light:
    - brightness
    - color_mode
    - rgb_color
    - hs_color
    - xy_color
    - color_temp
    - color_temp_kelvin
- sentences:
  - Standard lamp on instead of the wall lights
  expect_changes:
    light.standard_lamp:
      state: "on"
    light.wall_lights:
      state: "off"
  ignore_changes:
    light.standard_lamp:
    - brightness
    - color_mode
    - rgb_color
    - hs_color
    - xy_color
    - color_temp
    - color_temp_kelvin
    light.wall_lights:
    - brightness
    - color_mode
    - rgb_color
    - hs_color
    - xy_color
    - color_temp
    - color_temp_kelvin
- sentences:
  - Open the greenhouse vent a quarter of the way
  expect_changes:
    cover.roof_vent:
      state: open
      attributes:
        current_position: 25
- sentences:
  - I'd like the Roberts at volume fifteen percent
  expect_changes:
    media_player.roberts_radio:
      attributes:
        volume_level: 0.15
  ignore_changes:
    media_player.roberts_radio:
    - media_track
- sentences:
  - We don't need the yard floodlight on any more, switch it off
  expect_changes:
    light.yard_floodlight:
      state: "off"
  ignore_changes:
    light.yard_floodlight:
    - brightness
    - color_mode
    - rgb_color
    - hs_color
    - xy_color
    - color_temp
    - color_temp_kelvin
- sentences:
  - Put the snug heating to 20 and the bedroom to 18
  expect_changes:
    climate.snug_trv:
      attributes:
        temperature: 20.0
    climate.bedroom_trv:
      attributes:
        temperature: 18.0
  ignore_changes:
    climate.snug_trv:
    - hvac_action
    - hvac_mode
    climate.bedroom_trv:
    - hvac_action
    - hvac_mode
