//! Every Wyoming event that the bridge sends or reads, by its name on the wire.
//! Unknown events and fields are passed over, so that two peers need not be upgraded together.

use serde::{Deserialize, Deserializer, Serialize, de::DeserializeOwned};
use serde_json::Value;

use super::Info;
use crate::{
    home::Application,
    plan::{AppSeen, AppVerb},
    room::Wake,
    turn::RoomState,
};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "kebab-case")]
pub(crate) enum Event {
    Describe,
    Info(Info),
    Ping {
        #[serde(skip_serializing_if = "Option::is_none")]
        text: Option<String>,
        /// For the sounds that a node makes by itself.
        #[serde(skip_serializing_if = "Option::is_none")]
        gain: Option<f32>,
    },
    Pong {
        #[serde(skip_serializing_if = "Option::is_none")]
        text: Option<String>,
    },
    Error {
        text: Option<String>,
    },
    RunSatellite,
    RunPipeline {
        start_stage: Option<Stage>,
    },

    AudioStart(AudioFormat),
    AudioChunk {
        #[serde(flatten)]
        format: AudioFormat,
        /// The frame's payload.
        #[serde(skip)]
        pcm: Vec<u8>,
    },
    AudioStop {
        /// A node's, which is false if there is nothing to transcribe.
        #[serde(skip_serializing_if = "Option::is_none")]
        spoken: Option<bool>,
    },
    Played,

    /// Listen for the wake word.
    Detect {
        /// For a node: the length of a reply that a media player is about to play.
        echo_ms: Option<u64>,
    },
    Detection {
        #[serde(skip_serializing_if = "Option::is_none")]
        name: Option<String>,
        #[serde(skip_serializing_if = "Option::is_none")]
        score: Option<f32>,
        #[serde(skip_serializing_if = "Option::is_none")]
        decibels: Option<f32>,
    },
    VoiceStarted,
    VoiceStopped,
    /// To an engine, speech follows. To a node, listen for an answer.
    Transcribe {
        #[serde(skip_serializing_if = "Option::is_none")]
        language: Option<String>,
        #[serde(skip_serializing_if = "Option::is_none")]
        echo_ms: Option<u64>,
    },
    Transcript {
        text: String,
        #[serde(skip_serializing_if = "Option::is_none")]
        context: Option<Origin>,
    },
    Handled(Reply),
    NotHandled(Reply),

    // The rest are the bridge's own, for its nodes.
    /// The sound so far may be played, and more will follow before its `AudioStop`.
    AudioPart,
    /// The bridge will answer each `WakeCandidate`.
    CheckWakes,
    WakeCandidate {
        number: u64,
        spellings: Vec<String>,
        floor: f32,
        /// The frame's payload: 16 kHz, 16 bits, mono.
        #[serde(skip)]
        pcm: Vec<u8>,
    },
    WakeChecked {
        number: u64,
        log_p: Option<f32>,
    },
    /// What the node's own settings say.
    WakeSettings(Wake),
    /// What the node is to listen for in their place.
    ChooseWake(Wake),
    VoiceLull {
        /// How long the silence has lasted.
        ms: Option<u64>,
    },
    WaitLonger,
    StopListening,
    Deafen,
    Overhear {
        /// Whether an answer may begin only over the reply's last words.
        #[serde(default)]
        last_words: bool,
    },
    Overheard {
        began_ms: u64,
        clear: bool,
        /// The frame's payload: 16 kHz, 16 bits, mono.
        #[serde(skip)]
        pcm: Vec<u8>,
    },
    WokeOverReply,
    AnswerBegan {
        began_ms: u64,
    },
    Press,
    Release,
    #[serde(rename = "hush")]
    BargeIn,
    RoomState {
        #[serde(default, deserialize_with = "if_known")]
        state: Option<RoomState>,
    },
    /// What a node's listener hears, each from 0 to 1.
    Levels {
        level: f32,
        wake_score: f32,
    },
    /// All that is wrong on a node, each with its fix.
    Faults {
        faults: Vec<(String, String)>,
    },
    Applications {
        applications: Vec<Application>,
    },
    Application {
        number: u64,
        #[serde(default, deserialize_with = "if_known")]
        verb: Option<AppVerb>,
        id: String,
    },
    ApplicationSeen {
        number: u64,
        #[serde(default, deserialize_with = "if_known")]
        seen: Option<AppSeen>,
    },

    #[serde(other)]
    Unknown,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct AudioFormat {
    pub(crate) rate: u32,
    /// Bytes in a sample.
    pub(crate) width: usize,
    pub(crate) channels: usize,
}

impl AudioFormat {
    /// What the bridge sends: 16 bits, mono.
    pub(crate) fn mono(rate: u32) -> Self {
        Self { rate, width: 2, channels: 1 }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Stage {
    /// The satellite has heard its own wake word.
    Asr,
    #[serde(other)]
    Other,
}

/// Where Home Assistant got a transcript.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Origin {
    pub(crate) device_id: Option<String>,
    pub(crate) conversation_id: Option<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Reply {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) text: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) continue_conversation: Option<bool>,
}

/// For a value to which a later release may add.
fn if_known<'de, D: Deserializer<'de>, T: DeserializeOwned>(from: D) -> Result<Option<T>, D::Error> {
    Ok(T::deserialize(Value::deserialize(from)?).ok())
}
