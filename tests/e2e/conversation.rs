//! Turns that lean on the one before: undo, and the answer to "which one?".

use serde_json::json;

use crate::rig::{Client, Home};

#[test]
fn undo_restores_brightness_and_colour() {
    let home = Home::demo();
    home.call("light.turn_on", json!({"entity_id": "light.floor_lamp", "brightness": 77, "color_temp_kelvin": 3100}));
    let lamp = |name| home.attribute("light.floor_lamp", name);
    let bridge = home.bridge();
    let mut talk = bridge.converse();

    talk.say("set the floor lamp to blue at 90 percent").done("verified");
    assert_eq!(lamp("rgb_color"), json!([0, 0, 255]));
    talk.say("undo that").done("verified");
    assert_eq!([lamp("brightness"), lamp("color_temp_kelvin")], [77, 3100]);

    talk.say("make the floor lamp red").done("verified");
    talk.say("turn it off").done("verified");
    talk.say("what time is it").is("answered");
    talk.say("undo").done("verified");
    assert_eq!([lamp("brightness"), lamp("rgb_color")], [json!(77), json!([255, 0, 0])]);
}

#[test]
fn a_slow_turn_is_not_overtaken_by_the_next_in_its_conversation() {
    let home = Home::demo();
    let bridge = home.bridge();
    let (_running, api) = (bridge.run(), Client::of(&bridge));
    let said = |path, text| api.post(path, json!({"text": text, "conversation": "phone"}));
    home.fault("light.bedroom", "slow");
    let slow = said("turns?wait=false", "turn on the bedroom light").is(202);
    said("turns", "turn on the kitchen light").turn().done("verified");
    api.ended(&slow.body["id"]).done("verified");
    said("turns", "turn it off").turn().done("verified");
    home.has("light.kitchen", "off").has("light.bedroom", "on");
}

#[test]
fn undoing_a_lock_takes_a_yes() {
    let home = Home::demo();
    let bridge = home.bridge();
    let mut talk = bridge.converse();
    talk.say("lock the back door").done("verified");
    talk.say("undo that").is("confirm").says("back door");
    home.has("lock.back_door", "locked");
    talk.say("yes").done("verified");
    home.has("lock.back_door", "unlocked");
}

#[test]
fn undo_says_why_it_cannot() {
    let mut home = Home::demo();
    let sequence = json!([{"action": "light.turn_off", "target": {"entity_id": "light.porch"}}]);
    home.put(json!({"id": "script.bedtime", "name": "Bedtime", "exposed": true, "config": {"sequence": sequence}}));
    let bridge = home.bridge();
    let mut talk = bridge.converse();
    talk.say("undo that").is("refused").says("nothing to undo");
    talk.say("run the bedtime script").done("started");
    home.reaches("light.porch", "off");
    talk.say("undo that").is("refused").says("can't undo a script");
    home.has("light.porch", "off");
}

#[test]
fn one_name_in_two_rooms_is_asked_about_unless_the_speaker_is_in_one() {
    let mut home = Home::demo();
    for room in ["bedroom", "office"] {
        home.put(json!({"id": format!("switch.{room}_heater"), "name": "Heater", "area": room}));
    }
    let bridge = home.bridge();
    let mut talk = bridge.converse();
    talk.say("turn on the heater").is("clarify").says("bedroom").says("office");
    talk.say("never mind").is("cancelled");
    assert_ne!(talk.say("the office").outcome(), "done", "the question is closed");
    home.is_untouched();

    talk.say("turn on the heater").is("clarify");
    talk.say("the one in the office").done("verified");
    home.has("switch.office_heater", "on").has("switch.bedroom_heater", "off");
    bridge.turn(&["--area", "Bedroom", "ask", "turn on the heater"]).done("verified");
    home.has("switch.bedroom_heater", "on");
}
