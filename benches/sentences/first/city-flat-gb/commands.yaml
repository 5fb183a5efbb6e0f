# Model-written.
---
category: command
tests:
- sentences:
  - Ceiling light on
  context_device: ceiling_light_2
  expect_changes:
    light.ceiling_light_2:
      state: "on"
  ignore_changes:
    light.ceiling_light_2:
    - brightness
    - color_mode
    - rgb_color
    - hs_color
    - xy_color
    - color_temp
    - color_temp_kelvin
- sentences:
  - Could you lower both the blinds in the lounge
  expect_changes:
    cover.left_blind:
      state: closed
    cover.right_blind:
      state: closed
  ignore_changes:
    cover.left_blind:
    - current_position
    cover.right_blind:
    - current_position
- sentences:
  - Blind up, please
  context_device: ceiling_light_2
  expect_changes:
    cover.roller_blind:
      state: open
  ignore_changes:
    cover.roller_blind:
    - current_position
- sentences:
  - Put Zoe's reading light on at sixty percent
  expect_changes:
    light.zoes_reading_light:
      state: "on"
      attributes:
        brightness: 153
  ignore_changes:
    light.zoes_reading_light:
    - color_mode
    - rgb_color
    - hs_color
    - xy_color
    - color_temp
    - color_temp_kelvin
- sentences:
  - I've finished with the espresso machine, you can switch it off
  expect_changes:
    switch.gaggia_espresso_machine:
      state: "off"
- sentences:
  - Lounge radiator to twenty-one and a half
  expect_changes:
    climate.lounge_radiator:
      attributes:
        temperature: 21.5
  ignore_changes:
    climate.lounge_radiator:
    - hvac_action
    - hvac_mode
- sentences:
  - Bedroom three degrees warmer, please
  expect_changes:
    climate.bedroom_radiator:
      attributes:
        temperature: 20.0
  ignore_changes:
    climate.bedroom_radiator:
    - hvac_action
    - hvac_mode
- sentences:
  - Have the arc lamp and the TV backlight both red
  expect_changes:
    light.arc_lamp:
      attributes:
        rgb_color:
        - 255
        - 0
        - 0
    light.tv_backlight:
      state: "on"
      attributes:
        rgb_color:
        - 255
        - 0
        - 0
  ignore_changes:
    light.arc_lamp:
    - brightness
    - color_mode
    - hs_color
    - xy_color
    - color_temp
    - color_temp_kelvin
    light.tv_backlight:
    - brightness
    - color_mode
    - hs_color
    - xy_color
    - color_temp
    - color_temp_kelvin
- sentences:
  - Stick the Dyson on at half speed
  expect_changes:
    fan.dyson:
      state: "on"
      attributes:
        percentage: 50
- sentences:
  - Turn off the plugs in the study apart from the 3D printer
  setup:
    switch.3d_printer:
      state: "on"
  expect_changes:
    switch.monitor_plug:
      state: "off"
- sentences:
  - If the study CO2 is above eight hundred, turn on the Dyson
  expect_changes:
    fan.dyson:
      state: "on"
  ignore_changes:
    fan.dyson:
    - percentage
- sentences:
  - Put the awning out
  expect_changes:
    cover.awning:
      state: open
  ignore_changes:
    cover.awning:
    - current_position
- sentences:
  - Let's have the fairy lights on
  expect_changes:
    light.fairy_lights:
      state: "on"
  ignore_changes:
    light.fairy_lights:
    - brightness
    - color_mode
    - rgb_color
    - hs_color
    - xy_color
    - color_temp
    - color_temp_kelvin
- sentences:
  - Pause the music
  expect_changes:
    media_player.sonos_beam:
      state: paused
  ignore_changes:
    media_player.sonos_beam:
    - media_track
- sentences:
  - Turn the Sonos down to thirty
  expect_changes:
    media_player.sonos_beam:
      attributes:
        volume_level: 0.3
  ignore_changes:
    media_player.sonos_beam:
    - media_track
