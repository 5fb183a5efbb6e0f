# Model-written.
---
areas:
- name: Front Room
  id: front_room
  floor: Ground Floor
- name: Kitchen
  id: kitchen
  floor: Ground Floor
- name: Hallway
  id: hallway
  floor: Ground Floor
- name: Main Bedroom
  id: main_bedroom
  floor: First Floor
- name: Poppy's Room
  id: poppys_room
  floor: First Floor
- name: Bathroom
  id: bathroom
  floor: First Floor
- name: Back Garden
  id: back_garden
devices:
- name: Big Light
  id: big_light
  area: front_room
- name: Hue Floor Lamp
  id: hue_floor_lamp
  area: front_room
- name: Samsung Telly
  id: samsung_telly
  area: front_room
- name: Bay Window Curtains
  id: bay_window_curtains
  area: front_room
- name: Kitchen Spots
  id: kitchen_spots
  area: kitchen
- name: Under-Cupboard LEDs
  id: under_cupboard_leds
  area: kitchen
- name: Kettle
  id: kettle
  area: kitchen
- name: Kitchen Radio
  id: kitchen_radio
  area: kitchen
- name: Back Door Contact
  id: back_door_contact
  area: kitchen
- name: Shopping List
  id: shopping_list
  area: kitchen
- name: Hall Pendant
  id: hall_pendant
  area: hallway
- name: Hive Heating
  id: hive_heating
  area: hallway
- name: Yale Conexis
  id: yale_conexis
  area: hallway
- name: Henrietta
  id: henrietta
  area: hallway
- name: Bedside Lamp
  id: bedside_lamp
  area: main_bedroom
- name: Electric Blanket
  id: electric_blanket
  area: main_bedroom
- name: Bedroom Window
  id: bedroom_window
  area: main_bedroom
- name: Bedside Lamp
  id: bedside_lamp_2
  area: poppys_room
- name: Moon Night Light
  id: moon_night_light
  area: poppys_room
- name: Aqara TH 02
  id: aqara_th_02
  area: poppys_room
- name: Bathroom Downlights
  id: bathroom_downlights
  area: bathroom
- name: Extractor Fan
  id: extractor_fan
  area: bathroom
- name: Towel Rail
  id: towel_rail
  area: bathroom
- name: Bathroom Humidity
  id: bathroom_humidity
  area: bathroom
- name: Hosepipe Tap
  id: hosepipe_tap
  area: back_garden
- name: Festoon Lights
  id: festoon_lights
  area: back_garden
entities:
- name: Big Light
  id: light.big_light
  area: front_room
  device: big_light
  state: "on"
  attributes:
    supported_color_modes:
    - brightness
    color_mode: brightness
    brightness: 204
- name: Hue Floor Lamp
  id: light.hue_floor_lamp
  area: front_room
  device: hue_floor_lamp
  state: "off"
  attributes:
    supported_color_modes:
    - rgb
    color_mode: rgb
- name: Samsung Telly
  id: media_player.samsung_telly
  area: front_room
  device: samsung_telly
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
- name: Bay Window Curtains
  id: cover.bay_window_curtains
  area: front_room
  device: bay_window_curtains
  state: open
  attributes:
    device_class: cover.CoverDeviceClass.CURTAIN
    supported_features:
    - cover.CoverEntityFeature.OPEN
    - cover.CoverEntityFeature.CLOSE
    - cover.CoverEntityFeature.SET_POSITION
    current_position: 100
- name: Kitchen Spots
  id: light.kitchen_spots
  area: kitchen
  device: kitchen_spots
  state: "on"
  attributes:
    supported_color_modes:
    - color_temp
    color_mode: color_temp
    min_color_temp_kelvin: 2000
    max_color_temp_kelvin: 6500
    brightness: 204
    color_temp_kelvin: 4000
- name: Under-Cupboard LEDs
  id: light.under_cupboard_leds
  area: kitchen
  device: under_cupboard_leds
  state: "off"
  attributes:
    supported_color_modes:
    - brightness
    color_mode: brightness
- name: Kettle Plug
  id: switch.kettle_plug
  area: kitchen
  device: kettle
  state: "off"
  attributes:
    device_class: switch.SwitchDeviceClass.OUTLET
- name: Kettle Plug Power
  id: sensor.kettle_plug_power
  area: kitchen
  device: kettle
  state: '0'
  attributes:
    device_class: sensor.SensorDeviceClass.POWER
    state_class: sensor.SensorStateClass.MEASUREMENT
    native_unit_of_measurement: W
- name: Kitchen Radio
  id: media_player.kitchen_radio
  area: kitchen
  device: kitchen_radio
  state: paused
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
- name: Back Door Contact
  id: binary_sensor.back_door_contact
  area: kitchen
  device: back_door_contact
  state: "off"
  attributes:
    device_class: binary_sensor.BinarySensorDeviceClass.DOOR
