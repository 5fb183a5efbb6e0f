//! `node`, each with a virtual microphone and speaker of its own; and what each room keeps to itself.

use std::path::PathBuf;

use serde_json::json;

use super::{bridge, node, scripted::Scripted};
use crate::rig::{Client, Home, SoundCard, speech, together, wait_until};

/// The calls, but for asking a slow device for its state.
fn changes(home: &Home) -> Vec<String> {
    home.calls().into_iter().filter(|service| service != "homeassistant.update_entity").collect()
}

#[test]
fn the_nearer_node_answers_one_command_and_each_answers_its_own() {
    let yes = "Yes, please.";
    speech(yes);
    let (home, [kitchen, bedroom]) = (Home::demo(), [(); 2].map(|()| SoundCard::new()));
    let bridge = bridge(&home).append("[rooms.upstairs]\narea = 'Bedroom'\n");
    let running = bridge.run();
    let _nodes = [node(&bridge, &kitchen, "Kitchen"), node(&bridge, &bedroom, "Upstairs")];

    together(&[(&kitchen, "Turn on the lights.", -12), (&bedroom, "Turn on the lights.", 0)]);
    assert_eq!(running.next_turn().done("verified").0["area"], "Bedroom");
    running.logged("Kitchen stays quiet");
    bedroom.spoken_reply();
    assert_eq!(home.has("light.bedroom", "on").calls(), ["light.turn_on"]);
    assert!(!kitchen.has_spoken());

    together(&[(&kitchen, "Unlock the front door.", -6), (&bedroom, "Turn off the porch light.", 0)]);
    let mut turns = [running.next_turn(), running.next_turn()];
    turns.sort_by_key(|turn| turn.0["area"].to_string());
    turns[0].heard("porch").done("verified");
    turns[1].is("confirm");
    kitchen.spoken_reply();
    kitchen.say(&[yes]);
    running.next_turn().done("verified");
    assert_eq!(home.calls(), ["light.turn_on", "light.turn_off", "lock.unlock"]);
}

#[test]
fn stop_and_the_wake_word_end_a_reply_that_the_microphone_hears_too() {
    let long = "The weather will be mostly sunny with a light wind from the west in the evening. ".repeat(2);
    let (stop, command) = (speech("Stop!"), ["Okay Nabu.", "Turn on the kitchen light."].map(speech));
    let (home, card) = (Home::demo(), SoundCard::new());
    let bridge = bridge(&home);
    let (running, api) = (bridge.run(), Client::of(&bridge));
    let _node = node(&bridge, &card, "Kitchen");
    card.echo();

    // A busy machine drops sound from the echo, and a room takes nothing for a person until it has found that again.
    let is_heard_over_a_reply = |words: &[PathBuf], was_heard: &dyn Fn() -> bool| {
        (0..6).any(|_| {
            let before = card.seconds_of_sound();
            api.post("rooms/Kitchen/say", json!({"text": long})).is(204);
            wait_until("the reply sounds", || card.seconds_of_sound() > before + 1.0);
            words.iter().for_each(|word| card.play_now(word));
            api.room_reaches("Kitchen", "idle");
            was_heard()
        })
    };
    assert!(is_heard_over_a_reply(&[stop], &|| running.has_logged("Kitchen was told to stop")));
    assert!(is_heard_over_a_reply(&command, &|| home.state("light.kitchen") == "on"));
    assert_eq!(home.calls(), ["light.turn_on"]);
}

#[test]
fn a_long_reply_begins_before_its_end_is_synthesised_and_waits_for_it() {
    let (mut home, cards) = (Home::demo(), [(); 2].map(|()| SoundCard::new()));
    // It takes three seconds to make one second of sound.
    home.put(json!({"id": "tts.tone", "name": "Tone", "fault": "slow"}));
    let bridge = bridge(&home).with_sound(&cards[0]).set("speech.engine", "tts.tone");
    let (_running, api, _node) = (bridge.run(), Client::of(&bridge), node(&bridge, &cards[1], "Kitchen"));
    for room in ["local", "Kitchen"] {
        api.post(&format!("rooms/{room}/say"), json!({"text": "The parcel has come at last. It is under the mat."}));
    }
    wait_until("the first sentence is heard", || cards.iter().all(SoundCard::has_spoken));
    assert!(!home.attribute("tts.tone", "last_said").to_string().contains("mat"));
    wait_until("the second is heard", || cards.iter().all(|card| card.seconds_of_sound() > 1.8));
}

#[test]
fn a_restart_of_either_side_in_mid_turn_needs_no_help_and_repeats_nothing() {
    let (mut home, card) = (Home::demo(), SoundCard::new());
    for door in ["lock.front_door", "lock.back_door"] {
        home.put(json!({"id": door, "state": "unlocked", "travel_seconds": 3}));
    }
    let bridge = bridge(&home);
    let running = bridge.run();
    let (node, listening) = node(&bridge, &card, "Kitchen");

    card.command("Lock the back door.");
    wait_until("the bridge is waiting for the lock", || changes(&home).len() == 1);
    drop(running);
    listening.logged("no connection to the bridge");
    let running = bridge.run();
    listening.logged("joined the bridge");

    card.command("Lock the front door.");
    wait_until("the bridge is waiting for the other lock", || changes(&home).len() > 1);
    drop(listening);
    running.logged("dropped the node Kitchen");
    let listening = node.start(&["node", &bridge.url(), "--area", "Kitchen"]);
    running.next_turn().heard("front door");
    listening.logged("joined the bridge");

    card.command("Turn on the lights.");
    running.next_turn().done("verified");
    assert_eq!(changes(home.has("light.kitchen", "on")), ["lock.lock", "lock.lock", "light.turn_on"]);
}

#[test]
fn each_room_has_its_own_questions_timers_announcements_and_player() {
    let home = Home::demo();
    let bridge = bridge(&home).append("[rooms.hall]\nmedia_player = 'media_player.living_room_speaker'\n");
    let running = bridge.run();
    let [kitchen, bedroom] = ["Kitchen", "Bedroom"].map(|name| Scripted::join(&bridge, name));

    kitchen.command("Unlock the front door.");
    running.next_turn().is("confirm");
    bedroom.command("Yes, please.");
    running.next_turn().says("nothing is waiting");
    home.is_untouched();
    kitchen.gets(1, "transcribe");
    kitchen.finish("No, thank you.");
    running.next_turn().is("cancelled");

    bedroom.gets(1, "detect");
    bedroom.command("Announce in the kitchen that dinner is ready.");
    running.next_turn().is("done");
    kitchen.gets(3, "audio-stop");
    bedroom.gets(2, "detect");
    bedroom.command("Announce in the office that dinner is ready.");
    running.next_turn().says("no speaker there");
    bedroom.gets(3, "detect");

    // A ringing timer is followed by a `transcribe`, which listens for "stop".
    bedroom.command("Set a timer for two seconds.");
    running.next_turn().is("scheduled");
    bedroom.gets(1, "transcribe");
    assert_eq!((bedroom.count("audio-stop"), kitchen.count("audio-stop")), (5, 3));
    drop(bedroom);

    let hall = Scripted::join(&bridge, "Hall");
    hall.command("What time is it?");
    running.next_turn().is("answered");
    hall.gets(1, "detect");
    assert!(hall.count("audio-stop") == 0 && home.calls().contains(&"media_player.play_media".into()));
    drop(hall);

    // Nobody stopped the timer, and its room has gone.
    kitchen.gets(2, "transcribe");
}
