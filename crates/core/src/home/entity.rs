//! One entity and its state. Attributes stay loose JSON, because Home Assistant leaves them open.

use std::{
    fmt,
    sync::{Arc, OnceLock},
};

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::{AreaId, Entry, Nature, Opener, words};

const MEMBERS: [&str; 2] = ["entity_id", "group_entities"];

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(from = "String", into = "String")]
pub struct EntityId(Arc<str>);

impl EntityId {
    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn domain(&self) -> &str {
        &self.0[..self.0.bytes().position(|byte| byte == b'.').unwrap_or(0)]
    }

    /// A helper does nothing itself, and is there for automations to act on.
    pub fn is_helper(&self) -> bool {
        (self.domain().starts_with("input_") || matches!(self.domain(), "counter" | "timer")) && !self.is_control()
    }

    /// It stands for one of the user's own sentences, and is no entity of Home Assistant's.
    pub fn is_sentence(&self) -> bool {
        self.domain() == "sentence"
    }

    /// Whether it holds steps or target states.
    pub fn is_program(&self) -> bool {
        matches!(self.domain(), "scene" | "script" | "automation")
    }

    pub fn object(&self) -> &str {
        self.0.split_once('.').map_or(&self.0, |(_, object)| object)
    }
}

impl From<&str> for EntityId {
    fn from(id: &str) -> Self {
        Self(id.into())
    }
}

impl From<String> for EntityId {
    fn from(id: String) -> Self {
        Self(id.into())
    }
}

impl From<EntityId> for String {
    fn from(id: EntityId) -> Self {
        id.as_str().into()
    }
}

impl fmt::Display for EntityId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// An entity id as written in the settings, where `*` stands for any characters.
#[derive(Debug, Clone, Deserialize)]
#[serde(try_from = "String")]
pub struct EntityPattern(regex::Regex);

impl EntityPattern {
    pub fn matches(&self, id: &EntityId) -> bool {
        self.0.is_match(id.as_str())
    }
}

impl fmt::Display for EntityPattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.as_str().trim_matches(['^', '$']).replace(".*", "*").replace(r"\.", "."))
    }
}

impl TryFrom<String> for EntityPattern {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let id = text.trim().to_lowercase();
        let plain = id.chars().all(|c| c.is_ascii_alphanumeric() || "_.*".contains(c)) && id.contains(['.', '*']);
        let regex = plain.then(|| regex::Regex::new(&format!("^{}$", id.replace('.', r"\.").replace('*', ".*"))).ok());
        regex.flatten().map(Self).ok_or_else(|| format!("`{text}` is not an entity id such as light.porch or light.*"))
    }
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct State {
    pub value: String,
    pub attributes: Map<String, Value>,
    #[serde(skip)]
    pub changed: Timestamp,
    /// When its value or an attribute last changed.
    #[serde(skip)]
    pub updated: Timestamp,
}

impl State {
    pub fn text(&self, attribute: &str) -> Option<&str> {
        self.attributes.get(attribute)?.as_str()
    }

    pub fn number(&self, attribute: &str) -> Option<f64> {
        self.attributes.get(attribute)?.as_f64()
    }

    pub fn flag(&self, attribute: &str) -> bool {
        self.attributes.get(attribute).and_then(Value::as_bool).unwrap_or(false)
    }

    pub fn list(&self, attribute: &str) -> impl Iterator<Item = &str> {
        self.attributes.get(attribute).and_then(Value::as_array).into_iter().flatten().filter_map(Value::as_str)
    }

    pub fn is_unavailable(&self) -> bool {
        self.value == "unavailable"
    }

    pub fn is_known(&self) -> bool {
        !self.is_unavailable() && self.value != "unknown"
    }
}

#[derive(Debug, Clone)]
pub struct Entity {
    pub id: EntityId,
    pub name: String,
    /// The stemmed words of the name, then of each alias, and then of those with their compounds taken apart.
    pub spoken: Vec<Vec<String>>,
    pub area: Option<AreaId>,
    pub device: Option<String>,
    pub exposed: bool,
    pub state: State,
    /// Read once, since a scan of a large home asks for them often. A change in either rebuilds the home.
    pub(super) class: Option<String>,
    pub(super) lists_members: bool,
    pub(super) opener: OnceLock<Option<Opener>>,
    pub(crate) nature: OnceLock<Nature>,
}

