//! The entities of a room's device, and their states. Each control has a category, which keeps Home Assistant from
//! exposing it, so that "turn off everything" never reaches a room's mute.

use jiff::Timestamp;

use super::messages::*;
use crate::{room::Hours, turn::RoomState};

const CONFIG: u32 = 1;
const DIAGNOSTIC: u32 = 2;
/// Home Assistant's limit for a state.
const MOST_STATE_CHARS: usize = 255;
const HOURS_PATTERN: &str = r"^(([01]?\d|2[0-3]):[0-5]\d ?- ?([01]?\d|2[0-3]):[0-5]\d)?$";

/// Home Assistant converts whatever is to be played to this rate, in a WAV file that it serves itself.
pub(super) const MEDIA_RATE: u32 = 22_050;
/// For ordinary media, and for announcements.
const PURPOSES: [u32; 2] = [0, 1];
const VOLUME_SET: u32 = 1 << 2;
const PLAY_MEDIA: u32 = 1 << 9;
const BROWSE_MEDIA: u32 = 1 << 17;
const MEDIA_ANNOUNCE: u32 = 1 << 20;
const IDLE: u32 = 1;
const PLAYING: u32 = 2;

#[derive(Clone, Copy)]
pub(super) enum Key {
    State = 1,
    Mute,
    Volume,
    Sensitivity,
    QuietHours,
    NextAlarm,
    Fault,
    FaultReason,
    Speaker,
}

pub(super) struct States {
    pub(super) state: RoomState,
    pub(super) is_muted: bool,
    pub(super) volume: u8,
    /// Unknown for a node of an older release.
    pub(super) sensitivity: Option<f32>,
    pub(super) quiet_hours: Option<Hours>,
    pub(super) next_alarm: Option<Timestamp>,
    pub(super) fault: Option<String>,
    pub(super) plays_media: bool,
}

/// Home Assistant knows an entity by its name, so a new name would make a new entity.
pub(super) fn all() -> Vec<Packet> {
    let id = |name: &str| if name.is_empty() { "state".into() } else { name.to_lowercase().replace(' ', "_") };
    let sensor = |key: Key, name: &str, icon: &str| TextSensorInfo {
        object_id: id(name),
        key: key as u32,
        name: name.into(),
        icon: icon.into(),
        ..Default::default()
    };
    let number = |key: Key, name: &str, icon: &str, max_value: f32, unit: &str| NumberInfo {
        object_id: id(name),
        key: key as u32,
        name: name.into(),
        icon: icon.into(),
        max_value,
        step: max_value / 20.0,
        entity_category: CONFIG,
        unit_of_measurement: unit.into(),
    };
    let mute = SwitchInfo {
        object_id: id("Mute"),
        key: Key::Mute as u32,
        name: "Mute".into(),
        icon: "mdi:microphone-off".into(),
        entity_category: CONFIG,
    };
    let quiet_hours = TextInfo {
        object_id: id("Quiet hours"),
        key: Key::QuietHours as u32,
        name: "Quiet hours".into(),
        icon: "mdi:sleep".into(),
        entity_category: CONFIG,
        max_length: "00:00 - 00:00".len() as u32,
        pattern: HOURS_PATTERN.into(),
    };
    let fault = BinarySensorInfo {
        object_id: id("Fault"),
        key: Key::Fault as u32,
        name: "Fault".into(),
        device_class: "problem".into(),
        entity_category: DIAGNOSTIC,
    };
    let wav = |purpose| MediaFormat {
        format: "wav".into(),
        sample_rate: MEDIA_RATE,
        num_channels: 1,
        purpose,
        sample_bytes: 2,
    };
    let speaker = MediaPlayerInfo {
        object_id: id("Speaker"),
        key: Key::Speaker as u32,
        name: "Speaker".into(),
        entity_category: CONFIG,
        supported_formats: PURPOSES.map(wav).into(),
        feature_flags: VOLUME_SET | PLAY_MEDIA | BROWSE_MEDIA | MEDIA_ANNOUNCE,
    };
    vec![
        // With no name of its own, it has the device's.
        sensor(Key::State, "", "mdi:account-voice").into(),
        mute.into(),
        number(Key::Volume, "Volume", "mdi:volume-high", 100.0, "%").into(),
        number(Key::Sensitivity, "Wake word sensitivity", "mdi:ear-hearing", 1.0, "").into(),
        quiet_hours.into(),
        TextSensorInfo { device_class: "timestamp".into(), ..sensor(Key::NextAlarm, "Next alarm", "mdi:alarm") }.into(),
        fault.into(),
        TextSensorInfo { entity_category: DIAGNOSTIC, ..sensor(Key::FaultReason, "Fault reason", "mdi:alert") }.into(),
        speaker.into(),
    ]
}

impl States {
    pub(super) fn packets(self) -> Vec<Packet> {
        let sensor = |key: Key, state: Option<String>| {
            let text = state.iter().flat_map(|state| state.chars()).take(MOST_STATE_CHARS).collect();
            Packet::from(TextSensorState { key: key as u32, state: text, missing_state: state.is_none() })
        };
        let number = |key: Key, state: Option<f32>| {
            Packet::from(NumberState { key: key as u32, state: state.unwrap_or(0.0), missing_state: state.is_none() })
        };
        let quiet_hours = self.quiet_hours.map(String::from).unwrap_or_default();
        let (playing, volume) = (if self.plays_media { PLAYING } else { IDLE }, f32::from(self.volume));
        vec![
            sensor(Key::State, serde_json::json!(self.state).as_str().map(str::to_owned)),
            SwitchState { key: Key::Mute as u32, state: self.is_muted }.into(),
            number(Key::Volume, Some(volume)),
            number(Key::Sensitivity, self.sensitivity),
            TextState { key: Key::QuietHours as u32, state: quiet_hours }.into(),
            sensor(Key::NextAlarm, self.next_alarm.map(|due| due.to_string())),
            BinarySensorState { key: Key::Fault as u32, state: self.fault.is_some() }.into(),
            sensor(Key::FaultReason, Some(self.fault.unwrap_or_else(|| "none".into()))),
            MediaPlayerState { key: Key::Speaker as u32, state: playing, volume: volume / 100.0 }.into(),
        ]
    }
}
