//! Alarm clocks, reminders and repeating commands, from the microphone or the API to their ringing.

use jiff::{Timestamp, tz::TimeZone};
use serde_json::json;

use crate::rig::{Bridge, Client, Home, SoundCard, free_address, speech, wait_until};

/// Hours ahead of any machine that runs the tests, so that an alarm which went by the machine's zone would not ring.
const ZONE: &str = "Pacific/Kiritimati";

/// As if the time had passed: each alarm's next time of day is now, and so is the end of each snooze.
fn bring_forward(bridge: &Bridge, path: &str) {
    let now = Timestamp::now();
    let value = match path {
        "$.ring.due_ms" => json!(now.as_millisecond()),
        _ => json!(TimeZone::get(ZONE).unwrap().to_datetime(now).to_string()),
    };
    let database = rusqlite::Connection::open(bridge.path("data/voice-bridge.db")).unwrap();
    database.execute("UPDATE alarms SET alarm = json_replace(alarm, ?, json(?))", [path, &value.to_string()]).unwrap();
}

#[test]
fn a_spoken_weekday_alarm_survives_a_kill_and_rings_without_home_assistant_until_it_is_snoozed_and_stopped() {
    let [snooze, stop] = ["Snooze.", "Stop."].map(speech);
    let (mut home, card) = (Home::demo(), SoundCard::new());
    home.configure("time_zone", ZONE);
    let bridge = home.bridge().with_sound(&card).set("room.quiet_hours", "0:00-23:59").set("room.quiet_volume", 0);
    let running = bridge.run();
    card.command("Wake me up at seven every weekday.");
    running.next_turn().is("scheduled").says("7 AM every weekday");
    running.signal("KILL");
    running.finish();

    let bridge = bridge.env("HA_URL", format!("http://{}", free_address()));
    bring_forward(&bridge, "$.recurrence.next");
    let running = bridge.start(&["--json", "run"]);
    let rings = || {
        let before = card.seconds_of_sound();
        wait_until("the alarm sounds", || card.seconds_of_sound() > before + 1.0);
    };
    rings();
    let (api, alarm) = (Client::of(&bridge), |api: &Client| api.get("schedule")["alarms"][0].clone());
    assert_eq!(alarm(&api)["state"], "ringing");
    // A word that falls on a ring is sometimes lost, and a person would say it again.
    let say_until = |word, state: &str| {
        wait_until(state, || {
            card.play_now(word);
            std::thread::sleep(std::time::Duration::from_secs(2));
            alarm(&api)["state"] == state
        });
    };
    say_until(&snooze, "snoozed");
    running.next_turn().is("done").says("9 minutes");

    // The schedule looks twice a second, and must have seen the snooze before it is over.
    std::thread::sleep(std::time::Duration::from_secs(1));
    bring_forward(&bridge, "$.ring.due_ms");
    rings();
    say_until(&stop, "waiting");
    let next: Timestamp = alarm(&api)["due"].as_str().unwrap().parse().unwrap();
    assert!(next > Timestamp::now() && alarm(&api)["repeats"] == "every weekday");
    api.call(&format!("POST schedule/alarms/{}/stop", alarm(&api)["id"])).refuses(404, "ringing");
}

#[test]
fn a_reminder_and_a_repeating_command_are_listed_fall_due_and_are_answered_by_typing() {
    let mut home = Home::demo();
    home.configure("time_zone", ZONE);
    let bridge = home.bridge().set("room.area", "Bedroom");
    let mut talk = bridge.converse();
    talk.say("remind me to feed {{ the }} <b>cat</b> now").is("clarify");
    talk.say("at noon").is("scheduled");
    talk.say("turn off the porch light every day at 7 pm").is("scheduled");
    talk.say("what's scheduled").says("porch light at 7 PM every day");

    let (_running, api) = (bridge.run(), Client::of(&bridge));
    api.knows_it_cannot_ring();
    api.ask("wake me at 7").is("failed").says("nothing would be heard");
    let (schedule, mut events) = (api.get("schedule"), api.follow(""));
    assert_eq!(schedule["reminders"][0]["text"], "feed {{ the }} <b>cat</b> now");
    bring_forward(&bridge, "$.recurrence.next");
    assert_eq!(events.next("alarm")["text"], "Reminder: feed {{ the }} <b>cat</b> now.");
    home.reaches("light.porch", "off");
    talk.say("okay, thanks").is("done").says("reminder");

    api.ask("remind me in one second to stretch").is("scheduled");
    events.next("alarm");
    api.call(&format!("POST schedule/alarms/{}/stop", api.get("schedule")["reminders"][0]["id"])).is(204);

    let command = format!("DELETE schedule/alarms/{}", schedule["repeating"][0]["id"]);
    api.call(&command).is(204);
    api.call(&command).is(404);
    assert_eq!((&api.get("schedule")["reminders"], &api.get("schedule")["repeating"]), (&json!([]), &json!([])));
}

#[test]
fn an_alarm_sounds_on_a_satellite_or_as_music_and_rings_itself_if_the_music_fails() {
    let (mut home, card) = (Home::demo(), SoundCard::new());
    let (player, puck) = ("media_player.living_room_speaker", "assist_satellite.puck");
    home.configure("time_zone", ZONE);
    home.put(json!({"id": puck, "name": "Puck", "area": "kitchen", "exposed": false}));
    let bridge = home.bridge().with_sound(&card);
    let (_running, api) = (bridge.run(), Client::of(&bridge));
    let ask = |text: &str, area: &str| api.post("turns", json!({"text": text, "area": area})).turn();
    let is_over = || api.get("schedule")["alarms"] == json!([]);

    ask("set an alarm for 7 am", "Kitchen").is("scheduled");
    bring_forward(&bridge, "$.recurrence.next");
    wait_until("the satellite says it", || home.attribute(puck, "said").to_string().contains("It's"));
    ask("stop", "Kitchen").is("done");
    wait_until("the alarm is over", is_over);

    ask("wake me with jazz at 7 am", "Living Room").is("scheduled");
    bring_forward(&bridge, "$.recurrence.next");
    wait_until("the music plays", || home.attribute(player, "media_title") == "jazz");
    ask("I'm up", "Living Room").is("done");
    home.reaches(player, "paused");
    wait_until("the alarm is over", is_over);

    home.fault(player, "failing");
    ask("wake me with jazz at 7 am", "Living Room").is("scheduled");
    let before = card.seconds_of_sound();
    bring_forward(&bridge, "$.recurrence.next");
    wait_until("the room rings", || card.seconds_of_sound() > before + 1.0);
    assert_eq!(api.get("schedule")["alarms"][0]["state"], "ringing");
}
