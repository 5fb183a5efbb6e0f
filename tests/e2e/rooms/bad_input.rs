//! Nodes and satellites that misbehave lose their connection, with a logged reason, while another room carries on.

use std::{io::Write, net::TcpListener};

use serde_json::json;

use super::{
    TOKEN, bridge,
    scripted::{Scripted, chunk, dial, event, hello},
};
use crate::rig::{Bridge, Client, Home, Reply, wait_until};

/// A satellite that sends this on its first connection, and then nothing. Gives its lines of the settings.
fn satellite(name: &str, events: &[Vec<u8>]) -> String {
    let (listener, bytes) = (TcpListener::bind("127.0.0.1:0").unwrap(), [hello(name), events.concat()].concat());
    let settings = format!("[[satellites]]\naddress = '{}'\n", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        let (mut stream, _) = listener.accept().unwrap();
        let _ = stream.write_all(&bytes).and_then(|()| std::io::copy(&mut stream, &mut std::io::sink()));
    });
    settings
}

#[test]
fn a_peer_that_misbehaves_is_dropped_with_a_reason_and_disturbs_no_other_room() {
    let home = Home::demo();
    let satellites = [
        satellite("garbled", &[b"HTTP/1.1 400 Bad Request\r\n".into()]),
        satellite("huge", &[b"{\"type\":\"audio-chunk\",\"payload_length\":999999999}\n".into()]),
        satellite("endless", &[chunk(&vec![0; 40 * 32_000])]),
        satellite("stuck", &[event("run-pipeline", json!({"start_stage": "asr"}), &[])]),
    ];
    let bridge = bridge(&home).append(&satellites.concat());
    let running = bridge.run();
    let good = Scripted::join(&bridge, "Kitchen");

    let mut stalled = dial(&bridge, TOKEN).unwrap();
    for bytes in [hello("stalled"), event("detection", json!({}), &[])] {
        stalled.send(bytes.into()).unwrap();
    }
    assert!(dial(&bridge, "wrong").is_none());
    let api = Client::of(&bridge);
    Reply::to(api.anonymous("GET rooms").bearer_auth(TOKEN)).is(401);
    assert!(dial(&bridge, &bridge.exec(&["token"]).stdout).is_some());
    assert!(api.get("rooms").to_string().contains("Kitchen"));
    let bad = [
        ("garbled-node", vec![b"{\"type\":".to_vec()]),
        ("huge-node", vec![chunk(&[0; 300_000])]),
        ("endless-node", vec![chunk(&[0; 32_000]); 20]),
        ("kitchen", vec![]),
        ("local", vec![]),
    ];
    let _connected = bad.map(|(name, events)| {
        let node = Scripted::join(&bridge, name);
        events.into_iter().for_each(|bytes| node.send(bytes));
        node
    });
    let vanishing = Scripted::join(&bridge, "vanishing");
    vanishing.wake();
    vanishing.speak("Turn off all lights");
    drop(vanishing);

    good.command("Turn on the lights.");
    running.next_turn().done("verified");
    let mut reasons = vec![
        "does not speak the Wyoming protocol",
        "event is too large",
        "faster than a microphone",
        "its sound stopped in mid-turn",
        "wrong token",
        "garbled-node: a Wyoming header is cut short",
        "huge-node: ",
        "endless-node: its sound never ends",
        "a room called kitchen already",
        "the bridge's own room",
        "dropped the node vanishing",
        "stalled: it sent nothing for 10 seconds",
    ];
    while !reasons.is_empty() {
        println!("still to be logged: {reasons:?}");
        let line = running.logged("WARN");
        assert!(!line.contains(TOKEN) && !line.contains("node Kitchen"), "{line}");
        reasons.retain(|reason| !line.contains(reason));
    }
    wait_until("the good room has had its reply", || good.count("audio-stop") == 1);
    assert_eq!(home.has("light.kitchen", "on").calls(), ["light.turn_on"]);

    let stranger = Bridge::alone().set("node.token", "wrong");
    stranger.start(&["node", &bridge.url()]).logged("it refused the token");
    Bridge::alone().exec(&["node"]).fails(2, "which bridge");
    Bridge::alone().exec(&["node", &bridge.url()]).fails(2, "node.token");
}
