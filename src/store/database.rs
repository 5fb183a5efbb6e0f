//! The database's file: opening it, and setting a damaged one aside so that a fresh one can start.
//! A file that is only full, busy or from a newer release is never moved.

use std::{
    fs::Permissions,
    os::unix::fs::{MetadataExt, PermissionsExt},
    path::{Path, PathBuf},
    time::Duration,
};

use jiff::Timestamp;
use rusqlite::{Connection, ErrorCode, TransactionBehavior};

use super::MIGRATIONS;
use crate::error::{Error, Result};

pub(super) const FILE: &str = "voice-bridge.db";
const DAMAGED: &str = "voice-bridge.db.damaged-";
/// A failing card could otherwise fill itself with them.
const MOST_DAMAGED: usize = 3;

#[derive(Default)]
pub(super) struct Database {
    /// With the inode of its file.
    open: Option<(Connection, Option<u64>)>,
    /// Stands until something is written, since reading works on a full disk.
    fault: Option<Error>,
    damaged: Option<PathBuf>,
}

impl Database {
    pub(super) fn with<T>(
        &mut self,
        path: Result<PathBuf>,
        work: impl FnOnce(&mut Connection) -> rusqlite::Result<T>,
    ) -> Result<T> {
        path.and_then(|path| self.attempt(&path, work)).inspect_err(|error| self.fault = Some(error.clone()))
    }

    pub(super) fn fault(&self) -> Option<Error> {
        let damaged = self.damaged.as_ref().filter(|copy| copy.exists()).map(|copy| {
            Error::new(
                format!("the database was damaged, so a fresh one was started and it is kept as {}", copy.display()),
                "set timers and teach lessons again, check the disk, then delete that file",
            )
        });
        self.fault.clone().or(damaged)
    }

    fn attempt<T>(&mut self, path: &Path, work: impl FnOnce(&mut Connection) -> rusqlite::Result<T>) -> Result<T> {
        // Another process may have set the file aside. After an error the connection is dropped too.
        let (mut connection, file) = match self.open.take().filter(|(_, file)| *file == inode(path)) {
            Some(open) => open,
            None => (self.connect(path)?, inode(path)),
        };
        let before = connection.total_changes();
        match work(&mut connection) {
            Ok(result) => {
                self.fault.take_if(|_| connection.total_changes() != before);
                self.open = Some((connection, file));
                Ok(result)
            }
            Err(cause) => {
                if is_damage(&cause) {
                    self.set_aside(path, file)?;
                }
                Err(explain(path, &cause))
            }
        }
    }

    fn connect(&mut self, path: &Path) -> Result<Connection> {
        // Another process may have found the damage, or this one before a restart.
        let mut copies = damaged_copies(path).into_iter().map(|(_, copy)| copy);
        self.damaged = copies.rfind(|copy| !copy.to_string_lossy().ends_with("-wal"));
        let file = inode(path);
        let opened = match open(path) {
            Err(cause) if is_damage(&cause) => self.set_aside(path, file).map(|()| open(path))?,
            opened => opened,
        };
        match opened.map_err(|cause| explain(path, &cause))? {
            (connection, version) if version as usize <= MIGRATIONS.len() => Ok(connection),
            _ => Err(Error::new(
                format!("{} was written by a newer voice-bridge", path.display()),
                "upgrade voice-bridge",
            )),
        }
    }

    /// Unless another process has put a fresh file in the place of `file` meanwhile.
    fn set_aside(&mut self, path: &Path, file: Option<u64>) -> Result<()> {
        if inode(path) != file {
            return Ok(());
        }
        let copy = path.with_file_name(format!("{DAMAGED}{}", Timestamp::now().as_millisecond()));
        // These two first, so that a fresh file never meets the old one's log. Either may be missing.
        let _ = std::fs::rename(beside(path, "-wal"), beside(&copy, "-wal"));
        let _ = std::fs::remove_file(beside(path, "-shm"));
        std::fs::rename(path, &copy).map_err(|cause| Error::file("move the damaged", path, &cause))?;
        self.damaged = Some(copy);
        let mut times: Vec<_> = damaged_copies(path).into_iter().map(|(at, _)| at).collect();
        times.dedup();
        times.iter().rev().nth(MOST_DAMAGED).map_or(Ok(()), |&until| remove_damaged(path, until))
    }
}

/// Removes the copies that were set aside up to this time, in milliseconds.
pub(super) fn remove_damaged(path: &Path, until: i64) -> Result<()> {
    let mut old = damaged_copies(path).into_iter().filter(|(at, _)| *at <= until);
    old.try_for_each(|(_, copy)| std::fs::remove_file(&copy).map_err(|cause| Error::file("remove", &copy, &cause)))
}

/// Oldest first, their logs included.
fn damaged_copies(path: &Path) -> Vec<(i64, PathBuf)> {
    let dated = |file: std::fs::DirEntry| {
        Some((file.file_name().to_str()?.strip_prefix(DAMAGED)?.split('-').next()?.parse().ok()?, file.path()))
    };
    let files = path.parent().and_then(|dir| dir.read_dir().ok()).into_iter().flatten().flatten();
    let mut copies: Vec<_> = files.filter_map(dated).collect();
    copies.sort();
    copies
}

fn beside(path: &Path, ending: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(ending);
    name.into()
}

fn inode(path: &Path) -> Option<u64> {
    path.metadata().ok().map(|file| file.ino())
}

/// With the version that the file had.
fn open(path: &Path) -> rusqlite::Result<(Connection, u32)> {
    let mut connection = Connection::open(path)?;
    // It holds what was said. Some file systems have no permissions to set.
    for file in ["", "-wal"].map(|ending| beside(path, ending)).iter().filter(|file| file.is_file()) {
        let _ = std::fs::set_permissions(file, Permissions::from_mode(0o600));
    }
    connection.busy_timeout(Duration::from_secs(3))?;
    // Without `temp_store`, rewriting the file would copy its words to another folder.
    connection.execute_batch(
        "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA secure_delete = ON; PRAGMA temp_store = MEMORY;",
    )?;
    let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
    let version: u32 = transaction.query_row("PRAGMA user_version", [], |row| row.get(0))?;
    for (done, migration) in MIGRATIONS.iter().enumerate().skip(version as usize) {
        transaction.execute_batch(&format!("{migration} PRAGMA user_version = {};", done + 1))?;
    }
    transaction.commit()?;
    Ok((connection, version))
}

fn is_damage(cause: &rusqlite::Error) -> bool {
    matches!(cause.sqlite_error_code(), Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase))
}

fn explain(path: &Path, cause: &rusqlite::Error) -> Error {
    let help = match cause.sqlite_error_code() {
        Some(ErrorCode::DiskFull | ErrorCode::SystemIoFailure) => "the disk is full or failing, so free some space",
        Some(ErrorCode::DatabaseBusy) => "it is busy, so try again",
        _ if is_damage(cause) => "the database was damaged and has been set aside, so try again",
        _ => "check that the data folder can be written",
    };
    Error::new(format!("cannot use {}: {cause}", path.display()), help)
}
