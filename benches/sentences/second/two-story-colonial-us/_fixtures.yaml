# Model-written.
---
areas:
- name: Family Room
  id: family_room
  floor: First Floor
- name: Kitchen
  id: kitchen
  floor: First Floor
- name: Foyer
  id: foyer
  floor: First Floor
- name: Nursery
  id: nursery
  floor: Second Floor
- name: Mason's Room
  id: masons_room
  floor: Second Floor
- name: Home Office
  id: home_office
  floor: Second Floor
- name: Laundry Room
  id: laundry_room
  floor: Basement
- name: Garage
  id: garage
  floor: First Floor
devices:
- name: FR Recessed Lights
  id: fr_recessed_lights
  area: family_room
- name: Hue Play Bar
  id: hue_play_bar
  area: family_room
- name: Apple TV
  id: apple_tv
  area: family_room
- name: Family Room Blinds
  id: family_room_blinds
  area: family_room
- name: Downstairs Thermostat
  id: downstairs_thermostat
  area: family_room
- name: Kitchen Main Lights
  id: kitchen_main_lights
  area: kitchen
- name: Breakfast Nook
  id: breakfast_nook
  area: kitchen
- name: Nest Hub
  id: nest_hub
  area: kitchen
- name: Fridge Door
  id: fridge_door
  area: kitchen
- name: Target List
  id: target_list
  area: kitchen
- name: Foyer Chandelier
  id: foyer_chandelier
  area: foyer
- name: August Pro
  id: august_pro
  area: foyer
- name: Christmas Tree
  id: christmas_tree
  area: foyer
- name: Hatch Rest
  id: hatch_rest
  area: nursery
- name: Sound Machine
  id: sound_machine
  area: nursery
- name: Nursery Shade
  id: nursery_shade
  area: nursery
- name: Govee H5075
  id: govee_h5075
  area: nursery
- name: Humidifier Plug
  id: humidifier_plug
  area: nursery
- name: Overhead Light
  id: overhead_light
  area: masons_room
- name: Xbox Outlet
  id: xbox_outlet
  area: masons_room
- name: Box Fan
  id: box_fan
  area: masons_room
- name: Mason's Room Presence
  id: masons_room_presence
  area: masons_room
- name: Overhead Light
  id: overhead_light_2
  area: home_office
- name: Elgato Key Light
  id: elgato_key_light
  area: home_office
- name: Upstairs Thermostat
  id: upstairs_thermostat
  area: home_office
- name: Office Presence
  id: office_presence
  area: home_office
- name: Washer Water Valve
  id: washer_water_valve
  area: laundry_room
- name: Dryer Running
  id: dryer_running
  area: laundry_room
- name: Roomba j7
  id: roomba_j7
  area: laundry_room
- name: MyQ Opener
  id: myq_opener
  area: garage
- name: Garage Entry Lock
  id: garage_entry_lock
  area: garage
entities:
- name: FR Recessed Lights
  id: light.fr_recessed_lights
  area: family_room
  device: fr_recessed_lights
  state: "on"
  attributes:
    supported_color_modes:
    - brightness
    color_mode: brightness
    brightness: 204
- name: Hue Play Bar
  id: light.hue_play_bar
  area: family_room
  device: hue_play_bar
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
- name: Apple TV
  id: media_player.apple_tv
  area: family_room
  device: apple_tv
  state: paused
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
- name: Family Room Blinds
  id: cover.family_room_blinds
  area: family_room
  device: family_room_blinds
  state: open
  attributes:
    device_class: cover.CoverDeviceClass.BLIND
    supported_features:
    - cover.CoverEntityFeature.OPEN
    - cover.CoverEntityFeature.CLOSE
    - cover.CoverEntityFeature.SET_POSITION
    current_position: 100
- name: Downstairs Thermostat
  id: climate.downstairs_thermostat
  area: family_room
  device: downstairs_thermostat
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
    current_temperature: 20
    target_temperature: 21
- name: Kitchen Main Lights
  id: light.kitchen_main_lights
  area: kitchen
  device: kitchen_main_lights
  state: "on"
  attributes:
    supported_color_modes:
    - brightness
    color_mode: brightness
    brightness: 204
- name: Breakfast Nook
  id: light.breakfast_nook
  area: kitchen
  device: breakfast_nook
  state: "off"
  attributes:
    supported_color_modes:
    - brightness
    color_mode: brightness
- name: Nest Hub
  id: media_player.nest_hub
  area: kitchen
  device: nest_hub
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
- name: Fridge Door
  id: binary_sensor.fridge_door
  area: kitchen
  device: fridge_door
  state: "off"
  attributes:
    device_class: binary_sensor.BinarySensorDeviceClass.DOOR
- name: Target List
  id: todo.target_list
  area: kitchen
  device: target_list
  state: '2'
  attributes:
    supported_features:
    - todo.TodoListEntityFeature.CREATE_TODO_ITEM
    - todo.TodoListEntityFeature.DELETE_TODO_ITEM
    - todo.TodoListEntityFeature.UPDATE_TODO_ITEM
    todo_items:
    - summary: diapers
      status: needs_action
    - summary: wipes
      status: needs_action
- name: Foyer Chandelier
  id: light.foyer_chandelier
  area: foyer
  device: foyer_chandelier
  state: "off"
  attributes:
    supported_color_modes:
    - brightness
    color_mode: brightness
- name: Front Door Lock
  id: lock.front_door_lock
  area: foyer
  device: august_pro
  state: unlocked
