//! Each control, flipped in Home Assistant, and the ways in which voice must not reach them.

use serde_json::{Value, json};

use super::*;
use crate::rig::{Server, SoundCard, speech};

const WAKE_CHIME: f32 = 1_568.0;

fn switch(home: &Home, entity: &str, to: &str) {
    home.call(&format!("input_boolean.turn_{to}"), json!({"entity_id": entity}));
}

#[test]
fn the_controls_are_created_once_and_voice_off_stops_every_way_in() {
    let (ignored, obeyed) = ("Lock the back door.", "Turn on the kitchen light.");
    let (home, card) = (Home::demo(), SoundCard::new());
    let (bridge, bus) = (home.bridge().with_sound(&card), Bus::of(&home));
    let running = bridge.run();
    running.logged(&format!("created {CLEAR}"));
    home.has(ENABLED, "on").has(LEARNING, "off").has(PRIVACY, "standard").is_untouched();

    switch(&home, ENABLED, "off");
    running.logged("voice is switched off");
    card.command(ignored);
    bridge.ask(ignored).is("refused").says("switched off");
    assert_eq!(bridge.hear(&speech(ignored)).is("refused").0["text"], "");
    assert!(!card.played(WAKE_CHIME), "a muted room must not chime");

    switch(&home, ENABLED, "on");
    running.logged("voice is switched on");
    card.command(obeyed);
    let turn = running.next_turn();
    turn.heard("kitchen light").done("verified");
    assert_eq!(home.calls(), ["input_boolean.turn_off", "input_boolean.turn_on", "light.turn_on"]);
    assert!(card.played(WAKE_CHIME));
    let stored = last_stored(&bridge);
    assert_eq!((&stored["id"], &stored["room"]), (&turn.0["id"], &json!("local")));
    assert!(stored["plan"].as_str().unwrap().contains("light.turn_on light.kitchen"), "{stored}");
    assert_eq!(bus.next("voice_bridge_wake")["room"], "local");
    let ended = bus.next("voice_bridge_turn_ended");
    assert_eq!(
        (&ended["entities"], &ended["text"], &ended["reply"]),
        (&json!(["light.kitchen"]), &Value::Null, &Value::Null)
    );

    press_clear(&home);
    wait_until("the words are gone", || !on_disk(&bridge, "kitchen light|back door"));

    // With Home Assistant away, and after a restart, the last value holds.
    switch(&home, ENABLED, "off");
    wait_for_control(&bridge, "enabled", false);
    drop(running);
    let away = Server::start(axum::Router::new());
    let bridge = bridge.env("HA_URL", &away.url);
    bridge.start(&["run"]).logged("voice is switched off");

    // A renamed helper gets no twin.
    home.command(
        json!({"type": "config/entity_registry/update", "entity_id": LEARNING, "new_entity_id": "input_boolean.learn"}),
    );
    bridge.env("HA_URL", home.url()).start(&["run"]).logged(&format!("has no {LEARNING}"));
    let helpers = home.command(json!({"type": "input_boolean/list"}));
    let helpers: Vec<_> =
        helpers.as_array().unwrap().iter().map(|helper| (&helper["id"], helper.get("initial"))).collect();
    assert_eq!(helpers, [(&json!("voice_system_enabled"), None), (&json!("voice_learning_mode"), None)]);
}

#[test]
fn a_token_that_may_not_create_or_fire_is_explained() {
    let home = Home::demo();
    let bridge = home.bridge().env("HA_TOKEN", home.non_admin_token());
    let running = bridge.start(&["run"]);
    let said = [running.logged("only an admin's token"), running.logged("only an admin's token")].join("\n");
    assert!(said.contains("can create helpers") && said.contains(CLEAR) && said.contains("can fire events"), "{said}");
    bridge.ask("turn on the kitchen light").done("verified");
}

