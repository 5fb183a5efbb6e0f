//! What spoken words are while a yes is awaited: a yes, a no, clearly another command, or unclear.
//! It mends no word and asks no Claude. "Okay" and "sure" are no yes here, since any talk is full of them.

use super::{Language, Request, Understander};
use crate::{
    hass::Recognised,
    home::words::{self, letters},
    language::{Control, Meaning},
    plan::Rejection,
};

/// Anything shorter may be a misheard answer, as "next please" is of "yes please".
const SHORTEST_COMMAND_WORDS: usize = 3;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Answer {
    Yes,
    No,
}

impl Understander {
    pub(crate) fn is_english(&self) -> bool {
        self.translator.language.is_english()
    }

    pub(crate) fn language_code(&self) -> &str {
        &self.translator.language.0
    }

    pub(crate) fn confirming_phrase(&self) -> &'static str {
        self.translator.language.confirming_phrase()
    }

    /// `None` if it is neither.
    pub(crate) fn spoken_answer(&self, text: &str, begins_with_clear_yes: bool) -> Option<Answer> {
        let read = self.rules(Request { text, ..Request::default() });
        answer(text, &read, begins_with_clear_yes, &self.translator.language)
    }

    pub(crate) fn begins_like_a_yes(&self, text: &str) -> bool {
        let first = text.split_whitespace().next().unwrap_or_default();
        matches!(self.rules(Request { text: first, ..Request::default() }), Ok(Meaning::Control(Control::Yes)))
    }

    /// Whether the words, just as they stand, are a command that is understood in the house.
    pub(crate) async fn is_command(&self, request: Request<'_>) -> bool {
        let read = self.rules(request);
        if request.text.split_whitespace().count() < SHORTEST_COMMAND_WORDS || matches!(read, Ok(Meaning::Control(_))) {
            return false;
        }
        if self.has_pattern(request.text) || matches!(read, Ok(Meaning::Do { .. }) | Err(Rejection::Ambiguous { .. })) {
            return true;
        }
        match self.recognise_any_spelling(request).await.1 {
            Recognised::Own(_) | Recognised::Extended(_) => true,
            Recognised::BuiltIn(_) => !self.is_english(),
            Recognised::Nothing | Recognised::Unknown => false,
        }
    }
}

fn answer(text: &str, read: &Result<Meaning, Rejection>, is_clear: bool, language: &Language) -> Option<Answer> {
    let begins_with_yes = words::split(text).first().is_some_and(|word| word.text == "yes");
    match read {
        _ if is_phrase(text, language.confirming_phrase()) => Some(Answer::Yes),
        Ok(Meaning::Control(Control::Yes)) => (is_clear && begins_with_yes).then_some(Answer::Yes),
        Ok(Meaning::Control(_)) => Some(Answer::No),
        _ => None,
    }
}

/// Its yes must be exact. After that an engine may misspell one letter, which is too little to hold a denial.
fn is_phrase(text: &str, phrase: &str) -> bool {
    let (said, yes) = (letters(text), phrase.split([',', '，', '、', '،']).next().unwrap_or(phrase));
    said.starts_with(&letters(yes)) && strsim::levenshtein(&said, &letters(phrase)) <= 1
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::language::{self, Situation};

    #[track_caller]
    fn check(text: &str, is_clear: bool, expected: Option<Answer>) {
        let home = crate::home::fixture::home();
        let situation = Situation { home: &home, area: None, now: &home.now(), focus: &[], chosen: &[] };
        assert_eq!(answer(text, &language::read(text, &situation), is_clear, &Language::default()), expected, "{text}");
    }

    #[test]
    fn a_bare_yes_needs_its_sound_and_the_phrase_does_not() {
        for text in ["Yes.", "Yes, please.", "Yes, unlock it."] {
            check(text, true, Some(Answer::Yes));
            check(text, false, None);
        }
        check("Yes, I confirm.", false, Some(Answer::Yes));
        check("No, thanks.", false, Some(Answer::No));
        check("Yes, but wait.", true, Some(Answer::No));
        check("Stop!", false, Some(Answer::No));
    }

    #[test]
    fn talk_that_holds_a_yes_is_none() {
        let talk = "Okay.|Sure.|Yeah.|Of course.|Yes, and then we left.|Yesterday.|Yes, I can't confirm.|";
        talk.split('|').for_each(|text| check(text, true, None));
    }

    #[test]
    fn a_phrase_may_be_misspelt_but_not_denied() {
        for text in ["sí lo confirmó", "Si, lo confimo."] {
            assert!(is_phrase(text, "Sí, lo confirmo"), "{text}");
        }
        for text in ["No lo confirmo.", "Ni lo confirmo.", "Sí, no lo confirmo.", "Lo confirmo.", "Sí.", ""] {
            assert!(!is_phrase(text, "Sí, lo confirmo"), "{text}");
        }
        assert!(is_phrase("是的,我確認。", "是的，我确认") && !is_phrase("是的，我不确认", "是的，我确认"));
    }
}
