# Model-written.
---
areas:
- name: Great Room
  id: great_room
- name: Kitchen
  id: kitchen
- name: Primary Bedroom
  id: primary_bedroom
- name: Den
  id: den
- name: Garage
  id: garage
- name: Front Porch
  id: front_porch
- name: Backyard
  id: backyard
devices:
- name: Great Room Can Lights
  id: great_room_can_lights
  area: great_room
- name: Hunter Great Room
  id: hunter_great_room
  area: great_room
- name: Roku TV
  id: roku_tv
  area: great_room
- name: Ecobee
  id: ecobee
  area: great_room
- name: Great Room Occupancy
  id: great_room_occupancy
  area: great_room
- name: Island Pendants
  id: island_pendants
  area: kitchen
- name: Over Sink Light
  id: over_sink_light
  area: kitchen
- name: Mr. Coffee
  id: mr_coffee
  area: kitchen
- name: Dishwasher Leak Sensor
  id: dishwasher_leak_sensor
  area: kitchen
- name: Costco List
  id: costco_list
  area: kitchen
- name: Honey-Do List
  id: honey_do_list
  area: kitchen
- name: Hunter Primary
  id: hunter_primary
  area: primary_bedroom
- name: Dave's Nightstand
  id: daves_nightstand
  area: primary_bedroom
- name: Jen's Nightstand
  id: jens_nightstand
  area: primary_bedroom
- name: Blackout Shades
  id: blackout_shades
  area: primary_bedroom
- name: Govee Strip H6159
  id: govee_strip_h6159
  area: den
- name: Den Echo
  id: den_echo
  area: den
- name: Den Occupancy
  id: den_occupancy
  area: den
- name: Big Garage Door
  id: big_garage_door
  area: garage
- name: Small Garage Door
  id: small_garage_door
  area: garage
- name: Shop Lights
  id: shop_lights
  area: garage
- name: Chest Freezer Temperature
  id: chest_freezer_temperature
  area: garage
- name: Bolt EV Battery
  id: bolt_ev_battery
  area: garage
- name: Porch Sconces
  id: porch_sconces
  area: front_porch
- name: Front Deadbolt
  id: front_deadbolt
  area: front_porch
- name: Lawn Sprinklers
  id: lawn_sprinklers
  area: backyard
- name: Pentair
  id: pentair
  area: backyard
- name: Patio Door Lock
  id: patio_door_lock
  area: backyard
entities:
- name: Great Room Can Lights
  id: light.great_room_can_lights
  area: great_room
  device: great_room_can_lights
  state: "on"
  attributes:
    supported_color_modes:
    - brightness
    color_mode: brightness
    brightness: 204
- name: Ceiling Fan
  id: fan.ceiling_fan
  area: great_room
  device: hunter_great_room
  state: "on"
  attributes:
    supported_features:
    - fan.FanEntityFeature.SET_SPEED
    - fan.FanEntityFeature.TURN_ON
    - fan.FanEntityFeature.TURN_OFF
    percentage: 50
- name: Ceiling Fan Light
  id: light.ceiling_fan_light
  area: great_room
  device: hunter_great_room
  state: "off"
  attributes:
    supported_color_modes:
    - brightness
    color_mode: brightness
- name: Roku TV
  id: media_player.roku_tv
  area: great_room
  device: roku_tv
  state: playing
  attributes:
    device_class: media_player.MediaPlayerDeviceClass.TV
    supported_features:
    - media_player.MediaPlayerEntityFeature.PLAY
    - media_player.MediaPlayerEntityFeature.PAUSE
    - media_player.MediaPlayerEntityFeature.STOP
    - media_player.MediaPlayerEntityFeature.VOLUME_STEP
    - media_player.MediaPlayerEntityFeature.VOLUME_MUTE
    - media_player.MediaPlayerEntityFeature.VOLUME_SET
    - media_player.MediaPlayerEntityFeature.TURN_ON
    - media_player.MediaPlayerEntityFeature.TURN_OFF
    - media_player.MediaPlayerEntityFeature.NEXT_TRACK
    - media_player.MediaPlayerEntityFeature.PREVIOUS_TRACK
    volume_level: 0.4
    media_track: 1
