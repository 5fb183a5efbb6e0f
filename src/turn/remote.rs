//! How the nodes and satellites are, as the part `Rooms`. One that has gone stays here until it is back or removed.

use std::{collections::BTreeMap, sync::Arc};

use parking_lot::Mutex;

use super::{Events, Part};
use crate::error::Error;

/// Twice as many as may be connected.
const MOST_ROOMS: usize = 256;

/// A node by its name in lower case, and a satellite by its address.
pub(super) type RemoteRooms = Arc<Mutex<BTreeMap<String, RemoteRoom>>>;

#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct RemoteRoom {
    pub(crate) name: String,
    pub(crate) area: Option<String>,
    /// It is in the settings, so only they can remove it.
    pub(crate) is_satellite: bool,
    /// Why it is not connected.
    pub(crate) offline: Option<String>,
    /// What a node says of its own parts.
    pub(crate) faults: Vec<Error>,
}

impl RemoteRoom {
    fn troubles(&self) -> Vec<Error> {
        let help = match self.is_satellite {
            true => "check the satellite's power and network, or take it out of [[satellites]]",
            false => "check the node's power and network, or remove its row under Rooms in the console",
        };
        let own = |fault: &Error| Error::new(format!("in the room {}, {}", self.name, fault.what), &fault.help);
        match self.offline {
            Some(_) => vec![Error::new(format!("the room {} is offline", self.name), help)],
            None => self.faults.iter().map(own).collect(),
        }
    }
}

impl Events {
    pub(crate) fn remote_rooms(&self) -> Vec<RemoteRoom> {
        self.remote.lock().values().cloned().collect()
    }

    /// What a node says of its own parts.
    pub(crate) fn faults_in(&self, room: &str) -> Vec<Error> {
        self.remote.lock().values().filter(|own| own.name == room).flat_map(|own| own.faults.clone()).collect()
    }

    /// Changes what is known of a room, which may be nothing yet.
    pub(crate) fn report_room(&self, id: &str, change: impl FnOnce(&mut RemoteRoom)) {
        let mut rooms = self.remote.lock();
        if rooms.len() >= MOST_ROOMS && !rooms.contains_key(id) {
            rooms.retain(|_, room| room.offline.is_none() || room.is_satellite);
        }
        change(rooms.entry(id.into()).or_default());
        self.report(Part::Rooms, summary(&rooms));
    }

    /// Whether a node of this name was offline.
    pub(crate) fn remove_room(&self, id: &str) -> bool {
        let mut rooms = self.remote.lock();
        let is_gone = rooms.get(id).is_some_and(|room| room.offline.is_some() && !room.is_satellite);
        if is_gone {
            rooms.remove(id);
            self.report(Part::Rooms, summary(&rooms));
        }
        is_gone
    }
}

fn summary(rooms: &BTreeMap<String, RemoteRoom>) -> Option<Error> {
    let troubles = rooms.values().flat_map(RemoteRoom::troubles);
    let (faults, mut fixes): (Vec<_>, Vec<_>) = troubles.map(|trouble| (trouble.what, trouble.help)).unzip();
    fixes.dedup();
    (!faults.is_empty()).then(|| Error::new(faults.join("; "), fixes.join("; ")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_room_is_at_fault_until_it_is_back_or_removed_and_a_satellite_cannot_be_removed() {
        let events = Events::default();
        let fault = || events.fault(Part::Rooms).map(|fault| fault.what).unwrap_or_default();
        events.report_room("den", |room| (room.name, room.faults) = ("Den".into(), vec![Error::new("no sound", "")]));
        assert_eq!((fault().as_str(), events.remove_room("den")), ("in the room Den, no sound", false));
        events.report_room("den", |room| room.offline = Some("it hung up".into()));
        assert_eq!((fault().as_str(), events.is_degraded()), ("the room Den is offline", true));
        assert!(events.remove_room("den") && !events.is_degraded());

        events.report_room("hall:10700", |room| (room.is_satellite, room.offline) = (true, Some(String::new())));
        assert!(!events.remove_room("hall:10700") && events.is_degraded());
        events.report_room("hall:10700", |room| room.offline = None);
        assert!(!events.is_degraded());
    }

    #[test]
    fn nodes_that_come_and_go_under_new_names_do_not_pile_up() {
        let events = Events::default();
        (0..300).for_each(|id| events.report_room(&id.to_string(), |room| room.offline = Some(String::new())));
        assert!(events.remote_rooms().len() <= MOST_ROOMS);
    }
}
