# Model-written.
---
areas:
- name: Snug
  id: snug
  floor: Downstairs
- name: Kitchen
  id: kitchen
  floor: Downstairs
- name: Boot Room
  id: boot_room
  floor: Downstairs
- name: Landing
  id: landing
  floor: Upstairs
- name: Our Bedroom
  id: our_bedroom
  floor: Upstairs
- name: Greenhouse
  id: greenhouse
- name: Yard
  id: yard
devices:
- name: Wall Lights
  id: wall_lights
  area: snug
- name: Standard Lamp
  id: standard_lamp
  area: snug
- name: Sky Box
  id: sky_box
  area: snug
- name: Curtains
  id: curtains
  area: snug
- name: Snug TRV
  id: snug_trv
  area: snug
- name: Beam Spotlights
  id: beam_spotlights
  area: kitchen
- name: Dresser Lightstrip
  id: dresser_lightstrip
  area: kitchen
- name: Roberts Radio
  id: roberts_radio
  area: kitchen
- name: Tapo P110
  id: tapo_p110
  area: kitchen
- name: Farm Shop List
  id: farm_shop_list
  area: kitchen
- name: Boot Room Bulkhead
  id: boot_room_bulkhead
  area: boot_room
- name: Stable Door
  id: stable_door
  area: boot_room
- name: Immersion Heater
  id: immersion_heater
  area: boot_room
- name: Stopcock
  id: stopcock
  area: boot_room
- name: Dusty
  id: dusty
  area: boot_room
- name: Landing Light
  id: landing_light
  area: landing
- name: Landing PIR
  id: landing_pir
  area: landing
- name: Tom's Lamp
  id: toms_lamp
  area: our_bedroom
- name: Siân's Lamp
  id: sians_lamp
  area: our_bedroom
- name: Curtains
  id: curtains_2
  area: our_bedroom
- name: Bedroom TRV
  id: bedroom_trv
  area: our_bedroom
- name: Tower Fan
  id: tower_fan
  area: our_bedroom
- name: Dormer Window
  id: dormer_window
  area: our_bedroom
- name: Drip Irrigation
  id: drip_irrigation
  area: greenhouse
- name: Roof Vent
  id: roof_vent
  area: greenhouse
- name: SwitchBot Meter
  id: switchbot_meter
  area: greenhouse
- name: Yard Floodlight
  id: yard_floodlight
  area: yard
- name: Drive Gate
  id: drive_gate
  area: yard
- name: Hen House Door
  id: hen_house_door
  area: yard
- name: Oil Tank Level
  id: oil_tank_level
  area: yard
entities:
- name: Wall Lights
  id: light.wall_lights
  area: snug
  device: wall_lights
  state: "on"
  attributes:
    supported_color_modes:
    - brightness
    color_mode: brightness
    brightness: 204
- name: Standard Lamp
  id: light.standard_lamp
  area: snug
  device: standard_lamp
  state: "off"
  attributes:
    supported_color_modes:
    - onoff
    color_mode: onoff
- name: Sky Box
  id: media_player.sky_box
  area: snug
  device: sky_box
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
- name: Curtains
  id: cover.curtains
  area: snug
  device: curtains
  state: open
  attributes:
    device_class: cover.CoverDeviceClass.CURTAIN
    supported_features:
    - cover.CoverEntityFeature.OPEN
    - cover.CoverEntityFeature.CLOSE
    - cover.CoverEntityFeature.SET_POSITION
    current_position: 100
- name: Snug TRV
  id: climate.snug_trv
  area: snug
  device: snug_trv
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
- name: Beam Spotlights
  id: light.beam_spotlights
  area: kitchen
  device: beam_spotlights
  state: "on"
  attributes:
    supported_color_modes:
    - brightness
    color_mode: brightness
    brightness: 204
- name: Dresser Lightstrip
  id: light.dresser_lightstrip
  area: kitchen
  device: dresser_lightstrip
  state: "off"
  attributes:
    supported_color_modes:
    - rgb
    color_mode: rgb
- name: Roberts Radio
  id: media_player.roberts_radio
  area: kitchen
  device: roberts_radio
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
- name: Slow Cooker
  id: switch.slow_cooker
  area: kitchen
  device: tapo_p110
  state: "on"
  attributes:
    device_class: switch.SwitchDeviceClass.OUTLET
- name: Slow Cooker Energy Today
  id: sensor.slow_cooker_energy_today
  area: kitchen
  device: tapo_p110
  state: '1.4'
  attributes:
    device_class: sensor.SensorDeviceClass.ENERGY
    state_class: sensor.SensorStateClass.TOTAL_INCREASING
    native_unit_of_measurement: kWh
- name: Farm Shop List
  id: todo.farm_shop_list
  area: kitchen
  device: farm_shop_list
  state: '3'
  attributes:
    supported_features:
    - todo.TodoListEntityFeature.CREATE_TODO_ITEM
    - todo.TodoListEntityFeature.DELETE_TODO_ITEM
    - todo.TodoListEntityFeature.UPDATE_TODO_ITEM
    todo_items:
    - summary: eggs
      status: needs_action
    - summary: cheddar
      status: needs_action
    - summary: leeks
      status: needs_action
- name: Boot Room Bulkhead
  id: light.boot_room_bulkhead
  area: boot_room
  device: boot_room_bulkhead
  state: "off"
  attributes:
    supported_color_modes:
    - onoff
    color_mode: onoff
- name: Stable Door
  id: lock.stable_door
  area: boot_room
  device: stable_door
  state: unlocked
