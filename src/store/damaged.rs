//! Damaged databases that have been set aside. The fault is reported for as long as one is there.
//! An empty one stands for a database that was missing, empty or out of date.

use std::path::{Path, PathBuf};

use jiff::Timestamp;
use rusqlite::{ErrorCode, ffi};

use super::database::beside;
use crate::error::{Error, Result};

const PREFIX: &str = "voice-bridge.db.damaged-";
/// Ends the name of one whose lessons, timers and delayed commands came back from the last good copy.
const RESTORED: &str = "-restored";
/// A failing card could otherwise fill itself with them.
const MOST: usize = 3;

/// For damage that SQLite does not notice, as inside a text.
pub(super) fn error() -> rusqlite::Error {
    rusqlite::Error::SqliteFailure(ffi::Error::new(ffi::SQLITE_CORRUPT), None)
}

pub(super) fn is_damage(cause: &rusqlite::Error) -> bool {
    matches!(cause.sqlite_error_code(), Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase))
        || cause.to_string() == "unsupported file format"
}

pub(super) fn has_bytes(path: &Path) -> bool {
    path.metadata().is_ok_and(|file| file.len() > 0)
}

/// Makes way for a fresh database.
pub(super) fn set_aside(path: &Path, is_restored: bool) -> Result<()> {
    let _ = std::fs::remove_file(beside(path, "-shm"));
    if !has_bytes(path) && !has_bytes(&beside(path, "-wal")) {
        let _ = [path, &beside(path, "-wal")].map(std::fs::remove_file);
        note_loss(path, is_restored);
        return Ok(());
    }
    let copy = new_name(path, is_restored);
    // The log first, so that a fresh file never meets the old one's. It may be missing.
    let _ = std::fs::rename(beside(path, "-wal"), beside(&copy, "-wal"));
    let moved = if path.exists() { std::fs::rename(path, &copy) } else { std::fs::write(&copy, "") };
    moved.map_err(|cause| Error::file("move the damaged", path, &cause))?;
    let mut times: Vec<_> = all(path).into_iter().map(|(at, _)| at).collect();
    times.dedup();
    times.iter().rev().nth(MOST).map_or(Ok(()), |&until| remove(path, until))
}

/// Where there is nothing to keep. It never displaces a copy that holds something.
pub(super) fn note_loss(path: &Path, is_restored: bool) {
    if latest(path).is_none()
        && let Err(cause) = std::fs::write(new_name(path, is_restored), "")
    {
        tracing::warn!("{} has lost data, and no note of that can be written: {cause}", path.display());
    }
}

pub(super) fn latest(path: &Path) -> Option<PathBuf> {
    all(path).into_iter().map(|(_, copy)| copy).rfind(|copy| !copy.to_string_lossy().ends_with("-wal"))
}

/// `None` once it has been deleted.
pub(super) fn fault(copy: &Path) -> Option<Error> {
    let (kept, help) = match copy.to_string_lossy().ends_with(RESTORED) {
        true => ("lessons, timers and delayed commands are restored from the last good copy", "check the disk"),
        false => ("a fresh one was started", "set timers and teach lessons again, check the disk"),
    };
    let what = match copy.metadata().ok()?.len() {
        0 => format!("the database was missing, empty or out of date, so {kept}, as noted by {}", copy.display()),
        _ => format!("the database was damaged, so {kept}, and it is kept as {}", copy.display()),
    };
    Some(Error::new(what, format!("{help}, then delete that file")))
}

/// Removes those that were set aside up to this time, in milliseconds.
pub(super) fn remove(path: &Path, until: i64) -> Result<()> {
    let mut old = all(path).into_iter().filter(|(at, _)| *at <= until);
    old.try_for_each(|(_, copy)| std::fs::remove_file(&copy).map_err(|cause| Error::file("remove", &copy, &cause)))
}

fn new_name(path: &Path, is_restored: bool) -> PathBuf {
    let ending = if is_restored { RESTORED } else { "" };
    path.with_file_name(format!("{PREFIX}{}{ending}", Timestamp::now().as_millisecond()))
}

/// Oldest first, their logs included.
fn all(path: &Path) -> Vec<(i64, PathBuf)> {
    let dated = |file: std::fs::DirEntry| {
        Some((file.file_name().to_str()?.strip_prefix(PREFIX)?.split('-').next()?.parse().ok()?, file.path()))
    };
    let files = path.parent().and_then(|dir| dir.read_dir().ok()).into_iter().flatten().flatten();
    let mut copies: Vec<_> = files.filter_map(dated).collect();
    copies.sort();
    copies
}
