//! Opens up a 2-Mic HAT's mixer before its microphone and speaker are tried, and has ALSA keep it so.

use std::process::{Command, Stdio};

use crate::{
    cli::doctor::{Diagnostics, Finding},
    device::hardware::mixer,
    error::Result,
};

pub(super) fn set_up(diagnostics: &Diagnostics) -> Result<Vec<Finding>> {
    let Some(mut controls) = mixer::open()? else { return Ok(Vec::new()) };
    if !mixer::set_up(&mut *controls)? {
        return Ok(Vec::new());
    }
    // A Pi that is unplugged never gets to store it as it shuts down.
    let stored = diagnostics.as_caller(|| Ok(Command::new("alsactl").arg("store").stdin(Stdio::null()).output()))?;
    Ok(vec![match stored.is_ok_and(|ended| ended.status.success()) {
        true => Finding::ok("the HAT's microphones and outputs were off, and are now on"),
        false => Finding::warning(
            "the HAT's microphones and outputs are now on, but only until the next reboot",
            "install alsa-utils, and run `sudo alsactl store`",
        ),
    }])
}
