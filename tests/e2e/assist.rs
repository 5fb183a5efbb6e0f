//! Home Assistant's own satellites, through a pipeline that has the bridge for its ears and its agent.

use std::{io::Write, net::TcpStream};

use serde_json::json;

use crate::rig::{Home, Pipeline, free_address};

#[test]
fn a_pipeline_hears_acts_confirms_and_keeps_timers_on_its_device() {
    let mut home = Home::demo();
    let devices = json!([{"id": "desk_lamp", "name": "Desk Lamp", "area": "office"},
        {"id": "near", "name": "Near", "area": "kitchen"}, {"id": "far", "name": "Far", "area": "bedroom"}]);
    home.configure("devices", devices).put(json!({"id": "timer_list.near", "name": "Timers", "device": "near"}));
    let address = free_address();
    let port = address.rsplit_once(':').unwrap().1.parse().unwrap();
    let bridge = home.bridge().set("wyoming.listen", address);
    let running = bridge.run();
    running.logged("serving Wyoming");
    let pipeline = Pipeline::to(&home, port);

    // These end their own connections, and the pipeline goes on.
    let endless = "{\"type\":\"audio-chunk\",\"payload_length\":99999999999}\n";
    for (bytes, reason) in [("GET / HTTP/1.1\r\n", "does not speak"), (endless, "too large")] {
        let mut stream = TcpStream::connect(("127.0.0.1", port)).unwrap();
        stream.write_all(bytes.as_bytes()).unwrap();
        running.logged(reason);
    }

    assert_eq!(pipeline.say_to("Near", "Turn on the lights."), ("The kitchen light is on.".into(), false));
    home.has("light.kitchen", "on").has("light.bedroom", "off");

    assert_eq!(pipeline.type_on("Near", "turn off the bedroom fan").0, "The bedroom fan is already off.");
    assert_eq!(pipeline.type_on("Far", "Turn off the bedroom fan.").0, "", "the same words at once are one turn");

    // Text may come from any speech-to-text, so a bare yes in it counts for nothing.
    assert!(pipeline.type_on("Near", "unlock the front door").0.contains("Yes, I confirm"));
    assert!(pipeline.type_on("Far", "yes, I confirm").0.contains("Nothing is waiting"));
    assert!(pipeline.type_on("Near", "Yes.").1);
    home.has("lock.front_door", "locked");
    assert!(pipeline.type_on("Near", "Yes, I confirm.").0.contains("unlocked"));
    home.has("lock.front_door", "unlocked").call("lock.lock", json!({"entity_id": "lock.front_door"}));
    home.reaches("lock.front_door", "locked");

    let asked = pipeline.say_to("Near", "Please unlock the front door.");
    assert_eq!(asked, ("Should I unlock the front door?".into(), true));
    assert!(pipeline.say_to("Near", "Okay.").1);
    assert!(pipeline.say_to("Near", "Yes, please.").0.contains("unlocked"));
    home.has("lock.front_door", "unlocked");

    let timers = || {
        let ask = json!({"type": "call_service", "domain": "timer_list", "service": "get_timers",
            "service_data": {"entity_id": "timer_list.near"}, "return_response": true});
        home.command(ask)["response"]["timer_list.near"]["timers"][0].take()
    };
    pipeline.type_on("Near", "set a pasta timer for 10 minutes");
    assert_eq!((&timers()["name"], &timers()["created_duration"]), (&json!("pasta"), &json!(600.0)));
    pipeline.type_on("Near", "add 5 minutes to the timer");
    pipeline.type_on("Near", "pause the timer");
    assert_eq!((&timers()["status"], &timers()["total_duration"]), (&json!("paused"), &json!(900.0)));
    assert!(pipeline.type_on("Near", "how much time is left").0.contains("minutes"));
    pipeline.type_on("Near", "cancel the pasta timer");
    assert_eq!(timers()["status"], "cancelled");
}
