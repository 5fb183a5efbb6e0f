//! The bridge's own rooms as Home Assistant's devices: which those are, and the sounds that it gives them to play.
//! A sound is only ever fetched from the address that is set for Home Assistant, whatever its URL names.

use std::time::Duration;

use serde_json::Value;
use url::{Position, Url};

use super::{Client, Fault};
use crate::error::{Error, Result};

pub(crate) const ROOM_MANUFACTURER: &str = "voice-bridge";
/// Speech, and any other media as Home Assistant has converted it. The token must reach no other part of its API.
const MEDIA_PATHS: [&str; 3] = ["/api/tts_proxy/", "/api/esphome/ffmpeg_proxy/", "/api/assist_satellite/"];
const MEDIA_WAIT: Duration = Duration::from_secs(20);

impl Client {
    pub(crate) fn note_own_room(&self, mac_address: String, room: &str) {
        self.0.own_rooms.lock().insert(mac_address, room.into());
    }

    /// The name of the room that this device is, if it is one of this bridge's.
    pub(crate) fn room_of(&self, device: &str) -> Option<String> {
        let mac_address = self.home().layout.room_devices.get(device).cloned()?;
        self.0.own_rooms.lock().get(&mac_address).cloned()
    }

    pub(crate) async fn media(&self, url: &str) -> Result<Vec<u8>> {
        let path = media_path(url).ok_or_else(|| {
            Error::new(
                "Home Assistant does not serve that sound",
                "enable the device's Speaker, which has it converted",
            )
        })?;
        self.0.rest.download(&path, MEDIA_WAIT).await.map_err(|fault| match fault {
            Fault::NoAnswer | Fault::Rejected(_) => Error::new(
                "Home Assistant did not give the whole sound in time",
                "see its log, and give a short file rather than a stream",
            ),
            fault => self.0.rest.explain(fault),
        })
    }
}

/// For a row of the device registry that is some bridge's room.
pub(super) fn mac_address(row: &Value) -> Option<String> {
    let connections = row["connections"].as_array().filter(|_| row["manufacturer"] == ROOM_MANUFACTURER)?;
    connections.iter().find(|connection| connection[0] == "mac")?[1].as_str().map(str::to_owned)
}

fn media_path(url: &str) -> Option<String> {
    let url = Url::parse(url).ok()?;
    // A proxy on the way may decode an escaped slash.
    let is_media = MEDIA_PATHS.iter().any(|path| url.path().starts_with(path)) && !url.path().contains(['%', '\\']);
    is_media.then(|| url[Position::BeforePath..Position::AfterQuery].into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_path_of_a_sound_counts_and_only_a_sounds_path() {
        assert_eq!(media_path("https://elsewhere.test/api/tts_proxy/a.wav?b=c#d").unwrap(), "/api/tts_proxy/a.wav?b=c");
        for path in ["/bell.mp3", "/api/states", "/api/tts_proxy/../states", "/api/tts_proxy/..%2Fstates"] {
            assert_eq!(media_path(&format!("http://ha.test{path}")), None, "{path}");
        }
        assert_eq!(["", "file:///bell.wav"].map(media_path), [None, None]);
    }
}
