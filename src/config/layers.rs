//! Lays settings over one another, checking each as it comes so that an error can name where it was written.
//! An error never repeats a secret's value.

use std::path::Path;

use serde::Deserialize;
use toml::{Table, Value};

use super::{Config, file};
use crate::{
    error::{Error, Result},
    secrets,
};

/// Settings that may also be given as `<name>_file`.
const SECRETS: [&str; 5] =
    ["home_assistant.token", "claude.api_key", "server.token", "node.token", "wake.porcupine_key"];

pub(super) const NO_SUCH_SETTING: &str = "there is no setting";

#[derive(Default)]
pub(super) struct Layers(Table);

impl Layers {
    /// `setting` is `section.key`; `origin` is the line, variable or flag that gave it.
    pub(super) fn set(&mut self, setting: &str, value: Value, origin: &str) -> Result<()> {
        let setting = normal(setting);
        if let Some(secret) = setting.strip_suffix("_file").filter(|name| SECRETS.contains(name))
            && let Value::String(path) = &value
        {
            let text = file::read_secret(Path::new(unquote(path)))
                .map_err(|error| Error::usage(format!("{origin}: {}", error.what), error.help))?;
            return self.set(secret, text.into(), origin);
        }
        if let (Some(("rooms", crate::room::LOCAL_ROOM)), Value::Table(keys)) = (setting.split_once('.'), &value) {
            return keys.iter().try_for_each(|(key, value)| self.set(&format!("room.{key}"), value.clone(), origin));
        }
        let is_secret = SECRETS.contains(&setting.as_str());
        value.as_str().filter(|_| is_secret).into_iter().for_each(|secret| secrets::register(unquote(secret)));
        // It would be looked up as a host, created as a folder or sent to Claude as a name.
        let is_misplaced = !is_secret && setting != "patterns" && holds_a_token(&value);
        let mut first_problem = None;
        for reading in readings(value) {
            let mut alone = Table::new();
            insert(&mut alone, &setting, reading.clone());
            match Config::deserialize(alone) {
                Ok(_) if is_misplaced => {
                    let what = format!("{origin}: `{setting}` holds what looks like a token or a key");
                    return Err(Error::usage(what, format!("move it to its own setting: {}", SECRETS.join(", "))));
                }
                Ok(_) => {
                    insert(&mut self.0, &setting, reading);
                    return Ok(());
                }
                // A complaint about the value says more than one about its type.
                Err(error) if first_problem.as_ref().is_none_or(|p: &String| p.starts_with("invalid type")) => {
                    if first_problem.is_none() || !error.message().starts_with("invalid type") {
                        first_problem = Some(error.message().to_owned());
                    }
                }
                Err(_) => {}
            }
        }
        Err(explain(&setting, origin, &first_problem.unwrap_or_default()))
    }

    pub(super) fn text(&self, setting: &str) -> Option<String> {
        let (section, key) = setting.split_once('.')?;
        self.0.get(section)?.get(key)?.as_str().map(String::from)
    }

    pub(super) fn secrets(&self) -> impl Iterator<Item = String> {
        SECRETS.iter().filter_map(|secret| self.text(secret))
    }

    pub(super) fn finish(self) -> Result<Config> {
        Config::deserialize(self.0).map_err(|error| Error::usage(error.message(), "see docs/reference/settings.md"))
    }
}

fn holds_a_token(value: &Value) -> bool {
    match value {
        Value::String(text) => secrets::holds_a_token(text),
        Value::Array(items) => items.iter().any(holds_a_token),
        Value::Table(keys) => keys.values().any(holds_a_token),
        _ => false,
    }
}

/// serde quotes a value that it cannot use, and any value may be a secret that was put on the wrong line.
fn without_value(problem: &str) -> String {
    let lead = ["invalid type", "invalid value", "unknown variant"].into_iter().find(|lead| problem.starts_with(lead));
    match lead.zip(problem.rsplit_once(", expected ")) {
        Some((_, (_, expected))) => format!("expected {expected}"),
        None => problem.split(": \"").next().unwrap_or_default().into(),
    }
}

