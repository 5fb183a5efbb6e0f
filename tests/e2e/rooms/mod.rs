//! Several rooms on one bridge: real nodes, the real wyoming-satellite, and scripted peers for what those never do.

mod bad_input;
mod console;
mod nodes;
mod satellites;
mod scripted;

use crate::rig::{Bridge, Home, Process, SoundCard};

const TOKEN: &str = "only-for-nodes";

/// It has no microphone of its own.
fn bridge(home: &Home) -> Bridge {
    home.bridge().set("node.token", TOKEN).set("whisper.threads", 1)
}

/// A node that knows no Home Assistant, and is named after its area.
fn node(bridge: &Bridge, card: &SoundCard, area: &str) -> (Bridge, Process) {
    let node = Bridge::alone().with_sound(card).set("node.token", TOKEN).set("whisper.model", "no such model");
    let running = node.start(&["node", &bridge.url(), "--area", area]);
    running.logged("joined the bridge");
    (node, running)
}
