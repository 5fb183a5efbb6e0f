//! Reads the settings file as people save it, and gives each setting its line.

use std::path::Path;

use toml::{Table, Value, de::DeTable};

use super::layers::Layers;
use crate::error::{Error, Result};

const MAX_BYTES: u64 = 1 << 20;

pub(super) fn apply(path: &Path, layers: &mut Layers) -> Result<()> {
    let text = read_text(path)?;
    let origin = |offset: usize| {
        let line = 1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count();
        format!("{} line {line}", path.display())
    };
    // The parser's own rendering quotes the line, which may hold the token.
    let syntax = |error: toml::de::Error| {
        let at = origin(error.span().map_or(0, |span| span.start));
        Error::usage(format!("{at}: {}", error.message()), "write `key = \"value\"` lines under `[section]` headings")
    };
    let values: Table = text.parse().map_err(syntax)?;
    let places = DeTable::parse(&text).map_err(syntax)?;
    for (name, place) in places.get_ref() {
        match (values.get(name.get_ref().as_ref()), place.get_ref().as_table()) {
            (Some(Value::Table(section)), Some(keys)) => {
                for key in keys.keys() {
                    if let Some(value) = section.get(key.get_ref().as_ref()) {
                        let setting = format!("{}.{}", name.get_ref(), key.get_ref());
                        set(layers, &setting, value, &origin(key.span().start))?;
                    }
                }
            }
            (Some(Value::Array(items)), _) if !items.is_empty() => {
                // Each alone first, so that an error has the line of the one at fault.
                let places = place.get_ref().as_array().into_iter().flatten();
                for (at, place) in places.enumerate().take(items.len()) {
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

/// `key = ""` is how people leave a setting unfilled.
fn set(layers: &mut Layers, setting: &str, value: &Value, origin: &str) -> Result<()> {
    if value.as_str().is_some_and(|text| text.trim().is_empty()) {
        return Ok(());
    }
    layers.set(setting, value.clone(), origin)
}

/// A small text file in UTF-8 or, with a byte-order mark, UTF-16, with any line ending.
pub(super) fn read_text(path: &Path) -> Result<String> {
    let bytes = crate::files::read(path, MAX_BYTES).map_err(Error::into_usage)?;
    let utf16 = |rest: &[u8], unit: fn([u8; 2]) -> u16| {
        String::from_utf16(&rest.as_chunks().0.iter().map(|&pair| unit(pair)).collect::<Vec<_>>()).ok()
    };
    let text = match bytes.as_slice() {
        [0xFF, 0xFE, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xFE, 0xFF, rest @ ..] => utf16(rest, u16::from_be_bytes),
        [0xEF, 0xBB, 0xBF, rest @ ..] | rest => String::from_utf8(rest.to_vec()).ok(),
    };
    let text = text.ok_or_else(|| Error::usage(format!("{} is not UTF-8 text", path.display()), "save it as UTF-8"))?;
    Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
}
