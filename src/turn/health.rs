//! The parts of a running bridge that can fail on their own, and what a room is doing.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Part {
    HomeAssistant,
    Models,
    Microphone,
    Speaker,
    Speech,
    /// Home Assistant's, for the user's own sentences and for other languages.
    Recognition,
    WakeWord,
    Button,
    Leds,
    Claude,
    Storage,
    /// Timers and delayed commands.
    Schedule,
    /// The settings that say what opens the house.
    Safety,
    /// Those that the console has saved.
    Settings,
    /// The four helpers in Home Assistant.
    Controls,
    /// The events that are fired in Home Assistant.
    Automations,
    /// The rooms as ESPHome devices.
    Devices,
    /// The nodes and satellites.
    Rooms,
    /// A node's connection to its bridge.
    Bridge,
    /// The bridge's own tasks and threads.
    Tasks,
    /// Standard output and standard error.
    Output,
}

impl Part {
    /// A bridge may be set up without these: on a server with no sound card, or with a token that is not an admin's.
    pub(super) fn is_optional(self) -> bool {
        matches!(self, Self::Microphone | Self::Speaker | Self::Controls | Self::Automations)
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum RoomState {
    #[default]
    Idle,
    Listening,
    Thinking,
    Speaking,
    /// It is muted, or voice is switched off, in Home Assistant.
    Muted,
}
