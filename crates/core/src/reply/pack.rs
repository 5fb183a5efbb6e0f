//! The languages that are built in, each one file in `languages/`. The phrases only word an outcome, never choose it.

use std::{collections::BTreeMap, sync::OnceLock};

use serde::Deserialize;

use super::Phrasebook;

const FILES: [(&str, &str); 5] = [
    ("de", include_str!("languages/de.toml")),
    ("es", include_str!("languages/es.toml")),
    ("fr", include_str!("languages/fr.toml")),
    ("it", include_str!("languages/it.toml")),
    ("nl", include_str!("languages/nl.toml")),
];

/// Each list is in lower case, without punctuation, and separated by commas.
/// docs/internals/extending.md describes the keys.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Pack {
    /// The spoken yes, as the question is to say it: a yes, a comma and more words. It is no list.
    pub confirm: String,
    pub yes: String,
    pub no: String,
    pub undo: String,
    pub repeat: String,
    pub negations: String,
    pub fillers: String,
    #[serde(default)]
    pub kinds: String,
    #[serde(default)]
    pub states: String,
    pub spellings: Vec<(Spelling, String)>,
    pub lists: ListWords,
    pub hearing: Hearing,
    pub phrases: Phrasebook,
}

/// The single words of a question about what is on a list.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ListWords {
    /// It has one of these.
    pub asks: String,
    pub frame: String,
    pub nouns: String,
    /// They mean the shopping list, whatever that is called.
    pub shopping: String,
}

/// What hearing knows of the language besides Home Assistant's sentences.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Hearing {
    /// Given to Whisper as the text that came before. It must hold no whole command: in noise, Whisper says it back.
    pub hint: String,
    /// Common rooms and devices, which must not be heard as one of the home's own if it lacks them.
    pub places: String,
    pub things: String,
    /// Applied in order to one word in lower case.
    pub sounds: Vec<(Sound, String)>,
    /// The words for each number, by its digits.
    pub numbers: BTreeMap<String, String>,
}

/// Unlike a `Spelling` it minds letter case, since capitals stand for sounds that have been settled.
#[derive(Deserialize)]
#[serde(try_from = "String")]
pub struct Sound(pub regex::Regex);

impl TryFrom<String> for Sound {
    type Error = regex::Error;

    fn try_from(pattern: String) -> Result<Self, Self::Error> {
        regex::Regex::new(&pattern).map(Self)
    }
}

#[derive(Deserialize)]
#[serde(try_from = "String")]
pub struct Spelling(pub regex::Regex);

impl TryFrom<String> for Spelling {
    type Error = regex::Error;

    fn try_from(pattern: String) -> Result<Self, Self::Error> {
        regex::RegexBuilder::new(&pattern).case_insensitive(true).build().map(Self)
    }
}

impl Pack {
    pub fn of(code: &str) -> Option<&'static Self> {
        static READ: [OnceLock<Option<Pack>>; FILES.len()] = [const { OnceLock::new() }; FILES.len()];
        let at = FILES.iter().position(|(own, _)| *own == code)?;
        READ[at].get_or_init(|| toml::from_str(FILES[at].1).ok()).as_ref()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{phrase::Phrase, reply::phrasebook::is_fit};

    #[test]
    fn each_file_has_every_phrase_with_the_same_placeholders() {
        for (code, file) in FILES {
            let pack: Pack = toml::from_str(file).unwrap_or_else(|error| panic!("{code}: {error}"));
            assert!(file.contains("model-written"), "{code}");
            for phrase in Phrase::ALL {
                let text = pack.phrases.get(phrase).unwrap_or_else(|| panic!("{code} lacks {phrase:?}"));
                assert!(
                    text.split(" | ").all(|form| !phrase.english().is_empty() && is_fit(phrase.english(), form)),
                    "{code}: {text}"
                );
            }
            assert!(pack.yes.split(", ").all(|yes| !pack.no.split(", ").any(|no| no == yes)), "{code}");
        }
    }
}