- sentences:
  - Unpause the HomePod
  expect_changes:
    media_player.homepod_mini:
      state: playing
  ignore_changes:
    media_player.homepod_mini:
    - media_track
- sentences:
  - Hoover the flat, please
  expect_changes:
    vacuum.eufy_robovac:
      state: cleaning
- sentences:
  - Add halloumi and pitta bread to the groceries
  expect_changes:
    todo.groceries:
      state: '4'
  ignore_changes:
    todo.groceries:
    - todo_items
- sentences:
  - Unlock the flat door, Sam's outside
  expect_changes:
    lock.nuki_flat_door:
      state: unlocked
- sentences:
  - The mirror light's been left on again, turn it off
  expect_changes:
    light.mirror_light:
      state: "off"
  ignore_changes:
    light.mirror_light:
    - brightness
    - color_mode
    - rgb_color
    - hs_color
    - xy_color
    - color_temp
    - color_temp_kelvin
- sentences:
  - En suite underfloor heating on
  expect_changes:
    switch.underfloor_heating:
      state: "on"
- sentences:
  - Set the Anglepoise to fifty, no, make that twenty percent
  expect_changes:
    light.anglepoise:
      attributes:
        brightness: 51
  ignore_changes:
    light.anglepoise:
    - color_mode
    - rgb_color
    - hs_color
    - xy_color
    - color_temp
    - color_temp_kelvin
- sentences:
  - It's pitch black in the kitchen
  expect_changes:
    light.worktop_strip:
      state: "on"
  ignore_changes:
    light.worktop_strip:
    - brightness
    - color_mode
    - rgb_color
    - hs_color
    - xy_color
    - color_temp
    - color_temp_kelvin
- sentences:
  - Left blind to 30 percent
  expect_changes:
    cover.left_blind:
      attributes:
        current_position: 30
- sentences:
  - Turn both radiators off
  expect_changes:
    climate.lounge_radiator:
      state: "off"
    climate.bedroom_radiator:
      state: "off"
  ignore_changes:
    climate.lounge_radiator:
    - hvac_action
    - hvac_mode
    climate.bedroom_radiator:
    - hvac_action
    - hvac_mode
- sentences:
  - Next song on the Beam, please
  expect_changes:
    media_player.sonos_beam:
      attributes:
        media_track: 2
- sentences:
  - Take limes off the groceries list
  expect_changes:
    todo.groceries:
      state: '1'
  ignore_changes:
    todo.groceries:
    - todo_items
- sentences:
  - Switch off all the lights that are on
  expect_changes:
    light.arc_lamp:
      state: "off"
    light.anglepoise:
      state: "off"
    light.mirror_light:
      state: "off"
  ignore_changes:
    light.arc_lamp:
    - brightness
    - color_mode
    - rgb_color
    - hs_color
    - xy_color
    - color_temp
    - color_temp_kelvin
    light.anglepoise:
    - brightness
    - color_mode
    - rgb_color
    - hs_color
    - xy_color
    - color_temp
    - color_temp_kelvin
    light.mirror_light:
    - brightness
    - color_mode
    - rgb_color
    - hs_color
    - xy_color
    - color_temp
    - color_temp_kelvin
- sentences:
  - Make the lounge ceiling light a warm white
  expect_changes:
    light.ceiling_light:
      state: "on"
  ignore_changes:
    light.ceiling_light:
    - brightness
    - color_mode
    - rgb_color
    - hs_color
    - xy_color
    - color_temp
    - color_temp_kelvin
- sentences:
  - Close the right blind and put the arc lamp up to maximum
  expect_changes:
    cover.right_blind:
      state: closed
    light.arc_lamp:
      attributes:
        brightness: 255
  ignore_changes:
    cover.right_blind:
    - current_position
    light.arc_lamp:
    - color_mode
    - rgb_color
    - hs_color
    - xy_color
    - color_temp
    - color_temp_kelvin
