//! The four helpers in Home Assistant that switch the bridge, and the values that they stand for.
//! A value that cannot be read is never taken for the default: the last one holds.

use serde::{Deserialize, Serialize};

use super::{EntityId, Home};

pub const ENABLED: &str = "input_boolean.voice_system_enabled";
pub const LEARNING: &str = "input_boolean.voice_learning_mode";
pub const PRIVACY: &str = "input_select.voice_privacy_level";
pub const CLEAR: &str = "input_button.clear_voice_history";
pub const ALL: [&str; 4] = [ENABLED, LEARNING, PRIVACY, CLEAR];

/// These are stored, so every field must keep opening in later releases.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Controls {
    pub enabled: bool,
    pub learning: bool,
    pub privacy: Privacy,
    /// When the button was last pressed, by Home Assistant's clock. Zero if it never was.
    pub cleared_ms: i64,
}

/// From the least private to the most.
#[derive(Debug, Clone, Copy, PartialEq, PartialOrd, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Privacy {
    /// Words also go where the bridge cannot erase them: its log, and Home Assistant's events.
    Minimal,
    Standard,
    /// Nothing goes to Claude, and no words are kept.
    Enhanced,
}

impl Default for Controls {
    fn default() -> Self {
        Self { enabled: true, learning: false, privacy: Privacy::Standard, cleared_ms: 0 }
    }
}

impl Controls {
    /// Whether more words are kept or sent than `before`.
    pub fn gives_away_more_than(self, before: Self) -> bool {
        self.privacy < before.privacy || (self.learning && !before.learning)
    }

    /// With each value that the home shows in place of the last.
    pub fn following(self, home: &Home) -> Self {
        let state = |id: &str| home.entity(&id.into()).map(|entity| entity.state.value.as_str());
        let switch = |id| state(id).filter(|state| matches!(*state, "on" | "off")).map(|state| state == "on");
        let pressed = state(CLEAR).and_then(|at| at.parse::<jiff::Timestamp>().ok());
        Self {
            enabled: switch(ENABLED).unwrap_or(self.enabled),
            learning: switch(LEARNING).unwrap_or(self.learning),
            privacy: state(PRIVACY).and_then(Privacy::named).unwrap_or(self.privacy),
            cleared_ms: pressed.map_or(self.cleared_ms, |at| at.as_millisecond()),
        }
    }
}

impl Privacy {
    /// In any letter case, as the owner may have typed the options.
    pub fn named(name: &str) -> Option<Self> {
        serde_json::from_value(name.trim().to_lowercase().into()).ok()
    }
}

impl EntityId {
    pub fn is_control(&self) -> bool {
        ALL.contains(&self.as_str())
    }
}
