//! SQLite: timers, delayed commands and what Claude has cost. The file is opened only when it is first needed,
//! so a full disk or a damaged file never stops a command that does not use it.

mod claude;
mod jobs;
mod timers;

use std::{
    fs::{File, TryLockError},
    path::{Path, PathBuf},
    sync::{Arc, Mutex, OnceLock, PoisonError},
    time::Duration,
};

use rusqlite::{Connection, ErrorCode, Transaction, TransactionBehavior};

use crate::error::{Error, Result};
pub(crate) use claude::Outage;

/// Each entry takes the schema one version further. Released ones never change.
const MIGRATIONS: [&str; 3] = [
    "
    CREATE TABLE timers (
        id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT, area TEXT, length_ms INTEGER NOT NULL,
        -- Exactly one is set: when a running timer ends, or what a paused one has left.
        due_ms INTEGER, left_ms INTEGER
    );
    CREATE TABLE jobs (
        id INTEGER PRIMARY KEY AUTOINCREMENT, due_ms INTEGER NOT NULL, plan TEXT NOT NULL, confirmed TEXT,
        claimed INTEGER NOT NULL DEFAULT 0
    );",
    "
    CREATE TABLE spending (day TEXT PRIMARY KEY, dollars REAL NOT NULL);
    CREATE TABLE outage (endpoint BLOB PRIMARY KEY, failures INTEGER NOT NULL, resting_until_ms INTEGER);
    CREATE TABLE phrases (
        language TEXT NOT NULL, english TEXT NOT NULL, translated TEXT NOT NULL, PRIMARY KEY (language, english)
    );",
    "ALTER TABLE timers ADD COLUMN room TEXT;",
];
const MAX_ROWS: i64 = 200;

#[derive(Clone)]
pub(crate) struct Store(Arc<Inner>);

struct Inner {
    dir: Result<PathBuf>,
    connection: Mutex<Option<Connection>>,
    /// Held by the one `run` that owns the schedule. The system drops it when that process ends, however it ends.
    ownership: OnceLock<File>,
}

impl Store {
    pub(crate) fn new(dir: Result<PathBuf>) -> Self {
        Self(Arc::new(Inner { dir, connection: Mutex::default(), ownership: OnceLock::new() }))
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

    fn path(&self, name: &str) -> Result<PathBuf> {
        let dir = self.0.dir.as_ref().map_err(Error::clone)?;
        std::fs::create_dir_all(dir).map_err(|cause| Error::file("create", dir, &cause))?;
        Ok(dir.join(name))
    }

    /// Runs `work` in one transaction, off the async threads.
    async fn transact<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Transaction) -> rusqlite::Result<T> + Send + 'static,
    ) -> Result<T> {
        let store = self.clone();
        let blocking = move || {
            let mut slot = store.0.connection.lock().unwrap_or_else(PoisonError::into_inner);
            let mut connection = slot.take().map_or_else(|| open(&store.path(FILE)?), Ok)?;
            let run = || {
                let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
                let result = work(&transaction)?;
                transaction.commit().map(|()| result)
            };
            // After an error the connection is dropped, so that a repaired file is opened afresh.
            let result = run().map_err(|cause| explain(&store.path(FILE).unwrap_or_default(), &cause))?;
            *slot = Some(connection);
            Ok(result)
        };
        tokio::task::spawn_blocking(blocking).await.map_err(|_| Error::new("the database stopped", "try again"))?
    }

    /// Inserts a row into `table` unless it is full.
    async fn insert(
        &self,
        table: &'static str,
        add: impl FnOnce(&Transaction) -> rusqlite::Result<usize> + Send + 'static,
    ) -> Result<()> {
        let added = self.transact(move |db| {
            let rows: i64 = db.query_row(&format!("SELECT count(*) FROM {table}"), [], |row| row.get(0))?;
            if rows < MAX_ROWS { add(db) } else { Ok(0) }
        });
        if added.await? == 0 {
            return Err(Error::new(
                format!("there are {MAX_ROWS} {table} already"),
                "it is full, so cancel something first",
            ));
        }
        if !self.is_attended() {
            tracing::warn!("no `voice-bridge run` is up, and this will happen only while one is");
        }
        Ok(())
    }
}

const FILE: &str = "voice-bridge.db";

fn open(path: &Path) -> Result<Connection> {
    let prepare = || {
        let mut connection = Connection::open(path)?;
        connection.busy_timeout(Duration::from_secs(3))?;
        connection.execute_batch("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA secure_delete = ON;")?;
        let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
        let version: u32 = transaction.query_row("PRAGMA user_version", [], |row| row.get(0))?;
        for (done, migration) in MIGRATIONS.iter().enumerate().skip(version as usize) {
            transaction.execute_batch(&format!("{migration} PRAGMA user_version = {};", done + 1))?;
        }
        transaction.commit()?;
        Ok((connection, version))
    };
    match prepare().map_err(|cause| explain(path, &cause))? {
        (connection, version) if version as usize <= MIGRATIONS.len() => Ok(connection),
        _ => Err(Error::new(format!("{} was written by a newer voice-bridge", path.display()), "upgrade voice-bridge")),
    }
}

fn explain(path: &Path, cause: &rusqlite::Error) -> Error {
    let help = match cause.sqlite_error_code() {
        Some(ErrorCode::DiskFull | ErrorCode::SystemIoFailure) => "the disk is full or failing, so free some space",
        Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase) => "the database is damaged, so move it away",
        Some(ErrorCode::DatabaseBusy) => "it is busy, so try again",
        _ => "check that the data folder can be written",
    };
    Error::new(format!("cannot use {}: {cause}", path.display()), help)
}
