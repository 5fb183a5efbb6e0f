//! Reading a file of bounded size, as bytes or as text, and writing one so that a crash leaves no half of it.

use std::{
    fs::File,
    io::{Read, Write},
    path::Path,
};

use encoding_rs::UTF_8;

use crate::error::{Error, Result};

pub(crate) fn read(path: &Path, max_bytes: u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let reading = File::open(path).and_then(|file| file.take(max_bytes + 1).read_to_end(&mut bytes));
    if reading.map_err(|cause| Error::file("read", path, &cause))? as u64 > max_bytes {
        let what = format!("{} is larger than {} MB", path.display(), max_bytes >> 20);
        return Err(Error::new(what, "check that it is the right file"));
    }
    Ok(bytes)
}

/// Refuses a file of which any part cannot be decoded.
pub(crate) fn read_text(path: &Path, max_bytes: u64) -> Result<String> {
    match UTF_8.decode(&read(path, max_bytes)?) {
        (text, _, false) => Ok(text.into_owned()),
        _ => Err(Error::new(format!("{} is not UTF-8 text", path.display()), "save it as UTF-8")),
    }
}

/// UTF-8, or what a byte-order mark names. What cannot be decoded becomes the replacement character.
pub(crate) fn decode(bytes: &[u8]) -> String {
    UTF_8.decode(bytes).0.into_owned()
}

/// The new file is readable by its owner alone.
pub(crate) fn replace(path: &Path, bytes: &[u8]) -> Result<()> {
    let write = || {
        let dir = path.parent().unwrap_or(Path::new("."));
        std::fs::create_dir_all(dir)?;
        let mut file = tempfile::NamedTempFile::new_in(dir)?;
        file.write_all(bytes)?;
        file.as_file().sync_all()?;
        file.persist(path).map(drop).map_err(|error| error.error)
    };
    write().map_err(|cause| Error::file("write", path, &cause))
}

/// On the disk that holds `folder`.
pub(crate) fn free_bytes(folder: &Path) -> Option<u64> {
    rustix::fs::statvfs(folder).ok().map(|disk| disk.f_bavail.saturating_mul(disk.f_frsize))
}
