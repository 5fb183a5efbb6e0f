//! Timers, delayed commands and broadcasts, which `ask` stores and `run` acts on.

use serde_json::json;

use crate::rig::{Bridge, Home, SoundCard};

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
    talk.say("timer status").says("no such timer");
}

#[test]
fn a_timer_set_by_ask_rings_in_the_running_bridge() {
    let (home, card) = (Home::demo(), SoundCard::new());
    let bridge = home.bridge().with_sound(&card);
    let _running = bridge.run();
    bridge.ask("set a pasta timer for 2 seconds").is("scheduled");
    assert!(card.said("The pasta timer is done."));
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
    // Jobs run in order, so each of these shows that the schedule has got past the first.
    bridge.ask("turn on the kitchen light in 1 second").is("scheduled");
    running.next_turn().says("kitchen light");
    kill(running);

    let _running = bridge.run();
    bridge.ask("close the living room blinds in 1 second").is("scheduled");
    home.reaches("cover.living_room_blinds", "closed");
    assert_eq!(home.calls().iter().filter(|call| *call == "switch.turn_on").count(), 1);
}

#[test]
fn a_long_overdue_command_is_reported_and_not_run() {
    let home = Home::demo();
    let bridge = home.bridge();
    let ended = bridge.exec(&["ask", "turn on the coffee maker in ten minutes"]);
    assert!(ended.stderr.contains("no `voice-bridge run` is up"), "{ended:?}");
    pass_minutes(&bridge, 180);
    bridge.run().next_turn().is("failed").says("overdue").says("coffee maker");
    home.is_untouched();
}

#[test]
fn a_delayed_command_is_checked_again_when_it_is_due() {
    let mut home = Home::demo();
    let bridge = home.bridge();
    bridge.ask("turn on the coffee maker in ten minutes").is("scheduled");
    home.put(json!({"id": "switch.coffee_maker", "exposed": false}));
    pass_minutes(&bridge, 10);
    bridge.run().next_turn().is("refused").says("not exposed");
    home.is_untouched();
}

#[test]
fn a_broadcast_is_spoken_by_the_running_bridge_and_fails_without_one() {
    let (home, card) = (Home::demo(), SoundCard::new());
    let bridge = home.bridge().with_sound(&card);
    bridge.ask("announce that dinner is ready").is("failed").says("no bridge is running");
    let _running = bridge.run();
    bridge.ask("announce that dinner is ready").is("done");
    assert!(card.said("Dinner is ready."));
}
