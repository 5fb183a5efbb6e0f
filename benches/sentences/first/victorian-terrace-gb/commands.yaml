# Model-written.
---
category: command
tests:
- sentences:
  - Pop the kettle on, would you?
  expect_changes:
    switch.kettle_plug:
      state: "on"
- sentences:
  - Can we have the big light off, please
  expect_changes:
    light.big_light:
      state: "off"
  ignore_changes:
    light.big_light:
    - brightness
    - color_mode
    - rgb_color
    - hs_color
    - xy_color
    - color_temp
    - color_temp_kelvin
- sentences:
  - Draw the curtains in the front room, it's getting dark out
  expect_changes:
    cover.bay_window_curtains:
      state: closed
  ignore_changes:
    cover.bay_window_curtains:
    - current_position
- sentences:
  - Stick the heating on twenty-one
  expect_changes:
    climate.hive_heating:
      attributes:
        temperature: 21.0
  ignore_changes:
    climate.hive_heating:
    - hvac_action
    - hvac_mode
- sentences:
  - Knock the heating down by two degrees
  expect_changes:
    climate.hive_heating:
      attributes:
        temperature: 17.0
  ignore_changes:
    climate.hive_heating:
    - hvac_action
    - hvac_mode
- sentences:
  - Make the floor lamp go blue
  expect_changes:
    light.hue_floor_lamp:
      state: "on"
      attributes:
        rgb_color:
        - 0
        - 0
        - 255
  ignore_changes:
    light.hue_floor_lamp:
    - brightness
    - color_mode
    - hs_color
    - xy_color
    - color_temp
    - color_temp_kelvin
- sentences:
  - Bedside lamp on, please
  context_device: bedside_lamp
  expect_changes:
    light.bedside_lamp:
      state: "on"
  ignore_changes:
    light.bedside_lamp:
    - brightness
    - color_mode
    - rgb_color
    - hs_color
    - xy_color
    - color_temp
    - color_temp_kelvin
- sentences:
  - Switch off Poppy's bedside lamp and put her night light on
  expect_changes:
    light.bedside_lamp_2:
      state: "off"
    light.moon_night_light:
      state: "on"
  ignore_changes:
    light.bedside_lamp_2:
    - brightness
    - color_mode
    - rgb_color
    - hs_color
    - xy_color
    - color_temp
    - color_temp_kelvin
    light.moon_night_light:
    - brightness
    - color_mode
    - rgb_color
    - hs_color
    - xy_color
    - color_temp
    - color_temp_kelvin
- sentences:
  - All the downstairs lights off except the hall pendant
  expect_changes:
    light.big_light:
      state: "off"
    light.kitchen_spots:
      state: "off"
  ignore_changes:
    light.big_light:
    - brightness
    - color_mode
    - rgb_color
    - hs_color
    - xy_color
    - color_temp
    - color_temp_kelvin
    light.kitchen_spots:
    - brightness
    - color_mode
    - rgb_color
    - hs_color
    - xy_color
    - color_temp
    - color_temp_kelvin
- sentences:
  - Kitchen spots down to forty per cent
  expect_changes:
    light.kitchen_spots:
      attributes:
        brightness: 102
  ignore_changes:
    light.kitchen_spots:
    - color_mode
    - rgb_color
    - hs_color
    - xy_color
    - color_temp
    - color_temp_kelvin
- sentences:
  - Get the extractor going
  expect_changes:
    fan.extractor_fan:
      state: "on"
  ignore_changes:
    fan.extractor_fan:
    - percentage
- sentences:
  - If the bedroom window's open, turn the heating off
  expect_changes:
    climate.hive_heating:
      state: "off"
  ignore_changes:
    climate.hive_heating:
    - hvac_action
    - hvac_mode
- sentences:
  - Send Henrietta round for a hoover
  expect_changes:
    vacuum.henrietta:
      state: cleaning
- sentences:
  - We need teabags, put them on the shopping list
  expect_changes:
    todo.shopping_list:
      state: '3'
  ignore_changes:
    todo.shopping_list:
    - todo_items
