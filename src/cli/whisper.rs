//! Which Whisper model the settings mean. `auto` is measured once and then remembered,
//! so that a start on a busy machine never changes the model or begins a download.

use std::path::PathBuf;

use crate::config::Config;
use crate::error::Result;
use crate::files;
use crate::models::Store;
use crate::transcribe::auto;

const MOST_BYTES: u64 = 64;

/// The model to load. It fetches and measures what it must.
pub(super) fn chosen<'a>(config: &'a Config, store: &Store) -> Result<&'a str> {
    known(config).map_or_else(|| choose_afresh(config, store), Ok)
}

/// The model to show, with nothing fetched or measured.
pub(super) fn expected(config: &Config) -> &str {
    known(config).unwrap_or(auto::TIMED)
}

pub(super) fn choose_afresh<'a>(config: &'a Config, store: &Store) -> Result<&'a str> {
    if !config.whisper.is_auto() {
        return Ok(&config.whisper.model);
    }
    let model = auto::measure(&store.whisper(auto::TIMED)?, &config.whisper)?;
    files::replace(&memory(config)?, model.as_bytes())?;
    Ok(model)
}

fn known(config: &Config) -> Option<&str> {
    if !config.whisper.is_auto() {
        return Some(&config.whisper.model);
    }
    auto::recall(str::from_utf8(&files::read(&memory(config).ok()?, MOST_BYTES).ok()?).ok()?)
}

/// Not among the models, whose folder may be copied to another machine.
fn memory(config: &Config) -> Result<PathBuf> {
    Ok(config.data_dir()?.join("whisper-auto"))
}
