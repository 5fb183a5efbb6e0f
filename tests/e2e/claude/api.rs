//! What is sent to the API, and what it costs.

use super::*;
use crate::rig::{Home, Process, script};

#[test]
fn the_stand_in_and_our_requests_satisfy_the_official_sdk() {
    let (home, claude) =
        (Home::demo(), StandIn::replying([plan([step("light.turn_on", "light.invented")]), kitchen_light()]));
    claude.bridge(&home).ask(BEYOND_THE_RULES).is("done");
    let other = claude.bridge(&home).set("claude.model", "claude-sonnet-5-6").set("understand.language", "sv");
    other.ask("Jag vill baka").is("done");
    let requests: Vec<Value> = claude.requests().iter().map(|body| serde_json::from_str(body).unwrap()).collect();
    assert_eq!(requests.len(), 4, "a plan, a repair, a translation and another model's plan");
    assert!(requests[0]["thinking"]["type"] == "disabled" && requests[3].get("thinking").is_none());

    let statuses = [400, 402, 403, 404, 429, 500, 504, 529];
    claude.then(vec![kitchen_light(); 3].into_iter().chain(statuses.map(|status| Reply::Error(status, &[]))));
    let file =
        other.file("requests.json", json!({"bodies": claude.requests(), "statuses": statuses}).to_string().as_bytes());
    let check = concat!(env!("CARGO_MANIFEST_DIR"), "/scripts/sdk/check.py");
    let report = Process::run(
        script("anthropic-sdk").args([check, &claude.server.url, KEY, &file]).env("NO_PROXY", "127.0.0.1"),
    );
    assert!(report.contains("429 RateLimitError") && report.contains("401 AuthenticationError"), "{report}");
}

#[test]
fn show_prompt_prints_what_would_be_sent_and_sends_nothing() {
    let (home, claude) = (Home::demo(), StandIn::replying([kitchen_light()]));
    let bridge = claude.bridge(&home).set("claude.preferences", "Baking means bright light.");
    let shown = bridge.exec(&["ask", "--show-prompt", BEYOND_THE_RULES]).stdout;
    home.is_untouched();
    assert!(claude.requests().is_empty());
    for words in [
        BEYOND_THE_RULES,
        "Baking means bright",
        r"<speaker_room>\nLiving Room",
        "weather.home | partlycloudy",
        "min ago",
    ] {
        assert!(shown.contains(words), "{words:?} is not in: {shown}");
    }
    assert!(![KEY, home.token(), "quarium"].iter().any(|secret| shown.contains(secret)), "{shown}");

    bridge.ask(BEYOND_THE_RULES).done("verified");
    let timeless =
        |body: &str| regex::Regex::new(r"<time>.*?</time>|\d+ min ago").unwrap().replace_all(body, "").into_owned();
    assert_eq!(timeless(&claude.requests()[0]), timeless(&shown));
    assert!(bridge.exec(&["ask", "--show-prompt", "turn on the desk lamp"]).stderr.contains("stay at home"));
}

#[test]
fn a_large_home_is_sent_in_part_and_more_can_be_asked_for_once() {
    let mut home = Home::demo();
    let lamp = |n| json!({"id": format!("light.lamp_{n}"), "name": format!("Lamp {n}")});
    let terrarium = json!({"id": "switch.terrarium", "name": "Terrarium Heater"});
    home.configure("entities", Value::from_iter((1..2000).map(lamp).chain([terrarium])));
    let claude = StandIn::replying([
        words("more", "heater"),
        plan([step("switch.turn_on", "switch.terrarium")]),
        words("more", "kettle"),
    ]);
    let bridge = claude.bridge(&home);
    bridge.ask("the gecko next to lamp 1777 looks chilly").by("claude").done("verified");
    bridge.ask("I could murder a cup of tea").is("not_understood");

    let requests = claude.requests();
    assert_eq!(requests.len(), 4);
    assert!(requests[0].contains("light.lamp_1777 |") && requests[1].contains("switch.terrarium |"));
    let prefix = |body: &str| body.split_once(r#""messages":"#).unwrap().0.to_owned();
    assert!(requests.iter().all(|body| body.len() < 48_000 && prefix(body) == prefix(&requests[0])));
}

#[test]
fn cost_is_counted_and_the_cap_outlives_the_process() {
    let (home, claude) = (Home::demo(), StandIn::replying([kitchen_light()]));
    let bridge = claude.bridge(&home).set("understand.mode", "claude-first").set("claude.daily_cap_usd", 0.0004);
    let usage =
        json!({"requests": 1, "input_tokens": 1400, "cached_tokens": 2000, "output_tokens": 100, "cost_usd": 0.00022});
    assert_eq!(bridge.ask("turn on the kitchen light").by("claude").0["claude"], usage);
    bridge.ask("turn on the kitchen light").by("claude");
    assert_eq!(bridge.ask("turn off the kitchen light").by("rules").done("verified").0.get("claude"), None);
    assert_eq!(claude.requests().len(), 2);
    bridge.set("claude.daily_cap_usd", 1).ask("turn on the kitchen light").by("claude");
}

#[test]
fn eval_scores_claude_and_reports_its_cost() {
    let (home, claude) = (Home::demo(), StandIn::replying([words("decline", "")]));
    let set = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/e2e/sets/mini");
    let report = claude.bridge(&home).set("understand.mode", "claude-first").exec(&["eval", set, "--no-assist"]).stdout;
    assert!(
        report.contains("0 of 6") && report.contains("6 commands, 6 requests, $0.0013 in all, $0.000220 per command"),
        "{report}"
    );
}
