//! A step about a desktop application. It names one that a machine has offered, and never holds a command line.

use serde::{Deserialize, Serialize};

use super::{Ending, Rejection};
use crate::home::Home;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct AppStep {
    pub verb: AppVerb,
    /// The room whose machine has it.
    pub room: String,
    pub id: String,
    pub name: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum AppVerb {
    Open,
    Close,
    Check,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum AppSeen {
    Opened,
    /// Its command ended well, and left nothing that can be watched.
    Started,
    Closed,
    /// These two are how it was found, and left.
    Running,
    NotRunning,
    Failed,
    /// Its machine did not answer.
    Unknown,
}

impl AppStep {
    pub(super) fn check(&self, home: &Home) -> Result<(), Rejection> {
        let mut offered = home.desks.iter().filter(|desk| desk.room == self.room).flat_map(|desk| &desk.applications);
        offered
            .any(|app| app.id == self.id)
            .then_some(())
            .ok_or(Rejection::Because("That application is not there now."))
    }

    pub(super) fn ending(&self, seen: AppSeen) -> Ending {
        match (self.verb, seen) {
            (_, AppSeen::Failed) | (AppVerb::Check, AppSeen::Unknown) => Ending::Failed,
            (_, AppSeen::Unknown) => Ending::Timeout,
            (AppVerb::Check, _) => Ending::Answered,
            _ => Ending::Done,
        }
    }
}
