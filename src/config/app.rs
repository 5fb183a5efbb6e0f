//! The settings of the Home Assistant app: its options, and what the Supervisor's network decides.
//! No setting can send the Supervisor's token elsewhere, or choose whose connections are trusted.

use std::path::Path;

use serde_json::{Map, Value};

use super::{Config, Flag, Sources, file, layers::Layers, variables};
use crate::{
    error::{Error, Result},
    hass::Supervisor,
};

/// Each is in the schema of `deploy/app/manifest.yaml`.
const OPTIONS: [(&str, &str); 12] = [
    ("claude_api_key", "claude.api_key"),
    ("language", "understand.language"),
    ("area", "room.area"),
    ("wake_word", "wake.word"),
    ("wake_sensitivity", "wake.sensitivity"),
    ("whisper_model", "whisper.model"),
    ("whisper_url", "whisper.url"),
    ("understand_mode", "understand.mode"),
    ("media_player", "speech.media_player"),
    ("api_token", "server.token"),
    ("node_token", "node.token"),
    ("esphome_key", "esphome.key"),
];

/// Core is on the host's network, so it reaches an app from the gateway of the Supervisor's.
const NETWORK: [(&str, &str); 4] = [
    ("server.listen", "0.0.0.0:8080"),
    ("wyoming.listen", "0.0.0.0:10300"),
    ("wyoming.allow", "172.30.32.1"),
    ("esphome.listen", "0.0.0.0:6053"),
];

/// In the folder that the Supervisor shares with the owner.
const SETTINGS_FILE: &str = "/config/config.toml";

impl Config {
    /// The settings file, then the options, then the environment and flags. Data is kept beside the options.
    pub(crate) fn of_app(options: &Path, supervisor: Supervisor, path: Option<&Path>, flags: &[Flag]) -> Result<Self> {
        let path = path.or(Some(Path::new(SETTINGS_FILE)).filter(|path| path.exists()));
        let mut sources = Sources::new(path.map(Into::into), variables(), flags);
        sources.app = Some((options.into(), supervisor));
        sources.read()?.config()
    }

    pub(super) fn behind(&mut self, supervisor: Supervisor) {
        self.server.ingress = Some(supervisor.peer);
        self.home_assistant.go_through(supervisor);
    }
}

pub(super) fn apply(options: &Path, layers: &mut Layers) -> Result<()> {
    apply_options(options, layers)?;
    let folders = [("data_dir", options.with_file_name("")), ("models_dir", options.with_file_name("models"))];
    for (setting, folder) in folders {
        layers.set(setting, folder.display().to_string().into(), "--options")?;
    }
    for (setting, value) in NETWORK {
        layers.set(setting, value.into(), "the app")?;
    }
    layers.fix("home_assistant", "the app");
    Ok(())
}

fn apply_options(path: &Path, layers: &mut Layers) -> Result<()> {
    const HELP: &str = "correct it on the app's Configuration tab, and save";
    // The parser's own message may quote a secret.
    let mut options: Map<String, Value> = serde_json::from_str(&file::read_text(path)?).map_err(|cause| {
        Error::usage(format!("{} line {} is not a JSON object", path.display(), cause.line()), HELP)
    })?;
    // With no microphone, the default source is the machine's own output, and the bridge would obey what it plays.
    if options.remove("local_audio") != Some(Value::Bool(true)) {
        for setting in ["audio.input", "audio.output"] {
            layers.set(setting, "none".into(), "the option `local_audio`")?;
        }
    }
    for (name, value) in options {
        let Some((_, setting)) = OPTIONS.iter().find(|(known, _)| *known == name) else {
            let known = OPTIONS.map(|(known, _)| known).join(", ");
            return Err(Error::usage(format!("there is no option `{name}`"), format!("use one of: {known}")));
        };
        let text = match value {
            Value::Null => continue,
            Value::String(text) if text.trim().is_empty() => continue,
            Value::String(text) => text,
            Value::Number(number) => number.to_string(),
            _ => return Err(Error::usage(format!("the option `{name}` is neither text nor a number"), HELP)),
        };
        layers.set(setting, text.into(), &format!("the option `{name}`"))?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_machines_own_sound_is_used_only_when_asked_for() {
        let sound = |options: &str| {
            let (file, mut layers) = (tempfile::NamedTempFile::new().unwrap(), Layers::default());
            std::fs::write(&file, options).unwrap();
            apply_options(file.path(), &mut layers).unwrap();
            ["audio.input", "audio.output"].map(|setting| layers.text(setting).unwrap_or_default()).concat()
        };
        assert_eq!(
            ["{}", r#"{"local_audio": false}"#, r#"{"local_audio": true}"#].map(sound),
            ["nonenone", "nonenone", ""]
        );
    }
}
