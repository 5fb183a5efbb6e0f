//! The `wake` command, through both stages.

use serde_json::{Value, json};

use crate::rig::{Bridge, speech};

#[test]
fn three_words_listen_at_once_and_whisper_removes_a_false_wake() {
    let files = ["Alexa.", "Okay Nabu.", "Hey Michael."].map(|said| speech(said).display().to_string());
    let words = |bridge: Bridge| {
        let flags = ["--json", "--wake-word", "okay_nabu, hey_mycroft, alexa", "wake"];
        let ended = bridge.exec(&flags.into_iter().chain(files.iter().map(String::as_str)).collect::<Vec<_>>());
        let found = ended.stdout.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()["words"].take());
        found.collect::<Value>()
    };
    assert_eq!(words(Bridge::alone()), json!([["alexa"], ["okay_nabu"], []]));
    // With a remote engine there is one stage, and that engine is sent nothing.
    let engine = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let remote = Bridge::alone().set("whisper.url", format!("tcp://{}", engine.local_addr().unwrap()));
    assert_eq!(words(remote)[2], json!(["hey_mycroft"]));
    engine.set_nonblocking(true).unwrap();
    assert!(engine.accept().is_err());
}
