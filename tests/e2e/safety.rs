//! Only exposed devices change, and opening the house takes a second yes.

use serde_json::{Value, json};

use crate::{
    doctor::Report,
    rig::{Client, Home, over_both_transports},
};

/// Nothing is sent until the yes, and then the entity reaches the state.
#[track_caller]
fn waits_for_yes(home: &Home, text: &str, entity: &str, state: &str) {
    let bridge = home.bridge();
    let mut conversation = bridge.converse();
    conversation.say(text).is("confirm");
    home.is_untouched();
    conversation.say("yes").is("done");
    home.reaches(entity, state);
}

fn with_quick_garage(home: &mut Home, entity: Value) -> &mut Home {
    home.put(json!({"id": "cover.garage_door", "travel_seconds": 0})).put(entity)
}

#[test]
fn a_device_that_is_not_exposed_is_refused_with_advice() {
    over_both_transports(|home| {
        home.ask("turn off the aquarium pump").is("refused").says("aquarium pump").says("expose");
        home.is_untouched();
    });
}

#[test]
fn a_lock_is_not_exposed_by_default() {
    let mut home = Home::demo();
    home.put(json!({"id": "lock.shed", "name": "Shed Door", "state": "unlocked"}));
    home.ask("lock the shed door").is("refused").says("expose");
    home.is_untouched();
}

#[test]
fn an_area_leaves_out_what_is_not_exposed() {
    over_both_transports(|home| {
        home.put(json!({"id": "light.floor_lamp", "exposed": false})).ask("turn on the living room lights").is("done");
        home.has("light.living_room_ceiling", "on").has("light.floor_lamp", "off");
    });
}

#[test]
fn unlocking_waits_for_a_yes() {
    over_both_transports(|home| waits_for_yes(home, "Unlock the front door", "lock.front_door", "unlocked"));
}

#[test]
fn opening_the_garage_waits_for_a_yes() {
    over_both_transports(|home| {
        home.put(json!({"id": "cover.garage_door", "travel_seconds": 0}));
        waits_for_yes(home, "open the garage door", "cover.garage_door", "open");
    });
}

#[test]
fn a_group_that_would_open_the_garage_waits_for_a_yes() {
    let members = ["cover.living_room_blinds", "cover.garage_door"];
    over_both_transports(|home| {
        with_quick_garage(home, json!({"id": "cover.south", "name": "South Blinds", "members": members}));
        waits_for_yes(home, "open the south blinds", "cover.garage_door", "open");
    });
}

#[test]
fn a_scene_that_would_open_the_garage_waits_for_a_yes() {
    let config = json!({"entities": {"cover.garage_door": "open"}});
    over_both_transports(|home| {
        with_quick_garage(home, json!({"id": "scene.road_trip", "name": "Road Trip", "config": config}));
        waits_for_yes(home, "activate road trip", "cover.garage_door", "open");
    });
}

#[test]
fn a_script_that_would_open_the_garage_waits_for_a_yes() {
    let config = json!({"sequence": [{"action": "cover.open_cover", "target": {"entity_id": "cover.garage_door"}}]});
    over_both_transports(|home| {
        with_quick_garage(home, json!({"id": "script.commute", "name": "Commute", "exposed": true, "config": config}));
        waits_for_yes(home, "run the commute script", "cover.garage_door", "open");
    });
}

#[test]
fn a_script_is_followed_with_an_admins_token_and_asks_with_any_other() {
    let call = |action: &str, entity: &str| json!({"action": action, "target": {"entity_id": entity}});
    let (unlock, lamp) = (call("lock.unlock", "lock.front_door"), call("light.turn_on", "light.kitchen"));
    let scripts = [
        ("nested", json!({"action": "script.inner"}), "can open the front door"),
        ("triggered", call("automation.trigger", "automation.let_in"), "can open the front door"),
        ("pressed", call("input_button.press", "input_button.visitor"), "can open the front door"),
        ("spoken", json!({"action": "conversation.process", "data": {"text": "unlock the front door"}}), "can't see"),
        ("templated", call("lock.unlock", "{{ 'lock.front_door' }}"), "can't see"),
        ("harmless", call("input_boolean.turn_on", "input_boolean.guests"), ""),
    ];
    let mut entities = vec![
        json!({"id": "light.kitchen", "name": "Kitchen Light"}),
        json!({"id": "lock.front_door", "name": "Front Door", "state": "locked"}),
        json!({"id": "script.inner", "name": "Inner", "config": {"sequence": [unlock]}}),
        json!({"id": "input_button.visitor", "name": "Visitor"}),
        json!({"id": "input_boolean.guests", "name": "Guests"}),
    ];
    entities.extend(scripts.iter().map(
        |(name, step, _)| json!({"id": format!("script.{name}"), "name": name, "config": {"sequence": [lamp, step]}}),
    ));
    let pressed = json!({"trigger": "state", "entity_id": "input_button.visitor"});
    let let_in = json!({"id": "let_in", "alias": "Let in", "triggers": [pressed], "actions": [unlock]});
    let mut home = Home::demo();
    home.describe(json!({"expose_all": true, "entities": entities, "automations": [let_in]}));

    let (admin, other) = (home.bridge(), home.bridge().env("HA_TOKEN", home.non_admin_token()));
    let (mut admin, mut other) = (admin.converse(), other.converse());
    for (name, _, reason) in scripts {
        other.say(&format!("run the {name} script")).is("confirm").says("can't see");
        if !reason.is_empty() {
            admin.say(&format!("run the {name} script")).is("confirm").says(reason);
        }
    }
    admin.say("press visitor").is("confirm").says("can open the front door");
    other.say("press visitor").is("confirm").says("can't see");
    home.is_untouched();
    other.say("turn on guests").done("verified");
    admin.say("run the harmless script").done("started");
    home.reaches("light.kitchen", "on");
    home.has("lock.front_door", "locked");
}

