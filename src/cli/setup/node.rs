//! What `setup` asks of a node. A settings file with a bridge and no Home Assistant makes `run` a node.

use super::questions::{MICROPHONE, Question, SPEAKER};
use crate::{
    cli::{
        doctor::{Diagnostics, Finding, node},
        terminal::{ask, ask_secret, say},
    },
    error::Result,
};

pub(super) const QUESTIONS: [Question; 5] = [
    Question {
        title: "1 of 5: The bridge",
        setting: "node.bridge",
        comment: "The bridge that this machine is a node of. With no scheme, its port is 8080.",
        needed: true,
        ask: |_, now| ask("Its address, such as pi.local", now),
        check: "bridge",
        tries: &[node::reachable],
    },
    Question {
        title: "2 of 5: The nodes' token",
        setting: "node.token",
        comment: "The bridge's node.token. Keep this file private.",
        needed: true,
        ask: token,
        check: "token",
        tries: &[node::admitted],
    },
    Question {
        title: "3 of 5: Room",
        setting: "room.area",
        comment: "The area that \"turn on the lights\" means, which is also this node's name.",
        needed: false,
        ask: |_, now| ask("The area of Home Assistant in which the microphone stands", now),
        check: "room",
        tries: &[],
    },
    Question { title: "4 of 5: Microphone", ..MICROPHONE },
    Question { title: "5 of 5: Speaker", ..SPEAKER },
];

fn token(_: &Diagnostics, now: &str) -> Result<String> {
    say("This is node.token in the bridge's settings. What `voice-bridge token` prints there works too,");
    say("but also opens its console.");
    let keeps = if now.is_empty() { "" } else { "; Enter keeps the last one" };
    let token = ask_secret(&format!("Paste it (nothing shows{keeps})"))?;
    Ok(if token.is_empty() { now.into() } else { token })
}

/// A machine that was a bridge would stay one for as long as its settings name a Home Assistant.
pub(super) fn leave_home_assistant(diagnostics: &mut Diagnostics, json: bool) -> Result<()> {
    const ADDRESS: &str = "home_assistant.url";
    if let Some(address) = diagnostics.draft.value(ADDRESS) {
        let fix = "to make it a bridge again, run setup with --url";
        Finding::warning(format!("this machine will no longer be a bridge for {address}"), fix).print("settings", json);
        diagnostics.set(ADDRESS, "", "")?;
    }
    Ok(())
}