/// A name, however it is written.
pub(super) fn normal(name: &str) -> String {
    name.to_lowercase().replace('-', "_")
}

/// What a written value may mean, most literal first: variables and flags have no types, and people vary the case.
fn readings(value: Value) -> Vec<Value> {
    let Value::String(text) = &value else { return vec![value] };
    let text = unquote(text);
    let lower = text.to_lowercase();
    let list = text.split(',').map(unquote).filter(|item| !item.is_empty()).map(Value::from).collect();
    let typed = text.parse().or_else(|_| lower.parse()).ok();
    [Some(text.into()), Some(lower.replace('_', "-").into()), typed, Some(Value::Array(list))]
        .into_iter()
        .flatten()
        .collect()
}

/// Env files and copy-and-paste leave spaces and quotes around a value.
pub(super) fn unquote(text: &str) -> &str {
    let text = text.trim();
    let inner = |(open, close): (char, char)| text.strip_prefix(open)?.strip_suffix(close);
    [('"', '"'), ('\'', '\''), ('“', '”'), ('‘', '’')].into_iter().find_map(inner).map_or(text, str::trim)
}

fn insert(table: &mut Table, setting: &str, value: Value) {
    match setting.split_once('.') {
        None => drop(table.insert(setting.into(), value)),
        Some((section, key)) => {
            if let Value::Table(section) = table.entry(section).or_insert_with(|| Table::new().into()) {
                section.insert(key.into(), value);
            }
        }
    }
}

/// The sections that have this key. serde lists the names that it knows when it meets one that it does not.
fn sections_with(key: &str) -> Vec<String> {
    let known = |stranger: &str| {
        let mut table = Table::new();
        insert(&mut table, stranger, true.into());
        let problem = Config::deserialize(table).err().map(|error| error.message().to_owned()).unwrap_or_default();
        let names = problem.split('`').skip(3).step_by(2).filter(|_| problem.starts_with("unknown field"));
        names.map(String::from).collect::<Vec<_>>()
    };
    let has_key = |section: &String| known(&format!("{section}.?")).iter().any(|name| name == key);
    known("?").into_iter().filter(has_key).collect()
}

fn explain(setting: &str, origin: &str, problem: &str) -> Error {
    // serde lists the names in backticks: first the unknown one, then those it knows.
    if problem.starts_with("unknown field") {
        let mut names = problem.split('`').skip(1).step_by(2);
        let unknown = names.next().unwrap_or_default();
        let known: Vec<_> = names.collect();
        let nearest = known.iter().map(|name| (strsim::jaro_winkler(name, &normal(unknown)), name));
        let homes = if setting.rsplit('.').next() == Some(unknown) { sections_with(unknown) } else { Vec::new() };
        let help = match nearest.max_by(|a, b| a.0.total_cmp(&b.0)) {
            _ if !homes.is_empty() => format!("`{unknown}` belongs under [{}]", homes.join("] or [")),
            Some((likeness, name)) if likeness > 0.8 => format!("did you mean `{name}` in place of `{unknown}`?"),
            _ => format!("in place of `{unknown}`, use one of: {}", known.join(", ")),
        };
        let inner = if setting.split('.').any(|part| part == unknown) { String::new() } else { format!(".{unknown}") };
        return Error::usage(format!("{origin}: {NO_SUCH_SETTING} `{setting}{inner}`"), help);
    }
    let is_text_wanted = SECRETS.contains(&setting) && problem.starts_with("invalid");
    let problem = if is_text_wanted { "it must be text".into() } else { without_value(problem) };
    Error::usage(
        format!("{origin}: `{setting}` is not valid: {problem}"),
        "correct it; docs/reference/settings.md lists each setting",
    )
}
