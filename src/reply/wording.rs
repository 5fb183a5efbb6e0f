//! The language in which the bridge speaks: its own English, a translated phrase book, or none.

use std::{collections::HashMap, sync::Arc, time::Duration};

use super::{foreign::Foreign, phrasebook::TIMER_DONE};
use crate::{
    home::Home,
    plan::{Outcome, Plan, Rejection, StepOutcome, Timer, Unconfirmed},
};

#[derive(Debug, Clone, Default)]
pub(crate) enum Wording {
    #[default]
    English,
    Translated(Arc<HashMap<String, String>>),
    /// The language has no phrase book. Replies are written in English, and not spoken.
    Missing,
}

impl Wording {
    pub(crate) fn translated(book: HashMap<String, String>) -> Self {
        Self::Translated(book.into())
    }

    pub(crate) fn is_missing(&self) -> bool {
        matches!(self, Self::Missing)
    }

    pub(crate) fn outcome(&self, outcome: &Outcome, home: &Home) -> String {
        match (&outcome.steps[..], self.foreign(home)) {
            // The user's own reply is left exactly as it is, even if it is empty.
            ([StepOutcome::HandedOver { reply: Some(reply), .. }], _) => reply.clone(),
            (_, Some(words)) => words.outcome(outcome),
            (_, None) => super::outcome(outcome, home, &home.now()),
        }
    }

    pub(crate) fn confirmation(&self, plan: &Unconfirmed, home: &Home) -> String {
        self.foreign(home).map_or_else(|| super::confirmation(plan, home), |words| words.confirmation(plan))
    }

    pub(crate) fn rejection(&self, rejection: &Rejection, home: &Home) -> String {
        self.foreign(home).map_or_else(|| super::rejection(rejection, home), |words| words.rejection(rejection))
    }

    /// Empty if there are no words for it.
    pub(crate) fn timer_finished(&self, timer: &Timer, late: Option<Duration>) -> String {
        match (self, &timer.name) {
            (Self::English, _) => super::timer_finished(timer, late),
            (Self::Missing, name) => name.clone().unwrap_or_default(),
            (_, Some(name)) => format!("{name}: {}", self.fixed(TIMER_DONE)),
            (_, None) => self.fixed(TIMER_DONE).into(),
        }
    }

    /// That a delayed command was not carried out, where the English excuse will not do. Empty if there are no words.
    pub(crate) fn missed(&self, plan: &Plan, home: &Home) -> String {
        self.foreign(home).map(|words| words.missed(plan)).unwrap_or_default()
    }

    /// Text that is not in the phrase book stays as it is.
    pub(crate) fn fixed<'a>(&'a self, english: &'a str) -> &'a str {
        self.translation(english).unwrap_or(english)
    }

    pub(crate) fn translation<'a>(&'a self, english: &'a str) -> Option<&'a str> {
        match self {
            Self::English => Some(english),
            Self::Translated(book) => book.get(english).map(String::as_str),
            Self::Missing => None,
        }
    }

    fn foreign<'a>(&'a self, home: &'a Home) -> Option<Foreign<'a>> {
        if let Self::Translated(book) = self { Some(Foreign { book, home }) } else { None }
    }
}
