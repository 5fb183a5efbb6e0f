//! The `[wake]` settings.

use std::{
    fmt,
    path::{Path, PathBuf},
};

use secrecy::SecretString;
use serde::{
    Deserialize, Deserializer,
    de::{self, SeqAccess, Visitor, value::SeqAccessDeserializer},
};

use super::Sensitivity;

const DEFAULT_WORD: &str = "okay_nabu";
/// Each takes its share of a core, and brings its own false wakes.
pub(crate) const MOST_WORDS: usize = 3;

#[derive(Debug, Clone, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Settings {
    /// Each is a built-in name, or the path of a `.tflite` or `.ppn` file. `none` leaves it empty.
    #[serde(rename = "word", deserialize_with = "words")]
    pub(crate) words: Vec<String>,
    pub(crate) sensitivity: Sensitivity,
    engine: Engine,
    /// The folder of the `pvporcupine` package, in which the two files after it are found.
    pub(crate) porcupine_dir: Option<PathBuf>,
    pub(crate) porcupine_library: Option<PathBuf>,
    pub(crate) porcupine_model: Option<PathBuf>,
    pub(crate) porcupine_key: Option<SecretString>,
}

#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Engine {
    BuiltIn,
    Porcupine,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            words: vec![DEFAULT_WORD.into()],
            sensitivity: Sensitivity::default(),
            engine: Engine::BuiltIn,
            porcupine_dir: None,
            porcupine_library: None,
            porcupine_model: None,
            porcupine_key: None,
        }
    }
}

impl Settings {
    /// Whether only a button wakes the room.
    pub(crate) fn is_off(&self) -> bool {
        self.words.is_empty()
    }

    /// For a word that was chosen later. The built-in engine listens for it, unless it is one of these settings' own.
    pub(crate) fn for_choice(&self, is_own: bool, sensitivity: Sensitivity) -> Self {
        Self { sensitivity, ..if is_own { self.clone() } else { Self::default() } }
    }

    pub(crate) fn wants_porcupine(&self, word: &str) -> bool {
        self.engine == Engine::Porcupine || word.to_lowercase().ends_with(".ppn")
    }

    /// The built-in engine also stands in for Porcupine. They have one word in common.
    pub(crate) fn built_in_for<'a>(&self, word: &'a str) -> &'a str {
        if !self.wants_porcupine(word) || word.eq_ignore_ascii_case("alexa") { word } else { DEFAULT_WORD }
    }

    /// Those whose models must be at hand.
    pub(crate) fn built_in_words(&self) -> Vec<&str> {
        let words = self.words.iter().map(|word| self.built_in_for(word));
        words.chain(self.is_off().then_some(DEFAULT_WORD)).collect()
    }
}

/// A list, or a text with commas between the words, as a flag or a variable has it.
fn words<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<String>, D::Error> {
    let mut words = from.deserialize_any(TextOrList)?;
    let is_none = |word: &String| word.eq_ignore_ascii_case("none");
    if !(1..=MOST_WORDS).contains(&words.len()) || words.iter().any(String::is_empty) {
        return Err(de::Error::custom("it must name one, two or three wake words, or be `none`"));
    }
    if words.len() > 1 && words.iter().any(is_none) {
        return Err(de::Error::custom("`none` cannot stand beside a wake word"));
    }
    words.retain(|word| !is_none(word));
    Ok(words)
}

struct TextOrList;

impl<'de> Visitor<'de> for TextOrList {
    type Value = Vec<String>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a string, or a list of them")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Self::Value, E> {
        // A file's name may have a comma in it.
        if Path::new(text).is_file() {
            return Ok(vec![text.into()]);
        }
        Ok(text.split(',').map(|word| word.trim().into()).collect())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<Self::Value, A::Error> {
        Vec::deserialize(SeqAccessDeserializer::new(list))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn there_are_up_to_three_words_in_a_list_or_a_text() {
        let words = |value| toml::from_str::<Settings>(&format!("word = {value}")).ok().map(|own| own.words.join("|"));
        assert_eq!(words("'Okay Nabu'").unwrap(), "Okay Nabu");
        assert_eq!(words("'alexa, hey_jarvis'").unwrap(), "alexa|hey_jarvis");
        assert_eq!(words("['alexa', 'a,b.tflite', 'c.ppn']").unwrap(), "alexa|a,b.tflite|c.ppn");
        assert_eq!(words("'None'").unwrap(), "");
        for wrong in ["''", "[]", "'a,b,c,d'", "['alexa', 'none']", "'alexa,'", "7"] {
            assert_eq!(words(wrong), None, "{wrong}");
        }
    }
}
