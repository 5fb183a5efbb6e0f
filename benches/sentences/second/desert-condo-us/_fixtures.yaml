# Model-written.
---
areas:
- name: Living Area
  id: living_area
- name: Kitchen
  id: kitchen
- name: Master Suite
  id: master_suite
- name: Guest Room
  id: guest_room
- name: José's Studio
  id: joses_studio
- name: Patio
  id: patio
- name: Entryway
  id: entryway
devices:
- name: Nanoleaf Panels
  id: nanoleaf_panels
  area: living_area
- name: Sofa Lamp
  id: sofa_lamp
  area: living_area
- name: LG OLED
  id: lg_oled
  area: living_area
- name: Sonos Arc
  id: sonos_arc
  area: living_area
- name: Solar Shades
  id: solar_shades
  area: living_area
- name: Central A/C
  id: central_a_c
  area: living_area
- name: Haiku Fan
  id: haiku_fan
  area: living_area
- name: Roborock
  id: roborock
  area: living_area
- name: Bar Pendants
  id: bar_pendants
  area: kitchen
- name: Toe-Kick Lights
  id: toe_kick_lights
  area: kitchen
- name: Nugget Ice Maker
  id: nugget_ice_maker
  area: kitchen
- name: RO Water Valve
  id: ro_water_valve
  area: kitchen
- name: Grocery List
  id: grocery_list
  area: kitchen
- name: Lamp
  id: lamp
  area: master_suite
- name: Fan
  id: fan
  area: master_suite
- name: Drapes
  id: drapes
  area: master_suite
- name: Levoit Core
  id: levoit_core
  area: master_suite
- name: Lamp
  id: lamp_2
  area: guest_room
- name: Fan
  id: fan_2
  area: guest_room
- name: Guest Room Occupancy
  id: guest_room_occupancy
  area: guest_room
- name: Neon Sign
  id: neon_sign
  area: joses_studio
- name: Guitar Amp
  id: guitar_amp
  area: joses_studio
- name: WiiM Pro
  id: wiim_pro
  area: joses_studio
- name: Bistro Lights
  id: bistro_lights
  area: patio
- name: Misters
  id: misters
  area: patio
- name: Patio Awning
  id: patio_awning
  area: patio
- name: Tempest
  id: tempest
  area: patio
- name: Sliding Door
  id: sliding_door
  area: patio
- name: Level Bolt
  id: level_bolt
  area: entryway
- name: Entry Flush Mount
  id: entry_flush_mount
  area: entryway
entities:
- name: Nanoleaf Panels
  id: light.nanoleaf_panels
  area: living_area
  device: nanoleaf_panels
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
- name: Sofa Lamp
  id: light.sofa_lamp
  area: living_area
  device: sofa_lamp
  state: "on"
  attributes:
    supported_color_modes:
    - brightness
    color_mode: brightness
    brightness: 204
- name: LG OLED
  id: media_player.lg_oled
  area: living_area
  device: lg_oled
  state: "off"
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
- name: Sonos Arc
  id: media_player.sonos_arc
  area: living_area
  device: sonos_arc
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
- name: Solar Shades
  id: cover.solar_shades
  area: living_area
  device: solar_shades
  state: open
  attributes:
    device_class: cover.CoverDeviceClass.SHADE
    supported_features:
    - cover.CoverEntityFeature.OPEN
    - cover.CoverEntityFeature.CLOSE
    - cover.CoverEntityFeature.SET_POSITION
    current_position: 100
- name: Central A/C
  id: climate.central_a_c
  area: living_area
  device: central_a_c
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
    current_temperature: 27
    target_temperature: 25
- name: Haiku Fan
  id: fan.haiku_fan
  area: living_area
  device: haiku_fan
  state: "off"
  attributes:
    supported_features:
    - fan.FanEntityFeature.SET_SPEED
    - fan.FanEntityFeature.TURN_ON
    - fan.FanEntityFeature.TURN_OFF
    percentage: 0
- name: Roborock Q7
  id: vacuum.roborock_q7
  area: living_area
  device: roborock
  state: cleaning
  attributes:
    supported_features:
    - vacuum.VacuumEntityFeature.START
    - vacuum.VacuumEntityFeature.STOP
    - vacuum.VacuumEntityFeature.STATE
    - vacuum.VacuumEntityFeature.PAUSE
    - vacuum.VacuumEntityFeature.RETURN_HOME
- name: Roborock Q7 Battery
  id: sensor.roborock_q7_battery
  area: living_area
  device: roborock
  state: '41'
  attributes:
    device_class: sensor.SensorDeviceClass.BATTERY
    state_class: sensor.SensorStateClass.MEASUREMENT
    native_unit_of_measurement: '%'
- name: Bar Pendants
  id: light.bar_pendants
  area: kitchen
  device: bar_pendants
  state: "off"
  attributes:
    supported_color_modes:
    - brightness
    color_mode: brightness
- name: Toe-Kick Lights
  id: light.toe_kick_lights
  area: kitchen
  device: toe_kick_lights
  state: "on"
  attributes:
    supported_color_modes:
    - brightness
    color_mode: brightness
    brightness: 204
- name: Nugget Ice Maker
  id: switch.nugget_ice_maker
  area: kitchen
  device: nugget_ice_maker
  state: "on"
  attributes:
    device_class: switch.SwitchDeviceClass.OUTLET
