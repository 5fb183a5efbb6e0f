//! The settings that the console may change, and the values that it may give them. It holds both for a request and for
//! the stored file. Nothing here may name a program or a file, or decide who gets into the console.

use serde::Serialize;
use serde_json::Value;

use super::layers::{Layers, unquote};
use crate::{
    error::{Error, Result},
    models,
    room::{LOCAL_ROOM, Name, key},
};

const MOST_TEXT_BYTES: usize = 1000;
const MOST_ENTITIES: usize = 200;

/// Each with its default, as JSON.
const OF_BRIDGE: [(&str, Kind, &str); 14] = [
    ("wake.word", Kind::WakeWords, r#""okay_nabu""#),
    ("wake.sensitivity", Kind::Number, "0.5"),
    ("audio.input", Kind::Microphone, NO_TEXT),
    ("audio.output", Kind::Speaker, NO_TEXT),
    ("understand.language", Kind::Language, r#""en""#),
    ("whisper.model", Kind::Model, r#""base""#),
    ("speech.engine", Kind::Engine, NO_TEXT),
    ("speech.voice", Kind::Voice, NO_TEXT),
    ("claude.api_key", Kind::Secret, NO_TEXT),
    ("claude.workspace_id", Kind::Text, NO_TEXT),
    ("claude.daily_cap_usd", Kind::Number, "1"),
    ("claude.base_url", Kind::Address, r#""https://api.anthropic.com""#),
    ("home_assistant.url", Kind::Address, NO_TEXT),
    ("home_assistant.token", Kind::Secret, NO_TEXT),
];
/// Under `room`, and under `rooms.NAME`.
const OF_ROOM: [(&str, Kind, &str); 8] = [
    ("area", Kind::Area, NO_TEXT),
    ("quiet_hours", Kind::Hours, NO_TEXT),
    ("quiet_volume", Kind::Number, "40"),
    ("access.own_area_only", Kind::Switch, "false"),
    ("access.allow", Kind::Entities, "[]"),
    ("access.deny", Kind::Entities, "[]"),
    ("access.confirm", Kind::Entities, "[]"),
    ("access.own_sentences", Kind::Switch, "false"),
];
const NO_TEXT: &str = r#""""#;

/// Each address, with the secret that is sent to it.
pub(crate) const ADDRESSES: [(&str, &str); 2] =
    [("home_assistant.url", "home_assistant.token"), ("claude.base_url", "claude.api_key")];

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Kind {
    Address,
    Area,
    Engine,
    Entities,
    Hours,
    Language,
    Microphone,
    Model,
    Number,
    Secret,
    Speaker,
    Switch,
    Text,
    Voice,
    WakeWords,
}

pub(crate) struct Settable {
    pub(crate) name: String,
    pub(crate) kind: Kind,
    pub(super) default: Value,
    /// The parts of its name. A room's own name is one part, even with a dot in it.
    pub(super) path: Vec<String>,
}

impl Settable {
    /// The bridge's own, and those of one room.
    pub(crate) fn all(room: &str) -> Vec<Self> {
        let room = key(room);
        let section = if room == LOCAL_ROOM { vec!["room"] } else { vec!["rooms", &room] };
        let of_bridge = OF_BRIDGE.iter().map(|row| Self::new(&[], row));
        of_bridge.chain(OF_ROOM.iter().map(|row| Self::new(&section, row))).collect()
    }

    pub(crate) fn named(name: &str) -> Result<Self> {
        let room_in =
            |rest: &str| OF_ROOM.iter().find_map(|row| Some(rest.strip_suffix(row.0)?.strip_suffix('.')?.into()));
        let room: Option<String> = name.strip_prefix("rooms.").and_then(room_in);
        let room = room.and_then(|room| Name::try_from(room).ok()).map_or(LOCAL_ROOM.into(), |Name(room)| room);
        Self::all(&room).into_iter().find(|own| own.name == name).ok_or_else(|| {
            let name: String = name.chars().take(100).collect();
            Error::usage(format!("`{name}` cannot be set in the console"), "put it in the settings file")
        })
    }

    fn new(section: &[&str], &(name, kind, default): &(&str, Kind, &str)) -> Self {
        let path: Vec<_> = section.iter().copied().chain(name.split('.')).map(String::from).collect();
        Self { name: path.join("."), kind, default: serde_json::from_str(default).unwrap_or_default(), path }
    }

    /// For an address, the secret that is sent there.
    pub(super) fn secret(&self) -> Option<&'static str> {
        ADDRESSES.iter().find(|(address, _)| *address == self.name).map(|(_, secret)| *secret)
    }

    /// An empty text unsets it. An error never repeats the value.
    pub(super) fn put(&self, value: &Value, layers: &mut Layers) -> Result<()> {
        let refuse = |wanted| Error::usage(format!("`{}` must be {wanted}", self.name), "correct it, and save again");
        self.kind.admit(value).map_err(refuse)?;
        if self.path[0] == "home_assistant" && value.as_str().is_some_and(|text| unquote(text).is_empty()) {
            return Err(refuse("given, since the bridge cannot start without it"));
        }
        let value = toml::Value::try_from(value).map_err(|_| refuse("smaller"))?;
        let value = Some(value).filter(|value| value.as_str() != Some(""));
        layers.put(&self.path, value).map_err(|refusal| Error::usage(refusal.what, "correct it, and save again"))
    }
}

impl Kind {
    /// The error says what is wanted.
    fn admit(self, value: &Value) -> std::result::Result<(), &'static str> {
        let is_line = |text: &&str| text.len() <= MOST_TEXT_BYTES && !text.contains(char::is_control);
        let text = |test: &dyn Fn(&str) -> bool| value.as_str().filter(is_line).is_some_and(test);
        let is_listed = |kind, name: &str| models::built_in(kind).iter().any(|own| own == name);
        let is_list = |list: &Vec<Value>| {
            list.len() <= MOST_ENTITIES && list.iter().all(|id| id.as_str().filter(is_line).is_some())
        };
        let (fits, wanted) = match self {
            Self::Number => (value.is_number(), "a number"),
            Self::Switch => (value.is_boolean(), "true or false"),
            Self::Entities => (value.as_array().is_some_and(is_list), "a list of up to 200 entity ids"),
            Self::WakeWords => (
                text(&|words| words.split(',').all(|word| is_listed(models::Kind::WakeWord, word.trim()))),
                "a built-in wake word",
            ),
            Self::Model => (text(&|name| is_listed(models::Kind::Whisper, name)), "a built-in model"),
            Self::Microphone | Self::Speaker => (text(&is_device), "one of this machine's sound devices"),
            Self::Engine | Self::Voice => (text(&is_voice), "one that Home Assistant lists"),
            Self::Secret => (
                text(&|secret| secret.trim().bytes().all(|byte| byte.is_ascii_graphic())),
                "copied whole, with nothing else",
            ),
            Self::Language => (text(&is_language), "a language that Whisper knows, such as en or de-CH"),
            Self::Address | Self::Area | Self::Hours | Self::Text => (text(&|_| true), "one short line of text"),
        };
        fits.then_some(()).ok_or(wanted)
    }
}

fn is_language(tag: &str) -> bool {
    let code = tag.split(['-', '_']).next();
    (0..=whisper_rs::get_lang_max_id()).any(|id| whisper_rs::get_lang_str(id) == code)
}

/// A device's name or a card's, and no ALSA plugin with arguments of its own.
fn is_device(id: &str) -> bool {
    let card = ["hw:CARD=", "sysdefault:CARD="].iter().find_map(|plugin| id.strip_prefix(plugin));
    let (name, number) = card.map_or((id, ""), |card| card.split_once(",DEV=").unwrap_or((card, "")));
    name.chars().chain(number.chars()).all(|c| c.is_ascii_alphanumeric() || "_-.".contains(c))
}

/// A TTS engine may look a voice up on its disk.
fn is_voice(name: &str) -> bool {
    !name.contains(['/', '\\']) && !name.contains("..")
}
