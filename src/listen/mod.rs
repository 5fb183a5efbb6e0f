//! What the core's listener is given from outside: the `[wake]` settings, and the model that tells speech.
//! The listener itself is in the core, and is tested here with its real models.

mod settings;
mod silero;
#[cfg(test)]
mod tests;

pub(crate) use settings::{MOST_WORDS, Settings};
pub(crate) use silero::silero;
pub(crate) use voice_bridge_core::listen::*;
