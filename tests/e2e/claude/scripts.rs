//! The user's scripts as tools: described to Claude, handed checked values, and asked for a result.

use super::*;
use crate::rig::Home;

fn bakery() -> Home {
    let mut home = Home::demo();
    let fields = json!({
        "loaves": {"description": "How many", "required": true, "selector": {"number": {"min": 1, "max": 6}}},
        "note": {"selector": {"text": {}}},
        "device": {"selector": {"entity": {}}},
    });
    let sequence = json!([
        {"action": "light.turn_on", "target": {"entity_id": "light.bedroom"}, "data": {"brightness": "{{ loaves * 10 }}"}},
        {"variables": {"result": {"flour_grams": "{{ loaves * 500 }}"}}},
        {"stop": "done", "response_variable": "result"},
    ]);
    let config = json!({"description": "Works out the flour", "fields": fields, "sequence": sequence});
    home.put(json!({"id": "script.recipe", "name": "Recipe", "exposed": true, "config": config}));
    home
}

fn recipe(action: &str, data: Value) -> Reply {
    plan([step_with(action, "script.recipe", json!({"data": data}))])
}

#[test]
fn a_script_is_described_and_gets_its_values() {
    let (home, claude) = (bakery(), StandIn::replying([recipe("script.turn_on", json!({"loaves": 3}))]));
    claude.bridge(&home).ask(BEYOND_THE_RULES).done("started").says("started Recipe");
    claude.was_told(
        1,
        "Works out the flour, field device (optional, entity id): , field loaves (required, number 1 to 6): How many",
    );
    home.reaches("light.bedroom", "on");
    assert_eq!(home.attribute("light.bedroom", "brightness"), 30);
}

#[test]
fn a_second_request_turns_its_result_into_an_answer() {
    let (home, claude) =
        (bakery(), StandIn::replying([recipe("bridge.ask_script", json!({"loaves": 2})), words("answer", "A kilo.")]));
    claude.bridge(&home).ask("how much flour for two loaves").done("started").says("The result is: A kilo.");
    claude.was_told(2, "'flour_grams':1000");
}

#[test]
fn its_values_are_checked() {
    let home = bakery();
    let check = |data, outcome| {
        _ = StandIn::replying([recipe("script.turn_on", data)]).bridge(&home).ask(BEYOND_THE_RULES).is(outcome)
    };
    check(json!({}), "refused");
    check(json!({"loaves": 7}), "refused");
    check(json!({"loaves": 1, "entity_id": "lock.front_door"}), "refused");
    check(json!({"loaves": 1, "note": "{{ now() }}"}), "refused");
    check(json!({"loaves": 1, "note": "lock.front_door"}), "refused");
    check(json!({"loaves": 1, "device": "switch.aquarium_pump"}), "refused");
    check(json!({"loaves": 1, "device": "lock.front_door"}), "confirm");
    let claude = StandIn::replying([recipe("script.turn_on", json!({"loaves": 1, "note": "front_door"}))]);
    claude.bridge(&home).env("HA_TOKEN", home.non_admin_token()).ask(BEYOND_THE_RULES).is("confirm");
    home.is_untouched();
    claude.bridge(&home).ask(BEYOND_THE_RULES).done("started");
}
