# Model-written.
---
areas:
- name: Lounge
  id: lounge
- name: Kitchen
  id: kitchen
- name: Study
  id: study
- name: Bedroom
  id: bedroom
- name: En-suite
  id: en_suite
- name: Balcony
  id: balcony
- name: Entrance
  id: entrance
devices:
- name: Arc Lamp
  id: arc_lamp
  area: lounge
- name: TV Backlight
  id: tv_backlight
  area: lounge
- name: Ceiling Light
  id: ceiling_light
  area: lounge
- name: Sonos Beam
  id: sonos_beam
  area: lounge
- name: Left Blind
  id: left_blind
  area: lounge
- name: Right Blind
  id: right_blind
  area: lounge
- name: Lounge Radiator
  id: lounge_radiator
  area: lounge
- name: Eufy
  id: eufy
  area: lounge
- name: Worktop Strip
  id: worktop_strip
  area: kitchen
- name: Gaggia Espresso Machine
  id: gaggia_espresso_machine
  area: kitchen
- name: Washing Machine Power
  id: washing_machine_power
  area: kitchen
- name: Groceries
  id: groceries
  area: kitchen
- name: Anglepoise
  id: anglepoise
  area: study
- name: Monitor Plug
  id: monitor_plug
  area: study
- name: 3D Printer
  id: 3d_printer
  area: study
- name: Aranet4
  id: aranet4
  area: study
- name: Dyson
  id: dyson
  area: study
- name: Study Window
  id: study_window
  area: study
- name: Ceiling Light
  id: ceiling_light_2
  area: bedroom
- name: Zoë's Reading Light
  id: zoes_reading_light
  area: bedroom
- name: Roller Blind
  id: roller_blind
  area: bedroom
- name: Bedroom Radiator
  id: bedroom_radiator
  area: bedroom
- name: HomePod mini
  id: homepod_mini
  area: bedroom
- name: Mirror Light
  id: mirror_light
  area: en_suite
- name: Underfloor Heating
  id: underfloor_heating
  area: en_suite
- name: Fairy Lights
  id: fairy_lights
  area: balcony
- name: Awning
  id: awning
  area: balcony
- name: Balcony Door
  id: balcony_door
  area: balcony
- name: Nuki Flat Door
  id: nuki_flat_door
  area: entrance
entities:
- name: Arc Lamp
  id: light.arc_lamp
  area: lounge
  device: arc_lamp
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
- name: TV Backlight
  id: light.tv_backlight
  area: lounge
  device: tv_backlight
  state: "off"
  attributes:
    supported_color_modes:
    - rgb
    color_mode: rgb
- name: Ceiling Light
  id: light.ceiling_light
  area: lounge
  device: ceiling_light
  state: "off"
  attributes:
    supported_color_modes:
    - color_temp
    color_mode: color_temp
    min_color_temp_kelvin: 2000
    max_color_temp_kelvin: 6500
- name: Sonos Beam
  id: media_player.sonos_beam
  area: lounge
  device: sonos_beam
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
- name: Left Blind
  id: cover.left_blind
  area: lounge
  device: left_blind
  state: open
  attributes:
    device_class: cover.CoverDeviceClass.BLIND
    supported_features:
    - cover.CoverEntityFeature.OPEN
    - cover.CoverEntityFeature.CLOSE
    - cover.CoverEntityFeature.SET_POSITION
    current_position: 100
- name: Right Blind
  id: cover.right_blind
  area: lounge
  device: right_blind
  state: open
  attributes:
    device_class: cover.CoverDeviceClass.BLIND
    supported_features:
    - cover.CoverEntityFeature.OPEN
    - cover.CoverEntityFeature.CLOSE
    - cover.CoverEntityFeature.SET_POSITION
    current_position: 100
- name: Lounge Radiator
  id: climate.lounge_radiator
  area: lounge
  device: lounge_radiator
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
    current_temperature: 19
    target_temperature: 20
- name: Eufy RoboVac
  id: vacuum.eufy_robovac
  area: lounge
  device: eufy
  state: docked
  attributes:
    supported_features:
    - vacuum.VacuumEntityFeature.START
    - vacuum.VacuumEntityFeature.STOP
    - vacuum.VacuumEntityFeature.STATE
    - vacuum.VacuumEntityFeature.PAUSE
    - vacuum.VacuumEntityFeature.RETURN_HOME
- name: Eufy RoboVac Battery
  id: sensor.eufy_robovac_battery
  area: lounge
  device: eufy
  state: '88'
  attributes:
    device_class: sensor.SensorDeviceClass.BATTERY
    state_class: sensor.SensorStateClass.MEASUREMENT
    native_unit_of_measurement: '%'
- name: Worktop Strip
  id: light.worktop_strip
  area: kitchen
  device: worktop_strip
  state: "off"
  attributes:
    supported_color_modes:
    - brightness
    color_mode: brightness
- name: Gaggia Espresso Machine
  id: switch.gaggia_espresso_machine
  area: kitchen
  device: gaggia_espresso_machine
  state: "on"
  attributes:
    device_class: switch.SwitchDeviceClass.OUTLET
