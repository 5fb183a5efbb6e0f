//! What a script says about itself: what it is for, and the values that it takes.
//! It is stored with the last synced copy, so every field must keep opening in later releases.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Script {
    /// Its own service, which keeps its name when the entity is renamed.
    pub service: String,
    pub description: String,
    pub fields: BTreeMap<String, Field>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Field {
    pub description: String,
    pub required: bool,
    pub multiple: bool,
    pub takes: Takes,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Takes {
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
