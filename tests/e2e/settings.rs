//! Settings changed in a running bridge, which restarts in place. `config::saved_tests` has what may be set.

use serde_json::{Value, json};

use crate::{
    console::Browser,
    rig::{Bridge, Client, Home, Reply, SoundCard, free_address, speech, wait_until},
};

/// With a second device, which is listed and cannot be opened.
fn with_devices(bridge: Bridge, card: &SoundCard) -> Bridge {
    let (usual, nowhere) = (std::fs::read_to_string(card.alsa_config()).unwrap(), bridge.path("no-socket"));
    let unplugged =
        format!("pcm.unplugged {{ type pulse server \"unix:{}\" hint.description Gone }}", nowhere.display());
    let devices = bridge.file("devices.conf", (usual + &unplugged).as_bytes());
    bridge.with_sound(card).env("ALSA_CONFIG_PATH", devices)
}

fn change(api: &Client, changes: Value) -> Reply {
    Reply::to(api.request("PATCH settings").json(&changes))
}

/// The settings, once the change under way has been kept or given up.
fn settled(api: &Client) -> Value {
    let mut shown = Value::Null;
    wait_until("the change has ended", || {
        shown = Reply::if_any(api.request("GET settings")).map(|reply| reply.body).unwrap_or_default();
        shown["stage"] == "ready"
    });
    shown
}

fn value<'a>(shown: &'a Value, name: &str) -> &'a Value {
    &shown["settings"].as_array().unwrap().iter().find(|own| own["name"] == name).unwrap()["value"]
}

#[test]
fn an_owner_changes_the_wake_word_in_the_console_and_is_heard_with_it() {
    let (home, card, sound) = (Home::demo(), SoundCard::new(), speech("Lock the back door."));
    let browser = Browser::start("settings.js", &home, with_devices(home.bridge(), &card), &[]);
    browser.reaches("testing the microphone");
    let testing = std::thread::spawn(move || {
        browser.reaches("tested the microphone");
        browser
    });
    while !testing.is_finished() {
        card.play_now(&sound);
    }
    let browser = testing.join().unwrap();
    browser.reaches("waiting for the new wake word");
    home.is_untouched();
    card.say(&["Alexa.", "Lock the back door."]);
    browser.passes();
    home.has("lock.back_door", "locked");
}

#[test]
fn a_change_is_checked_waits_for_a_ringing_timer_and_is_kept_only_if_the_bridge_comes_up() {
    let (home, card) = (Home::demo(), SoundCard::new());
    let bridge = with_devices(home.bridge(), &card).env("HA_URL", "").env("HA_TOKEN", "");
    let bridge = bridge.set("home_assistant.url", home.url()).set("home_assistant.token", home.token());
    let (running, api) = (bridge.run(), Client::of(&bridge));

    let nobody = format!("http://{}", free_address());
    change(&api, json!({"server.token": "mine"})).refuses(422, "cannot be set in the console");
    change(&api, json!({"audio.output": "absent"})).refuses(422, "cannot be absent here");
    change(&api, json!({"speech.voice": "nobody"})).refuses(422, "no voice nobody");
    change(&api, json!({"home_assistant.url": nobody})).refuses(422, "only together");
    change(&api, json!({"home_assistant.url": nobody, "home_assistant.token": "a"})).refuses(422, &nobody);
    change(&api, json!({"claude.base_url": nobody, "claude.api_key": "a"})).refuses(422, "Claude");

    change(&api, json!({"audio.output": "unplugged", "room.area": "Kitchen"})).is(202);
    let shown = settled(&api);
    assert!(shown["failure"]["error"].as_str().unwrap().contains("cannot open the speaker"), "{shown}");
    assert_eq!(value(&shown, "room.area"), "Living Room");
    assert!(!bridge.path("data/settings.json").exists());

    bridge.wait_for_health(200);
    api.post("turns", json!({"text": "set a timer for 1 second", "area": "Living Room"})).turn().is("scheduled");
    wait_until("the timer rings", || api.get("rooms")["rooms"][0]["state"] == "speaking");
    let token = home.non_admin_token();
    change(&api, json!({"room.access.deny": ["light.*"], "home_assistant.token": token})).is(202);
    change(&api, json!({})).refuses(409, "under way");
    // Three times as long as a quiet bridge waits.
    std::thread::sleep(std::time::Duration::from_secs(3));
    wait_until("the restart waits", || api.get("settings")["stage"] == "waiting");
    api.call(&format!("DELETE schedule/timers/{}", api.get("schedule")["timers"][0]["id"])).is(204);
    let shown = settled(&api);
    assert_eq!((&shown["failure"], value(&shown, "home_assistant.token")), (&Value::Null, &json!(true)));
    bridge.ask("turn on the kitchen light").is("refused");
    assert!(bridge.exec(&["doctor", "settings"]).stdout.contains("room.access.deny"));

    // A restart that has been asked for must not outlive a stop.
    change(&api, json!({})).is(202);
    running.signal("TERM");
    let ended = running.finish();
    assert!(!format!("{shown}{ended:?}").contains(token));
}
