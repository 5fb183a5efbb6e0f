//! What a Wyoming peer says of itself in an `info` event. Of another's, only the satellite is read.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Info {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) satellite: Option<SatelliteInfo>,
    #[serde(skip_deserializing, skip_serializing_if = "Vec::is_empty")]
    pub(crate) asr: Vec<AsrProgram>,
    #[serde(skip_deserializing, skip_serializing_if = "Vec::is_empty")]
    pub(crate) handle: Vec<HandleProgram>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct SatelliteInfo {
    pub(crate) name: Option<String>,
    pub(crate) area: Option<String>,
}

/// Speech-to-text.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub(crate) struct AsrProgram {
    #[serde(flatten)]
    pub(crate) about: About,
    pub(crate) models: Vec<Model>,
    /// Without it, the program ends each utterance itself.
    pub(crate) requires_external_vad: bool,
}

/// A conversation agent.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub(crate) struct HandleProgram {
    #[serde(flatten)]
    pub(crate) about: About,
    pub(crate) models: Vec<Model>,
    pub(crate) supports_home_control: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub(crate) struct Model {
    #[serde(flatten)]
    pub(crate) about: About,
    pub(crate) languages: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub(crate) struct About {
    pub(crate) name: &'static str,
    pub(crate) description: &'static str,
    pub(crate) version: &'static str,
    pub(crate) installed: bool,
    pub(crate) attribution: Attribution,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub(crate) struct Attribution {
    pub(crate) name: &'static str,
    pub(crate) url: &'static str,
}
