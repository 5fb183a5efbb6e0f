//! The language in which the bridge speaks: its own English, or a translated phrase book.

use std::{collections::HashMap, sync::Arc, time::Duration};

use super::{foreign::Foreign, phrasebook::TIMER_DONE};
use crate::{
    home::Home,
    plan::{Outcome, Rejection, Timer, Unconfirmed},
};

#[derive(Debug, Clone, Default)]
pub(crate) struct Wording(Option<Arc<HashMap<String, String>>>);

impl Wording {
    pub(crate) fn translated(book: HashMap<String, String>) -> Self {
        Self(Some(book.into()))
    }

    pub(crate) fn outcome(&self, outcome: &Outcome, home: &Home) -> String {
        self.foreign(home).map_or_else(|| super::outcome(outcome, home, &home.now()), |words| words.outcome(outcome))
    }

    pub(crate) fn confirmation(&self, plan: &Unconfirmed, home: &Home) -> String {
        self.foreign(home).map_or_else(|| super::confirmation(plan, home), |words| words.confirmation(plan))
    }

    pub(crate) fn rejection(&self, rejection: &Rejection, home: &Home) -> String {
        self.foreign(home).map_or_else(|| super::rejection(rejection, home), |words| words.rejection(rejection))
    }

    pub(crate) fn timer_finished(&self, timer: &Timer, late: Option<Duration>) -> String {
        match (&self.0, &timer.name) {
            (None, _) => super::timer_finished(timer, late),
            (_, Some(name)) => format!("{name}: {}", self.fixed(TIMER_DONE)),
            (_, None) => self.fixed(TIMER_DONE).into(),
        }
    }

    /// Text that is not in the phrase book stays as it is.
    pub(crate) fn fixed<'a>(&'a self, english: &'a str) -> &'a str {
        self.0.as_ref().and_then(|book| book.get(english)).map_or(english, String::as_str)
    }

    fn foreign<'a>(&'a self, home: &'a Home) -> Option<Foreign<'a>> {
        self.0.as_deref().map(|book| Foreign { book, home })
    }
}