- name: Immersion Heater
  id: switch.immersion_heater
  area: boot_room
  device: immersion_heater
  state: "off"
  attributes:
    device_class: switch.SwitchDeviceClass.SWITCH
- name: Stopcock
  id: valve.stopcock
  area: boot_room
  device: stopcock
  state: open
  attributes:
    supported_features:
    - valve.ValveEntityFeature.OPEN
    - valve.ValveEntityFeature.CLOSE
- name: Dusty
  id: vacuum.dusty
  area: boot_room
  device: dusty
  state: docked
  attributes:
    supported_features:
    - vacuum.VacuumEntityFeature.START
    - vacuum.VacuumEntityFeature.STOP
    - vacuum.VacuumEntityFeature.STATE
    - vacuum.VacuumEntityFeature.PAUSE
    - vacuum.VacuumEntityFeature.RETURN_HOME
- name: Landing Light
  id: light.landing_light
  area: landing
  device: landing_light
  state: "on"
  attributes:
    supported_color_modes:
    - brightness
    color_mode: brightness
    brightness: 204
- name: Landing PIR
  id: binary_sensor.landing_pir
  area: landing
  device: landing_pir
  state: "off"
  attributes:
    device_class: binary_sensor.BinarySensorDeviceClass.MOTION
- name: Tom's Lamp
  id: light.toms_lamp
  area: our_bedroom
  device: toms_lamp
  state: "off"
  attributes:
    supported_color_modes:
    - color_temp
    color_mode: color_temp
    min_color_temp_kelvin: 2000
    max_color_temp_kelvin: 6500
- name: Siân's Lamp
  id: light.sians_lamp
  area: our_bedroom
  device: sians_lamp
  state: "off"
  attributes:
    supported_color_modes:
    - color_temp
    color_mode: color_temp
    min_color_temp_kelvin: 2000
    max_color_temp_kelvin: 6500
- name: Curtains
  id: cover.curtains_2
  area: our_bedroom
  device: curtains_2
  state: open
  attributes:
    device_class: cover.CoverDeviceClass.CURTAIN
    supported_features:
    - cover.CoverEntityFeature.OPEN
    - cover.CoverEntityFeature.CLOSE
    - cover.CoverEntityFeature.SET_POSITION
    current_position: 100
- name: Bedroom TRV
  id: climate.bedroom_trv
  area: our_bedroom
  device: bedroom_trv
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
    current_temperature: 15
    target_temperature: 16
- name: Tower Fan
  id: fan.tower_fan
  area: our_bedroom
  device: tower_fan
  state: "off"
  attributes:
    supported_features:
    - fan.FanEntityFeature.SET_SPEED
    - fan.FanEntityFeature.TURN_ON
    - fan.FanEntityFeature.TURN_OFF
    percentage: 0
- name: Dormer Window
  id: binary_sensor.dormer_window
  area: our_bedroom
  device: dormer_window
  state: "off"
  attributes:
    device_class: binary_sensor.BinarySensorDeviceClass.WINDOW
- name: Drip Irrigation
  id: valve.drip_irrigation
  area: greenhouse
  device: drip_irrigation
  state: closed
  attributes:
    supported_features:
    - valve.ValveEntityFeature.OPEN
    - valve.ValveEntityFeature.CLOSE
- name: Roof Vent
  id: cover.roof_vent
  area: greenhouse
  device: roof_vent
  state: closed
  attributes:
    device_class: cover.CoverDeviceClass.WINDOW
    supported_features:
    - cover.CoverEntityFeature.OPEN
    - cover.CoverEntityFeature.CLOSE
    - cover.CoverEntityFeature.SET_POSITION
    current_position: 0
- name: Greenhouse Temp
  id: sensor.greenhouse_temp
  area: greenhouse
  device: switchbot_meter
  state: '31'
  attributes:
    device_class: sensor.SensorDeviceClass.TEMPERATURE
    state_class: sensor.SensorStateClass.MEASUREMENT
    native_unit_of_measurement: °C
- name: Greenhouse Meter Battery
  id: sensor.greenhouse_meter_battery
  area: greenhouse
  device: switchbot_meter
  state: '46'
  attributes:
    device_class: sensor.SensorDeviceClass.BATTERY
    state_class: sensor.SensorStateClass.MEASUREMENT
    native_unit_of_measurement: '%'
- name: Yard Floodlight
  id: light.yard_floodlight
  area: yard
  device: yard_floodlight
  state: "on"
  attributes:
    supported_color_modes:
    - onoff
    color_mode: onoff
- name: Drive Gate
  id: cover.drive_gate
  area: yard
  device: drive_gate
  state: open
  attributes:
    device_class: cover.CoverDeviceClass.GATE
    supported_features:
    - cover.CoverEntityFeature.OPEN
    - cover.CoverEntityFeature.CLOSE
- name: Hen House Door
  id: cover.hen_house_door
  area: yard
  device: hen_house_door
  state: open
  attributes:
    device_class: cover.CoverDeviceClass.DOOR
    supported_features:
    - cover.CoverEntityFeature.OPEN
    - cover.CoverEntityFeature.CLOSE
- name: Oil Tank Level
  id: sensor.oil_tank_level
  area: yard
  device: oil_tank_level
  state: '620'
  attributes:
    device_class: sensor.SensorDeviceClass.VOLUME_STORAGE
    state_class: sensor.SensorStateClass.MEASUREMENT
    native_unit_of_measurement: L
