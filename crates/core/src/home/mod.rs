//! What the home is now: floors, areas, entities, their states, and an index of the names that people say.
//! It does no I/O; `hass` keeps it current.

mod application;
mod contents;
pub mod controls;
mod entity;
#[cfg(any(test, feature = "fixtures"))]
pub mod fixture;
mod layout;
mod lesson;
mod lowered;
mod names;
mod nature;
mod opener;
mod script;
pub mod words;

use std::collections::{BTreeMap, HashMap};

use jiff::tz::TimeZone;
use serde::{Deserialize, Serialize};

pub use application::{Application, Desk};
pub use controls::{Controls, Privacy};
pub use entity::{Entity, EntityId, EntityPattern, State};
pub use layout::{Area, AreaId, Entry, Floor, Layout, Reaction, Touch};
pub use lesson::{Lesson, Teaches};
pub use lowered::Lowered;
pub use names::Names;
pub(crate) use nature::{Nature, Role};
pub use opener::Opener;
pub use script::{Field, Script, Takes};
pub use words::Spellings;

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub enum Scale {
    #[default]
    Celsius,
    Fahrenheit,
}

impl Scale {
    pub fn convert(self, degrees: f64, to: Self) -> f64 {
        match (self, to) {
            (Self::Celsius, Self::Fahrenheit) => degrees * 1.8 + 32.0,
            (Self::Fahrenheit, Self::Celsius) => (degrees - 32.0) / 1.8,
            _ => degrees,
        }
    }
}

#[derive(Debug, Clone)]
pub struct Locale {
    pub scale: Scale,
    pub time_zone: TimeZone,
    /// Its two letters, if Home Assistant has been told.
    pub country: Option<String>,
}

impl Locale {
    /// Where Home Assistant does not say, a home in Fahrenheit is taken for American, and any other for British.
    pub fn country(&self) -> &str {
        self.country.as_deref().unwrap_or(if self.scale == Scale::Fahrenheit { "US" } else { "GB" })
    }
}

impl Default for Locale {
    fn default() -> Self {
        Self { scale: Scale::Celsius, time_zone: TimeZone::UTC, country: None }
    }
}

#[derive(Debug, Clone, Default)]
pub struct Home {
    pub layout: Layout,
    pub locale: Locale,
    pub names: Names,
    /// These two are the bridge's own knowledge, not Home Assistant's.
    pub desks: Vec<Desk>,
    pub lowered: BTreeMap<EntityId, Lowered>,
    /// Sorted by id, so that each domain is one slice.
    entities: Vec<Entity>,
    positions: HashMap<EntityId, usize>,
}

impl Home {
    /// `listed` are the entities that the settings expose, besides those exposed to Assist.
    pub fn new(layout: Layout, mut states: Vec<(EntityId, State)>, locale: Locale, listed: &[EntityPattern]) -> Self {
        let unknown = Entry::default();
        // Sorted first, so that what a scan reads lies in memory in the order that it is read.
        states.sort_by(|a, b| a.0.cmp(&b.0));
        let mut entities: Vec<_> = states
            .into_iter()
            .map(|(id, state)| {
                let entry = layout.entries.get(&id).unwrap_or(&unknown);
                let exposed = (entry.exposed || listed.iter().any(|pattern| pattern.matches(&id))) && !id.is_control();
                // One shared id for each area is compared by its address.
                let area = entry
                    .area
                    .as_ref()
                    .map(|id| layout.areas.get_key_value(id).map_or(id, |(shared, _)| shared).clone());
                Entity { area, ..Entity::new(id.as_str().into(), state, entry, exposed) }
            })
            .collect();
        names::split_compounds(&mut entities, &layout);
        let positions = entities.iter().enumerate().map(|(at, entity)| (entity.id.clone(), at)).collect();
        Self { names: Names::new(&entities, &layout), layout, locale, entities, positions, ..Self::default() }
    }

    pub fn now(&self) -> jiff::ZonedDateTime {
        jiff::Timestamp::now().to_zoned_datetime(self.locale.time_zone.clone())
    }

    pub fn entities(&self) -> &[Entity] {
        &self.entities
    }

    pub fn entity(&self, id: &EntityId) -> Option<&Entity> {
        self.entities.get(*self.positions.get(id)?)
    }

    pub fn in_domain(&self, domain: &str) -> &[Entity] {
        let prefix = format!("{domain}.");
        let rest = &self.entities[self.entities.partition_point(|entity| entity.id.as_str() < prefix.as_str())..];
        &rest[..rest.partition_point(|entity| entity.id.as_str().starts_with(&prefix))]
    }

    pub fn exposed(&self, domain: &str) -> impl Iterator<Item = &Entity> {
        self.in_domain(domain).iter().filter(|entity| entity.exposed)
    }

    /// The entities with this stemmed word in one of their names, or in their device class.
    pub fn named_with(&self, stem: &str) -> impl ExactSizeIterator<Item = &Entity> {
        self.names.positions(stem).iter().map(|&at| &self.entities[at])
    }

    pub fn state_mut(&mut self, id: &EntityId) -> Option<&mut State> {
        Some(&mut self.entities.get_mut(*self.positions.get(id)?)?.state)
    }

    pub fn area(&self, id: &AreaId) -> Option<&Area> {
        self.layout.areas.get(id)
    }

    /// An area by its name, an alias or its id, in any letter case.
    pub fn area_named(&self, name: &str) -> Option<AreaId> {
        match self.names.place(&words::key(name)) {
            Some([area]) => Some(area.clone()),
            _ => self.layout.areas.get_key_value(&AreaId::from(name)).map(|(id, _)| id.clone()),
        }
    }

    /// The devices that stand behind an entity: a group's members at any depth, or else the entity itself.
    pub fn devices(&self, id: &EntityId) -> Vec<EntityId> {
        if !self.entity(id).is_some_and(Entity::is_group) {
            return vec![id.clone()];
        }
        let mut seen = std::collections::HashSet::new();
        let (mut devices, mut pending) = (Vec::new(), vec![id.clone()]);
        while let Some(id) = pending.pop() {
            if seen.insert(id.clone()) {
                match self.entity(&id).filter(|entity| entity.is_group()) {
                    Some(group) => pending.extend(group.members().into_iter().rev()),
                    None => devices.push(id),
                }
            }
        }
        if devices.is_empty() { vec![id.clone()] } else { devices }
    }
}
