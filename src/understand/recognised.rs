//! What comes of Home Assistant's recognition: the user's own sentences in any language, and outside English, the
//! parsing itself. Only the user's own are ever handed over.

use super::{Request, Understander, tidy};
use crate::{
    hass::Recognised,
    language::{Intent, Meaning},
    phrase::Phrase,
    plan::Rejection,
};

type Reading = Result<Meaning, Rejection>;

pub(super) struct ByHomeAssistant {
    pub(super) meaning: Reading,
    /// It is a sentence of the user's own, or Home Assistant did not say. Nobody else may then read it.
    pub(super) is_own: bool,
    pub(super) has_free_words: bool,
}

impl Understander {
    /// Whether Home Assistant has these words as a sentence of the user's own, or does not say.
    pub(crate) async fn may_be_own(&self, request: Request<'_>) -> bool {
        self.recogniser.recognise(request.text, request.area).await.may_be_own()
    }

    /// The opposite of `may_be_own`, for a pause, at which a slow answer is not waited for.
    pub(crate) async fn is_soon_ruled_out_as_own(&self, request: Request<'_>) -> bool {
        self.recogniser.is_soon_ruled_out_as_own(request.text, request.area).await
    }

    /// In English only the user's own sentences count. `is_control` says that the words are a yes, no, stop or undo.
    pub(super) async fn by_home_assistant(&self, request: Request<'_>, is_control: bool) -> Option<ByHomeAssistant> {
        if request.answering && is_control {
            return None;
        }
        let (text, recognised) = match self.is_english() {
            true => (request.text.into(), self.recogniser.recognise(request.text, request.area).await),
            false => self.recognise_any_spelling(request).await,
        };
        let own = |meaning| Some(ByHomeAssistant { meaning, is_own: true, has_free_words: false });
        match recognised {
            Recognised::Own(by) => own(Ok(Meaning::handing_over(self.recogniser.hand_over(&text, by)))),
            Recognised::Extended(intent) => own(self.read(&intent, request).await),
            Recognised::BuiltIn(intent) if !self.is_english() => {
                let has_free_words = intent.has_free_words();
                let meaning = self.read_built_in(intent, request).await;
                (!is_control || meaning.is_ok()).then_some(ByHomeAssistant { meaning, is_own: false, has_free_words })
            }
            // "Stop" must work whatever else does not.
            Recognised::Unknown if !is_control => own(unanswered()),
            Recognised::BuiltIn(_) | Recognised::Nothing | Recognised::Unknown => None,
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
    Err(Rejection::Fixed(Phrase::NotAnswering))
}
