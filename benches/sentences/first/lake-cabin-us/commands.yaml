# Model-written.
---
category: command
tests:
- sentences:
  - Let's get the fireplace going
  expect_changes:
    switch.gas_fireplace:
      state: "on"
- sentences:
  - Shut the main water off right now
  expect_changes:
    valve.main_water_shutoff:
      state: closed
  ignore_changes:
    valve.main_water_shutoff:
    - current_position
- sentences:
  - It's starting to rain, close the skylight
  expect_changes:
    cover.skylight:
      state: closed
  ignore_changes:
    cover.skylight:
    - current_position
- sentences:
  - Light up the dock
  expect_changes:
    light.dock_lights:
      state: "on"
  ignore_changes:
    light.dock_lights:
    - brightness
    - color_mode
    - rgb_color
    - hs_color
    - xy_color
    - color_temp
    - color_temp_kelvin
- sentences:
  - Bunk LED two to yellow
  expect_changes:
    light.bunk_led_2:
      attributes:
        rgb_color:
        - 255
        - 255
        - 0
  ignore_changes:
    light.bunk_led_2:
    - brightness
    - color_mode
    - hs_color
    - xy_color
    - color_temp
    - color_temp_kelvin
- sentences:
  - Turn out the lights in the bunk room
  expect_changes:
    light.bunk_led_1:
      state: "off"
    light.bunk_led_2:
      state: "off"
  ignore_changes:
    light.bunk_led_1:
    - brightness
    - color_mode
    - rgb_color
    - hs_color
    - xy_color
    - color_temp
    - color_temp_kelvin
    light.bunk_led_2:
    - brightness
    - color_mode
    - rgb_color
    - hs_color
    - xy_color
    - color_temp
    - color_temp_kelvin
- sentences:
  - Table lamp off
  context_device: antler_chandelier
  expect_changes:
    light.table_lamp:
      state: "off"
  ignore_changes:
    light.table_lamp:
    - brightness
    - color_mode
    - rgb_color
    - hs_color
    - xy_color
    - color_temp
    - color_temp_kelvin
- sentences:
  - Turn on the table lamp up in the loft
  expect_changes:
    light.table_lamp_2:
      state: "on"
  ignore_changes:
    light.table_lamp_2:
    - brightness
    - color_mode
    - rgb_color
    - hs_color
    - xy_color
    - color_temp
    - color_temp_kelvin
- sentences:
  - Would you mind setting the mini split to 22?
  expect_changes:
    climate.mini_split:
      attributes:
        temperature: 22.0
  ignore_changes:
    climate.mini_split:
    - hvac_action
    - hvac_mode
- sentences:
  - Put the baseboard heater in heat mode and set it to nineteen
  expect_changes:
    climate.baseboard_heater:
      state: heat
      attributes:
        temperature: 19.0
  ignore_changes:
    climate.baseboard_heater:
    - hvac_action
    - hvac_mode
- sentences:
  - Raise the lakeside shades all the way
  expect_changes:
    cover.lakeside_shades:
      state: open
  ignore_changes:
    cover.lakeside_shades:
    - current_position
- sentences:
  - Dinner's done so turn off the crock pot
  expect_changes:
    switch.crock_pot_outlet:
      state: "off"
- sentences:
  - Hot tub jets on, string lights off
  expect_changes:
    switch.hot_tub_jets:
      state: "on"
    light.string_lights:
      state: "off"
  ignore_changes:
    light.string_lights:
    - brightness
    - color_mode
    - rgb_color
    - hs_color
    - xy_color
    - color_temp
    - color_temp_kelvin
- sentences:
  - Tell the Shark to go home
  expect_changes:
    vacuum.shark:
      state: returning
- sentences:
  - Put marshmallows on the supply run list
  expect_changes:
    todo.supply_run:
      state: '3'
  ignore_changes:
    todo.supply_run:
    - todo_items
- sentences:
  - If the sump leak detector is wet, close the main water shutoff
  expect_changes:
    valve.main_water_shutoff:
      state: closed
  ignore_changes:
    valve.main_water_shutoff:
    - current_position
