//! Timers and announcements on Home Assistant's own satellites and phones.

use serde_json::json;

use crate::rig::{Client, Home, Pipeline, free_address, wait_until};

#[test]
fn timers_and_announcements_sound_on_the_device_or_the_reply_says_that_nothing_can() {
    let mut home = Home::demo();
    let devices = json!([{"id": "desk_lamp", "name": "Desk Lamp", "area": "office"}, {"id": "phone", "name": "Phone"},
        {"id": "puck", "name": "Puck", "area": "kitchen"}, {"id": "mute", "name": "Mute", "area": "bedroom"}]);
    home.configure("devices", devices);
    home.put(json!({"id": "assist_satellite.puck", "name": "Puck", "device": "puck", "exposed": false}));
    home.put(json!({"id": "notify.phone", "name": "Phone", "device": "phone", "exposed": false}));
    let address = free_address();
    let port = address.rsplit_once(':').unwrap().1.parse().unwrap();
    let bridge = home.bridge().set("wyoming.listen", address);
    let _running = bridge.run();
    let pipeline = Pipeline::to(&home, port);
    let reply = |device, text| pipeline.type_on(device, text).0;
    let says = |entity, words: &str| {
        wait_until(words, || home.attribute(entity, "said").as_str().is_some_and(|said| said.contains(words)));
    };

    assert!(reply("Mute", "set a timer for 5 minutes").contains("nothing would be heard"));
    assert!(reply("Mute", "announce in the office that it is late").contains("nothing would be heard"));
    reply("Puck", "set an egg timer for 1 second");
    says("assist_satellite.puck", "egg timer is done");
    reply("Phone", "set a tea timer for 1 second");
    says("notify.phone", "tea timer is done");
    assert_eq!(reply("Phone", "announce that dinner is ready"), "I'm announcing it.");
    says("assist_satellite.puck", "inner is ready");
    says("notify.phone", "inner is ready");
    assert!(home.attribute("assist_satellite.puck", "source").as_str().unwrap().contains("-stream-"));
    reply("Puck", "tell them I'm coming");
    says("notify.phone", "m coming");
    home.fault("assist_satellite.puck", "unavailable");
    assert!(reply("Mute", "announce that supper is ready").contains("nothing would be heard"));

    // From here on each device can ring for Assist's own timers, as a Wyoming satellite and the phone app can.
    home.call("demo_home.restore", json!({}));
    let timer = || {
        let ask =
            json!({"type": "call_service", "domain": "demo_home", "service": "snapshot", "return_response": true});
        home.command(ask)["response"]["hidden"]["timer of 600 s"].take()
    };
    reply("Mute", "set a pasta timer for 10 minutes");
    reply("Mute", "add 5 minutes to the timer");
    assert!(reply("Mute", "pause the timer").contains("paused"));
    assert_eq!((&timer()["name"], &timer()["state"]), (&json!("pasta"), &json!("paused")));
    assert!(timer()["seconds_left"].as_u64() > Some(600));
    bridge.ask("how long on the pasta").says("pasta timer is paused");
    assert!(reply("Mute", "cancel the pasta timer").contains("cancelled"));
    assert!(timer().is_null());

    reply("Puck", "set a rice timer for 10 minutes");
    assert!(reply("Puck", "make it 20").contains("20 minutes"));
    assert_eq!(Client::of(&bridge).get("schedule")["timers"], json!([]));
    drop(pipeline);
    home.stop();
    home.start();
    wait_until("the bridge takes it over", || Client::of(&bridge).get("schedule")["timers"][0]["name"] == "rice");
    assert!(Client::of(&bridge).get("schedule")["timers"][1].is_null(), "a cancelled timer stays cancelled");
}
