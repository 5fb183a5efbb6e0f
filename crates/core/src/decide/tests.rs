//! Decisions on made-up scores, in the fixture's home. The sentences are model-written.

use super::*;
use crate::{
    home::{Home, fixture},
    language::{Proposals, Situation},
};

/// Hypotheses are parted by `|`, the greedy one first, and each is followed by its log-probability if it has one.
/// Marks such as `[noisy]`, `[unsure]`, `[larger]` and `[cut]` may lead.
fn transcript(written: &str, home: &Home) -> Transcript {
    let (marks, hypotheses) = written.rsplit_once(']').unwrap_or(("", written));
    let hypotheses = hypotheses.split('|').map(str::trim).filter(|written| !written.is_empty()).map(|written| {
        let (text, log_p) =
            written.rsplit_once(" -").map_or((written, None), |(text, log_p)| (text, log_p.parse().ok()));
        let is_proposed = Proposals::usual(home).has(text);
        Hypothesis { text: text.into(), log_p: log_p.map(|log_p: f32| -log_p), is_proposed }
    });
    let confidences = [("unsure", -1.0), ("invented", -2.0), ("fair", -0.2), ("", -0.1)];
    Transcript {
        hypotheses: hypotheses.collect(),
        confidence: confidences.iter().find(|(mark, _)| marks.contains(mark)).unwrap().1,
        unsearched: marks.contains("unsearched").then_some(-2.0),
        no_speech: marks.contains("no speech").then_some(0.9),
        is_noisy: marks.contains("noisy"),
        is_second_opinion: marks.contains("larger"),
        is_cut: marks.contains("cut"),
        ..Transcript::default()
    }
}

pub(super) fn written(decision: Decision) -> String {
    match decision {
        Decision::Act(candidate) => format!("act: {}", candidate.text),
        Decision::Ask(candidate) => format!("ask: {}", candidate.text),
        Decision::PassOn(_) => "pass on".into(),
        Decision::ListenAgain => "listen again".into(),
        Decision::Reject => "reject".into(),
    }
}

/// Passes are parted by `//`.
#[track_caller]
fn check(passes: &str, expected: &str) {
    let (home, mut evidence) = (fixture::home(), Evidence::default());
    let (area, now) = ("kitchen".into(), home.now());
    let situation = Situation { home: &home, area: Some(&area), now: &now, focus: &[], chosen: &[] };
    passes.split("//").for_each(|pass| evidence.add(transcript(pass, &home), &situation));
    assert_eq!(written(decide(&evidence, &Weights::default())), expected, "{passes}");
}

/// Words that are nearly a command get a second pass, which hears the same.
#[track_caller]
fn check_passed_on(heard: &str) {
    check(heard, "listen again");
    check(&format!("{heard} // [larger] {heard}"), "pass on");
}

#[test]
fn clear_words_are_taken_in_one_pass() {
    check("Turn on the porch light. -1", "act: Turn on the porch light.");
    check("Turn on the porch light. -1 | Turn off the porch light. -9", "act: Turn on the porch light.");
    check("Turn on the porch light.", "act: Turn on the porch light.");
    check("Is the front door locked? -3 | is the Back Door locked -3", "act: Is the front door locked?");
    check("Make it feel like a jungle. -1", "pass on");
}

#[test]
fn wordings_of_one_meaning_count_together() {
    check("Turn on the porch light. -1 | switch on the Porch Light -1", "act: Turn on the porch light.");
    check("Turn on the porch light. -1 | turn off the Porch Light -1", "listen again");
}

#[test]
fn loose_words_are_weighed_like_any_others() {
    let loose = "It's so dark, turn on the porch light.";
    check(&format!("{loose} -3 | It's so dork, turn on the porch light. -3"), &format!("act: {loose}"));
    check(&format!("{loose} -3 | It's so dark, turn off the porch light. -3"), "listen again");
    check_passed_on("Flurble the porch light on. -3");
}

