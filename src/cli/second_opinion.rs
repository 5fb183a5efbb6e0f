//! Which model `whisper.second_opinion` means on this machine, and when it is fetched. Only `models pull` waits for it.

use std::{path::PathBuf, time::Duration};

use super::whisper;
use crate::config::Config;
use crate::error::{Error, Result};
use crate::files;
use crate::models::{RETRY_AFTER, Store};
use crate::transcribe::{SecondOpinion, Transcriber, auto, second_opinion, speed};

/// Twice what fetching `small` takes at its peak, since the disk may be Home Assistant's too.
const LEAST_FREE_BYTES: u64 = 2_500_000_000;

/// For a command that ends by itself. It uses the model only if it is there.
pub(super) fn if_present(config: &Config, first: Transcriber) -> Result<Transcriber> {
    let second_opinion = prepare(config, &first, |store, name, _| {
        if store.has_whisper(name) {
            return store.whisper(name);
        }
        Err(Error::new(format!("the model {name} is not here"), "run `voice-bridge models pull`"))
    })?;
    Ok(first.with(second_opinion))
}

/// For `run`, which listens meanwhile.
pub(super) fn fetched_in_background(config: &Config, first: Transcriber) -> Result<Transcriber> {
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
    let second_opinion = prepare(config, &first, fetch)?.in_background();
    Ok(first.with(second_opinion))
}

pub(super) fn pull(config: &Config) -> Result<()> {
    let (choice, store) = (Choice::of(config), Store::new(config.models_dir()?).repairing());
    let time = || Ok(speed::local(&store.whisper(auto::TIMED)?, &config.whisper)?.0);
    choice.measured(time)?.map_or(Ok(()), |name| store.whisper(&name).map(drop))
}

/// The model to show, with nothing fetched or measured.
pub(super) fn expected(config: &Config) -> Option<String> {
    Choice::of(config).known().flatten()
}

fn prepare(
    config: &Config,
    first: &Transcriber,
    obtain: fn(&Store, &str, PathBuf) -> Result<PathBuf>,
) -> Result<SecondOpinion> {
    let (choice, folder, stopwatch) = (Choice::of(config), config.models_dir()?, first.stopwatch());
    let find = move || {
        let store = Store::new(&folder);
        let name = choice.known().map_or_else(|| choice.measured(|| stopwatch.time()), Ok)?;
        name.map(|name| obtain(&store, &name, folder)).transpose()
    };
    Ok(SecondOpinion::when_needed(find, &config.whisper, &config.understand.language.0))
}

enum Choice {
    Set(Option<String>),
    /// A machine that was once fast enough is remembered, so that a busy start never takes the model away.
    ByMachine {
        memory: Option<PathBuf>,
    },
}

impl Choice {
    fn of(config: &Config) -> Self {
        let settings = config.whisper.clone();
        match settings.second_opinion.to_lowercase().as_str() {
            "auto" if whisper::expected(config).eq_ignore_ascii_case(auto::TIMED) && !settings.is_remote() => {
                Self::ByMachine { memory: config.data_dir().ok().map(|dir| dir.join("second-opinion")) }
            }
            "auto" | "off" => Self::Set(None),
            _ => Self::Set(Some(settings.second_opinion)),
        }
    }

    /// `None` if the machine has to be measured.
    fn known(&self) -> Option<Option<String>> {
        match self {
            Self::Set(name) => Some(name.clone()),
            Self::ByMachine { memory } => memory.as_ref()?.exists().then(|| Some(second_opinion::AUTO.into())),
        }
    }

    /// `time` is that of `base`, which is the first model wherever the machine decides.
    fn measured(&self, time: impl FnOnce() -> Result<Duration>) -> Result<Option<String>> {
        let Self::ByMachine { memory } = self else { return Ok(self.known().flatten()) };
        let suits = second_opinion::suits_machine(time()?);
        // If it cannot be remembered, it is only measured again.
        match memory {
            Some(file) if suits => drop(files::replace(file, second_opinion::AUTO.as_bytes())),
            Some(file) => drop(std::fs::remove_file(file)),
            None => {}
        }
        Ok(suits.then(|| second_opinion::AUTO.into()))
    }
}
