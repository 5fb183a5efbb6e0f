//! An index of the words in the home's names, so that a sentence costs the same in a large home as in a small one.

use std::{
    collections::{BTreeMap, HashMap, HashSet},
    sync::{Arc, OnceLock},
};

use super::{AreaId, Entity, Floor, Layout, Spellings, words};
use crate::language::RareWords;

/// The nouns that names are run together with.
const COMPOUND_ENDS: [&str; 11] =
    ["light", "lamp", "strip", "fan", "heater", "blind", "plug", "switch", "speaker", "tv", "door"];

#[derive(Debug, Clone, Default)]
pub struct Names {
    entities: HashMap<String, Vec<usize>>,
    /// Each area and floor by name and alias, with the areas that it covers.
    places: BTreeMap<String, Vec<AreaId>>,
    words: HashSet<String>,
    /// Every whole name, and every two neighbouring words of one.
    whole: HashSet<String>,
    pairs: HashSet<String>,
    /// The names and aliases of the exposed entities, of the areas and floors, and of both.
    pub written_things: Arc<Spellings>,
    pub written_places: Arc<Spellings>,
    pub written: Arc<[String]>,
    pub(crate) rare_words: Arc<OnceLock<RareWords>>,
}

impl Names {
    pub(super) fn new(entities: &[Entity], layout: &Layout) -> Self {
        let mut names = Self::as_written(entities, layout);
        for (at, entity) in entities.iter().enumerate() {
            entity.spoken.iter().for_each(|name| names.learn(name));
            let class = entity.class().into_iter().flat_map(|class| class.split('_')).map(words::stem);
            for word in entity.spoken.iter().flatten().cloned().chain(class) {
                let positions = names.entities.entry(word).or_default();
                if positions.last() != Some(&at) {
                    positions.push(at);
                }
            }
        }
        let levels = || layout.floors.values().filter_map(level);
        for (id, floor) in &layout.floors {
            let areas = layout.areas.iter().filter(|(_, area)| area.floor_id.as_ref() == Some(id));
            let areas: Vec<_> = areas.map(|(id, _)| id.clone()).collect();
            // With two floors above the ground, everyone knows which is which.
            let living: Vec<_> = levels().filter(|&level| level >= 0).collect();
            if let (Some(level), &[a, b]) = (level(floor).filter(|&level| level >= 0), living.as_slice())
                && a != b
            {
                let word = if level == a.max(b) { "upstairs" } else { "downstairs" };
                names.places.entry(words::key(word)).or_insert_with(|| areas.clone());
            }
            for name in floor.aliases.iter().chain([&floor.name]) {
                names.places.insert(words::key(name), areas.clone());
            }
        }
        // A name wins over another area's alias.
        let aliases = layout.areas.iter().flat_map(|(id, area)| area.aliases.iter().map(move |alias| (id, alias)));
        for (id, name) in aliases.chain(layout.areas.iter().map(|(id, area)| (id, &area.name))) {
            names.places.insert(words::key(name), vec![id.clone()]);
        }
        for place in names.places.keys().cloned().collect::<Vec<_>>() {
            names.learn(&place.split(' ').map(str::to_owned).collect::<Vec<_>>());
        }
        // "The backyard" is the Back Yard, and "the living room" is the LivingRoom.
        for (id, area) in &layout.areas {
            for other in [words::stems(&area.name).concat(), words::key(&words::apart(&area.name))] {
                names.places.entry(other).or_insert_with(|| vec![id.clone()]);
            }
        }
        names
    }

    fn as_written(entities: &[Entity], layout: &Layout) -> Self {
        let things = entities.iter().filter(|entity| entity.exposed).flat_map(|entity| {
            layout.entries.get(&entity.id).into_iter().flat_map(|entry| &entry.aliases).chain([&entity.name])
        });
        let areas = layout.areas.values().flat_map(|area| area.aliases.iter().chain([&area.name]));
        let floors = layout.floors.values().flat_map(|floor| floor.aliases.iter().chain([&floor.name]));
        let (things, places) = (words::spellings(things), words::spellings(areas.chain(floors)));
        let written = things.values().chain(places.values()).cloned().collect();
        Self { written_things: things.into(), written_places: places.into(), written, ..Self::default() }
    }

    fn learn(&mut self, name: &[String]) {
        self.whole.insert(name.join(" "));
        self.pairs.extend(name.windows(2).map(|pair| pair.join(" ")));
        self.words.extend(name.iter().cloned());
    }

    pub(super) fn positions(&self, stem: &str) -> &[usize] {
        self.entities.get(stem).map_or(&[], Vec::as_slice)
    }

    pub fn place(&self, key: &str) -> Option<&[AreaId]> {
        self.places.get(key).map(Vec::as_slice)
    }

    pub fn places(&self) -> impl Iterator<Item = (&str, &[AreaId])> {
        self.places.iter().map(|(key, areas)| (key.as_str(), areas.as_slice()))
    }

    pub fn has_word(&self, stem: &str) -> bool {
        self.words.contains(stem)
    }

    pub fn words(&self) -> impl Iterator<Item = &str> {
        self.words.iter().map(String::as_str)
    }

    pub fn is_whole(&self, key: &str) -> bool {
        self.whole.contains(key)
    }

    pub fn has_pair(&self, first: &str, second: &str) -> bool {
        self.pairs.contains(&format!("{first} {second}"))
    }
}

/// Gives "DeskLamp" and "Kitchenlight" a second name, of two words.
pub(super) fn split_compounds(entities: &mut [Entity], layout: &Layout) {
    let rooms = layout.areas.values().flat_map(|area| {
        let stems = words::stems(&area.name);
        [(stems.concat(), stems.clone())].into_iter().chain(stems.into_iter().map(|word| (word.clone(), vec![word])))
    });
    let named = entities.iter().flat_map(|entity| entity.spoken.iter().flatten().cloned());
    let known: HashMap<_, _> = named.map(|word| (word.clone(), vec![word])).chain(rooms).collect();
    let parts = |word: &String| {
        let ending = COMPOUND_ENDS.iter().find_map(|end| Some((word.strip_suffix(end)?, *end)));
        match ending.filter(|(start, end)| {
            (start.len() > 1 && known.contains_key(*start)) || (start.len() > 3 && !matches!(*end, "light" | "door"))
        }) {
            Some((start, end)) => [known.get(start).cloned().unwrap_or(vec![start.into()]), vec![end.into()]].concat(),
            None => known.get(word).cloned().unwrap_or(vec![word.clone()]),
        }
    };
    for entity in entities {
        let apart: Vec<_> = words::stems(&words::apart(&entity.name)).iter().flat_map(parts).collect();
        if !entity.spoken.contains(&apart) {
            entity.spoken.push(apart);
        }
    }
}

/// A floor's height among the others; from its name, if its owner gave none.
fn level(floor: &Floor) -> Option<i64> {
    let named = |word: &String| match word.as_str() {
        "basement" | "cellar" => Some(-1),
        "ground" | "main" | "lower" => Some(0),
        "first" => Some(1),
        "second" | "upper" | "top" => Some(2),
        _ => None,
    };
    floor.level.or_else(|| words::stems(&floor.name).iter().find_map(named))
}
