//! The `[apps]` settings. Nothing is offered until they say so.

use std::collections::BTreeMap;

use serde::Deserialize;

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Settings {
    pub(super) enabled: bool,
    /// Another name, and the application's own name or id.
    pub(super) aliases: BTreeMap<String, String>,
    /// A name, and the program with its arguments.
    pub(super) commands: BTreeMap<String, Vec<String>>,
    pub(super) only: Filter,
    pub(super) except: Filter,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Filter {
    pub(super) categories: Vec<String>,
    pub(super) keywords: Vec<String>,
    pub(super) names: Vec<String>,
}

impl Filter {
    pub(super) fn is_empty(&self) -> bool {
        self.categories.is_empty() && self.keywords.is_empty() && self.names.is_empty()
    }
}
