//! Lays settings over one another, checking each as it comes so that an error can name where it was written.
//! An error never repeats a secret's value.

use std::path::Path;

use serde::Deserialize;
use toml::{Table, Value};

use super::{Config, file};
use crate::error::{Error, Result};

/// Settings that may also be given as `<name>_file`.
const SECRETS: [&str; 4] = ["home_assistant.token", "claude.api_key", "server.token", "wake.porcupine_key"];

#[derive(Default)]
pub(super) struct Layers(Table);

impl Layers {
    /// `setting` is `section.key`; `origin` is the line, variable or flag that gave it.
    pub(super) fn set(&mut self, setting: &str, value: Value, origin: &str) -> Result<()> {
        let setting = setting.to_lowercase().replace('-', "_");
        if let Some(secret) = setting.strip_suffix("_file").filter(|name| SECRETS.contains(name))
            && let Value::String(path) = &value
        {
            let text = file::read_text(Path::new(unquote(path)))
                .map_err(|error| Error::usage(format!("{origin}: {}", error.what), error.help))?;
            return self.set(secret, text.into(), origin);
        }
        let mut first_problem = None;
        for reading in readings(value) {
            let mut alone = Table::new();
            insert(&mut alone, &setting, reading.clone());
            match Config::deserialize(alone) {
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

    pub(super) fn finish(self) -> Result<Config> {
        Config::deserialize(self.0).map_err(|error| Error::usage(error.message(), "see docs/settings.md"))
    }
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

fn explain(setting: &str, origin: &str, problem: &str) -> Error {
    // serde lists the names in backticks: first the unknown one, then those it knows.
    if problem.starts_with("unknown field") {
        let mut names = problem.split('`').skip(1).step_by(2);
        let unknown = names.next().unwrap_or_default();
        let known: Vec<_> = names.collect();
        let nearest = known.iter().map(|name| (strsim::jaro_winkler(name, unknown), name));
        let help = match nearest.max_by(|a, b| a.0.total_cmp(&b.0)) {
            Some((likeness, name)) if likeness > 0.8 => format!("did you mean `{name}` in place of `{unknown}`?"),
            _ => format!("in place of `{unknown}`, use one of: {}", known.join(", ")),
        };
        return Error::usage(format!("{origin}: there is no setting `{setting}`"), help);
    }
    let problem =
        if SECRETS.contains(&setting) && problem.starts_with("invalid") { "it must be text" } else { problem };
    Error::usage(
        format!("{origin}: `{setting}` is not valid: {problem}"),
        "correct it; docs/settings.md lists each setting",
    )
}
