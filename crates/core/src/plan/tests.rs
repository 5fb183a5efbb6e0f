//! The check and the safety policy, on plans that no rule would make.

use serde_json::{Value, json};

use super::*;
use crate::home::{Home, Reaction, Touch, fixture};

fn verdict(home: &Home, policy: &str, service: &str, entities: &[&str], data: Value) -> String {
    let entities = entities.iter().map(|&id| id.into()).collect();
    let call = Call { service: service.into(), entities, data: serde_json::from_value(data).unwrap() };
    match Plan::of([Action::Call(call)]).check(home, &toml::from_str(policy).unwrap()) {
        Ok(Checked::Ready(_)) => "ready".into(),
        Ok(Checked::NeedsYes(_)) => "yes".into(),
        Err(rejection) => format!("{rejection:?}").chars().take_while(char::is_ascii_alphabetic).collect(),
    }
}

#[test]
fn only_listed_services_keys_and_values_pass() {
    let home = fixture::home();
    let check = |service, entities: &[&str], data, expected| {
        assert_eq!(verdict(&home, "", service, entities, data), expected, "{service} {entities:?}");
    };
    let lamp = &["light.floor_lamp"];
    check("light.turn_on", lamp, json!({"brightness": 255}), "ready");
    check("light.turn_on", lamp, json!({"brightness": 256}), "OutOfRange");
    check("light.turn_on", lamp, json!({"brightness": "{{ 5 }}"}), "NotAllowed");
    check("light.turn_on", lamp, json!({"rgb_color": [0, 0, 256]}), "NotAllowed");
    check("light.turn_on", lamp, json!({"area_id": "garage"}), "NotAllowed");
    check("light.turn_on", lamp, json!({"entity_id": "all"}), "NotAllowed");
    check("light.toggle", lamp, json!({}), "NotAllowed");
    check("homeassistant.turn_on", lamp, json!({}), "NotAllowed");
    check("lock.unlock", lamp, json!({}), "NotAllowed");
    check("light.turn_on", &[], json!({}), "NotAllowed");
    check("light.turn_on", &["all"], json!({}), "UnknownName");
    check("light.turn_on", &["light.floor_lamp,light.oven_light"], json!({}), "UnknownName");
    check("light.turn_on", &["light.floor_lamp", "light.oven_light"], json!({}), "NotExposed");
    check("cover.set_cover_position", &["cover.garage"], json!({"position": 5}), "Unsupported");
    check("media_player.play_media", &["media_player.kitchen"], json!({"media_content_id": "x"}), "NotAllowed");
}

