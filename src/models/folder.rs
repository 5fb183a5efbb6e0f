//! Reading and writing in the models folder.
//! A file never has a name there until it is whole, so no crash can leave half of one.

use std::fs::{self, File, Permissions, TryLockError};
use std::io::{self, Read, Seek, Write};
use std::os::{fd::AsRawFd, unix::fs::PermissionsExt};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use rustix::fs::{AtFlags, CWD, linkat};

use crate::error::{Error, Result};

const LOCK_PATIENCE: Duration = Duration::from_secs(3600);
const STAGING_NAME: &str = ".incoming";

/// The models folder, held against other writers until this is dropped.
pub(super) struct Folder {
    dir: PathBuf,
    _lock: File,
}

impl Folder {
    pub(super) fn lock(dir: &Path) -> Result<Self> {
        let lock = fs::create_dir_all(dir).and_then(|()| File::open(dir)).map_err(|cause| unwritable(dir, &cause))?;
        // Some network file systems cannot lock at all, which is no reason to refuse them.
        let is_taken = || matches!(lock.try_lock(), Err(TryLockError::WouldBlock));
        if is_taken() {
            tracing::info!("waiting for another voice-bridge that is fetching models");
        }
        let started = Instant::now();
        while is_taken() {
            if started.elapsed() > LOCK_PATIENCE {
                return Err(Error::new(
                    format!("another process has been fetching models into {} for an hour", dir.display()),
                    "stop it, then try again",
                ));
            }
            std::thread::sleep(Duration::from_millis(100));
        }
        Ok(Self { dir: dir.to_owned(), _lock: lock })
    }

    /// A file with no name, which the system removes however this process ends.
    pub(super) fn scratch(&self) -> Result<File> {
        tempfile::tempfile_in(&self.dir).map_err(|cause| self.error(&cause))
    }

    /// Gives a finished scratch file its name, replacing any file that has it.
    pub(super) fn keep(&self, mut file: File, name: &str) -> Result<()> {
        // A link cannot replace a file, but a rename can.
        let staging = self.dir.join(STAGING_NAME);
        let _ = fs::remove_file(&staging);
        let kept = link_or_copy(&mut file, &staging).and_then(|()| fs::rename(&staging, self.dir.join(name)));
        kept.map_err(|cause| {
            let _ = fs::remove_file(&staging);
            self.error(&cause)
        })
    }

    pub(super) fn write(&self, name: &str, content: &[u8]) -> Result<()> {
        let mut file = self.scratch()?;
        file.write_all(content).map_err(|cause| self.error(&cause))?;
        self.keep(file, name)
    }

    pub(super) fn error(&self, cause: &io::Error) -> Error {
        unwritable(&self.dir, cause)
    }
}

fn link_or_copy(file: &mut File, to: &Path) -> io::Result<()> {
    // The user who pulls is often not the one that the service runs as. FAT has no modes to set.
    let _ = file.set_permissions(Permissions::from_mode(0o644));
    file.sync_all()?;
    let open_file = format!("/proc/self/fd/{}", file.as_raw_fd());
    if linkat(CWD, open_file, CWD, to, AtFlags::SYMLINK_FOLLOW).is_ok() {
        return Ok(());
    }
    let mut copy = File::create(to)?;
    file.rewind()?;
    io::copy(file, &mut copy)?;
    copy.sync_all()
}

fn unwritable(dir: &Path, cause: &io::Error) -> Error {
    let mut error = Error::file("write models to", dir, cause);
    error.help.push_str(" (VOICE_BRIDGE_MODELS_DIR moves the folder)");
    error
}

/// Opens an ordinary file. Opening a pipe or a device could wait for ever.
pub(super) fn open(path: &Path) -> Result<File> {
    let unreadable = |cause| Error::file("read", path, &cause);
    if !fs::metadata(path).map_err(unreadable)?.is_file() {
        return Err(Error::new(format!("{} is not a file", path.display()), "name a model file"));
    }
    File::open(path).map_err(unreadable)
}

pub(super) fn read(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let mut content = Vec::new();
    open(path)?.take(limit + 1).read_to_end(&mut content).map_err(|cause| Error::file("read", path, &cause))?;
    if content.len() as u64 > limit {
        return Err(Error::new(
            format!("{} is over {} kB, too large for what it should be", path.display(), limit / 1000),
            "check that it is the right file",
        ));
    }
    Ok(content)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_has_no_name_until_it_is_kept() -> io::Result<()> {
        let dir = tempfile::tempdir()?;
        let folder = Folder::lock(dir.path()).unwrap();
        let mut file = folder.scratch().unwrap();
        file.write_all(b"whole")?;
        assert_eq!(fs::read_dir(&dir)?.count(), 0);

        folder.keep(file, "model").unwrap();
        assert_eq!(fs::read(dir.path().join("model"))?, b"whole");
        assert_eq!(fs::read_dir(&dir)?.count(), 1);
        Ok(())
    }

    #[test]
    fn a_full_disk_is_named() {
        let error = unwritable(Path::new("/models"), &io::ErrorKind::StorageFull.into());
        assert!(error.help.starts_with("the disk is full"), "{error}");
    }
}
