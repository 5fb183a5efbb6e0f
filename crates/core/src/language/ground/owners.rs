//! Whose a sensor is. "The car" owns a sensor that is named after a Kia, and so does every other one of that device.

use std::collections::HashSet;

use serde::Deserialize;

use super::{
    nature,
    things::{THINGS, Terms, contains},
};
use crate::home::{Entity, Home, words};

/// `en.toml` says what each field is.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Thing {
    name: String,
    said: Terms,
    named: Terms,
    #[serde(default)]
    unless: Terms,
    #[serde(default)]
    program: bool,
}

/// What a question says of a sensor's owner: a kind of thing, other words of its name, or both.
pub(super) struct Owner<'a> {
    thing: Option<&'static Thing>,
    stems: Vec<String>,
    /// The devices that have an entity which is named so.
    devices: HashSet<&'a str>,
}

impl<'a> Owner<'a> {
    /// `None` if there are no words, or one that no name in the home has.
    pub(super) fn new(stems: &[String], home: &'a Home) -> Option<Self> {
        let thing = THINGS.owners.iter().find(|thing| thing.said.within(stems));
        let stems = thing.map_or(stems.to_vec(), |thing| thing.said.remove_from(stems));
        let is_known = |stem: &String| {
            home.names.has_word(stem) || home.names.places().any(|(name, _)| name.split(' ').any(|own| own == stem))
        };
        if (thing.is_none() && stems.is_empty()) || !stems.iter().all(is_known) {
            return None;
        }
        let mut owner = Self { thing, stems, devices: HashSet::new() };
        let terms = thing.into_iter().flat_map(|thing| thing.named.iter()).filter_map(<[_]>::first);
        let named = terms.chain(owner.stems.first()).flat_map(|stem| home.named_with(stem));
        owner.devices =
            named.filter(|entity| owner.names(entity, home)).filter_map(|entity| entity.device.as_deref()).collect();
        Some(owner)
    }

    fn names(&self, entity: &Entity, home: &Home) -> bool {
        let is_its_kind = |thing: &Thing| thing.named.in_name_of(entity) && !thing.unless.in_name_of(entity);
        let in_its_room = |stem: &String| {
            let room = entity.area.as_ref().and_then(|area| home.area(area));
            room.is_some_and(|room| {
                room.aliases.iter().chain([&room.name]).any(|name| words::stems(name).contains(stem))
            })
        };
        // A room narrows a name down, but owns nothing by itself.
        let is_named = self.thing.is_some() || self.stems.iter().any(|stem| entity.has_word(stem));
        self.thing.is_none_or(is_its_kind)
            && is_named
            && self.stems.iter().all(|stem| entity.has_word(stem) || in_its_room(stem))
    }

    pub(super) fn has(&self, entity: &Entity, home: &Home) -> bool {
        self.names(entity, home) || entity.device.as_deref().is_some_and(|device| self.devices.contains(device))
    }

    /// Whether the entity is the thing itself, or its plug, and not one of its parts.
    pub(super) fn is_all_of(&self, entity: &Entity) -> bool {
        let ends_so = |name: &Vec<String>| {
            let name = THINGS.names.suffixes.remove_from(name);
            let mut terms = self.thing.into_iter().flat_map(|thing| thing.named.iter());
            terms.any(|term| name.ends_with(term)) || (self.thing.is_none() && name.ends_with(&self.stems))
        };
        entity.spoken.iter().any(ends_so)
    }

    pub(super) fn is_appliance(&self) -> bool {
        self.thing.is_some_and(|thing| thing.program)
    }

    pub(super) fn is(&self, name: &str) -> bool {
        self.thing.is_some_and(|thing| thing.name == name)
    }

    pub(super) fn called(&self) -> Option<String> {
        self.thing.map(|thing| thing.name.clone())
    }

    /// The stems that say which one of its kind it is.
    pub(super) fn particulars(&self) -> &[String] {
        &self.stems
    }
}

/// Whether the room is named after the entity's owner, as Emma's Room is for Emma's phone.
pub(super) fn lives_in(entity: &Entity, room: &crate::home::AreaId, home: &Home) -> bool {
    let owner = home.area(room).filter(|room| room.name.contains(['\'', '’'])).map(|room| words::stems(&room.name));
    let is_theirs =
        owner.is_some_and(|owner| entity.spoken.iter().any(|name| contains(name, &owner[..owner.len().min(1)])));
    is_theirs || nature::room(entity, home) == Some(room)
}
