//! When Claude fails, the rules carry on, and soon nobody waits for it.

use super::*;
use crate::rig::{Bridge, Home, free_address, wait_until};

const PORCH: &str = "turn on the porch light";

fn first(bridge: Bridge) -> Bridge {
    bridge.set("understand.mode", "claude-first")
}

/// Each turn is a process of its own, and the third must not ask Claude.
#[track_caller]
fn the_porch_light_works(home: &Home, bridge: &Bridge) {
    for asks in [true, true, false] {
        home.call("light.turn_off", json!({"entity_id": "light.porch"}));
        assert_eq!(bridge.ask(PORCH).by("rules").done("verified").0.get("claude").is_some(), asks);
    }
}

#[test]
fn the_rules_take_over_and_then_stop_asking() {
    let home = Home::demo();
    let failures = [
        (Reply::Error(529, &[]), 3),
        (Reply::Error(429, &[]), 3),
        (Reply::Page("<html>"), 1),
        (Reply::text("la la"), 1),
        (Reply::Hang, 1),
    ];
    for (reply, tries) in failures {
        let claude = StandIn::replying([reply]);
        the_porch_light_works(&home, &first(claude.bridge(&home)));
        assert_eq!(claude.requests().len(), 2 * tries);
    }
    let nowhere = home.bridge().env("CLAUDE_API_KEY", KEY).set("claude.base_url", format!("http://{}", free_address()));
    the_porch_light_works(&home, &first(nowhere));
}

#[test]
fn the_rules_take_over_from_plans_that_never_pass_and_mend_near_misses() {
    let (home, claude) = (Home::demo(), StandIn::replying([plan([step("light.explode", "light.porch")])]));
    first(claude.bridge(&home)).ask(PORCH).by("rules").is("done");
    claude.then([Reply::Error(500, &[("x-should-retry", "false")])]);
    claude.bridge(&home).ask("turn on the cofee maker").by("rules").done("verified");
    claude.was_told(3, "cofee");
}

#[test]
fn retries_obey_the_headers() {
    let home = Home::demo();
    let check = |status, headers, by| {
        first(StandIn::replying([Reply::Error(status, headers), kitchen_light()]).bridge(&home)).ask(PORCH).by(by);
    };
    for status in [408, 409, 429, 500, 504, 529] {
        check(status, &[("retry-after-ms", "1"), ("retry-after", "60")], "claude");
    }
    for status in [400, 401, 402, 403, 404, 413] {
        check(status, &[], "rules");
    }
    check(400, &[("x-should-retry", "true")], "claude");
    check(429, &[("retry-after", "60")], "rules");
}

#[test]
fn a_probe_finds_that_it_is_back() {
    let limited = Reply::Error(429, &[("retry-after", "1"), ("x-should-retry", "false")]);
    let (home, claude) = (Home::demo(), StandIn::replying([limited, kitchen_light()]));
    let bridge = first(claude.bridge(&home));
    bridge.ask(PORCH).by("rules");
    wait_until("Claude is asked again", || bridge.ask(PORCH).0["understood_by"] == "claude");
    assert!(claude.probes() > 0 && claude.requests().len() == 2);
}

#[test]
fn a_bad_key_is_reported_once() {
    let (home, claude) = (Home::demo(), StandIn::replying([kitchen_light()]));
    let bridge = first(claude.bridge(&home)).env("CLAUDE_API_KEY", "revoked-key").env("RUST_LOG", "trace");
    let mut talk = bridge.converse();
    for _ in 0..3 {
        talk.say(PORCH).by("rules").is("done");
    }
    let log = talk.finish().stderr;
    assert!(
        log.matches("Claude refused the key").count() == 1
            && log.contains("CLAUDE_API_KEY")
            && !log.contains("revoked"),
        "{log}"
    );
    bridge.env("CLAUDE_API_KEY", KEY).ask(PORCH).by("claude");
}
