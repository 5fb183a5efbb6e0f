# Model-written.
---
category: command
tests:
- sentences:
  - Would you be so kind as to put the armchair lamp on
  expect_changes:
    light.armchair_lamp:
      state: "on"
  ignore_changes:
    light.armchair_lamp:
    - brightness
    - color_mode
    - rgb_color
    - hs_color
    - xy_color
    - color_temp
    - color_temp_kelvin
- sentences:
  - Main light off, thank you
  context_device: main_light
  expect_changes:
    light.main_light:
      state: "off"
  ignore_changes:
    light.main_light:
    - brightness
    - color_mode
    - rgb_color
    - hs_color
    - xy_color
    - color_temp
    - color_temp_kelvin
- sentences:
  - May we have the main light on in the dining room
  expect_changes:
    light.main_light_2:
      state: "on"
  ignore_changes:
    light.main_light_2:
    - brightness
    - color_mode
    - rgb_color
    - hs_color
    - xy_color
    - color_temp
    - color_temp_kelvin
- sentences:
  - I'm a bit chilly, put the electric fire on
  expect_changes:
    switch.electric_fire:
      state: "on"
- sentences:
  - Turn the central heating up by one degree, dear
  expect_changes:
    climate.central_heating:
      attributes:
        temperature: 22.0
  ignore_changes:
    climate.central_heating:
    - hvac_action
    - hvac_mode
- sentences:
  - I should like the heating at nineteen and a half degrees
  expect_changes:
    climate.central_heating:
      attributes:
        temperature: 19.5
  ignore_changes:
    climate.central_heating:
    - hvac_action
    - hvac_mode
- sentences:
  - Television off, please, we're going to bed
  expect_changes:
    media_player.panasonic_television:
      state: "off"
  ignore_changes:
    media_player.panasonic_television:
    - media_track
    - volume_level
    - is_volume_muted
- sentences:
  - I can't hear the television, put the volume up to sixty
  expect_changes:
    media_player.panasonic_television:
      attributes:
        volume_level: 0.6
  ignore_changes:
    media_player.panasonic_television:
    - media_track
- sentences:
  - Let's have the bedroom curtains open
  expect_changes:
    cover.bedroom_curtains:
      state: open
  ignore_changes:
    cover.bedroom_curtains:
    - current_position
- sentences:
  - Close roof blind number two
  expect_changes:
    cover.roof_blind_2:
      state: closed
  ignore_changes:
    cover.roof_blind_2:
    - current_position
- sentences:
  - Shut the conservatory blinds and put the fan on in there
  expect_changes:
    cover.roof_blind_1:
      state: closed
    cover.roof_blind_2:
      state: closed
    fan.conservatory_fan:
      state: "on"
  ignore_changes:
    cover.roof_blind_1:
    - current_position
    cover.roof_blind_2:
    - current_position
    fan.conservatory_fan:
    - percentage
- sentences:
  - Please see that the French doors are locked
  expect_changes:
    lock.french_doors:
      state: locked
- sentences:
  - The roses have had enough, stop the sprinkler
  expect_changes:
    valve.rose_bed_sprinkler:
      state: closed
  ignore_changes:
    valve.rose_bed_sprinkler:
    - current_position
- sentences:
  - Put paracetamol down on the chemist list
  expect_changes:
    todo.chemist_list:
      state: '2'
  ignore_changes:
    todo.chemist_list:
    - todo_items
- sentences:
  - Mark ring plumber as done on the odd jobs
  expect_changes:
    todo.odd_jobs:
      state: '1'
  ignore_changes:
    todo.odd_jobs:
    - todo_items
- sentences:
  - Turn off the cooker hood fan but keep its light on
  expect_changes:
    fan.cooker_hood:
      state: "off"
  ignore_changes:
    fan.cooker_hood:
    - percentage
- sentences:
  - Put Geoff's lamp out
  expect_changes:
    light.geoffs_lamp:
      state: "off"
  ignore_changes:
    light.geoffs_lamp:
    - brightness
    - color_mode
    - rgb_color
    - hs_color
    - xy_color
    - color_temp
    - color_temp_kelvin
