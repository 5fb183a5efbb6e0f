//! A command without the words that nobody knows: "yeet the kettle on", "lock the door sharpish". What is left is
//! only ever a guess. An unknown word that could be a name, a place or another device is never skipped.

use std::ops::Range;

use super::{
    limits::is_person,
    sentence::{is_question, trim},
    tag::{self, Tag},
    time,
};
use crate::{
    home::words::Word,
    language::{
        Situation,
        english::{self, EN},
    },
};

const MOST_SKIPPED: usize = 3;

/// `None` if there is no such word, or one that must stay.
pub(crate) fn unknown_words(words: &[Word], situation: &Situation) -> Option<Vec<Word>> {
    let words = trim(words);
    let tags = tag::of_each_word(words, situation);
    let is_unknown = |at: &usize| {
        let word = &words[*at];
        tags[*at] == Tag::Noun
            && !situation.home.names.has_word(&word.stem())
            && english::kind_named(&word.text).is_none()
            && !EN.timers.timer.has(&word.text)
            && !EN.command.between.has(&word.text)
    };
    let unknown: Vec<_> = (0..words.len()).filter(is_unknown).collect();
    let mut runs = unknown.chunk_by(|a, b| a + 1 == *b).map(|run| run[0]..run[0] + run.len());
    let fits = (1..=MOST_SKIPPED).contains(&unknown.len()) && !is_question(words);
    (fits && runs.all(|run| may_skip(run, words, &tags, situation)))
        .then(|| (0..words.len()).filter(|at| !unknown.contains(at)).map(|at| words[at].clone()).collect())
}

/// Whether the words end in a kind of device, or in the whole name of one.
pub(crate) fn ends_a_name(words: &[Word], situation: &Situation) -> bool {
    let names = &situation.home.names;
    let is_whole = |at: usize| {
        let key = words[at..].iter().map(Word::stem).collect::<Vec<_>>().join(" ");
        names.is_whole(&key) && (names.place(&key).is_none() || EN.common.in_.within(&words[at.saturating_sub(2)..at]))
    };
    words.last().is_some_and(|word| {
        english::kind_named(&word.text).is_some()
            || (!is_person(word, situation) && (words.len().saturating_sub(4)..words.len()).any(is_whole))
    })
}

fn may_skip(run: Range<usize>, words: &[Word], tags: &[Tag], situation: &Situation) -> bool {
    let aside = &EN.aside;
    let (before, next) = (tags[..run.start].iter().rfind(|tag| **tag != Tag::Filler), tags.get(run.end));
    let skipped = &words[run.clone()];
    let closed = [
        &aside.denials,
        &aside.conditions,
        &aside.timings,
        &aside.limits,
        &aside.reporting,
        &aside.subjects,
        &aside.verbs,
        &aside.takes_a_clause,
        &EN.question.starts,
        &EN.misheard.household,
    ];
    let is_past = || skipped.iter().any(|word| word.text.ends_with(EN.skip.past_ending.first()));
    let may_be_a_name = match before {
        // A light verb has an object.
        None | Some(Tag::And) => !matches!(
            next,
            Some(Tag::Article | Tag::Pronoun | Tag::All | Tag::Everything | Tag::Particle(_) | Tag::Verb(_))
        ),
        Some(Tag::Article | Tag::All | Tag::Preposition(_) | Tag::Except | Tag::But | Tag::Or | Tag::Correction) => {
            true
        }
        // After "Wyatt's" or "kitchen", it is the thing itself.
        // "The purple lantern"
        Some(Tag::Colour(_) | Tag::White(_) | Tag::Level(_))
            if tags[..run.start].ends_with(&[Tag::Article, tags[run.start - 1]]) =>
        {
            true
        }
        Some(Tag::Noun) => matches!(next, Some(Tag::Noun)) || !ends_a_name(&words[..run.start], situation),
        Some(_) => matches!(next, Some(Tag::Noun)),
    };
    // "Turn Bertie off" and "Bertie off" are not about whatever was spoken of before.
    let names_no_other = !tags.iter().enumerate().any(|(at, tag)| {
        matches!(
            tag,
            Tag::Noun | Tag::Pronoun | Tag::Everything | Tag::Property(_) | Tag::Feeling(..) | Tag::Comparative(..)
        ) && !skipped.contains(&words[at])
    });
    !(may_be_a_name
        || names_no_other
        || (before.is_none() && is_past())
        || time::is_time_word(skipped)
        || closed.iter().any(|phrases| phrases.within(skipped)))
}
