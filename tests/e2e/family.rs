//! Living with it: music, volume, and what a room may do.

use serde_json::json;

use crate::rig::{Client, Home, SoundCard, WAKE_WORD, speech, wait_until};

const SPEAKER: &str = "media_player.kitchen_radio";

fn volume(home: &Home) -> f64 {
    home.attribute(SPEAKER, "volume_level").as_f64().unwrap()
}

#[test]
fn music_makes_way_and_always_comes_back() {
    let (mut home, card) = (Home::demo(), SoundCard::new());
    home.put(json!({"id": SPEAKER, "name": "Kitchen Radio", "area": "kitchen", "state": "playing", "attributes": {"volume_level": 0.6}}));
    let bridge = home.bridge().with_sound(&card).set("room.area", "Kitchen");
    let running = bridge.run();
    let (is_lowered, is_at) = (
        || wait_until("it is lowered", || volume(&home) == 0.15),
        |level| wait_until("it is back", || volume(&home) == level),
    );
    let settles = |level| {
        Client::of(&bridge).room_reaches("local", "idle");
        is_at(level);
    };
    home.fault("switch.coffee_maker", "failing");
    for (command, outcome) in [("Turn on the kitchen light.", "done"), ("Turn on the coffee maker.", "failed")] {
        let command = speech(command);
        card.say(&[WAKE_WORD]);
        is_lowered();
        card.play_now(&command);
        running.next_turn().is(outcome);
        settles(0.6);
    }

    card.say(&[WAKE_WORD]);
    is_lowered();
    Client::of(&bridge).room_reaches("local", "listening");
    settles(0.6);

    card.say(&[WAKE_WORD]);
    is_lowered();
    running.signal("KILL");
    drop(running);
    assert_eq!(volume(&home), 0.15);
    let running = bridge.run();
    settles(0.6);

    card.command("Lower the volume by ten percent.");
    running.next_turn().done("verified");
    settles(0.5);

    card.command("Speak more quietly.");
    running.next_turn().is("done").says("85 percent");

    // The second signal ends it in the middle of the turn.
    settles(0.5);
    card.say(&[WAKE_WORD]);
    wait_until("it is lowered", || volume(&home) < 0.2);
    running.signal("TERM");
    running.signal("INT");
    running.finish();
    is_at(0.5);
}

#[test]
fn a_room_limited_to_its_area_changes_no_other() {
    let mut home = Home::demo();
    home.put(json!({"id": "light.both", "name": "Both Lamps", "area": "kitchen", "members": ["light.kitchen", "light.bedroom"]}))
        .put(json!({"id": "scene.cooking", "name": "Cooking", "area": "kitchen", "config": {"entities": {"light.bedroom": "on"}}}))
        .put(json!({"id": "scene.supper", "name": "Supper", "config": {"entities": {"light.kitchen": "on"}}}));
    let bridge = home.bridge().set("room.area", "Kitchen").append("[room.access]\nown_area_only = true");
    let mut talk = bridge.converse();
    for beyond in [
        "turn on the bedroom light",
        "turn on all the lights",
        "turn on both lamps",
        "activate cooking",
        "turn on the bedroom light in ten minutes",
        "turn on the kitchen light and the bedroom fan",
        "unlock the front door",
    ] {
        talk.say(beyond).is("refused").says("from this room");
    }
    bridge.turn(&["--area", "Bedroom", "ask", "set a timer for an hour"]).is("scheduled");
    talk.say("undo").is("refused");
    talk.say("cancel all timers").is("failed");
    talk.say("is the bedroom light on").is("answered");
    home.is_untouched();
    talk.say("activate supper").is("done");
    talk.say("undo").done("verified");
    home.has("light.kitchen", "off").has("light.bedroom", "off");
}

#[test]
fn the_default_player_settles_which_of_two_is_meant() {
    let mut home = Home::demo();
    for (id, name) in [("media_player.cast", "Red Boombox"), ("media_player.dlna", "Green Boombox")] {
        home.put(json!({"id": id, "name": name, "area": "kitchen", "state": "playing"}));
    }
    let bridge = home.bridge().set("room.area", "Kitchen");
    bridge.ask("pause the boombox").is("clarify");
    bridge.set("room.default_player", "media_player.dlna").ask("pause the boombox").done("verified");
    home.has("media_player.dlna", "paused").has("media_player.cast", "playing");
}
