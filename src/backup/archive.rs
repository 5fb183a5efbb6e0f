//! A backup is a zip file: `backup.json` says what it is, `rows.jsonl` has the database, and the rest are small files.
//! Each entry is read to its end, so that its checksum is tested. No name in it ever becomes a path.

use std::{
    collections::BTreeMap,
    io::{BufReader, Cursor, Read, Write},
};

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use zip::{ZipArchive, ZipWriter, result::ZipResult, write::SimpleFileOptions};

use super::{Backup, data_files};
use crate::{
    error::{Error, Result},
    store::{Staged, Store},
};

pub(crate) const MAX_BYTES: usize = 64 << 20;
const MAX_ROWS_BYTES: u64 = 256 << 20;
pub(super) const MAX_FILE_BYTES: u64 = 1 << 20;
const MOST_FILES: usize = 32;
const FORMAT: u64 = 1;
const MANIFEST: &str = "backup.json";
const ROWS: &str = "rows.jsonl";

pub(super) type Files = BTreeMap<String, Vec<u8>>;
type Archive<'a> = ZipArchive<Cursor<&'a [u8]>>;

#[derive(Serialize, Deserialize)]
pub(super) struct Manifest {
    format: u64,
    /// Of the database.
    schema: u32,
    release: String,
    pub(super) made_ms: i64,
    pub(super) has_secrets: bool,
    files: Vec<String>,
}

pub(super) fn pack(store: &Store, files: &Files, has_secrets: bool) -> Result<Vec<u8>> {
    let unwritten = |cause| Error::new(format!("cannot make a backup: {cause}"), "try again");
    let options = SimpleFileOptions::default().unix_permissions(0o600);
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    zip.start_file(ROWS, options).map_err(unwritten)?;
    let schema = store.write_rows(&mut zip)?;
    let manifest = Manifest {
        format: FORMAT,
        schema,
        release: env!("CARGO_PKG_VERSION").into(),
        made_ms: crate::clock::now().wall.as_millisecond(),
        has_secrets,
        files: files.keys().cloned().collect(),
    };
    let finish = || -> ZipResult<_> {
        zip.start_file(MANIFEST, options)?;
        zip.write_all(json!(manifest).to_string().as_bytes())?;
        for (name, bytes) in files {
            zip.start_file(name, options)?;
            zip.write_all(bytes)?;
        }
        Ok(zip.finish()?.into_inner())
    };
    let bytes = finish().map_err(unwritten)?;
    // The day to find out that it cannot be restored is today.
    let help = "erase the history, or lower history.max_megabytes; `voice-bridge doctor` checks the database";
    unpack(&bytes).map_err(|error| Error::new(format!("cannot make a backup: {}", error.what), help))?;
    Ok(bytes)
}

pub(super) fn unpack(bytes: &[u8]) -> Result<Backup> {
    let refuse = |what: &str| Error::new(what, "nothing was changed; use another copy, or an earlier backup");
    let (damaged, too_large) = (|| refuse("the backup is damaged"), || refuse("the backup is too large"));
    let foreign = || refuse("this is not a backup of voice-bridge, or it is damaged");
    if bytes.len() > MAX_BYTES {
        return Err(too_large());
    }
    let mut zip = ZipArchive::new(Cursor::new(bytes)).map_err(|_| foreign())?;
    let manifest = small_file(&mut zip, MANIFEST).and_then(|bytes| serde_json::from_slice::<Value>(&bytes).ok());
    let manifest = manifest.ok_or_else(foreign)?;
    // Before its other fields are read, which a later release may have changed.
    if manifest["format"].as_u64() > Some(FORMAT) || manifest["schema"].as_u64() > Some(Staged::SCHEMA as u64) {
        return Err(Error::new("the backup is from a newer voice-bridge", "nothing was changed; upgrade this one"));
    }
    let manifest = Manifest::deserialize(manifest).ok().filter(|manifest| manifest.files.len() <= MOST_FILES);
    let manifest = manifest.ok_or_else(damaged)?;

    let mut files = Files::new();
    for name in &manifest.files {
        let bytes = small_file(&mut zip, name).filter(|bytes| data_files::is_sound(name, bytes));
        files.insert(name.clone(), bytes.ok_or_else(damaged)?);
    }
    let entry = zip.by_name(ROWS).map_err(|_| damaged())?;
    if entry.size() > MAX_ROWS_BYTES {
        return Err(too_large());
    }
    let mut lines = entry.take(MAX_ROWS_BYTES + 1);
    let rows = Staged::read(manifest.schema as usize, BufReader::new(&mut lines));
    let rows = rows.filter(|_| lines.limit() > 0).ok_or_else(damaged)?;
    Ok(Backup { manifest, rows, files })
}

fn small_file(zip: &mut Archive, name: &str) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    let length = zip.by_name(name).ok()?.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes).ok()?;
    (length as u64 <= MAX_FILE_BYTES).then_some(bytes)
}
