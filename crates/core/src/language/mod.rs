//! English to a `Plan`, built from parts: words are tagged, grouped into clauses, and their noun phrases resolved
//! against the home. A meaningful word that no part accounts for rejects the sentence; nothing is guessed.

mod english;
mod ground;
mod misheard;
mod parse;
mod pattern;
mod pause;
mod propose;
#[cfg(test)]
mod tests;

use jiff::ZonedDateTime;

use crate::{
    home::{AreaId, EntityId, Home, words},
    plan::{Ending, Plan, Rejection},
};
pub use ground::intent::Intent;
pub use misheard::{
    brings_an_off, contradicts, could_be, drops_a_limit, names_nothing, points_at_one, slips, sounds_like,
};
pub use parse::follow_up::{Focus, pick, pick_timer};
use parse::{repair, sentence};
pub use pattern::Pattern;
pub use pause::{Sequel, dangles, names_only_a_place, sequel, trails_off};
pub use propose::{Beginning, Proposals};

/// Nobody says more than this in one breath, and it bounds the work on any text.
const MAX_WORDS: usize = 80;

/// All that a sentence is read against.
#[derive(Clone, Copy)]
pub struct Situation<'a> {
    pub home: &'a Home,
    /// Where the speaker stands.
    pub area: Option<&'a AreaId>,
    pub now: &'a ZonedDateTime,
    /// What earlier turns were about, newest first.
    pub focus: &'a [Focus],
    /// What was picked in answer to "which one?".
    pub chosen: &'a [EntityId],
    /// Whether a word that is one slip away from a name counts as that name, and a remark may be set aside.
    pub near_misses: bool,
}

#[derive(Debug)]
pub enum Meaning {
    /// `reply` is the user's own wording for a success.
    Do {
        plan: Plan,
        focus: Option<Focus>,
        reply: Option<String>,
    },
    Control(Control),
    Say(Ending, String),
}

/// Words about the conversation itself.
#[derive(Debug)]
pub enum Control {
    Yes,
    No,
    /// With the plan that pauses what is playing in the room, if anything is.
    Stop(Option<Plan>),
    Undo,
}

impl Meaning {
    pub fn plan(plan: Plan) -> Self {
        Self::Do { plan, focus: None, reply: None }
    }
}

type Read<T> = Result<T, Rejection>;

pub fn read(text: &str, situation: &Situation) -> Read<Meaning> {
    let words = words::split(text);
    if words.len() > MAX_WORDS {
        return Err(Rejection::NotUnderstood);
    }
    sentence::read(text, &repair::mend(text, words, situation), situation)
}

/// The sentence's words without its politeness, in which two ways to write or hear it are the same.
pub fn plain(text: &str) -> String {
    sentence::trim(&words::split(text)).iter().map(|word| word.text.as_str()).collect::<Vec<_>>().join(" ")
}

/// Whether the text is only a way to say "stop".
pub fn is_stop(text: &str) -> bool {
    let words = words::split(text);
    english::STOP_RINGING.spans(sentence::trim(&words))
}