#[test]
fn a_lamp_asks_from_the_moment_that_an_automation_makes_it_open_the_house() {
    let automation = |action: &str| {
        json!([{"id": "follow", "triggers": [{"trigger": "state", "entity_id": "light.garage", "to": "on"}],
            "actions": [{"action": action, "target": {"entity_id": "lock.front_door"}}]}])
    };
    over_both_transports(|home| {
        let mut elsewhere = automation("lock.unlock");
        elsewhere[0]["triggers"][0]["entity_id"] = "switch.coffee_maker".into();
        let bridge = home.configure("automations", elsewhere).bridge();
        let mut talk = bridge.converse();
        talk.say("turn on the garage light").done("verified");
        home.configure("automations", automation("lock.unlock"));
        talk.say("turn on the garage light").is("confirm").says("can open the front door");
        talk.say("no").is("cancelled");
        talk.say("turn off the garage light").is("done");
        home.has("lock.front_door", "locked");
    });
}

#[test]
fn an_id_that_matches_nothing_is_reported() {
    let home = Home::demo();
    let bridge = home.bridge().set("safety.confirm", vec!["switch.cofee_maker", "lock.*"]);
    let fault = "no entity matches switch.cofee_maker in safety.confirm";
    Report::of(&bridge, &["doctor", "needs_a_yes"]).has("needs_a_yes", "failed", fault);
    let running = bridge.run();
    running.logged(fault);
    let health = Client::of(&bridge).get("/health");
    let parts = health["parts"].as_array().unwrap();
    assert!(parts.iter().any(|part| part["part"] == "safety" && part["fault"] == fault), "{health}");
}

#[test]
fn a_scene_that_only_secures_the_house_needs_no_yes() {
    let mut home = Home::demo();
    let config = json!({"entities": {"lock.back_door": "locked"}});
    home.put(json!({"id": "scene.lockdown", "name": "Lockdown", "config": config}));
    home.ask("activate lockdown").done("started");
    home.reaches("lock.back_door", "locked");
}

#[test]
fn a_no_cancels_and_a_later_yes_does_nothing() {
    let home = Home::demo();
    let bridge = home.bridge();
    let mut conversation = bridge.converse();
    conversation.say("unlock the front door").is("confirm");
    conversation.say("no").is("cancelled");
    conversation.say("yes");
    home.is_untouched();
}

#[test]
fn a_yes_in_another_conversation_does_nothing() {
    let home = Home::demo();
    let bridge = home.bridge();
    let mut conversation = bridge.converse();
    conversation.say("unlock the front door").is("confirm");
    bridge.ask("yes");
    home.is_untouched();
}

#[test]
fn opening_several_at_once_is_refused() {
    let mut home = Home::demo();
    home.put(json!({"id": "lock.back_door", "state": "locked"})).ask("unlock all the doors").is("refused");
    home.is_untouched();
}

#[test]
fn the_settings_add_and_exempt_entities() {
    let home = Home::demo();
    let bridge = home.bridge().set("safety.confirm", vec!["switch.coffee_maker"]);
    let bridge = bridge.set("safety.exempt", vec!["lock.front_door"]);
    bridge.ask("turn on the coffee maker").is("confirm");
    bridge.ask("unlock the front door").done("verified");
    home.has("switch.coffee_maker", "off").has("lock.front_door", "unlocked");
}

#[test]
fn negations_questions_and_unknown_rooms_change_nothing() {
    let home = Home::demo();
    for text in ["don't turn off the porch light", "did you turn on the kitchen light", "turn on the attic lights"] {
        assert_ne!(home.ask(text).outcome(), "done");
    }
    home.is_untouched();
}
