//! Reads the settings file as people save it, and gives each setting its line.

use std::path::Path;

use toml::{Table, Value, de::DeTable};

use super::layers::{Layers, NO_SUCH_SETTING};
use crate::error::{Error, Result};

const MAX_BYTES: u64 = 1 << 20;

pub(super) fn apply(path: &Path, layers: &mut Layers) -> Result<()> {
    apply_text(&read_text(path)?, path, layers)
}

pub(super) fn apply_text(text: &str, path: &Path, layers: &mut Layers) -> Result<()> {
    let line_of = |offset: usize| 1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count();
    let origin = |offset: usize| format!("{} line {}", path.display(), line_of(offset));
    // The parser's own rendering quotes the line, which may hold the token.
    let syntax = |error: toml::de::Error| {
        let at = error.span().map_or(0, |span| span.start);
        let line = text.split('\n').nth(line_of(at) - 1).unwrap_or_default();
        Error::usage(format!("{}: {}", origin(at), error.message()), syntax_help(line))
    };
    let values: Table = text.parse().map_err(syntax)?;
    let places = DeTable::parse(text).map_err(syntax)?;
    for (name, place) in places.get_ref() {
        match (values.get(name.get_ref().as_ref()), place.get_ref().as_table()) {
            (Some(Value::Table(section)), Some(keys)) => {
                for key in keys.keys() {
                    if let Some(value) = section.get(key.get_ref().as_ref()) {
                        let setting = format!("{}.{}", name.get_ref(), key.get_ref());
                        let inner = keys.get(key).and_then(|place| place.get_ref().as_table());
                        find_fault(&setting, value, inner, |entry| entry.into(), &origin)?;
                        set(layers, &setting, value, &origin(key.span().start))?;
                    }
                }
            }
            (Some(Value::Array(items)), _) if !items.is_empty() => {
                // Each alone first, so that an error has the line of the one at fault.
                let places = place.get_ref().as_array().into_iter().flatten();
                for (at, place) in places.enumerate().take(items.len()) {
                    let inner = place.get_ref().as_table();
                    find_fault(name.get_ref(), &items[at], inner, |entry| vec![entry].into(), &origin)?;
                    let regex = place.get_ref().get("regex").unwrap_or(place);
                    Layers::default().set(
                        name.get_ref(),
                        vec![items[at].clone()].into(),
                        &origin(regex.span().start),
                    )?;
                }
                layers.set(name.get_ref(), items.clone().into(), &origin(name.span().start))?;
            }
            (Some(value), _) => set(layers, name.get_ref(), value, &origin(name.span().start))?,
            (None, _) => {}
        }
    }
    Ok(())
}

/// What a paste from a web page leaves behind is hard to see, so it is named.
fn syntax_help(line: &str) -> &'static str {
    if line.contains(['\u{a0}', '\u{200b}']) {
        "the line has a no-break or invisible space in it; type it afresh"
    } else if line.contains(['“', '”', '‘', '’']) {
        "use straight quotes (\") in place of curly ones"
    } else if line.trim_start().starts_with("```") {
        "remove this line of backticks, which is not part of the settings"
    } else {
        "write each `key = \"value\"` once, under its `[section]` heading"
    }
}

/// Tries each key of an inner table alone, so that a misspelt one gets its own line and not the heading's.
fn find_fault(
    setting: &str,
    value: &Value,
    places: Option<&DeTable>,
    as_setting: fn(Table) -> Value,
    origin: &impl Fn(usize) -> String,
) -> Result<()> {
    for key in places.into_iter().flat_map(DeTable::keys) {
        let name: &str = key.get_ref();
        let entry = value.get(name).map(|value| (name.to_owned(), value.clone()));
        match Layers::default().set(setting, as_setting(entry.into_iter().collect()), &origin(key.span().start)) {
            Err(error) if error.what.contains(NO_SUCH_SETTING) => return Err(error),
            _ => {}
        }
    }
    Ok(())
}

/// `key = ""` is how people leave a setting unfilled.
fn set(layers: &mut Layers, setting: &str, value: &Value, origin: &str) -> Result<()> {
    if value.as_str().is_some_and(|text| text.trim().is_empty()) {
        return Ok(());
    }
    layers.set(setting, value.clone(), origin)
}

/// `None` if there is no such file.
pub(crate) fn read(path: &Path) -> Result<Option<Vec<u8>>> {
    match path.try_exists() {
        Ok(false) => Ok(None),
        _ => crate::files::read(path, MAX_BYTES).map(Some).map_err(Error::into_usage),
    }
}

/// A small text file in UTF-8 or, with a byte-order mark, UTF-16, with any line ending.
pub(super) fn read_text(path: &Path) -> Result<String> {
    let text = decode(&crate::files::read(path, MAX_BYTES).map_err(Error::into_usage)?);
    refuse_garbled(&text, path).map(|()| text)
}

/// A file that holds a secret. An error names it only if its folder exists, since the "path" may be the secret itself.
pub(crate) fn read_secret(path: &Path) -> Result<String> {
    let is_in_a_folder = path.parent().is_some_and(|folder| folder.file_name().is_some() && folder.is_dir());
    if is_in_a_folder || path.exists() {
        return read_text(path);
    }
    Err(Error::usage(
        "there is no such file (its name is not shown, as it may be the secret itself)",
        "give the path of a file that holds the secret, or put the secret in the setting whose name has no `_FILE`",
    ))
}

/// What cannot be decoded becomes the replacement character.
pub(super) fn decode(bytes: &[u8]) -> String {
    let utf16 = |rest: &[u8], unit: fn([u8; 2]) -> u16| {
        String::from_utf16_lossy(&rest.as_chunks().0.iter().map(|&pair| unit(pair)).collect::<Vec<_>>())
    };
    let text = match bytes {
        [0xFF, 0xFE, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xFE, 0xFF, rest @ ..] => utf16(rest, u16::from_be_bytes),
        [0xEF, 0xBB, 0xBF, rest @ ..] | rest => String::from_utf8_lossy(rest).into(),
    };
    text.replace("\r\n", "\n").replace('\r', "\n")
}

/// A comment in another encoding harms nothing.
pub(super) fn refuse_garbled(text: &str, path: &Path) -> Result<()> {
    let is_garbled = |line: &str| line.contains(char::REPLACEMENT_CHARACTER) && !line.trim_start().starts_with('#');
    let Some(at) = text.lines().position(is_garbled) else { return Ok(()) };
    Err(Error::usage(format!("{} line {} is not UTF-8 text", path.display(), at + 1), "save it as UTF-8"))
}
