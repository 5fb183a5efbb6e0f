//! Which rooms are up, and where, for the stages that lie below the rooms and must not promise to speak in a wrong one.

use std::collections::BTreeMap;

use tokio::sync::watch;

use crate::home::{AreaId, Home};

/// By each room's name.
#[derive(Clone, Default)]
pub(crate) struct Roster(watch::Sender<BTreeMap<String, Place>>);

struct Place {
    /// Its name.
    area: Option<String>,
    is_audible: bool,
}

impl Roster {
    pub(crate) fn enter(&self, room: &str, area: Option<String>) {
        self.0.send_modify(|rooms| drop(rooms.insert(room.into(), Place { area, is_audible: true })));
    }

    pub(crate) fn leave(&self, room: &str) {
        self.0.send_modify(|rooms| drop(rooms.remove(room)));
    }

    pub(crate) fn set_audible(&self, room: &str, is_audible: bool) {
        self.0.send_modify(|rooms| rooms.get_mut(room).into_iter().for_each(|place| place.is_audible = is_audible));
    }

    /// The rooms that can make a sound: all of them, or those in these areas.
    pub(crate) fn audible(&self, areas: Option<&[AreaId]>, home: &Home) -> Vec<String> {
        let is_there = |place: &Place| {
            let own = place.area.as_ref().and_then(|name| home.area_named(name));
            place.is_audible && areas.is_none_or(|areas| own.is_some_and(|own| areas.contains(&own)))
        };
        self.0.borrow().iter().filter(|(_, place)| is_there(place)).map(|(room, _)| room.clone()).collect()
    }
}
