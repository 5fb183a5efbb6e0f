//! What an entity's names say that it is. `language` works it out, once for each entity that is asked about.

use serde::Deserialize;

use super::AreaId;

#[derive(Debug, Clone)]
pub(crate) struct Nature {
    pub(crate) role: Role,
    /// The kinds that its name ends in, by their plural.
    pub(crate) named_as: Vec<&'static str>,
    /// Its area or, if it has none, the one that it is named after.
    pub(crate) room: Option<AreaId>,
    /// The stems of its name, less its place and words such as "plug".
    pub(crate) core: Vec<String>,
}

/// What an entity is to those who live with it, whichever domain it is in.
#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Role {
    Light,
    Ornament,
    Fan,
    Player,
    /// It has a job to do, which only a command that names it may interrupt.
    Appliance,
    /// An option or a status light of something else.
    Setting,
    /// A switch that is named only after its place, which mostly works the light there.
    WallSwitch,
    Unknown,
}
