//! The user's own sentences, from the settings file.

use crate::rig::{Bridge, Home};

const PATTERNS: &str = r#"
[[patterns]]
regex = 'glow (?<room>\w+) at (?<level>\d+)'
calls = [{ service = "light.turn_on", entities = ["light.{room}"], data = { brightness_pct = "{level}" } }]
reply = "The {room} glows."

[[patterns]]
regex = 'open sesame'
calls = [{ service = "lock.unlock", entities = ["lock.front_door"] }]

[[patterns]]
regex = 'calm the fish'
calls = [{ service = "switch.turn_off", entities = ["switch.aquarium_pump"] }]
"#;

#[test]
fn captures_reach_the_call_and_the_reply() {
    let home = Home::demo();
    let bridge = home.bridge().append(PATTERNS);
    bridge.ask("Glow bedroom at 40, please.").by("pattern").done("verified").says("the bedroom glows");
    assert_eq!(home.attribute("light.bedroom", "brightness"), 102);
}

#[test]
fn a_pattern_is_checked_like_any_plan() {
    let home = Home::demo();
    let bridge = home.bridge().append(PATTERNS);
    bridge.ask("glow bedroom at 400").is("refused").says("between 0 and 100");
    bridge.ask("calm the fish").is("refused").says("not exposed");
    bridge.ask("open sesame").is("confirm");
    home.is_untouched();
}

#[test]
fn the_own_reply_is_not_said_when_the_device_fails() {
    let home = Home::demo();
    home.fault("light.bedroom", "unavailable");
    home.bridge().append(PATTERNS).ask("glow bedroom at 40").is("failed").says("unavailable");
}

#[test]
fn a_bad_regex_is_reported_with_its_line() {
    let bridge = Bridge::alone().append(PATTERNS).append("[[patterns]]\nreply = 'Hm.'\nregex = 'open (sesame'\n");
    let ended = bridge.exec(&["ask", "hello"]);
    let settings = std::fs::read_to_string(bridge.path("config.toml")).unwrap();
    let line = 1 + settings.lines().position(|line| line.contains("(sesame")).unwrap();
    ended.fails(2, "bad regex").fails(2, &format!("line {line}"));
}
