//! Shapes of script, from their steps to the question that is asked. All are model-written.

use serde_json::{Value, json};

use super::Steps;
use crate::{
    home::{Home, Script, Touch, fixture},
    plan::{Access, Action, Call, Checked, Plan, Policy},
    reply,
};

const OPENS: &str = "That can open the front door.";
const GARAGE: &str = "That can open the garage door opener.";
const UNSEEN: &str = "I can't see whether that opens the house.";

fn home() -> Home {
    let mut home = fixture::with(&[
        ("script.inner", "!Inner", "{}"),
        ("script.renamed", "!Renamed", "{}"),
        ("script.lock", "!Visitor", "{}"),
        ("script.lamps", "!Lamps", "{}"),
        ("automation.let_in", "!Let in", "{}"),
        ("automation.motion", "!Motion", "{}"),
        ("input_button.visitor", "Visitor", "{}"),
        ("input_boolean.guests", "Guests", "{}"),
        ("button.buzz", "Door Opener", "{}"),
        ("button.hidden", "Greet", "{}"),
        ("switch.siren", "Burglar Alarm", "{}"),
        ("group.doors", "All of them", r#"{"entity_id": ["lock.front"]}"#),
        ("scene.cloud", "Arrive by cloud", "{}"),
        ("scene.relax", "Relax", "{}"),
    ]);
    let unlock = Touch::new("lock.unlock", "lock.front".into());
    let lamp = Touch::new("light.turn_on", "light.counter".into());
    for (id, touch) in [
        ("script.inner", &unlock),
        ("script.renamed", &unlock),
        ("script.lock", &unlock),
        ("script.lamps", &lamp),
        ("automation.let_in", &unlock),
        ("automation.motion", &lamp),
        ("input_button.visitor", &Touch::new("automation.trigger", "automation.let_in".into())),
        ("input_boolean.guests", &Touch::new("automation.trigger", "automation.motion".into())),
    ] {
        home.layout.contents.insert(id.into(), vec![touch.clone()]);
    }
    home.layout.scripts.insert("script.renamed".into(), Script { service: "lamps_old".into(), ..Script::default() });
    for (id, platform) in [("button.hidden", "template"), ("scene.cloud", "tuya"), ("scene.relax", "hue")] {
        home.layout.entries.get_mut(&id.into()).unwrap().platform = Some(platform.into());
    }
    let door = home.layout.entries.get_mut(&"lock.front".into()).unwrap();
    door.labels = vec!["outside".into()];
    home
}

/// What is said before "Should I…?", or else `runs` or `refused`.
fn verdict(mut home: Home, touches: Option<Vec<Touch>>, policy: &Policy) -> String {
    let id = "script.night".into();
    home.layout.contents.remove(&id);
    home.layout.contents.extend(touches.map(|touches| (id.clone(), touches)));
    match Plan::of([Action::Call(Call::on(&id, "turn_on"))]).check(&home, policy) {
        Ok(Checked::Ready(_)) => "runs".into(),
        Ok(Checked::NeedsYes(plan)) => reply::confirmation(&plan, &home).split(" Should").next().unwrap().into(),
        Err(_) => "refused".into(),
    }
}

fn read(steps: &Value, policy: &Policy) -> String {
    verdict(home(), Some(Steps::touches(steps, &home(), true)), policy)
}

fn call(action: &str, entity: &str) -> Value {
    json!({"action": action, "target": {"entity_id": entity}})
}

#[rustfmt::skip]
fn opening_shapes() -> Vec<(Value, &'static str)> {
    let unlock = || call("lock.unlock", "lock.front");
    let aimed = |action: &str, target: Value| json!({"action": action, "target": target});
    vec![
        (unlock(), OPENS),
        (json!({"service": "Lock.Unlock", "entity_id": "lock.Front, lock.back"}), OPENS),
        (json!({"service": "lock.open", "data": {"entity_id": ["lock.front"]}}), OPENS),
        (json!({"service_template": "lock.unlock", "data_template": {"entity_id": "lock.front"}}), OPENS),
        (json!({"if": [], "then": [], "else": [unlock()]}), OPENS),
        (json!({"choose": [{"conditions": [], "sequence": unlock()}]}), OPENS),
        (json!({"choose": [], "default": [unlock()]}), OPENS),
        (json!({"repeat": {"count": 1, "sequence": [{"parallel": [{"sequence": [unlock()]}]}]}}), OPENS),
        (json!({"action": "script.inner"}), OPENS),
        (json!({"action": "script.lamps_old"}), OPENS),
        (json!({"action": "script.lock"}), OPENS),
        (call("script.turn_on", "script.inner"), OPENS),
        (call("script.toggle", "script.inner"), OPENS),
        (call("homeassistant.turn_on", "script.inner"), OPENS),
        (call("automation.trigger", "automation.let_in"), OPENS),
        (call("input_button.press", "input_button.visitor"), OPENS),
        (call("lock.unlock", "group.doors"), OPENS),
        (aimed("lock.unlock", json!({"area_id": "hall"})), OPENS),
        (aimed("lock.unlock", json!({"label_id": ["outside"]})), OPENS),
        (aimed("cover.open_cover", json!({"floor_id": "ground"})), GARAGE),
        (json!({"device_id": "d", "domain": "lock", "type": "unlock", "entity_id": "lock.front"}), OPENS),
        (json!({"action": "scene.apply", "data": {"entities": {"lock.front": "unlocked"}}}), OPENS),
        (json!({"action": "scene.create", "data": {"scene_id": "x", "entities": {"lock.front": {"state": "open"}}}}), OPENS),
        (call("homeassistant.toggle", "cover.everything"), GARAGE),
        (json!({"action": "cover.set_cover_position", "entity_id": "cover.garage", "data": {"position": "{{ 0 }}"}}), GARAGE),
        (call("button.press", "button.buzz"), "That can open the door opener."),
        (call("switch.turn_off", "switch.siren"), "That can disarm the burglar alarm."),
        (call("alarm_control_panel.alarm_disarm", "alarm_control_panel.house"), "That can disarm the alarm."),
        (json!({"scene": "scene.arrive"}), UNSEEN),
        (call("scene.turn_on", "scene.cloud"), UNSEEN),
        (call("button.press", "button.hidden"), UNSEEN),
        (call("lock.unlock", "all"), UNSEEN),
        (call("lock.unlock", "{{ ['lock.back', 'lock.front'] | last }}"), UNSEEN),
        (call("lock.unlock", "5f2b7e0c9d1a4b3c8e6f7a9b0c1d2e3f"), UNSEEN),
        (call("{{ 'lock.unlock' }}", "lock.front"), UNSEEN),
        (call("light.{{ what }}", "light.counter"), UNSEEN),
        (call("homeassistant.turn_on", "{{ what }}"), UNSEEN),
        (call("script.turn_on", "{{ what }}"), UNSEEN),
        (call("input_button.press", "{{ what }}"), UNSEEN),
        (call("automation.trigger", "automation.not_loaded"), UNSEEN),
        (aimed("lock.unlock", json!("{{ doors }}")), UNSEEN),
        (aimed("switch.turn_on", json!({"area_id": "{{ where }}"})), UNSEEN),
        (json!({"device_id": "d", "domain": "lock", "type": "unlock", "entity_id": "5f2b7e0c"}), UNSEEN),
        (json!({"device_id": "d", "domain": "zwave_js", "type": "set_value"}), UNSEEN),
        (json!({"action": "scene.apply", "data": {"entities": "{{ states }}"}}), UNSEEN),
        (json!({"action": "scene.apply", "data": {"entities": {"{{ door }}": "unlocked"}}}), UNSEEN),
        (json!({"action": "conversation.process", "data": {"text": "unlock the front door"}}), UNSEEN),
        (json!({"event": "visitor"}), UNSEEN),
        (json!({"action": "shell_command.buzz"}), UNSEEN),
        (json!({"action": "rest_command.buzz"}), UNSEEN),
        (json!({"action": "python_script.buzz"}), UNSEEN),
        (json!({"action": "mqtt.publish", "data": {"topic": "door", "payload": "1"}}), UNSEEN),
        (call("remote.send_command", "remote.hub"), UNSEEN),
        (call("nuki.lock_n_go", "lock.front"), UNSEEN),
        (json!({"step_of_a_later_release": {}}), UNSEEN),
    ]
}

#[rustfmt::skip]
fn harmless_shapes() -> Vec<Value> {
    vec![
        call("lock.lock", "all"),
        call("light.turn_off", "all"),
        call("light.turn_on", "{{ lamps }}"),
        call("cover.close_cover", "cover.everything"),
        call("cover.open_cover", "cover.blinds"),
        call("switch.turn_on", "switch.siren"),
        call("script.turn_off", "script.inner"),
        call("script.turn_on", "script.night"),
        call("automation.turn_off", "automation.let_in"),
        call("automation.trigger", "automation.motion"),
        call("input_boolean.turn_on", "input_boolean.guests"),
        call("scene.turn_on", "scene.relax"),
        call("button.press", "button.feed"),
        json!({"action": "script.lamps", "data": "{{ values }}"}),
        json!({"scene": "scene.movie"}),
        json!({"action": "light.turn_off", "target": {"area_id": "hall", "label_id": "outside"}}),
        json!({"action": "homeassistant.turn_off", "target": {"area_id": "kitchen"}}),
        json!({"action": "cover.set_cover_position", "entity_id": "cover.garage", "data": {"position": 0}}),
        json!({"action": "notify.mobile_app_phone", "data": {"message": "{{ now() }}", "data": {"actions": [{"action": "OK"}]}}}),
        json!({"action": "tts.speak", "target": {"entity_id": "tts.piper"}, "data": {"message": "Hello"}}),
        json!({"action": "media_player.play_media", "entity_id": "media_player.tv", "data": {"media_content_id": "{{ x }}"}}),
        json!({"action": "lock.unlock", "entity_id": "lock.front", "enabled": false}),
        json!({"action": "scene.apply", "data": {"entities": {"lock.front": "locked", "light.counter": true}}}),
        json!([{"action": "scene.create", "data": {"scene_id": "before", "snapshot_entities": ["light.counter"]}}, {"scene": "scene.before"}]),
        json!([{"delay": 1}, {"variables": {"action": "x"}}, {"wait_for_trigger": [{"trigger": "event"}]}, {"stop": "done"}]),
        json!({"condition": "device", "device_id": "d", "domain": "lock", "type": "is_locked"}),
    ]
}

#[test]
fn a_script_that_opens_or_cannot_be_followed_asks_and_says_why() {
    let exempt = toml::from_str("exempt = ['script.night']").unwrap();
    for (step, reason) in opening_shapes() {
        let steps = json!([call("light.turn_on", "light.counter"), step]);
        assert_eq!(read(&steps, &Policy::default()), reason, "{step}");
        assert_eq!(read(&steps, &exempt), "runs", "{step}");
    }
}

#[test]
fn an_ordinary_script_runs() {
    for steps in harmless_shapes() {
        assert_eq!(read(&steps, &Policy::default()), "runs", "{steps}");
    }
}

#[test]
fn an_older_reading_or_none_vouches_for_nothing() {
    assert_eq!(verdict(home(), None, &Policy::default()), UNSEEN);
    let (mut home, id) = (home(), "script.night".into());
    home.layout.doubt(&id);
    assert_eq!(verdict(home.clone(), home.layout.contents.remove(&id), &Policy::default()), UNSEEN);
    let in_a_room = json!({"action": "switch.turn_on", "target": {"area_id": "kitchen"}});
    assert_eq!(verdict(home.clone(), Some(Steps::touches(&in_a_room, &home, false)), &Policy::default()), UNSEEN);
}

#[test]
fn nothing_asks_in_a_home_with_nothing_to_open() {
    let flat = || fixture::only(&[("script.night", "Night", "{}"), ("light.garage", "Garage Light", "{}")]);
    assert_eq!(verdict(flat(), None, &Policy::default()), "runs");
    assert_eq!(verdict(flat(), None, &toml::from_str("confirm = ['light.garage']").unwrap()), UNSEEN);
    let gate = fixture::only(&[("script.night", "Open the Gate", "{}")]);
    assert!(verdict(gate, None, &Policy::default()).starts_with("Should I"));
}

#[test]
fn what_the_settings_list_is_not_said_to_open() {
    let policy = toml::from_str("confirm = ['switch.coffee']").unwrap();
    assert_eq!(read(&call("switch.turn_on", "switch.coffee"), &policy), "That can change the coffee maker.");
}

#[test]
fn a_limited_room_runs_nothing_unseen() {
    let room =
        |access| Policy::default().in_room(toml::from_str::<Access>(access).unwrap().into(), Some("kitchen".into()));
    let lamp = call("light.turn_on", "light.counter");
    for access in ["own_area_only = true", "deny = ['lock.front']"] {
        assert_eq!(read(&lamp, &room(access)), "runs");
        for (step, _) in opening_shapes().into_iter().filter(|(_, reason)| *reason == OPENS) {
            assert_eq!(read(&json!([lamp, step]), &room(access)), "refused", "{step}");
        }
        for step in [json!({"event": "visitor"}), call("shell_command.buzz", "light.counter")] {
            assert_eq!(read(&json!([lamp, step]), &room(access)), "refused", "{step}");
        }
        assert_eq!(verdict(home(), None, &room(access)), "refused");
    }
}
