//! Says why a setting was refused, and what to write in its place. It never repeats the setting's value.

use toml::{Table, Value};

use super::{
    deserialize::{self, Problem},
    layers::{SECRETS, insert, normal},
};
use crate::error::Error;

/// A refused setting, whose origin the caller knows.
pub(super) struct Refusal {
    /// The keys and indices that lead to the fault, from the top of the settings.
    pub(super) path: Vec<String>,
    pub(super) what: String,
    help: String,
}

impl Refusal {
    pub(super) fn new(setting: &str, what: impl Into<String>, help: impl Into<String>) -> Self {
        Self { path: setting.splitn(2, '.').map(String::from).collect(), what: what.into(), help: help.into() }
    }

    pub(super) fn of(setting: &str, value: &Value, error: &serde_path_to_error::Error<Problem>) -> Self {
        let invalid = |why: &str| {
            let help = "correct it; docs/reference/settings.md lists each setting";
            Self::new(setting, format!("`{setting}` is not valid: {why}"), help)
        };
        let refusal = match error.inner() {
            Problem::UnknownKey { key, known } => unknown(setting, key, known),
            Problem::WrongType { .. } if SECRETS.contains(&setting) => invalid("it must be text"),
            // A type's own message may quote the value.
            problem => invalid(&match value.as_str() {
                Some(text) => problem.to_string().replace(&format!("{text:?}"), "…"),
                None => problem.to_string(),
            }),
        };
        let path = error.path().iter().map(|segment| match segment {
            serde_path_to_error::Segment::Seq { index } => index.to_string(),
            key => key.to_string(),
        });
        Self { path: path.collect(), ..refusal }
    }

    /// `origin` is the line, variable or flag that gave the setting.
    pub(super) fn at(self, origin: &str) -> Error {
        Error::usage(format!("{origin}: {}", self.what), self.help)
    }
}

fn unknown(setting: &str, key: &str, known: &[&str]) -> Refusal {
    let nearest = known.iter().map(|name| (strsim::jaro_winkler(name, &normal(key)), name));
    let homes = if setting.rsplit('.').next() == Some(key) { sections_with(key) } else { Vec::new() };
    let help = match nearest.max_by(|a, b| a.0.total_cmp(&b.0)) {
        _ if !homes.is_empty() => format!("`{key}` belongs under [{}]", homes.join("] or [")),
        Some((likeness, name)) if likeness > 0.8 => format!("did you mean `{name}` in place of `{key}`?"),
        _ => format!("in place of `{key}`, use one of: {}", known.join(", ")),
    };
    let inner = if setting.split('.').any(|part| part == key) { String::new() } else { format!(".{key}") };
    Refusal::new(setting, format!("there is no setting `{setting}{inner}`"), help)
}

fn sections_with(key: &str) -> Vec<&'static str> {
    let has_key = |section: &&str| keys_beside(&format!("{section}.?")).contains(&key);
    keys_beside("?").iter().copied().filter(has_key).collect()
}

/// serde gives the keys that a table knows only when it meets one that it does not.
fn keys_beside(stranger: &str) -> &'static [&'static str] {
    let mut table = Table::new();
    insert(&mut table, stranger, true.into());
    match deserialize::config(table).map_err(serde_path_to_error::Error::into_inner) {
        Err(Problem::UnknownKey { known, .. }) => known,
        _ => &[],
    }
}
