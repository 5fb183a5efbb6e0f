//! "Announce that …", everywhere or in one place. A place that is not there must never become everywhere.

use super::sentence::{join, quote};
use crate::{
    home::{
        AreaId,
        words::{self, Word},
    },
    language::{Read, Situation, english::EN},
    plan::{Action, Rejection},
};

pub(crate) fn read(text: &str, all: &[Word], situation: &Situation) -> Option<Read<Action>> {
    let rest = EN.announce.verbs.strip(all).filter(|rest| !rest.is_empty())?;
    let message = |words: &[Word]| {
        let words = EN.common.that.strip(words).unwrap_or(words);
        (!words.is_empty()).then(|| quote(text, words)).ok_or(Rejection::NotUnderstood)
    };
    // After "announce that", a place is part of the message.
    if EN.announce.message_links.strip_end(&all[..all.len() - rest.len()]).is_some() {
        return Some(Ok(Action::Announce(quote(text, rest))));
    }
    if let Some(rest) = EN.announce.everywhere.strip(rest) {
        return Some(message(rest).map(Action::Announce));
    }
    let towards = EN.announce.towards.strip(rest);
    let named = towards.unwrap_or(rest);
    let place = (1..=named.len()).rev().find_map(|length| {
        let (name, rest) = named.split_at(length);
        // "Announce kitchen is closed" is a message, and "announce upstairs that …" is not.
        let is_address = towards.is_some() || EN.common.that.strip(rest).is_some();
        Some((areas(name, situation).filter(|_| is_address)?, rest))
    });
    Some(match (place, towards.and_then(|named| EN.common.that.splits(named).next())) {
        // "In the kitchen and the hall" must not be read out in the kitchen.
        (Some((_, rest)), _) if EN.common.and_or.strip(rest).is_some() => Err(Rejection::NotUnderstood),
        (Some((areas, rest)), _) => message(rest).map(|text| Action::AnnounceIn(areas, text)),
        (None, Some(_)) => Err(Rejection::Because("I don't know that room.")),
        (None, None) => Ok(Action::Announce(quote(text, rest))),
    })
}

/// One place, or several joined by "and".
fn areas(name: &[Word], situation: &Situation) -> Option<Vec<AreaId>> {
    let place = |name: &[Word]| situation.home.names.place(&words::key(&join(name)));
    let each = || {
        let names = name.split(|word| EN.common.and.has(&word.text));
        names.map(|name| place(EN.common.in_.strip(name).unwrap_or(name))).collect::<Option<Vec<_>>>()
    };
    // A key leaves out "the", which here begins the message.
    place(name)
        .map(<[_]>::to_vec)
        .or_else(|| Some(each()?.concat()))
        .filter(|_| EN.common.the.strip_end(name).is_none())
}
