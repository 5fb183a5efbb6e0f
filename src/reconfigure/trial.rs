//! The start that follows a change. The change is taken off the disk before it is tried, so after any failure, even a
//! crash, the next start has the settings from before, and a note of why.

use std::{sync::Arc, time::Duration};

use parking_lot::Mutex;
use tokio::time::{Instant, sleep};

use super::{Editor, Stage, blocking};
use crate::{
    config::{self, Changes, Config},
    device::audio::Speaker,
    error::{Error, Result},
    files, restart,
    room::Adjustments,
    turn::{Events, Part},
};

const NEXT: &str = "settings-next.json";
const FAILURE: &str = "settings-failure.json";
/// A sound card may still be busy with the start before.
const MICROPHONE_WAIT: Duration = Duration::from_secs(5);
const LOOK_EVERY: Duration = Duration::from_millis(100);

impl Editor {
    /// With the settings to start with. A dry run leaves a change for a real one.
    pub(crate) fn start(config: Config, events: &Events, dry_run: bool) -> Result<(Arc<Self>, Config)> {
        let editor = Self {
            sources: config.sources.clone(),
            at_start: config.sources.read()?,
            folder: config.data_dir(),
            events: events.clone(),
            stage: Mutex::new(Stage::Ready),
            on_trial: Mutex::default(),
            failure: Mutex::default(),
        };
        let failure = editor.stored(FAILURE).and_then(|bytes| serde_json::from_slice::<[String; 2]>(&bytes).ok());
        *editor.failure.lock() = failure.map(|[what, help]| Error::new(what, help));
        if let Some(problem) = editor.at_start.problems.first() {
            events.report(Part::Settings, Some(problem.clone()));
        } else if !dry_run && editor.at_start.has_overtaken() {
            editor.sources.save(&Changes::new()).unwrap_or_else(|error| tracing::warn!("{error}"));
        }
        let tried = if dry_run { None } else { editor.begin_trial() };
        Ok((editor.into(), tried.unwrap_or(config)))
    }

    fn begin_trial(&self) -> Option<Config> {
        let bytes = self.stored(NEXT)?;
        std::fs::remove_file(self.folder.as_ref().ok()?.join(NEXT)).ok()?;
        let stopped =
            Error::new("the bridge stopped before it was ready", "if memory is short, choose a smaller model");
        self.set_failure(Some(&stopped));
        let changes: Changes = serde_json::from_slice(&bytes).ok()?;
        let config = self.at_start.changed(&changes).and_then(|changed| changed.config());
        let config = config.inspect_err(|error| self.set_failure(Some(error))).ok()?;
        *self.on_trial.lock() = Some(changes);
        *self.stage.lock() = Stage::Trying;
        Some(config)
    }

    /// For a bridge that has come up. Saves the changes on trial, unless they left it deaf or dumb.
    pub(crate) async fn conclude(self: Arc<Self>, speaker: Speaker, adjustments: Adjustments) {
        let on_trial = self.on_trial.lock().clone();
        let Some(changes) = on_trial else { return adjustments.give_way_to(|_| false).await };
        let saving = async {
            if changes.contains_key("audio.input") {
                self.microphone_opens().await?;
            }
            if changes.contains_key("audio.output") {
                speaker.probe().await?;
            }
            let (sources, changes) = (self.sources.clone(), changes.clone());
            blocking(move || sources.save(&changes)).await
        };
        if let Err(error) = saving.await {
            return self.give_up(&error);
        }
        adjustments.give_way_to(|name| changes.contains_key(name)).await;
        tracing::info!("the settings are saved: {}", Vec::from_iter(changes.into_keys()).join(", "));
        self.on_trial.lock().take();
        self.set_failure(None);
        if !self.at_start.problems.is_empty() {
            self.events.report(Part::Settings, None);
        }
        *self.stage.lock() = Stage::Ready;
    }

    /// If changes are on trial, asks for a restart without them.
    pub(crate) fn give_up(&self, error: &Error) {
        if self.on_trial.lock().take().is_some() {
            tracing::warn!("the new settings are not kept: {error}");
            self.set_failure(Some(error));
            restart::ask();
        }
    }

    async fn microphone_opens(&self) -> Result<()> {
        let began = Instant::now();
        loop {
            match self.events.health().remove(&Part::Microphone) {
                Some(None) => return Ok(()),
                Some(Some(fault)) if began.elapsed() > MICROPHONE_WAIT => return Err(fault),
                None if began.elapsed() > 6 * MICROPHONE_WAIT => {
                    return Err(Error::new("the microphone did not open", "choose another"));
                }
                _ => {}
            }
            sleep(LOOK_EVERY).await;
        }
    }

    /// Leaves the changes for the next start.
    pub(super) fn hand_over(&self, changes: &Changes) -> Result<()> {
        files::replace(&self.folder.clone()?.join(NEXT), serde_json::json!(changes).to_string().as_bytes())
    }

    pub(super) fn set_failure(&self, failure: Option<&Error>) {
        *self.failure.lock() = failure.cloned();
        let Ok(path) = self.folder.as_ref().map(|folder| folder.join(FAILURE)) else { return };
        match failure.map(|error| serde_json::json!([error.what, error.help]).to_string()) {
            Some(note) => files::replace(&path, note.as_bytes()).unwrap_or_else(|error| tracing::warn!("{error}")),
            None => drop(std::fs::remove_file(path)),
        }
    }

    fn stored(&self, name: &str) -> Option<Vec<u8>> {
        config::read(&self.folder.as_ref().ok()?.join(name)).ok()?
    }
}
