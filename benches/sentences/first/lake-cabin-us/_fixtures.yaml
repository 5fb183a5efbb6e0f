# Model-written.
---
areas:
- name: Living Room
  id: living_room
  floor: Main Floor
- name: Kitchen
  id: kitchen
  floor: Main Floor
- name: Mudroom
  id: mudroom
  floor: Main Floor
- name: Loft
  id: loft
  floor: Upstairs
- name: Bunk Room
  id: bunk_room
  floor: Upstairs
- name: Utility Room
  id: utility_room
  floor: Basement
- name: Dock
  id: dock
- name: Deck
  id: deck
devices:
- name: Antler Chandelier
  id: antler_chandelier
  area: living_room
- name: Table Lamp
  id: table_lamp
  area: living_room
- name: Gas Fireplace
  id: gas_fireplace
  area: living_room
- name: Mini-Split
  id: mini_split
  area: living_room
- name: Yamaha Receiver
  id: yamaha_receiver
  area: living_room
- name: Lakeside Shades
  id: lakeside_shades
  area: living_room
- name: Track Lights
  id: track_lights
  area: kitchen
- name: Crock-Pot Outlet
  id: crock_pot_outlet
  area: kitchen
- name: Kitchen Smoke Alarm
  id: kitchen_smoke_alarm
  area: kitchen
- name: Supply Run
  id: supply_run
  area: kitchen
- name: Mudroom Light
  id: mudroom_light
  area: mudroom
- name: Kwikset 914
  id: kwikset_914
  area: mudroom
- name: Boot Dryer
  id: boot_dryer
  area: mudroom
- name: Shark
  id: shark
  area: mudroom
- name: Table Lamp
  id: table_lamp_2
  area: loft
- name: Loft Fan
  id: loft_fan
  area: loft
- name: Skylight
  id: skylight
  area: loft
- name: Bunk LED 1
  id: bunk_led_1
  area: bunk_room
- name: Bunk LED 2
  id: bunk_led_2
  area: bunk_room
- name: Baseboard Heater
  id: baseboard_heater
  area: bunk_room
- name: Bunk Room Motion
  id: bunk_room_motion
  area: bunk_room
- name: Main Water Shutoff
  id: main_water_shutoff
  area: utility_room
- name: Dehumidifier
  id: dehumidifier
  area: utility_room
- name: Utility Room Humidity
  id: utility_room_humidity
  area: utility_room
- name: Sump Leak Detector
  id: sump_leak_detector
  area: utility_room
- name: Dock Lights
  id: dock_lights
  area: dock
- name: Lake Water Temperature
  id: lake_water_temperature
  area: dock
- name: String Lights
  id: string_lights
  area: deck
- name: Hot Tub Jets
  id: hot_tub_jets
  area: deck
- name: Deck Slider Lock
  id: deck_slider_lock
  area: deck
entities:
- name: Antler Chandelier
  id: light.antler_chandelier
  area: living_room
  device: antler_chandelier
  state: "on"
  attributes:
    supported_color_modes:
    - brightness
    color_mode: brightness
    brightness: 204
- name: Table Lamp
  id: light.table_lamp
  area: living_room
  device: table_lamp
  state: "on"
  attributes:
    supported_color_modes:
    - onoff
    color_mode: onoff
- name: Gas Fireplace
  id: switch.gas_fireplace
  area: living_room
  device: gas_fireplace
  state: "off"
  attributes:
    device_class: switch.SwitchDeviceClass.SWITCH
- name: Mini-Split
  id: climate.mini_split
  area: living_room
  device: mini_split
  state: heat
  attributes:
    unit_of_measurement: °C
    supported_features:
    - climate.ClimateEntityFeature.TARGET_TEMPERATURE
    - climate.ClimateEntityFeature.TURN_ON
    - climate.ClimateEntityFeature.TURN_OFF
    hvac_modes:
    - "off"
    - heat
    hvac_mode: heat
    current_temperature: 18
    target_temperature: 20
- name: Yamaha Receiver
  id: media_player.yamaha_receiver
  area: living_room
  device: yamaha_receiver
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
- name: Lakeside Shades
  id: cover.lakeside_shades
  area: living_room
  device: lakeside_shades
  state: closed
  attributes:
    device_class: cover.CoverDeviceClass.SHADE
    supported_features:
    - cover.CoverEntityFeature.OPEN
    - cover.CoverEntityFeature.CLOSE
    - cover.CoverEntityFeature.SET_POSITION
    current_position: 0
- name: Track Lights
  id: light.track_lights
  area: kitchen
  device: track_lights
  state: "off"
  attributes:
    supported_color_modes:
    - brightness
    color_mode: brightness
- name: Crock-Pot Outlet
  id: switch.crock_pot_outlet
  area: kitchen
  device: crock_pot_outlet
  state: "on"
  attributes:
    device_class: switch.SwitchDeviceClass.OUTLET
- name: Kitchen Smoke Alarm
  id: binary_sensor.kitchen_smoke_alarm
  area: kitchen
  device: kitchen_smoke_alarm
  state: "off"
  attributes:
    device_class: binary_sensor.BinarySensorDeviceClass.SMOKE
- name: Supply Run
  id: todo.supply_run
  area: kitchen
  device: supply_run
  state: '2'
  attributes:
    supported_features:
    - todo.TodoListEntityFeature.CREATE_TODO_ITEM
    - todo.TodoListEntityFeature.DELETE_TODO_ITEM
    - todo.TodoListEntityFeature.UPDATE_TODO_ITEM
    todo_items:
    - summary: firewood
      status: needs_action
    - summary: bug spray
      status: needs_action
