//! The console in real Chromium. The steps are in `tests/browser/`; these set the stage and start them.

use std::{path::Path, process::Command};

use serde_json::json;

use crate::rig::{Bridge, Client, Home, Process, SoundCard, audible, speech, wait_until, wav};

const MARKUP: &str = "<img src=x onerror=alert(1)><b>bold</b>";

/// A script of `tests/browser/`, and the running bridge that it looks at.
pub struct Browser {
    script: Process,
    pub running: Process,
    _bridge: Bridge,
}

/// The command that runs a script of `tests/browser/` on this client's bridge.
pub fn browse(script: &str, Client { address, token }: &Client) -> Command {
    let mut node = Command::new("node");
    node.arg(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/browser").join(script));
    node.env("BRIDGE_URL", format!("http://{address}/")).env("BRIDGE_TOKEN", token);
    node
}

impl Browser {
    pub fn start(script: &str, home: &Home, bridge: Bridge, variables: &[(&str, &str)]) -> Self {
        let running = bridge.run();
        Self::open(script, home, bridge, running, variables)
    }

    pub fn open(script: &str, home: &Home, bridge: Bridge, running: Process, variables: &[(&str, &str)]) -> Self {
        let mut node = browse(script, &Client::of(&bridge));
        node.envs([("HA_URL", home.url()), ("HA_TOKEN", home.token())]).envs(variables.iter().copied());
        Self { script: Process::start(&mut node), running, _bridge: bridge }
    }

    #[track_caller]
    pub fn reaches(&self, step: &str) {
        self.script.logged(&format!("step: {step}"));
    }

    #[track_caller]
    pub fn passes(self) {
        self.reaches("passed");
        assert_eq!(self.script.finish().status, Some(0));
    }
}

#[test]
fn an_owner_signs_in_types_speaks_reads_traces_and_teaches() {
    let mut home = Home::demo();
    home.put(json!({"id": "light.marked_up", "name": format!("{MARKUP} Lamp"), "state": "off", "area": "bedroom"}));
    home.fault("lock.back_door", "jammed");
    // Chromium starts the file before the page has begun to record.
    let (bridge, late) = (home.bridge(), [vec![0; 8_000], audible(&speech("Turn on the kitchen light."))].concat());
    let speech = bridge.file("speech.wav", &wav(&late));
    Browser::start("owner.js", &home, bridge, &[("MARKUP", MARKUP), ("SPEECH", &speech)]).passes();
    home.has("light.marked_up", "on");
}

#[test]
fn rooms_timers_and_faults_are_live_on_a_phone_behind_a_path_prefix() {
    let (home, mut card) = (Home::demo(), SoundCard::new());
    let browser = Browser::start("watching.js", &home, home.bridge().with_sound(&card), &[]);
    browser.reaches("watching the room");
    card.command("Turn on the kitchen light.");
    browser.reaches("waiting for a fault");
    card.stop();
    browser.passes();
}

#[test]
fn a_household_reads_searches_cancels_teaches_erases_and_signs_out() {
    let mut home = Home::demo();
    home.configure("time_zone", "Europe/Berlin");
    home.fault("switch.coffee_maker", "failing").fault("light.garage", "unavailable");
    Browser::start("household.js", &home, home.bridge(), &[]).passes();
}

#[test]
fn a_call_that_was_cut_off_is_told_faults_clear_by_themselves_and_examples_follow_the_home() {
    let (mut home, mut card) = (Home::demo(), SoundCard::new());
    home.put(json!({"id": "tts.tone", "name": "Tone", "fault": "failing"})).configure("piper", false);
    home.call("demo_home.fault", json!({"entity_id": "switch.coffee_maker", "kind": "slow", "seconds": 20}));
    let bridge = home.bridge().with_sound(&card).set("speech.engine", "tts.tone");
    card.stop();
    let running = bridge.run();
    Client::of(&bridge).post("turns?wait=false", json!({"text": "turn on the coffee maker"})).is(202);
    wait_until("the call is sent", || home.calls().contains(&"switch.turn_on".into()));
    drop(running);

    let browser = Browser::start("troubles.js", &home, bridge.set("understand.language", "de"), &[]);
    browser.reaches("waiting for the sound card");
    card.start();
    browser.reaches("waiting for an empty home");
    home.describe(json!({"entities": []}));
    browser.passes();
}
