# The Home Assistant app. The Supervisor builds in the folder where it finds config.yaml, and the build needs the source,
# so config.yaml and Dockerfile at the project's root are links. This file's own name keeps it from being found twice.
name: voice-bridge
slug: voice_bridge
version: "0.1.0"
description: Fast, honest voice control for Home Assistant
stage: experimental
arch: [aarch64, amd64]
homeassistant_api: true
discovery: [wyoming]
ingress: true
ingress_port: 8080
panel_icon: mdi:microphone
panel_title: Voice
audio: true
# A stop waits for the turn that is under way.
timeout: 50
map:
  - type: app_config
    read_only: true
backup_exclude: [models]
ports:
  8080/tcp: null
ports_description:
  8080/tcp: Nodes and the HTTP API, each with its token. The console does not need it.
# No text has a value of its own, which would override the settings file.
options:
  local_audio: false
  claude_api_key: ""
  language: ""
  area: ""
  wake_word: ""
schema:
  local_audio: bool
  claude_api_key: password?
  language: str?
  area: str?
  wake_word: str?
  wake_sensitivity: float(0,1)?
  whisper_model: list(auto|tiny|base|small|medium|large-v3-turbo)?
  whisper_url: str?
  understand_mode: list(auto|claude-first|local)?
  media_player: str?
  api_token: password?
  node_token: password?
  esphome_key: password?
