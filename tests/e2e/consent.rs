//! The spoken answer to a question that opens the house. The sentences are model-written.

use std::{
    cell::Cell,
    sync::{Arc, Mutex},
};

use axum::{Json, Router, body::Bytes, routing::post};
use serde_json::json;

use crate::rig::{Bridge, Client, Home, Process, Reply, Server, Turn, audible, script, speech, wav};

const LOCK: &str = "lock.front_door";
const TELEVISION: &str = "The rain will move east during the night, and tomorrow will begin cold and clear.";

/// A running bridge, which is asked in writing and answered with recordings.
struct Dialogue {
    api: Client,
    conversation: Cell<u32>,
    _running: Process,
}

impl Dialogue {
    fn with(bridge: &Bridge) -> Self {
        Self { _running: bridge.run(), api: Client::of(bridge), conversation: Cell::default() }
    }

    /// Begins a new conversation with a command that needs a yes.
    #[track_caller]
    fn asks(&self) -> &Self {
        self.conversation.update(|number| number + 1);
        let body = json!({"text": "unlock the front door", "conversation": self.conversation.get().to_string()});
        self.api.post("turns", body).turn().is("confirm");
        self
    }

    fn hears(&self, sound: &[i16]) -> Turn {
        let request = self.api.request(&format!("POST turns?conversation={}", self.conversation.get()));
        Reply::to(request.header("content-type", "audio/wav").body(wav(sound))).turn()
    }
}

fn said(text: &str) -> Vec<i16> {
    audible(&speech(text))
}

/// A second and a half into a television's talk, which is at a quarter of its level.
fn over_talk(answer: &[i16]) -> Vec<i16> {
    let answer = std::iter::repeat_n(&0, 24_000).chain(answer).chain(std::iter::repeat(&0));
    said(TELEVISION).iter().zip(answer).map(|(talk, answer)| talk / 8 + answer / 2).collect()
}

fn relock(home: &Home) {
    home.has(LOCK, "unlocked").call("lock.lock", json!({"entity_id": LOCK}));
    home.reaches(LOCK, "locked");
}

#[test]
fn only_a_clear_yes_opens_and_an_unclear_answer_is_asked_for_once_more() {
    let home = Home::demo();
    let bridge = home.bridge();
    let dialogue = Dialogue::with(&bridge);
    let unclear = ["Off.", "Okay.", "Next, please.", "Yes, and then we all went home.", TELEVISION].map(said);
    for sound in unclear.into_iter().chain([vec![0; 16_000], over_talk(&said("Less."))]) {
        dialogue.asks().hears(&sound).is("confirm").says("didn't catch that. Should I unlock the front door?");
    }
    dialogue.hears(&said("Okay.")).is("not_understood").says("did nothing");
    dialogue.hears(&said("Yes, please.")).says("Nothing is waiting");
    dialogue.asks().hears(&said("No, thank you.")).is("cancelled");
    home.is_untouched();

    dialogue.asks().hears(&said("Turn on the kitchen light.")).done("verified");
    dialogue.hears(&said("Yes, please.")).says("Nothing is waiting");
    home.has("light.kitchen", "on").has(LOCK, "locked");

    dialogue.asks().hears(&said("Okay.")).is("confirm");
    dialogue.hears(&said("Yes.")).done("verified");
    relock(&home);
    dialogue.asks().hears(&over_talk(&said("Yes, please."))).done("verified");
    home.has(LOCK, "unlocked");
}

#[test]
fn a_remote_engines_bare_yes_is_checked_here_and_its_phrase_is_not() {
    let text = Arc::new(Mutex::new("Yes."));
    let hears = text.clone();
    let answer = move |_: Bytes| async move { Json(json!({"text": *hears.lock().unwrap()})) };
    let (home, engine) = (Home::demo(), Server::start(Router::new().route("/asr", post(answer))));
    let bridge = home.bridge().env("WHISPER_URL", &engine.url);
    let dialogue = Dialogue::with(&bridge);
    dialogue.asks().hears(&said("Off.")).is("confirm").says("Say \"Yes, I confirm\"");
    home.is_untouched();
    dialogue.hears(&said("Yes.")).done("verified");
    relock(&home);

    *text.lock().unwrap() = "Yes, I confirm.";
    dialogue.asks().hears(&said("Yes, I confirm.")).done("verified");
}

#[test]
fn another_language_is_asked_for_its_phrase() {
    let mut home = Home::demo();
    home.put(json!({"id": LOCK, "name": "Haustür"}));
    let bridge = home.bridge().set("understand.language", "de");
    let german = |text: &str| {
        let file = bridge.path(&format!("{}.wav", text.len()));
        Process::run(script("demo-home").args(["say", text]).arg(&file).arg("de"));
        file.display().to_string()
    };
    let files = ["Schließe die Haustür auf.", "Ja.", "Ja, ich bestätige."].map(german);
    let ended = bridge.exec(&["--json", "hear", &files[0], &files[1], &files[2]]);
    let turns: Vec<_> = ended.stdout.lines().map(Turn::parse).collect();
    turns[0].is("confirm").says("Sag „Ja, ich bestätige“");
    turns[1].is("confirm").says("nicht gehört");
    turns[2].done("verified");
    assert_eq!(home.calls(), ["lock.unlock"]);
}
