# The bridge, beside a Home Assistant that you already have. Copy .env.example to .env, fill it in, and run
# `docker compose up --detach`. docs/guide/compose.md has the details.
name: voice-bridge

x-service: &service
  restart: unless-stopped
  security_opt: [no-new-privileges:true]
  logging:
    driver: local # It rotates, where the default fills an SD card.

services:
  voice-bridge:
    <<: *service
    image: ${VOICE_BRIDGE_IMAGE:-voice-bridge:local}
    build:
      context: .
      dockerfile: deploy/Dockerfile
    env_file:
      - path: .env
        required: false
    environment:
      VOICE_BRIDGE_SERVER__LISTEN: ${VOICE_BRIDGE_SERVER__LISTEN:-127.0.0.1:8080}
    # Home Assistant is usually on the host's network too, so the two can meet on loopback.
    network_mode: host
    init: true
    stop_grace_period: 50s # A stop waits for the turn that is under way.
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    ulimits:
      core: 0 # A core dump would put microphone audio on the disk.
    # A mount and a rule for ALSA's devices, since `devices:` misses a microphone that is plugged in later.
    device_cgroup_rules: ["c 116:* rw"]
    group_add: ["${AUDIO_GID:-29}"]
    volumes:
      - /dev/snd:/dev/snd
      - data:/var/lib/voice-bridge
      - models:/var/lib/voice-bridge/models

  home-assistant:
    <<: *service
    profiles: [home-assistant]
    image: ghcr.io/home-assistant/home-assistant:stable
    network_mode: host
    volumes:
      - home-assistant:/config

  # The three speech servers have no authentication, so they are published on loopback only.
  piper:
    <<: *service
    profiles: [home-assistant]
    image: docker.io/rhasspy/wyoming-piper:latest
    command: [--voice, "${PIPER_VOICE:-en_US-ljspeech-medium}"]
    ports: ["127.0.0.1:10200:10200"]
    volumes:
      - piper:/data

  whisper:
    <<: *service
    profiles: [whisper]
    image: docker.io/rhasspy/wyoming-whisper:latest
    command: [--model, "${WHISPER_SERVER_MODEL:-small}"]
    ports: ["${WHISPER_SERVER_ADDRESS:-127.0.0.1}:10301:10300"] # The bridge's own Wyoming service takes 10300.
    volumes:
      - whisper:/data

  whisper-gpu:
    <<: *service
    profiles: [gpu]
    image: docker.io/onerahmet/openai-whisper-asr-webservice:latest-gpu
    environment:
      ASR_ENGINE: faster_whisper
      ASR_MODEL: ${WHISPER_SERVER_MODEL:-large-v3}
    ports: ["${WHISPER_SERVER_ADDRESS:-127.0.0.1}:9000:9000"]
    volumes:
      - whisper-gpu:/root/.cache
    deploy:
      resources:
        reservations:
          devices:
            - {driver: nvidia, count: 1, capabilities: [gpu]}

volumes:
  data:
  models:
  home-assistant:
  piper:
  whisper:
  whisper-gpu:
