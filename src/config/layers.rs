//! Lays settings over one another, checking each as it comes so that an error can name where it was written.
//! An error never repeats a secret's value.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use toml::{Table, Value};

use super::{
    Config,
    deserialize::{self, Problem},
    explain::Refusal,
    file,
};
use crate::{
    error::{Error, Result},
    room::{LOCAL_ROOM, key},
    secrets,
};

/// Settings that may also be given as `<name>_file`.
pub(super) const SECRETS: [&str; 6] =
    ["home_assistant.token", "claude.api_key", "server.token", "node.token", "esphome.key", "wake.porcupine_key"];

#[derive(Clone, Default, PartialEq)]
pub(super) struct Layers {
    values: Table,
    /// What a variable, a flag or an option has set, with its name. The console cannot change those.
    fixed: BTreeMap<String, String>,
}

impl Layers {
    /// `setting` is `section.key`; `origin` is the variable, flag or option that gave it.
    pub(super) fn set(&mut self, setting: &str, value: Value, origin: &str) -> Result<()> {
        self.fix(setting, origin);
        self.try_set(setting, value).map_err(|refusal| refusal.at(origin))
    }

    /// A setting, or all of a section.
    pub(super) fn fix(&mut self, setting: &str, origin: &str) {
        let setting = key(setting);
        let name = setting.strip_suffix("_file").filter(|name| SECRETS.contains(name)).unwrap_or(&setting);
        let name = if name.split_once('.') == Some(("rooms", LOCAL_ROOM)) { "room" } else { name };
        self.fixed.insert(name.into(), origin.into());
    }

    pub(super) fn fixed_by(&self, setting: &str) -> Option<&str> {
        let covers =
            |name: &str| setting.strip_prefix(name).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'));
        self.fixed.iter().find(|(name, _)| covers(name)).map(|(_, origin)| origin.as_str())
    }

    /// A room is found however its name was written.
    pub(super) fn get(&self, path: &[String]) -> Option<&Value> {
        let (section, rest) = path.split_first()?;
        rest.iter().try_fold(self.values.get(section)?, |within, step| {
            within.as_table()?.iter().find(|(name, _)| key(name) == *step).map(|(_, value)| value)
        })
    }

    /// Sets or unsets one value, however deep, and leaves those beside it.
    pub(super) fn put(&mut self, path: &[String], value: Option<Value>) -> std::result::Result<(), Refusal> {
        let [section, name, inner @ ..] = path else { return Ok(()) };
        let old = self.values.get_mut(section).and_then(Value::as_table_mut).and_then(|keys| {
            let written = keys.keys().find(|written| key(written) == *name)?.clone();
            keys.remove(&written)
        });
        replaced(old, inner, value).map_or(Ok(()), |value| self.try_set(&format!("{section}.{name}"), value))
    }

    pub(super) fn data_dir(&self) -> Result<PathBuf> {
        self.values.get("data_dir").and_then(Value::as_str).map_or_else(super::usual_data_dir, |path| Ok(path.into()))
    }

    pub(super) fn try_set(&mut self, setting: &str, value: Value) -> std::result::Result<(), Refusal> {
        let setting = normal(setting);
        if any_text(&value, |text| text.contains(char::REPLACEMENT_CHARACTER))
            || setting.contains(char::REPLACEMENT_CHARACTER)
        {
            return Err(Refusal::new(&setting, "it is not UTF-8 text", "save it as UTF-8"));
        }
        if let Some(secret) = setting.strip_suffix("_file").filter(|name| SECRETS.contains(name))
            && let Value::String(path) = &value
        {
            let text = file::read_secret(Path::new(unquote(path)));
            return self.try_set(secret, text.map_err(|error| Refusal::new(&setting, error.what, error.help))?.into());
        }
        if let (Some(("rooms", LOCAL_ROOM)), Value::Table(keys)) = (setting.split_once('.'), &value) {
            return keys.iter().try_for_each(|(key, value)| {
                self.try_set(&format!("room.{key}"), value.clone()).map_err(|mut refusal| {
                    refusal.path = vec!["rooms".into(), LOCAL_ROOM.into(), key.clone()];
                    refusal
                })
            });
        }
        let is_secret = SECRETS.contains(&setting.as_str());
        value.as_str().filter(|_| is_secret).into_iter().for_each(|secret| secrets::register(unquote(secret)));
        // It would be looked up as a host, created as a folder or sent to Claude as a name.
        let is_misplaced = !is_secret && setting != "patterns" && any_text(&value, secrets::holds_a_token);
        let value = first_valid(&setting, value)?;
        if is_misplaced {
            let what = format!("`{setting}` holds what looks like a token or a key");
            return Err(Refusal::new(&setting, what, format!("move it to its own setting: {}", SECRETS.join(", "))));
        }
        insert(&mut self.values, &setting, value);
        Ok(())
    }

