//! `backup` and `restore`, beside a running bridge: as commands, through the API and in the console.

use std::{
    collections::BTreeSet,
    os::unix::fs::PermissionsExt,
    process::Command,
    sync::{
        Mutex,
        atomic::{AtomicBool, Ordering},
    },
};

use serde_json::{Value, json};

use crate::{
    console::Browser,
    rig::{Bridge, Client, Home, Process, Reply, wait_until},
};

fn turn_ids(api: &Client) -> BTreeSet<String> {
    let (mut ids, mut query) = (BTreeSet::new(), String::new());
    loop {
        let page = api.get(&format!("turns?limit=200{query}"));
        ids.extend(page["turns"].as_array().unwrap().iter().map(|turn| turn["id"].to_string()));
        let Some(next) = page["next"].as_str() else { return ids };
        query = format!("&before={next}");
    }
}

/// What each timer, alarm and command is, without its id and its times.
fn promises(api: &Client) -> Vec<String> {
    let schedule = api.get("schedule");
    let rows = ["timers", "reminders", "repeating", "delayed"].map(|kind| schedule[kind].as_array().unwrap());
    assert!(rows.iter().all(|rows| rows.len() == 1), "{schedule}");
    rows.map(|rows| json!(["name", "text", "repeats", "plan"].map(|key| &rows[0][key])).to_string()).into()
}

#[test]
fn a_backup_taken_under_load_restores_every_lesson_alarm_job_and_turn_on_a_fresh_machine() {
    let home = Home::demo();
    let old = home.bridge().set("room.area", "Kitchen").set("node.token", "only-for-nodes");
    let mut talk = old.converse();
    for promise in [
        "set a pasta timer for an hour",
        "remind me in two hours to feed the cat",
        "turn off the porch light every day at 7 pm",
        "turn on the kitchen light in an hour",
    ] {
        talk.say(promise).is("scheduled");
    }
    let (running, api) = (old.run(), Client::of(&old));
    let file = old.path("backup.zip").display().to_string();
    let (acknowledged, is_done) = (Mutex::new((BTreeSet::new(), BTreeSet::new())), AtomicBool::new(false));
    let so_far = || acknowledged.lock().unwrap().clone();
    let (turns, lessons) = std::thread::scope(|scope| {
        for client in 0..3 {
            let (api, acknowledged, is_done) = (&api, &acknowledged, &is_done);
            scope.spawn(move || {
                for round in (0..500).take_while(|_| !is_done.load(Ordering::Relaxed)) {
                    let turn = api.ask("is the porch light on").0["id"].to_string();
                    acknowledged.lock().unwrap().0.insert(turn);
                    if round < 20 {
                        let lesson = json!({"phrase": format!("abracadabra {client} {round}"), "means": "turn on the desk lamp"});
                        let lesson = api.post("lessons", lesson).is(201).body["phrase"].to_string();
                        acknowledged.lock().unwrap().1.insert(lesson);
                    }
                }
            });
        }
        wait_until("there is something to keep", || so_far().0.len() >= 15);
        let (before, ended) = (so_far(), old.exec(&["backup", &file]));
        is_done.store(true, Ordering::Relaxed);
        assert_eq!(ended.status, Some(0), "{ended:?}");
        before
    });
    let promised = promises(&api);
    drop(running);
    assert_eq!(old.path("backup.zip").metadata().unwrap().permissions().mode() & 0o777, 0o600);

    // It has neither settings nor data.
    let new = home.bridge();
    let restore = || {
        let mut restore = Command::new(env!("CARGO_BIN_EXE_voice-bridge"));
        restore.env_clear().env("HOME", new.path("home")).env("VOICE_BRIDGE_DATA_DIR", new.path("data"));
        restore
    };
    let by_variables =
        Process::run(restore().args(["--json", "restore", &file, "--dry-run"]).env("HA_URL", "ha.invalid"));
    assert!(by_variables.contains("config.restored.toml"), "{by_variables}");
    Process::run(restore().args(["restore", &file]));
    let settings = std::fs::read_to_string(new.path("home/.config/voice-bridge/config.toml")).unwrap();
    assert!(settings.contains("Kitchen") && !settings.contains("only-for-nodes"), "{settings}");

    let (_running, new_api) = (new.run(), Client::of(&new));
    assert!(new_api.token != api.token && turns.is_subset(&turn_ids(&new_api)));
    let taught = new_api.get("lessons")["lessons"].as_array().unwrap().clone();
    assert!(lessons.is_subset(&taught.iter().map(|lesson| lesson["phrase"].to_string()).collect()));
    assert_eq!(promises(&new_api), promised);
    home.has("light.kitchen", "off");

    // Once more, while it runs: a lesson is back in force, and nothing is there twice.
    let phrase = taught[0]["phrase"].as_str().unwrap();
    new_api.call(&format!("DELETE lessons/{}", taught[0]["id"])).is(204);
    assert_eq!(new.exec(&["restore", &file]).status, Some(0));
    let ask = || Reply::if_any(new_api.request("POST turns").json(&json!({"text": phrase})));
    wait_until("the lesson works", || ask().is_ok_and(|reply| reply.body["outcome"] == "done"));
    assert_eq!(promises(&new_api), promised);

    let whole = std::fs::read(&file).unwrap();
    let cut = new.file("cut.zip", &whole[..whole.len() / 2]);
    new.exec(&["restore", &cut]).fails(1, "damaged");
    let upload = new_api.request("POST restore").header("content-type", "application/zip");
    Reply::to(upload.body(std::fs::read(cut).unwrap())).refuses(422, "damaged");
    assert_eq!(new_api.get("lessons")["lessons"], Value::from(taught));
}

#[test]
fn a_running_bridge_takes_on_the_restored_settings() {
    let home = Home::demo();
    let (old, new) = (home.bridge(), home.bridge());
    old.ask("is the porch light on");
    old.file("data/settings.json", br#"{"understand.language": {"value": "de", "replaces": null}}"#);
    let file = old.path("backup.zip").display().to_string();
    assert_eq!(old.exec(&["backup", &file]).status, Some(0));

    let (_running, api) = (new.run(), Client::of(&new));
    assert_eq!(api.get("sentences")["language"], "en");
    assert!(new.exec(&["restore", &file]).stdout.contains("starts afresh"));
    let examples = || Reply::if_any(api.request("GET sentences"));
    wait_until("it speaks German", || examples().is_ok_and(|reply| reply.body["language"] == "de"));
}

#[test]
fn a_backup_is_never_written_over_another_kind_of_file() {
    let bridge = Bridge::alone();
    bridge.exec(&["backup", &bridge.file("notes.txt", b"mine")]).fails(2, "is no backup");
    assert_eq!(std::fs::read(bridge.path("notes.txt")).unwrap(), b"mine");
}

#[test]
fn the_console_downloads_a_backup_and_restores_it() {
    let home = Home::demo();
    Browser::start("backup.js", &home, home.bridge(), &[]).passes();
}
