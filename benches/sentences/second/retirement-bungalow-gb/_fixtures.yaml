# Model-written.
---
areas:
- name: Sitting Room
  id: sitting_room
- name: Dining Room
  id: dining_room
- name: Kitchen
  id: kitchen
- name: Hall
  id: hall
- name: Bedroom
  id: bedroom
- name: Conservatory
  id: conservatory
- name: Garden
  id: garden
devices:
- name: Main Light
  id: main_light
  area: sitting_room
- name: Armchair Lamp
  id: armchair_lamp
  area: sitting_room
- name: Panasonic Television
  id: panasonic_television
  area: sitting_room
- name: Vertical Blinds
  id: vertical_blinds
  area: sitting_room
- name: Electric Fire
  id: electric_fire
  area: sitting_room
- name: Main Light
  id: main_light_2
  area: dining_room
- name: China Cabinet Light
  id: china_cabinet_light
  area: dining_room
- name: Bose SoundTouch
  id: bose_soundtouch
  area: dining_room
- name: Strip Light
  id: strip_light
  area: kitchen
- name: Neff Hood
  id: neff_hood
  area: kitchen
- name: Under Sink Leak Sensor
  id: under_sink_leak_sensor
  area: kitchen
- name: Fridge Temperature
  id: fridge_temperature
  area: kitchen
- name: Chemist List
  id: chemist_list
  area: kitchen
- name: Odd Jobs
  id: odd_jobs
  area: kitchen
- name: Hall Light
  id: hall_light
  area: hall
- name: Central Heating
  id: central_heating
  area: hall
- name: Front Door
  id: front_door
  area: hall
- name: Smart Meter Power
  id: smart_meter_power
  area: hall
- name: Margaret's Lamp
  id: margarets_lamp
  area: bedroom
- name: Geoff's Lamp
  id: geoffs_lamp
  area: bedroom
- name: Bedroom Curtains
  id: bedroom_curtains
  area: bedroom
- name: Bedroom Window
  id: bedroom_window
  area: bedroom
- name: Roof Blind 1
  id: roof_blind_1
  area: conservatory
- name: Roof Blind 2
  id: roof_blind_2
  area: conservatory
- name: Conservatory Fan
  id: conservatory_fan
  area: conservatory
- name: Sonoff SNZB-02
  id: sonoff_snzb_02
  area: conservatory
- name: French Doors
  id: french_doors
  area: conservatory
- name: Deebot
  id: deebot
  area: conservatory
- name: Pond Pump
  id: pond_pump
  area: garden
- name: Rose Bed Sprinkler
  id: rose_bed_sprinkler
  area: garden
- name: Path Lights
  id: path_lights
  area: garden
entities:
- name: Main Light
  id: light.main_light
  area: sitting_room
  device: main_light
  state: "on"
  attributes:
    supported_color_modes:
    - brightness
    color_mode: brightness
    brightness: 204
- name: Armchair Lamp
  id: light.armchair_lamp
  area: sitting_room
  device: armchair_lamp
  state: "off"
  attributes:
    supported_color_modes:
    - brightness
    color_mode: brightness
- name: Panasonic Television
  id: media_player.panasonic_television
  area: sitting_room
  device: panasonic_television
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
- name: Vertical Blinds
  id: cover.vertical_blinds
  area: sitting_room
  device: vertical_blinds
  state: open
  attributes:
    device_class: cover.CoverDeviceClass.BLIND
    supported_features:
    - cover.CoverEntityFeature.OPEN
    - cover.CoverEntityFeature.CLOSE
    - cover.CoverEntityFeature.SET_POSITION
    current_position: 100
- name: Electric Fire
  id: switch.electric_fire
  area: sitting_room
  device: electric_fire
  state: "off"
  attributes:
    device_class: switch.SwitchDeviceClass.OUTLET
- name: Main Light
  id: light.main_light_2
  area: dining_room
  device: main_light_2
  state: "off"
  attributes:
    supported_color_modes:
    - brightness
    color_mode: brightness
- name: China Cabinet Light
  id: light.china_cabinet_light
  area: dining_room
  device: china_cabinet_light
  state: "off"
  attributes:
    supported_color_modes:
    - rgb
    color_mode: rgb
- name: Bose SoundTouch
  id: media_player.bose_soundtouch
  area: dining_room
  device: bose_soundtouch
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
- name: Strip Light
  id: light.strip_light
  area: kitchen
  device: strip_light
  state: "on"
  attributes:
    supported_color_modes:
    - onoff
    color_mode: onoff
- name: Cooker Hood
  id: fan.cooker_hood
  area: kitchen
  device: neff_hood
  state: "on"
  attributes:
    supported_features:
    - fan.FanEntityFeature.SET_SPEED
    - fan.FanEntityFeature.TURN_ON
    - fan.FanEntityFeature.TURN_OFF
    percentage: 50
- name: Cooker Hood Light
  id: light.cooker_hood_light
  area: kitchen
  device: neff_hood
  state: "on"
  attributes:
    supported_color_modes:
    - onoff
    color_mode: onoff
- name: Under Sink Leak Sensor
  id: binary_sensor.under_sink_leak_sensor
  area: kitchen
  device: under_sink_leak_sensor
  state: "off"
  attributes:
    device_class: binary_sensor.BinarySensorDeviceClass.MOISTURE
- name: Fridge Temperature
  id: sensor.fridge_temperature
  area: kitchen
  device: fridge_temperature
  state: '4'
  attributes:
    device_class: sensor.SensorDeviceClass.TEMPERATURE
    state_class: sensor.SensorStateClass.MEASUREMENT
    native_unit_of_measurement: °C
