# Model-written.
---
category: command
tests:
- sentences:
  - Baby's going down, close the nursery shade and start the sound machine
  expect_changes:
    cover.nursery_shade:
      state: closed
    switch.sound_machine:
      state: "on"
  ignore_changes:
    cover.nursery_shade:
    - current_position
- sentences:
  - Hatch light red, please
  expect_changes:
    light.hatch_light:
      state: "on"
      attributes:
        rgb_color:
        - 255
        - 0
        - 0
  ignore_changes:
    light.hatch_light:
    - brightness
    - color_mode
    - hs_color
    - xy_color
    - color_temp
    - color_temp_kelvin
- sentences:
  - Power off Mason's Xbox
  expect_changes:
    switch.xbox_outlet:
      state: "off"
- sentences:
  - I need the overhead light on
  context_device: overhead_light_2
  expect_changes:
    light.overhead_light_2:
      state: "on"
  ignore_changes:
    light.overhead_light_2:
    - brightness
    - color_mode
    - rgb_color
    - hs_color
    - xy_color
    - color_temp
    - color_temp_kelvin
- sentences:
  - Could you open up the garage?
  expect_changes:
    cover.garage_door:
      state: open
  ignore_changes:
    cover.garage_door:
    - current_position
- sentences:
  - Make it 22 degrees on the downstairs thermostat
  expect_changes:
    climate.downstairs_thermostat:
      attributes:
        temperature: 22.0
  ignore_changes:
    climate.downstairs_thermostat:
    - hvac_action
    - hvac_mode
- sentences:
  - Lower the upstairs thermostat two degrees
  expect_changes:
    climate.upstairs_thermostat:
      attributes:
        temperature: 18.0
  ignore_changes:
    climate.upstairs_thermostat:
    - hvac_action
    - hvac_mode
- sentences:
  - Light up the Christmas tree
  expect_changes:
    switch.christmas_tree:
      state: "on"
- sentences:
  - Resume the Apple TV and take the recessed lights down to twenty percent
  expect_changes:
    media_player.apple_tv:
      state: playing
    light.fr_recessed_lights:
      attributes:
        brightness: 51
  ignore_changes:
    media_player.apple_tv:
    - media_track
    light.fr_recessed_lights:
    - color_mode
    - rgb_color
    - hs_color
    - xy_color
    - color_temp
    - color_temp_kelvin
- sentences:
  - We're out of dish soap, add that to the Target list
  expect_changes:
    todo.target_list:
      state: '3'
  ignore_changes:
    todo.target_list:
    - todo_items
- sentences:
  - Remove wipes from my Target list
  expect_changes:
    todo.target_list:
      state: '1'
  ignore_changes:
    todo.target_list:
    - todo_items
- sentences:
  - Have the Roomba start vacuuming
  expect_changes:
    vacuum.roomba_j7:
      state: cleaning
- sentences:
  - If Mason's room is empty, turn off his light
  expect_changes:
    light.overhead_light:
      state: "off"
  ignore_changes:
    light.overhead_light:
    - brightness
    - color_mode
    - rgb_color
    - hs_color
    - xy_color
    - color_temp
    - color_temp_kelvin
- sentences:
  - Okay, everybody is home, so lock the front door
  expect_changes:
    lock.front_door_lock:
      state: locked
- sentences:
  - Shut off the water to the washer
  expect_changes:
    valve.washer_water_valve:
      state: closed
  ignore_changes:
    valve.washer_water_valve:
    - current_position
- sentences:
  - Meeting's over, key light off
  expect_changes:
    light.elgato_key_light:
      state: "off"
  ignore_changes:
    light.elgato_key_light:
    - brightness
    - color_mode
    - rgb_color
    - hs_color
    - xy_color
    - color_temp
    - color_temp_kelvin