impl Entity {
    pub(super) fn new(id: EntityId, state: State, entry: &Entry, exposed: bool) -> Self {
        let name = state.text("friendly_name").map(str::trim).filter(|name| !name.is_empty());
        let name = name.map_or_else(|| id.object().replace('_', " "), without_echo);
        let spoken = std::iter::once(&name).chain(&entry.aliases).map(|name| words::stems(name)).collect();
        let (class, lists_members) = (
            state.text("device_class").map(str::to_owned),
            MEMBERS.iter().any(|key| state.attributes.contains_key(*key)),
        );
        Self {
            id,
            name,
            spoken,
            area: entry.area.clone(),
            device: entry.device.clone(),
            exposed,
            state,
            class,
            lists_members,
            opener: OnceLock::new(),
            nature: OnceLock::new(),
        }
    }

    pub fn domain(&self) -> &str {
        self.id.domain()
    }

    pub fn class(&self) -> Option<&str> {
        self.class.as_deref()
    }

    /// Whether it has any of these `supported_features` bits.
    pub fn supports(&self, features: u64) -> bool {
        self.state.attributes.get("supported_features").and_then(Value::as_u64).unwrap_or(0) & features != 0
    }

    /// Only Music Assistant's players say what type they are.
    pub fn is_of_music_assistant(&self) -> bool {
        self.state.attributes.contains_key("mass_player_type")
    }

    pub fn has_word(&self, stem: &str) -> bool {
        self.spoken.iter().flatten().any(|word| word == stem)
    }

    /// What a group or scene holds. Some integrations give a single id in place of a list.
    pub fn members(&self) -> Vec<EntityId> {
        let lists = MEMBERS.iter().flat_map(|key| self.state.list(key));
        lists.chain(self.state.text("entity_id")).map(EntityId::from).collect()
    }

    /// Sensors and scenes list entities too, but do not stand for them.
    pub fn is_group(&self) -> bool {
        self.lists_members
            && !matches!(self.domain(), "scene" | "sensor" | "binary_sensor")
            && !self.members().is_empty()
    }

    /// The state in the word that people use for it: a door sensor is "open", not "on".
    pub fn state_word(&self) -> &str {
        let (on, off) = match (self.domain(), self.class().unwrap_or_default()) {
            ("binary_sensor", "door" | "garage_door" | "window" | "opening") => ("open", "closed"),
            ("binary_sensor", "lock") => ("unlocked", "locked"),
            ("binary_sensor", "battery") => ("low", "normal"),
            ("binary_sensor", "battery_charging") => ("charging", "not charging"),
            ("binary_sensor", "connectivity") => ("connected", "disconnected"),
            ("binary_sensor", "moisture") => ("wet", "dry"),
            ("binary_sensor", "plug") => ("plugged in", "unplugged"),
            ("binary_sensor", "occupancy") => ("occupied", "clear"),
            ("binary_sensor", "presence") => ("home", "away"),
            ("binary_sensor", "running") => ("running", "not running"),
            ("binary_sensor", "motion") => ("detecting motion", "clear"),
            ("binary_sensor", "smoke" | "gas" | "carbon_monoxide" | "tamper" | "problem" | "safety") => {
                ("triggered", "clear")
            }
            _ => ("on", "off"),
        };
        match self.state.value.as_str() {
            "on" => on,
            "off" => off,
            "not_home" => "away",
            other => other,
        }
    }
}

/// Home Assistant puts the device's name before the entity's, even if that starts with it: "Desk Lamp Desk Lamp".
fn without_echo(name: &str) -> String {
    let mut words: Vec<_> = name.split_whitespace().collect();
    // "Garage Door Door"
    if let [_, .., before, last] = words[..]
        && before.eq_ignore_ascii_case(last)
        && last.chars().all(char::is_alphabetic)
    {
        words.pop();
    }
    let echoed = |&length: &usize| (0..length).all(|at| words[at].eq_ignore_ascii_case(words[length + at]));
    words[(1..=words.len() / 2).rev().find(echoed).unwrap_or(0)..].join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_said_once() {
        assert_eq!(without_echo("Desk Lamp Desk lamp Power"), "Desk lamp Power");
        assert_eq!(without_echo("Garage Door Door"), "Garage Door");
        assert_eq!(without_echo("Desk Lamp"), "Desk Lamp");
    }
}
