//! What can be set for a room: `[room]` for this machine's own, and `[rooms.NAME]` for a node or a satellite.

use std::{collections::BTreeMap, sync::Arc};

use serde::Deserialize;

use super::volume::{Hours, Percent, Style};
use crate::{
    home::EntityId,
    plan::{Access, Limits},
    turn::Context,
};

/// The name of the room that has this machine's own microphone.
pub(crate) const LOCAL_ROOM: &str = "local";
const MOST_NAME_CHARS: usize = 64;

#[derive(Debug, Clone, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Settings {
    /// The area in which the speaker stands.
    pub(crate) area: Option<String>,
    /// Whether a harmless command may run before the silence that ends its utterance.
    pub(crate) early_action: bool,
    /// Plays the replies in place of the room's own speaker.
    pub(crate) media_player: Option<String>,
    pub(super) bias_db: Bias,
    default_player: Option<EntityId>,
    access: Access,
    /// How much of its volume music keeps while someone speaks.
    pub(super) music_volume: Percent,
    pub(super) quiet_hours: Option<Hours>,
    pub(super) quiet_volume: Percent,
    pub(super) timer_volume: Option<Percent>,
    pub(super) style: Style,
    /// None for `[room]`.
    #[serde(skip)]
    name: Option<String>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            area: None,
            early_action: true,
            media_player: None,
            bias_db: Bias(0.0),
            default_player: None,
            access: Access::default(),
            music_volume: Percent(25),
            quiet_hours: None,
            quiet_volume: Percent(40),
            timer_volume: None,
            style: Style::Full,
            name: None,
        }
    }
}

impl Settings {
    /// The part of a turn's context that these settings decide.
    pub(crate) fn context(&self) -> Context {
        let (area, default_player) = (self.area.clone(), self.default_player.clone());
        let limits = self.name.clone().map_or(Limits::Local, Limits::Room);
        Context { area, default_player, limits, access: Arc::new(self.access.clone()), ..Context::default() }
    }

    pub(super) fn context_in(&self, room: &str, dry_run: bool) -> Context {
        Context { conversation: format!("room {room}"), room: Some(room.into()), dry_run, ..self.context() }
    }
}

/// Added to how loudly a room heard the wake word, to even out unlike microphones.
#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(try_from = "f32")]
pub(super) struct Bias(pub(super) f32);

impl TryFrom<f32> for Bias {
    type Error = &'static str;

    fn try_from(decibels: f32) -> Result<Self, Self::Error> {
        (decibels.abs() <= 40.0).then_some(Self(decibels)).ok_or("bias_db must be from -40 to 40")
    }
}

#[derive(Debug, Clone, Default, Deserialize)]
pub(crate) struct Named(BTreeMap<String, Settings>);

impl Named {
    /// A room that is not listed has the defaults.
    pub(crate) fn of(&self, name: &str) -> Settings {
        let listed = self.0.iter().find(|(own, _)| key(own) == key(name)).map(|(_, settings)| settings.clone());
        Settings { name: Some(name.into()), ..listed.unwrap_or_default() }
    }

    /// The names that have settings, and are none of these.
    pub(crate) fn besides<'a>(&self, names: impl Iterator<Item = &'a str>) -> impl Iterator<Item = &String> {
        let keys: Vec<_> = names.map(key).collect();
        self.0.keys().filter(move |own| !keys.contains(&key(own)))
    }
}

/// The name of a node or a satellite. It is fit for a log line and for a part of a URL's path.
#[derive(Debug, Clone, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct Name(pub(crate) String);

impl TryFrom<String> for Name {
    type Error = &'static str;

    fn try_from(name: String) -> Result<Self, Self::Error> {
        let name = name.trim();
        let plain = name.chars().all(|c| c.is_alphanumeric() || " -_.'’".contains(c));
        if !plain || !name.chars().any(char::is_alphanumeric) || name.chars().count() > MOST_NAME_CHARS {
            Err("a room's name must have up to 64 letters, digits, spaces and dashes")
        } else if key(name) == LOCAL_ROOM {
            Err("`local` is the name of the bridge's own room")
        } else {
            Ok(Self(name.into()))
        }
    }
}

/// What two ways to write one room's name have in common.
pub(crate) fn key(name: &str) -> String {
    name.to_lowercase().replace([' ', '-'], "_")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_room_finds_its_settings_however_its_name_is_written() {
        let named: Named = toml::from_str("[living_room]\narea = 'Lounge'\nbias_db = -6").unwrap();
        assert_eq!(["Living Room", "living-room", "hall"].map(|name| named.of(name).bias_db.0), [-6.0, -6.0, 0.0]);
    }

    #[test]
    fn a_name_is_plain() {
        assert!(["Küche", "Sam's room", "pi-2.lan"].iter().all(|name| Name::try_from(name.to_string()).is_ok()));
        let long = "a".repeat(65);
        assert!(["", "..", "a/b", "a\nb", "Local", &long].iter().all(|name| Name::try_from(name.to_string()).is_err()));
    }
}
