//! The word lists about things and places, as stems, to be held against the names in a home.

use std::sync::LazyLock;

use serde::Deserialize;

use super::{
    kinds::Kind,
    owners::Thing,
    sensors::{Measure, Meters},
};
use crate::{
    home::{Entity, words},
    language::english,
};

pub(crate) static THINGS: LazyLock<Things> = LazyLock::new(|| english::table("things"));

/// `en.toml` says what each list is.
#[derive(Deserialize)]
pub(crate) struct Things {
    #[serde(rename = "kind")]
    pub(crate) kinds: Vec<Kind>,
    #[serde(rename = "owner")]
    pub(crate) owners: Vec<Thing>,
    #[serde(rename = "measure")]
    pub(crate) measures: Vec<Measure>,
    pub(crate) meters: Meters,
    pub(crate) names: NameLists,
    pub(crate) places: PlaceLists,
    pub(crate) alike: AlikeLists,
    pub(crate) options: OptionLists,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct NameLists {
    pub(crate) suffixes: Terms,
    pub(crate) sides: Terms,
    pub(crate) links: Terms,
    pub(crate) brands: Terms,
    pub(crate) optional: Terms,
    pub(crate) relistings: Terms,
    pub(crate) streamers: Terms,
    pub(crate) settings: Terms,
    pub(crate) indicators: Terms,
    pub(crate) gadgets: Terms,
    pub(crate) vital: Terms,
    pub(crate) vital_lamps: Terms,
    pub(crate) ornaments: Terms,
    pub(crate) main_words: Terms,
    pub(crate) relative_words: Terms,
    pub(crate) main_lights: Terms,
    pub(crate) room_units: Terms,
    pub(crate) thermostats: Terms,
    pub(crate) probes: Terms,
    pub(crate) stations: Terms,
    pub(crate) sound: Terms,
    pub(crate) security: Terms,
    pub(crate) progress: Terms,
    pub(crate) time_left: Terms,
    pub(crate) no_progress: Terms,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct PlaceLists {
    pub(crate) outdoors: Terms,
    pub(crate) indoors: Terms,
    pub(crate) outdoor_areas: Terms,
    pub(crate) positions: Terms,
    pub(crate) passages: Terms,
    pub(crate) landmarks: Terms,
    pub(crate) bedrooms: Terms,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct AlikeLists {
    pub(crate) places: Vec<Alike>,
    pub(crate) things: Vec<Alike>,
    pub(crate) options: Vec<Alike>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct OptionLists {
    pub(crate) labels: Terms,
}

/// Names of one or more words each, as stems.
#[derive(Default, Deserialize)]
#[serde(from = "String")]
pub(crate) struct Terms(Vec<Vec<String>>);

impl From<String> for Terms {
    fn from(list: String) -> Self {
        Self(list.split(',').map(words::stems).filter(|term| !term.is_empty()).collect())
    }
}

impl Terms {
    pub(crate) fn iter(&self) -> impl Iterator<Item = &[String]> {
        self.0.iter().map(Vec::as_slice)
    }

    pub(crate) fn has(&self, stem: &str) -> bool {
        self.iter().any(|term| matches!(term, [only] if only == stem))
    }

    pub(crate) fn within(&self, stems: &[String]) -> bool {
        self.iter().any(|term| contains(stems, term))
    }

    pub(crate) fn in_name_of(&self, entity: &Entity) -> bool {
        entity.spoken.iter().any(|name| self.within(name))
    }

    pub(crate) fn remove_from(&self, mut stems: &[String]) -> Vec<String> {
        let mut kept = Vec::new();
        while let Some(first) = stems.first() {
            let length = self.iter().filter(|term| stems.starts_with(term)).map(<[_]>::len).max();
            kept.extend(length.is_none().then(|| first.clone()));
            stems = &stems[length.unwrap_or(1)..];
        }
        kept
    }
}

pub(crate) fn contains(stems: &[String], term: &[String]) -> bool {
    (0..stems.len()).any(|at| stems[at..].starts_with(term))
}

/// Names for one thing, and wider ones that may stand in for them.
#[derive(Deserialize)]
#[serde(from = "String")]
pub(crate) struct Alike {
    pub(crate) same: Terms,
    wider: Terms,
}

impl From<String> for Alike {
    fn from(line: String) -> Self {
        let (same, wider) = line.split_once('>').unwrap_or((&line, ""));
        Self { same: same.to_owned().into(), wider: wider.to_owned().into() }
    }
}

impl Alike {
    /// What may stand in for these stems, the nearest first. Nothing, if they are not one of its names.
    pub(crate) fn instead_of<'a>(&'a self, stems: &'a [String]) -> impl Iterator<Item = &'a [String]> {
        let is_one = self.same.iter().any(|term| term == stems);
        self.same.iter().chain(self.wider.iter()).take_while(move |_| is_one).filter(move |term| *term != stems)
    }
}
