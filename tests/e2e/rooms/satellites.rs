//! The real wyoming-satellite as a room. Its own wake word comes from a program that fires when a test says so.

use std::path::Path;

use super::bridge;
use crate::rig::{Home, Process, SoundCard, free_address, script, speech};

fn satellite(address: &str, card: &SoundCard, more: &[&str]) -> Process {
    let mut command = script("wyoming-satellite");
    command.env("PULSE_SERVER", card.server()).args(["--uri", &format!("tcp://{address}")]).args(more);
    command.args(["--mic-command", "parec --raw --format=s16le --rate=48000 --channels=2 --latency-msec=30"]);
    command.args(["--mic-command-rate", "48000", "--mic-command-channels", "2"]);
    let running =
        Process::start(command.args(["--snd-command", "pacat --raw --format=s16le --rate=22050 --channels=1"]));
    running.logged("Ready");
    running
}

fn wake_command(trigger: &Path) -> String {
    std::fs::write(trigger, "").unwrap();
    format!("sh -c 'tail -f -s 0.1 --pid=$$ {} & cat >/dev/null'", trigger.display())
}

#[test]
fn satellites_are_rooms_with_or_without_their_own_wake_word() {
    let (question, yes) = ("Unlock the front door.", "Yes, please.");
    let _ = [question, yes].map(speech);
    let (home, [hall, kitchen]) = (Home::demo(), [(); 2].map(|()| SoundCard::new()));
    let [streams, wakes] = [(); 2].map(|()| free_address());
    let list = format!("[[satellites]]\naddress = '{streams}'\n[[satellites]]\naddress = '{wakes}'\nname = 'door'\n");
    let bridge = bridge(&home).append(&list);
    let running = bridge.run();
    running.logged("no connection to the satellite");

    let _streaming = satellite(&streams, &kitchen, &["--name", "hob", "--area", "Kitchen"]);
    running.logged("is now the room hob");
    let trigger = bridge.path("trigger");
    let waking = satellite(&wakes, &hall, &["--wake-command", &wake_command(&trigger)]);
    running.logged("is now the room door");
    waking.logged("Waiting for wake word");

    kitchen.command("Turn on the lights.");
    running.next_turn().done("verified");
    home.has("light.kitchen", "on");
    kitchen.spoken_reply();

    std::fs::write(&trigger, "wake\n").unwrap();
    hall.say(&[question]);
    running.next_turn().is("confirm");
    hall.spoken_reply();
    hall.say(&[yes]);
    running.next_turn().done("verified");
    // It has been told to stop streaming.
    waking.logged("Waiting for wake word");
    assert_eq!(home.calls(), ["light.turn_on", "lock.unlock"]);
}
