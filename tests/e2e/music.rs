//! Music in several rooms, through Home Assistant's own services and the stand-in for Music Assistant's.

use serde_json::json;

use crate::rig::Home;

#[test]
fn music_is_found_moved_and_shared_and_none_is_claimed_that_did_not_start() {
    let mut home = Home::demo();
    let features = ["PLAY", "PAUSE", "PLAY_MEDIA", "SEARCH_MEDIA", "SHUFFLE_SET", "SEEK", "GROUPING", "MEDIA_ANNOUNCE"];
    let (kitchen, office) = ("media_player.kitchen", "media_player.office");
    for (id, room) in [(kitchen, "kitchen"), (office, "office")] {
        let attributes = json!({"supported_features": features, "mass_player_type": "player", "media_position": 90});
        let config = json!({"library": ["Blue Train", "Frozen"]});
        home.put(json!({"id": id, "name": room, "area": room, "attributes": attributes, "config": config}));
    }
    let bridge = home.bridge();
    let say = |text| bridge.turn(&["ask", "--area", "Kitchen", text]);

    say("play polka for ten minutes").is("failed").says("couldn't find polka");
    say("what's scheduled").says("nothing");
    say("play the Frozen soundtrack").done("verified").says("playing Frozen");
    say("shuffle Blue Train by John Coltrane").done("verified");
    assert_eq!(home.attribute(kitchen, "media_artist"), "John Coltrane");
    assert_eq!(home.attribute(kitchen, "shuffle"), true);
    say("rewind 30 seconds").done("verified");
    assert_eq!(home.attribute(kitchen, "media_position"), 60);

    say("move the music to the office").done("verified");
    home.has(kitchen, "idle").has(office, "playing");
    assert!(home.calls().iter().any(|call| call.contains("music_assistant.transfer_queue")));
    say("play it in here too").done("verified").says("together with");
    home.has(kitchen, "playing").has(office, "playing");

    home.fault(kitchen, "deaf");
    say("play Frozen").is("timeout").says("saw no change");

    let plays = || home.calls().iter().filter(|call| call.contains("media_player.play_media")).count();
    let before = plays();
    say("tell the office that tea is ready").is("done");
    assert_eq!(plays(), before + 1);
}