- name: Mudroom Light
  id: light.mudroom_light
  area: mudroom
  device: mudroom_light
  state: "off"
  attributes:
    supported_color_modes:
    - onoff
    color_mode: onoff
- name: Side Door
  id: lock.side_door
  area: mudroom
  device: kwikset_914
  state: locked
- name: Side Door Contact
  id: binary_sensor.side_door_contact
  area: mudroom
  device: kwikset_914
  state: "off"
  attributes:
    device_class: binary_sensor.BinarySensorDeviceClass.DOOR
- name: Side Door Battery
  id: sensor.side_door_battery
  area: mudroom
  device: kwikset_914
  state: '12'
  attributes:
    device_class: sensor.SensorDeviceClass.BATTERY
    state_class: sensor.SensorStateClass.MEASUREMENT
    native_unit_of_measurement: '%'
- name: Boot Dryer
  id: switch.boot_dryer
  area: mudroom
  device: boot_dryer
  state: "off"
  attributes:
    device_class: switch.SwitchDeviceClass.OUTLET
- name: Shark
  id: vacuum.shark
  area: mudroom
  device: shark
  state: cleaning
  attributes:
    supported_features:
    - vacuum.VacuumEntityFeature.START
    - vacuum.VacuumEntityFeature.STOP
    - vacuum.VacuumEntityFeature.STATE
    - vacuum.VacuumEntityFeature.PAUSE
    - vacuum.VacuumEntityFeature.RETURN_HOME
- name: Table Lamp
  id: light.table_lamp_2
  area: loft
  device: table_lamp_2
  state: "off"
  attributes:
    supported_color_modes:
    - onoff
    color_mode: onoff
- name: Loft Fan
  id: fan.loft_fan
  area: loft
  device: loft_fan
  state: "on"
  attributes:
    supported_features:
    - fan.FanEntityFeature.SET_SPEED
    - fan.FanEntityFeature.TURN_ON
    - fan.FanEntityFeature.TURN_OFF
    percentage: 50
- name: Skylight
  id: cover.skylight
  area: loft
  device: skylight
  state: open
  attributes:
    device_class: cover.CoverDeviceClass.WINDOW
    supported_features:
    - cover.CoverEntityFeature.OPEN
    - cover.CoverEntityFeature.CLOSE
    - cover.CoverEntityFeature.SET_POSITION
    current_position: 100
- name: Bunk LED 1
  id: light.bunk_led_1
  area: bunk_room
  device: bunk_led_1
  state: "on"
  attributes:
    supported_color_modes:
    - rgb
    color_mode: rgb
    brightness: 204
    rgb_color:
    - 255
    - 220
    - 180
- name: Bunk LED 2
  id: light.bunk_led_2
  area: bunk_room
  device: bunk_led_2
  state: "on"
  attributes:
    supported_color_modes:
    - rgb
    color_mode: rgb
    brightness: 204
    rgb_color:
    - 255
    - 220
    - 180
- name: Baseboard Heater
  id: climate.baseboard_heater
  area: bunk_room
  device: baseboard_heater
  state: "off"
  attributes:
    unit_of_measurement: °C
    supported_features:
    - climate.ClimateEntityFeature.TARGET_TEMPERATURE
    - climate.ClimateEntityFeature.TURN_ON
    - climate.ClimateEntityFeature.TURN_OFF
    hvac_modes:
    - "off"
    - heat
    hvac_mode: "off"
    current_temperature: 14
    target_temperature: 16
- name: Bunk Room Motion
  id: binary_sensor.bunk_room_motion
  area: bunk_room
  device: bunk_room_motion
  state: "off"
  attributes:
    device_class: binary_sensor.BinarySensorDeviceClass.MOTION
- name: Main Water Shutoff
  id: valve.main_water_shutoff
  area: utility_room
  device: main_water_shutoff
  state: open
  attributes:
    supported_features:
    - valve.ValveEntityFeature.OPEN
    - valve.ValveEntityFeature.CLOSE
- name: Dehumidifier
  id: switch.dehumidifier
  area: utility_room
  device: dehumidifier
  state: "off"
  attributes:
    device_class: switch.SwitchDeviceClass.OUTLET
- name: Utility Room Humidity
  id: sensor.utility_room_humidity
  area: utility_room
  device: utility_room_humidity
  state: '67'
  attributes:
    device_class: sensor.SensorDeviceClass.HUMIDITY
    state_class: sensor.SensorStateClass.MEASUREMENT
    native_unit_of_measurement: '%'
- name: Sump Leak Detector
  id: binary_sensor.sump_leak_detector
  area: utility_room
  device: sump_leak_detector
  state: "on"
  attributes:
    device_class: binary_sensor.BinarySensorDeviceClass.MOISTURE
- name: Dock Lights
  id: light.dock_lights
  area: dock
  device: dock_lights
  state: "off"
  attributes:
    supported_color_modes:
    - onoff
    color_mode: onoff
- name: Lake Water Temperature
  id: sensor.lake_water_temperature
  area: dock
  device: lake_water_temperature
  state: '13'
  attributes:
    device_class: sensor.SensorDeviceClass.TEMPERATURE
    state_class: sensor.SensorStateClass.MEASUREMENT
    native_unit_of_measurement: °C
- name: String Lights
  id: light.string_lights
  area: deck
  device: string_lights
  state: "on"
  attributes:
    supported_color_modes:
    - onoff
    color_mode: onoff
- name: Hot Tub Jets
  id: switch.hot_tub_jets
  area: deck
  device: hot_tub_jets
  state: "off"
  attributes:
    device_class: switch.SwitchDeviceClass.SWITCH
- name: Deck Slider Lock
  id: lock.deck_slider_lock
  area: deck
  device: deck_slider_lock
  state: unlocked
