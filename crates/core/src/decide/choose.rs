//! The choice among the readings of one sentence. A guess that would change something stays a guess.

use super::sense::changes_something;
use crate::{
    language::{self, Meaning, Reading, Situation},
    plan::Rejection,
    reply,
};

/// The best reading that is of any use, or else the words as they stand. If it is a guess, it holds a plan with an
/// effect, which may only be offered as a question.
pub fn choose(mut readings: Vec<Reading>) -> Reading {
    let chosen = match readings.iter().position(is_usable) {
        Some(at) => Some(readings.swap_remove(at)),
        None => readings.pop(),
    };
    let chosen = chosen.unwrap_or(Reading { meaning: Err(Rejection::NotUnderstood), cost: 0.0, is_guess: false });
    // An answer or a refusal names what it is about, so a wrong one is noticed and has changed nothing.
    let has_effect = matches!(&chosen.meaning, Ok(Meaning::Do { plan, .. }) if changes_something(plan));
    Reading { is_guess: chosen.is_guess && has_effect, ..chosen }
}

/// Whether the words say this just as they stand, so that no cleverer reader is needed.
pub fn is_certain(reading: &Reading) -> bool {
    reading.cost == 0.0 && !reading.is_guess && is_usable(reading)
}

/// If the sentence is only guessed at, a plain command that is certain to do the same.
pub fn guessed_command(text: &str, situation: &Situation) -> Option<String> {
    let Reading { meaning: Ok(Meaning::Do { plan, .. }), is_guess: true, .. } =
        choose(language::readings(text, situation))
    else {
        return None;
    };
    let command = reply::purpose(&plan, situation.home);
    matches!(language::read(&command, situation), Ok(Meaning::Do { plan: same, .. }) if same == plan).then_some(command)
}

fn is_usable(reading: &Reading) -> bool {
    match &reading.meaning {
        Ok(Meaning::Do { .. }) => true,
        // A guessed yes could open the house, and a guessed stop or undo has no question to be put as.
        Ok(Meaning::Control(_) | Meaning::Say(..)) => !reading.is_guess,
        Err(rejection) => !rejection.is_doubt(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        language::Control,
        plan::{Action, Call, Plan, Query},
    };

    /// A reading is one word. A near miss ends in `~`, and a guess in `?`.
    fn reading(written: &str) -> Reading {
        let name = written.trim_end_matches(['~', '?']);
        let meaning = match name {
            "unknown" => Err(Rejection::NotUnderstood),
            "which" => Err(Rejection::Ambiguous { choices: Vec::new() }),
            "yes" => Ok(Meaning::Control(Control::Yes)),
            "time" => Ok(Meaning::plan(Plan::of([Action::Query(Query::Time)]))),
            _ => Ok(Meaning::plan(Plan::of([Action::Call(Call::on(&format!("switch.{name}").into(), "turn_on"))]))),
        };
        Reading { meaning, cost: if name == written { 0.0 } else { 1.0 }, is_guess: written.ends_with('?') }
    }

    #[track_caller]
    fn check(readings: &str, expected: &str) {
        let chosen = choose(readings.split_whitespace().map(reading).collect());
        assert_eq!(format!("{chosen:?}"), format!("{:?}", reading(expected)));
        assert_eq!(is_certain(&chosen), expected == "kettle");
    }

    #[test]
    fn the_best_usable_reading_is_chosen() {
        check("kettle", "kettle");
        check("kettle~ toaster? unknown", "kettle~");
        check("unknown~ kettle? toaster? unknown", "kettle?");
        check("unknown? unknown", "unknown");
        check("", "unknown");
    }

    #[test]
    fn only_a_guess_with_an_effect_is_asked_and_no_yes_is_guessed() {
        check("time? unknown", "time~");
        check("which? unknown", "which~");
        check("yes? unknown", "unknown");
    }
}
