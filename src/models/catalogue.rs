//! `models/catalogue.toml` as types: where each model comes from, and what its bytes must be.
//! It does no I/O.

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Catalogue {
    #[serde(rename = "model")]
    pub(super) models: Vec<Model>,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Model {
    pub(super) name: String,
    pub(super) kind: Kind,
    pub(super) licence: String,
    pub(super) source: String,
    /// A wake word that was seen to fire on other words at its makers' cutoff.
    #[serde(default)]
    pub(super) eager: bool,
    pub(super) files: Vec<Pinned>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Kind {
    Whisper,
    WakeWord,
    Vad,
    Sentences,
}

/// One file inside a repository or a wheel.
#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Pinned {
    pub(super) path: String,
    pub(super) bytes: u64,
    pub(super) sha256: String,
}

impl Catalogue {
    pub(super) fn built_in() -> Self {
        toml::from_str(include_str!("../../models/catalogue.toml")).expect("a test parses the same text")
    }

    pub(super) fn of_kind(&self, kind: Kind) -> impl Iterator<Item = &Model> {
        self.models.iter().filter(move |model| model.kind == kind)
    }

    /// "Okay Nabu" and "okay-nabu" both find `okay_nabu`.
    pub(super) fn find(&self, kind: Kind, name: &str) -> Option<&Model> {
        let name = canonical(name);
        self.of_kind(kind).find(|model| canonical(&model.name) == name)
    }

    pub(super) fn names(&self, kind: Kind) -> String {
        self.of_kind(kind).map(|model| model.name.as_str()).collect::<Vec<_>>().join(", ")
    }
}

impl Pinned {
    pub(super) fn file_name(&self) -> &str {
        self.path.rsplit('/').next().unwrap_or(&self.path)
    }

    pub(super) fn matches(&self, content: &[u8]) -> bool {
        hex(&Sha256::digest(content)) == self.sha256
    }
}

pub(super) fn canonical(name: &str) -> String {
    let words = name.split([' ', '-', '_']).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join("_").to_lowercase()
}

pub(super) fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_file_is_pinned() {
        for model in Catalogue::built_in().models {
            assert!(!model.files.is_empty(), "{}", model.name);
            assert!(model.files.iter().all(|file| file.sha256.len() == 64 && file.bytes > 0), "{}", model.name);
        }
    }

    #[test]
    fn names_are_found_as_people_write_them() {
        let catalogue = Catalogue::built_in();
        let find = |kind, name| catalogue.find(kind, name).map(|model| model.name.as_str());
        assert_eq!(find(Kind::WakeWord, " Okay  Nabu "), Some("okay_nabu"));
        assert_eq!(find(Kind::WakeWord, "HEY-JARVIS"), Some("hey_jarvis"));
        assert_eq!(find(Kind::Whisper, "Base"), Some("base"));
        assert_eq!(find(Kind::WakeWord, "base"), None);
    }
}
