//! The `[wake]` settings.

use std::path::PathBuf;

use secrecy::SecretString;
use serde::Deserialize;

use super::Sensitivity;

const DEFAULT_WORD: &str = "okay_nabu";

#[derive(Debug, Clone, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Settings {
    /// A built-in name, the path of a `.tflite` or `.ppn` file, or `none`.
    pub(crate) word: String,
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
            word: DEFAULT_WORD.into(),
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
        self.word.eq_ignore_ascii_case("none")
    }

    pub(crate) fn wants_porcupine(&self) -> bool {
        !self.is_off() && (self.engine == Engine::Porcupine || self.word.to_lowercase().ends_with(".ppn"))
    }

    /// The word for the built-in engine, which also stands in for Porcupine. They have one word in common.
    pub(crate) fn built_in_word(&self) -> &str {
        let is_its_own = !(self.is_off() || self.wants_porcupine()) || self.word.eq_ignore_ascii_case("alexa");
        if is_its_own { &self.word } else { DEFAULT_WORD }
    }
}
