//! Settings from the environment. An empty variable counts as unset.

use std::collections::BTreeMap;

use super::layers::{Layers, unquote};
use crate::error::Result;

pub(super) type Variables = BTreeMap<String, String>;

/// Short names, weakest first. `VOICE_BRIDGE_<SECTION>__<KEY>` wins over all of them.
const SHORT_NAMES: [(&str, &str); 17] = [
    ("HA_URL", "home_assistant.url"),
    ("HA_LONG_LIVED_TOKEN_FILE", "home_assistant.token_file"),
    ("HA_LONG_LIVED_TOKEN", "home_assistant.token"),
    ("HA_TOKEN_FILE", "home_assistant.token_file"),
    ("HA_TOKEN", "home_assistant.token"),
    ("ANTHROPIC_API_KEY_FILE", "claude.api_key_file"),
    ("ANTHROPIC_API_KEY", "claude.api_key"),
    ("CLAUDE_API_KEY_FILE", "claude.api_key_file"),
    ("CLAUDE_API_KEY", "claude.api_key"),
    ("ANTHROPIC_BASE_URL", "claude.base_url"),
    ("PORCUPINE_ACCESS_KEY_FILE", "wake.porcupine_key_file"),
    ("PORCUPINE_ACCESS_KEY", "wake.porcupine_key"),
    ("WHISPER_URL", "whisper.url"),
    ("VOICE_BRIDGE_API_TOKEN_FILE", "server.token_file"),
    ("VOICE_BRIDGE_API_TOKEN", "server.token"),
    ("VOICE_BRIDGE_DATA_DIR", "data_dir"),
    ("VOICE_BRIDGE_MODELS_DIR", "models_dir"),
];

pub(super) fn apply(mut variables: Variables, layers: &mut Layers) -> Result<()> {
    variables.retain(|_, value| !unquote(value).is_empty());
    for (name, setting) in SHORT_NAMES {
        if let Some(value) = variables.get(name) {
            layers.set(setting, value.as_str().into(), name)?;
        }
    }
    for (name, value) in &variables {
        if let Some((section, key)) = name.strip_prefix("VOICE_BRIDGE_").and_then(|rest| rest.split_once("__")) {
            layers.set(&format!("{section}.{key}"), value.as_str().into(), name)?;
        }
    }
    Ok(())
}