- name: Washing Machine Power
  id: sensor.washing_machine_power
  area: kitchen
  device: washing_machine_power
  state: '430'
  attributes:
    device_class: sensor.SensorDeviceClass.POWER
    state_class: sensor.SensorStateClass.MEASUREMENT
    native_unit_of_measurement: W
- name: Groceries
  id: todo.groceries
  area: kitchen
  device: groceries
  state: '2'
  attributes:
    supported_features:
    - todo.TodoListEntityFeature.CREATE_TODO_ITEM
    - todo.TodoListEntityFeature.DELETE_TODO_ITEM
    - todo.TodoListEntityFeature.UPDATE_TODO_ITEM
    todo_items:
    - summary: oat milk
      status: needs_action
    - summary: limes
      status: needs_action
- name: Anglepoise
  id: light.anglepoise
  area: study
  device: anglepoise
  state: "on"
  attributes:
    supported_color_modes:
    - color_temp
    color_mode: color_temp
    min_color_temp_kelvin: 2000
    max_color_temp_kelvin: 6500
    brightness: 204
    color_temp_kelvin: 4000
- name: Monitor Plug
  id: switch.monitor_plug
  area: study
  device: monitor_plug
  state: "on"
  attributes:
    device_class: switch.SwitchDeviceClass.OUTLET
- name: 3D Printer
  id: switch.3d_printer
  area: study
  device: 3d_printer
  state: "on"
  attributes:
    device_class: switch.SwitchDeviceClass.OUTLET
- name: Study CO2
  id: sensor.study_co2
  area: study
  device: aranet4
  state: '940'
  attributes:
    device_class: sensor.SensorDeviceClass.CO2
    state_class: sensor.SensorStateClass.MEASUREMENT
    native_unit_of_measurement: ppm
- name: Study Temperature
  id: sensor.study_temperature
  area: study
  device: aranet4
  state: '23'
  attributes:
    device_class: sensor.SensorDeviceClass.TEMPERATURE
    state_class: sensor.SensorStateClass.MEASUREMENT
    native_unit_of_measurement: °C
- name: Dyson
  id: fan.dyson
  area: study
  device: dyson
  state: "off"
  attributes:
    supported_features:
    - fan.FanEntityFeature.SET_SPEED
    - fan.FanEntityFeature.TURN_ON
    - fan.FanEntityFeature.TURN_OFF
    percentage: 0
- name: Study Window
  id: binary_sensor.study_window
  area: study
  device: study_window
  state: "off"
  attributes:
    device_class: binary_sensor.BinarySensorDeviceClass.WINDOW
- name: Ceiling Light
  id: light.ceiling_light_2
  area: bedroom
  device: ceiling_light_2
  state: "off"
  attributes:
    supported_color_modes:
    - color_temp
    color_mode: color_temp
    min_color_temp_kelvin: 2000
    max_color_temp_kelvin: 6500
- name: Zoë's Reading Light
  id: light.zoes_reading_light
  area: bedroom
  device: zoes_reading_light
  state: "off"
  attributes:
    supported_color_modes:
    - brightness
    color_mode: brightness
- name: Roller Blind
  id: cover.roller_blind
  area: bedroom
  device: roller_blind
  state: closed
  attributes:
    device_class: cover.CoverDeviceClass.BLIND
    supported_features:
    - cover.CoverEntityFeature.OPEN
    - cover.CoverEntityFeature.CLOSE
    - cover.CoverEntityFeature.SET_POSITION
    current_position: 0
- name: Bedroom Radiator
  id: climate.bedroom_radiator
  area: bedroom
  device: bedroom_radiator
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
    target_temperature: 17
- name: HomePod mini
  id: media_player.homepod_mini
  area: bedroom
  device: homepod_mini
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
- name: Mirror Light
  id: light.mirror_light
  area: en_suite
  device: mirror_light
  state: "on"
  attributes:
    supported_color_modes:
    - onoff
    color_mode: onoff
- name: Underfloor Heating
  id: switch.underfloor_heating
  area: en_suite
  device: underfloor_heating
  state: "off"
  attributes:
    device_class: switch.SwitchDeviceClass.SWITCH
- name: Fairy Lights
  id: light.fairy_lights
  area: balcony
  device: fairy_lights
  state: "off"
  attributes:
    supported_color_modes:
    - onoff
    color_mode: onoff
- name: Awning
  id: cover.awning
  area: balcony
  device: awning
  state: closed
  attributes:
    device_class: cover.CoverDeviceClass.AWNING
    supported_features:
    - cover.CoverEntityFeature.OPEN
    - cover.CoverEntityFeature.CLOSE
    - cover.CoverEntityFeature.SET_POSITION
    current_position: 0
- name: Balcony Door
  id: binary_sensor.balcony_door
  area: balcony
  device: balcony_door
  state: "on"
  attributes:
    device_class: binary_sensor.BinarySensorDeviceClass.DOOR
- name: Nuki Flat Door
  id: lock.nuki_flat_door
  area: entrance
  device: nuki_flat_door
  state: locked
