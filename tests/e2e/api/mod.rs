//! The HTTP API of a running bridge, used as a phone, an automation and the console use it.

mod crashes;
mod refusals;

use serde_json::{Value, json};

use crate::rig::{Client, Home, Process, Reply, SoundCard, Turn, script, speech, wait_until};

#[test]
fn turns_are_awaited_polled_followed_retried_and_counted() {
    let (home, recording) = (Home::demo(), std::fs::read(speech("Turn on the kitchen light.")).unwrap());
    let bridge = home.bridge();
    let (running, api) = (bridge.run(), Client::of(&bridge));
    let mut events = api.follow("");

    let spoken = |path| Reply::to(api.request(path).header("content-type", "audio/wav").body(recording.clone())).turn();
    spoken("POST turns?dry_run=true&area=lounge").is("planned").heard("kitchen light");
    assert_eq!(events.next("turn")["area"], "Living Room");
    home.is_untouched();

    let accepted = api.post("turns?wait=false", json!({"text": "turn on the lights", "area": "Kitchen"})).is(202);
    let followed = Turn(events.next("turn"));
    assert_eq!(followed.done("verified").0["id"], accepted.body["id"]);
    assert_eq!(api.get(accepted.headers["location"].to_str().unwrap())["reply"], followed.0["reply"]);

    // Three at once, while the first is still running.
    home.fault("switch.coffee_maker", "slow");
    let keyed = |text| Reply::to(api.request("POST turns").header("idempotency-key", "a").json(&json!({"text": text})));
    let retries = std::thread::scope(|threads| {
        [(); 3].map(|()| threads.spawn(|| keyed("turn on the coffee maker"))).map(|retry| retry.join().unwrap().turn())
    });
    assert!(retries.iter().all(|turn| turn.done("verified").0["id"] == retries[0].0["id"]));
    keyed("turn off the coffee maker").refuses(409, "another request");
    assert_eq!(home.calls(), ["light.turn_on", "switch.turn_on"]);

    let said_in = |conversation, text| api.post("turns", json!({"text": text, "conversation": conversation})).turn();
    api.ask("unlock the front door").is("confirm");
    api.ask("yes").is("not_understood");
    said_in("mine", "unlock the front door").is("confirm");
    said_in("yours", "yes").is("not_understood");
    said_in("mine", "yes").done("verified");

    let metrics = api.get("/metrics");
    for line in [
        "turns_total{outcome=\"confirm\"} 2",
        "understood_total{by=\"rules\"} ",
        "stage_seconds_count{stage=\"transcribe\"} 1",
        "part_up{part=\"microphone\"} 0",
        "dropped_audio_seconds_total 0",
        "claude_cost_usd_total 0",
    ] {
        assert!(metrics.as_str().unwrap().contains(&format!("\nvoice_bridge_{line}")), "no {line} in {metrics}");
    }

    let first = api.get("turns?limit=5");
    let rest = api.get(&format!("turns?before={}", first["next"].as_str().unwrap()));
    assert_eq!((&first["turns"][0]["text"], &rest["turns"][1]["id"]), (&json!("yes"), &accepted.body["id"]));
    assert_eq!((rest["turns"].as_array().unwrap().len(), &rest["next"]), (3, &Value::Null));
    api.call("DELETE turns").is(204);
    assert_eq!(api.get("turns")["turns"], json!([]));

    running.signal("TERM");
    let ended = running.finish();
    assert!(ended.stderr.contains("voice-bridge token") && !format!("{ended:?}").contains(&api.token));
    assert_eq!(ended.status, Some(0));
}

#[test]
fn a_room_listens_and_speaks_on_request_and_no_client_can_say_yes_for_it() {
    let question = "Unlock the front door.";
    speech(question);
    let (home, card) = (Home::demo(), SoundCard::new());
    let bridge = home.bridge().with_sound(&card).env("VOICE_BRIDGE_API_TOKEN", "sesame");
    let (_running, api) = (bridge.run(), Client::of(&bridge));
    assert_eq!(api.token, "sesame");

    let mut events = api.follow("?levels=true");
    api.call("POST rooms/attic/listen").refuses(404, "no room called attic");
    api.post("rooms/living room/say", json!({"text": "Dinner is ready in the kitchen, everyone."})).is(204);
    assert!(card.said("Dinner is ready in the kitchen, everyone."));
    wait_until("the room is idle", || api.get("rooms")["rooms"][0]["state"] == "idle");

    api.call("POST rooms/local/listen").is(204);
    assert_eq!(events.next("wake")["room"], "local");
    card.say(&[question]);
    wait_until("the level rises", || events.next("levels")["rooms"][0]["level"].as_f64().unwrap() > 0.2);
    Turn(events.next("turn")).is("confirm");
    for conversation in ["room local", "local", ""] {
        api.post("turns", json!({"text": "yes", "conversation": conversation})).turn().is("not_understood");
    }
    home.is_untouched();
}

