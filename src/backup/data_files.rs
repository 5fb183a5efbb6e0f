//! The small files of the data folder that a backup carries. The others describe this machine, or are made again.

use std::path::PathBuf;

use jiff::tz::TimeZone;
use serde_json::{Map, Value, json};

use super::archive::{Files, MAX_FILE_BYTES};
use crate::{
    config::ADDRESSES,
    error::{Error, Result},
    file_names::{ADJUSTMENTS, API_TOKEN, DEVICES, SETTINGS, TIME_ZONE, VOLUMES},
    files,
    store::Store,
};

/// A running bridge writes these from its memory, so a restored one waits beside it for the next start.
const OF_ROOMS: [&str; 3] = [VOLUMES, DEVICES, ADJUSTMENTS];
const PLAIN: [&str; 5] = [SETTINGS, TIME_ZONE, VOLUMES, DEVICES, ADJUSTMENTS];
const SECRET: [&str; 1] = [API_TOKEN];
/// Another machine's could leave this one deaf, or too short of memory to start.
const OF_MACHINE: [&str; 3] = ["audio.input", "audio.output", "whisper.model"];

pub(super) fn gather(store: &Store, with_secrets: bool) -> Result<Files> {
    let mut gathered = Files::new();
    for name in PLAIN.into_iter().chain(SECRET.into_iter().filter(|_| with_secrets)) {
        let path = latest(store, name)?;
        let bytes = path.exists().then(|| files::read(&path, MAX_FILE_BYTES)).transpose()?;
        // The bridge does without a damaged one too.
        gathered.extend(bytes.filter(|bytes| is_sound(name, bytes)).map(|bytes| (name.into(), bytes)));
    }
    if let Some(bytes) = gathered.get_mut(SETTINGS).filter(|_| !with_secrets) {
        let mut settings = object(bytes).unwrap_or_default();
        settings.retain(|name, _| ADDRESSES.iter().all(|(address, secret)| name != secret && name != address));
        *bytes = json!(settings).to_string().into_bytes();
    }
    Ok(gathered)
}

pub(super) fn is_sound(name: &str, bytes: &[u8]) -> bool {
    let is_one_line = |text: &str| !text.trim().is_empty() && !text.trim().contains(char::is_control);
    match name {
        _ if name.ends_with(".json") => object(bytes).is_some(),
        _ if SECRET.contains(&name) => str::from_utf8(bytes).is_ok_and(is_one_line),
        _ => true,
    }
}

pub(super) fn time_zone(saved: &Files) -> Option<TimeZone> {
    TimeZone::get(str::from_utf8(saved.get(TIME_ZONE)?).ok()?.lines().next()?).ok()
}

/// Each file that is not as the backup has it, with what it is to hold.
pub(super) fn changes(store: &Store, mut saved: Files) -> Result<Vec<(PathBuf, Vec<u8>)>> {
    let mut changes = Vec::new();
    for name in PLAIN.into_iter().chain(SECRET) {
        // Nothing had been set then.
        let unset = name.ends_with(".json").then(|| b"{}".to_vec());
        let Some(mut bytes) = saved.remove(name).or(unset.clone()) else { continue };
        let own = files::read(&latest(store, name)?, MAX_FILE_BYTES).ok().or(unset).unwrap_or_default();
        let path = if OF_ROOMS.contains(&name) { waiting(store, name)? } else { store.path(name)? };
        let (restored, here) = (object(&bytes).unwrap_or_default(), object(&own).unwrap_or_default());
        match name {
            SETTINGS => bytes = with_own_keys(restored, here),
            DEVICES => bytes = with_later_rooms(restored, here),
            _ => {}
        }
        if bytes != own && object(&bytes).is_none_or(|same| Some(same) != object(&own)) {
            changes.push((path, bytes));
        }
    }
    Ok(changes)
}

/// Puts the restored files of the rooms in place. For a bridge that has not read them yet.
pub(crate) fn take_on_rooms(store: &Store) {
    for name in OF_ROOMS {
        let (Ok(from), Ok(to)) = (waiting(store, name), store.path(name)) else { return };
        if from.exists()
            && let Err(cause) = std::fs::rename(&from, &to)
        {
            tracing::warn!("{}", Error::file("restore", &to, &cause));
        }
    }
}

fn waiting(store: &Store, name: &str) -> Result<PathBuf> {
    Ok(store.path(name)?.with_added_extension("restored"))
}

fn latest(store: &Store, name: &str) -> Result<PathBuf> {
    waiting(store, name).and_then(|path| if path.exists() { Ok(path) } else { store.path(name) })
}

/// A secret that the backup lacks stays as it is here, and so does its address: it must never go to another.
fn with_own_keys(mut saved: Map<String, Value>, mut own: Map<String, Value>) -> Vec<u8> {
    for (address, secret) in ADDRESSES {
        if !saved.contains_key(secret) {
            saved.remove(address);
            saved.extend([secret, address].into_iter().filter_map(|name| own.remove_entry(name)));
        }
    }
    saved.retain(|name, _| !OF_MACHINE.contains(&name.as_str()));
    saved.extend(OF_MACHINE.into_iter().filter_map(|name| own.remove_entry(name)));
    json!(saved).to_string().into_bytes()
}

/// Home Assistant knows the rooms that have become devices since, and would refuse them under new ids.
fn with_later_rooms(mut saved: Map<String, Value>, own: Map<String, Value>) -> Vec<u8> {
    for (room, identity) in own {
        if saved.values().all(|other| other["place"] != identity["place"]) {
            saved.entry(room).or_insert(identity);
        }
    }
    json!(saved).to_string().into_bytes()
}

fn object(bytes: &[u8]) -> Option<Map<String, Value>> {
    serde_json::from_slice(bytes).ok()
}
