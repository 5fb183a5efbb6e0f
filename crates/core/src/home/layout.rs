//! What Home Assistant's registries say: the part of the home that REST cannot read.
//! It is stored as the last synced copy, so every field must keep opening in later releases.

use std::{collections::BTreeMap, sync::Arc};

use serde::{Deserialize, Serialize};

use super::{EntityId, Lesson, Script};

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(from = "String", into = "String")]
pub struct AreaId(Arc<str>);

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
pub struct Layout {
    pub floors: BTreeMap<String, Floor>,
    pub areas: BTreeMap<AreaId, Area>,
    pub entries: BTreeMap<EntityId, Entry>,
    /// The area of each device that has one.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub devices: BTreeMap<String, AreaId>,
    /// The MAC address of each device that is a bridge's room.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub room_devices: BTreeMap<String, String>,
    /// What each scene, script and automation did when it was last read, and the automations that each helper starts.
    pub contents: BTreeMap<EntityId, Vec<Touch>>,
    /// The automations that a change to an ordinary device sets off, for the devices that were last asked about.
    #[serde(skip)]
    pub reactions: BTreeMap<EntityId, Vec<Reaction>>,
    /// The sentence triggers of each automation that has been read.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub sentences: BTreeMap<EntityId, Vec<String>>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub scripts: BTreeMap<EntityId, Script>,
    /// The lessons whose names are among the aliases.
    #[serde(skip)]
    pub taught: Vec<Lesson>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Floor {
    pub name: String,
    pub aliases: Vec<String>,
    pub level: Option<i64>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Area {
    pub name: String,
    pub aliases: Vec<String>,
    pub floor_id: Option<String>,
    pub temperature_entity_id: Option<EntityId>,
    pub humidity_entity_id: Option<EntityId>,
    /// One of its devices, by which Home Assistant can be told that a speaker stands here.
    #[serde(skip)]
    pub device: Option<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Entry {
    pub aliases: Vec<String>,
    pub area: Option<AreaId>,
    pub device: Option<String>,
    pub exposed: bool,
    /// Home Assistant files it under configuration or diagnostics.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub has_category: bool,
    /// The cover or lock that this relay is shown as.
    pub wrapped_as: Option<EntityId>,
    /// Its own, its device's and its area's.
    #[serde(skip)]
    pub labels: Vec<String>,
    /// Its integration, for the domains in which that tells what it can do.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub platform: Option<String>,
}

/// One thing that a scene or script does. `None` is a part that cannot be seen, such as a template.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Touch {
    pub service: Option<String>,
    pub entity: Option<EntityId>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Reaction {
    pub automation: EntityId,
    /// `Some(true)` if only turning the device on sets it off, and `Some(false)` if only turning it off does.
    pub when_on: Option<bool>,
}

impl Touch {
    /// It may do anything to anything.
    pub const UNSEEN: Self = Self { service: None, entity: None };

    pub fn new(service: &str, entity: EntityId) -> Self {
        Self { service: Some(service.into()), entity: Some(entity) }
    }
}

impl Layout {
    /// An older reading may show what is reached, but never that nothing else is.
    pub fn doubt(&mut self, id: &EntityId) {
        if let Some(touches) = self.contents.get_mut(id).filter(|touches| !touches.contains(&Touch::UNSEEN)) {
            touches.push(Touch::UNSEEN);
        }
    }
}
