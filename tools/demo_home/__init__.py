"""A real Home Assistant with Piper and simulated devices. scripts/demo-home is its command."""