- name: Ecobee
  id: climate.ecobee
  area: great_room
  device: ecobee
  state: cool
  attributes:
    unit_of_measurement: °C
    supported_features:
    - climate.ClimateEntityFeature.TARGET_TEMPERATURE
    - climate.ClimateEntityFeature.TURN_ON
    - climate.ClimateEntityFeature.TURN_OFF
    hvac_modes:
    - "off"
    - heat
    - cool
    hvac_mode: cool
    current_temperature: 26
    target_temperature: 24
- name: Great Room Occupancy
  id: binary_sensor.great_room_occupancy
  area: great_room
  device: great_room_occupancy
  state: "on"
  attributes:
    device_class: binary_sensor.BinarySensorDeviceClass.OCCUPANCY
- name: Island Pendants
  id: light.island_pendants
  area: kitchen
  device: island_pendants
  state: "on"
  attributes:
    supported_color_modes:
    - brightness
    color_mode: brightness
    brightness: 204
- name: Over Sink Light
  id: light.over_sink_light
  area: kitchen
  device: over_sink_light
  state: "off"
  attributes:
    supported_color_modes:
    - onoff
    color_mode: onoff
- name: Mr. Coffee
  id: switch.mr_coffee
  area: kitchen
  device: mr_coffee
  state: "off"
  attributes:
    device_class: switch.SwitchDeviceClass.OUTLET
- name: Dishwasher Leak Sensor
  id: binary_sensor.dishwasher_leak_sensor
  area: kitchen
  device: dishwasher_leak_sensor
  state: "off"
  attributes:
    device_class: binary_sensor.BinarySensorDeviceClass.MOISTURE
- name: Costco List
  id: todo.costco_list
  area: kitchen
  device: costco_list
  state: '1'
  attributes:
    supported_features:
    - todo.TodoListEntityFeature.CREATE_TODO_ITEM
    - todo.TodoListEntityFeature.DELETE_TODO_ITEM
    - todo.TodoListEntityFeature.UPDATE_TODO_ITEM
    todo_items:
    - summary: paper towels
      status: needs_action
- name: Honey-Do List
  id: todo.honey_do_list
  area: kitchen
  device: honey_do_list
  state: '3'
  attributes:
    supported_features:
    - todo.TodoListEntityFeature.CREATE_TODO_ITEM
    - todo.TodoListEntityFeature.DELETE_TODO_ITEM
    - todo.TodoListEntityFeature.UPDATE_TODO_ITEM
    todo_items:
    - summary: fix gutter
      status: needs_action
    - summary: paint fence
      status: needs_action
    - summary: change filter
      status: needs_action
- name: Ceiling Fan
  id: fan.ceiling_fan_2
  area: primary_bedroom
  device: hunter_primary
  state: "off"
  attributes:
    supported_features:
    - fan.FanEntityFeature.SET_SPEED
    - fan.FanEntityFeature.TURN_ON
    - fan.FanEntityFeature.TURN_OFF
    percentage: 0
- name: Dave's Nightstand
  id: light.daves_nightstand
  area: primary_bedroom
  device: daves_nightstand
  state: "off"
  attributes:
    supported_color_modes:
    - brightness
    color_mode: brightness
- name: Jen's Nightstand
  id: light.jens_nightstand
  area: primary_bedroom
  device: jens_nightstand
  state: "on"
  attributes:
    supported_color_modes:
    - brightness
    color_mode: brightness
    brightness: 204
- name: Blackout Shades
  id: cover.blackout_shades
  area: primary_bedroom
  device: blackout_shades
  state: open
  attributes:
    device_class: cover.CoverDeviceClass.SHADE
    supported_features:
    - cover.CoverEntityFeature.OPEN
    - cover.CoverEntityFeature.CLOSE
    - cover.CoverEntityFeature.SET_POSITION
    current_position: 100
