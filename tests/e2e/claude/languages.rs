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
    let bridge = claude.bridge(&home).set("understand.language", "sv");
    replies(&bridge.ask("Gör det ljust i köket"), "done", "Kitchen Light is on.");
    let translation = claude.requests().into_iter().find(|body| body.contains("Translate each")).unwrap();
    assert!(!translation.contains("itchen") && !translation.contains("köket"), "{translation}");

    claude.then([plan([step("bridge.read", "lock.back_door")])]);
    replies(&bridge.ask("Är bakdörren stängd?"), "answered", "Back Door is unlocked.");
    claude.was_told(3, r"<language>\nsv");
    claude.then([kitchen_light()]);
    home.fault("light.kitchen", "unavailable");
    replies(&bridge.ask("Gör det ljust i köket"), "failed", "Kitchen Light is unavailable.");
    claude.then([words("answer", "Klart!")]);
    replies(
        &bridge.ask("Gör det ljust i köket"),
        "refused",
        "That was not a question, and I haven't changed anything.",
    );
    claude.then([words("answer", "Fem dagar.")]);
    replies(&bridge.ask("Hur lång tid tar surdeg?"), "answered", "I haven't changed anything. Fem dagar.");
}

#[test]
fn only_the_languages_own_yes_confirms() {
    let (home, claude) = (Home::demo(), StandIn::replying([plan([step("lock.unlock", "lock.front_door")])]));
    let bridge = claude.bridge(&home).set("understand.language", "sv");
    let mut talk = bridge.converse();
    replies(
        &talk.say("Lås upp ytterdörren"),
        "confirm",
        &format!("Should I unlock Front Door? {TRANSLATED}Say yes or no."),
    );
    for other in ["yes", "okay", "ja inte", "oui"] {
        talk.say(other).is("confirm");
    }
    replies(&talk.say("Nej."), "cancelled", "Okay, I won't.");
    talk.say("Ja.").is("not_understood");
    home.is_untouched();
    talk.say("Lås upp ytterdörren").is("confirm");
    replies(&talk.say("Ja, tack!"), "done", "Front Door is unlocked.");
}

#[test]
fn home_assistant_parses_first_and_a_built_in_language_needs_no_translation() {
    let (home, claude) = (Home::demo(), StandIn::replying([kitchen_light()]));
    let german = claude.bridge(&home).set("understand.language", "de");
    german.ask("Schalte Porch Light aus").by("home_assistant").says("Porch Light ist aus");
    assert!(claude.requests().is_empty());
    german.ask("Ich will jetzt backen").by("claude").says("Kitchen Light ist an");
    assert_eq!(claude.requests().len(), 1);
    let swedish = claude.bridge(&home).set("understand.language", "sv");
    replies(swedish.ask("Tänd Porch Light").by("home_assistant"), "done", "Porch Light is on.");
}
