//! What a device reads from its room, and what it may change there. A value that makes no sense changes nothing.

use std::{path::Path, sync::Arc};

use jiff::Timestamp;

use super::{
    Server,
    entities::States,
    identity::{Identity, friendly_name},
    messages::{DeviceInfoResponse, VoiceConfiguration, WakeWord},
};
use crate::{
    hass::ROOM_MANUFACTURER,
    listen::Sensitivity,
    room::{Adjustment, Adjustments, Handle, Hours, LOCAL_ROOM, Wake},
    turn::{Part, RoomState},
};

const VOICE_ASSISTANT: u32 = 1;
const API_AUDIO: u32 = 4;
const ANNOUNCE: u32 = 16;
const START_CONVERSATION: u32 = 32;
/// Home Assistant has a select for each.
const MOST_WAKE_WORDS: u32 = 2;

/// Without these, no room works as it should.
const SHARED_PARTS: [Part; 6] =
    [Part::HomeAssistant, Part::Models, Part::Speech, Part::Storage, Part::Schedule, Part::Tasks];
const LOCAL_PARTS: [Part; 5] = [Part::Microphone, Part::Speaker, Part::WakeWord, Part::Button, Part::Leds];

pub(super) struct Device {
    pub(super) room: Handle,
    pub(super) identity: Identity,
    pub(super) server: Arc<Server>,
}

impl Device {
    /// It suggests no area, since Home Assistant would put that in front of each entity's id.
    pub(super) fn info(&self) -> DeviceInfoResponse {
        DeviceInfoResponse {
            name: self.identity.host_name(&self.room.name),
            mac_address: self.identity.mac_address(),
            esphome_version: env!("CARGO_PKG_VERSION").into(),
            model: "Room".into(),
            manufacturer: ROOM_MANUFACTURER.into(),
            friendly_name: friendly_name(&self.room.name),
            voice_assistant_feature_flags: VOICE_ASSISTANT | API_AUDIO | ANNOUNCE | START_CONVERSATION,
        }
    }

    pub(super) fn states(&self, state: RoomState, next_alarm: Option<Timestamp>, plays_media: bool) -> States {
        let (room, adjustments) = (&self.room, self.adjustments());
        States {
            state,
            is_muted: adjustments.is_muted(&room.name),
            volume: self.server.services.assistant.executor().volume(&room.name),
            sensitivity: adjustments.wake(room).map(|wake| wake.sensitivity),
            quiet_hours: adjustments.quiet_hours(&room.name, &room.settings),
            next_alarm,
            fault: self.fault(),
            plays_media,
        }
    }

    pub(super) async fn next_alarm(&self) -> Option<Timestamp> {
        let assistant = &self.server.services.assistant;
        let book = assistant.store().alarms().await.ok()?;
        let home = assistant.hass().home();
        let area = self.room.area.as_ref().and_then(|name| home.area_named(name));
        book.next_alarm(area.as_ref(), Some(&self.room.name), &home.locale.time_zone)
    }

    fn fault(&self) -> Option<String> {
        let events = &self.server.services.events;
        let local = LOCAL_PARTS.iter().filter(|_| self.room.name == LOCAL_ROOM);
        let parts = local.chain(&SHARED_PARTS).filter_map(|part| events.fault(*part));
        let mut faults = events.faults_in(&self.room.name).into_iter().chain(parts);
        faults.find(|fault| !crate::device::audio::is_switched_off(fault)).map(|fault| fault.what)
    }

    pub(super) fn wake_words(&self) -> VoiceConfiguration {
        let offered = self.room.wake.configured().map(|own| own.choices()).unwrap_or_default();
        VoiceConfiguration {
            available_wake_words: offered.into_iter().map(|id| WakeWord { wake_word: phrase(&id), id }).collect(),
            active_wake_words: self.adjustments().wake(&self.room).map(|wake| wake.words).unwrap_or_default(),
            max_active_wake_words: MOST_WAKE_WORDS,
        }
    }

    pub(super) async fn set_wake_words(&self, mut words: Vec<String>) {
        words.dedup();
        let allows = |own: Wake| own.allows(&Wake { words: words.clone(), ..own.clone() });
        if self.room.wake.configured().is_some_and(allows) {
            self.adjust(Adjustment::WakeWords(words)).await;
        }
    }

    pub(super) async fn set_sensitivity(&self, value: f32) {
        if Sensitivity::try_from(value).is_ok() {
            self.adjust(Adjustment::Sensitivity(value)).await;
        }
    }

    pub(super) async fn set_muted(&self, is_muted: bool) {
        self.adjust(Adjustment::Muted(is_muted)).await;
    }

    pub(super) async fn set_volume(&self, percent: f32) {
        if (0.0..=100.0).contains(&percent) {
            self.server.services.assistant.executor().set_volume(&self.room.name, percent.round() as u8).await;
        }
    }

    /// With no text, there are none.
    pub(super) async fn set_quiet_hours(&self, text: String) {
        match Some(text).filter(|text| !text.trim().is_empty()).map(Hours::try_from).transpose() {
            Ok(hours) => self.adjust(Adjustment::QuietHours(hours)).await,
            Err(why) => tracing::warn!("the quiet hours of {} stay as they are, as {why}", self.room.name),
        }
    }

    async fn adjust(&self, adjustment: Adjustment) {
        self.adjustments().adjust(&self.room, adjustment).await;
    }

    fn adjustments(&self) -> &Adjustments {
        &self.server.services.rooms.adjustments
    }
}

/// "Okay Nabu" for `okay_nabu`, or for a file of that name.
fn phrase(word: &str) -> String {
    let name = Path::new(word).file_stem().unwrap_or_default().to_string_lossy();
    let capitalised = |part: &str| {
        let mut letters = part.chars();
        letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect::<String>()
    };
    Vec::from_iter(name.split(['_', '-', ' ']).map(capitalised)).join(" ")
}
