//! One room's loop: wake, listen, take a turn, answer. Sound reaches it over a channel, so its microphone may be anywhere.

mod ear;

use serde::Deserialize;

pub(crate) use ear::{Ear, Input};

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Settings {
    /// The area in which the speaker stands.
    pub(crate) area: Option<String>,
}
