# Model-written.
---
category: command
tests:
- sentences:
  - Go ahead and shut the big garage door
  expect_changes:
    cover.big_garage_door:
      state: closed
  ignore_changes:
    cover.big_garage_door:
    - current_position
- sentences:
  - Kill the shop lights
  expect_changes:
    light.shop_lights:
      state: "off"
  ignore_changes:
    light.shop_lights:
    - brightness
    - color_mode
    - rgb_color
    - hs_color
    - xy_color
    - color_temp
    - color_temp_kelvin
- sentences:
  - Fire up the Mr. Coffee
  expect_changes:
    switch.mr_coffee:
      state: "on"
- sentences:
  - Turn the ceiling fan on
  context_device: hunter_primary
  expect_changes:
    fan.ceiling_fan_2:
      state: "on"
  ignore_changes:
    fan.ceiling_fan_2:
    - percentage
- sentences:
  - Set the A/C to sixty-eight degrees Fahrenheit
  expect_changes:
    climate.ecobee:
      attributes:
        temperature: 20.0
  ignore_changes:
    climate.ecobee:
    - hvac_action
    - hvac_mode
- sentences:
  - Lock all the doors for me
  expect_changes:
    lock.front_deadbolt:
      state: locked
    lock.patio_door_lock:
      state: locked
- sentences:
  - Hey, can you bring the island pendants up to 80%?
  expect_changes:
    light.island_pendants:
      attributes:
        brightness: 204
  ignore_changes:
    light.island_pendants:
    - color_mode
    - rgb_color
    - hs_color
    - xy_color
    - color_temp
    - color_temp_kelvin
- sentences:
  - Shut off Jen's nightstand and turn on Dave's
  expect_changes:
    light.jens_nightstand:
      state: "off"
    light.daves_nightstand:
      state: "on"
  ignore_changes:
    light.jens_nightstand:
    - brightness
    - color_mode
    - rgb_color
    - hs_color
    - xy_color
    - color_temp
    - color_temp_kelvin
    light.daves_nightstand:
    - brightness
    - color_mode
    - rgb_color
    - hs_color
    - xy_color
    - color_temp
    - color_temp_kelvin
- sentences:
  - I want the Govee strip blue
  expect_changes:
    light.govee_strip_h6159:
      state: "on"
      attributes:
        rgb_color:
        - 0
        - 0
        - 255
  ignore_changes:
    light.govee_strip_h6159:
    - brightness
    - color_mode
    - hs_color
    - xy_color
    - color_temp
    - color_temp_kelvin
- sentences:
  - Pull the blackout shades down
  expect_changes:
    cover.blackout_shades:
      state: closed
  ignore_changes:
    cover.blackout_shades:
    - current_position
- sentences:
  - Throw rotisserie chicken on the Costco list
  expect_changes:
    todo.costco_list:
      state: '2'
  ignore_changes:
    todo.costco_list:
    - todo_items
- sentences:
  - Mute the Roku
  expect_changes:
    media_player.roku_tv:
      attributes:
        volume_level: 0.0
  ignore_changes:
    media_player.roku_tv:
    - media_track
    - is_volume_muted
- sentences:
  - Get the sprinklers running out back
  expect_changes:
    valve.lawn_sprinklers:
      state: open
  ignore_changes:
    valve.lawn_sprinklers:
    - current_position
- sentences:
  - Cut the pool pump
  expect_changes:
    switch.pool_pump:
      state: "off"
- sentences:
  - Open the big, no wait, the small garage door
  expect_changes:
    cover.small_garage_door:
      state: open
  ignore_changes:
    cover.small_garage_door:
    - current_position
- sentences:
  - Great room fan at seventy-five percent
  expect_changes:
    fan.ceiling_fan:
      attributes:
        percentage: 75
