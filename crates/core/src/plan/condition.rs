//! Tests on live state, for conditions and for yes-or-no questions. A state that is not known passes no test.

use serde::{Deserialize, Serialize};

use crate::home::{Entity, EntityId, Home};

/// An entity's state, or one of its attributes.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Reading {
    pub entity: EntityId,
    pub attribute: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Test {
    /// A state, or a word for one: "on" fits an open valve and a playing speaker.
    Is(String),
    IsNot(String),
    Above(f64),
    Below(f64),
    Equals(f64),
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Quantifier {
    Any,
    All,
    None,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Condition {
    pub readings: Vec<Reading>,
    pub test: Test,
    pub quantifier: Quantifier,
}

/// What an appliance's status reads while no program runs.
const AT_REST: [&str; 10] =
    ["finished", "done", "complete", "completed", "end", "ready", "idle", "inactive", "stopped", "off"];
/// A battery under this percentage is "low".
const LOW_BATTERY: f64 = 20.0;

impl Condition {
    /// `None` when the answer hangs on a device whose state is not known.
    pub fn holds(&self, home: &Home) -> Option<bool> {
        let results: Vec<_> = self.readings.iter().map(|reading| reading.passes(&self.test, home)).collect();
        let (decisive, verdict) = match self.quantifier {
            Quantifier::Any => (true, true),
            Quantifier::All => (false, false),
            Quantifier::None => (true, false),
        };
        if results.contains(&Some(decisive)) { Some(verdict) } else { (!results.contains(&None)).then_some(!verdict) }
    }
}

impl Reading {
    pub fn of(entity: &Entity, attribute: Option<&str>) -> Self {
        Self { entity: entity.id.clone(), attribute: attribute.map(str::to_owned) }
    }

    /// As people count it: brightness and volume are percentages.
    pub fn number(&self, home: &Home) -> Option<f64> {
        let state = &home.entity(&self.entity)?.state;
        match self.attribute.as_deref() {
            None => state.value.parse().ok().filter(|n: &f64| n.is_finite()),
            Some("brightness") if state.value == "off" => Some(0.0),
            Some("brightness") => Some((state.number("brightness")? / 2.55).round()),
            Some("volume_level") => Some((state.number("volume_level")? * 100.0).round()),
            Some(attribute) => state.number(attribute),
        }
    }

    pub fn passes(&self, test: &Test, home: &Home) -> Option<bool> {
        match test {
            Test::Above(limit) => Some(self.number(home)? > *limit),
            Test::Below(limit) => Some(self.number(home)? < *limit),
            Test::Equals(value) => Some((self.number(home)? - value).abs() < 0.05),
            Test::Is(word) => self.is(word, home),
            Test::IsNot(word) => self.is(word, home).map(|is| !is),
        }
    }

    fn is(&self, word: &str, home: &Home) -> Option<bool> {
        let entity = home.entity(&self.entity)?;
        let state = &entity.state;
        if word == "unavailable" {
            return Some(state.is_unavailable());
        }
        if !state.is_known() {
            return None;
        }
        if let Some(attribute) = &self.attribute {
            let value = state.attributes.get(attribute)?;
            return Some(value.as_str().map_or(value.to_string(), str::to_lowercase) == word);
        }
        let value = state.value.as_str();
        let idle = matches!(value, "off" | "standby" | "closed" | "docked" | "disarmed")
            || (matches!(value, "idle" | "paused") && entity.domain() != "media_player")
            || (entity.domain() == "sensor" && AT_REST.iter().any(|word| value.eq_ignore_ascii_case(word)));
        let binary = entity.domain() == "binary_sensor";
        Some(match word {
            _ if value.eq_ignore_ascii_case(word) || entity.state_word() == word => true,
            // A meter's reading says nothing about whether anything runs.
            "on" | "running" | "off" | "stopped" if entity.domain() == "sensor" && value.parse::<f64>().is_ok() => {
                return None;
            }
            "on" | "running" => !idle,
            "off" | "stopped" => idle,
            "open" | "closed" if binary && entity.class().is_none() => (value == "on") == (word == "open"),
            "open" => matches!(value, "opening" | "closing" | "unlocked"),
            "closed" => value == "locked",
            "unlocked" => value == "open",
            "occupied" | "detected" | "wet" | "connected" if binary => value == "on",
            "clear" | "dry" | "disconnected" if binary => value == "off",
            "heat" | "cool" => matches!(value, "heat_cool" | "auto"),
            "armed" => value.starts_with("armed"),
            "away" => matches!(entity.domain(), "person" | "device_tracker") && value != "home",
            "home" => value == "docked",
            "muted" => state.flag("is_volume_muted"),
            "heating" | "cooling" => match state.text("hvac_action") {
                Some(action) => action == word,
                None => word.starts_with(value),
            },
            "low" | "normal" if !binary => (self.number(home)? < LOW_BATTERY) == (word == "low"),
            "rainy" if value == "pouring" => true,
            _ => entity.domain() == "weather" && value.contains(word),
        })
    }
}
