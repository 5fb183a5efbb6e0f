//! The settings that were changed in the console, kept in the data folder.
//! One counts until the settings file is given another value for it, so the later change wins. No fault in this file
//! may stop the bridge.

use std::{collections::BTreeMap, path::Path};

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::{file, layers::Layers, settable::Settable};
use crate::{
    error::{Error, Result},
    file_names::SETTINGS,
    files,
};

/// Well within what is read back.
const MOST_BYTES: usize = 500_000;

/// New values by the settings' names. Null takes a saved one back.
pub(crate) type Changes = BTreeMap<String, Value>;

#[derive(Clone, Default, PartialEq)]
pub(super) struct Saved(BTreeMap<String, Entry>);

#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Entry {
    value: Value,
    /// The digest of what the settings file said when this was saved, which may be a secret.
    replaces: Option<String>,
}

impl Saved {
    /// What can be used, and what is wrong with the rest.
    pub(super) fn read(folder: &Path) -> (Self, Vec<Error>) {
        let (path, mut saved, mut problems) = (folder.join(SETTINGS), Self::default(), Vec::new());
        let mut ignore = |why: &str| {
            let help = "check the console's Settings page, and save a change there; or delete the file";
            problems.push(Error::new(format!("what {} holds is not all in force: {why}", path.display()), help));
        };
        // The parser's own message may quote a secret.
        let entries = match file::read(&path).map(|bytes| bytes.map(|bytes| serde_json::from_slice(&bytes))) {
            Ok(None) => Changes::new(),
            Ok(Some(Ok(entries))) => entries,
            Ok(Some(Err(_))) => {
                ignore("it is damaged");
                Changes::new()
            }
            Err(error) => {
                ignore(&error.what);
                Changes::new()
            }
        };
        for (name, entry) in entries {
            let checked = Settable::named(&name).and_then(|own| own.put(&entry["value"], &mut Layers::default()));
            match (checked, serde_json::from_value(entry)) {
                (Ok(()), Ok(entry)) => drop(saved.0.insert(name, entry)),
                (Ok(()), Err(_)) => ignore(&format!("`{name}` is damaged")),
                (Err(error), _) => ignore(&error.what),
            }
        }
        (saved, problems)
    }

    pub(super) fn write(&self, folder: &Path) -> Result<()> {
        files::replace(&folder.join(SETTINGS), self.text().as_bytes())
    }

    fn text(&self) -> String {
        format!("{:#}\n", json!(self.0))
    }

    pub(super) fn forget(&mut self, name: &str) {
        self.0.remove(name);
    }

    /// Without what the settings file has overtaken. A secret from elsewhere never goes to an address from here.
    pub(super) fn current(&self, layers: &Layers) -> Self {
        let mut current = self.clone();
        for (own, entry) in self.entries() {
            // The environment hides what the file says.
            if layers.fixed_by(&own.name).is_none()
                && digest(&own, layers).is_some_and(|now| Some(now) != entry.replaces)
            {
                current.forget(&own.name);
            }
        }
        for (own, _) in self.entries() {
            if own.secret().is_some_and(|secret| !current.0.contains_key(secret)) {
                current.forget(&own.name);
            }
        }
        current
    }

    /// Returns the names of the settings that it gave a value.
    pub(super) fn lay_over(&self, layers: &mut Layers) -> Result<Vec<String>> {
        let (current, mut names) = (self.current(layers), Vec::new());
        for (own, entry) in current.entries() {
            if fixed_by(&own, layers).is_none() {
                own.put(&entry.value, layers)?;
                names.push(own.name);
            }
        }
        Ok(names)
    }

    /// All of the changes, or none.
    pub(super) fn changed(&self, changes: &Changes, layers: &Layers) -> Result<Self> {
        let mut saved = self.current(layers);
        for (name, value) in changes {
            let own = Settable::named(name)?;
            if let Some(origin) = fixed_by(&own, layers) {
                return Err(Error::usage(format!("`{name}` is set by {origin}"), "change or remove it there"));
            }
            if let Some(secret) = own.secret().filter(|secret| !changes.contains_key(*secret)) {
                return Err(needs_secret(name, secret));
            }
            if value.is_null() {
                saved.forget(name);
                continue;
            }
            own.put(value, &mut Layers::default())?;
            saved.0.insert(name.clone(), Entry { value: value.clone(), replaces: digest(&own, layers) });
        }
        for (own, _) in saved.entries() {
            if let Some(secret) = own.secret().filter(|secret| !saved.0.contains_key(*secret)) {
                return Err(needs_secret(&own.name, secret));
            }
        }
        if saved.text().len() > MOST_BYTES {
            return Err(Error::usage(
                "too many settings are saved",
                "take some back, or put them in the settings file",
            ));
        }
        Ok(saved)
    }

    fn entries(&self) -> impl Iterator<Item = (Settable, &Entry)> {
        self.0.iter().filter_map(|(name, entry)| Some((Settable::named(name).ok()?, entry)))
    }
}

/// What keeps the console from changing it. Whatever gives a secret also decides where that goes.
pub(super) fn fixed_by<'a>(own: &Settable, layers: &'a Layers) -> Option<&'a str> {
    layers.fixed_by(&own.name).or_else(|| layers.fixed_by(own.secret()?))
}

fn digest(own: &Settable, layers: &Layers) -> Option<String> {
    let value = json!(layers.get(&own.path)?).to_string();
    Some(Sha256::digest(value).iter().map(|byte| format!("{byte:02x}")).collect())
}

fn needs_secret(address: &str, secret: &str) -> Error {
    Error::usage(
        format!("`{address}` changes only together with `{secret}`"),
        "enter both, so that no secret goes to an address that it was not meant for",
    )
}
