//! Where the reply is heard, and what is heard when an engine fails.

use serde_json::json;

use crate::rig::{Bridge, Client, Home, SoundCard, wait_until};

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
fn a_usual_reply_is_made_beforehand_and_needs_the_engine_no_more() {
    let (mut home, card) = (Home::demo(), SoundCard::new());
    home.put(json!({"id": "tts.tone", "name": "Tone"}));
    let bridge = home.bridge().with_sound(&card).set("speech.engine", "tts.tone").set("room.area", "Kitchen");
    let running = bridge.env("VOICE_BRIDGE_SPEECH__READY_REPLIES", "30").run();
    running.logged("the usual replies are ready");
    home.fault("tts.tone", "failing");
    card.command("Turn on the kitchen light.");
    running.next_turn().is("done");
    wait_until("the reply is heard", || card.played(SIMULATED_ENGINE));
}

#[test]
fn when_an_engine_fails_only_that_of_the_assist_pipeline_stands_in() {
    let (mut home, card) = (Home::demo(), SoundCard::new());
    home.put(json!({"id": "tts.broken_piper", "name": "Broken", "fault": "failing"}));
    home.put(json!({"id": "tts.stranger", "name": "Stranger"})).put(json!({"id": "tts.tone", "name": "Tone"}));
    let bridge = home.bridge().with_sound(&card).env("HA_TOKEN", home.non_admin_token());
    let (_running, api) = (bridge.run(), Client::of(&bridge));
    api.post("rooms/local/say", json!({"text": "The parcel is under the mat."}));
    wait_until("speech has failed", || api.get("/health").to_string().contains("no speech from tts.broken_piper\""));
    assert_eq!(api.get("/health")["status"], "degraded");

    let pipeline = home.command(json!({
        "type": "assist_pipeline/pipeline/create", "name": "Spoken", "language": "en",
        "conversation_engine": "conversation.home_assistant", "conversation_language": "en",
        "stt_engine": null, "stt_language": null, "wake_word_entity": null, "wake_word_id": null,
        "tts_engine": "tts.tone", "tts_language": "en", "tts_voice": null,
    }));
    let pipeline = Deleting(&home, pipeline["id"].clone());
    api.post("rooms/local/say", json!({"text": "The parcel is in the shed."}));
    wait_until("the pipeline's engine is heard", || card.played(SIMULATED_ENGINE));
    drop(pipeline);
    api.post("rooms/local/say", json!({"text": "The parcel is on the step."}));
    wait_until("speech has failed again", || api.get("/health")["status"] == "degraded");
    home.fault("tts.broken_piper", "none");
    wait_until("the fault clears with nothing said", || api.get("/health")["status"] == "ok");
    assert!(home.attribute("tts.stranger", "last_said").is_null());
}

/// A pipeline would outlive its home.
struct Deleting<'a>(&'a Home, serde_json::Value);

impl Drop for Deleting<'_> {
    fn drop(&mut self) {
        self.0.command(json!({"type": "assist_pipeline/pipeline/delete", "pipeline_id": self.1}));
    }
}

#[test]
fn no_reply_stays_on_home_assistants_disk_and_an_erase_clears_what_it_kept_itself() {
    let (home, card) = (Home::demo(), SoundCard::new());
    let bridge = home.bridge().with_sound(&card).set("speech.media_player", SPEAKER);
    let (_running, api, before) = (bridge.run(), Client::of(&bridge), home.cached_speech());
    api.post("rooms/local/say", json!({"text": "The key is under the gnome."}));
    wait_until("the player announces it", || home.attribute(SPEAKER, "last_announcement").is_string());
    // Home Assistant's recorder keeps what a player is sent, so that must play and hold no words.
    let source = home.attribute(SPEAKER, "last_announcement");
    let played = home.command(json!({"type": "media_source/resolve_media", "media_content_id": source}));
    assert_eq!(crate::rig::status_of(&format!("{}{}", home.url(), played["url"].as_str().unwrap())), Some(200));
    assert!(!source.to_string().contains("gnome") && home.calls() == ["media_player.play_media"]);
    assert_eq!(home.cached_speech(), before);

    let own = "media-source://tts/tts.piper?message=Kept";
    home.command(json!({"type": "media_source/resolve_media", "media_content_id": own}));
    wait_until("Home Assistant keeps its own speech", || home.cached_speech() == before + 1);
    api.call("DELETE turns").is(204);
    assert_eq!(home.cached_speech(), 0);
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
    // As Music Assistant's do, it answers only when it has finished.
    home.fault(SPEAKER, "slow");
    after_command(home.bridge().set("speech.media_player", SPEAKER), "done", |card| {
        wait_until("the player announces it", || home.attribute(SPEAKER, "last_announcement").is_string());
        assert!(!card.has_spoken());
    });
}

#[test]
fn with_the_media_player_unavailable_or_unable_to_announce_over_its_music_the_reply_is_local() {
    for (state, fault) in [("idle", "unavailable"), ("paused", "none")] {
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
