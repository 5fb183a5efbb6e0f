//! Recordings heard with the home in mind.

use serde_json::json;

use crate::rig::{Home, speech};

#[test]
fn an_odd_name_is_heard_as_the_home_spells_it() {
    let mut home = Home::demo();
    home.put(json!({"id": "light.kaylee", "name": "Kayleigh Lantern"}));
    home.bridge().hear(&speech("Turn on the Kayleigh lantern.")).done("verified");
    home.has("light.kaylee", "on");
}

#[test]
fn absent_devices_and_denials_change_nothing() {
    let home = Home::demo();
    let bridge = home.bridge();
    for text in ["Lock the barn door.", "Turn on the chicken light.", "Don't turn on the floor lamp."] {
        bridge.hear(&speech(text));
    }
    assert!(home.calls().is_empty());
}
