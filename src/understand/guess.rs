//! Understanding words that may not be the whole sentence. They never reach Claude, and no near miss is accepted.

use super::{Mode, Request, Understander};
use crate::{
    home::Home,
    language::{self, Meaning, Situation},
    plan::Rejection,
};

impl Understander {
    /// What the rules make of the words in `home`, unless the sentence is for someone else to read.
    pub(crate) fn guess(&self, request: Request, home: &Home) -> Option<Result<Meaning, Rejection>> {
        let Request { text, area, focus, chosen, .. } = request;
        let claude_is_first =
            (self.mode == Mode::ClaudeFirst && self.claude().is_some()) || !self.translator.language.is_english();
        let for_the_rules = !claude_is_first && !self.has_pattern(text);
        for_the_rules.then(|| language::read(text, &Situation { home, area, now: &home.now(), focus, chosen }))
    }
}
