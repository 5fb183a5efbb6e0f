//! Questions that the grammar of devices does not read: kitchen help, the weather, appliances and sensors.
//! Each reader takes a sentence only if it can account for it, and none can change anything.

mod amount;
mod chance;
mod dates;
mod house;
mod measures;
mod spell;
mod sums;
#[cfg(test)]
mod tests;
mod weather;

use std::{collections::BTreeMap, sync::LazyLock};

use serde::Deserialize;

use super::{
    command::Command,
    follow_up::{Focus, Gist},
    paraphrase::Paraphrase,
    sentence,
};
use crate::{
    home::words::{self, Word},
    language::{
        Meaning, Read, Situation,
        english::{self, EN, Phrases},
    },
    plan::{About, AboutAppliance, Action, Query, Stretch},
    reckon::{Reckoning, Term},
};
pub(super) use house::by_name;
pub use sums::sum;
pub(super) use weather::sky;

static WORDS: LazyLock<Tables> = LazyLock::new(|| english::table("enquiries"));

/// `en.toml` says what each is.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Tables {
    symbols: Vec<(String, String)>,
    multipliers: Vec<(Phrases, f64)>,
    denominators: Vec<(Phrases, f64)>,
    operators: Vec<(Phrases, Term)>,
    sums: Vec<Paraphrase>,
    further_sums: Vec<Paraphrase>,
    skies: Vec<(Phrases, About)>,
    stretches: Vec<(Phrases, Stretch)>,
    progress: Vec<(Phrases, AboutAppliance)>,
    sun: Vec<(Phrases, String)>,
    states: Vec<(Phrases, String)>,
    feasts: Vec<dates::Feast>,
    zones: BTreeMap<String, Phrases>,
    units: BTreeMap<String, Phrases>,
    ingredients: BTreeMap<String, Phrases>,
}

/// The last such question, for "and in ounces?" and "what about tomorrow?".
#[derive(Debug, Clone)]
pub(crate) struct Earlier {
    query: Query,
    /// For a sensor, the words that said what is measured.
    words: Vec<Word>,
}

/// A sentence, less the "and" or "what about" with which it may begin.
#[derive(Clone, Copy)]
struct Said<'a> {
    text: &'a str,
    words: &'a [Word],
    /// It began so.
    follows: bool,
    earlier: Option<&'a Earlier>,
    situation: &'a Situation<'a>,
}

impl<'a> Said<'a> {
    fn new(text: &'a str, words: &'a [Word], situation: &'a Situation<'a>) -> Self {
        let rest = sentence::trim(EN.enquiry.follow_ups.strip_all(words));
        let earlier = situation.focus.first().and_then(Earlier::of);
        Self { text, words: rest, follows: rest.len() < words.len(), earlier, situation }
    }

    fn reckoning(&self) -> Option<&'a Reckoning> {
        if let Query::Reckon(reckoning) = &self.earlier?.query { Some(reckoning) } else { None }
    }

    /// By its words, or by its tone. "Can we" is lost with the politeness, so the text is looked at too.
    fn is_asked(&self) -> bool {
        sentence::is_question(self.words) || self.text.contains('?') || EN.enquiry.asks.starts(&words::split(self.text))
    }
}

impl Earlier {
    /// A focus outlives a question about something else, such as the calendar.
    fn of(focus: &Focus) -> Option<&Self> {
        let Some(Gist::Enquiry(earlier)) = &focus.gist else { return None };
        focus.query().is_none_or(|last| *last == earlier.query).then_some(earlier)
    }
}

impl From<Query> for Earlier {
    fn from(query: Query) -> Self {
        Self { query, words: Vec::new() }
    }
}

pub(super) fn read(text: &str, words: &[Word], situation: &Situation) -> Option<Read<Command>> {
    // A script may be called "Weather report".
    let key = words::key(&sentence::join(words));
    let is_its_name =
        |domain| situation.home.exposed(domain).any(|entity| entity.spoken.iter().any(|name| name.join(" ") == key));
    if situation.home.names.is_whole(&key) && ["script", "scene"].into_iter().any(is_its_name) {
        return None;
    }
    let said = Said::new(text, words, situation);
    let readers = [spell::read, chance::read, sums::read, measures::read, dates::read];
    let reckoning = readers.into_iter().find_map(|read| read(said));
    let found = reckoning.map(|reckoning| Ok(Query::Reckon(reckoning).into()));
    let found = found.or_else(|| house::read(said)).or_else(|| Some(weather::read(said)?.map(Earlier::from)))?;
    Some(found.map(command))
}

fn command(asked: Earlier) -> Command {
    let entities = match &asked.query {
        Query::Appliance(appliance, _) => appliance.plug.iter().cloned().collect(),
        query @ (Query::Read(_) | Query::Test { .. } | Query::Since(_)) => {
            query.entities().into_iter().cloned().collect()
        }
        _ => Vec::new(),
    };
    let steps = vec![Action::Query(asked.query.clone()).into()];
    Command { steps, focus: Some(Focus { gist: Some(Gist::Enquiry(Box::new(asked))), ..Focus::about(entities) }) }
}

/// Whether one of these readers gave the meaning, so that no rewording need be tried.
pub(super) fn gave(meaning: &Read<Meaning>) -> bool {
    matches!(meaning, Ok(Meaning::Do { focus: Some(focus), .. }) if Earlier::of(focus).is_some())
}

/// The value of the list that has the longest phrase with which `words` start, and what follows that phrase.
fn longest<'p, 'w, T>(words: &'w [Word], lists: impl IntoIterator<Item = (&'p Phrases, T)>) -> Option<(T, &'w [Word])> {
    lists
        .into_iter()
        .filter_map(|(phrases, value)| Some((value, phrases.strip(words)?)))
        .min_by_key(|(_, rest)| rest.len())
}

/// The same, for a table whose values are copied.
fn lookup<'w, T: Copy>(words: &'w [Word], table: &[(Phrases, T)]) -> Option<(T, &'w [Word])> {
    longest(words, table.iter().map(|(phrases, value)| (phrases, *value)))
}

/// The same, for a table whose keys are the values.
fn named<'w>(words: &'w [Word], table: &'static BTreeMap<String, Phrases>) -> Option<(&'static str, &'w [Word])> {
    longest(words, table.iter().map(|(name, phrases)| (phrases, name.as_str())))
}
