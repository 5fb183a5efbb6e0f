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
    reply,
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
        self.check_meaning(command)
    }

    /// Whether a sentence can stand for this command.
    pub(crate) fn check_meaning(&self, command: &str) -> Result<()> {
        let request = Request { text: command, ..Request::default() };
        let works = |read: std::result::Result<Meaning, Rejection>| match read {
            Ok(Meaning::Say(ending, _)) => ending == Ending::Answered,
            Ok(_) | Err(Rejection::Unavailable { .. }) => true,
            Err(_) => false,
        };
        // "Turn on the lights" needs a room, so it is enough that it works in one.
        if self.in_each_room(command).any(works) {
            return Ok(());
        }
        let usual = "give a command that works without Claude; try it as a dry run first";
        let (why, help) = match self.rules(request) {
            Ok(Meaning::Control(_)) => ("it is a yes, no, stop or undo".into(), "give a command that stands alone"),
            _ if self.taught_command(command).is_some() => {
                ("it is a lesson itself".into(), "give the command that that lesson means")
            }
            _ if !self.is_english() => {
                ("they read only English".into(), "give the command in English, with the device's own name")
            }
            Ok(Meaning::Say(_, words)) => (words, usual),
            Ok(Meaning::Do { .. }) | Err(Rejection::NotUnderstood) => ("they do not understand it".into(), usual),
            Err(rejection @ Rejection::Ambiguous { .. }) => {
                (reply::rejection(&rejection, &self.hass.home()), "name one device, or its room")
            }
            Err(rejection) => (reply::rejection(&rejection, &self.hass.home()), usual),
        };
        Err(Error::usage(format!("the rules cannot carry out “{command}”: {why}"), help))
    }

    /// What the words mean from no room, and then from each.
    pub(crate) fn in_each_room(&self, text: &str) -> impl Iterator<Item = std::result::Result<Meaning, Rejection>> {
        let areas: Vec<_> = self.hass.home().layout.areas.keys().cloned().map(Some).collect();
        let areas = [None].into_iter().chain(areas);
        areas.map(move |area| self.command(Request { text, area: area.as_ref(), ..Request::default() }))
    }

    fn command(&self, request: Request) -> std::result::Result<Meaning, Rejection> {
        match self.pattern(request.text).map_or_else(|| self.rules(request), Ok) {
            Ok(Meaning::Control(_)) => Err(Rejection::NotUnderstood),
            read => read,
        }
    }
}
