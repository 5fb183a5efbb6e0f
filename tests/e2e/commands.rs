//! The everyday commands, with no Claude key: each typed over both transports, and spoken.

use crate::rig::{Home, Turn, over_both_transports, speech};

fn typed_and_spoken(text: &str, check: impl Fn(&Turn, &Home)) {
    over_both_transports(|home| check(home.ask(text).by("rules"), home));
    let recording = speech(text);
    let home = Home::demo();
    check(home.bridge().hear(&recording).by("rules"), &home);
}

#[test]
fn lights_by_area() {
    typed_and_spoken("Turn on the living room lights", |turn, home| {
        turn.done("verified");
        home.has("light.living_room_ceiling", "on").has("light.floor_lamp", "on").has("light.kitchen", "off");
    });
}

#[test]
fn temperature_in_fahrenheit() {
    typed_and_spoken("Set the temperature to 72 degrees", |turn, home| {
        turn.done("verified").says("72");
        assert_eq!(home.attribute("climate.thermostat", "temperature"), 72);
    });
}

#[test]
fn scene() {
    typed_and_spoken("Activate movie mode", |turn, home| {
        turn.done("started").says("movie mode");
        home.has("light.floor_lamp", "on");
    });
}

#[test]
fn weather() {
    typed_and_spoken("What's the weather like outside?", |turn, _| {
        turn.is("answered").says("61").says("cloudy");
    });
}

#[test]
fn all_lights() {
    typed_and_spoken("Turn off all lights", |turn, home| {
        turn.is("done");
        home.has("light.desk_lamp", "off").has("light.porch", "off").has("switch.aquarium_pump", "on");
    });
}

#[test]
fn all_doors() {
    typed_and_spoken("Lock all doors", |turn, home| {
        turn.is("done");
        home.has("lock.front_door", "locked").has("lock.back_door", "locked");
    });
}

#[test]
fn the_lights_are_those_of_the_speakers_room() {
    over_both_transports(|home| {
        home.bridge().turn(&["--area", "Kitchen", "ask", "turn on the lights"]).done("verified");
        home.has("light.kitchen", "on").has("light.floor_lamp", "off");
    });
}

#[test]
fn an_entity_is_in_the_area_of_its_device() {
    over_both_transports(|home| {
        home.ask("turn off the office lights").done("verified");
        home.has("light.desk_lamp", "off");
    });
}

#[test]
fn a_dry_run_changes_nothing() {
    let home = Home::demo();
    home.bridge().turn(&["--dry-run", "ask", "turn on the kitchen light"]).is("planned");
    home.is_untouched();
}

#[test]
fn without_json_the_reply_is_printed() {
    let home = Home::demo();
    let ended = home.bridge().exec(&["ask", "turn on the kitchen light"]);
    assert!(ended.status == Some(0) && ended.stdout.to_lowercase().contains("kitchen light is on"), "{ended:?}");
}

#[test]
fn typing_needs_no_model() {
    let (home, models) = (Home::demo(), tempfile::tempdir().unwrap());
    home.bridge().env("VOICE_BRIDGE_MODELS_DIR", models.path()).ask("turn on the kitchen light").done("verified");
    assert_eq!(models.path().read_dir().unwrap().count(), 0);
}
