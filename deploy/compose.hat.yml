# Adds the button and LEDs of a ReSpeaker HAT to docker-compose.yml. The lines for it are in .env.example.
services:
  voice-bridge:
    devices:
      - ${GPIO_MEMORY:-/dev/gpiomem}
      - /dev/gpiochip0
      - /dev/spidev0.1
    group_add: ["${GPIO_GID:-997}", "${SPI_GID:-999}"]