    pub(super) fn text(&self, setting: &str) -> Option<String> {
        let (section, key) = setting.split_once('.')?;
        self.values.get(section)?.get(key)?.as_str().map(String::from)
    }

    pub(super) fn secrets(&self) -> impl Iterator<Item = String> {
        SECRETS.iter().filter_map(|secret| self.text(secret))
    }

    pub(super) fn finish(self) -> Result<Config> {
        deserialize::config(self.values)
            .map_err(|error| Error::usage(error.to_string(), "see docs/reference/settings.md"))
    }
}

fn replaced(old: Option<Value>, path: &[String], value: Option<Value>) -> Option<Value> {
    let Some((step, rest)) = path.split_first() else { return value };
    let mut keys = old.as_ref().and_then(Value::as_table).cloned().unwrap_or_default();
    if let Some(inner) = replaced(keys.remove(step), rest, value) {
        keys.insert(step.clone(), inner);
    }
    Some(keys.into())
}

fn any_text(value: &Value, test: fn(&str) -> bool) -> bool {
    match value {
        Value::String(text) => test(text),
        Value::Array(items) => items.iter().any(|item| any_text(item, test)),
        Value::Table(keys) => keys.values().any(|value| any_text(value, test)),
        _ => false,
    }
}

/// The value as it is written, or else the first other reading of it that the setting can have.
fn first_valid(setting: &str, value: Value) -> std::result::Result<Value, Refusal> {
    let check = |value: Value| {
        let mut alone = Table::new();
        insert(&mut alone, setting, value.clone());
        match deserialize::config(alone) {
            Ok(_) => Ok(value),
            Err(error) => Err((value, error)),
        }
    };
    let Value::String(text) = &value else {
        return check(value).map_err(|(value, error)| Refusal::of(setting, &value, &error));
    };
    let text = unquote(text);
    let mut best = check(text.into());
    for reading in other_readings(text) {
        let Err((_, known)) = &best else { break };
        // A complaint about the value says more than one about its type.
        let is_about_type = |problem: &Problem| matches!(problem, Problem::WrongType { .. });
        match check(reading) {
            Err((_, error)) if is_about_type(error.inner()) || !is_about_type(known.inner()) => {}
            better => best = better,
        }
    }
    best.map_err(|(value, error)| Refusal::of(setting, &value, &error))
}

/// A name, however it is written.
pub(super) fn normal(name: &str) -> String {
    name.to_lowercase().replace('-', "_")
}

/// What else a text may mean, most literal first: variables and flags have no types, and people vary the case.
fn other_readings(text: &str) -> impl Iterator<Item = Value> {
    let lower = text.to_lowercase();
    let list = text.split(',').map(unquote).filter(|item| !item.is_empty()).map(Value::from).collect();
    let typed = text.parse().or_else(|_| lower.parse()).ok();
    [Some(lower.replace('_', "-").into()), typed, Some(Value::Array(list))].into_iter().flatten()
}

/// Env files and copy-and-paste leave spaces and quotes around a value.
pub(super) fn unquote(text: &str) -> &str {
    let text = text.trim();
    let inner = |(open, close): (char, char)| text.strip_prefix(open)?.strip_suffix(close);
    [('"', '"'), ('\'', '\''), ('“', '”'), ('‘', '’')].into_iter().find_map(inner).map_or(text, str::trim)
}

pub(super) fn insert(table: &mut Table, setting: &str, value: Value) {
    match setting.split_once('.') {
        None => drop(table.insert(setting.into(), value)),
        Some((section, key)) => {
            if let Value::Table(section) = table.entry(section).or_insert_with(|| Table::new().into()) {
                section.insert(key.into(), value);
            }
        }
    }
}
