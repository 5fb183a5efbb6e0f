//! What `setup` asks, in order: each question's setting, its comment in the file, and the checks that try it.
//! A secret is never shown, not even as the answer to keep.

use crate::{
    cli::{
        doctor::{Check, Diagnostics, home, sound},
        terminal::{ask, ask_secret, choose, say},
    },
    device::audio,
    error::Result,
};

pub(super) struct Question {
    pub(super) title: &'static str,
    pub(super) setting: &'static str,
    pub(super) comment: &'static str,
    /// Whether the bridge can do nothing without it.
    pub(super) needed: bool,
    /// Takes the present value, and gives the new one. Empty is unset.
    pub(super) ask: fn(&Diagnostics, &str) -> Result<String>,
    /// The name under which `tries` report.
    pub(super) check: &'static str,
    pub(super) tries: &'static [Check],
}

pub(super) const QUESTIONS: [Question; 6] = [
    Question {
        title: "1 of 6: Home Assistant",
        setting: "home_assistant.url",
        comment: "The address at which your browser opens Home Assistant.",
        needed: true,
        ask: |_, now| ask("Its address", if now.is_empty() { "http://homeassistant.local:8123" } else { now }),
        check: "address",
        tries: &[home::reachable],
    },
    Question {
        title: "2 of 6: Access token",
        setting: "home_assistant.token",
        comment: "An admin's long-lived access token, from Profile > Security. Keep this file private.",
        needed: true,
        ask: token,
        check: "token",
        tries: &[home::token],
    },
    Question {
        title: "3 of 6: Room",
        setting: "room.area",
        comment: "The area that \"turn on the lights\" means.",
        needed: false,
        ask: room,
        check: "room",
        tries: &[home::room],
    },
    MICROPHONE,
    SPEAKER,
    Question {
        title: "6 of 6: Claude (optional)",
        setting: "claude.api_key",
        comment: "With a key, what the rules do not understand goes to Claude, as text. Without one, nothing does.",
        needed: false,
        ask: claude_key,
        check: "claude",
        tries: &[home::claude],
    },
];

pub(super) const MICROPHONE: Question = Question {
    title: "4 of 6: Microphone",
    setting: "audio.input",
    comment: "The microphone: a sound device or part of its name. Empty is a ReSpeaker, or else the system's.",
    needed: false,
    ask: |_, now| device("Microphone", "Automatic: a ReSpeaker, or else the system's", audio::microphones(), now),
    check: "microphone",
    tries: &[sound::microphone],
};

pub(super) const SPEAKER: Question = Question {
    title: "5 of 6: Speaker",
    setting: "audio.output",
    comment: "The speaker: a sound device or part of its name. Empty is the system's.",
    needed: false,
    ask: |_, now| device("Speaker", "The system's", audio::speakers(), now),
    check: "speaker",
    tries: &[sound::speaker],
};

fn token(_: &Diagnostics, now: &str) -> Result<String> {
    say("In Home Assistant, click your name, then Security, then Create token.");
    say("Do that as an administrator, so that a script which opens nothing can run without a yes.");
    let keeps = if now.is_empty() { "" } else { "; Enter keeps the last one" };
    let token = ask_secret(&format!("Paste it (nothing shows{keeps})"))?;
    Ok(if token.is_empty() { now.into() } else { token })
}

fn room(diagnostics: &Diagnostics, now: &str) -> Result<String> {
    let areas = diagnostics.connect().as_ref().map(|client| home::areas(&client.home())).unwrap_or_default();
    say("\"Turn on the lights\" will mean the lights of this room.");
    if areas.is_empty() {
        return ask("The area in which the microphone stands, if any", now);
    }
    let choices = areas.into_iter().map(|area| (area.clone(), area)).chain([(String::new(), "None of these".into())]);
    choose("Where is the microphone? Number or name", &choices.collect::<Vec<_>>(), now)
}

fn device(role: &str, automatic: &str, devices: Vec<(String, String)>, now: &str) -> Result<String> {
    let choices: Vec<_> = [(String::new(), automatic.into())].into_iter().chain(devices).collect();
    choose(&format!("{role} to try, by number or name"), &choices, now)
}

fn claude_key(_: &Diagnostics, now: &str) -> Result<String> {
    say("Everyday commands need no key. With one, other sentences go to Claude as text,");
    say("with your exposed devices and their states. Sound is never sent.");
    let enter = if now.is_empty() { "Enter for none" } else { "Enter keeps the last one, - removes it" };
    Ok(match ask_secret(&format!("API key (nothing shows; {enter})"))?.as_str() {
        "" => now.into(),
        "-" => String::new(),
        key => key.into(),
    })
}
