//! Nothing outside stops `run`: once it is back, the next command works.

use crate::rig::{Home, SoundCard};

const KITCHEN_ON: &str = "Turn on the kitchen light.";

#[test]
fn home_assistant_restarts() {
    let (mut home, card) = (Home::demo(), SoundCard::new());
    let bridge = home.bridge().with_sound(&card);
    let running = bridge.run();
    home.stop();
    bridge.wait_for_health(503);
    card.command(KITCHEN_ON);
    running.next_turn().is("failed").says("home assistant");

    home.start();
    card.command(KITCHEN_ON);
    running.next_turn().done("verified");
    home.has("light.kitchen", "on");
    bridge.wait_for_health(200);
}

#[test]
fn home_assistant_restarts_during_a_typed_conversation() {
    let mut home = Home::demo();
    let bridge = home.bridge();
    let mut conversation = bridge.converse();
    conversation.say("turn off the porch light").done("verified");
    home.stop();
    home.start();
    conversation.say(KITCHEN_ON).done("verified");
    home.has("light.kitchen", "on");
}

#[test]
fn the_sound_server_restarts() {
    let (home, mut card) = (Home::demo(), SoundCard::new());
    let bridge = home.bridge().with_sound(&card);
    let running = bridge.run();
    card.command(KITCHEN_ON);
    running.next_turn().done("verified");
    // The bridge does not listen while it speaks, so its reply must not be left over for the new server.
    card.spoken_reply();
    card.stop();
    card.start();
    card.command("Turn off all lights");
    running.next_turn().is("done");
    home.has("light.kitchen", "off");
    card.spoken_reply();
}

#[test]
fn both_are_missing_at_the_start() {
    let (mut home, mut card) = (Home::demo(), SoundCard::new());
    let bridge = home.bridge().with_sound(&card);
    home.stop();
    card.stop();
    let running = bridge.start(&["--json", "run"]);
    bridge.wait_for_health(503);
    home.start();
    card.start();
    bridge.wait_for_health(200);
    card.command(KITCHEN_ON);
    running.next_turn().done("verified");
}
