//! "How do you spell…". The word is taken from the text as it was written, since it may be a name, a number or one
//! that is otherwise dropped as politeness.

use super::Said;
use crate::{
    home::words::{self, Word},
    language::{english::EN, parse::sentence::pause_before},
    reckon::Reckoning,
};

const MOST_WORDS: usize = 3;

pub(super) fn read(said: Said) -> Option<Reckoning> {
    let lists = &EN.spell;
    let is_more = said.follows && said.words.len() == 1 && matches!(said.reckoning(), Some(Reckoning::Spelling(_)));
    let asked = lists.starts.strip_all(said.words);
    let start = match lists.spelled.strip_end(asked) {
        Some(word) if asked.len() < said.words.len() => return written(said.text, lists.the_word.strip_all(word)),
        _ if is_more => said.words[0].span.start,
        _ => {
            asked[..asked.len() - lists.spell.strip(asked)?.len()].last().filter(|verb| !verb.span.is_empty())?.span.end
        }
    };
    let text = said.text.get(start..)?;
    let all = words::split(text);
    let mut word = &all[..];
    while let Some(rest) = lists.the_word.strip(word).filter(|rest| !rest.is_empty()) {
        word = rest;
    }
    // "Their, as in their house", "friend for me please"
    let ends = |&at: &usize| {
        pause_before(text, word, at) || lists.after_word.starts(&word[at..]) || EN.politeness.closers.spans(&word[at..])
    };
    written(text, &word[..(1..word.len()).find(ends).unwrap_or(word.len())])
}

fn written(text: &str, words: &[Word]) -> Option<Reckoning> {
    let (first, last) = words.first().zip(words.last()).filter(|_| words.len() <= MOST_WORDS)?;
    let word = text.get(first.span.start..last.span.end)?;
    let in_letters = word.parse().ok().and_then(|number| words::ways_to_write(number).next());
    let word = in_letters.unwrap_or_else(|| word.into());
    word.chars().all(|letter| letter.is_alphabetic() || "'’- ".contains(letter)).then_some(Reckoning::Spelling(word))
}
