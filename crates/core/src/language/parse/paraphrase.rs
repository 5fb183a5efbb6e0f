//! Set ways to say something, reworded as the grammar would say it: "the lamp can go off" is "turn the lamp off".
//! What a slot takes is passed on whole, so a denial or a time in it is never lost.

use serde::Deserialize;

use super::{aside::is_order, lists::is_goods, sentence::trim, template::Templates, time};
use crate::{
    home::words::Word,
    language::english::{EN, Phrases},
};

const LONGEST_ITEM: usize = 5;

/// Forms with commas between them, and what they all mean.
#[derive(Deserialize)]
#[serde(from = "(Phrases, String)")]
pub(crate) struct Paraphrase {
    forms: Templates,
    meaning: String,
}

impl From<(Phrases, String)> for Paraphrase {
    fn from((forms, meaning): (Phrases, String)) -> Self {
        Self { forms: forms.into(), meaning }
    }
}

/// Each rewording of the whole of `words`, with or without their politeness.
pub(crate) fn all<'a>(table: &'a [Paraphrase], words: &'a [Word]) -> impl Iterator<Item = Vec<Word>> {
    // "I need to" and "can we" may be politeness or part of a form.
    let unclosed = EN.politeness.closers.strip_all_from_end(words);
    let mut shapes = vec![trim(words), EN.politeness.interjections.strip_all(unclosed), words];
    shapes.dedup_by_key(|shape| shape.len());
    table.iter().filter_map(move |paraphrase| {
        let slots = paraphrase.forms.fit(&shapes, &suits)?;
        let fill = |part: &str| match slots.get(part) {
            Some(words) => words.to_vec(),
            None if part.starts_with('{') => Vec::new(),
            None => vec![Word { text: part.into(), span: 0..0 }],
        };
        Some(paraphrase.meaning.split(' ').flat_map(fill).collect())
    })
}

/// An item goes on a list unread, so it must be a plain noun phrase.
fn suits(slot: &str, words: &[Word]) -> bool {
    EN.common.the_or_my.strip_end(words).is_none()
        && match slot {
            "{item}" => is_item(words),
            "{number}" => matches!(words, [word] if word.number().is_some()),
            "{length}" => time::duration(EN.time.roughly.strip_all(words)).is_some_and(|(_, rest)| rest.is_empty()),
            "{word}" => words.len() == 1,
            "{order}" => is_order(words),
            "{thing}" => {
                !EN.paraphrase.ways.starts(words)
                    && !EN.aside.subjects.starts(words)
                    && !EN.clause.indefinite.starts(words)
                    && !is_order(words)
            }
            "{way}" => EN.paraphrase.ways.starts(words),
            _ => true,
        }
}

pub(crate) fn is_item(words: &[Word]) -> bool {
    let barred = [&EN.lists.no_item, &EN.aside.denials, &EN.aside.subjects, &EN.aside.verbs, &EN.time.vague_delays];
    is_goods(words)
        || words.len() <= LONGEST_ITEM && !words.is_empty() && barred.iter().all(|phrases| !phrases.within(words))
}

#[cfg(test)]
mod tests {
    use crate::language::english::TABLES;

    #[test]
    fn every_slot_is_passed_on() {
        for paraphrase in TABLES.means.iter().chain(&TABLES.suggests) {
            for slot in paraphrase.forms.slots() {
                assert!(paraphrase.meaning.contains(slot), "{slot} is not in {:?}", paraphrase.meaning);
            }
        }
    }
}