- name: Front Door Lock Battery
  id: sensor.front_door_lock_battery
  area: foyer
  device: august_pro
  state: '63'
  attributes:
    device_class: sensor.SensorDeviceClass.BATTERY
    state_class: sensor.SensorStateClass.MEASUREMENT
    native_unit_of_measurement: '%'
- name: Christmas Tree
  id: switch.christmas_tree
  area: foyer
  device: christmas_tree
  state: "off"
  attributes:
    device_class: switch.SwitchDeviceClass.OUTLET
- name: Hatch Light
  id: light.hatch_light
  area: nursery
  device: hatch_rest
  state: "off"
  attributes:
    supported_color_modes:
    - rgb
    color_mode: rgb
- name: Sound Machine
  id: switch.sound_machine
  area: nursery
  device: sound_machine
  state: "off"
  attributes:
    device_class: switch.SwitchDeviceClass.OUTLET
- name: Nursery Shade
  id: cover.nursery_shade
  area: nursery
  device: nursery_shade
  state: open
  attributes:
    device_class: cover.CoverDeviceClass.SHADE
    supported_features:
    - cover.CoverEntityFeature.OPEN
    - cover.CoverEntityFeature.CLOSE
    - cover.CoverEntityFeature.SET_POSITION
    current_position: 100
- name: Nursery Temperature
  id: sensor.nursery_temperature
  area: nursery
  device: govee_h5075
  state: '22'
  attributes:
    device_class: sensor.SensorDeviceClass.TEMPERATURE
    state_class: sensor.SensorStateClass.MEASUREMENT
    native_unit_of_measurement: °C
- name: Nursery Humidity
  id: sensor.nursery_humidity
  area: nursery
  device: govee_h5075
  state: '29'
  attributes:
    device_class: sensor.SensorDeviceClass.HUMIDITY
    state_class: sensor.SensorStateClass.MEASUREMENT
    native_unit_of_measurement: '%'
- name: Humidifier Plug
  id: switch.humidifier_plug
  area: nursery
  device: humidifier_plug
  state: "off"
  attributes:
    device_class: switch.SwitchDeviceClass.OUTLET
- name: Overhead Light
  id: light.overhead_light
  area: masons_room
  device: overhead_light
  state: "on"
  attributes:
    supported_color_modes:
    - brightness
    color_mode: brightness
    brightness: 204
- name: Xbox Outlet
  id: switch.xbox_outlet
  area: masons_room
  device: xbox_outlet
  state: "on"
  attributes:
    device_class: switch.SwitchDeviceClass.OUTLET
- name: Box Fan
  id: fan.box_fan
  area: masons_room
  device: box_fan
  state: "on"
  attributes:
    supported_features:
    - fan.FanEntityFeature.SET_SPEED
    - fan.FanEntityFeature.TURN_ON
    - fan.FanEntityFeature.TURN_OFF
    percentage: 50
- name: Mason's Room Presence
  id: binary_sensor.masons_room_presence
  area: masons_room
  device: masons_room_presence
  state: "off"
  attributes:
    device_class: binary_sensor.BinarySensorDeviceClass.OCCUPANCY
- name: Overhead Light
  id: light.overhead_light_2
  area: home_office
  device: overhead_light_2
  state: "off"
  attributes:
    supported_color_modes:
    - brightness
    color_mode: brightness
- name: Elgato Key Light
  id: light.elgato_key_light
  area: home_office
  device: elgato_key_light
  state: "on"
  attributes:
    supported_color_modes:
    - color_temp
    color_mode: color_temp
    min_color_temp_kelvin: 2000
    max_color_temp_kelvin: 6500
    brightness: 204
    color_temp_kelvin: 4000
- name: Upstairs Thermostat
  id: climate.upstairs_thermostat
  area: home_office
  device: upstairs_thermostat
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
    current_temperature: 21
    target_temperature: 20
- name: Office Presence
  id: binary_sensor.office_presence
  area: home_office
  device: office_presence
  state: "on"
  attributes:
    device_class: binary_sensor.BinarySensorDeviceClass.OCCUPANCY
- name: Washer Water Valve
  id: valve.washer_water_valve
  area: laundry_room
  device: washer_water_valve
  state: open
  attributes:
    supported_features:
    - valve.ValveEntityFeature.OPEN
    - valve.ValveEntityFeature.CLOSE
- name: Dryer Running
  id: binary_sensor.dryer_running
  area: laundry_room
  device: dryer_running
  state: "on"
  attributes:
    device_class: binary_sensor.BinarySensorDeviceClass.RUNNING
- name: Roomba j7
  id: vacuum.roomba_j7
  area: laundry_room
  device: roomba_j7
  state: docked
  attributes:
    supported_features:
    - vacuum.VacuumEntityFeature.START
    - vacuum.VacuumEntityFeature.STOP
    - vacuum.VacuumEntityFeature.STATE
    - vacuum.VacuumEntityFeature.PAUSE
    - vacuum.VacuumEntityFeature.RETURN_HOME
- name: Garage Door
  id: cover.garage_door
  area: garage
  device: myq_opener
  state: closed
  attributes:
    device_class: cover.CoverDeviceClass.GARAGE
    supported_features:
    - cover.CoverEntityFeature.OPEN
    - cover.CoverEntityFeature.CLOSE
- name: Garage Opener Light
  id: light.garage_opener_light
  area: garage
  device: myq_opener
  state: "off"
  attributes:
    supported_color_modes:
    - onoff
    color_mode: onoff
- name: Garage Entry Lock
  id: lock.garage_entry_lock
  area: garage
  device: garage_entry_lock
  state: locked
