//! Which rooms are up, and where, for the stages that lie below the rooms and must not promise to speak in a wrong one.

use std::collections::BTreeMap;

use tokio::sync::watch;

use crate::home::{AreaId, Home};

/// Each room's name, with the name of its area.
#[derive(Clone, Default)]
pub(crate) struct Roster(watch::Sender<BTreeMap<String, Option<String>>>);

impl Roster {
    pub(crate) fn enter(&self, room: &str, area: Option<String>) {
        self.0.send_modify(|rooms| drop(rooms.insert(room.into(), area)));
    }

    pub(crate) fn leave(&self, room: &str) {
        self.0.send_modify(|rooms| drop(rooms.remove(room)));
    }

    pub(crate) fn rooms_in(&self, areas: &[AreaId], home: &Home) -> Vec<String> {
        let is_there = |area: &String| home.area_named(area).is_some_and(|area| areas.contains(&area));
        self.0.borrow().iter().filter(|(_, area)| area.iter().any(is_there)).map(|(room, _)| room.clone()).collect()
    }
}