- name: Chemist List
  id: todo.chemist_list
  area: kitchen
  device: chemist_list
  state: '1'
  attributes:
    supported_features:
    - todo.TodoListEntityFeature.CREATE_TODO_ITEM
    - todo.TodoListEntityFeature.DELETE_TODO_ITEM
    - todo.TodoListEntityFeature.UPDATE_TODO_ITEM
    todo_items:
    - summary: plasters
      status: needs_action
- name: Odd Jobs
  id: todo.odd_jobs
  area: kitchen
  device: odd_jobs
  state: '2'
  attributes:
    supported_features:
    - todo.TodoListEntityFeature.CREATE_TODO_ITEM
    - todo.TodoListEntityFeature.DELETE_TODO_ITEM
    - todo.TodoListEntityFeature.UPDATE_TODO_ITEM
    todo_items:
    - summary: ring plumber
      status: needs_action
    - summary: oil gate
      status: needs_action
- name: Hall Light
  id: light.hall_light
  area: hall
  device: hall_light
  state: "off"
  attributes:
    supported_color_modes:
    - onoff
    color_mode: onoff
- name: Central Heating
  id: climate.central_heating
  area: hall
  device: central_heating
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
- name: Front Door
  id: lock.front_door
  area: hall
  device: front_door
  state: locked
- name: Smart Meter Power
  id: sensor.smart_meter_power
  area: hall
  device: smart_meter_power
  state: '385'
  attributes:
    device_class: sensor.SensorDeviceClass.POWER
    state_class: sensor.SensorStateClass.MEASUREMENT
    native_unit_of_measurement: W
- name: Margaret's Lamp
  id: light.margarets_lamp
  area: bedroom
  device: margarets_lamp
  state: "off"
  attributes:
    supported_color_modes:
    - color_temp
    color_mode: color_temp
    min_color_temp_kelvin: 2000
    max_color_temp_kelvin: 6500
- name: Geoff's Lamp
  id: light.geoffs_lamp
  area: bedroom
  device: geoffs_lamp
  state: "on"
  attributes:
    supported_color_modes:
    - color_temp
    color_mode: color_temp
    min_color_temp_kelvin: 2000
    max_color_temp_kelvin: 6500
    brightness: 204
    color_temp_kelvin: 4000
- name: Bedroom Curtains
  id: cover.bedroom_curtains
  area: bedroom
  device: bedroom_curtains
  state: closed
  attributes:
    device_class: cover.CoverDeviceClass.CURTAIN
    supported_features:
    - cover.CoverEntityFeature.OPEN
    - cover.CoverEntityFeature.CLOSE
    - cover.CoverEntityFeature.SET_POSITION
    current_position: 0
- name: Bedroom Window
  id: binary_sensor.bedroom_window
  area: bedroom
  device: bedroom_window
  state: "on"
  attributes:
    device_class: binary_sensor.BinarySensorDeviceClass.WINDOW
- name: Roof Blind 1
  id: cover.roof_blind_1
  area: conservatory
  device: roof_blind_1
  state: open
  attributes:
    device_class: cover.CoverDeviceClass.BLIND
    supported_features:
    - cover.CoverEntityFeature.OPEN
    - cover.CoverEntityFeature.CLOSE
    - cover.CoverEntityFeature.SET_POSITION
    current_position: 100
- name: Roof Blind 2
  id: cover.roof_blind_2
  area: conservatory
  device: roof_blind_2
  state: open
  attributes:
    device_class: cover.CoverDeviceClass.BLIND
    supported_features:
    - cover.CoverEntityFeature.OPEN
    - cover.CoverEntityFeature.CLOSE
    - cover.CoverEntityFeature.SET_POSITION
    current_position: 100
- name: Conservatory Fan
  id: fan.conservatory_fan
  area: conservatory
  device: conservatory_fan
  state: "off"
  attributes:
    supported_features:
    - fan.FanEntityFeature.SET_SPEED
    - fan.FanEntityFeature.TURN_ON
    - fan.FanEntityFeature.TURN_OFF
    percentage: 0
- name: Conservatory Temperature
  id: sensor.conservatory_temperature
  area: conservatory
  device: sonoff_snzb_02
  state: '27'
  attributes:
    device_class: sensor.SensorDeviceClass.TEMPERATURE
    state_class: sensor.SensorStateClass.MEASUREMENT
    native_unit_of_measurement: °C
- name: Conservatory Sensor Battery
  id: sensor.conservatory_sensor_battery
  area: conservatory
  device: sonoff_snzb_02
  state: '9'
  attributes:
    device_class: sensor.SensorDeviceClass.BATTERY
    state_class: sensor.SensorStateClass.MEASUREMENT
    native_unit_of_measurement: '%'
- name: French Doors
  id: lock.french_doors
  area: conservatory
  device: french_doors
  state: unlocked
- name: Deebot
  id: vacuum.deebot
  area: conservatory
  device: deebot
  state: docked
  attributes:
    supported_features:
    - vacuum.VacuumEntityFeature.START
    - vacuum.VacuumEntityFeature.STOP
    - vacuum.VacuumEntityFeature.STATE
    - vacuum.VacuumEntityFeature.PAUSE
    - vacuum.VacuumEntityFeature.RETURN_HOME
- name: Pond Pump
  id: switch.pond_pump
  area: garden
  device: pond_pump
  state: "on"
  attributes:
    device_class: switch.SwitchDeviceClass.SWITCH
- name: Rose Bed Sprinkler
  id: valve.rose_bed_sprinkler
  area: garden
  device: rose_bed_sprinkler
  state: open
  attributes:
    supported_features:
    - valve.ValveEntityFeature.OPEN
    - valve.ValveEntityFeature.CLOSE
- name: Path Lights
  id: light.path_lights
  area: garden
  device: path_lights
  state: "off"
  attributes:
    supported_color_modes:
    - onoff
    color_mode: onoff