#[test]
fn learning_and_the_levels_decide_what_is_kept_logged_and_fired() {
    let home = home_with_controls();
    let (bridge, bus) = (home.bridge(), Bus::of(&home));
    let missed = || column(&bridge, "SELECT text || times FROM missed");
    let mut talk = bridge.converse();
    talk.say("Engage the zeppelin!").is("not_understood");
    talk.say("engage the zeppelin").is("not_understood");
    switch(&home, LEARNING, "off");
    bridge.ask("summon the walrus").is("not_understood");
    assert_eq!(missed(), ["engage the zeppelin2"]);

    switch(&home, LEARNING, "on");
    choose(&home, "Enhanced");
    bridge.ask("add marzipan to the shopping list").is("done").says("marzipan");
    assert_eq!(last_stored(&bridge)["calls"][0]["service"], "todo.add_item");
    bridge.ask("tickle the ocelot").is("not_understood");
    assert!(on_disk(&bridge, "walrus") && !on_disk(&bridge, "marzipan|ocelot"));

    // The button also empties a conversation's memory, and `ask` obeys a press that nobody saw.
    choose(&home, "Standard");
    wait_for_control(&bridge, "privacy", "standard");
    talk.say("turn off the porch light").done("verified");
    press_clear(&home);
    wait_until("the words are gone", || !on_disk(&bridge, "zeppelin|walrus|porch light"));
    talk.say("undo").says("nothing to undo");
    talk.finish();
    press_clear(&home);
    bridge.ask("what time is it").is("answered");
    assert_eq!(column(&bridge, "SELECT turn ->> 'text' FROM turns"), ["what time is it"]);

    // Over REST too, a `run` follows the controls by itself. Its delayed commands are turns like any other.
    let bridge = bridge.set("home_assistant.transport", "rest");
    let running = bridge.start(&["run"]);
    assert_eq!(bus.next("voice_bridge_unhealthy")["part"], "microphone");
    bridge.ask("set a pasta timer for 1 second").is("scheduled");
    let later = |text| {
        bridge.ask(text).is("scheduled");
        bus.next("voice_bridge_turn_ended")
    };
    assert!(bus.next("voice_bridge_timer_finished")["text"].as_str().unwrap().contains("pasta"));
    assert_eq!(later("turn on the floor lamp in 1 second")["text"], Value::Null);
    assert_eq!(last_stored(&bridge)["text"], "turn on the floor lamp");
    choose(&home, "Minimal");
    wait_for_control(&bridge, "privacy", "minimal");
    assert_eq!(later("turn on the garage light in 1 second")["text"], "turn on the garage light");
    running.signal("TERM");
    let ended = running.finish();
    let log = (ended.stdout + &ended.stderr).to_lowercase();
    assert!(log.contains(": done in") && log.contains("garage light") && !log.contains("floor lamp"), "{log}");
}

#[test]
fn voice_cannot_change_a_control_even_if_it_is_exposed() {
    let mut home = home_with_controls();
    let off = |target: Value| json!({"sequence": [{"action": "input_boolean.turn_off", "target": target}]});
    let kitchen_lights = json!({"sequence": [{"action": "light.turn_on", "target": {"area_id": "kitchen"}}]});
    let hidden = json!({"sequence": [{"action": "input_select.select_option", "data": {"option": "Minimal"},
        "target": {"entity_id": format!("{{{{ '{PRIVACY}' }}}}")}}]});
    home.put(json!({"id": "script.hidden", "name": "Wizard", "config": hidden}));
    home.put(json!({"id": "group.gadgets", "name": "Gadgets", "members": [ENABLED, LEARNING]}))
        .put(json!({"id": "scene.hush", "name": "Hush", "config": {"entities": {ENABLED: "off"}}}))
        .put(json!({"id": "script.by_name", "name": "Siesta", "config": off(json!({"entity_id": ENABLED}))}))
        .put(json!({"id": "script.by_area", "name": "Curfew", "config": off(json!({"area_id": "kitchen"}))}))
        .put(json!({"id": "script.all", "name": "Blackout", "config": off(json!({"entity_id": "all"}))}))
        .put(json!({"id": "script.outer", "name": "Bedtime", "config": {"sequence": [{"scene": "scene.hush"}]}}))
        .put(json!({"id": "script.harmless", "name": "Baking", "config": kitchen_lights}))
        .configure("expose_all", true);
    let patterns = format!(
        "[[patterns]]\nregex = 'forget it all'\ncalls = [{{service = 'input_button.press', entities = ['{CLEAR}']}}]\n"
    );
    let bridge =
        home.bridge().set("home_assistant.expose", vec!["*"]).set("safety.exempt", vec!["*"]).append(&patterns);
    let mut talk = bridge.converse();
    let sentences = "turn off voice system enabled|turn off voice learning mode|press clear voice history|forget it all|\
        turn off the gadgets|activate hush|run siesta|run curfew|run blackout|run bedtime";
    for sentence in sentences.split('|') {
        talk.say(sentence).is("refused").says("my own controls");
    }
    assert_ne!(talk.say("set voice privacy level to minimal").outcome(), "done");
    home.is_untouched();
    talk.say("run baking").is("done");
    talk.say("turn off everything in the kitchen").is("done");
    talk.say("turn off everything").is("done");
    home.has(ENABLED, "on").has(LEARNING, "on").has(PRIVACY, "Standard").has(CLEAR, "unknown");
    talk.say("run wizard").is("done");
    talk.logged("privacy was lowered");
}
