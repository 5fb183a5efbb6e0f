# Makes this a repository of Home Assistant apps. docs/guide/home-assistant-os.md has the details.
name: voice-bridge
