//! What Home Assistant's registries say: the part of the home that REST cannot read.
//! It is stored as the last synced copy, so every field must keep opening in later releases.

use std::{collections::BTreeMap, sync::Arc};

use serde::{Deserialize, Serialize};

use super::{EntityId, Lesson, Script};

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(from = "String", into = "String")]
pub(crate) struct AreaId(Arc<str>);

impl<T: AsRef<str>> From<T> for AreaId {
    fn from(id: T) -> Self {
        Self(id.as_ref().into())
    }
}

impl From<AreaId> for String {
    fn from(id: AreaId) -> Self {
        id.0.as_ref().into()
    }
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Layout {
    pub(crate) floors: BTreeMap<String, Floor>,
    pub(crate) areas: BTreeMap<AreaId, Area>,
    pub(crate) entries: BTreeMap<EntityId, Entry>,
    /// The area of each device that has one.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) devices: BTreeMap<String, AreaId>,
    /// What each scene, script and automation did when it was last read, and the automations that each helper starts.
    pub(crate) contents: BTreeMap<EntityId, Vec<Touch>>,
    /// The sentence triggers of each automation that has been read.
    #[serde(skip)]
    pub(crate) sentences: BTreeMap<EntityId, Vec<String>>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) scripts: BTreeMap<EntityId, Script>,
    /// The lessons whose names are among the aliases.
    #[serde(skip)]
    pub(crate) taught: Vec<Lesson>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Floor {
    pub(crate) name: String,
    pub(crate) aliases: Vec<String>,
    pub(crate) level: Option<i64>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Area {
    pub(crate) name: String,
    pub(crate) aliases: Vec<String>,
    pub(crate) floor_id: Option<String>,
    pub(crate) temperature_entity_id: Option<EntityId>,
    pub(crate) humidity_entity_id: Option<EntityId>,
    /// One of its devices, by which Home Assistant can be told that a speaker stands here.
    #[serde(skip)]
    pub(crate) device: Option<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Entry {
    pub(crate) aliases: Vec<String>,
    pub(crate) area: Option<AreaId>,
    pub(crate) device: Option<String>,
    pub(crate) exposed: bool,
    /// The cover or lock that this relay is shown as.
    pub(crate) wrapped_as: Option<EntityId>,
    /// Its own, its device's and its area's.
    #[serde(skip)]
    pub(crate) labels: Vec<String>,
    /// Its integration, for the domains in which that tells what it can do.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) platform: Option<String>,
}

/// One thing that a scene or script does. `None` is a part that cannot be seen, such as a template.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Touch {
    pub(crate) service: Option<String>,
    pub(crate) entity: Option<EntityId>,
}

impl Touch {
    /// It may do anything to anything.
    pub(crate) const UNSEEN: Self = Self { service: None, entity: None };

    pub(crate) fn new(service: &str, entity: EntityId) -> Self {
        Self { service: Some(service.into()), entity: Some(entity) }
    }
}

impl Layout {
    /// An older reading may show what is reached, but never that nothing else is.
    pub(crate) fn doubt(&mut self, id: &EntityId) {
        if let Some(touches) = self.contents.get_mut(id).filter(|touches| !touches.contains(&Touch::UNSEEN)) {
            touches.push(Touch::UNSEEN);
        }
    }
}
