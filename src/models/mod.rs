//! The models folder: finds a model, fetches and converts it if it is missing, and verifies it.
//! It never hands on a damaged model, and never writes or goes online when the model is there.

mod bundle;
mod catalogue;
mod checkpoint;
mod convert;
mod folder;
mod ggml;
mod hub;
mod layout;
#[cfg(test)]
mod portability;
mod progress;
mod sentences;
mod small;
mod storage;
#[cfg(test)]
mod tests;
mod wheel;
mod whisper;

use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::Serialize;

use catalogue::Catalogue;
pub(crate) use catalogue::Kind;
pub(crate) use ggml::WhisperFile;
use hub::Hub;

use crate::error::{Error, Result};

/// For a model that is fetched while the bridge listens. After a start, the network may be slow to come.
pub(crate) const RETRY_AFTER: [Duration; 2] = [Duration::from_secs(60), Duration::from_secs(3_600)];

/// Every method blocks, for minutes if it has to download.
#[derive(Debug, Clone)]
pub(crate) struct Store {
    dir: PathBuf,
    bundle: Option<PathBuf>,
    catalogue: Catalogue,
    hub: Hub,
    repairs: bool,
}

/// A microWakeWord model, and the thresholds that came with it.
#[derive(Debug, Clone)]
pub(crate) struct WakeFiles {
    pub(crate) tflite: Vec<u8>,
    pub(crate) json: Option<Vec<u8>>,
    pub(crate) is_eager: bool,
}

/// One row of `models list`.
#[derive(Debug, Serialize)]
pub(crate) struct Listing {
    pub(crate) name: String,
    pub(crate) kind: Kind,
    pub(crate) state: State,
    pub(crate) path: PathBuf,
    /// Unknown for the user's own models, as is the licence.
    pub(crate) source: Option<String>,
    pub(crate) licence: Option<String>,
    /// Whether the settings ask for it.
    pub(crate) selected: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum State {
    Ready,
    Missing,
    Damaged,
}

/// A model in the folder: `None` if it is not there, an error if it cannot be used.
type Found<T> = Option<Result<T>>;

impl Store {
    pub(crate) fn new(dir: impl Into<PathBuf>) -> Self {
        let (catalogue, hub) = (Catalogue::built_in(), Hub::from_environment());
        Self { dir: dir.into(), bundle: bundle::folder(), catalogue, hub, repairs: false }
    }

    /// Fetches a damaged model afresh. Otherwise that is an error, so that a failing disk gets noticed.
    pub(crate) fn repairing(self) -> Self {
        Self { repairs: true, ..self }
    }

    /// The whole catalogue but the sentences, and the chosen models if they are the user's own. It changes nothing.
    pub(crate) fn list(&self, whisper: &str, wake_words: &[&str]) -> Vec<Listing> {
        let words = wake_words.iter().map(|&word| (Kind::WakeWord, word));
        let choices: Vec<_> = [(Kind::Whisper, whisper)].into_iter().chain(words).collect();
        let chosen: Vec<_> =
            choices.iter().map(|&(kind, name)| self.catalogue.find(kind, name).map(|model| &model.name)).collect();
        let models = self.catalogue.models.iter().filter(|model| model.kind != Kind::Sentences);
        let built_in = models.map(|model| Listing {
            source: Some(model.source.clone()),
            licence: Some(model.licence.clone()),
            selected: model.kind == Kind::Vad || chosen.contains(&Some(&model.name)),
            ..self.listing(model.kind, &model.name)
        });
        let own = choices.into_iter().filter(|(kind, name)| self.catalogue.find(*kind, name).is_none());
        built_in.chain(own.map(|(kind, name)| self.listing(kind, name))).collect()
    }

    fn listing(&self, kind: Kind, name: &str) -> Listing {
        let (path, found) = match kind {
            Kind::Whisper => self.inspect_whisper(name),
            Kind::WakeWord | Kind::Vad | Kind::Sentences => self.inspect_small(kind, name),
        };
        Listing { name: name.to_owned(), kind, state: state(found), path, source: None, licence: None, selected: true }
    }

    /// What `find` finds, after running `fetch` if it must.
    fn obtain<T>(&self, find: impl Fn() -> Found<T>, fetch: impl FnOnce(&folder::Folder) -> Result<()>) -> Result<T> {
        let settled = || find().filter(|found| found.is_ok() || !self.repairs);
        if let Some(found) = settled() {
            return found;
        }
        let folder = folder::Folder::lock(&self.dir)?;
        // Another process may have fetched it while this one waited for the lock.
        if let Some(found) = settled() {
            return found;
        }
        fetch(&folder)?;
        find().unwrap_or_else(|| Err(Error::file("find the model in", &self.dir, &std::io::ErrorKind::NotFound.into())))
    }
}

/// The names in the catalogue.
pub(crate) fn built_in(kind: Kind) -> Vec<String> {
    Catalogue::built_in().of_kind(kind).map(|model| model.name.clone()).collect()
}

fn state(found: Found<()>) -> State {
    match found {
        Some(Ok(())) => State::Ready,
        Some(Err(_)) => State::Damaged,
        None => State::Missing,
    }
}

fn damaged(path: &Path, why: &str) -> Error {
    Error::new(
        format!("the model {} is damaged: {why}", path.display()),
        "run `voice-bridge models pull` to fetch it again",
    )
}

/// The models that `models pull` put in the usual place, for tests that need real ones.
#[cfg(test)]
pub(crate) fn installed() -> Store {
    let variable = |name| std::env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
    let data = || variable("XDG_DATA_HOME").unwrap_or_else(|| variable("HOME").unwrap().join(".local/share"));
    Store::new(variable("VOICE_BRIDGE_MODELS_DIR").unwrap_or_else(|| data().join("voice-bridge/models")))
}
