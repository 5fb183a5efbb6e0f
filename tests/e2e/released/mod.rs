//! A data folder as release dc57322 left it, with everything still in the write-ahead log, opens whole.

use rusqlite::{Connection, config::DbConfig};
use serde_json::{Value, json};

use crate::{
    privacy::column,
    rig::{Bridge, Client, Home},
};

fn write_folder(bridge: &Bridge, url: &str) {
    std::fs::create_dir(bridge.path("data")).unwrap();
    let database = Connection::open(bridge.path("data/voice-bridge.db")).unwrap();
    database.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true).unwrap();
    database.execute_batch(include_str!("database-4.sql")).unwrap();
    drop(database);
    std::fs::remove_file(bridge.path("data/voice-bridge.db-shm")).unwrap();
    assert_eq!(bridge.path("data/voice-bridge.db").metadata().unwrap().len(), 4096);

    let entry = |area| json!({"aliases": [], "area": area, "device": null, "exposed": true, "wrapped_as": null});
    let area = json!({"name": "Scullery", "aliases": [], "floor_id": "ground", "temperature_entity_id": null,
        "humidity_entity_id": null});
    let layout = json!({
        "floors": {"ground": {"name": "Ground", "aliases": [], "level": null}},
        "areas": {"kitchen": area},
        "entries": {"light.kitchen": entry(Some("kitchen")), "light.floor_lamp": entry(None),
            "lock.front_door": entry(None), "lock.back_door": entry(None), "switch.coffee_maker": entry(None)},
        "devices": {},
        "contents": {},
    });
    let home = json!({"version": 1, "token_hash": "0000000000000000", "url": url, "admin": true, "layout": layout});
    bridge.file("data/home.json", home.to_string().as_bytes());
    bridge.file("data/controls.json", br#"{"cleared_ms":0,"enabled":true,"learning":true,"privacy":"minimal"}"#);
}

fn each(list: &Value, key: &str) -> Value {
    list.as_array().unwrap().iter().map(|row| row[key].clone()).collect()
}

#[test]
fn the_folder_of_dc57322_opens_whole() {
    let home = Home::demo();
    // Over REST, the areas' old names can come only from the folder.
    let bridge = home.bridge().set("home_assistant.transport", "rest");
    write_folder(&bridge, home.url());
    let (_running, api) = (bridge.run(), Client::of(&bridge));
    // It is due, and had its yes before the upgrade.
    home.reaches("lock.front_door", "unlocked");

    assert_eq!(api.get("turns/01a000000000000000000001")["reply"], "The porch light is on.");
    assert_eq!(each(&api.get("missed")["missed"], "times"), json!([2]));
    let (controls, schedule) = (api.get("controls"), api.get("schedule"));
    assert_eq!((&controls["privacy"], &controls["learning"]), (&json!("minimal"), &json!(true)));
    let timers = &schedule["timers"];
    assert_eq!((each(timers, "name"), each(timers, "paused")), (json!(["brisket", null]), json!([true, false])));
    assert!(
        timers[0]["left_ms"] == 600_000 && (3_000_000..=3_600_000).contains(&timers[1]["left_ms"].as_u64().unwrap())
    );
    let delayed = each(&schedule["delayed"], "description").to_string();
    assert!(delayed.contains("25") && delayed.contains("back door"), "{delayed}");

    for sentence in
        ["turn on old faithful", "turn on the scullery lights", "turn off the galley lights", "rise and shine"]
    {
        api.ask(sentence).done("verified");
    }
    api.ask("remind me in 2 hours to baste the brisket").is("scheduled");
    assert_eq!(each(&api.get("schedule")["reminders"], "text"), json!(["baste the brisket"]));
    let rest = "SELECT CAST(dollars AS TEXT) FROM spending UNION ALL SELECT translated FROM phrases";
    assert_eq!(column(&bridge, rest), ["0.25", "Okej."]);
    let health = api.get("/health");
    assert!(health["parts"].as_array().unwrap().iter().any(|it| it["part"] == "storage" && it["state"] == "ok"));
}
