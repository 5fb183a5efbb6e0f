//! In another language the outcome still picks the reply, and only that language's yes opens the house.

use super::{stand_in::TRANSLATED, *};
use crate::rig::{Home, Turn};

#[track_caller]
fn replies(turn: &Turn, outcome: &str, phrase: &str) {
    assert_eq!(turn.is(outcome).0["reply"], format!("{TRANSLATED}{phrase}"));
}

#[test]
fn replies_are_translated_phrases_that_the_outcome_picks() {
    let (home, claude) = (Home::demo(), StandIn::replying([kitchen_light()]));
    let bridge = claude.bridge(&home).set("understand.language", "de");
    replies(&bridge.ask("Mach das Küchenlicht an"), "done", "Kitchen Light is on.");
    let translation = claude.requests().into_iter().find(|body| body.contains("Translate each")).unwrap();
    assert!(!translation.contains("itchen") && !translation.contains("Küche"), "{translation}");

    claude.then([plan([step("bridge.read", "lock.back_door")])]);
    replies(&bridge.ask("Ist die Hintertür zu?"), "answered", "Back Door is unlocked.");
    claude.was_told(3, r"<language>\nde");
    claude.then([kitchen_light()]);
    home.fault("light.kitchen", "unavailable");
    replies(&bridge.ask("Mach das Küchenlicht an"), "failed", "Kitchen Light is unavailable.");
    claude.then([words("answer", "Erledigt!")]);
    replies(
        &bridge.ask("Mach das Küchenlicht an"),
        "refused",
        "That was not a question, and I haven't changed anything.",
    );
    claude.then([words("answer", "Fünf Tage.")]);
    replies(&bridge.ask("Wie lange braucht Sauerteig?"), "answered", "I haven't changed anything. Fünf Tage.");
}

#[test]
fn only_the_languages_own_yes_confirms() {
    let (home, claude) = (Home::demo(), StandIn::replying([plan([step("lock.unlock", "lock.front_door")])]));
    let bridge = claude.bridge(&home).set("understand.language", "de");
    let mut talk = bridge.converse();
    replies(&talk.say("Schließ die Haustür auf"), "confirm", "Should I unlock Front Door? Say yes or no.");
    for other in ["yes", "okay", "ja nicht", "oui"] {
        talk.say(other).is("confirm");
    }
    replies(&talk.say("Nein."), "cancelled", "Okay, I won't.");
    talk.say("Ja.").is("not_understood");
    home.is_untouched();
    talk.say("Schließ die Haustür auf").is("confirm");
    replies(&talk.say("Ja, bitte!"), "done", "Front Door is unlocked.");
}
