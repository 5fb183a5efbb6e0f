//! The language in which the bridge speaks: its own English, a translated phrase book, or none.

use std::sync::Arc;

use super::{Phrasebook, foreign::Foreign};
use crate::{
    home::Home,
    phrase::Phrase,
    plan::{Outcome, Rejection, StepOutcome, Unconfirmed},
};

#[derive(Debug, Clone, Default)]
pub enum Wording {
    #[default]
    English,
    Translated(Arc<Phrasebook>),
    /// The language has no phrase book. Replies are written in English, and spoken only where a chime will not do.
    Missing,
}

impl Wording {
    pub fn translated(book: Phrasebook) -> Self {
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

    pub(super) fn hoped_for(&self, outcome: &Outcome, home: &Home) -> String {
        self.foreign(home).map_or_else(|| super::hoped_for(outcome, home, &home.now()), |words| words.outcome(outcome))
    }

    pub fn confirmation(&self, plan: &Unconfirmed, home: &Home) -> String {
        self.foreign(home).map_or_else(|| super::confirmation(plan, home), |words| words.confirmation(plan))
    }

    /// What follows a confirmation. `phrase` is the answer to ask for, where a bare yes will not do.
    pub fn how_to_answer(&self, phrase: Option<&str>) -> Option<String> {
        match (phrase, self) {
            (Some(phrase), _) => Some(self.fixed(Phrase::SayPhrase).replace("{value}", phrase)),
            (None, Self::Translated(_)) => Some(self.fixed(Phrase::SayYes).into()),
            (None, _) => None,
        }
    }

    pub fn rejection(&self, rejection: &Rejection, home: &Home) -> String {
        self.foreign(home).map_or_else(|| super::rejection(rejection, home), |words| words.rejection(rejection))
    }

    /// In English, if the language has no phrase book.
    pub fn fixed(&self, phrase: Phrase) -> &str {
        match self {
            Self::Translated(book) => book.get(&phrase).map_or(phrase.english(), String::as_str),
            Self::English | Self::Missing => phrase.english(),
        }
    }

    pub(super) fn foreign<'a>(&'a self, home: &'a Home) -> Option<Foreign<'a>> {
        if let Self::Translated(book) = self { Some(Foreign { book, home }) } else { None }
    }
}
