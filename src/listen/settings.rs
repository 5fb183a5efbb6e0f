//! The `[wake]` settings.

use std::path::PathBuf;

use secrecy::SecretString;
use serde::Deserialize;

const DEFAULT_WORD: &str = "okay_nabu";

#[derive(Debug, Clone, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Settings {
    /// A built-in name, the path of a `.tflite` or `.ppn` file, or `none`.
    pub(crate) word: String,
    pub(super) sensitivity: Sensitivity,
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
            sensitivity: Sensitivity(0.5),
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

    pub(crate) fn sensitivity(&self) -> f32 {
        self.sensitivity.0
    }
}

/// From 0 to 1. At a half, a model's cutoffs follow from the one that its makers chose.
#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(try_from = "f32")]
pub(super) struct Sensitivity(f32);

impl TryFrom<f32> for Sensitivity {
    type Error = &'static str;

    fn try_from(value: f32) -> Result<Self, Self::Error> {
        (0.0..=1.0).contains(&value).then_some(Self(value)).ok_or("it must be from 0 to 1")
    }
}

impl Sensitivity {
    pub(super) fn cutoff(self, usual: f32) -> f32 {
        // A model's highest score is 255/256.
        let extreme = if self.0 < 0.5 { usual.max(0.99) } else { usual / 3.0 };
        usual + (extreme - usual) * (2.0 * self.0 - 1.0).abs()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn more_sensitivity_lowers_the_cutoff() {
        let percent = |value| (100.0 * Sensitivity::try_from(value).unwrap().cutoff(0.9)).round();
        assert_eq!([0.0, 0.5, 0.75, 1.0].map(percent), [99.0, 90.0, 60.0, 30.0]);
    }

    #[test]
    fn sensitivity_has_a_range() {
        assert!([-0.1, 1.1, f32::NAN].into_iter().all(|value| Sensitivity::try_from(value).is_err()));
    }
}
