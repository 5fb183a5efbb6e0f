//! One process's use of the database, and what follows each write: the last good copy, and emptying the log.
//! Neither can fail a transaction that has been committed. They are reported, and tried again.

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use rusqlite::{Connection, ErrorCode, Transaction, TransactionBehavior, ffi};

use super::{
    copy::{self, Change, Snapshot},
    damaged::{self, is_damage},
    open::{BUSY_WAIT, Opened, inode, open},
    reserve,
};
use crate::error::{Error, Result};

pub(super) const FILE: &str = "voice-bridge.db";
/// Long enough for another bridge's transaction. A program that keeps reading must not hold up a reply.
const READER_WAIT: Duration = Duration::from_millis(200);

#[derive(Default)]
pub(super) struct Database {
    opened: Option<Opened>,
    /// Stands until something is written, since reading works on a full disk.
    fault: Option<Error>,
    copy_fault: Option<Error>,
    damaged: Option<PathBuf>,
    /// The write-ahead log may hold deleted words.
    is_log_stale: bool,
}

impl Database {
    pub(super) fn transact<T>(
        &mut self,
        path: &Path,
        work: impl FnOnce(&Transaction) -> rusqlite::Result<T>,
    ) -> Result<T> {
        self.run(path, |Opened { connection, is_unmigrated, .. }| {
            let db = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
            let before = db.total_changes();
            let (result, mut change) = (work(&db)?, Change::None);
            if db.total_changes() != before {
                if *is_unmigrated {
                    return Err(disk_full());
                }
                reserve::make_room(folder(path));
                change = copy::note_change(&db, folder(path))?;
            }
            db.commit().map(|()| (result, change))
        })
    }

    /// For work that cannot be in a transaction, and leaves the copied tables as they are.
    pub(super) fn maintain<T>(
        &mut self,
        path: &Path,
        work: impl FnOnce(&Connection) -> rusqlite::Result<T>,
    ) -> Result<T> {
        self.run(path, |opened| Ok((work(&opened.connection)?, Change::None)))
    }

    pub(super) fn fault(&self, path: &Path) -> Option<Error> {
        let full = reserve::is_disk_full(folder(path)).then(|| {
            Error::new(format!("the disk is full, so {} takes no more history", path.display()), "free some space")
        });
        let damaged = self.damaged.as_deref().and_then(damaged::fault);
        full.or(self.fault.clone()).or(self.copy_fault.clone()).or(damaged)
    }

    fn run<T>(&mut self, path: &Path, work: impl FnOnce(&mut Opened) -> rusqlite::Result<(T, Change)>) -> Result<T> {
        self.attempt(path, work).inspect_err(|error| self.fault = Some(error.clone()))
    }

    fn attempt<T>(
        &mut self,
        path: &Path,
        work: impl FnOnce(&mut Opened) -> rusqlite::Result<(T, Change)>,
    ) -> Result<T> {
        // Another process may have set the file aside.
        let mut opened = match self.opened.take().filter(|opened| opened.inode == inode(path)) {
            Some(opened) => opened,
            None => self.connect(path, None)?,
        };
        let before = opened.connection.total_changes();
        let result = match work(&mut opened) {
            Ok((result, change)) => {
                self.fault.take_if(|_| opened.connection.total_changes() != before);
                self.follow(change, &mut opened.connection, path);
                Ok(result)
            }
            // Closing would give up the space that the log has.
            Err(cause) if cause.sqlite_error_code() == Some(ErrorCode::DiskFull) => Err(explain(path, &cause)),
            Err(cause) => {
                if is_damage(&cause) {
                    self.connect(path, opened.inode)?;
                }
                return Err(explain(path, &cause));
            }
        };
        self.opened = Some(opened).filter(|opened| !opened.is_exclusive);
        result
    }

    fn connect(&mut self, path: &Path, found_damaged: Option<u64>) -> Result<Opened> {
        let opened = open(path, found_damaged);
        // Another process may have found the damage, or this one before a restart.
        self.damaged = damaged::latest(path);
        let mut opened = opened?;
        // A crash may have come between a deletion and what follows it.
        match opened.is_unmigrated {
            true => self.fault = Some(explain(path, &disk_full())),
            false => self.follow(Change::WordsDeleted, &mut opened.connection, path),
        }
        Ok(opened)
    }

    fn follow(&mut self, change: Change, connection: &mut Connection, path: &Path) {
        if change != Change::None {
            self.copy_fault = save_copy(connection, path).err();
        }
        // On a full disk the log must not grow.
        let must_empty =
            change == Change::WordsDeleted || change == Change::Rows && reserve::is_disk_full(folder(path));
        if must_empty || self.is_log_stale {
            let wait = if must_empty { READER_WAIT } else { Duration::ZERO };
            self.is_log_stale = !empty_log(connection, wait).unwrap_or(false);
        }
    }
}

fn save_copy(connection: &mut Connection, path: &Path) -> Result<()> {
    let locked = connection.transaction_with_behavior(TransactionBehavior::Immediate);
    match locked.and_then(|db| Ok((Snapshot::of(&db)?, db))) {
        Ok((now, _lock)) if Snapshot::load(folder(path)).as_ref() == Some(&now) => Ok(()),
        Ok((now, _lock)) => now.save(folder(path)),
        Err(cause) => {
            copy::discard(folder(path));
            Err(explain(path, &cause))
        }
    }
}

/// Moves all of the write-ahead log into the file. False if another program's reading prevents that.
pub(super) fn empty_log(connection: &Connection, wait: Duration) -> rusqlite::Result<bool> {
    connection.busy_timeout(wait)?;
    let is_busy = connection.query_row("PRAGMA wal_checkpoint(TRUNCATE)", [], |row| row.get(0));
    connection.busy_timeout(BUSY_WAIT)?;
    is_busy.map(|is_busy: bool| !is_busy)
}

pub(super) fn folder(path: &Path) -> &Path {
    path.parent().unwrap_or(Path::new("."))
}

pub(super) fn beside(path: &Path, ending: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(ending);
    name.into()
}

pub(super) fn disk_full() -> rusqlite::Error {
    rusqlite::Error::SqliteFailure(ffi::Error::new(ffi::SQLITE_FULL), None)
}

pub(super) fn is_lack_of_space(cause: &rusqlite::Error) -> bool {
    matches!(cause.sqlite_error_code(), Some(ErrorCode::DiskFull | ErrorCode::SystemIoFailure))
}

pub(super) fn explain(path: &Path, cause: &rusqlite::Error) -> Error {
    let help = match cause.sqlite_error_code() {
        _ if is_lack_of_space(cause) => "the disk is full or failing, so free some space",
        Some(ErrorCode::DatabaseBusy) => "it is busy, so try again",
        _ if is_damage(cause) => "the database was damaged and has been set aside, so try again",
        _ => "check that the data folder can be written",
    };
    Error::new(format!("cannot use {}: {cause}", path.display()), help)
}
