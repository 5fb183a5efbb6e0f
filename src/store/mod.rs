//! SQLite: history, lessons, timers, alarms, delayed commands and what Claude has cost.
//! A full disk or a damaged file is reported, and never stops a command that can do without it.

mod alarms;
mod backup;
mod claude;
mod copy;
mod corrections;
mod damaged;
mod database;
mod erase;
mod history;
mod jobs;
mod lessons;
mod open;
#[cfg(test)]
mod recovery_tests;
mod reserve;
mod restore;
#[cfg(test)]
mod restore_tests;
mod schema;
mod small;
#[cfg(test)]
mod tests;
mod timers;
mod watches;

use std::{
    fs::{File, TryLockError},
    path::{Path, PathBuf},
    sync::{Arc, OnceLock, atomic::AtomicI64},
    time::Duration,
};

use rusqlite::Transaction;
use tokio::sync::Mutex;

use crate::{
    error::{Error, Result},
    tasks,
    turn::{Events, Part},
};
pub(crate) use alarms::{Swap, swap};
pub(crate) use claude::Outage;
use database::{Database, empty_log};
pub(crate) use history::{Admission, Idempotency, Page, Settings, Traced};
pub(crate) use jobs::Progress;
pub(crate) use restore::{Staged, Tally};
use schema::MIGRATIONS;
pub(crate) use timers::Fate;

const MAX_ROWS: i64 = 200;
const FLUSH_WAIT: Duration = Duration::from_secs(5);
/// Rewriting the largest database on a slow card takes less.
const HUNG: Duration = Duration::from_secs(300);

#[derive(Clone)]
pub(crate) struct Store(Arc<Inner>);

struct Inner {
    dir: Result<PathBuf>,
    settings: Settings,
    events: Events,
    database: Arc<Mutex<Database>>,
    /// When this process last began to erase.
    erased_ms: AtomicI64,
    /// Held by the one `run` that owns the schedule. The system drops it when that process ends, however it ends.
    ownership: OnceLock<File>,
}

impl Store {
    pub(crate) fn new(dir: Result<PathBuf>) -> Self {
        Self::with(dir, Settings::default(), Events::default())
    }

    /// Its faults are reported to `events`.
    pub(crate) fn with(dir: Result<PathBuf>, settings: Settings, events: Events) -> Self {
        let (database, erased_ms, ownership) = Default::default();
        Self(Arc::new(Inner { dir, settings, events, database, erased_ms, ownership }))
    }

    /// Tries to become the process that rings timers and runs delayed commands.
    pub(crate) fn take_schedule(&self) -> Result<bool> {
        if !self.owns_schedule() {
            let (path, file) = self.lock_file()?;
            match file.try_lock() {
                Ok(()) => drop(self.0.ownership.set(file)),
                Err(TryLockError::WouldBlock) => return Ok(false),
                Err(TryLockError::Error(cause)) => return Err(Error::file("lock", &path, &cause)),
            }
        }
        Ok(true)
    }

    pub(crate) fn owns_schedule(&self) -> bool {
        self.0.ownership.get().is_some()
    }

    /// Whether some `run` is up to act on what is stored.
    pub(crate) fn is_attended(&self) -> bool {
        self.lock_file().is_ok_and(|(_, file)| matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock)))
    }

    fn lock_file(&self) -> Result<(PathBuf, File)> {
        let path = self.path("schedule.lock")?;
        let file = File::options().create(true).append(true).read(true).open(&path);
        file.map_err(|cause| Error::file("open", &path, &cause)).map(|file| (path, file))
    }

    /// Of a file in the data folder.
    pub(crate) fn path(&self, name: &str) -> Result<PathBuf> {
        let dir = self.0.dir.as_ref().map_err(Error::clone)?;
        std::fs::create_dir_all(dir).map_err(|cause| Error::file("create", dir, &cause))?;
        Ok(dir.join(name))
    }

    /// Runs `work` in one transaction, off the async threads.
    async fn transact<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Transaction) -> rusqlite::Result<T> + Send + 'static,
    ) -> Result<T> {
        self.with_database(|database, path| database.transact(path, work)).await
    }

    /// For a stop: afterwards the database's file holds everything by itself.
    pub(crate) async fn flush(&self) {
        let flush = self.with_database(|database, path| database.maintain(path, |db| empty_log(db, open::BUSY_WAIT)));
        // The store reports its own errors.
        if matches!(tokio::time::timeout(FLUSH_WAIT, flush).await, Ok(Ok(false)) | Err(_)) {
            tracing::warn!("the database is busy, so its latest changes stay in its -wal file");
        }
    }

    async fn with_database<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Database, &Path) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        // Waited for here, so that a queue for the disk takes up no threads, and is served in order.
        let (mut database, store) = (self.0.database.clone().lock_owned().await, self.clone());
        let blocking = move || {
            let _busy = tasks::busy("the database", HUNG);
            let report = |fault| store.0.events.report(Part::Storage, fault);
            let path = store.path(database::FILE).inspect_err(|error| report(Some(error.clone())))?;
            let result = work(&mut database, &path);
            report(database.fault(&path));
            result
        };
        tokio::task::spawn_blocking(blocking).await.map_err(|_| Error::new("the database stopped", "try again"))?
    }

    /// Inserts a row into `table` unless it is full, and gives its id.
    async fn insert(
        &self,
        table: &'static str,
        add: impl FnOnce(&Transaction) -> rusqlite::Result<usize> + Send + 'static,
    ) -> Result<i64> {
        let added = self.transact(move |db| {
            let rows: i64 = db.query_row(&format!("SELECT count(*) FROM {table}"), [], |row| row.get(0))?;
            (rows < MAX_ROWS).then(|| add(db).map(|_| db.last_insert_rowid())).transpose()
        });
        let Some(id) = added.await? else {
            return Err(Error::new(
                format!("there are {MAX_ROWS} {table} already"),
                "it is full, so cancel something first",
            ));
        };
        if !self.is_attended() {
            tracing::warn!("no `voice-bridge run` is up, and this will happen only while one is");
        }
        Ok(id)
    }
}
