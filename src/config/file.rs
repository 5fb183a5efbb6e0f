//! Reads the settings file, and gives each fault its line. It never quotes a line, which may hold the token.

use std::path::Path;

use toml::{
    Table, Value,
    de::{DeTable, DeValue},
};

use super::layers::Layers;
use crate::{
    error::{Error, Result},
    files,
};

const MAX_BYTES: u64 = 1 << 20;

pub(super) struct Fault {
    /// Counted from 1.
    pub(super) line: usize,
    pub(super) error: Error,
}

pub(super) fn apply(path: &Path, layers: &mut Layers) -> Result<()> {
    let bytes = files::read(path, MAX_BYTES).map_err(Error::into_usage)?;
    apply_text(&files::decode(&bytes), path, layers).map_err(|fault| fault.error)
}

pub(super) fn apply_text(text: &str, path: &Path, layers: &mut Layers) -> std::result::Result<(), Fault> {
    let line_of = |offset: usize| 1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count();
    let origin = |line: usize| format!("{} line {line}", path.display());
    let syntax = |error: toml::de::Error| {
        let line = line_of(error.span().map_or(0, |span| span.start));
        let help = syntax_help(text.split('\n').nth(line - 1).unwrap_or_default());
        Fault { line, error: Error::usage(format!("{}: {}", origin(line), error.message()), help) }
    };
    let values: Table = text.parse().map_err(syntax)?;
    let places = DeValue::Table(DeTable::parse(text).map_err(syntax)?.into_inner());
    for (written, value) in settings(&values) {
        // `key = ""` is how people leave a setting unfilled.
        if value.as_str().is_some_and(|text| text.trim().is_empty()) {
            continue;
        }
        layers.try_set(&written.join("."), value.clone()).map_err(|mut refusal| {
            refusal.path.iter_mut().zip(&written).for_each(|(normal, written)| *normal = written.to_string());
            let line = line_of(offset_of(&refusal.path, &places).unwrap_or(0));
            Fault { line, error: refusal.at(&origin(line)) }
        })?;
    }
    Ok(())
}

/// Each value, with the names of its section and its key.
fn settings(values: &Table) -> impl Iterator<Item = (Vec<&str>, &Value)> {
    values.iter().flat_map(|(name, value)| match value {
        Value::Table(section) => section.iter().map(|(key, value)| (vec![name.as_str(), key], value)).collect(),
        _ => vec![(vec![name.as_str()], value)],
    })
}

/// Where the deepest part of `path` that the file has is written.
fn offset_of(path: &[String], within: &DeValue) -> Option<usize> {
    let (step, rest) = path.split_first()?;
    let (span, inner) = match within {
        DeValue::Table(table) => table.get_key_value(step.as_str()).map(|(key, value)| (key.span(), value))?,
        _ => {
            let item = within.as_array()?.get(step.parse::<usize>().ok()?)?;
            // A pattern is checked as a whole, and is known by its regex.
            (item.get_ref().get("regex").unwrap_or(item).span(), item)
        }
    };
    offset_of(rest, inner.get_ref()).or(Some(span.start))
}

/// What a paste from a web page leaves behind is hard to see, so it is named.
fn syntax_help(line: &str) -> &'static str {
    if line.contains(['\u{a0}', '\u{200b}']) {
        "the line has a no-break or invisible space in it; type it afresh"
    } else if line.contains(['“', '”', '‘', '’']) {
        "use straight quotes (\") in place of curly ones"
    } else if line.trim_end().contains('\r') {
        "save the file with Unix or Windows line endings"
    } else if line.trim_start().starts_with("```") {
        "remove this line of backticks, which is not part of the settings"
    } else {
        "write each `key = \"value\"` once, under its `[section]` heading"
    }
}

/// `None` if there is no such file.
pub(crate) fn read(path: &Path) -> Result<Option<Vec<u8>>> {
    match path.try_exists() {
        Ok(false) => Ok(None),
        _ => files::read(path, MAX_BYTES).map(Some).map_err(Error::into_usage),
    }
}

pub(super) fn read_text(path: &Path) -> Result<String> {
    files::read_text(path, MAX_BYTES).map_err(Error::into_usage)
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
