//! A command with a pause in it. A busy machine may be too slow to act at the pause, so each check holds either way.

use crate::rig::{Home, Process, SoundCard, Turn};

/// Speaks both parts, and returns the turns up to the one that heard `last_word`.
fn say(home: &Home, early_action: bool, parts: [&str; 2], pause: usize, last_word: &str) -> Vec<Turn> {
    let card = SoundCard::new();
    let bridge = home.bridge().with_sound(&card).set("room.early_action", early_action);
    let running = bridge.run();
    card.command_with_pause(parts, pause);
    turns_until(&running, last_word)
}

fn turns_until(running: &Process, last_word: &str) -> Vec<Turn> {
    let mut turns = vec![running.next_turn()];
    if !turns[0].0["text"].as_str().unwrap().to_lowercase().contains(last_word) {
        turns.push(running.next_turn());
    }
    turns.last().unwrap().heard(last_word);
    turns
}

#[test]
fn more_devices_are_added_and_nothing_is_sent_twice() {
    let home = Home::demo();
    let turns = say(&home, true, ["Turn on the kitchen light,", "and the bedroom fan."], 500, "fan");
    turns.last().unwrap().done("verified").says("fan");
    home.has("light.kitchen", "on").has("fan.bedroom", "on");
    assert_eq!(home.calls().len(), 2);
}

#[test]
fn a_correction_leaves_only_what_was_meant() {
    let home = Home::demo();
    let turns = say(&home, true, ["Turn on the kitchen light,", "sorry, I mean the bedroom light."], 500, "bedroom");
    turns.last().unwrap().done("verified").says("bedroom light");
    home.has("light.kitchen", "off").has("light.bedroom", "on");
}

#[test]
fn a_delay_that_is_said_over_the_reply_leaves_the_light_as_it_was() {
    let (home, card) = (Home::demo(), SoundCard::new());
    let bridge = home.bridge().with_sound(&card);
    let running = bridge.run();
    // Only a room's second reply begins at once. A busy sound server's loopback jumps about, so the echo is left to
    // the tests in src/room/duplex.
    card.command("Is the front door locked?");
    running.next_turn().is("answered");
    card.spoken_reply();
    card.command_with_pause(["Turn on the kitchen light,", "in ten minutes."], 1200);
    turns_until(&running, "minutes").last().unwrap().is("scheduled");
    home.has("light.kitchen", "off");
}

#[test]
fn nothing_is_switched_on_unfinished_words_or_early_with_the_setting_off() {
    let unfinished = (true, ["Turn on the coffee maker in about,", "ten minutes."], 1200);
    for (early_action, parts, pause) in [unfinished, (false, ["Turn on the kitchen light,", "in ten minutes."], 500)] {
        let home = Home::demo();
        say(&home, early_action, parts, pause, "minutes")[0].is("scheduled");
        home.is_untouched();
    }
}

#[test]
fn a_television_that_talks_on_changes_nothing() {
    let news = "Police have closed two roads, the council said, and more rain is on its way, so take care out there";
    let (home, card) = (Home::demo(), SoundCard::new());
    let bridge = home.bridge().with_sound(&card);
    let running = bridge.run();
    card.command(&[news; 3].join(", "));
    running.next_turn().is("not_understood");
    home.is_untouched();
}