- sentences:
  - Turn on the dehumidifier if it's more than 60 percent humidity in the utility room
  expect_changes:
    switch.dehumidifier:
      state: "on"
- sentences:
  - Slow the loft fan down to twenty-five percent
  expect_changes:
    fan.loft_fan:
      attributes:
        percentage: 25
- sentences:
  - Crank the receiver up to seventy percent
  expect_changes:
    media_player.yamaha_receiver:
      attributes:
        volume_level: 0.7
  ignore_changes:
    media_player.yamaha_receiver:
    - media_track
- sentences:
  - Lock up the deck slider
  expect_changes:
    lock.deck_slider_lock:
      state: locked
- sentences:
  - Chandelier at ten percent
  expect_changes:
    light.antler_chandelier:
      attributes:
        brightness: 26
  ignore_changes:
    light.antler_chandelier:
    - color_mode
    - rgb_color
    - hs_color
    - xy_color
    - color_temp
    - color_temp_kelvin
- sentences:
  - Turn off all the lights except for the ones in the bunk room
  expect_changes:
    light.antler_chandelier:
      state: "off"
    light.table_lamp:
      state: "off"
    light.string_lights:
      state: "off"
  ignore_changes:
    light.antler_chandelier:
    - brightness
    - color_mode
    - rgb_color
    - hs_color
    - xy_color
    - color_temp
    - color_temp_kelvin
    light.table_lamp:
    - brightness
    - color_mode
    - rgb_color
    - hs_color
    - xy_color
    - color_temp
    - color_temp_kelvin
    light.string_lights:
    - brightness
    - color_mode
    - rgb_color
    - hs_color
    - xy_color
    - color_temp
    - color_temp_kelvin
- sentences:
  - Start the dehumidifier, oops, I meant the boot dryer
  expect_changes:
    switch.boot_dryer:
      state: "on"
- sentences:
  - Ugh, it's so dark in this mudroom
  context_device: mudroom_light
  expect_changes:
    light.mudroom_light:
      state: "on"
  ignore_changes:
    light.mudroom_light:
    - brightness
    - color_mode
    - rgb_color
    - hs_color
    - xy_color
    - color_temp
    - color_temp_kelvin
- sentences:
  - Gimme the track lights at sixty
  expect_changes:
    light.track_lights:
      state: "on"
      attributes:
        brightness: 153
  ignore_changes:
    light.track_lights:
    - color_mode
    - rgb_color
    - hs_color
    - xy_color
    - color_temp
    - color_temp_kelvin
- sentences:
  - Hold the music for a minute
  expect_changes:
    media_player.yamaha_receiver:
      state: paused
  ignore_changes:
    media_player.yamaha_receiver:
    - media_track
- sentences:
  - Turn off the loft fan, close the skylight, and turn off the chandelier
  expect_changes:
    fan.loft_fan:
      state: "off"
    cover.skylight:
      state: closed
    light.antler_chandelier:
      state: "off"
  ignore_changes:
    fan.loft_fan:
    - percentage
    cover.skylight:
    - current_position
    light.antler_chandelier:
    - brightness
    - color_mode
    - rgb_color
    - hs_color
    - xy_color
    - color_temp
    - color_temp_kelvin
- sentences:
  - Pause the vacuum, I'm on the phone
  expect_changes:
    vacuum.shark:
      state: paused
- sentences:
  - Lights on in the kitchen and the mudroom
  expect_changes:
    light.track_lights:
      state: "on"
    light.mudroom_light:
      state: "on"
  ignore_changes:
    light.track_lights:
    - brightness
    - color_mode
    - rgb_color
    - hs_color
    - xy_color
    - color_temp
    - color_temp_kelvin
    light.mudroom_light:
    - brightness
    - color_mode
    - rgb_color
    - hs_color
    - xy_color
    - color_temp
    - color_temp_kelvin
- sentences:
  - Drop the living room temperature by 3 degrees
  expect_changes:
    climate.mini_split:
      attributes:
        temperature: 17.0
  ignore_changes:
    climate.mini_split:
    - hvac_action
    - hvac_mode
