//! What a script says about itself: what it is for, and the values that it takes.
//! It is stored with the last synced copy, so every field must keep opening in later releases.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Script {
    /// Its own service, which keeps its name when the entity is renamed.
    pub(crate) service: String,
    pub(crate) description: String,
    pub(crate) fields: BTreeMap<String, Field>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Field {
    pub(crate) description: String,
    pub(crate) required: bool,
    pub(crate) multiple: bool,
    pub(crate) takes: Takes,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Takes {
    /// The field has no selector.
    Anything,
    Text,
    Number {
        min: Option<f64>,
        max: Option<f64>,
    },
    Boolean,
    Choice(Vec<String>),
    /// An entity of one of these domains, or of any if there are none.
    Entity(Vec<String>),
    Date,
    Time,
    /// Targets, actions, templates and whatever else could reach past the check.
    #[default]
    Nothing,
}
