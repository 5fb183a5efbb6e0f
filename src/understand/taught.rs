//! Sentences that the owner has taught. Each stands for a command, which is read afresh every time, in the
//! speaker's room. It never reaches Claude, and never stands for a yes.

use std::collections::HashMap;

use super::{Request, Understander};
use crate::{
    decide,
    error::{Error, Result},
    home::{Lesson, Teaches},
    language::{self, Meaning, Situation},
    plan::{Ending, Rejection},
};

impl Understander {
    /// What the sentence means, if it has been taught.
    pub(super) fn taught(&self, request: Request) -> Option<std::result::Result<Meaning, Rejection>> {
        Some(self.command(Request { text: &self.taught_command(request.text)?, ..request }))
    }

    pub(super) fn taught_command(&self, text: &str) -> Option<String> {
        let sentences = self.sentences.borrow();
        if sentences.is_empty() { None } else { sentences.get(&language::plain(text)).cloned() }
    }

    /// Puts these in the place of all earlier lessons.
    pub(crate) fn learn(&self, lessons: Vec<Lesson>) {
        let (mut sentences, mut names) = (HashMap::new(), Vec::new());
        for lesson in lessons {
            match lesson.teaches {
                Teaches::Means(command) => drop(sentences.insert(language::plain(&lesson.phrase), command)),
                _ => names.push(lesson),
            }
        }
        self.sentences.send_replace(sentences);
        self.hass.teach(names);
    }

    /// Yes, no, stop and undo must keep their meaning.
    pub(crate) fn could_be_taught(&self, text: &str) -> bool {
        !language::plain(text).is_empty()
            && !matches!(self.rules(Request { text, ..Request::default() }), Ok(Meaning::Control(_)))
    }

    /// The command that the rules guess a sentence to mean, in words that a lesson can take.
    pub(crate) fn guessed_command(&self, text: &str) -> Option<String> {
        let guess = |situation: &Situation| decide::guessed_command(text, situation);
        self.is_english().then(|| self.in_situation(Request::default(), guess))?
    }

    pub(crate) fn check_lesson(&self, phrase: &str, command: &str) -> Result<()> {
        if self.pattern(phrase).is_some() {
            return Err(Error::usage("a pattern in the settings has that sentence already", "change it there"));
        }
        // "Turn on the lights" needs a room, so it is enough that it works in one.
        let areas: Vec<_> = self.hass.home().layout.areas.keys().cloned().collect();
        let works = |area| match self.command(Request { text: command, area, ..Request::default() }) {
            Ok(Meaning::Say(ending, _)) => ending == Ending::Answered,
            Ok(_) | Err(Rejection::Unavailable { .. }) => true,
            Err(_) => false,
        };
        let unclear = || {
            let what = "the rules cannot carry out what it is to mean";
            Error::usage(what, "give a command that works without Claude; try it as a dry run first")
        };
        areas.iter().map(Some).chain([None]).any(works).then_some(()).ok_or_else(unclear)
    }

    fn command(&self, request: Request) -> std::result::Result<Meaning, Rejection> {
        match self.pattern(request.text).map_or_else(|| self.rules(request), Ok) {
            Ok(Meaning::Control(_)) => Err(Rejection::NotUnderstood),
            read => read,
        }
    }
}
