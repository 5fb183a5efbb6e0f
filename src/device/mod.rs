//! The machine that the bridge or a node runs on: its sound, button and LEDs, Porcupine, applications and systemd.
//! Nothing here knows of Home Assistant, or of what was said.

pub(crate) mod apps;
pub(crate) mod audio;
pub(crate) mod hardware;
pub(crate) mod porcupine;
pub(crate) mod systemd;