- name: Shopping List
  id: todo.shopping_list
  area: kitchen
  device: shopping_list
  state: '2'
  attributes:
    supported_features:
    - todo.TodoListEntityFeature.CREATE_TODO_ITEM
    - todo.TodoListEntityFeature.DELETE_TODO_ITEM
    - todo.TodoListEntityFeature.UPDATE_TODO_ITEM
    todo_items:
    - summary: crumpets
      status: needs_action
    - summary: bin bags
      status: needs_action
- name: Hall Pendant
  id: light.hall_pendant
  area: hallway
  device: hall_pendant
  state: "on"
  attributes:
    supported_color_modes:
    - onoff
    color_mode: onoff
- name: Hive Heating
  id: climate.hive_heating
  area: hallway
  device: hive_heating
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
    current_temperature: 17
    target_temperature: 19
- name: Front Door
  id: lock.front_door
  area: hallway
  device: yale_conexis
  state: locked
- name: Front Door Battery
  id: sensor.front_door_battery
  area: hallway
  device: yale_conexis
  state: '34'
  attributes:
    device_class: sensor.SensorDeviceClass.BATTERY
    state_class: sensor.SensorStateClass.MEASUREMENT
    native_unit_of_measurement: '%'
- name: Henrietta
  id: vacuum.henrietta
  area: hallway
  device: henrietta
  state: docked
  attributes:
    supported_features:
    - vacuum.VacuumEntityFeature.START
    - vacuum.VacuumEntityFeature.STOP
    - vacuum.VacuumEntityFeature.STATE
    - vacuum.VacuumEntityFeature.PAUSE
    - vacuum.VacuumEntityFeature.RETURN_HOME
- name: Bedside Lamp
  id: light.bedside_lamp
  area: main_bedroom
  device: bedside_lamp
  state: "off"
  attributes:
    supported_color_modes:
    - brightness
    color_mode: brightness
- name: Electric Blanket
  id: switch.electric_blanket
  area: main_bedroom
  device: electric_blanket
  state: "off"
  attributes:
    device_class: switch.SwitchDeviceClass.OUTLET
- name: Bedroom Window
  id: binary_sensor.bedroom_window
  area: main_bedroom
  device: bedroom_window
  state: "on"
  attributes:
    device_class: binary_sensor.BinarySensorDeviceClass.WINDOW
- name: Bedside Lamp
  id: light.bedside_lamp_2
  area: poppys_room
  device: bedside_lamp_2
  state: "on"
  attributes:
    supported_color_modes:
    - brightness
    color_mode: brightness
    brightness: 204
- name: Moon Night Light
  id: light.moon_night_light
  area: poppys_room
  device: moon_night_light
  state: "off"
  attributes:
    supported_color_modes:
    - rgb
    color_mode: rgb
- name: Poppy's Room Temperature
  id: sensor.poppys_room_temperature
  area: poppys_room
  device: aqara_th_02
  state: '16'
  attributes:
    device_class: sensor.SensorDeviceClass.TEMPERATURE
    state_class: sensor.SensorStateClass.MEASUREMENT
    native_unit_of_measurement: °C
- name: Poppy's Room Humidity
  id: sensor.poppys_room_humidity
  area: poppys_room
  device: aqara_th_02
  state: '58'
  attributes:
    device_class: sensor.SensorDeviceClass.HUMIDITY
    state_class: sensor.SensorStateClass.MEASUREMENT
    native_unit_of_measurement: '%'
- name: Bathroom Downlights
  id: light.bathroom_downlights
  area: bathroom
  device: bathroom_downlights
  state: "off"
  attributes:
    supported_color_modes:
    - onoff
    color_mode: onoff
- name: Extractor Fan
  id: fan.extractor_fan
  area: bathroom
  device: extractor_fan
  state: "off"
  attributes:
    supported_features:
    - fan.FanEntityFeature.SET_SPEED
    - fan.FanEntityFeature.TURN_ON
    - fan.FanEntityFeature.TURN_OFF
    percentage: 0
- name: Towel Rail
  id: switch.towel_rail
  area: bathroom
  device: towel_rail
  state: "on"
  attributes:
    device_class: switch.SwitchDeviceClass.SWITCH
- name: Bathroom Humidity
  id: sensor.bathroom_humidity
  area: bathroom
  device: bathroom_humidity
  state: '81'
  attributes:
    device_class: sensor.SensorDeviceClass.HUMIDITY
    state_class: sensor.SensorStateClass.MEASUREMENT
    native_unit_of_measurement: '%'
- name: Hosepipe Tap
  id: valve.hosepipe_tap
  area: back_garden
  device: hosepipe_tap
  state: closed
  attributes:
    supported_features:
    - valve.ValveEntityFeature.OPEN
    - valve.ValveEntityFeature.CLOSE
- name: Festoon Lights
  id: light.festoon_lights
  area: back_garden
  device: festoon_lights
  state: "off"
  attributes:
    supported_color_modes:
    - onoff
    color_mode: onoff