- sentences:
  - Turn off the first floor lights other than the kitchen
  expect_changes:
    light.fr_recessed_lights:
      state: "off"
    light.hue_play_bar:
      state: "off"
  ignore_changes:
    light.fr_recessed_lights:
    - brightness
    - color_mode
    - rgb_color
    - hs_color
    - xy_color
    - color_temp
    - color_temp_kelvin
    light.hue_play_bar:
    - brightness
    - color_mode
    - rgb_color
    - hs_color
    - xy_color
    - color_temp
    - color_temp_kelvin
- sentences:
  - Turn the play bar purple, actually make it blue
  expect_changes:
    light.hue_play_bar:
      attributes:
        rgb_color:
        - 0
        - 0
        - 255
  ignore_changes:
    light.hue_play_bar:
    - brightness
    - color_mode
    - hs_color
    - xy_color
    - color_temp
    - color_temp_kelvin
- sentences:
  - Box fan up to a hundred percent
  expect_changes:
    fan.box_fan:
      attributes:
        percentage: 100
- sentences:
  - Breakfast nook to seventy five
  expect_changes:
    light.breakfast_nook:
      state: "on"
      attributes:
        brightness: 191
  ignore_changes:
    light.breakfast_nook:
    - color_mode
    - rgb_color
    - hs_color
    - xy_color
    - color_temp
    - color_temp_kelvin
- sentences:
  - Put the Nest Hub on pause
  expect_changes:
    media_player.nest_hub:
      state: paused
  ignore_changes:
    media_player.nest_hub:
    - media_track
- sentences:
  - If the nursery humidity is under 35 percent, switch on the humidifier
  expect_changes:
    switch.humidifier_plug:
      state: "on"
- sentences:
  - There's a glare on the TV, close the family room blinds
  expect_changes:
    cover.family_room_blinds:
      state: closed
  ignore_changes:
    cover.family_room_blinds:
    - current_position
- sentences:
  - Why is it so dark in the foyer? Turn the chandelier on
  expect_changes:
    light.foyer_chandelier:
      state: "on"
  ignore_changes:
    light.foyer_chandelier:
    - brightness
    - color_mode
    - rgb_color
    - hs_color
    - xy_color
    - color_temp
    - color_temp_kelvin
- sentences:
  - Turn on the overhead light in whichever room is occupied
  expect_changes:
    light.overhead_light_2:
      state: "on"
  ignore_changes:
    light.overhead_light_2:
    - brightness
    - color_mode
    - rgb_color
    - hs_color
    - xy_color
    - color_temp
    - color_temp_kelvin
- sentences:
  - Set both thermostats to 19
  expect_changes:
    climate.downstairs_thermostat:
      attributes:
        temperature: 19.0
    climate.upstairs_thermostat:
      attributes:
        temperature: 19.0
  ignore_changes:
    climate.downstairs_thermostat:
    - hvac_action
    - hvac_mode
    climate.upstairs_thermostat:
    - hvac_action
    - hvac_mode
- sentences:
  - Go to the next song in the kitchen
  expect_changes:
    media_player.nest_hub:
      attributes:
        media_track: 2
- sentences:
  - Mason's light and fan off, please
  expect_changes:
    light.overhead_light:
      state: "off"
    fan.box_fan:
      state: "off"
  ignore_changes:
    light.overhead_light:
    - brightness
    - color_mode
    - rgb_color
    - hs_color
    - xy_color
    - color_temp
    - color_temp_kelvin
    fan.box_fan:
    - percentage
- sentences:
  - Make the Elgato 5000 K
  expect_changes:
    light.elgato_key_light:
      attributes:
        color_temp_kelvin: 5000
  ignore_changes:
    light.elgato_key_light:
    - brightness
    - color_mode
    - rgb_color
    - hs_color
    - xy_color
    - color_temp
- sentences:
  - Unlock the garage entry and turn on the opener light
  expect_changes:
    lock.garage_entry_lock:
      state: unlocked
    light.garage_opener_light:
      state: "on"
  ignore_changes:
    light.garage_opener_light:
    - brightness
    - color_mode
    - rgb_color
    - hs_color
    - xy_color
    - color_temp
    - color_temp_kelvin
