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

#[test]
fn a_disk_that_fills_up_still_takes_a_timer_and_loses_none() {
    let home = Home::demo();
    let bridge = home.bridge();
    let story = r#"mount -t tmpfs -o size=4m none "$0" && cd "$0" || exit
        fill() { cat /dev/zero >>filler 2>&-; }
        "$@" set a pasta timer for 30 minutes
        fill; "$@" set an egg timer for 40 minutes
        rm reserve voice-bridge.db-*; fill; "$@" set a rice timer for 50 minutes
        fill; "$@" how much time is left
        rm filler voice-bridge.db; "$@" how much time is left"#;
    let data = bridge.path("data");
    std::fs::create_dir(&data).unwrap();
    let wrapper = ["unshare", "--map-root-user", "--mount", "sh", "-c", story, data.to_str().unwrap()];
    let told = bridge.start_under(&wrapper, &["--json", "ask"]);
    told.next_turn().is("scheduled");
    told.next_turn().is("scheduled");
    told.next_turn().is("failed").says("disk is full");
    for _ in ["on the full disk", "from the last good copy"] {
        told.next_turn().is("answered").says("pasta").says("egg");
    }
    told.logged("restored from the last good copy");
}

#[test]
fn at_the_enhanced_level_a_timers_name_leaves_the_disk_with_the_timer() {
    let home = home_with_controls();
    choose(&home, "Enhanced");
    let bridge = home.bridge();
    let mut talk = bridge.converse();
    talk.say("set a sourdough timer for 30 minutes").is("scheduled");
    assert!(on_disk(&bridge, "sourdough"));
    talk.say("cancel the timer").is("done");
    assert!(!on_disk(&bridge, "sourdough"));
}
