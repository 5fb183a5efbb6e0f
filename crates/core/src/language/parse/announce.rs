//! "Announce that …", everywhere or in one place. A place that is not there must never become everywhere.

use super::sentence::{ANNOUNCE, quote};
use crate::language::{Read, Situation, english::Phrases};
use crate::{
    home::{AreaId, words, words::Word},
    plan::{Action, Rejection},
};

const TOWARDS: Phrases = Phrases("in, to, into");
const EVERYWHERE: Phrases = Phrases(
    "everywhere, to everyone, to everybody, in every room, to every room, in all rooms, to all rooms, in the house, in the whole house, to the whole house",
);

pub(crate) fn read(text: &str, all: &[Word], situation: &Situation) -> Option<Read<Action>> {
    let rest = ANNOUNCE.strip(all).filter(|rest| !rest.is_empty())?;
    let message = |words: &[Word]| {
        let words = Phrases("that").strip(words).unwrap_or(words);
        (!words.is_empty()).then(|| quote(text, words)).ok_or(Rejection::NotUnderstood)
    };
    // After "announce that", a place is part of the message.
    if Phrases("that, to").strip_end(&all[..all.len() - rest.len()]).is_some() {
        return Some(Ok(Action::Announce(quote(text, rest))));
    }
    if let Some(rest) = EVERYWHERE.strip(rest) {
        return Some(message(rest).map(Action::Announce));
    }
    let towards = TOWARDS.strip(rest);
    let named = towards.unwrap_or(rest);
    let place = (1..=named.len()).rev().find_map(|length| {
        let (name, rest) = named.split_at(length);
        // "Announce kitchen is closed" is a message, and "announce upstairs that …" is not.
        let is_address = towards.is_some() || Phrases("that").strip(rest).is_some();
        Some((areas(name, situation).filter(|_| is_address)?, rest))
    });
    Some(match (place, towards.and_then(|named| Phrases("that").splits(named).next())) {
        // "In the kitchen and the hall" must not be read out in the kitchen.
        (Some((_, rest)), _) if Phrases("and, or").strip(rest).is_some() => Err(Rejection::NotUnderstood),
        (Some((areas, rest)), _) => message(rest).map(|text| Action::AnnounceIn(areas, text)),
        (None, Some(_)) => Err(Rejection::Because("I don't know that room.")),
        (None, None) => Ok(Action::Announce(quote(text, rest))),
    })
}

/// One place, or several joined by "and".
fn areas(name: &[Word], situation: &Situation) -> Option<Vec<AreaId>> {
    let said = name.iter().map(|word| word.text.as_str()).collect::<Vec<_>>().join(" ");
    let place = |name: &str| situation.home.names.place(&words::key(name));
    let each =
        || said.split(" and ").map(|name| place(name.strip_prefix("in ").unwrap_or(name))).collect::<Option<Vec<_>>>();
    // A key leaves out "the", which here begins the message.
    place(&said).map(<[_]>::to_vec).or_else(|| Some(each()?.concat())).filter(|_| !said.ends_with(" the"))
}
