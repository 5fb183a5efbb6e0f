//! Sentence triggers and custom sentences that users already have in Home Assistant.

use serde_json::{Value, json};

use crate::rig::{Home, SoundCard, speech};

const NOTE: &str = "Make a note that the milk is gone.";
const PARTY: &str = "Let the party begin.";

fn trigger(sentence: &str, actions: Value) -> Value {
    json!({"id": sentence, "mode": "queued", "triggers": [{"trigger": "conversation", "command": sentence}], "actions": actions})
}

/// Every sentence of the user's own toggles something, so that running twice would show.
fn home_with_sentences() -> Home {
    let toggle = |entity: &str| json!({"action": "homeassistant.toggle", "target": {"entity_id": entity}});
    let reply = |text: &str| json!({"set_conversation_response": text});
    let triggers = [
        trigger(
            "make a note that {thing}",
            json!([toggle("switch.coffee_maker"), reply("Noted: {{ trigger.slots.thing }}")]),
        ),
        trigger("where am i", json!([reply("In the {{ area_name(trigger.device_id) }}")])),
        // The rules can read the first two, and would take the third for a slip.
        trigger("turn on the kitchen light", json!([toggle("light.garage"), reply("Garage instead")])),
        trigger("turn on the bedroom light and tell a story", json!([reply("Once upon a time")])),
        trigger("turn on the floor (ramp|ram)", json!([reply("Ramp up")])),
        trigger("yes", json!([reply("Yes what?")])),
    ];
    let intents = json!({
        "Party": {"data": [{"sentences": ["let the party begin"]}]},
        "Unhandled": {"data": [{"sentences": ["do the impossible"]}]},
        "HassTurnOff": {"data": [{"sentences": ["let me in"], "slots": {"name": "Front Door"}}, {"sentences": ["banish the {name}"]}]},
        "HassUnheardOf": {"data": [{"sentences": ["surprise me"]}]},
    });
    let scripts = json!({
        "Party": {"action": [toggle("fan.bedroom")], "speech": {"text": "Party on"}},
        "HassUnheardOf": {"action": [toggle("fan.bedroom")]},
    });
    let mut home = Home::demo();
    home.configure("automations", triggers).configure("intent_scripts", scripts);
    home.configure("custom_sentences", json!({"en": {"intents": intents}}));
    home
}

fn toggles(home: &Home) -> usize {
    home.calls().iter().filter(|service| *service == "homeassistant.toggle").count()
}

#[test]
fn they_run_once_typed_and_spoken_and_nothing_else_is_handed_over() {
    let home = home_with_sentences();
    let bridge = home.bridge().env("HA_TOKEN", home.non_admin_token()).set("safety.exempt", vec!["sentence.*"]);
    bridge.turn(&["--dry-run", "ask", NOTE]).is("planned").by("home_assistant");
    bridge.ask("don't turn off the lamp");
    bridge.ask("don't turn off the desk lamp");
    bridge.ask("surprise me").is("not_understood");
    bridge.ask("banish the aquarium pump").is("refused").says("exposed");
    bridge.ask("do the impossible").is("failed").by("home_assistant");
    bridge.turn(&["--area", "Office", "ask", "Where am I?"]).says("In the Office");
    home.is_untouched();

    let mut talk = bridge.converse();
    talk.say(NOTE).done("started").by("home_assistant").says("Noted: the milk is gone");
    talk.say("undo").is("refused");
    talk.say(PARTY).done("started").says("Party on");
    home.has("switch.coffee_maker", "on").has("fan.bedroom", "on");
    bridge.hear(&speech(NOTE)).done("started").says("Noted: the milk is gone");
    bridge.hear(&speech(PARTY)).done("started").says("Party on");
    home.has("switch.coffee_maker", "off").has("fan.bedroom", "off");
    assert_eq!(toggles(&home), 4);

    talk.say("turn on the kitchen light").says("Garage instead");
    talk.say("turn off the porch light").done("verified").by("rules");
    talk.say("yes").says("Yes what?");
    talk.say("let me in").is("confirm").by("home_assistant");
    home.has("light.kitchen", "off").has("lock.front_door", "locked");
    talk.say("yes").done("verified").says("unlocked");
}

#[test]
fn they_wait_for_a_yes_if_they_open_or_cannot_be_seen() {
    let mut home = home_with_sentences();
    let unlock = json!([{"action": "lock.unlock", "target": {"entity_id": "lock.front_door"}}]);
    let greet = json!([{"set_conversation_response": "Hello"}]);
    home.configure("automations", [trigger("[i am] back", unlock), trigger("i am (back|here)", greet)]);
    home.bridge().env("HA_TOKEN", home.non_admin_token()).ask("I am here").is("confirm").says("can't see");
    let bridge = home.bridge();
    let mut talk = bridge.converse();
    talk.say("I am here").done("started").says("Hello");
    talk.say(PARTY).is("confirm").says("can't see");
    talk.say("no").is("cancelled");
    talk.say("I am back").is("confirm").says("can open the front door");
    home.is_untouched();
    talk.say("yes").done("started");
    home.reaches("lock.front_door", "unlocked");
}

#[test]
fn they_come_before_an_early_action_and_a_mended_word() {
    let (home, card) = (home_with_sentences(), SoundCard::new());
    // On a busy machine, a pause would otherwise pass before Home Assistant has answered.
    let bridge = home.bridge().set("understand.sentences_wait_ms", 8000).with_sound(&card);
    let running = bridge.run();
    card.command("Turn on the kitchen light.");
    running.next_turn().says("Garage instead");
    assert_eq!(home.calls(), ["homeassistant.toggle", "light.toggle"]);
    drop(running);

    let running = bridge.run();
    card.command_with_pause(["Turn on the bedroom light,", "and tell a story."], 500);
    let first = running.next_turn();
    if first.0["understood_by"] == "rules" { running.next_turn() } else { first }.says("Once upon a time");
    home.has("light.bedroom", "off");
    drop(running);

    let slip = speech("Turn on the floor ramp.");
    bridge.hear(&slip).says("Ramp up");
    let mut home = home;
    home.configure("automations", json!([]));
    bridge.hear(&slip).by("rules").says("floor lamp");
}

#[test]
fn slow_recognition_never_lets_the_rules_overrule_them_and_a_changed_one_stops_nothing() {
    let mut home = home_with_sentences();
    let bridge = home.bridge();
    home.configure("recognition", "slow");
    bridge.ask("turn on the kitchen light").says("Garage instead");

    home.configure("recognition", "hanging");
    let mut talk = bridge.converse();
    talk.say("turn on the kitchen light").is("failed").says("did nothing");
    talk.logged("recognition does not answer");
    home.is_untouched();

    home.configure("recognition", "reshaped");
    let mut talk = bridge.converse();
    talk.say("turn on the kitchen light").is("failed").says("did nothing");
    talk.say("turn on the floor lamp").done("verified").by("rules");
    talk.logged("changed shape");
    home.bridge().set("home_assistant.transport", "rest").ask("turn on the kitchen light").is("failed");
    home.bridge().set("understand.language", "de").ask("Schalte alle Lichter aus").is("not_understood");
    assert_eq!(home.calls(), ["light.turn_on"]);
}
