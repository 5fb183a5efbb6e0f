//! Who is asked what a sentence means, and in what order. This is the only place that says so.
//!
//! 1. The user's patterns and taught sentences.
//! 2. The user's own sentences in Home Assistant.
//! 3. The rules in English, and Home Assistant's built-in sentences in any other language, if they are certain.
//!    With `claude-first`, only yes, no, stop and undo end here.
//! 4. Claude, or a plan of its own that was cached.
//! 5. The best that step 3 had: a near miss, a guess to ask about, or why it cannot be done.

use super::{Inquiry, Mode, Request, Understander, recognised::ByHomeAssistant};
use crate::{
    claude::Claude,
    decide,
    language::{self, Meaning, Reading},
    plan::Rejection,
    turn::UnderstoodBy,
};

pub(crate) struct Understanding {
    pub(crate) by: UnderstoodBy,
    pub(crate) reading: Reading,
}

/// What is made of a sentence in the house.
pub(crate) struct Local {
    pub(crate) understanding: Understanding,
    is_own: bool,
    is_control: bool,
    pub(super) has_free_words: bool,
}

impl Understanding {
    /// For a reader that gives one meaning and no others.
    pub(crate) fn of(by: UnderstoodBy, meaning: Result<Meaning, Rejection>) -> Self {
        Self { by, reading: Reading { meaning, cost: 0.0, is_guess: false } }
    }

    fn is_control(&self) -> bool {
        decide::is_certain(&self.reading) && matches!(self.reading.meaning, Ok(Meaning::Control(_)))
    }
}

impl Understander {
    pub(crate) async fn understand(&self, request: Request<'_>, inquiry: &mut Inquiry) -> Understanding {
        if let Some(meaning) = self.pattern(request.text).map(Ok).or_else(|| self.taught(request)) {
            return Understanding::of(UnderstoodBy::Pattern, meaning);
        }
        let Local { understanding: local, is_own, is_control, .. } = self.locally(request).await;
        if is_own || !self.is_for_claude(request, &local, is_control) {
            self.learn_wording(inquiry).await;
            return local;
        }
        self.consult(request, inquiry).await.unwrap_or(local)
    }

    /// Steps 2 and 3.
    pub(crate) async fn locally(&self, request: Request<'_>) -> Local {
        let by_rules = self.by_rules(request);
        let is_control = by_rules.is_control();
        let recognised = self.by_home_assistant(request, is_control).await;
        // Home Assistant may take "what is on the list" for an item to add.
        if let Some(meaning) = self.list_question(request).filter(|_| !recognised.as_ref().is_some_and(|by| by.is_own))
        {
            let understanding = Understanding::of(UnderstoodBy::Rules, meaning);
            return Local { understanding, is_own: false, is_control, has_free_words: false };
        }
        match recognised {
            Some(ByHomeAssistant { meaning, is_own, has_free_words }) => {
                let understanding = Understanding::of(UnderstoodBy::HomeAssistant, meaning);
                Local { understanding, is_own, is_control, has_free_words }
            }
            None => Local { understanding: by_rules, is_own: false, is_control, has_free_words: false },
        }
    }

    /// Whether a certain reading by the rules would stand, unless Home Assistant has the words as the user's own.
    pub(crate) fn rules_come_first(&self, text: &str) -> bool {
        self.is_english() && !self.has_pattern(text) && !(self.mode == Mode::ClaudeFirst && self.claude().is_some())
    }

    /// Whether the sentence would leave the house, as far as can be told without Home Assistant.
    pub(crate) fn would_send(&self, request: Request) -> bool {
        self.claude().is_some() && !self.has_pattern(request.text) && {
            let by_rules = self.by_rules(request);
            self.is_for_claude(request, &by_rules, by_rules.is_control())
        }
    }

    /// Opens a connection to Claude if the words so far would go there. Outside English only the turn can tell.
    pub(crate) fn warm_claude_for(&self, request: Request) {
        let is_needed = self.is_english() && self.would_send(request);
        self.claude().filter(|_| is_needed).into_iter().for_each(Claude::warm);
    }

    fn is_for_claude(&self, request: Request, local: &Understanding, is_control: bool) -> bool {
        let is_in_own_language =
            self.is_english() || local.by == UnderstoodBy::HomeAssistant || self.list_question(request).is_some();
        let is_settled = is_in_own_language && decide::is_certain(&local.reading) && self.mode != Mode::ClaudeFirst;
        // Yes, no, stop, undo and the answer to "which one?" are about the conversation, which only the bridge holds.
        let is_about_conversation = is_control || !request.chosen.is_empty();
        request.answers_claude || !(is_settled || is_about_conversation)
    }

    pub(crate) fn by_rules(&self, request: Request) -> Understanding {
        if self.is_english() {
            let readings = self.in_situation(request, |situation| language::readings(request.text, situation));
            return Understanding { by: UnderstoodBy::Rules, reading: decide::choose(readings) };
        }
        let meaning = match self.rules(request) {
            // The rules' own words are English.
            Ok(Meaning::Say(..)) => Err(Rejection::NotUnderstood),
            meaning => meaning,
        };
        Understanding::of(UnderstoodBy::Rules, meaning)
    }
}
