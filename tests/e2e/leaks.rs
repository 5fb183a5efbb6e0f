//! Words and secrets stay where they belong, and output that nobody reads stops nothing.

use serde_json::json;

use crate::rig::{Bridge, Client, Home, status_of};

#[test]
fn a_token_in_the_wrong_place_is_in_no_output() {
    let signature = "dBjftJeZ4CVP-mB92K27uhbUJU1p1r_wW1gFWFOEjXk";
    let token = format!("eyJhbGciOiJIUzI1NiIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJtYWRlIHVwIn0.{signature}");
    let check = |bridge: Bridge, arguments: &[&str]| {
        let ended = bridge.exec(arguments);
        assert!(ended.status != Some(0) && !format!("{ended:?}").contains(signature), "{ended:?}");
    };
    for variable in ["HA_TOKEN_FILE", "HA_URL", "VOICE_BRIDGE_DATA_DIR", "VOICE_BRIDGE_WHISPER__MODEL"] {
        for arguments in [&["run"][..], &["doctor", "settings"]] {
            check(Bridge::alone().env(variable, &token), arguments);
        }
    }
    for arguments in [&["run", &token][..], &["hear", &token], &["setup", "--token-file", &token]] {
        check(Bridge::alone(), arguments);
    }
}

#[test]
fn output_that_nobody_reads_stops_no_turn_no_delayed_command_and_no_stop() {
    let home = Home::demo();
    let bridge = home.bridge();
    let full_pipe = r#"mkfifo "$0" && exec 3<>"$0" && ! dd if=/dev/zero of="$0" bs=4096 oflag=nonblock 2>&- &&
        exec "$@" >&3 2>&3"#;
    let pipe = bridge.path("pipe");
    let running = bridge.start_under(&["sh", "-c", full_pipe, pipe.to_str().unwrap()], &["--json", "run"]);
    bridge.wait_for_health(200);
    let api = Client::of(&bridge);
    api.ask("turn on the kitchen light").done("verified");
    api.ask("turn off the kitchen light in 1 second").is("scheduled");
    home.reaches("light.kitchen", "off");
    assert_eq!(status_of(&format!("{}/health", bridge.url())), Some(200));
    api.post("lessons", json!({"phrase": "big bertha", "entity": "light.floor_lamp"})).is(201);
    running.signal("TERM");
    assert_eq!(running.finish().status, Some(0));

    // After that stop, and after `ask`, the database's file is all that a backup needs.
    for (last, then) in [("kitchen", "turn on big bertha"), ("bertha", "timer status")] {
        let moved = home.bridge();
        std::fs::create_dir(moved.path("data")).unwrap();
        std::fs::copy(bridge.path("data/voice-bridge.db"), moved.path("data/voice-bridge.db")).unwrap();
        assert!(crate::privacy::last_stored(&moved).to_string().contains(last));
        moved.ask("turn on big bertha").is("done");
        bridge.ask(then);
    }
}