- sentences:
  - Put on Geoff's, no, Margaret's lamp
  expect_changes:
    light.margarets_lamp:
      state: "on"
  ignore_changes:
    light.margarets_lamp:
    - brightness
    - color_mode
    - rgb_color
    - hs_color
    - xy_color
    - color_temp
    - color_temp_kelvin
- sentences:
  - Um, the, the path lights, switch them on please
  expect_changes:
    light.path_lights:
      state: "on"
  ignore_changes:
    light.path_lights:
    - brightness
    - color_mode
    - rgb_color
    - hs_color
    - xy_color
    - color_temp
    - color_temp_kelvin
- sentences:
  - Make the china cabinet light a nice blue
  expect_changes:
    light.china_cabinet_light:
      state: "on"
      attributes:
        rgb_color:
        - 0
        - 0
        - 255
  ignore_changes:
    light.china_cabinet_light:
    - brightness
    - color_mode
    - hs_color
    - xy_color
    - color_temp
    - color_temp_kelvin
- sentences:
  - If it's warmer than 25 in the conservatory, start the fan in there
  expect_changes:
    fan.conservatory_fan:
      state: "on"
  ignore_changes:
    fan.conservatory_fan:
    - percentage
- sentences:
  - Press play on the Bose
  expect_changes:
    media_player.bose_soundtouch:
      state: playing
  ignore_changes:
    media_player.bose_soundtouch:
    - media_track
- sentences:
  - Would the Deebot do the floors now, please
  expect_changes:
    vacuum.deebot:
      state: cleaning
- sentences:
  - It is rather dark in the hall
  expect_changes:
    light.hall_light:
      state: "on"
  ignore_changes:
    light.hall_light:
    - brightness
    - color_mode
    - rgb_color
    - hs_color
    - xy_color
    - color_temp
    - color_temp_kelvin
- sentences:
  - Switch off all of the lights bar Geoff's lamp
  expect_changes:
    light.main_light:
      state: "off"
    light.strip_light:
      state: "off"
    light.cooker_hood_light:
      state: "off"
  ignore_changes:
    light.main_light:
    - brightness
    - color_mode
    - rgb_color
    - hs_color
    - xy_color
    - color_temp
    - color_temp_kelvin
    light.strip_light:
    - brightness
    - color_mode
    - rgb_color
    - hs_color
    - xy_color
    - color_temp
    - color_temp_kelvin
    light.cooker_hood_light:
    - brightness
    - color_mode
    - rgb_color
    - hs_color
    - xy_color
    - color_temp
    - color_temp_kelvin
- sentences:
  - Vertical blinds three quarters open
  expect_changes:
    cover.vertical_blinds:
      attributes:
        current_position: 75
- sentences:
  - Pond pump off for the winter
  expect_changes:
    switch.pond_pump:
      state: "off"
- sentences:
  - Brighten the sitting room main light to one hundred per cent
  expect_changes:
    light.main_light:
      attributes:
        brightness: 255
  ignore_changes:
    light.main_light:
    - color_mode
    - rgb_color
    - hs_color
    - xy_color
    - color_temp
    - color_temp_kelvin
- sentences:
  - Put the kitchen lights out and the hall light on
  expect_changes:
    light.strip_light:
      state: "off"
    light.cooker_hood_light:
      state: "off"
    light.hall_light:
      state: "on"
  ignore_changes:
    light.strip_light:
    - brightness
    - color_mode
    - rgb_color
    - hs_color
    - xy_color
    - color_temp
    - color_temp_kelvin
    light.cooker_hood_light:
    - brightness
    - color_mode
    - rgb_color
    - hs_color
    - xy_color
    - color_temp
    - color_temp_kelvin
    light.hall_light:
    - brightness
    - color_mode
    - rgb_color
    - hs_color
    - xy_color
    - color_temp
    - color_temp_kelvin
- sentences:
  - Provided the bedroom window is open, close the bedroom curtains
  setup:
    cover.bedroom_curtains:
      state: open
      attributes:
        current_position: 100
  expect_changes:
    cover.bedroom_curtains:
      state: closed
  ignore_changes:
    cover.bedroom_curtains:
    - current_position
