//! English to a `Plan`, built from parts: words are tagged, grouped into clauses, and their noun phrases resolved
//! against the home. A reading that leaves words out has a cost, and one that leaves out what could matter is a guess.

mod english;
mod foreign;
mod frame;
mod ground;
mod misheard;
mod parse;
mod pattern;
mod pause;
mod propose;
mod scraps;
#[cfg(test)]
mod tests;
pub mod titles;

use jiff::ZonedDateTime;

use crate::{
    home::{AreaId, EntityId, Home, words},
    plan::{Ending, Plan, Rejection},
};
use english::EN;
pub use foreign::{HomeSentences, Mending, Sentences};
pub use ground::intent::Intent;
pub(crate) use misheard::RareWords;
pub use misheard::{
    added_soft_sounds, could_be, drops_a_denial, drops_a_limit, drops_an_ending, names_nothing, phonetic_distance,
    skips_a_word, sound_alikes, sounds_like,
};
pub use parse::alarms::{RingAnswer, answer_about_alarms, answer_to_ringing};
pub use parse::ellipsis::asks_to_repeat;
pub use parse::enquiry::sum;
pub use parse::follow_up::{Focus, pick, pick_timer};
use parse::{search, sentence};
pub use pattern::Pattern;
pub use pause::{
    Continuation, clearly_goes_on, continuation, dangles, holds_an_echo, may_name_another, names_only_a_place,
    rejoined, trails_off,
};
pub use propose::{Beginning, Proposals};
pub use scraps::without_scraps;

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
}

#[derive(Debug, Clone)]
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
#[derive(Debug, Clone)]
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

/// One way to understand a sentence.
#[derive(Debug, Clone)]
pub struct Reading {
    pub meaning: Result<Meaning, Rejection>,
    /// Zero is certain. Above that, a name was respelt or a remark set aside.
    pub cost: f32,
    /// It skipped a word that could matter, so it may only be offered as a question.
    pub is_guess: bool,
}

/// Best first, and never empty: the last has no cost, and is what the words say just as they stand.
pub fn readings(text: &str, situation: &Situation) -> Vec<Reading> {
    let certain = read(text, situation);
    let other = bounded(text).ok().and_then(|words| search::other(text, &words, &certain, situation));
    other.into_iter().chain([Reading { meaning: certain, cost: 0.0, is_guess: false }]).collect()
}

/// The reading that has no cost, without the search for others.
pub fn read(text: &str, situation: &Situation) -> Read<Meaning> {
    search::certain(text, &bounded(text)?, situation)
}

fn bounded(text: &str) -> Read<Vec<words::Word>> {
    Some(words::split(text)).filter(|words| words.len() <= MAX_WORDS).ok_or(Rejection::NotUnderstood)
}

/// The sentence's words without its politeness, in which two ways to write or hear it are the same.
pub fn plain(text: &str) -> String {
    sentence::join(sentence::trim(&words::split(text)))
}

/// Whether a name would take words that other commands need: "all", "it", "off", "all the lamps".
pub fn is_grammar(name: &str, situation: &Situation) -> bool {
    use parse::tag::{Tag, of_each_word};
    let tags = of_each_word(&words::split(name), situation);
    // A verb may be a thing too, as "vacuum" and "heat" are.
    let is_a_kind = words::stems(name).iter().any(|stem| english::kind_named(stem).is_some());
    !(is_a_kind || tags.contains(&Tag::Noun))
        || tags.iter().any(|tag| matches!(tag, Tag::All | Tag::Everything | Tag::Not))
}

/// Whether the text is only a way to say "stop".
pub fn is_stop(text: &str) -> bool {
    let words = words::split(text);
    EN.control.stop_ringing.spans(sentence::trim(&words))
}
