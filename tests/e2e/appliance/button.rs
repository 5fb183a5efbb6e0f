//! The button and the LEDs, from the Pi's registers to Home Assistant and back.

use std::{fs, thread::sleep, time::Duration};

use serde_json::json;

use super::{
    homeless,
    pi::{GPFSEL1, GPSET0, Pi},
};
use crate::rig::{Client, Home, SoundCard, speech, wait_until};

const KITCHEN_ON: &str = "Turn on the kitchen light.";
const BEDROOM_ON: &str = "Turn on the bedroom light.";
const STORY: &str = "Tell me a story.";

/// How long the speaker has been loud, in all.
fn seconds_spoken(card: &SoundCard) -> usize {
    let bytes = fs::read(card.alsa_config().with_file_name("speaker.raw")).unwrap_or_default();
    let is_loud = |tenth: &&[[u8; 2]]| tenth.iter().any(|&pair| i16::from_le_bytes(pair).unsigned_abs() > 500);
    bytes.as_chunks().0.chunks(1_600).filter(is_loud).count() / 10
}

#[test]
fn the_button_takes_turns_and_stops_replies_and_timers_while_the_leds_follow() {
    let _ = [KITCHEN_ON, BEDROOM_ON, STORY].map(speech);
    let (home, mut card, pi) = (Home::demo(), SoundCard::new(), Pi::with("seeed2micvoicec", 3));
    let story = "Once upon a time there was a small lamp that lived on a shelf and waited for the evening. ".repeat(2);
    let pattern = format!("[[patterns]]\nregex = 'tell me (a|the) story'\nreply = '{story}'");
    let bridge = pi.under(home.bridge().with_sound(&card)).set("wake.word", "none").append(&pattern);
    let running = bridge.run();
    running.logged("listening for the button");
    pi.shows("dark");

    // Held, it outlasts a silence that would have ended the utterance.
    pi.button(true);
    card.say(&[KITCHEN_ON]);
    sleep(Duration::from_millis(1_200));
    assert_eq!(pi.signs().last(), Some(&"blue"));
    home.is_untouched();
    pi.button(false);
    running.next_turn().heard("turn on the kitchen light").done("verified");
    home.has("light.kitchen", "on");
    pi.shows("dark");
    assert!(pi.signs().ends_with(&["dark", "blue", "orange", "green", "dark"]), "{:?}", pi.signs());

    // Tapped, it listens until the silence.
    pi.tap();
    card.say(&[STORY]);
    running.next_turn().by("pattern");
    let before = seconds_spoken(&card);
    wait_until("the story has begun", || seconds_spoken(&card) > before);

    // Held during a reply, it stops that and listens.
    home.fault("light.bedroom", "failing");
    pi.button(true);
    pi.shows("blue");
    assert!(seconds_spoken(&card) < before + 7, "the story takes 10 seconds");
    card.say(&[BEDROOM_ON]);
    pi.button(false);
    running.next_turn().is("failed");
    pi.shows("red");
    pi.shows("dark");

    // Left alone, a timer rings for longer than the rig waits.
    bridge.ask("set a timer for 1 second").is("scheduled");
    pi.shows("white");
    pi.tap();
    pi.shows("dark");

    let switch = |to| home.call(to, json!({"entity_id": "input_boolean.voice_system_enabled"}));
    switch("input_boolean.turn_off");
    pi.shows("violet");
    pi.tap();
    // A button that has not yet settled would still be held when the room listens again.
    sleep(Duration::from_secs(1));
    switch("input_boolean.turn_on");
    pi.shows("dark");
    assert!(pi.signs().ends_with(&["violet", "dark"]), "a muted room ignores the button");

    card.stop();
    pi.shows("yellow");
    let frames = pi.frames().len();
    sleep(Duration::from_millis(500));
    assert_eq!(pi.frames().len(), frames, "nothing is written while idle");
    running.signal("TERM");
    assert_eq!(running.finish().status, Some(0));
    assert_eq!(pi.signs().last(), Some(&"dark"));
}

#[test]
fn a_stuck_button_and_a_missing_spi_device_leave_voice_control_working() {
    let (home, card, pi) = (Home::demo(), SoundCard::new(), Pi::with("seeed2micvoicec", 3));
    fs::remove_file(pi.path("dev/spidev0.1")).unwrap();
    pi.button(true);
    let bridge = pi.under(home.bridge().with_sound(&card));
    let running = bridge.run();
    assert!(running.logged("/dev/spidev0.1: there is no such device").contains("dtparam=spi=on"));
    running.logged("the button on GPIO 17 is stuck down");
    let health = || Client::of(&bridge).get("/health").to_string();
    assert!(health().contains("stuck down") && health().contains("spidev0.1"), "{}", health());
    card.command(KITCHEN_ON);
    running.next_turn().done("verified");
    pi.button(false);
    wait_until("the button is well again", || !health().contains("stuck down"));
}

#[test]
fn a_pin_that_cannot_be_had_is_explained_and_left_alone() {
    let pi = Pi::with("seeed4micvoicec", 12);
    let check = |pin: i64, expected: &str| {
        let bridge = pi.under(homeless()).set("hardware.button", pin);
        let running = bridge.start(&["run"]);
        running.logged(expected);
        (bridge, running)
    };
    let running = check(18, "GPIO 18 cannot be hardware.button: it is the ReSpeaker 4-Mic HAT's I2S clock");
    pi.shows("yellow");
    assert_eq!(pi.register(GPSET0), 1 << 5, "the LEDs have power");
    drop(running);

    let serial_port = 0b100 << 12;
    pi.set_register(GPFSEL1, serial_port);
    check(14, "GPIO 14 cannot be hardware.button: an overlay or a bus");
    assert_eq!(pi.register(GPFSEL1), serial_port);

    fs::write(pi.path("proc/cpuinfo"), "").unwrap();
    check(17, "this machine is not a Raspberry Pi").1.logged("GPIO 5 as hardware.led_power");
}
