//! A home's names by their sounds, and beside them the common rooms and devices that it lacks.

use std::{collections::HashSet, sync::Arc};

use super::{
    heard::Heard,
    sounds::{self, SOUND},
};
use crate::{
    home::{Home, words},
    reply::Pack,
};

/// The search tries only this many, so that a large home costs it what a small one does.
const MOST_TRIED: usize = 32;
/// Longer than this, it is nothing that anybody says.
const MOST_SOUNDS: usize = 60;

pub(super) struct Names {
    all: Vec<Name>,
    /// The home's own list, which is made anew whenever a name changes.
    source: Arc<[String]>,
    /// The `letters` of each of their words.
    pub(super) words: HashSet<String>,
}

pub(super) struct Name {
    pub(super) text: String,
    pub(super) sounds: Vec<u8>,
    pub(super) kind: Kind,
    /// The home lacks it. It is there to win against the home's own names when it is what was said.
    pub(super) is_decoy: bool,
}

#[derive(PartialEq)]
pub(super) enum Kind {
    /// With its domain, which a decoy lacks.
    Thing(Option<String>),
    Area,
    Floor,
}

impl Names {
    /// `is_in_templates` takes a word's `letters`.
    pub(super) fn new(home: &Home, pack: Option<&Pack>, is_in_templates: impl Fn(&str) -> bool) -> Self {
        let mut all = Vec::new();
        let mut add = |text: &str, kind, is_decoy| {
            all.push(Name { text: text.trim().into(), sounds: sounds::of(text, pack), kind, is_decoy });
        };
        for entity in home.entities().iter().filter(|entity| entity.exposed) {
            let aliases = home.layout.entries.get(&entity.id).into_iter().flat_map(|entry| &entry.aliases);
            for name in aliases.chain([&entity.name]) {
                add(name, Kind::Thing(Some(entity.domain().into())), false);
            }
        }
        for area in home.layout.areas.values() {
            area.aliases.iter().chain([&area.name]).for_each(|name| add(name, Kind::Area, false));
        }
        for floor in home.layout.floors.values() {
            floor.aliases.iter().chain([&floor.name]).for_each(|name| add(name, Kind::Floor, false));
        }
        if let Some(hearing) = pack.map(|pack| &pack.hearing) {
            let things = hearing.things.split(", ").filter(|thing| !is_in_templates(&words::letters(thing)));
            things.for_each(|name| add(name, Kind::Thing(None), true));
            hearing.places.split(", ").for_each(|name| add(name, Kind::Area, true));
        }
        let own: HashSet<_> = all.iter().filter(|name| !name.is_decoy).map(|name| name.sounds.clone()).collect();
        all.retain(|name| (1..=MOST_SOUNDS).contains(&name.sounds.len()));
        all.retain(|name| !name.is_decoy || !own.contains(&name.sounds));
        let each_word = all.iter().flat_map(|name| sounds::words(&name.text));
        Self {
            words: each_word.map(|word| words::letters(word.as_str())).collect(),
            all,
            source: home.names.written.clone(),
        }
    }

    pub(super) fn are_of(&self, home: &Home) -> bool {
        Arc::ptr_eq(&self.source, &home.names.written)
    }

    /// Those that account best for some part of what was heard. Places are few, and never crowded out by things.
    pub(super) fn likely(&self, heard: &Heard) -> Vec<&Name> {
        let misfit = |name: &&Name| {
            let cost = sounds::costs(&name.sounds, &heard.sounds, true).into_iter().min().unwrap_or_default();
            3 * i32::from(cost) - i32::from(SOUND) * name.sounds.len() as i32
        };
        let (things, places): (Vec<_>, Vec<_>) = self.all.iter().partition(|name| matches!(name.kind, Kind::Thing(_)));
        let best = [things, places].map(|mut names| {
            names.sort_by_cached_key(misfit);
            names.truncate(MOST_TRIED);
            names
        });
        best.concat()
    }
}
