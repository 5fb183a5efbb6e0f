//! Timers, delayed commands and broadcasts, which `ask` stores and `run` acts on.

use serde_json::json;

use crate::{
    privacy::Bus,
    rig::{Bridge, Client, Home, SoundCard, wait_until},
};

/// Brings everything in the bridge's schedule this much nearer, as if the time had passed.
fn pass_minutes(bridge: &Bridge, minutes: i64) {
    let database = rusqlite::Connection::open(bridge.path("data/voice-bridge.db")).unwrap();
    for table in ["jobs", "timers"] {
        database.execute(&format!("UPDATE {table} SET due_ms = due_ms - ?"), [minutes * 60_000]).unwrap();
    }
}

#[test]
fn timers_are_listed_changed_and_cancelled_across_processes() {
    let home = Home::demo();
    let bridge = home.bridge();
    bridge.ask("set a pasta timer for 30 minutes").is("scheduled");
    bridge.ask("set an egg timer for 50 minutes").is("scheduled");
    bridge.ask("how much time is left").is("answered").says("pasta").says("egg");
    bridge.ask("add 2 hours to the egg timer").is("done").says("2 hours");

    let mut talk = bridge.converse();
    talk.say("cancel the timer").is("clarify");
    talk.say("the pasta one").is("done").says("pasta");
    talk.say("cancel the timer").is("done").says("egg");
    talk.say("timer status").says("no timers");
}

#[test]
fn a_timer_is_set_with_home_assistant_away_and_rings_through_a_kill_until_it_is_cancelled() {
    let (home, card) = (Home::demo(), SoundCard::new());
    let bridge = home.bridge().env("HA_URL", format!("http://{}", crate::rig::free_address()));
    bridge.ask("set an egg timer for 1 hour").is("scheduled");
    bridge.ask("cancel the egg timer").is("done");
    bridge.ask("set a pasta timer for 2 seconds").is("scheduled");
    bridge.exec(&["ask", "turn on the porch light"]).fails(1, "Home Assistant");

    let (bridge, bus) = (bridge.env("HA_URL", home.url()), Bus::of(&home));
    let running = bridge.run();
    bus.next("voice_bridge_timer_finished");
    running.signal("KILL");
    running.finish();
    let bridge = bridge.with_sound(&card);
    let _running = bridge.run();
    assert!(card.said("The pasta timer is done."));
    bridge.ask("stop the timer").is("done").says("pasta");
    assert_eq!(Client::of(&bridge).get("schedule")["timers"], json!([]));
}

#[test]
fn a_cancelled_command_never_runs_and_another_does() {
    let home = Home::demo();
    let bridge = home.bridge();
    let running = bridge.run();
    bridge.ask("turn off the porch light in 5 minutes").is("scheduled");
    bridge.ask("turn on the kitchen light in 6 minutes").is("scheduled");
    bridge.ask("what's scheduled").is("answered").says("porch light").says("kitchen light");
    let mut talk = bridge.converse();
    talk.say("cancel the scheduled command").is("clarify");
    talk.say("the porch light").is("done");
    home.is_untouched();

    pass_minutes(&bridge, 6);
    running.next_turn().done("verified").says("kitchen light");
    assert_eq!(home.calls(), ["light.turn_on"]);
}

#[test]
fn a_ten_minute_command_survives_a_kill_and_runs_once() {
    let home = Home::demo();
    let bridge = home.bridge();
    let kill = |running: crate::rig::Process| {
        running.signal("KILL");
        assert_eq!(running.finish().status, None);
    };
    let running = bridge.run();
    bridge.ask("turn on the coffee maker in ten minutes").is("scheduled");
    kill(running);

    let running = bridge.run();
    bridge.ask("what's scheduled").says("coffee maker");
    home.is_untouched();
    pass_minutes(&bridge, 10);
    running.next_turn().done("verified").says("coffee maker");
    // Each of these shows that the schedule has got past the first.
    bridge.ask("turn on the kitchen light in 1 second").is("scheduled");
    running.next_turn().says("kitchen light");
    kill(running);

    let _running = bridge.run();
    bridge.ask("close the living room blinds in 1 second").is("scheduled");
    home.reaches("cover.living_room_blinds", "closed");
    assert_eq!(home.calls().iter().filter(|call| *call == "switch.turn_on").count(), 1);
}

#[test]
fn a_long_overdue_start_is_reported_and_an_ending_still_runs() {
    let home = Home::demo();
    let (bridge, bus) = (home.bridge(), Bus::of(&home));
    let ended = bridge.exec(&["ask", "turn on the coffee maker in ten minutes"]);
    assert!(ended.stderr.contains("no `voice-bridge run` is up"), "{ended:?}");
    bridge.ask("lock the back door in 20 minutes").is("scheduled");
    bridge.ask("set the floor lamp to 20 percent").is("done");
    bridge.ask("set the floor lamp to 90 percent for 30 minutes").is("done");
    pass_minutes(&bridge, 180);
    let running = bridge.run();
    running.next_turn().is("failed").says("overdue").says("coffee maker");
    for _ending in ["lock", "brightness"] {
        running.next_turn().done("verified");
    }
    let missed = bus.next("voice_bridge_command_missed");
    assert_eq!((&missed["reason"], &missed["entities"]), (&json!("too_late"), &json!(["switch.coffee_maker"])));
    home.has("lock.back_door", "locked").has("switch.coffee_maker", "off");
    assert!(home.attribute("light.floor_lamp", "brightness").as_u64().is_some_and(|level| level < 60));
}

