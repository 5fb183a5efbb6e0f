//! Each mistake gets one error that says what to do.

use std::fs;

use axum::Router;

use crate::rig::{Bridge, Home, Server, free_address, models_dir, over_both_transports, speech, wav};

const ASK: &[&str] = &["ask", "turn on the kitchen light"];

#[test]
fn no_home_assistant_is_named() {
    Bridge::alone().exec(ASK).fails(2, "HA_URL");
}

#[test]
fn a_url_that_is_none() {
    Bridge::alone().env("HA_URL", "ftp://127.0.0.1").env("HA_TOKEN", "token").exec(ASK).fails(2, "HA_URL");
}

#[test]
fn a_url_at_which_nothing_listens() {
    let address = free_address();
    Bridge::alone().env("HA_URL", &address).env("HA_TOKEN", "token").exec(ASK).fails(1, &address);
}

#[test]
fn a_url_of_some_other_web_site() {
    let site = Server::start(Router::new().fallback(async || "<html>Router login</html>"));
    Bridge::alone().env("HA_URL", &site.url).env("HA_TOKEN", "token").exec(ASK).fails(1, &site.url);
}

#[test]
fn a_refused_token_is_not_shown() {
    over_both_transports(|home| {
        let ended = home.bridge().env("HA_TOKEN", "not-the-secret").exec(ASK);
        assert!(!ended.fails(1, "refused the token").stderr.contains("not-the-secret"));
    });
}

#[test]
fn an_unknown_setting() {
    Bridge::alone().set("wake.wrod", "alexa").exec(&["models", "list"]).fails(2, "wrod");
    Bridge::alone().env("VOICE_BRIDGE_WAKE__WROD", "alexa").exec(&["models", "list"]).fails(2, "WAKE__WROD");
}

#[test]
fn a_missing_microphone_is_reported_and_stops_nothing() {
    let home = Home::demo();
    let bridge = home.bridge();
    let running = bridge.run();
    assert!(running.logged("cannot open the default microphone").contains("connect"));
    bridge.wait_for_health(200);
}

#[test]
fn audio_files_that_are_empty_cut_off_or_no_audio() {
    let whole = fs::read(speech("Turn on the kitchen light.")).unwrap();
    let home = Home::demo();
    let bridge = home.bridge();
    let files = [("empty.wav", &[][..]), ("cut.wav", &whole[..whole.len() / 2]), ("text.wav", b"no audio here")];
    for (name, content) in files {
        bridge.exec(&["hear", &bridge.file(name, content)]).fails(1, name);
    }
    home.is_untouched();
}

#[test]
fn an_audio_file_over_25_mb() {
    let home = Home::demo();
    let bridge = home.bridge();
    bridge.exec(&["hear", &bridge.file("long.wav", &wav(&vec![0; 14_000_000]))]).fails(1, "25 MB");
}

#[test]
fn text_over_2000_characters() {
    let home = Home::demo();
    let (bridge, text) = (home.bridge(), format!("{}turn on the kitchen light", "please ".repeat(300)));
    bridge.exec(&["ask", &text]).fails(2, "2,000");
    bridge.converse().say(&text).is("refused");
    home.is_untouched();
}

#[test]
fn a_corrupt_whisper_model() {
    let recording = speech("Turn on the kitchen light.");
    let home = Home::demo();
    let bridge = home.bridge();
    let model = bridge.file("cut.bin", &fs::read(models_dir().join("ggml-base-q8_0.bin")).unwrap()[..1_000_000]);
    bridge.set("whisper.model", model).exec(&["hear", recording.to_str().unwrap()]).fails(1, "cut.bin");
}

#[test]
fn a_corrupt_wake_word_model() {
    let bridge = Bridge::alone();
    let model = bridge.file("cut.tflite", &fs::read(models_dir().join("alexa.tflite")).unwrap()[..20_000]);
    let silence = bridge.file("silence.wav", &wav(&[0; 16_000]));
    bridge.exec(&["--wake-word", &model, "wake", &silence]).fails(1, "cut.tflite");
}

#[test]
fn a_full_disk() {
    // In a namespace of its own, any user may mount a tiny disk. Only Whisper is left to fetch.
    let fill = r#"mount -t tmpfs -o size=32m none "$0" && cp "$SMALL"/*.tflite "$SMALL"/*.json "$SMALL"/*.onnx "$0" &&
        ! cat /dev/zero >"$0/filler" 2>&- && exec "$@""#;
    let (disk, hub) = (tempfile::tempdir().unwrap(), Server::start(Router::new().fallback(async || "{}")));
    let bridge = Bridge::alone().env("SMALL", models_dir()).env("VOICE_BRIDGE_MODELS_DIR", disk.path());
    let wrapper = ["unshare", "--map-root-user", "--mount", "sh", "-c", fill, disk.path().to_str().unwrap()];
    bridge.env("HF_ENDPOINT", &hub.url).start_under(&wrapper, &["models", "pull"]).finish().fails(1, "disk is full");
}
