//! The phrases from which a reply in another language is put together, and their translations.
//! A translation counts only if it keeps the phrase's placeholders.

use std::collections::HashMap;

use super::book;
use crate::phrase::Phrase;

const MAX_PHRASE_CHARS: usize = 200;

pub type Phrasebook = HashMap<Phrase, String>;

impl Phrase {
    pub fn english(self) -> &'static str {
        let key = serde_json::to_value(self).unwrap_or_default();
        key.as_str().and_then(|key| book::get("phrases", key)).unwrap_or_default()
    }
}

/// Pairs each of `Phrase::ALL` with its translation, or with its English if that is unfit.
pub fn phrasebook(translations: Vec<String>) -> Phrasebook {
    let pair = |(&phrase, text): (&Phrase, String)| {
        let english = phrase.english();
        (phrase, if text.split(" | ").all(|form| is_fit(english, form)) { text } else { english.into() })
    };
    Phrase::ALL.iter().zip(translations).map(pair).collect()
}

/// A translation is stored beside the English that it was made from, so that it lapses when that changes.
pub fn to_stored(book: &Phrasebook) -> HashMap<String, String> {
    book.iter().map(|(phrase, text)| (phrase.english().into(), text.clone())).collect()
}

/// `None` unless every phrase is there.
pub fn from_stored(stored: &HashMap<String, String>) -> Option<Phrasebook> {
    Phrase::ALL.iter().map(|&phrase| Some((phrase, stored.get(phrase.english())?.clone()))).collect()
}

pub(super) fn is_fit(english: &str, text: &str) -> bool {
    (1..=MAX_PHRASE_CHARS).contains(&text.chars().count())
        && !text.contains(char::is_control)
        && ["{", "{name}", "{value}", "{limit}"]
            .iter()
            .all(|mark| english.matches(mark).count() == text.matches(mark).count())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_translation_that_loses_its_name_is_not_used() {
        let book = phrasebook(vec!["{name} ist an.".into(), "Erledigt.".into(), "{name} {nom}".into()]);
        let said = [Phrase::On, Phrase::Off, Phrase::Open].map(|phrase| book[&phrase].as_str());
        assert_eq!(said, ["{name} ist an.", "{name} is off.", "{name} is open."]);
    }

    #[test]
    fn a_stored_translation_is_found_by_its_english() {
        let book = phrasebook(Phrase::ALL.iter().map(|phrase| format!("~{}", phrase.english())).collect());
        let mut stored = to_stored(&book);
        assert_eq!((stored["Okay."].as_str(), from_stored(&stored)), ("~Okay.", Some(book)));
        stored.remove("Okay.");
        assert_eq!(from_stored(&stored), None);
    }
}
