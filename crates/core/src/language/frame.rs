//! What one clause of a command asks for, with no words left in it but the description of its target.
//! The parser makes it, and grounding turns it into calls.

use std::time::Duration;

use super::{
    ground::operate::Operation,
    parse::{
        description::Phrase,
        tag::{Property, Verb},
    },
};

#[derive(Debug, Clone)]
pub(crate) struct Frame {
    pub(crate) operation: Operation,
    pub(crate) phrase: Phrase,
    pub(crate) verb: Option<Verb>,
    /// The property that was named, as in "the fan speed".
    pub(crate) property: Option<Property>,
    /// The operation is the remedy for "it's too dark".
    pub(crate) complaint: bool,
    /// "that are on"
    pub(crate) in_state: Option<&'static str>,
    /// "in occupied rooms"
    pub(crate) occupied: Option<bool>,
    pub(crate) delay: Option<Duration>,
    pub(crate) span: Option<Duration>,
    /// Its one value is a number with no unit and no property.
    pub(crate) has_bare_number: bool,
    /// "in there"
    pub(crate) there: bool,
    /// "that lamp", "those lights"
    pub(crate) points: bool,
    /// The mode of an alarm panel that was named: `away`, `night`, `vacation` or `home`.
    pub(crate) arming: Option<&'static str>,
}
