//! Why a sentence changes nothing. `reply` turns each reason into words that name the problem.

use super::Ending;
use crate::{
    home::{AreaId, EntityId},
    phrase::Phrase,
};

#[derive(Debug, Clone, PartialEq)]
pub enum Rejection {
    NotUnderstood,
    /// A device or room that this home does not have.
    UnknownName {
        heard: String,
    },
    /// The kind of device and the room both make sense, but there is none there.
    NoneThere {
        kind: String,
        area: Option<AreaId>,
    },
    Ambiguous {
        choices: Vec<EntityId>,
    },
    Missing(Missing),
    NotExposed {
        entity: EntityId,
    },
    Unavailable {
        entity: EntityId,
    },
    /// `ability` completes "it can't …".
    Unsupported {
        entity: EntityId,
        ability: String,
    },
    /// As above, but the device is of another kind altogether, so something else may have been meant.
    WrongKind {
        entity: EntityId,
        ability: &'static str,
    },
    OutOfRange {
        entity: EntityId,
        min: f64,
        max: f64,
        unit: &'static str,
    },
    NotAllowed {
        what: String,
    },
    SeveralOpenings,
    TooLarge,
    /// A wait that is zero, past, or more than a week away.
    BadTime,
    /// A reason that every language has a phrase for.
    Fixed(Phrase),
    /// A sentence that says why, for reasons that arise in one place only.
    Because(&'static str),
    /// The sentence is clear, but beyond the rules. It says what they cannot do, and Claude may do better.
    OutOfScope(&'static str),
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Missing {
    Length,
    Time,
    Value,
    Colour,
    Message,
    Item,
    EventTitle,
    EventHour,
}

impl Rejection {
    /// Whether another reading of the sentence, or a cleverer reader, might do better.
    pub fn is_doubt(&self) -> bool {
        matches!(
            self,
            Self::NotUnderstood
                | Self::UnknownName { .. }
                | Self::NoneThere { .. }
                | Self::WrongKind { .. }
                | Self::Missing(_)
                | Self::OutOfScope(_)
        )
    }

    pub fn ending(&self) -> Ending {
        match self {
            Self::NotUnderstood | Self::UnknownName { .. } | Self::NoneThere { .. } | Self::OutOfScope(_) => {
                Ending::NotUnderstood
            }
            Self::Ambiguous { .. } | Self::Missing(_) => Ending::Clarify,
            Self::Fixed(Phrase::NotFound) => Ending::NotUnderstood,
            Self::Unavailable { .. } | Self::Fixed(Phrase::NotAnswering) => Ending::Failed,
            _ => Ending::Refused,
        }
    }
}
