//! What the stages of a turn share. Nothing here does I/O or holds audio samples.

mod event;
mod health;
mod record;
mod remote;
mod roster;

pub(crate) use event::{Event, Events};
pub(crate) use health::{Part, RoomState};
pub(crate) use record::{CallRecord, CallResult, Record, Tongue, UnderstoodBy, Usage};
pub(crate) use remote::RemoteRoom;

/// Where a turn comes from.
#[derive(Debug, Clone, Default)]
pub(crate) struct Context {
    /// The name of the area in which the speaker stands.
    pub(crate) area: Option<String>,
    /// Turns with the same name here can answer each other's questions.
    pub(crate) conversation: String,
    pub(crate) dry_run: bool,
    /// The name of the room whose microphone heard it.
    pub(crate) room: Option<String>,
    /// Home Assistant's id for the device that heard it, if that was one of its own.
    pub(crate) device: Option<String>,
    pub(crate) access: std::sync::Arc<crate::plan::Access>,
    /// Where `access` comes from, so that it can be read again when a delayed command is due.
    pub(crate) limits: crate::plan::Limits,
    /// The player that is meant where several fit.
    pub(crate) default_player: Option<crate::home::EntityId>,
    /// The turn's id, if it was given one beforehand. Such a context serves one turn only.
    pub(crate) id: Option<String>,
    /// Nobody is asking now: it was promised earlier, and is due.
    pub(crate) is_due: bool,
}

impl Context {
    pub(crate) fn area_in(&self, home: &crate::home::Home) -> Option<crate::home::AreaId> {
        home.area_named(self.area.as_ref()?)
    }
}
