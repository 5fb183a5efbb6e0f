//! Backups: making one while the bridge runs, and restoring one. `archive` has the file's format.
//! A backup is checked whole before anything is changed, and holds a secret only if that was asked for.

mod archive;
mod data_files;
#[cfg(test)]
mod tests;

use std::time::Duration;

use jiff::{Timestamp, tz::TimeZone};
use serde::{Deserialize, Serialize};

use crate::{
    assistant::Assistant,
    clock::{self, Now},
    config,
    error::{Error, Result},
    store::{Staged, Store, Tally},
};
pub(crate) use archive::MAX_BYTES;
use archive::{Files, Manifest};
pub(crate) use data_files::take_on_rooms;

const SETTINGS_FILE: &str = "config.toml";
/// Tells a running bridge that there has been a restore.
const NEWS_FILE: &str = "restored.json";
const LOOK_EVERY: Duration = Duration::from_secs(1);

/// One that has been read and checked.
pub(crate) struct Backup {
    manifest: Manifest,
    rows: Staged,
    files: Files,
}

#[derive(Debug, Serialize)]
pub(crate) struct Restored {
    /// When the backup was made.
    pub(crate) made: String,
    #[serde(flatten)]
    pub(crate) tally: Tally,
    pub(crate) has_secrets: bool,
    /// Whether a running bridge starts afresh, to take on settings.
    pub(crate) restarts: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
struct News {
    rows_ms: i64,
    files_ms: i64,
}

/// `settings` is the text of the settings file, if there is one.
pub(crate) async fn make(store: &Store, settings: Option<String>, with_secrets: bool) -> Result<Vec<u8>> {
    // So that each due time is right by the wall clock, which is all that another machine has to go by.
    store.follow_clock(clock::now()).await?;
    let store = store.clone();
    off_thread(move || {
        let mut files = data_files::gather(&store, with_secrets)?;
        let settings = settings.map(|text| if with_secrets { text } else { config::without_secrets(&text) });
        files.extend(settings.map(|text| (SETTINGS_FILE.into(), text.into_bytes())));
        archive::pack(&store, &files, with_secrets)
    })
    .await
}

impl Backup {
    pub(crate) async fn read(bytes: Vec<u8>) -> Result<Self> {
        off_thread(move || archive::unpack(&bytes)).await
    }

    /// The text of the settings file, which `restore` leaves to its caller.
    pub(crate) fn settings(&self) -> Option<String> {
        self.files.get(SETTINGS_FILE).map(|bytes| crate::files::decode(bytes))
    }

    /// For a restore through the API, whose client must still get in afterwards.
    pub(crate) fn without_the_api_token(mut self) -> Self {
        self.files.remove(crate::file_names::API_TOKEN);
        self
    }

    /// The database changes in one step, and then each file. Whatever breaks off can simply be done again.
    pub(crate) async fn restore(self, store: &Store, dry_run: bool) -> Result<Restored> {
        let Self { manifest, rows, files } = self;
        let zone = data_files::time_zone(&files).unwrap_or_else(TimeZone::system);
        let (made, now) = (Timestamp::from_millisecond(manifest.made_ms).unwrap_or_default(), clock::now());
        let changes = data_files::changes(store, files)?;
        // A new Pi's clock may be far behind.
        let tally = store.restore(rows, Now { wall: now.wall.max(made), ..now }, zone, dry_run).await?;
        let restarts = !changes.is_empty();
        if !dry_run {
            off_thread(move || changes.iter().try_for_each(|(path, bytes)| crate::files::replace(path, bytes))).await?;
            let (now_ms, last) = (now.wall.as_millisecond(), store.recall::<News>(NEWS_FILE));
            let news = News { rows_ms: now_ms, files_ms: if restarts { now_ms } else { last.files_ms } };
            store.remember(NEWS_FILE, &news).await?;
        }
        Ok(Restored { made: made.to_string(), tally, has_secrets: manifest.has_secrets, restarts })
    }
}

/// Puts in force what any process restores while this one runs. Never returns.
pub(crate) async fn follow(assistant: Assistant) {
    let mut known: News = assistant.store().recall(NEWS_FILE);
    loop {
        tokio::time::sleep(LOOK_EVERY).await;
        let news: News = assistant.store().recall(NEWS_FILE);
        if news != known && assistant.recall_lessons().await.is_ok() {
            if news.files_ms != known.files_ms {
                tracing::info!("a restore has changed settings");
                crate::restart::ask();
            }
            known = news;
        }
    }
}

async fn off_thread<T: Send + 'static>(work: impl FnOnce() -> Result<T> + Send + 'static) -> Result<T> {
    tokio::task::spawn_blocking(work).await.map_err(|_| Error::new("the work on the backup stopped", "try again"))?
}