- sentences:
  - Pause the telly a sec
  expect_changes:
    media_player.samsung_telly:
      state: paused
  ignore_changes:
    media_player.samsung_telly:
    - media_track
- sentences:
  - Put the towel rail off and the electric blanket on
  expect_changes:
    switch.towel_rail:
      state: "off"
    switch.electric_blanket:
      state: "on"
- sentences:
  - Turn on the bathroom lights, sorry, I mean the festoon lights
  expect_changes:
    light.festoon_lights:
      state: "on"
  ignore_changes:
    light.festoon_lights:
    - brightness
    - color_mode
    - rgb_color
    - hs_color
    - xy_color
    - color_temp
    - color_temp_kelvin
- sentences:
  - I can't see a thing in here
  context_device: bathroom_downlights
  expect_changes:
    light.bathroom_downlights:
      state: "on"
  ignore_changes:
    light.bathroom_downlights:
    - brightness
    - color_mode
    - rgb_color
    - hs_color
    - xy_color
    - color_temp
    - color_temp_kelvin
- sentences:
  - Open up the hosepipe tap
  expect_changes:
    valve.hosepipe_tap:
      state: open
  ignore_changes:
    valve.hosepipe_tap:
    - current_position
- sentences:
  - Make sure the front door's locked
  setup:
    lock.front_door:
      state: unlocked
  expect_changes:
    lock.front_door:
      state: locked
- sentences:
  - Under cupboard LEDs on full
  expect_changes:
    light.under_cupboard_leds:
      state: "on"
      attributes:
        brightness: 255
  ignore_changes:
    light.under_cupboard_leds:
    - color_mode
    - rgb_color
    - hs_color
    - xy_color
    - color_temp
    - color_temp_kelvin
- sentences:
  - Carry on playing the kitchen radio
  expect_changes:
    media_player.kitchen_radio:
      state: playing
  ignore_changes:
    media_player.kitchen_radio:
    - media_track
- sentences:
  - Telly volume to twenty percent
  expect_changes:
    media_player.samsung_telly:
      attributes:
        volume_level: 0.2
  ignore_changes:
    media_player.samsung_telly:
    - media_track
- sentences:
  - Set the kitchen spots to 2700 kelvin
  expect_changes:
    light.kitchen_spots:
      attributes:
        color_temp_kelvin: 2700
  ignore_changes:
    light.kitchen_spots:
    - brightness
    - color_mode
    - rgb_color
    - hs_color
    - xy_color
    - color_temp
- sentences:
  - Tick crumpets off the shopping list
  expect_changes:
    todo.shopping_list:
      state: '1'
  ignore_changes:
    todo.shopping_list:
    - todo_items
- sentences:
  - Lights out upstairs
  setup:
    light.bathroom_downlights:
      state: "on"
  expect_changes:
    light.bedside_lamp_2:
      state: "off"
    light.bathroom_downlights:
      state: "off"
  ignore_changes:
    light.bedside_lamp_2:
    - brightness
    - color_mode
    - rgb_color
    - hs_color
    - xy_color
    - color_temp
    - color_temp_kelvin
    light.bathroom_downlights:
    - brightness
    - color_mode
    - rgb_color
    - hs_color
    - xy_color
    - color_temp
    - color_temp_kelvin
- sentences:
  - Run the extractor fan if the bathroom humidity is over seventy
  expect_changes:
    fan.extractor_fan:
      state: "on"
  ignore_changes:
    fan.extractor_fan:
    - percentage
- sentences:
  - I'd like the bay window curtains halfway
  expect_changes:
    cover.bay_window_curtains:
      attributes:
        current_position: 50
- sentences:
  - Right, that's enough hoovering, send Henrietta back to her dock
  setup:
    vacuum.henrietta:
      state: cleaning
  expect_changes:
    vacuum.henrietta:
      state: returning
- sentences:
  - Moon night light to red at twenty percent
  expect_changes:
    light.moon_night_light:
      state: "on"
      attributes:
        rgb_color:
        - 255
        - 0
        - 0
        brightness: 51
  ignore_changes:
    light.moon_night_light:
    - color_mode
    - hs_color
    - xy_color
    - color_temp
    - color_temp_kelvin