#[test]
fn a_fan_or_a_siren_is_switched_only_in_the_ways_that_it_offers() {
    for (id, features, expected) in [
        ("fan.test", 33, ["ready", "Unsupported"]),
        ("fan.test", 17, ["Unsupported", "ready"]),
        ("siren.test", 1, ["ready", "Unsupported"]),
        ("siren.test", 2, ["Unsupported", "ready"]),
    ] {
        let home = fixture::with(&[(id, "Test", &format!(r#"{{"supported_features": {features}}}"#))]);
        let check = |name| verdict(&home, "", &id.replace("test", name), &[id], json!({}));
        assert_eq!(["turn_on", "turn_off"].map(check), expected, "{id} {features}");
    }
}

#[test]
fn a_script_needs_a_yes_unless_it_is_seen_not_to_open() {
    let check = |touches: Option<&[(Option<&str>, Option<&str>)]>, expected| {
        let mut home = fixture::home();
        let touch = |&(service, entity): &(Option<&str>, Option<&str>)| Touch {
            service: service.map(Into::into),
            entity: entity.map(Into::into),
        };
        home.layout.contents =
            touches.map(|all| ("script.night".into(), all.iter().map(touch).collect())).into_iter().collect();
        assert_eq!(verdict(&home, "", "script.turn_on", &["script.night"], json!({})), expected, "{touches:?}");
    };
    check(Some(&[(Some("lock.lock"), Some("lock.front")), (Some("light.turn_off"), None)]), "ready");
    check(Some(&[(Some("script.night"), Some("script.night"))]), "ready");
    check(Some(&[(Some("lock.unlock"), Some("lock.shed"))]), "yes");
    check(Some(&[(Some("cover.toggle"), Some("cover.everything"))]), "yes");
    check(Some(&[(Some("scene.turn_on"), Some("scene.arrive"))]), "yes");
    check(Some(&[(Some("script.gone"), Some("script.gone"))]), "yes");
    check(Some(&[(Some("cover.open_cover"), None)]), "yes");
    check(Some(&[(None, Some("lock.front"))]), "yes");
    check(Some(&[(Some("script.turn_on"), None)]), "yes");
    check(Some(&[(Some("scene.turn_on"), None)]), "yes");
    check(None, "yes");
}

#[test]
fn a_device_asks_if_an_automation_that_it_sets_off_opens() {
    let check = |call: &str, when_on, does: Touch, expected| {
        let mut home = fixture::with(&[("automation.follow", "Follow", "{}")]);
        let (entity, service) = call.split_once(' ').unwrap();
        home.layout.contents.insert("automation.follow".into(), vec![does]);
        home.layout.contents.insert("script.night".into(), vec![Touch::new(service, entity.into())]);
        home.layout.reactions.insert(entity.into(), vec![Reaction { automation: "automation.follow".into(), when_on }]);
        assert_eq!(verdict(&home, "", service, &[entity], json!({})), expected, "{call}");
        assert_eq!(verdict(&home, "", "script.turn_on", &["script.night"], json!({})), expected, "script: {call}");
    };
    let door = |service| Touch::new(service, "lock.front".into());
    check("light.porch_light light.turn_on", None, door("lock.unlock"), "yes");
    check("light.porch_light light.turn_on", Some(true), door("lock.unlock"), "yes");
    check("light.porch_light light.turn_off", Some(true), door("lock.unlock"), "ready");
    check("light.porch_light light.turn_off", None, door("lock.lock"), "ready");
    check("light.porch_light light.turn_on", None, Touch { entity: None, ..door("lock.unlock") }, "yes");
    check("light.porch_light light.turn_on", None, Touch::UNSEEN, "ready");
    check("button.feed button.press", None, Touch::UNSEEN, "yes");
    check("lock.back lock.lock", None, door("lock.unlock"), "ready");
}

#[test]
fn neither_a_helper_nor_a_sentence_reaches_the_bridges_controls() {
    let mut home = fixture::with(&[("automation.pry", "Pry", "{}"), ("input_boolean.guests", "Guests", "{}")]);
    let lower = Touch::new("input_select.select_option", crate::home::controls::PRIVACY.into());
    home.layout.contents.insert("automation.pry".into(), vec![lower]);
    home.layout.sentences.insert("automation.pry".into(), vec!["relax".into()]);
    for id in ["input_boolean.guests", "sentence.relax"] {
        home.layout.contents.insert(id.into(), vec![Touch::new("automation.trigger", "automation.pry".into())]);
    }
    assert_eq!(
        verdict(&home, "exempt = ['*']", "input_boolean.turn_on", &["input_boolean.guests"], json!({})),
        "Because"
    );
    let sentence = HandOver { text: "relax".into(), language: "en".into(), handler: Handler::Trigger("relax".into()) };
    let checked = Plan::of([Action::HandOver(sentence)]).check(&home, &Policy::default());
    assert_eq!(checked.err(), Some(CONTROLS_REFUSAL));
}

#[test]
fn settings_add_and_exempt_entities() {
    let home = fixture::home();
    let policy = "confirm = ['switch.coffee']\nexempt = ['COVER.gar*']";
    assert_eq!(verdict(&home, policy, "switch.turn_on", &["switch.coffee"], json!({})), "yes");
    assert_eq!(verdict(&home, policy, "cover.open_cover", &["cover.everything"], json!({})), "ready");
}

#[test]
fn a_wrapped_relay_counts_as_what_it_is_shown_as() {
    let mut home = fixture::home();
    home.layout.entries.get_mut(&"switch.coffee".into()).unwrap().wrapped_as = Some("lock.shed".into());
    assert_eq!(verdict(&home, "", "switch.turn_off", &["switch.coffee"], json!({})), "yes");
}

#[test]
fn a_yes_is_for_one_entity_only() {
    let home = fixture::home();
    let unlock =
        || Plan::of([Action::Call(Call::on(&"lock.front".into(), "unlock"))]).check(&home, &Policy::default()).unwrap();
    assert!(unlock().given_yes(Some(&"lock.front".into())).is_ok());
    assert!(unlock().given_yes(Some(&"lock.back".into())).is_err());
    assert!(unlock().given_yes(None).is_err());
}

#[test]
fn merging_never_reorders_the_calls_on_one_entity() {
    let calls = [("light.a", "turn_on"), ("light.b", "turn_off"), ("light.b", "turn_on"), ("light.c", "turn_on")];
    let merged = Call::merge(calls.map(|(id, name)| Call::on(&id.into(), name)));
    let shown: Vec<_> = merged
        .iter()
        .map(|call| format!("{} {}", call.name(), call.entities.iter().map(|id| id.object()).collect::<String>()))
        .collect();
    assert_eq!(shown, ["turn_on ac", "turn_off b", "turn_on b"]);
}