- name: RO Water Valve
  id: valve.ro_water_valve
  area: kitchen
  device: ro_water_valve
  state: open
  attributes:
    supported_features:
    - valve.ValveEntityFeature.OPEN
    - valve.ValveEntityFeature.CLOSE
- name: Grocery List
  id: todo.grocery_list
  area: kitchen
  device: grocery_list
  state: '3'
  attributes:
    supported_features:
    - todo.TodoListEntityFeature.CREATE_TODO_ITEM
    - todo.TodoListEntityFeature.DELETE_TODO_ITEM
    - todo.TodoListEntityFeature.UPDATE_TODO_ITEM
    todo_items:
    - summary: tortillas
      status: needs_action
    - summary: cilantro
      status: needs_action
    - summary: avocados
      status: needs_action
- name: Lamp
  id: light.lamp
  area: master_suite
  device: lamp
  state: "off"
  attributes:
    supported_color_modes:
    - brightness
    color_mode: brightness
- name: Fan
  id: fan.fan
  area: master_suite
  device: fan
  state: "on"
  attributes:
    supported_features:
    - fan.FanEntityFeature.SET_SPEED
    - fan.FanEntityFeature.TURN_ON
    - fan.FanEntityFeature.TURN_OFF
    percentage: 50
- name: Drapes
  id: cover.drapes
  area: master_suite
  device: drapes
  state: open
  attributes:
    device_class: cover.CoverDeviceClass.CURTAIN
    supported_features:
    - cover.CoverEntityFeature.OPEN
    - cover.CoverEntityFeature.CLOSE
    - cover.CoverEntityFeature.SET_POSITION
    current_position: 100
- name: Air Purifier
  id: switch.air_purifier
  area: master_suite
  device: levoit_core
  state: "off"
  attributes:
    device_class: switch.SwitchDeviceClass.OUTLET
- name: Air Purifier PM2.5
  id: sensor.air_purifier_pm2_5
  area: master_suite
  device: levoit_core
  state: '38'
  attributes:
    device_class: sensor.SensorDeviceClass.PM25
    state_class: sensor.SensorStateClass.MEASUREMENT
    native_unit_of_measurement: µg/m³
- name: Lamp
  id: light.lamp_2
  area: guest_room
  device: lamp_2
  state: "on"
  attributes:
    supported_color_modes:
    - brightness
    color_mode: brightness
    brightness: 204
- name: Fan
  id: fan.fan_2
  area: guest_room
  device: fan_2
  state: "on"
  attributes:
    supported_features:
    - fan.FanEntityFeature.SET_SPEED
    - fan.FanEntityFeature.TURN_ON
    - fan.FanEntityFeature.TURN_OFF
    percentage: 50
- name: Guest Room Occupancy
  id: binary_sensor.guest_room_occupancy
  area: guest_room
  device: guest_room_occupancy
  state: "off"
  attributes:
    device_class: binary_sensor.BinarySensorDeviceClass.OCCUPANCY
- name: Neon Sign
  id: light.neon_sign
  area: joses_studio
  device: neon_sign
  state: "off"
  attributes:
    supported_color_modes:
    - rgb
    color_mode: rgb
- name: Guitar Amp
  id: switch.guitar_amp
  area: joses_studio
  device: guitar_amp
  state: "on"
  attributes:
    device_class: switch.SwitchDeviceClass.OUTLET
- name: WiiM Pro
  id: media_player.wiim_pro
  area: joses_studio
  device: wiim_pro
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
- name: Bistro Lights
  id: light.bistro_lights
  area: patio
  device: bistro_lights
  state: "off"
  attributes:
    supported_color_modes:
    - onoff
    color_mode: onoff
- name: Misters
  id: valve.misters
  area: patio
  device: misters
  state: closed
  attributes:
    supported_features:
    - valve.ValveEntityFeature.OPEN
    - valve.ValveEntityFeature.CLOSE
- name: Patio Awning
  id: cover.patio_awning
  area: patio
  device: patio_awning
  state: open
  attributes:
    device_class: cover.CoverDeviceClass.AWNING
    supported_features:
    - cover.CoverEntityFeature.OPEN
    - cover.CoverEntityFeature.CLOSE
    - cover.CoverEntityFeature.SET_POSITION
    current_position: 100
- name: Outdoor Temperature
  id: sensor.outdoor_temperature
  area: patio
  device: tempest
  state: '39'
  attributes:
    device_class: sensor.SensorDeviceClass.TEMPERATURE
    state_class: sensor.SensorStateClass.MEASUREMENT
    native_unit_of_measurement: °C
- name: Outdoor Humidity
  id: sensor.outdoor_humidity
  area: patio
  device: tempest
  state: '11'
  attributes:
    device_class: sensor.SensorDeviceClass.HUMIDITY
    state_class: sensor.SensorStateClass.MEASUREMENT
    native_unit_of_measurement: '%'
- name: Sliding Door
  id: binary_sensor.sliding_door
  area: patio
  device: sliding_door
  state: "on"
  attributes:
    device_class: binary_sensor.BinarySensorDeviceClass.DOOR
- name: Level Bolt
  id: lock.level_bolt
  area: entryway
  device: level_bolt
  state: unlocked
- name: Entry Flush Mount
  id: light.entry_flush_mount
  area: entryway
  device: entry_flush_mount
  state: "on"
  attributes:
    supported_color_modes:
    - onoff
    color_mode: onoff
