//! What the privacy controls do to Claude's part: its requests, its warm-up, its cache and its plans.

use super::*;
use crate::{
    privacy::{ENABLED, choose, home_with_controls, last_stored, on_disk, press_clear, wait_for_control},
    rig::{Home, SoundCard, wait_until},
};

#[test]
fn enhanced_sends_nothing_and_an_erase_empties_the_cache() {
    let (home, card) = (home_with_controls(), SoundCard::new());
    let claude = StandIn::replying([plan([step("input_boolean.turn_off", ENABLED)])]);
    let bridge = claude.bridge(&home).with_sound(&card).set("home_assistant.expose", vec!["input_*"]);
    let mut talk = bridge.converse();
    talk.say("I would like some peace from you").is("refused").says("my own controls");
    assert!(!claude.requests()[0].contains("voice_system_enabled"));
    home.is_untouched();

    claude.then([kitchen_light()]);
    talk.say(BEYOND_THE_RULES).by("claude").is("done");
    let sent: Value = claude.requests().last().unwrap().parse().unwrap();
    assert_eq!(last_stored(&bridge)["sent_to_claude"], json!([sent["messages"][0]["content"]]));
    talk.say(BEYOND_THE_RULES).by("cache");
    press_clear(&home);
    wait_until("the words are gone", || !on_disk(&bridge, "sourdough|some peace"));
    talk.say(BEYOND_THE_RULES).by("claude");
    assert!(!claude.requests().last().unwrap().contains("some peace"));

    choose(&home, "Enhanced");
    wait_for_control(&bridge, "privacy", "enhanced");
    let before = (claude.requests().len(), claude.probes());
    talk.say("I feel like marzipan, so get the place ready").is("not_understood");
    let running = bridge.run();
    card.command("Turn on the porch light.");
    running.next_turn().is("done");
    assert_eq!((claude.requests().len(), claude.probes()), before);
    drop(running);

    // What was said meanwhile is not sent later either.
    choose(&home, "Standard");
    wait_for_control(&bridge, "privacy", "standard");
    talk.say(BEYOND_THE_RULES).by("claude");
    assert!(!claude.requests().last().unwrap().contains("marzipan"));
}

#[test]
fn anthropic_is_contacted_only_for_words_that_are_not_settled_here() {
    let (home, card, claude) = (Home::demo(), SoundCard::new(), StandIn::replying([kitchen_light()]));
    let bridge = claude.bridge(&home).with_sound(&card).set("understand.sentences_wait_ms", 8000);
    let running = bridge.run();
    card.command("Turn on the kitchen light.");
    running.next_turn().by("rules").is("done");
    card.spoken_reply();
    assert_eq!((claude.requests().len(), claude.probes()), (0, 0));
    card.command("I feel like baking some bread.");
    running.next_turn().by("claude");
    wait_until("the connection was opened at the pause", || claude.probes() > 0);
}
