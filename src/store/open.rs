//! Opens the database: brings it up to date, and replaces a damaged or lost one with the last good copy.
//! A file that is only full, busy or from a newer release is never moved.

use std::{
    fs::{File, Permissions, TryLockError},
    os::unix::fs::{MetadataExt, PermissionsExt},
    path::Path,
    time::{Duration, Instant},
};

use rusqlite::{Connection, TransactionBehavior};

use super::{
    MIGRATIONS,
    copy::{self, Snapshot},
    damaged::{self, has_bytes, is_damage},
    database::{beside, explain, folder, is_lack_of_space},
    reserve,
};
use crate::error::{Error, Result};

pub(super) const BUSY_WAIT: Duration = Duration::from_secs(3);

pub(super) struct Opened {
    pub(super) connection: Connection,
    pub(super) inode: Option<u64>,
    /// It shuts other processes out, so it must be closed after each use.
    pub(super) is_exclusive: bool,
    /// The file is still an older release's, for lack of space. It can be read, and must not be changed.
    pub(super) is_unmigrated: bool,
    /// It had no tables, or older rows than the copy.
    was_behind: bool,
}

/// `found_damaged` is the inode of a file in which a query has met damage.
pub(super) fn open(path: &Path, found_damaged: Option<u64>) -> Result<Opened> {
    let _lock = lock(folder(path));
    let saved = Snapshot::load(folder(path));
    let is_lost = match inode(path) {
        Some(file) => Some(file) == found_damaged,
        None => path.exists() || has_bytes(&beside(path, "-wal")) || folder(path).join(copy::FILE).exists(),
    };
    if is_lost && !path.is_dir() {
        damaged::set_aside(path, saved.is_some())?;
    }
    let is_fresh = !has_bytes(path);
    reserve::make_room(folder(path));
    let attempt = || match connect(path, saved.as_ref(), false) {
        // A shared connection needs a file for the log's index, even to read.
        Err(cause) if is_lack_of_space(&cause) => connect(path, saved.as_ref(), true),
        opened => opened,
    };
    let attempt = || match attempt() {
        Err(cause) if is_lack_of_space(&cause) && !is_fresh => connect_unmigrated(path).map(Some).map_err(|_| cause),
        opened => opened,
    };
    let opened = match attempt() {
        Err(cause) if is_damage(&cause) => damaged::set_aside(path, saved.is_some()).map(|()| attempt())?,
        opened => opened,
    };
    match &opened {
        Ok(Some(opened)) if opened.was_behind && !is_fresh => damaged::note_loss(path, saved.is_some()),
        // Half made, it would be taken for a database that has lost its tables.
        Err(_) if is_fresh => drop(["", "-wal", "-shm"].map(|ending| std::fs::remove_file(beside(path, ending)))),
        _ => {}
    }
    let newer =
        || Error::new(format!("{} was written by a newer voice-bridge", path.display()), "upgrade voice-bridge");
    opened.map_err(|cause| explain(path, &cause))?.ok_or_else(newer)
}

/// `None` for a file that is missing or empty.
pub(super) fn inode(path: &Path) -> Option<u64> {
    path.metadata().ok().filter(|file| file.len() > 0).map(|file| file.ino())
}

/// Keeps two processes from each taking the other's fresh file for a lost one. A stuck one is not waited for.
fn lock(folder: &Path) -> Option<File> {
    let (file, deadline) = (File::open(folder).ok()?, Instant::now() + BUSY_WAIT);
    while matches!(file.try_lock(), Err(TryLockError::WouldBlock)) && Instant::now() < deadline {
        std::thread::sleep(Duration::from_millis(5));
    }
    Some(file)
}

/// `None` if the file or its copy is from a newer release.
fn connect(path: &Path, saved: Option<&Snapshot>, is_exclusive: bool) -> rusqlite::Result<Option<Opened>> {
    let mut connection = Connection::open(path)?;
    // It holds what was said. Some file systems have no permissions to set.
    for file in ["", "-wal"].map(|ending| beside(path, ending)).iter().filter(|file| file.is_file()) {
        let _ = std::fs::set_permissions(file, Permissions::from_mode(0o600));
    }
    connection.busy_timeout(BUSY_WAIT)?;
    if is_exclusive {
        connection.execute_batch("PRAGMA locking_mode = EXCLUSIVE")?;
    }
    // Without `temp_store`, rewriting the file would copy its words to another folder.
    connection.execute_batch(
        "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA secure_delete = ON; PRAGMA temp_store = MEMORY;",
    )?;
    let db = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
    let (found, revision) = (version(&db)?, copy::revision(&db)?);
    let later = saved.filter(|saved| found == 0 || saved.revision > revision);
    if later.map_or(found, |saved| found.max(saved.version as usize)) > MIGRATIONS.len() {
        return Ok(None);
    }
    if let Some(saved) = later {
        migrate(&db, saved.version as usize)?;
        saved.write_to(&db)?;
    }
    migrate(&db, MIGRATIONS.len())?;
    copy::check_tables(&db)?;
    Snapshot::of(&db)?;
    db.commit()?;
    Ok(Some(Opened {
        connection,
        inode: inode(path),
        is_exclusive,
        is_unmigrated: false,
        was_behind: found == 0 || later.is_some(),
    }))
}

/// Migrates copies of the timers and delayed commands in memory, which hide the file's own from every query.
pub(super) fn connect_unmigrated(path: &Path) -> rusqlite::Result<Opened> {
    let connection = Connection::open(path)?;
    connection.busy_timeout(BUSY_WAIT)?;
    connection.execute_batch("PRAGMA locking_mode = EXCLUSIVE; PRAGMA temp_store = MEMORY;")?;
    let later = MIGRATIONS.get(version(&connection)?..).unwrap_or_default().concat();
    connection.execute_batch(
        "CREATE TEMP TABLE jobs AS SELECT * FROM main.jobs; CREATE TEMP TABLE timers AS SELECT * FROM main.timers;",
    )?;
    connection.execute_batch(&later.replace("CREATE TABLE", "CREATE TEMP TABLE"))?;
    Ok(Opened { connection, inode: inode(path), is_exclusive: true, is_unmigrated: true, was_behind: false })
}

fn version(db: &Connection) -> rusqlite::Result<usize> {
    db.pragma_query_value(None, "user_version", |row| row.get(0)).map(|version: u32| version as usize)
}

pub(super) fn migrate(db: &Connection, until: usize) -> rusqlite::Result<()> {
    for (done, migration) in MIGRATIONS.iter().enumerate().take(until).skip(version(db)?) {
        db.execute_batch(&format!("{migration} PRAGMA user_version = {};", done + 1))?;
    }
    Ok(())
}
