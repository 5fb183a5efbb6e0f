//! The choice that `whisper.model = "auto"` makes, and the second opinion.

use std::net::TcpListener;

use crate::rig::{Bridge, Home, free_address, speech};

const SECOND_OPINION: &str = "VOICE_BRIDGE_WHISPER__SECOND_OPINION";

fn auto() -> Bridge {
    // Whichever model this machine is given, none may be downloaded.
    let no_hub = format!("http://{}", free_address());
    Bridge::alone().set("whisper.model", "auto").set("whisper.threads", 1).env("HF_ENDPOINT", no_hub)
}

#[test]
fn auto_measures_the_machine_and_lists_what_it_chose() {
    let bridge = auto();
    let log = bridge.exec(&["models", "pull"]).stderr;
    let chosen = std::fs::read_to_string(bridge.path("data/whisper-auto")).unwrap();
    assert!(log.contains(&format!("`auto` is {chosen}")), "{log}");
    assert!(bridge.exec(&["models", "list"]).stdout.contains(&format!("* {chosen} ")));
}

#[test]
fn auto_keeps_to_its_earlier_choice() {
    let bridge = auto();
    std::fs::create_dir_all(bridge.path("data")).unwrap();
    bridge.file("data/whisper-auto", b"base");
    let ended = bridge.exec(&["transcribe", speech("Turn on the kitchen light.").to_str().unwrap()]);
    assert!(ended.stdout.contains("kitchen") && !ended.stderr.contains("`auto` is"), "{ended:?}");
}

#[test]
fn only_a_doubtful_command_goes_to_the_second_opinion() {
    let home = Home::demo();
    let was_asked = |model: &str, text: &str| {
        let bridge = home.bridge().env(SECOND_OPINION, model).env("RUST_LOG", "debug");
        bridge.exec(&["hear", speech(text).to_str().unwrap()]).stderr
    };
    let doubtful = "Zlorp the vrondish glimbat.";
    assert!(!was_asked("base", "Turn on the kitchen light.").contains("is_second_opinion: true"));
    assert!(was_asked("base", doubtful).contains("is_second_opinion: true"));
    assert!(was_asked("medium", doubtful).contains("the model medium is not here"));
}

#[test]
fn a_first_start_does_not_wait_for_the_second_opinion() {
    // It takes the connection, and never answers.
    let hub = TcpListener::bind("127.0.0.1:0").unwrap();
    let home = Home::demo();
    let bridge = home.bridge().env(SECOND_OPINION, "medium");
    // The download holds its folder's lock, which other tests must not wait for.
    let models = bridge.path("models");
    std::fs::create_dir(&models).unwrap();
    for file in std::fs::read_dir(crate::rig::models_dir()).unwrap().flatten() {
        if !file.file_name().to_string_lossy().starts_with('.') {
            std::os::unix::fs::symlink(file.path(), models.join(file.file_name())).unwrap();
        }
    }
    let hub = format!("http://{}", hub.local_addr().unwrap());
    let bridge = bridge.env("VOICE_BRIDGE_MODELS_DIR", models).env("HF_ENDPOINT", hub);
    let running = bridge.run();
    running.logged("Fetching openai/whisper-medium");
}
