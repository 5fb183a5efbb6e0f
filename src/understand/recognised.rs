//! What comes of Home Assistant's recognition: the user's own sentences in any language, and outside English, the
//! parsing itself. Only the user's own are ever handed over.

use super::{Inquiry, Mode, Request, Understander, Understanding, tidy};
use crate::{
    hass::Recognised,
    language::{Intent, Meaning},
    plan::{Ending, Rejection},
    turn::UnderstoodBy,
};

type Reading = Result<Meaning, Rejection>;

impl Understander {
    /// Whether Home Assistant has these words as a sentence of the user's own, or does not say.
    pub(crate) async fn may_be_own(&self, request: Request<'_>) -> bool {
        self.recogniser.recognise(request.text, request.area).await.may_be_own()
    }

    /// As `may_be_own`, for Whisper's thread.
    pub(crate) fn blocking_may_be_own(&self, request: Request) -> bool {
        self.recogniser.blocking_may_be_own(request.text, request.area)
    }

    /// The opposite of `may_be_own`, for a pause, at which a slow answer is not waited for.
    pub(crate) async fn is_soon_ruled_out_as_own(&self, request: Request<'_>) -> bool {
        self.recogniser.is_soon_ruled_out_as_own(request.text, request.area).await
    }

    /// The meaning of an English sentence, if it is the user's own. `by_rules` is what it would mean otherwise.
    pub(super) async fn own(&self, request: Request<'_>, by_rules: &Reading) -> Option<Reading> {
        let is_control = matches!(by_rules, Ok(Meaning::Control(_)));
        if request.answering && is_control {
            return None;
        }
        match self.recogniser.recognise(request.text, request.area).await {
            Recognised::Own(by) => Some(Ok(Meaning::handing_over(self.recogniser.hand_over(request.text, by)))),
            Recognised::Extended(intent) => Some(self.read(&intent, request).await),
            // "Stop" must work whatever else does not.
            Recognised::Unknown if !is_control => Some(unanswered()),
            Recognised::BuiltIn(_) | Recognised::Nothing | Recognised::Unknown => None,
        }
    }

    pub(super) async fn understand_foreign(&self, request: Request<'_>, inquiry: &mut Inquiry) -> Understanding {
        let by_rules = self.rules(request, false);
        let is_control = matches!(by_rules, Ok(Meaning::Control(_)));
        let (text, recognised) = match is_control && request.answering {
            true => Default::default(),
            false => self.recognise_any_spelling(request).await,
        };
        let (is_own, reading) = match recognised {
            Recognised::Own(by) => (true, Some(Ok(Meaning::handing_over(self.recogniser.hand_over(&text, by))))),
            Recognised::Extended(intent) => (true, Some(self.read(&intent, request).await)),
            Recognised::BuiltIn(intent) => {
                (false, Some(self.read_built_in(intent, request).await).filter(|read| !is_control || read.is_ok()))
            }
            Recognised::Unknown if !is_control => (true, Some(unanswered())),
            Recognised::Nothing | Recognised::Unknown => (false, None),
        };
        let is_certain = reading.as_ref().is_some_and(|read| !read.as_ref().is_err_and(Rejection::is_doubt));
        let settled = is_own || (is_certain && self.mode != Mode::ClaudeFirst && !request.answers_claude);
        if settled || !self.is_for_claude(request, &by_rules) {
            self.learn_wording(inquiry).await;
        } else if let Some(understanding) = self.consult(request, inquiry).await {
            return understanding;
        }
        match (reading, by_rules) {
            (Some(reading), _) => (UnderstoodBy::HomeAssistant, reading),
            // The rules' own words are English.
            (None, Ok(Meaning::Say(..))) => (UnderstoodBy::Rules, Err(Rejection::NotUnderstood)),
            (None, by_rules) => (UnderstoodBy::Rules, by_rules),
        }
    }

    /// With the spelling that was recognised.
    pub(super) async fn recognise_any_spelling(&self, Request { text, area, .. }: Request<'_>) -> (String, Recognised) {
        let spellings = tidy::spellings(text, self.translator.language.pack(), &self.hass.home());
        let mut best = (text.to_owned(), self.recogniser.recognise(text, area).await);
        for (at, spelling) in spellings.into_iter().enumerate() {
            // A wildcard may have swallowed what was only misspelt, so the tidiest spelling is tried even after a match.
            let is_open = matches!((&best.1, at), (Recognised::Nothing, _) | (Recognised::BuiltIn(_), 0));
            if is_open && spelling != text {
                match self.recogniser.recognise(&spelling, area).await {
                    Recognised::Nothing => {}
                    recognised => best = (spelling, recognised),
                }
            }
        }
        best
    }

    /// Home Assistant ignores a question mark, and lets a negation through in a wildcard.
    async fn read_built_in(&self, intent: Intent, request: Request<'_>) -> Reading {
        let language = &self.translator.language;
        let names: Vec<_> = ["name", "area", "floor"].iter().filter_map(|slot| intent.text(slot)).collect();
        // An announcement is the speaker's words, whatever they are.
        let quoted = [names.as_slice(), intent.text("message").as_slice()].concat();
        match () {
            () if intent.changes_nothing() => self.read(&intent, request).await,
            () if language.is_negated(request.text, &quoted) => Err(Rejection::NotUnderstood),
            () if language.is_bare_question(request.text, &names) => self.read(&intent.as_question(), request).await,
            () => self.read(&intent, request).await,
        }
    }

    async fn read(&self, intent: &Intent, request: Request<'_>) -> Reading {
        let later = match intent.delayed_words() {
            Some(words) => match self.recogniser.recognise(words, request.area).await {
                Recognised::BuiltIn(later) | Recognised::Extended(later) => Some(later),
                Recognised::Own(_) | Recognised::Nothing | Recognised::Unknown => None,
            },
            None => None,
        };
        self.in_situation(request, |situation| intent.read(later.as_ref(), situation))
    }
}

fn unanswered() -> Reading {
    Ok(Meaning::Say(Ending::Failed, "Home Assistant is not answering, so I did nothing.".into()))
}
