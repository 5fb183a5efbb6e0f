//! Sentences about the calendar: an event to add, and questions about those that are there.

mod add;
mod ask;
mod when;

pub(crate) use add::read;
pub(crate) use ask::{about_another, ask, search};
pub(crate) use when::{Part, When};

use super::sentence::quote;
use crate::{
    home::{Entity, words::Word},
    language::{Read, Situation, ground::resolve::prefer},
    plan::Rejection,
};

fn all<'a>(situation: &Situation<'a>) -> Read<Vec<&'a Entity>> {
    let home = situation.home;
    match (home.exposed("calendar").collect::<Vec<_>>(), home.in_domain("calendar").first()) {
        (exposed, _) if !exposed.is_empty() => Ok(exposed),
        (_, Some(hidden)) => Err(Rejection::NotExposed { entity: hidden.id.clone() }),
        (_, None) => Err(Rejection::NoneThere { kind: "calendar in Home Assistant".into(), area: None }),
    }
}

/// The calendars that have all of these words in their names. One that has no others comes alone.
fn named<'a>(name: &[Word], situation: &Situation<'a>) -> Vec<&'a Entity> {
    let has_all = |calendar: &&Entity| !name.is_empty() && name.iter().all(|word| calendar.has_word(&word.stem()));
    let mut found: Vec<_> = situation.home.in_domain("calendar").iter().filter(has_all).collect();
    prefer(&mut found, |calendar| calendar.exposed);
    prefer(&mut found, |calendar| calendar.spoken.iter().any(|own| own.len() == name.len()));
    found
}

/// The words as they were written, where others may have been taken from between them.
fn as_written(text: &str, words: &[Word]) -> String {
    let touch = |one: &Word, next: &Word| {
        one.span == next.span
            || text.get(one.span.end..next.span.start).is_some_and(|gap| !gap.contains(char::is_alphanumeric))
    };
    words.chunk_by(touch).map(|run| quote(text, run)).collect::<Vec<_>>().join(" ")
}
