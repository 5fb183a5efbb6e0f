//! A desktop application, as far as speaking of it goes. How it is started stays on the machine that has it.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Application {
    pub id: String,
    pub name: String,
    /// The user's own names for it.
    pub aliases: Vec<String>,
    /// What it is, as "Web Browser".
    pub kind: Option<String>,
}

/// A machine that offers applications: the bridge, or a node.
#[derive(Debug, Clone, PartialEq)]
pub struct Desk {
    pub room: String,
    pub area: Option<String>,
    pub applications: Vec<Application>,
}
