//! A missed sentence becomes a name or a sentence that works at once, typed and spoken, and is checked like any other.

use super::*;
use crate::rig::{Client, SoundCard, speech};

#[test]
fn a_missed_sentence_is_taught_and_works_typed_and_spoken() {
    let spoken = ["Time to make some bread.", "Turn on the lighthouse."].map(speech);
    let (home, card) = (home_with_controls(), SoundCard::new());
    let bridge = home.bridge().with_sound(&card);
    let (running, api) = (bridge.run(), Client::of(&bridge));
    let teach = |phrase: &str, kind: &str, what: &str| api.post("lessons", json!({"phrase": phrase, kind: what}));
    for missed in ["time to make some bread", "turn on the lighthouse", "feed the llama"] {
        api.ask(missed).is("not_understood");
        running.next_turn();
    }

    teach("Time to make some bread!", "means", "turn on the coffee maker").is(201);
    teach("time to make some bread", "means", "turn on the kitchen light").is(201);
    let name = teach("lighthouse", "entity", "light.floor_lamp").is(201).body;
    assert_eq!(api.get("lessons")["lessons"].as_array().unwrap().len(), 2);
    let missed = api.get("missed")["missed"].take();
    assert_eq!((&missed[0]["text"], &missed[1]), (&json!("feed the llama"), &Value::Null));
    card.command("Time to make some bread.");
    running.next_turn().by("pattern").done("verified");
    bridge.hear(&spoken[1]).done("verified");
    home.has("light.kitchen", "on").has("light.floor_lamp", "on").has("switch.coffee_maker", "off");

    teach("the snug", "area", "office").is(201);
    api.ask("turn off the lights in the snug").done("verified");
    home.has("light.desk_lamp", "off");
    teach("open sesame", "means", "unlock the front door").is(201);
    api.ask("Open sesame, please.").by("pattern").is("confirm");
    home.has("lock.front_door", "locked");
    teach("yes", "means", "turn on the porch light").refuses(422, "yes, no, stop or undo");
    teach("make it happen", "means", "yes").refuses(422, "cannot carry out");
    teach("hush now", "means", "turn off voice system enabled").refuses(422, "cannot carry out");
    teach("big toggle", "entity", ENABLED).refuses(422, "no entity");
    teach("Porch Light", "entity", "light.kitchen").refuses(422, "that name already");

    // A lesson outlasts an erase and a new sync of the home, and the stored copy of the home never has it.
    press_clear(&home);
    wait_until("the words are gone", || !on_disk(&bridge, "llama"));
    home.command(json!({"type": "config/area_registry/create", "name": "Attic"}));
    wait_until("the home is synced", || on_disk(&bridge, "attic"));
    assert!(!std::fs::read_to_string(bridge.path("data/home.json")).unwrap().contains("lighthouse"));
    api.ask("turn off the lighthouse").done("verified");
    api.call(&format!("DELETE lessons/{}", name["id"])).is(204);
    api.ask("turn on the lighthouse").is("not_understood");
}
