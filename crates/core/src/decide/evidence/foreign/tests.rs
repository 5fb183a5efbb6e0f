//! Decisions outside English, on made-up scores. English sentences stand in, since here the rules can read them.

use super::*;
use crate::{
    decide::{Hypothesis, Weights, decide, tests::written},
    home::fixture,
    language::{self, Situation},
};

/// Passes are parted by `//` and hypotheses by `|`, the greedy one first. Each is its text, its log-probability and,
/// for a mending, its distance, parted by `;`. Marks such as `unsure` or `decoy` may follow.
#[track_caller]
fn check(passes: &str, expected: &str) {
    let (home, mut evidence) = (fixture::home(), Evidence::default());
    let now = home.now();
    let situation = Situation { home: &home, area: None, now: &now, focus: &[], chosen: &[] };
    for pass in passes.split("//") {
        let all: Vec<Vec<_>> = pass.split('|').map(|own| own.split(';').map(str::trim).collect()).collect();
        let read = |own: &[&str]| Read {
            reading: Reading { meaning: language::read(own[0], &situation), cost: 0.0, is_guess: false },
            has_free_words: own.contains(&"free"),
            is_denied: own.contains(&"denied"),
        };
        let hypothesis = |(at, own): (usize, &Vec<&str>)| Hypothesis {
            text: own[0].into(),
            log_p: own[1].parse().ok(),
            is_proposed: at > 0,
        };
        let mending = |own: &[&str]| Mending {
            text: own[0].into(),
            spellings: Vec::new(),
            distance: own[2].parse().unwrap(),
            is_faithful: !own.contains(&"unfaithful"),
            is_decoy: own.contains(&"decoy"),
        };
        let transcript = Transcript {
            hypotheses: all.iter().enumerate().map(hypothesis).collect(),
            confidence: if all[0].contains(&"unsure") { -0.8 } else { -0.2 },
            unsearched: all[0].contains(&"other number").then_some(-2.5),
            ..Transcript::default()
        };
        evidence.add_read(
            transcript,
            read(&all[0]),
            all[1..].iter().map(|own| (mending(own), read(own))).collect(),
            &home,
        );
    }
    assert_eq!(written(decide(&evidence, &Weights::outside_english())), expected, "{passes}");
}

/// Both passes hear the same.
#[track_caller]
fn twice(pass: &str, expected: &str) {
    check(pass, "listen again");
    check(&format!("{pass} // {pass}"), expected);
}

#[test]
fn a_clear_or_nearly_clear_command_takes_one_pass() {
    check("porch light on; -2 | porch light off; -12; 1.5", "act: porch light on");
    check("porch light on; -2 | porch light off; -2; 0", "act: porch light on");
    check("blorch glight; -2 | porch light on; -3; 0.8", "act: porch light on");
    check("blorch glight; unscored | porch light on; unscored; 0", "act: porch light on");
}

#[test]
fn the_further_a_mending_is_the_less_comes_of_it() {
    twice("blorch glight; -2 | porch light on; -9; 1", "act: porch light on");
    twice("blorch glight; -2 | porch light on; -11; 2", "ask: porch light on");
    twice("blorch glight; -2 | porch light on; -14; 2", "pass on");
    twice("blorch glight; -2 | porch light on; -2; 1; unfaithful", "pass on");
}

#[test]
fn a_close_rival_makes_a_question_or_nothing() {
    twice("blorch glight; -2 | porch light on; -3; 1 | porch light off; -4; 1", "ask: porch light on");
    twice("blorch glight; -2 | porch light on; -8; 1 | florch light on; -2; 0.4; decoy", "pass on");
    twice("kitchen light to 22 percent; -2; other number", "ask: kitchen light to 22 percent");
}

#[test]
fn a_denial_counts_whichever_pass_heard_it() {
    check("blorch glight; -2 | porch light on; -9; 1 // blorch nicht; -9; denied", "pass on");
    check("blorch nicht; -2; denied // blorch glight; -2 | porch light on; -2; 0", "pass on");
    check("blorch nicht; -2; denied // porch light on; -1", "reject");
}

#[test]
fn free_words_need_confidence_or_two_passes_and_yield_to_a_near_sentence() {
    let add = "add eggs to the shopping list";
    check(&format!("{add}; -2; free"), &format!("act: {add}"));
    twice(&format!("{add}; -2; free; unsure"), &format!("act: {add}"));
    check(&format!("blorch; -4 // {add}; -2; free; unsure"), &format!("ask: {add}"));
    check(&format!("{add}; -2; free | porch light on; -3; 0.5"), "act: porch light on");
}
