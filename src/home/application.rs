//! A desktop application, as far as speaking of it goes. How it is started stays on the machine that has it.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Application {
    pub(crate) id: String,
    pub(crate) name: String,
    /// The user's own names for it.
    pub(crate) aliases: Vec<String>,
    /// What it is, as "Web Browser".
    pub(crate) kind: Option<String>,
}

/// A machine that offers applications: the bridge, or a node.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Desk {
    pub(crate) room: String,
    pub(crate) area: Option<String>,
    pub(crate) applications: Vec<Application>,
}
