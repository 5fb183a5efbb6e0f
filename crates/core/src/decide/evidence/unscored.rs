//! Wordings that Whisper has not scored, and that are made from its greedy hypothesis: a part of it, or all of it with
//! a name for some words that sound the same. Each takes that hypothesis's score, and never a better one.

use super::{Candidate, Evidence, Plausibility};
use crate::{
    decide::{Hypothesis, Transcript},
    home::words,
    language::{self, Meaning, Proposals, Situation},
};

/// How much less likely a name is than the words that Whisper wrote for the same sounds.
const SOUND_ALIKE: f32 = 1.5;
const SURE_OF_SPELLING: f32 = -1.0;

impl Evidence {
    /// The first of the greedy hypothesis's `parts` that is a command or a question, just as it stands.
    pub(super) fn longest_command(
        &mut self,
        parts: &[String],
        greedy: &Candidate,
        transcript: &Transcript,
        situation: &Situation,
    ) -> Option<Candidate> {
        let is_command = |part: &&String| {
            matches!(language::read(part, situation), Ok(Meaning::Do { .. }))
                && !language::trails_off(part)
                && !language::names_only_a_place(part, situation.home)
        };
        let text = parts.iter().find(is_command)?.clone();
        let is_proposed = Proposals::usual(situation.home).has(&text);
        let part = Hypothesis { text, log_p: greedy.is_scored.then_some(greedy.log_p), is_proposed };
        Some(Candidate { drops_scraps: true, log_p: greedy.log_p, ..self.read(&part, None, transcript, situation) })
    }
}

/// The wordings with a name that sounds like some of an unusual greedy hypothesis, where Whisper has not scored them.
pub(super) fn sound_alikes(greedy: &Candidate, scored: &[Hypothesis], situation: &Situation) -> Vec<Hypothesis> {
    // A word that Whisper is sure of may well be a device that the home lacks.
    let is_plain = greedy.log_p > SURE_OF_SPELLING && !greedy.is_understood();
    if !greedy.is_scored || greedy.plausibility == Plausibility::Usual || is_plain {
        return Vec::new();
    }
    let is_new = |text: &str| scored.iter().all(|own| words::letters(&own.text) != words::letters(text));
    let alikes = language::sound_alikes(&greedy.text, situation.home).into_iter();
    // Only a usual sentence is a reason to doubt words that make sense.
    let counts = |text: &str| !greedy.is_understood() || Proposals::usual(situation.home).has(text);
    let commands = alikes.filter(|(_, text)| is_new(text) && counts(text) && language::read(text, situation).is_ok());
    let hypothesis = |(distance, text)| Hypothesis {
        text,
        log_p: Some(greedy.log_p - SOUND_ALIKE - distance as f32),
        is_proposed: true,
    };
    commands.map(hypothesis).collect()
}
