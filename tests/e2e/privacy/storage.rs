//! Commands keep working when the database cannot.

use super::*;

#[test]
fn a_damaged_database_is_kept_and_a_full_disk_stops_no_command() {
    let home = Home::demo();
    let bridge = home.bridge();
    std::fs::create_dir(bridge.path("data")).unwrap();
    bridge.file("data/voice-bridge.db", "no database ".repeat(999).as_bytes());
    let mut talk = bridge.converse();
    talk.say("turn on the kitchen light").done("verified");
    let copy = talk.logged("damaged");
    let copy = copy.split_once("kept as ").unwrap().1.split_once(';').unwrap().0;
    assert!(std::fs::read(copy).unwrap().starts_with(b"no database"));
    assert_eq!(last_stored(&bridge)["text"], "turn on the kitchen light");
    talk.finish();

    // In a namespace of its own, any user may mount a tiny disk.
    let fill = r#"mount -t tmpfs -o size=1m none "$0" && ! cat /dev/zero >"$0/filler" 2>&- && exec "$@""#;
    let data = bridge.path("data");
    let wrapper = ["unshare", "--map-root-user", "--mount", "sh", "-c", fill, data.to_str().unwrap()];
    let mut talk = bridge.start_under(&wrapper, &["--json", "ask", "-"]);
    talk.say("turn off the kitchen light").done("verified");
    assert!(talk.logged("voice-bridge.db").contains("the disk is full"));
}
