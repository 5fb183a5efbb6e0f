//! Which model `whisper.second_opinion` means on this machine, and when it is fetched. Only `models pull` waits for it.

use std::path::PathBuf;

use super::whisper;
use crate::config::Config;
use crate::error::{Error, Result};
use crate::files;
use crate::models::{RETRY_AFTER, Store};
use crate::transcribe::{SecondOpinion, auto, second_opinion};

/// Twice what fetching `small` takes at its peak, since the disk may be Home Assistant's too.
const LEAST_FREE_BYTES: u64 = 2_500_000_000;

/// For a command that ends by itself. It uses the model only if it is there.
pub(super) fn if_present(config: &Config) -> Result<SecondOpinion> {
    prepare(config, |store, name, _| {
        if store.has_whisper(name) {
            return store.whisper(name);
        }
        Err(Error::new(format!("the model {name} is not here"), "run `voice-bridge models pull`"))
    })
}

/// For `run`, which listens meanwhile.
pub(super) fn fetched_in_background(config: &Config) -> Result<SecondOpinion> {
    let fetch = |store: &Store, name: &str, folder: PathBuf| {
        if store.has_whisper(name) {
            return store.whisper(name);
        }
        if files::free_bytes(&folder).is_some_and(|bytes| bytes < LEAST_FREE_BYTES) {
            let what = format!("{} has too little room to fetch {name} unasked", folder.display());
            return Err(Error::new(what, "free some space, or run `voice-bridge models pull`"));
        }
        for wait in RETRY_AFTER {
            match store.whisper(name) {
                Err(error) if error.exit_status() == 1 => tracing::warn!("the second opinion has to wait: {error}"),
                settled => return settled,
            }
            std::thread::sleep(wait);
        }
        store.whisper(name)
    };
    Ok(prepare(config, fetch)?.in_background())
}

pub(super) fn pull(config: &Config) -> Result<()> {
    let (choice, store) = (Choice::of(config), Store::new(config.models_dir()?).repairing());
    choice.measured(&store)?.map_or(Ok(()), |name| store.whisper(&name).map(drop))
}

/// The model to show, with nothing fetched or measured.
pub(super) fn expected(config: &Config) -> Option<String> {
    Choice::of(config).known().flatten()
}

fn prepare(config: &Config, obtain: fn(&Store, &str, PathBuf) -> Result<PathBuf>) -> Result<SecondOpinion> {
    let (choice, folder) = (Choice::of(config), config.models_dir()?);
    let find = move || {
        let store = Store::new(&folder);
        let name = choice.known().map_or_else(|| choice.measured(&store), Ok)?;
        name.map(|name| obtain(&store, &name, folder)).transpose()
    };
    Ok(SecondOpinion::when_needed(find, &config.whisper, &config.understand.language.0))
}

enum Choice {
    Set(Option<String>),
    /// A machine that was once fast enough is remembered, so that a busy start never takes the model away.
    ByMachine {
        settings: crate::transcribe::Settings,
        memory: Option<PathBuf>,
    },
}

impl Choice {
    fn of(config: &Config) -> Self {
        let settings = config.whisper.clone();
        match settings.second_opinion.to_lowercase().as_str() {
            "auto" if whisper::expected(config).eq_ignore_ascii_case(auto::TIMED) && !settings.is_remote() => {
                Self::ByMachine { settings, memory: config.data_dir().ok().map(|dir| dir.join("second-opinion")) }
            }
            "auto" | "off" => Self::Set(None),
            _ => Self::Set(Some(settings.second_opinion)),
        }
    }

    /// `None` if the machine has to be measured.
    fn known(&self) -> Option<Option<String>> {
        match self {
            Self::Set(name) => Some(name.clone()),
            Self::ByMachine { memory, .. } => memory.as_ref()?.exists().then(|| Some(second_opinion::AUTO.into())),
        }
    }

    fn measured(&self, store: &Store) -> Result<Option<String>> {
        let Self::ByMachine { settings, memory } = self else { return Ok(self.known().flatten()) };
        let suits = second_opinion::suits_machine(&store.whisper(auto::TIMED)?, settings)?;
        // If it cannot be remembered, it is only measured again.
        match memory {
            Some(file) if suits => drop(files::replace(file, second_opinion::AUTO.as_bytes())),
            Some(file) => drop(std::fs::remove_file(file)),
            None => {}
        }
        Ok(suits.then(|| second_opinion::AUTO.into()))
    }
}
