//! `node`, each with a virtual microphone and speaker of its own; and what each room keeps to itself.

use super::{bridge, node};
use crate::rig::{Home, SoundCard, speech, together};

#[test]
fn the_nearer_node_answers_one_command_and_each_answers_its_own() {
    let yes = "Yes, please.";
    speech(yes);
    let (home, [kitchen, bedroom]) = (Home::demo(), [(); 2].map(|()| SoundCard::new()));
    let bridge = bridge(&home).append("[rooms.upstairs]\narea = 'Bedroom'\n");
    let running = bridge.run();
    let _nodes = [node(&bridge, &kitchen, "Kitchen"), node(&bridge, &bedroom, "Upstairs")];

    together(&[(&kitchen, "Turn on the lights.", -12), (&bedroom, "Turn on the lights.", 0)]);
    assert_eq!(running.next_turn().done("verified").0["area"], "Bedroom");
    running.logged("Kitchen stays quiet");
    bedroom.spoken_reply();
    assert_eq!(home.has("light.bedroom", "on").calls(), ["light.turn_on"]);
    assert!(!kitchen.has_spoken());

    together(&[(&kitchen, "Unlock the front door.", -6), (&bedroom, "Turn off the porch light.", 0)]);
    let mut turns = [running.next_turn(), running.next_turn()];
    turns.sort_by_key(|turn| turn.0["area"].to_string());
    turns[0].heard("porch").done("verified");
    turns[1].is("confirm");
    kitchen.spoken_reply();
    kitchen.say(&[yes]);
    running.next_turn().done("verified");
    assert_eq!(home.calls(), ["light.turn_on", "light.turn_off", "lock.unlock"]);
}
