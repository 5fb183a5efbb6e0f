//! Changes the settings of a running bridge: check them, fetch their models, restart with them on trial, and save them.
//! Nothing is saved until the bridge has come up with it, so no change can keep it from starting.

mod check;
pub(crate) mod sound;
mod trial;

use std::{path::PathBuf, sync::Arc};

use parking_lot::Mutex;
use serde::Serialize;
use tokio::sync::oneshot;

use crate::{
    config::{Changes, Config, Snapshot, Sources},
    error::{Error, Result},
    hass::Client,
    models::Store,
    restart,
    turn::Events,
};
pub(crate) use check::choices;

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Stage {
    Ready,
    Checking,
    Fetching,
    /// For a quiet moment in which to restart.
    Waiting,
    Trying,
}

pub(crate) struct Editor {
    pub(crate) sources: Sources,
    pub(crate) at_start: Snapshot,
    folder: Result<PathBuf>,
    events: Events,
    stage: Mutex<Stage>,
    /// The changes with which this process started, until they are saved or given up.
    on_trial: Mutex<Option<Changes>>,
    /// Why the last change was not kept.
    failure: Mutex<Option<Error>>,
}

impl Editor {
    pub(crate) fn stage(&self) -> Stage {
        *self.stage.lock()
    }

    pub(crate) fn failure(&self) -> Option<Error> {
        self.failure.lock().clone()
    }

    /// Returns once the changes have been checked, and goes on with them even if nobody waits.
    /// `None` if another change is under way.
    pub(crate) async fn submit(self: Arc<Self>, changes: Changes, hass: Client) -> Option<Result<()>> {
        {
            let mut stage = self.stage.lock();
            if *stage != Stage::Ready {
                return None;
            }
            *stage = Stage::Checking;
        }
        let (verdict, checked) = oneshot::channel();
        tokio::spawn(async move {
            let config = check::check(&self.sources, &changes, &hass).await;
            *self.stage.lock() = if config.is_ok() { Stage::Fetching } else { Stage::Ready };
            let _ = verdict.send(config.as_ref().map(drop).map_err(Error::clone));
            if let Ok(config) = config {
                tokio::task::spawn_blocking(move || self.prepare(&changes, &config));
            }
        });
        checked.await.ok()
    }

    fn prepare(&self, changes: &Changes, config: &Config) {
        let prepared = fetch_models(changes, config).and_then(|()| self.hand_over(changes));
        self.set_failure(prepared.as_ref().err());
        *self.stage.lock() = if prepared.is_ok() { Stage::Waiting } else { Stage::Ready };
        if prepared.is_ok() {
            restart::ask();
        }
    }
}

/// Before the restart, so that the bridge listens and rings during a download.
fn fetch_models(changes: &Changes, config: &Config) -> Result<()> {
    let store = Store::new(config.models_dir()?);
    if changes.contains_key("wake.word") {
        config.wake.built_in_words().into_iter().try_for_each(|word| store.wake_word(word).map(drop))?;
    }
    if changes.contains_key("whisper.model") && !config.whisper.is_auto() {
        store.whisper(&config.whisper.model)?;
    }
    Ok(())
}

/// Listing devices and reading files must not hold up the rooms.
pub(crate) async fn blocking<T: Send + 'static>(work: impl FnOnce() -> Result<T> + Send + 'static) -> Result<T> {
    let broke = |cause| Error::new(format!("the settings could not be handled: {cause}"), "report this with the log");
    tokio::task::spawn_blocking(work).await.map_err(broke)?
}