- name: Govee Strip H6159
  id: light.govee_strip_h6159
  area: den
  device: govee_strip_h6159
  state: "off"
  attributes:
    supported_color_modes:
    - rgb
    color_mode: rgb
- name: Den Echo
  id: media_player.den_echo
  area: den
  device: den_echo
  state: playing
  attributes:
    device_class: media_player.MediaPlayerDeviceClass.SPEAKER
    supported_features:
    - media_player.MediaPlayerEntityFeature.PLAY
    - media_player.MediaPlayerEntityFeature.PAUSE
    - media_player.MediaPlayerEntityFeature.STOP
    - media_player.MediaPlayerEntityFeature.VOLUME_STEP
    - media_player.MediaPlayerEntityFeature.VOLUME_MUTE
    - media_player.MediaPlayerEntityFeature.VOLUME_SET
    - media_player.MediaPlayerEntityFeature.TURN_ON
    - media_player.MediaPlayerEntityFeature.TURN_OFF
    - media_player.MediaPlayerEntityFeature.NEXT_TRACK
    - media_player.MediaPlayerEntityFeature.PREVIOUS_TRACK
    volume_level: 0.4
    media_track: 1
- name: Den Occupancy
  id: binary_sensor.den_occupancy
  area: den
  device: den_occupancy
  state: "off"
  attributes:
    device_class: binary_sensor.BinarySensorDeviceClass.OCCUPANCY
- name: Big Garage Door
  id: cover.big_garage_door
  area: garage
  device: big_garage_door
  state: open
  attributes:
    device_class: cover.CoverDeviceClass.GARAGE
    supported_features:
    - cover.CoverEntityFeature.OPEN
    - cover.CoverEntityFeature.CLOSE
- name: Small Garage Door
  id: cover.small_garage_door
  area: garage
  device: small_garage_door
  state: closed
  attributes:
    device_class: cover.CoverDeviceClass.GARAGE
    supported_features:
    - cover.CoverEntityFeature.OPEN
    - cover.CoverEntityFeature.CLOSE
- name: Shop Lights
  id: light.shop_lights
  area: garage
  device: shop_lights
  state: "on"
  attributes:
    supported_color_modes:
    - onoff
    color_mode: onoff
- name: Chest Freezer Temperature
  id: sensor.chest_freezer_temperature
  area: garage
  device: chest_freezer_temperature
  state: '-18'
  attributes:
    device_class: sensor.SensorDeviceClass.TEMPERATURE
    state_class: sensor.SensorStateClass.MEASUREMENT
    native_unit_of_measurement: °C
- name: Bolt EV Battery
  id: sensor.bolt_ev_battery
  area: garage
  device: bolt_ev_battery
  state: '72'
  attributes:
    device_class: sensor.SensorDeviceClass.BATTERY
    state_class: sensor.SensorStateClass.MEASUREMENT
    native_unit_of_measurement: '%'
- name: Porch Sconces
  id: light.porch_sconces
  area: front_porch
  device: porch_sconces
  state: "off"
  attributes:
    supported_color_modes:
    - onoff
    color_mode: onoff
- name: Front Deadbolt
  id: lock.front_deadbolt
  area: front_porch
  device: front_deadbolt
  state: unlocked
- name: Lawn Sprinklers
  id: valve.lawn_sprinklers
  area: backyard
  device: lawn_sprinklers
  state: closed
  attributes:
    supported_features:
    - valve.ValveEntityFeature.OPEN
    - valve.ValveEntityFeature.CLOSE
- name: Pool Pump
  id: switch.pool_pump
  area: backyard
  device: pentair
  state: "on"
  attributes:
    device_class: switch.SwitchDeviceClass.SWITCH
- name: Pool Pump Power
  id: sensor.pool_pump_power
  area: backyard
  device: pentair
  state: '1150'
  attributes:
    device_class: sensor.SensorDeviceClass.POWER
    state_class: sensor.SensorStateClass.MEASUREMENT
    native_unit_of_measurement: W
- name: Patio Door Lock
  id: lock.patio_door_lock
  area: backyard
  device: patio_door_lock
  state: unlocked