- sentences:
  - Turn off every light but the island pendants
  expect_changes:
    light.great_room_can_lights:
      state: "off"
    light.jens_nightstand:
      state: "off"
    light.shop_lights:
      state: "off"
  ignore_changes:
    light.great_room_can_lights:
    - brightness
    - color_mode
    - rgb_color
    - hs_color
    - xy_color
    - color_temp
    - color_temp_kelvin
    light.jens_nightstand:
    - brightness
    - color_mode
    - rgb_color
    - hs_color
    - xy_color
    - color_temp
    - color_temp_kelvin
    light.shop_lights:
    - brightness
    - color_mode
    - rgb_color
    - hs_color
    - xy_color
    - color_temp
    - color_temp_kelvin
- sentences:
  - If nobody's in the den, pause the Echo
  expect_changes:
    media_player.den_echo:
      state: paused
  ignore_changes:
    media_player.den_echo:
    - media_track
- sentences:
  - Skip this one
  context_device: govee_strip_h6159
  setup:
    media_player.roku_tv:
      state: "off"
  expect_changes:
    media_player.den_echo:
      attributes:
        media_track: 2
- sentences:
  - Flip on the porch sconces and lock the front deadbolt
  expect_changes:
    light.porch_sconces:
      state: "on"
    lock.front_deadbolt:
      state: locked
  ignore_changes:
    light.porch_sconces:
    - brightness
    - color_mode
    - rgb_color
    - hs_color
    - xy_color
    - color_temp
    - color_temp_kelvin
- sentences:
  - Switch the Ecobee over to heat
  expect_changes:
    climate.ecobee:
      state: heat
  ignore_changes:
    climate.ecobee:
    - hvac_action
    - hvac_mode
- sentences:
  - Bump the thermostat up one degree
  expect_changes:
    climate.ecobee:
      attributes:
        temperature: 25.0
  ignore_changes:
    climate.ecobee:
    - hvac_action
    - hvac_mode
- sentences:
  - Turn on the light on the ceiling fan
  context_device: great_room_can_lights
  expect_changes:
    light.ceiling_fan_light:
      state: "on"
  ignore_changes:
    light.ceiling_fan_light:
    - brightness
    - color_mode
    - rgb_color
    - hs_color
    - xy_color
    - color_temp
    - color_temp_kelvin
- sentences:
  - Add clean the grill to the honey do list
  expect_changes:
    todo.honey_do_list:
      state: '4'
  ignore_changes:
    todo.honey_do_list:
    - todo_items
- sentences:
  - Dim the can lights to a quarter
  expect_changes:
    light.great_room_can_lights:
      attributes:
        brightness: 64
  ignore_changes:
    light.great_room_can_lights:
    - color_mode
    - rgb_color
    - hs_color
    - xy_color
    - color_temp
    - color_temp_kelvin
- sentences:
  - Nobody's watching the TV, shut it off
  expect_changes:
    media_player.roku_tv:
      state: "off"
  ignore_changes:
    media_player.roku_tv:
    - media_track
    - volume_level
    - is_volume_muted
- sentences:
  - Close both garage doors
  setup:
    cover.small_garage_door:
      state: open
  expect_changes:
    cover.big_garage_door:
      state: closed
    cover.small_garage_door:
      state: closed
  ignore_changes:
    cover.big_garage_door:
    - current_position
    cover.small_garage_door:
    - current_position
- sentences:
  - The lawn's soaked, turn the sprinklers off
  setup:
    valve.lawn_sprinklers:
      state: open
  expect_changes:
    valve.lawn_sprinklers:
      state: closed
  ignore_changes:
    valve.lawn_sprinklers:
    - current_position
- sentences:
  - Kitchen and garage lights off
  expect_changes:
    light.island_pendants:
      state: "off"
    light.shop_lights:
      state: "off"
  ignore_changes:
    light.island_pendants:
    - brightness
    - color_mode
    - rgb_color
    - hs_color
    - xy_color
    - color_temp
    - color_temp_kelvin
    light.shop_lights:
    - brightness
    - color_mode
    - rgb_color
    - hs_color
    - xy_color
    - color_temp
    - color_temp_kelvin
- sentences:
  - If the patio door is unlocked, lock it
  expect_changes:
    lock.patio_door_lock:
      state: locked
