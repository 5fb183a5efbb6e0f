//! The language in which the bridge speaks: its own English, a translated phrase book, or none.

use std::{collections::HashMap, sync::Arc};

use super::{
    foreign::Foreign,
    phrasebook::{SAY_PHRASE, SAY_YES},
};
use crate::{
    home::Home,
    plan::{Outcome, Rejection, StepOutcome, Unconfirmed},
};

#[derive(Debug, Clone, Default)]
pub enum Wording {
    #[default]
    English,
    Translated(Arc<HashMap<String, String>>),
    /// The language has no phrase book. Replies are written in English, and spoken only where a chime will not do.
    Missing,
}

impl Wording {
    pub fn translated(book: HashMap<String, String>) -> Self {
        Self::Translated(book.into())
    }

    pub fn is_missing(&self) -> bool {
        matches!(self, Self::Missing)
    }

    pub fn outcome(&self, outcome: &Outcome, home: &Home) -> String {
        match (&outcome.steps[..], self.foreign(home)) {
            // The user's own reply is left exactly as it is, even if it is empty.
            ([StepOutcome::HandedOver { reply: Some(reply), .. }], _) => reply.clone(),
            (_, Some(words)) => words.outcome(outcome),
            (_, None) => super::outcome(outcome, home, &home.now()),
        }
    }

    pub fn confirmation(&self, plan: &Unconfirmed, home: &Home) -> String {
        self.foreign(home).map_or_else(|| super::confirmation(plan, home), |words| words.confirmation(plan))
    }

    /// What follows a confirmation. `phrase` is the answer to ask for, where a bare yes will not do.
    pub fn how_to_answer(&self, phrase: Option<&str>) -> Option<String> {
        match (phrase, self) {
            (Some(phrase), _) => Some(self.fixed(SAY_PHRASE).replace("{value}", phrase)),
            (None, Self::Translated(_)) => Some(self.fixed(SAY_YES).into()),
            (None, _) => None,
        }
    }

    pub fn rejection(&self, rejection: &Rejection, home: &Home) -> String {
        self.foreign(home).map_or_else(|| super::rejection(rejection, home), |words| words.rejection(rejection))
    }

    /// Text that is not in the phrase book stays as it is.
    pub fn fixed<'a>(&'a self, english: &'a str) -> &'a str {
        self.translation(english).unwrap_or(english)
    }

    pub fn translation<'a>(&'a self, english: &'a str) -> Option<&'a str> {
        match self {
            Self::English => Some(english),
            Self::Translated(book) => book.get(english).map(String::as_str),
            Self::Missing => None,
        }
    }

    pub(super) fn foreign<'a>(&'a self, home: &'a Home) -> Option<Foreign<'a>> {
        if let Self::Translated(book) = self { Some(Foreign { book, home }) } else { None }
    }
}
