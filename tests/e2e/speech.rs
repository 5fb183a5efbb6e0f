//! Where the reply is heard, and what is heard when an engine fails.

use serde_json::json;

use crate::rig::{Bridge, Home, SoundCard, wait_until};

/// The last note of each chime, and the one note of a simulated engine, in hertz.
const SUCCESS: f32 = 1_175.0;
const FAILURE: f32 = 311.0;
const SIMULATED_ENGINE: f32 = 600.0;

const SPEAKER: &str = "media_player.living_room_speaker";

/// Speaks a command to a running bridge, and then checks what came of it.
fn after_command(bridge: Bridge, outcome: &str, check: impl FnOnce(&SoundCard)) {
    let card = SoundCard::new();
    let bridge = bridge.with_sound(&card);
    let running = bridge.run();
    card.command("Turn on the kitchen light.");
    running.next_turn().is(outcome);
    check(&card);
}

#[test]
fn the_chosen_engine_speaks() {
    let mut home = Home::demo();
    home.put(json!({"id": "tts.tone", "name": "Tone"}));
    after_command(home.bridge().set("speech.engine", "tts.tone"), "done", |card| {
        wait_until("the chosen engine is heard", || card.played(SIMULATED_ENGINE));
    });
}

#[test]
fn when_an_engine_fails_the_next_speaks() {
    let mut home = Home::demo();
    home.put(json!({"id": "tts.broken", "name": "Broken", "fault": "failing"}));
    after_command(home.bridge().set("speech.engine", "tts.broken"), "done", |card| {
        assert!(card.said("The kitchen light is on."));
    });
}

#[test]
fn with_no_engine_a_chime_tells_success_from_failure() {
    for (fault, outcome, heard, not_heard) in
        [("none", "done", SUCCESS, FAILURE), ("failing", "failed", FAILURE, SUCCESS)]
    {
        let mut home = Home::demo();
        home.configure("piper", false).fault("light.kitchen", fault);
        after_command(home.bridge(), outcome, |card| {
            wait_until("the chime is heard", || card.played(heard));
            assert!(!card.played(not_heard));
        });
    }
}

#[test]
fn the_reply_can_come_from_a_media_player() {
    let home = Home::demo();
    after_command(home.bridge().set("speech.media_player", SPEAKER), "done", |_| {
        wait_until("the player announces it", || home.attribute(SPEAKER, "last_announcement").is_string());
    });
}

#[test]
fn with_the_media_player_unavailable_or_unable_to_announce_over_its_music_the_reply_is_local() {
    for (state, fault) in [("idle", "unavailable"), ("playing", "none")] {
        let mut home = Home::demo();
        home.put(json!({"id": SPEAKER, "name": "Cast", "state": state, "fault": fault, "attributes": {"supported_features": ["PLAY_MEDIA"]}}));
        after_command(home.bridge().set("speech.media_player", SPEAKER), "done", |card| {
            assert!(card.said("The kitchen light is on."));
        });
    }
}

#[test]
fn in_the_brief_style_a_change_in_the_same_room_is_a_chime() {
    let home = Home::demo();
    after_command(home.bridge().set("room.area", "Kitchen").set("room.style", "brief"), "done", |card| {
        wait_until("the chime is heard", || card.played(SUCCESS));
    });
}
