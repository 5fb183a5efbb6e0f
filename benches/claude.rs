//! Times the bridge's own work around one request to Claude, in generated homes: the rules' failed reading, the plan
//! cache's key, the request's body, the reading of a five-step reply and its check. No network or disk is involved.
//!
//! `cargo bench --bench claude`

// The package has no library, so the modules that do no I/O are compiled in here, and most of them goes unused.
#![allow(dead_code, unused_imports)]

#[path = "../src/claude/answer/mod.rs"]
mod answer;
#[path = "../src/understand/cache.rs"]
mod cache;
#[path = "../src/claude/model.rs"]
mod model;
#[path = "../src/claude/prompt/mod.rs"]
mod prompt;

use std::{hint::black_box, time::Instant};

use home::Home;
use prompt::{Brief, Question};
use voice_bridge_core::{home, language, plan, reckon, reply};

const ROUNDS: usize = 200;
const SAID: &str = "get room 7 ready for a film, and if anyone is still in room 8 leave lamp 160 on";
const REPLY: &str = r#"{"kind": "plan", "say": "", "reusable": false, "steps": [
    {"do": "light.turn_on", "entities": ["light.lamp_140"], "data": [{"key": "brightness_pct", "value": 20}], "id": "a"},
    {"do": "light.turn_on", "entities": ["light.lamp_145"], "after": [{"id": "a", "result": "failed"}]},
    {"do": "light.turn_off", "entities": ["light.lamp_150", "light.lamp_155"]},
    {"do": "media_player.media_pause", "entities": ["media_player.speaker_141"]},
    {"do": "light.turn_off", "entities": ["light.lamp_160"],
     "when": [{"of": "none", "entities": ["binary_sensor.motion_164"], "test": "is", "value": "on"}]}]}"#;

fn main() {
    // `cargo test --all-targets` runs this too, without `--bench`.
    if !std::env::args().any(|argument| argument == "--bench") {
        return;
    }
    let brief = Brief { model: model::Model::default(), language: "en".into(), preferences: String::new() };
    println!("| Entities | Request | Median | p99 |\n|---|---|---|---|");
    for entities in [200, 2_000, 20_000] {
        let home = prompt::sample::home(entities);
        let timed = |_| {
            let began = Instant::now();
            black_box(turn(&brief, &home));
            began.elapsed()
        };
        let mut times: Vec<_> = (0..ROUNDS).map(timed).collect();
        times.sort();
        let (median, p99) = (times[ROUNDS / 2], times[ROUNDS * 99 / 100 - 1]);
        println!("| {entities} | {} bytes | {median:.1?} | {p99:.1?} |", turn(&brief, &home).len());
    }
}

fn turn(brief: &Brief, home: &Home) -> String {
    let (now, area) = (&home.now(), home.area_named("Room 7"));
    let area = area.as_ref();
    assert!(language::read(SAID, &language::Situation { home, area, now, focus: &[], chosen: &[] }).is_err());
    black_box(cache::Key::new(SAID, area, home));
    let request = brief.request(&Question { text: SAID, home, area, now, earlier: &[], search: "", note: None });
    let Some(answer::Answer::Plan { plan: Ok(plan), .. }) = answer::read(REPLY, SAID) else {
        panic!("the reply is a plan")
    };
    plan.check(home, &plan::Policy::default()).expect("the plan passes its check");
    request
}
