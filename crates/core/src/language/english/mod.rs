//! The grammar's English, read once from `en.toml`. The parser and hearing's proposals share it.

mod lexicon;
mod lists;
mod phrases;

use std::{
    collections::{BTreeMap, HashMap},
    sync::LazyLock,
};

use serde::{Deserialize, de::DeserializeOwned};

pub(crate) use super::ground::kinds::{Kind, kind_at, kind_named};
use super::parse::paraphrase::Paraphrase;
pub(crate) use lexicon::{is_known, senses};
pub(crate) use phrases::Phrases;

pub(crate) static EN: LazyLock<lists::Lists> = LazyLock::new(|| load(FILE.clone()));
pub(crate) static TABLES: LazyLock<Tables> = LazyLock::new(|| table("tables"));
/// Each part of a proposed sentence, with its forms.
pub(crate) static PROPOSALS: LazyLock<HashMap<String, Phrases>> = LazyLock::new(|| table("proposals"));

static FILE: LazyLock<toml::Table> =
    LazyLock::new(|| toml::from_str(include_str!("../en.toml")).expect("a test reads it"));

/// The lists that each stand for a value.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Tables {
    pub(crate) synonyms: Vec<Phrases>,
    pub(crate) small_talk: Vec<(Phrases, String)>,
    pub(crate) greetings: Vec<(Phrases, String)>,
    pub(crate) units: Vec<(Phrases, f64)>,
    pub(crate) counts: Vec<(Phrases, f64)>,
    pub(crate) fractions: Vec<(Phrases, f64)>,
    pub(crate) swaps: Vec<(Phrases, String)>,
    pub(crate) means: Vec<Paraphrase>,
    pub(crate) suggests: Vec<Paraphrase>,
    pub(crate) beyond: Vec<(Phrases, String)>,
    pub(crate) beyond_anywhere: Vec<(Phrases, String)>,
    pub(crate) arming: Vec<(Phrases, String)>,
    pub(crate) media_classes: Vec<(Phrases, String)>,
    pub(crate) sources: Vec<Phrases>,
    pub(crate) relatives: Vec<Phrases>,
    pub(crate) written_fractions: HashMap<String, String>,
    pub(crate) sun: BTreeMap<String, Phrases>,
}

/// One of the file's top-level tables.
pub(crate) fn table<T: DeserializeOwned>(name: &str) -> T {
    load(FILE.get(name).cloned().unwrap_or(toml::Table::new().into()))
}

fn load<T: DeserializeOwned>(value: impl Into<toml::Value>) -> T {
    value.into().try_into().expect("a test reads it")
}
