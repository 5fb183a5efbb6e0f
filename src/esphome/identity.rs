//! The port and the id by which Home Assistant knows each room. Neither is used before it has been saved, so that a
//! restart never gives one room's to another.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use tokio::sync::Mutex;

use crate::{
    assistant::Assistant,
    error::{Error, Result},
    file_names::DEVICES,
    room::{self, LOCAL_ROOM},
};

const MOST_PLACES: u16 = 256;
/// An ESPHome device's name has up to 31 characters.
const MOST_ROOM_CHARS: usize = 18;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Identity {
    /// How many ports after that of `esphome.listen` its own is.
    pub(super) place: u16,
    /// Home Assistant takes it for a MAC address.
    id: [u8; 6],
    /// The wake words that Home Assistant was last given.
    #[serde(default)]
    shown_wake_words: Option<Vec<String>>,
}

/// By each room's key.
type Known = BTreeMap<String, Identity>;

pub(super) struct Identities {
    assistant: Assistant,
    known: Mutex<Known>,
}

impl Identity {
    /// The first byte marks it as an address that no manufacturer has.
    pub(super) fn new(place: u16) -> Self {
        let mut id = [0x02; 6];
        fastrand::fill(&mut id[1..]);
        Self { place, id, shown_wake_words: None }
    }

    pub(super) fn mac_address(&self) -> String {
        self.id.map(|byte| format!("{byte:02x}")).join(":")
    }

    pub(super) fn bare_mac_address(&self) -> String {
        self.mac_address().replace(':', "")
    }

    /// It is unlike that of another bridge's room with the same name.
    pub(super) fn host_name(&self, room: &str) -> String {
        let plain = deunicode::deunicode(room).to_lowercase();
        let letters = plain.chars().filter(char::is_ascii_alphanumeric).take(MOST_ROOM_CHARS);
        format!("voice-{}-{}", String::from_iter(letters), &self.bare_mac_address()[6..])
    }
}

/// Home Assistant makes the ids of the entities from it.
pub(super) fn friendly_name(room: &str) -> String {
    format!("Voice {room}")
}

impl Identities {
    pub(super) fn load(assistant: Assistant) -> Self {
        Self { known: Mutex::new(assistant.store().recall(DEVICES)), assistant }
    }

    pub(super) async fn of(&self, room: &str) -> Result<Identity> {
        let (key, mut known) = (room::key(room), self.known.lock().await);
        if let Some(identity) = known.get(&key) {
            return Ok(identity.clone());
        }
        let place = free_place(&known, &key).ok_or_else(|| {
            let help = format!("stop the bridge, and take the rooms that are gone out of {DEVICES} in its data folder");
            Error::new(format!("{MOST_PLACES} rooms have been given a port, and none is left for {room}"), help)
        })?;
        let (identity, mut more) = (Identity::new(place), known.clone());
        more.insert(key, identity.clone());
        self.assistant.store().remember(DEVICES, &more).await?;
        *known = more;
        Ok(identity)
    }

    /// Whether Home Assistant was given others before.
    pub(super) async fn note_shown(&self, room: &str, wake_words: &[String]) -> bool {
        let mut known = self.known.lock().await;
        let Some(identity) = known.get_mut(&room::key(room)) else { return false };
        let before = identity.shown_wake_words.replace(wake_words.into());
        if before.as_deref() == Some(wake_words) {
            return false;
        }
        // If it cannot be saved, that costs one more connection after a restart.
        let _ = self.assistant.store().remember(DEVICES, &*known).await;
        before.is_some()
    }
}

fn free_place(known: &Known, key: &str) -> Option<u16> {
    if key == LOCAL_ROOM {
        return Some(0);
    }
    (1..MOST_PLACES).find(|&place| known.values().all(|other| other.place != place))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_port_is_kept_for_the_bridges_own_room() {
        let known = |places: &[u16]| places.iter().map(|&place| (place.to_string(), Identity::new(place))).collect();
        assert_eq!(free_place(&known(&[]), "hall"), Some(1));
        assert_eq!(free_place(&known(&[1, 2, 4]), "hall"), Some(3));
        assert_eq!(free_place(&known(&[1, 2]), LOCAL_ROOM), Some(0));
        assert_eq!(free_place(&known(&Vec::from_iter(0..MOST_PLACES)), "hall"), None);
    }

    #[test]
    fn any_room_has_a_name_that_fits_a_host() {
        let identity = Identity { id: [2, 0, 0, 0xab, 0xcd, 0xef], ..Identity::new(0) };
        assert_eq!(identity.host_name("Jörg's Küche"), "voice-jorgskuche-abcdef");
        assert_eq!(identity.host_name(&"北".repeat(64)).len(), 31);
    }
}
