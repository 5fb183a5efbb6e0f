//! Changes made in Home Assistant reach a bridge that is already running.

use serde_json::{Value, json};

use crate::rig::{Home, wait_until};

/// `text` has one outcome before the change, and comes to have another after it.
#[track_caller]
fn check(text: &str, before: &str, change: impl FnOnce(&mut Home), after: &str) -> Home {
    let mut home = Home::demo();
    let bridge = home.bridge();
    let mut conversation = bridge.converse();
    conversation.say(text).is(before);
    change(&mut home);
    wait_until(&format!("the outcome is {after}"), || conversation.say(text).outcome() == after);
    home
}

fn send(command: Value) -> impl FnOnce(&mut Home) {
    |home| drop(home.command(command))
}

fn expose(entity: &str, exposed: bool) -> impl FnOnce(&mut Home) {
    let kind = "homeassistant/expose_entity";
    send(json!({"type": kind, "assistants": ["conversation"], "entity_ids": [entity], "should_expose": exposed}))
}

#[test]
fn a_new_alias() {
    let alias = json!({"type": "config/entity_registry/update", "entity_id": "light.kitchen", "aliases": ["Beacon"]});
    check("turn on the beacon", "not_understood", send(alias), "done").has("light.kitchen", "on");
}

#[test]
fn a_device_that_is_exposed() {
    let pump = "switch.aquarium_pump";
    check("turn off the aquarium pump", "refused", expose(pump, true), "done").has(pump, "off");
}

#[test]
fn a_device_that_is_no_longer_exposed() {
    check("turn on the kitchen light", "done", expose("light.kitchen", false), "refused");
}

#[test]
fn a_device_that_moves_to_another_area() {
    let moved = json!({"type": "config/entity_registry/update", "entity_id": "light.kitchen", "area_id": "hall"});
    check("turn on the hall lights", "not_understood", send(moved), "done").has("light.kitchen", "on");
}

#[test]
fn a_renamed_area() {
    let renamed = json!({"type": "config/area_registry/update", "area_id": "office", "name": "Library"});
    check("turn off the library lights", "not_understood", send(renamed), "done").has("light.desk_lamp", "off");
}

#[test]
fn a_new_device() {
    let add = |home: &mut Home| _ = home.put(json!({"id": "switch.toaster", "name": "Toaster"}));
    check("turn on the toaster", "not_understood", add, "done").has("switch.toaster", "on");
}