#[test]
fn a_late_ending_spares_what_someone_has_switched_since_and_nothing_else() {
    let home = Home::demo();
    let bridge = home.bridge();
    for device in ["coffee maker", "kitchen light", "garage light"] {
        bridge.ask(&format!("turn on the {device} for 1 minute")).is("done");
    }
    pass_minutes(&bridge, 5);
    // As on the device itself, which only history shows: its last change is nobody's command.
    home.call("demo_home.fault", json!({"entity_id": "switch.coffee_maker", "kind": "reverting", "seconds": 6}));
    home.call("switch.turn_off", json!({"entity_id": "switch.coffee_maker"}));
    home.call("light.turn_on", json!({"entity_id": "light.kitchen", "brightness": 30}));
    home.reaches("switch.coffee_maker", "on");
    home.fault("light.garage", "unavailable").fault("light.garage", "none");

    let running = bridge.run();
    let mut outcomes = [(); 3].map(|()| running.next_turn().outcome().to_owned());
    outcomes.sort();
    assert_eq!(outcomes, ["cancelled", "cancelled", "done"]);
    home.has("switch.coffee_maker", "on").has("light.kitchen", "on").has("light.garage", "off");
}

#[test]
fn a_job_waits_for_a_device_that_is_away_or_deaf_and_holds_up_no_other() {
    let home = Home::demo();
    let bridge = home.bridge();
    let (running, api) = (bridge.run(), Client::of(&bridge));
    bridge.ask("lock the back door in 5 minutes").is("scheduled");
    bridge.ask("turn off the porch light in 5 minutes").is("scheduled");
    bridge.ask("turn off the desk lamp in 5 minutes").is("scheduled");
    home.fault("lock.back_door", "unavailable").fault("light.porch", "deaf");
    pass_minutes(&bridge, 5);
    running.next_turn().done("verified").says("desk lamp");
    wait_until("both are overdue", || api.get("schedule")["delayed"][1]["overdue"] == true);
    home.fault("light.porch", "none");
    running.next_turn().done("verified").says("porch light");
    home.fault("lock.back_door", "none");
    running.next_turn().done("verified").says("back door");
}

#[test]
fn a_span_replaces_the_last_and_undo_takes_back_only_its_own() {
    let home = Home::demo();
    let bridge = home.bridge();
    let mut talk = bridge.converse();
    talk.say("turn off the kitchen light in 50 minutes").is("scheduled");
    talk.say("turn on the kitchen light for 10 minutes").is("done");
    talk.say("turn on the kitchen light for 20 minutes").is("done");
    let minutes_left = || {
        let database = rusqlite::Connection::open(bridge.path("data/voice-bridge.db")).unwrap();
        let sql = "SELECT group_concat(left ORDER BY left) FROM (SELECT (due_ms / 1000 - unixepoch() + 59) / 60 AS left FROM jobs)";
        database.query_row(sql, [], |row| row.get::<_, String>(0)).unwrap()
    };
    assert_eq!(minutes_left(), "20,50");
    talk.say("undo").is("done");
    assert_eq!(minutes_left(), "10,50");

    home.fault("light.garage", "unavailable");
    talk.say("turn on the garage light for 5 minutes").is("failed");
    assert_eq!(minutes_left(), "10,50");
}

#[test]
fn nothing_starts_whose_end_cannot_be_stored() {
    let home = Home::demo();
    let bridge = home.bridge();
    std::fs::create_dir_all(bridge.path("data/voice-bridge.db")).unwrap();
    let mut talk = bridge.converse();
    talk.say("unlock the front door for 5 seconds").is("confirm");
    talk.say("yes").is("failed").says("didn't unlock");
    home.is_untouched();
}

#[test]
fn a_delayed_command_is_checked_again_when_it_is_due() {
    let mut home = Home::demo();
    let bridge = home.bridge();
    bridge.ask("turn on the coffee maker in ten minutes").is("scheduled");
    bridge.ask("turn on the kitchen light in eleven minutes").is("scheduled");
    home.put(json!({"id": "switch.coffee_maker", "exposed": false}));
    pass_minutes(&bridge, 11);
    let bridge = bridge.append("[room.access]\ndeny = ['light.kitchen']\n");
    let running = bridge.run();
    let replies = [(); 2].map(|()| running.next_turn().is("refused").0["reply"].to_string()).concat();
    assert!(replies.contains("not exposed") && replies.contains("from this room"), "{replies}");
    home.is_untouched();
}

#[test]
fn a_broadcast_is_spoken_by_the_running_bridge_and_fails_without_one_that_can_sound() {
    let (home, card) = (Home::demo(), SoundCard::new());
    let bridge = home.bridge();
    bridge.ask("announce that dinner is ready").is("failed").says("no bridge is running");
    let running = bridge.run();
    bridge.ask("announce that dinner is ready").is("failed").says("nothing would be heard");
    drop(running);
    let bridge = bridge.with_sound(&card);
    let _running = bridge.run();
    bridge.ask("announce that dinner is ready").is("done");
    assert!(card.said("Dinner is ready."));
}
