//! The rooms as devices of Home Assistant's own ESPHome integration.

use std::{
    io::{Read, Write},
    net::TcpStream,
};

use serde_json::{Value, json};

use crate::rig::{Bridge, Client, Device, Home, Pipeline, Reply, SoundCard, free_ports, speech, wait_until};

const KEY: &str = "AQIDBAUGBwgJCgsMDQ4PEBESExQVFhcYGRobHB0eHyA=";
const OTHER_KEY: &str = "ICEiIyQlJicoKSorLC0uLzAxMjM0NTY3ODk6Ozw9Pj8=";
const KITCHEN: &str = "assist_satellite.voice_kitchen_assist_satellite";
const STATE: &str = "sensor.voice_kitchen";
const MUTE: &str = "switch.voice_kitchen_mute";
const WAKE_WORD: &str = "select.voice_kitchen_wake_word";

fn action(service: &str, entity: &str, mut data: Value) -> Value {
    data["entity_id"] = entity.into();
    json!({"action": service, "data": data})
}

/// It announces, asks, does what the answer says, and then changes the room's controls.
fn automation() -> Value {
    let answers = json!([{"id": "yes", "sentences": ["yes [please]"]}, {"id": "no", "sentences": ["no"]}]);
    let question = json!({"question": "Some light?", "answers": answers, "preannounce": false});
    let mut ask = action("assist_satellite.ask_question", KITCHEN, question);
    ask["response_variable"] = "answer".into();
    let steps = json!([
        action("assist_satellite.announce", KITCHEN, json!({"message": "Unlock the front door."})),
        ask,
        {"if": "{{ answer.id == 'yes' }}", "then": [action("light.turn_on", "light.bedroom", json!({}))]},
        action("switch.turn_on", MUTE, json!({})),
        action("select.select_option", WAKE_WORD, json!({"option": "Alexa"})),
        action("number.set_value", "number.voice_kitchen_volume", json!({"value": 60})),
        action("number.set_value", "number.voice_kitchen_wake_word_sensitivity", json!({"value": 0.75})),
        action("text.set_value", "text.voice_kitchen_quiet_hours", json!({"value": "3:00-3:01"})),
    ]);
    json!({"id": "supper", "alias": "Supper", "triggers": [{"trigger": "event", "event_type": "supper"}], "actions": steps})
}

/// Sends this, and reads until the bridge hangs up.
fn is_hung_up_on(mut client: TcpStream, bytes: &[u8]) {
    client.write_all(bytes).unwrap();
    client.set_read_timeout(Some(std::time::Duration::from_secs(90))).unwrap();
    client.read_to_end(&mut Vec::new()).unwrap();
}

