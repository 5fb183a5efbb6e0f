//! The bridge on a shelf: a Pi's button and LEDs, Porcupine, and systemd.

mod button;
mod pi;
mod porcupine;
mod service;

use std::{path::Path, process::Command};

use crate::rig::{Bridge, Process, free_address};

/// Builds one of this folder's C files into a shared library.
fn compile(source: &str, definitions: &[&str], library: &Path) {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/e2e/appliance").join(source);
    Process::run(Command::new("cc").args(["-shared", "-fPIC"]).args(definitions).arg(source).arg("-o").arg(library));
}

/// A bridge whose Home Assistant is down.
fn homeless() -> Bridge {
    Bridge::alone().env("HA_URL", format!("http://{}", free_address())).env("HA_TOKEN", "unused")
}
