//! The ways in which people reach Home Assistant.

use crate::rig::{Home, Proxy, over_both_transports};

const KITCHEN_ON: &str = "turn on the kitchen light";

#[test]
fn the_url_works_as_people_paste_it() {
    let home = Home::demo();
    let url = home.url();
    for pasted in [format!("{url}/"), format!("{url}/lovelace/0"), url.replace("http://", ""), format!(" \"{url}\" ")] {
        home.bridge().env("HA_URL", pasted).ask(KITCHEN_ON).is("done");
    }
    home.has("light.kitchen", "on");
}

#[test]
fn a_non_admin_token_sees_areas_aliases_and_exposure() {
    let home = Home::demo();
    let bridge = home.bridge().env("HA_TOKEN", home.non_admin_token());
    bridge.ask("turn off the office lights").done("verified");
    bridge.ask("turn on the reading lamp").done("verified");
    bridge.ask("turn off the aquarium pump").is("refused");
    home.has("light.desk_lamp", "off").has("light.floor_lamp", "on").has("switch.aquarium_pump", "on");
}

#[test]
fn a_non_admin_token_works_over_either_transport() {
    over_both_transports(|home| {
        home.bridge().env("HA_TOKEN", home.non_admin_token()).ask(KITCHEN_ON).done("verified");
    });
}

#[test]
fn a_private_ca_is_trusted_only_once_it_is_named() {
    over_both_transports(|home| {
        let proxy = Proxy::with_private_ca(home);
        let bridge = home.bridge().env("HA_URL", &proxy.url);
        bridge.exec(&["ask", KITCHEN_ON]).fails(1, "ca_file");
        bridge.set("home_assistant.ca_file", proxy.ca_file()).ask(KITCHEN_ON).done("verified");
    });
}

#[test]
fn with_websocket_blocked_what_is_exposed_or_listed_works_over_rest() {
    let home = Home::demo();
    let proxy = Proxy::without_websocket(&home);
    let bridge = home.bridge().env("HA_URL", &proxy.url);
    bridge.ask("turn on the living room lights").done("verified");
    bridge.ask("turn off the aquarium pump").is("refused").says("expose");
    bridge.set("home_assistant.expose", vec!["switch.*"]).ask("turn off the aquarium pump").done("verified");
    home.has("light.floor_lamp", "on");
}

#[test]
fn over_rest_the_last_synced_copy_gives_the_names_and_exposure_is_read_afresh() {
    let mut home = Home::demo();
    let bridge = home.bridge().env("HA_TOKEN", home.non_admin_token());
    bridge.ask(KITCHEN_ON).done("verified");
    let bridge = bridge.set("home_assistant.transport", "rest");
    let mut talk = bridge.converse();
    talk.say("turn on the reading lamp").done("verified");
    home.put(serde_json::json!({"id": "light.kitchen", "exposed": false}));
    talk.say(KITCHEN_ON).is("refused").says("expose");
}

#[test]
fn websocket_alone_does_not_fall_back() {
    let home = Home::demo();
    let proxy = Proxy::without_websocket(&home);
    let bridge = home.bridge().env("HA_URL", &proxy.url).set("home_assistant.transport", "websocket");
    bridge.exec(&["ask", KITCHEN_ON]).fails(1, "websocket");
}
