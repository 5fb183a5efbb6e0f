//! Gathers each module's own settings and checks them once: the file, then what the console saved, then the
//! environment, then flags. An unknown key is an error, never ignored.

mod app;
mod deserialize;
mod draft;
mod edit;
mod env;
mod explain;
mod file;
mod layers;
mod mend;
mod portable;
mod saved;
#[cfg(test)]
mod saved_tests;
mod settable;
mod sources;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};

use serde::Deserialize;

use crate::error::{Error, Result};
pub(crate) use draft::Draft;
pub(crate) use file::{read, read_secret};
use layers::Layers;
pub(crate) use portable::{without_folders, without_secrets};
pub(crate) use saved::Changes;
pub(crate) use settable::{ADDRESSES, Kind, Settable};
pub(crate) use sources::{Snapshot, Sources};

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Config {
    data_dir: Option<PathBuf>,
    models_dir: Option<PathBuf>,
    #[serde(skip)]
    pub(crate) sources: Sources,
    pub(crate) home_assistant: crate::hass::Settings,
    pub(crate) speech: crate::hass::SpeechSettings,
    pub(crate) understand: crate::understand::Settings,
    pub(crate) claude: crate::claude::Settings,
    pub(crate) safety: crate::plan::Policy,
    pub(crate) patterns: Vec<crate::language::Pattern>,
    pub(crate) history: crate::store::Settings,
    pub(crate) server: crate::server::Settings,
    pub(crate) audio: crate::device::audio::Settings,
    pub(crate) hardware: crate::device::hardware::Settings,
    pub(crate) wake: crate::listen::Settings,
    pub(crate) room: crate::room::Settings,
    pub(crate) rooms: crate::room::Named,
    pub(crate) node: crate::wyoming::NodeSettings,
    pub(crate) satellites: Vec<crate::wyoming::Satellite>,
    pub(crate) apps: crate::device::apps::Settings,
    pub(crate) wyoming: crate::wyoming::ServiceSettings,
    pub(crate) esphome: crate::esphome::Settings,
    pub(crate) whisper: crate::transcribe::Settings,
}

/// A command-line flag that stands for a setting.
pub(crate) struct Flag<'a> {
    pub(crate) name: &'static str,
    pub(crate) setting: &'static str,
    pub(crate) value: Option<&'a str>,
}

impl Config {
    pub(crate) fn load(path: Option<&Path>, flags: &[Flag]) -> Result<Self> {
        let path = path.map(PathBuf::from).or(usual_path().filter(|path| path.exists()));
        Sources::new(path, variables(), flags).read()?.config()
    }

    fn of(layers: Layers) -> Result<Self> {
        let mut config = layers.finish()?;
        config.audio.cards = config.hardware.cards();
        config.speech.language = config.understand.language.unless_english();
        Ok(config)
    }

    pub(crate) fn data_dir(&self) -> Result<PathBuf> {
        self.data_dir.clone().map_or_else(usual_data_dir, Ok)
    }

    pub(crate) fn models_dir(&self) -> Result<PathBuf> {
        match self.models_dir.clone().or_else(|| Some(xdg("XDG_DATA_HOME", ".local/share")?.join("models"))) {
            Some(dir) => Ok(dir),
            None => Ok(self.data_dir()?.join("models")),
        }
    }
}

/// Where a user's settings are, whether or not there are any.
pub(crate) fn usual_path() -> Option<PathBuf> {
    xdg("XDG_CONFIG_HOME", ".config").map(|dir| dir.join("config.toml"))
}

fn usual_data_dir() -> Result<PathBuf> {
    xdg("XDG_DATA_HOME", ".local/share").ok_or_else(|| {
        Error::usage("there is no folder to keep data in, because HOME is not set", "set VOICE_BRIDGE_DATA_DIR")
    })
}

pub(crate) fn variables() -> env::Variables {
    std::env::vars_os()
        .filter_map(|(name, value)| Some((name.into_string().ok()?, value.into_string().ok()?)))
        .collect()
}

fn xdg(variable: &str, under_home: &str) -> Option<PathBuf> {
    let get = |name| std::env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
    Some(get(variable).or_else(|| Some(get("HOME")?.join(under_home)))?.join("voice-bridge"))
}
