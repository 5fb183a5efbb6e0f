//! What the console shows of a node and a satellite, as they fail.

use super::{bridge, node};
use crate::{
    console::Browser,
    rig::{Client, Home, SoundCard, free_address, wait_until},
};

#[test]
fn the_console_follows_a_node_until_it_has_gone_and_then_the_bridge() {
    let (home, mut card) = (Home::demo(), SoundCard::new());
    let bridge =
        bridge(&home).append(&format!("[[satellites]]\naddress = '{}'\nname = 'Conservatory'\n", free_address()));
    let (running, api) = (bridge.run(), Client::of(&bridge));
    let (_node, listening) = node(&bridge, &card, "Kitchen");
    let browser = Browser::open("rooms.js", &home, bridge, running, &[]);

    browser.reaches("watching the meter");
    // With no wake word, so none of it is sent to the bridge.
    card.say(&["The weather will be mostly sunny with a light wind from the west."]);
    browser.reaches("announcing");
    wait_until("it is announced", || card.has_spoken());
    card.stop();
    browser.reaches("waiting for the node to go");
    assert_eq!(api.get("/health")["status"], "degraded");
    drop(listening);
    browser.reaches("waiting for the bridge to stop");
    browser.running.signal("TERM");
    browser.passes();
}