#[test]
fn nonsense_is_mended_if_one_meaning_is_near_and_clear() {
    check("Turn on the borsch light. -2 | turn on the Porch Light -3", "act: turn on the Porch Light");
    check_passed_on("Turn on the borsch light. -1 | turn on the Porch Light -12");
    check(
        "[unsure] Turn arn the borsch light. -3 | turn on the Porch Light -4 | turn off the Porch Light -4",
        "listen again",
    );
    check("[unsearched][unsure] Turn on the borsch light. -5 | turn on the Porch Light -6", "listen again");
    check("Is the frump door locked? -2 | is the Front Door locked -4", "act: is the Front Door locked");
}

#[test]
fn an_absent_device_never_becomes_a_present_one() {
    check_passed_on("Lock the side door. -2 | lock the Front Door -1");
    check_passed_on("Open the guide door. -4 | open the garage door -5 | open the garden door -5");
}

#[test]
fn what_holds_a_command_back_is_never_dropped() {
    for heard in ["Don't turn on the borsch light.", "Turn on the borsch light later.", "Turn off the borsch light."] {
        let (home, mut evidence) = (fixture::home(), Evidence::default());
        let situation = Situation { home: &home, area: None, now: &home.now(), focus: &[], chosen: &[] };
        for _ in 0..2 {
            evidence.add(transcript(&format!("{heard} -5 | turn on the Porch Light -1"), &home), &situation);
            let decision = decide(&evidence, &Weights::default());
            assert!(!matches!(decision, Decision::Act(own) | Decision::Ask(own) if own.text != heard), "{heard}");
        }
    }
    check("[unsure] Don't flurn the borsch. -4 // Turn on the porch light. -1", "reject");
}

#[test]
fn a_command_that_was_heard_is_never_silently_swapped_for_another() {
    let unusual = "And lock the front door. -1 | unlock the Front Door -2";
    check(unusual, "listen again");
    check("Turn the lights down low. -2 | turn the lights down -5", "listen again");
    check("Turn off the lights indoors. -4 | turn off the lights in here -3", "listen again");
    check("Turn off the porch light. -6 // Turn on the porch light. -1", "ask: Turn on the porch light.");
}

#[test]
fn a_second_pass_settles_a_doubt_or_leaves_a_question() {
    let close = "Turn on the porch light. -2 | turn off the Porch Light -2.8";
    check(&format!("{close} // Turn on the porch light. -0.5"), "act: Turn on the porch light.");
    check(&format!("{close} // {close}"), "ask: Turn on the porch light.");
    let torn = "Turn on the porch light. -2 | turn off the Porch Light -0.5";
    check(&format!("{torn} // {torn}"), "reject");
    check("[unsure] Tunnel the borscht. -6 // Turn on the porch light. -1", "act: Turn on the porch light.");
}

#[test]
fn noise_may_hide_the_end_of_off() {
    let heard = "Turn the porch light on. -1 | Turn the porch light off. -5";
    check(heard, "act: Turn the porch light on.");
    check(&format!("[noisy] {heard}"), "listen again");
    check("[noisy] Turn the porch light off. -1 | Turn the porch light on. -5", "act: Turn the porch light off.");
    check("[noisy] Turn the porch light on.", "listen again");
}

#[test]
fn noise_never_becomes_a_command() {
    let noise = "[unsure][no speech] Turn on the porch light. -6";
    check(noise, "listen again");
    check(&format!("{noise} // {noise}"), "reject");
    check("[invented] Bah. -20 | turn on the Porch Light -21 // [invented] Bah. -20", "reject");
    check("[noisy] // [noisy]", "reject");
}

#[test]
fn nothing_is_mended_into_a_yes() {
    check("Yarz. -2 | yes -1", "pass on");
    check("[unsure] Lesh. -3 // Yes. -1", "reject");
}

#[test]
fn what_is_not_clear_gets_a_second_opinion() {
    check("[noisy] Make it feel like a jungle. -1", "listen again");
    check("[noisy] Turn on the attic light. -1", "listen again");
    check("[noisy] Give the porch light a rest. -1", "listen again");
    check("[noisy][fair] Turn on the porch light. -1", "listen again");
    check("[noisy] Turn on the porch light. -1", "act: Turn on the porch light.");
}