#[test]
fn home_assistant_adds_two_rooms_and_an_automation_uses_one() {
    let [yes, elsewhere] = ["Yes, please.", "Turn off the bedroom light."].map(speech);
    let (mut home, mut card, port) = (Home::demo(), SoundCard::new(), free_ports(3));
    home.configure("automations", [automation()]);
    let (wyoming, local, kitchen) = (port, port + 1, port + 2);
    let bridge = home.bridge().set("node.token", "for-nodes").set("wyoming.listen", format!("127.0.0.1:{wyoming}"));
    let bridge = bridge.set("esphome.listen", format!("127.0.0.1:{local}")).set("esphome.key", KEY);
    let bridge = bridge.append("[rooms.kitchen]\naccess.own_area_only = true\n");
    let running = bridge.run();
    let node = Bridge::alone().with_sound(&card).set("node.token", "for-nodes");
    let listening = node.start(&["node", &bridge.url(), "--area", "Kitchen"]);
    running.logged("the room Kitchen is an ESPHome device");

    let dial = || TcpStream::connect(("127.0.0.1", kitchen)).unwrap();
    let _stalling = dial();
    is_hung_up_on(dial(), b"\x01\xff\xff");
    assert_eq!(Device::add(&home, kitchen, OTHER_KEY).err().unwrap()["errors"]["base"], "invalid_psk");
    let _devices = [local, kitchen].map(|port| Device::add(&home, port, KEY).unwrap());
    for (entity, state) in
        [("sensor.voice_local", "idle"), (STATE, "idle"), (KITCHEN, "idle"), (WAKE_WORD, "Okay Nabu")]
    {
        home.reaches(entity, state);
    }
    home.has("binary_sensor.voice_kitchen_fault", "off").has("binary_sensor.voice_local_fault", "on");
    let pipeline = Pipeline::to(&home, wyoming).speaking();
    wait_until("the assistant can be chosen", || {
        home.attribute("select.voice_kitchen_assistant", "options").to_string().contains(Pipeline::SPEAKING)
    });
    home.call(
        "select.select_option",
        json!({"entity_id": "select.voice_kitchen_assistant", "option": Pipeline::SPEAKING}),
    );

    home.command(json!({"type": "fire_event", "event_type": "supper"}));
    home.reaches(STATE, "listening");
    card.play_now(&yes);
    home.reaches("text.voice_kitchen_quiet_hours", "03:00-03:01");
    home.reaches(STATE, "muted");
    listening.logged("now listening for alexa, with a sensitivity of 0.75");
    assert!(card.said("Unlock the front door."));
    home.has("light.bedroom", "on").has("lock.front_door", "locked").has("sensor.voice_local", "idle");

    drop(running);
    for entity in [STATE, KITCHEN, MUTE, "sensor.voice_local"] {
        home.reaches(entity, "unavailable");
    }
    let running = bridge.run();
    for (entity, state) in [("sensor.voice_local", "idle"), (STATE, "muted"), (KITCHEN, "idle"), (WAKE_WORD, "Alexa")] {
        home.reaches(entity, state);
    }
    home.has("number.voice_kitchen_volume", "60.0").has("text.voice_kitchen_quiet_hours", "03:00-03:01");
    let question = json!({"entity_id": KITCHEN, "question": "Tea?", "preannounce": false});
    let refusal = home
        .try_command(json!({"type": "call_service", "domain": "assist_satellite", "service": "ask_question",
        "service_data": question, "return_response": true}));
    assert_eq!(refusal["error"]["translation_key"], "no_answer", "{refusal}");

    home.call("switch.turn_off", json!({"entity_id": MUTE}));
    home.reaches(STATE, "idle");
    card.say(&["Alexa.", "Wake me up at seven."]);
    running.next_turn().heard("wake me up");
    wait_until("the alarm shows", || home.state("sensor.voice_kitchen_next_alarm").ends_with("07:00:00+00:00"));
    home.has("sensor.voice_local_next_alarm", "unknown");

    // The device is in no area, so only the room can have given the turn its limits.
    home.reaches(STATE, "idle");
    home.call(
        "assist_satellite.start_conversation",
        json!({"entity_id": KITCHEN, "start_message": "Yes?", "preannounce": false}),
    );
    home.reaches(STATE, "listening");
    card.play_now(&elsewhere);
    running.next_turn().is("refused").says("from this room");
    home.reaches(STATE, "speaking");

    // It reaches the room directly, and not once more as a satellite.
    let announced = || home.calls().iter().filter(|call| *call == "assist_satellite.announce").count();
    Client::of(&bridge).ask("announce that tea is ready").is("done");
    assert_eq!(announced(), 1);

    card.stop();
    home.reaches("binary_sensor.voice_kitchen_fault", "on");
    drop((listening, pipeline));
    home.reaches(STATE, "unavailable");

    // The console shows what was chosen on the device, and takes over even with the value that the setting had.
    let (api, own_word) = (Client::of(&bridge), "select.voice_local_wake_word");
    home.call("select.select_option", json!({"entity_id": own_word, "option": "Alexa"}));
    wait_until("the console shows the choice", || {
        let word = api.get("settings")["settings"][0].take();
        word["value"] == "alexa" && word["source"] == "home_assistant"
    });
    Reply::to(api.request("PATCH settings").json(&json!({"wake.word": "okay_nabu"}))).is(202);
    home.reaches(own_word, "Okay Nabu");
}

#[test]
fn a_machine_that_is_meant_to_have_no_sound_shows_no_fault() {
    let (home, port) = (Home::demo(), free_ports(1));
    let bridge = home.bridge().set("esphome.listen", format!("127.0.0.1:{port}")).set("esphome.key", KEY);
    let bridge = bridge.set("audio.input", "none").set("audio.output", "none");
    let running = bridge.run();
    running.logged("the room local is an ESPHome device");
    let _device = Device::add(&home, port, KEY).unwrap();
    home.reaches("binary_sensor.voice_local_fault", "off");
}

#[test]
fn nothing_is_served_without_a_key() {
    let home = Home::demo();
    let bridge = home.bridge().set("esphome.listen", format!("127.0.0.1:{}", free_ports(1)));
    let ended = bridge.exec(&["run"]);
    assert!(ended.status == Some(2) && ended.stderr.contains("without esphome.key"), "{ended:?}");
    bridge.set("esphome.key", "a password").exec(&["run"]).fails(2, "32 random bytes");
}
