//! Sentences that need more than a state from Home Assistant: lists, the calendar, the forecast and a media search.

use serde_json::json;

use crate::rig::{keep_clear_of_midnight, over_both_transports};

#[test]
fn a_list_is_added_to_read_checked_off_and_removed_from() {
    over_both_transports(|home| {
        home.ask("add oat flakes to the shopping list").done("verified");
        home.ask("what's on my shopping list").is("answered").says("milk and oat flakes");
        home.ask("check milk off the shopping list").done("verified");
        home.has("todo.shopping_list", "1");
        home.ask("remove caviar from the shopping list").is("failed").says("caviar");
        home.ask("remove oat flakes from the shopping list").done("verified");
        home.ask("what's on my shopping list").says("empty");
    });
}

#[test]
fn the_calendar_is_read_for_the_day_that_is_asked_about() {
    over_both_transports(|home| {
        keep_clear_of_midnight();
        let events = json!([{"summary": "Dentist", "in_hours": 24}, {"summary": "Regatta", "in_hours": 96}]);
        home.put(json!({"id": "calendar.family", "name": "Family", "exposed": true, "config": {"events": events}}));
        let tomorrow = home.ask("what's on the calendar tomorrow");
        assert!(!tomorrow.is("answered").says("dentist").0.to_string().contains("Regatta"));
        home.ask("what's on the calendar today").says("nothing");
    });
}

#[test]
fn a_list_gets_no_doubles_and_is_cleared_only_after_a_yes() {
    over_both_transports(|home| {
        let items = json!(["Yoghurt", {"summary": "Eggs", "status": "completed"}]);
        home.put(json!({"id": "todo.shopping_list", "attributes": {"todo_items": items}}));
        let bridge = home.bridge();
        let mut talk = bridge.converse();
        talk.say("we need yogurts and eggs").says("added Eggs back").says("already has Yoghurt");
        talk.say("add yogurt").done("already");
        talk.say("no, I meant ham").done("verified");
        talk.say("clear the list").is("clarify").says("clear the shopping list?");
        talk.say("pardon?").is("clarify").says("clear the shopping list?");
        home.has("todo.shopping_list", "3");
        talk.say("yes").done("verified");
        home.has("todo.shopping_list", "0");
        talk.say("undo").done("verified");
        let calls = home.calls().len();
        talk.say("say that again").is("answered").says("Yoghurt, Eggs and ham");
        assert_eq!(home.calls().len(), calls);
    });
}

#[test]
fn an_event_is_asked_about_added_once_and_found() {
    over_both_transports(|home| {
        home.put(json!({"id": "calendar.family", "name": "Family", "exposed": true}));
        let bridge = home.bridge();
        let mut talk = bridge.converse();
        keep_clear_of_midnight();
        talk.say("put the dentist in the calendar").is("clarify").says("when");
        talk.say("tomorrow").is("clarify").says("what time");
        talk.say("half past three").done("verified").says("tomorrow at 3:30 PM");
        home.ask("add dentist tomorrow at 3:30 pm").done("already");
        home.ask("add Gran's birthday to the calendar in 3 days").done("verified");
        home.ask("when is the dentist").is("answered").says("tomorrow at 3:30 PM");
        home.ask("how many days until Gran's birthday").says("3 days");
    });
}

#[test]
fn the_forecast_is_that_of_the_day_asked_about() {
    over_both_transports(|home| {
        home.ask("what's the weather").is("answered").says("61 degrees and partly cloudy");
        home.ask("will it rain tomorrow").is("answered").says("yes").says("57 degrees").says("80 percent");
    });
}

#[test]
fn an_hours_weather_comes_from_the_hourly_forecast() {
    let mut home = crate::rig::Home::demo();
    let hours = ["sunny", "sunny", "snowy", "snowy", "sunny"].map(|sky| json!({"condition": sky, "temperature": 30}));
    home.put(json!({"id": "weather.home", "config": {"hourly": hours}}));
    home.ask("will it be snowing in 2 hours").is("answered").says("yes").says("30 degrees and snowy");
}

#[test]
fn kitchen_help_follows_the_homes_country_and_needs_no_home_assistant() {
    let mut home = crate::rig::Home::demo();
    let bridge = home.bridge();
    bridge.ask("how many milliliters in a pint").is("answered").says("473");
    home.configure("country", "IE");
    home.ask("how many milliliters in a pint").is("answered").says("568");
    let away = bridge.env("HA_URL", format!("http://{}", crate::rig::free_address()));
    away.ask("how many milliliters in a pint").is("answered").says("473");
    let mut talk = away.converse();
    let tosses: std::collections::HashSet<_> =
        (0..3).map(|_| talk.say("pick a number from 1 to 1000000").0["reply"].to_string()).collect();
    assert!(tosses.len() > 1, "{tosses:?}");
}

#[test]
fn a_search_plays_what_the_rooms_player_finds() {
    over_both_transports(|home| {
        let speaker = "media_player.living_room_speaker";
        home.put(json!({"id": speaker, "config": {"library": ["Morning Folk", "Late Night Jazz"]}}));
        home.ask("play some polka").is("failed").says("polka");
        home.has(speaker, "idle");
        home.ask("play some jazz").done("verified");
        assert_eq!(home.attribute(speaker, "media_title"), "Late Night Jazz");
        home.ask("pause").done("verified");
        home.has(speaker, "paused");
    });
}
