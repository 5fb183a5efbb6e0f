//! Corrections that people tack on in another order, or leave half said. Each is put into the usual form.

use super::{
    sentence::pause_before,
    tag::{Tag, Token},
    time,
};
use crate::{
    home::words::Word,
    language::english::{self, EN},
};

/// "The lamp, the fan I mean" is "the lamp, I mean the fan".
pub(crate) fn marker_first(text: &str, words: &[Word]) -> Option<Vec<Word>> {
    let before = EN.control.trailing_corrections.strip_end(words)?;
    let meant = (1..before.len()).rfind(|&at| pause_before(text, words, at))?;
    Some([&words[..meant], &words[before.len()..], &before[meant..]].concat())
}

/// "In five minutes, no, ten" is in ten minutes.
pub(crate) fn with_unit(words: &[Word]) -> Option<Vec<Word>> {
    let (number, mut before) = words.split_last().filter(|(last, _)| last.number().is_some())?;
    let is_correction = |rest: &[Word]| english::senses(rest).any(|sense| sense == (Tag::Correction, rest.len()));
    while let Some(at) = (0..before.len()).find(|&at| is_correction(&before[at..])) {
        before = &before[..at];
    }
    let [start @ .., link, old, unit] = before else { return None };
    let is_length = old.number().is_some() && time::duration(&before[start.len() + 1..]).is_some();
    // The last part of "an hour and ten minutes" may not be what is corrected.
    let is_whole = !EN.common.and.has(&link.text) && start.iter().all(|word| word.number().is_none());
    (is_length && is_whole && before.len() + 1 < words.len())
        .then(|| [start, &[link.clone(), number.clone(), unit.clone()]].concat())
}

/// "Actually, the porch light too" takes nothing back.
pub(crate) fn as_addition<'w>(mut tokens: Vec<Token<'w>>) -> Vec<Token<'w>> {
    let adds = tokens.last().is_some_and(|last| EN.lists.as_well.is(last.words));
    let last = tokens.iter().rposition(|token| token.tag == Tag::Correction).filter(|_| adds);
    let first = last.and_then(|last| tokens[..last].iter().rposition(|token| token.tag != Tag::Correction));
    if let Some((before, last)) = first.zip(last) {
        let and = Token { tag: Tag::And, ..tokens[last] };
        tokens.splice(before + 1..=last, [and]);
    }
    tokens
}