#[test]
fn a_larger_model_overrules_only_what_the_first_was_unsure_of() {
    let larger = "[larger] Turn on the porch light. -0.5";
    check(&format!("Turn off the porch light. -4 // {larger}"), "act: Turn on the porch light.");
    check(&format!("Turn off the porch light. -0.5 // {larger}"), "ask: Turn on the porch light.");
    check(&format!("[unsure] Blue deal in the night, no. -9 // {larger}"), "act: Turn on the porch light.");
    check(&format!("[unsure] Don't turn on the borsch light. -5 // {larger}"), "ask: Turn on the porch light.");
    check(&format!("Turn on the shed light. -1 // {larger}"), "ask: Turn on the porch light.");
    check("[noisy] Give the porch light a rest. -1 // [larger][noisy]", "act: Give the porch light a rest.");
}

#[test]
fn two_models_that_agree_count_for_more_than_one() {
    let close = "Turn on the porch light. -2 | turn off the Porch Light -3.5";
    check(&format!("{close} // [larger] {close}"), "act: Turn on the porch light.");
    check(&format!("{close} // {close}"), "ask: Turn on the porch light.");
    let torn = "Turn off the porch light. -1.5 | switch off the Porch Light -1.6 | turn the Porch Light off -1.7 \
        | turn on the Porch Light -2.4";
    check(&format!("[noisy][fair] {torn} // [larger] {torn}"), "ask: Turn off the porch light.");
}

#[test]
fn a_pass_that_heard_only_a_part_drops_no_limit_and_is_followed_by_a_whole_one() {
    let cut = "[unsure] Never mumble the borscht. -9 // [larger][cut] Turn on the porch light. -0.5";
    check(cut, "listen again");
    check(&format!("{cut} // [larger] Never turn on the porch light. -0.5"), "act: Never turn on the porch light.");
    check("[unsure] The borscht. -9 // [larger][cut] Lock the back door. -0.5", "act: Lock the back door.");
}

#[test]
fn soft_last_words_are_not_lost_with_the_talk_after_them() {
    for ending in ["in 10 minutes", "to red", "and the fan"] {
        let first = format!("[noisy][unsure] Churn on the borscht light {ending}. -9");
        check(&format!("{first} // [noisy][larger][cut] Turn on the porch light. -0.5"), "listen again");
    }
}

#[test]
fn what_the_second_opinion_heard_nothing_of_is_not_made_up() {
    let first = "[noisy][fair] Turn on the borsch light. -1 | turn on the Porch Light -2";
    check(&format!("{first} // [noisy][larger] Tunnel the bored knight. -4"), "ask: turn on the Porch Light");
}

#[test]
fn a_name_is_mended_and_not_left_out() {
    let heard = "Turn the poach light on. -1 | turn the Porch Light on -4 | turn the light on -3";
    check(heard, "act: turn the Porch Light on");
}

#[test]
fn scraps_of_talk_are_left_out_only_in_noise() {
    let heard = "Lock the back door. Whereupon the gallant captain -3";
    check(&format!("[noisy] {heard} // [noisy][larger] {heard}"), "act: Lock the back door");
    check(&format!("{heard} // [larger] {heard}"), "pass on");
    let limited = "Lock the back door. Tomorrow the gallant captain -3 | lock the Back Door -2";
    check(&format!("[noisy] {limited} // [noisy][larger] {limited}"), "pass on");
}

#[test]
fn a_name_that_sounds_the_same_needs_no_score() {
    check("Turn on the cinder strip. -2", "act: Turn on the Counter strip.");
    check("Turn on the count or strip. -2", "act: Turn on the Counter strip.");
    check_passed_on("Turn on the cinder strip. -0.2");
    check_passed_on("Turn on the gander strip. -2");
    check_passed_on("Turn on the country cottage. -2");
}
