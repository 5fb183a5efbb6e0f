//! What is different on a node: it has a bridge to reach, and no Home Assistant, Whisper or Claude.

use super::{Diagnostics, Finding, wait};
use crate::error::{Error, Result};

/// The checks that have something to look at on a node.
const CHECKS: [&str; 12] = [
    "settings",
    "bridge",
    "models",
    "board",
    "mixer",
    "button",
    "leds",
    "groups",
    "speaker",
    "microphone",
    "wake_word",
    "data_folder",
];

pub(super) fn applies(check: &str, diagnostics: &Diagnostics) -> bool {
    if diagnostics.is_node { CHECKS.contains(&check) } else { check != "bridge" }
}

/// Sends no token, so that a mistyped address never gets it.
pub(in crate::cli) fn reachable(diagnostics: &Diagnostics) -> Result<Vec<Finding>> {
    let unset = || Error::usage("no bridge is set", "give its address, such as pi.local");
    let place = wait(diagnostics.config.node.bridge.as_ref().ok_or_else(unset)?.probe(None))?;
    Ok(vec![Finding::ok(format!("a bridge answers at {place}"))])
}

pub(in crate::cli) fn admitted(diagnostics: &Diagnostics) -> Result<Vec<Finding>> {
    reachable(diagnostics)?;
    let settings = &diagnostics.config.node;
    let Some((bridge, token)) = settings.bridge.as_ref().zip(settings.token.as_ref()) else {
        return Err(Error::usage("the node has no token", "set node.token to the same secret here and on the bridge"));
    };
    Ok(vec![Finding::ok(format!("the bridge at {} takes this node's token", wait(bridge.probe(Some(token)))?))])
}
