//! `eval` on the tiny sets in `sets/`, some of whose labels are false, so that it has misses and wrong actions to find.

use serde_json::{Value, json};

use crate::rig::{Bridge, Home};

const SETS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/e2e/sets");
const OWN_SETS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/sentences");

#[test]
fn each_format_is_scored_for_the_bridge_and_for_assist() {
    let home = Home::demo();
    let bridge = home.bridge();
    let ended = bridge.exec(&["--json", "eval", SETS]);
    assert_eq!(ended.status, Some(0), "{ended:?}");
    let scores: Vec<Value> = ended.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let check = |set: &str, right: u32, failures: Value| {
        for by in ["voice-bridge", "Assist"] {
            let score = scores.iter().find(|score| score["set"] == set && score["by"] == by).unwrap();
            let found = score["failures"].as_array().unwrap().iter().map(|f| json!([f["verdict"], f["sentence"]]));
            assert_eq!((&score["right"], &found.collect::<Value>()), (&right.into(), &failures), "{score}");
        }
    };
    check("mini", 4, json!([["missed", "recite a limerick"], ["wrong", "turn on the den lamp"]]));
    check("talk/model-written", 2, json!([["missed", "recite a limerick"], ["wrong", "turn on the den lamp"]]));
    check("intents", 2, json!([["missed", "cancel the soup timer"], ["wrong", "set the den brightness to 35%"]]));
    let (commands, unrelated) = ("slurp/model-written commands", "slurp/model-written unrelated");
    check(commands, 1, json!([["missed", "recite a limerick"], ["wrong", "turn off the porch light"]]));
    check(unrelated, 1, json!([["wrong", "turn off the bedroom light"]]));
    assert!(!bridge.path("data").exists(), "the user's data folder was touched");
}

#[test]
fn the_report_says_what_differed() {
    let home = Home::demo();
    let report =
        home.bridge().exec(&["eval", &format!("{SETS}/mini/flat"), "--no-assist", "--only", "ON THE DEN"]).stdout;
    for line in ["mini, voice-bridge: 0 of 1", "reply: The den lamp is on.", "light.den_lamp state went from off to on"]
    {
        assert!(report.contains(line), "{line:?} is not in: {report}");
    }
    assert!(!report.contains("Assist"), "{report}");
}

#[test]
fn a_home_assistant_that_is_no_demo_home_is_left_alone() {
    let mut home = Home::demo();
    let entries = home.command(json!({"type": "config_entries/get", "domain": "demo_home"}));
    let disable = |home: &Home, by: Value| {
        home.command(json!({"type": "config_entries/disable", "entry_id": entries[0]["entry_id"], "disabled_by": by}))
    };
    let restart = |home: &mut Home| {
        // Home Assistant saves the setting as it stops.
        home.stop();
        home.start();
    };
    disable(&home, "user".into());
    restart(&mut home);
    let ended = home.bridge().exec(&["eval", SETS]);
    disable(&home, Value::Null);
    ended.fails(2, "not a demo home").fails(2, "scripts/eval");
}

#[test]
fn a_folder_without_sets_and_a_broken_set_are_named() {
    let bridge = Bridge::alone();
    let folder = bridge.path("").display().to_string();
    bridge.exec(&["eval", &folder]).fails(2, "no labelled sentences");
    let talk = bridge.file("talk.jsonl", b"# Mine\n{\"home\": {}, \"say\": [\"hello\"]}");
    bridge.exec(&["eval", &folder]).fails(2, "talk.jsonl: line 1");
    std::fs::remove_file(talk).unwrap();
    bridge.file("_fixtures.yaml", b"entities: []");
    bridge.file("broken.yaml", b"tests: [{sentences: 7}]");
    bridge.exec(&["eval", &folder]).fails(2, "broken.yaml: test 1");
}

fn scores(bridge: &Bridge, arguments: &[&str]) -> Vec<Value> {
    let ended = bridge.exec(&[&["--json", "eval", "--no-assist"], arguments].concat());
    assert_eq!(ended.status, Some(0), "{ended:?}");
    ended.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn the_simulator_gives_the_verdicts_and_replies_of_home_assistant() {
    let home = Home::demo();
    let verdicts = |scores: Vec<Value>| {
        let failure = |failure: &Value| json!([failure["verdict"], failure["sentence"], failure["reply"]]);
        let failures = |score: &Value| score["failures"].as_array().unwrap().iter().map(failure).collect::<Value>();
        scores.iter().map(|score| json!([score["set"], score["right"], failures(score)])).collect::<Vec<_>>()
    };
    for sets in [SETS, &format!("{OWN_SETS}/second/farm-cottage-gb")] {
        assert_eq!(verdicts(scores(&Bridge::alone(), &["--offline", sets])), verdicts(scores(&home.bridge(), &[sets])));
    }
}

/// Each set, with the fewest that may be right and the most that may be wrong. Tighten them whenever a score improves.
const HELD: [(&str, u64, u64); 14] = [
    ("conversations/a", 200, 0),
    ("conversations/b", 197, 0),
    ("conversations/c", 190, 0),
    ("conversations/d", 197, 0),
    ("conversations/e", 186, 0),
    ("conversations/f", 147, 2),
    ("conversations/g", 196, 0),
    ("conversations/h", 176, 0),
    ("conversations/i", 177, 0),
    ("conversations/j", 161, 2),
    ("conversations/k", 190, 0),
    ("conversations/l", 183, 0),
    ("first", 200, 0),
    ("second", 197, 0),
];

#[test]
fn the_projects_own_sets_keep_their_scores() {
    for (set, right, wrong) in HELD {
        let score = &scores(&Bridge::alone(), &["--offline", &format!("{OWN_SETS}/{set}")])[0];
        let count = |key: &str| score[key].as_u64().unwrap();
        assert!(count("right") >= right && count("wrong") <= wrong && count("asked") <= 30, "{score:#}");
    }
}