#[test]
fn the_home_its_sentences_its_schedule_and_its_lessons_are_served() {
    let home = Home::demo();
    let bridge = home.bridge();
    let (_running, api) = (bridge.run(), Client::of(&bridge));

    api.knows_it_cannot_ring();
    let (entities, topics) = (api.get("home")["entities"].take(), api.get("sentences")["topics"].take());
    let kitchen = json!({"id": "light.kitchen", "name": "Kitchen Light", "area": "Kitchen"});
    assert!(entities.as_array().unwrap().contains(&kitchen));
    assert!(!format!("{entities}{topics}").contains("Aquarium"));
    let sentences: Vec<_> =
        topics.as_array().unwrap().iter().flat_map(|it| it["sentences"].as_array().unwrap()).collect();
    assert!(sentences.len() >= 25 && sentences.contains(&&json!("Make the Floor Lamp blue")), "{topics}");
    assert!(!topics.to_string().contains("Cancel the timer"), "{topics}");

    api.ask("set a pasta timer for 9 minutes").is("scheduled");
    api.ask("turn off the porch light in ten minutes").is("scheduled");
    let schedule = api.get("schedule");
    assert_eq!(schedule["timers"][0]["length_ms"], 540_000);
    assert_eq!(schedule["delayed"][0]["description"], "turn off the porch light");
    for kind in ["timers", "delayed"] {
        let route = format!("DELETE schedule/{kind}/{}", schedule[kind][0]["id"]);
        api.call(&route).is(204);
        api.call(&route).refuses(404, "no such");
    }
    let schedule = api.get("schedule");
    assert_eq!((&schedule["timers"], &schedule["delayed"]), (&json!([]), &json!([])));

    api.post("lessons", json!({"phrase": "bubbler", "entity": "switch.aquarium_pump"})).refuses(422, "aquarium");
    let lesson = api.post("lessons", json!({"phrase": "beacon", "entity": "light.porch"})).is(201).body;
    assert_eq!(api.get("lessons")["lessons"], json!([lesson]));
    api.ask("turn off the beacon").done("verified");
    api.call(&format!("DELETE lessons/{}", lesson["id"])).is(204);
    api.ask("turn on the beacon").says("can't find");
    assert_eq!(api.get("controls"), json!({"enabled": true, "learning": false, "privacy": "standard"}));
}

#[test]
fn every_example_works_when_it_is_said_in_each_language() {
    let mut home = Home::demo();
    for (language, at_least) in [("en", 28), ("de", 8), ("es", 8), ("fr", 8), ("it", 8), ("nl", 8)] {
        let bridge = home.bridge().set("understand.language", language);
        // Examples need no speech model, which is the last thing to load.
        let running = bridge.start(&["run"]);
        running.logged("the console is at");
        let api = Client::of(&bridge);
        wait_until("the home is synced", || api.get("sentences")["obstacle"].is_null());
        api.knows_it_cannot_ring();
        let topics = api.get("sentences")["topics"].take();
        let sentences: Vec<_> =
            topics.as_array().unwrap().iter().flat_map(|it| it["sentences"].as_array().unwrap()).collect();
        println!("{language}: {sentences:?}");
        assert!(sentences.len() >= at_least, "{topics}");
        for sentence in sentences {
            let turn = api.post("turns", json!({"text": sentence})).turn();
            assert!(["done", "answered", "scheduled", "confirm"].contains(&turn.outcome()), "{}", turn.0);
            assert_eq!(turn.0["understood_by"] == "rules", language == "en", "{}", turn.0);
        }
    }
    home.describe(json!({"entities": [{"id": "light.hidden", "name": "Hidden", "exposed": false}]}));
    let bridge = home.bridge();
    let (_running, api) = (bridge.run(), Client::of(&bridge));
    assert_eq!(api.get("sentences")["obstacle"], "nothing_exposed");
}

#[test]
fn schemathesis_finds_no_server_error_and_no_departure_from_the_description() {
    let home = Home::demo();
    let bridge = home.bridge().env("VOICE_BRIDGE_API_TOKEN", "sesame");
    let (_running, api) = (bridge.run(), Client::of(&bridge));
    // So that there is something in each list.
    api.ask("set a timer for an hour").is("scheduled");
    api.ask("turn off the porch light in an hour").is("scheduled");
    api.post("lessons", json!({"phrase": "beacon", "entity": "light.porch"})).is(201);

    let mut run = script("schemathesis");
    run.current_dir(bridge.path("")).env("NO_PROXY", "*").env("no_proxy", "*");
    run.args(["run", &format!("http://{}/api/v1/openapi.json", api.address), "--checks=all"]);
    Process::run(run.args(["--header", "Authorization: Bearer sesame"]));
}
