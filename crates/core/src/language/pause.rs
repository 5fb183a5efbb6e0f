//! What the words on either side of a pause say about each other: whether more must follow, and what the rest does
//! to a command that has already run. Words are only set aside as chatter when they cannot belong to that command.

use super::{
    english::{self, CLOSERS, OPENERS, Phrases},
    parse::{
        sentence::{quote, trim},
        tag::Tag,
    },
};
use crate::home::{
    Home,
    words::{self, Word},
};

const DANGLING: Phrases = Phrases(
    "to, the, a, an, my, our, and, or, but, then, in, at, for, by, of, from, with, into, if, unless, when, except, \
     um, uh, er, erm, no, not, sorry, actually, i mean, wait, set, turn, switch, make, put, can you, could you",
);
const NEED_A_PARTICLE: Phrases = Phrases("turn, switch");
const PARTICLES: Phrases = Phrases("on, off, up, down, out, to");
const ADDING: Phrases = Phrases("and, also, then, plus");
const TAKING_BACK: Phrases = Phrases(
    "no, nope, stop, wait, oops, sorry, actually, cancel, cancel that, cancel it, undo, undo that, undo it, never mind, \
     nevermind, forget it, forget that, scratch that, dont, do not, dont do that, leave it, not now, just kidding",
);
/// Wherever they stand, they may be about the command.
const DOUBTING: Phrases = Phrases(
    "never mind, nevermind, scratch that, forget it, forget that, cancel, undo, i mean, i meant, instead, just kidding, \
     said, says, asked",
);
const QUALIFYING: Phrases = Phrases(
    "when, whenever, once, if, unless, as, after, before, until, till, while, provided, tomorrow, tonight, later, \
     this morning, this afternoon, this evening, every, next, near, behind, under, over, above, beside, only, was, \
     would, means, sounds, doesnt, didnt, wont",
);
const NEW_SENTENCE: Phrases = Phrases(
    "i, im, ive, ill, you, youre, we, were, he, hes, she, shes, they, theyre, its, it is, it was, thats, that is, \
     that was, this is, theres, there is, what, whats, how, why, who, where, did, do you, are you, have you, thanks, \
     thank you, good, great, yes, yeah, bye, come, look, wow",
);
/// The rest of a name is never this long.
const LONG_REMARK: usize = 6;

/// What came after a command.
#[derive(Debug, PartialEq)]
pub enum Continuation {
    Nothing,
    /// "No", "never mind".
    TakesBack,
    /// These words ask for more, and leave the command as it is.
    Adds(String),
    /// These words are a sentence of their own.
    Apart(String),
    MayChange,
}

/// Whether the text stops where no sentence can: "set the lights to", "turn the fan".
pub fn trails_off(text: &str) -> bool {
    let all = words::split(text);
    let bare = OPENERS.strip_all(&all);
    let lacks_a_part = NEED_A_PARTICLE
        .strip(bare)
        .is_some_and(|rest| PARTICLES.spans(rest) || (rest.len() <= 4 && !PARTICLES.within(rest)));
    lacks_a_part || dangles(text)
}

/// Whether the last word cannot end a sentence.
pub fn dangles(text: &str) -> bool {
    let words = words::split(text);
    DANGLING.strip_end(&words).is_some() && CLOSERS.strip_end(&words).is_none()
}

/// Whether a device's name may be about to follow, as after "turn on the kitchen".
pub fn names_only_a_place(text: &str, home: &Home) -> bool {
    let words = words::split(text);
    let ends_in_place = (words.len().saturating_sub(3)..words.len())
        .any(|at| home.names.place(&words::key(&quote(text, &words[at..]))).is_some());
    ends_in_place && words.iter().all(|word| english::kind_named(&word.text).is_none())
}

/// `whole` is the utterance that began with `command`, heard again.
pub fn continuation(command: &str, whole: &str, home: &Home) -> Continuation {
    let all = words::split(whole);
    let Some(rest) = after(trim(&words::split(command)), OPENERS.strip_all(&all)) else {
        return Continuation::MayChange;
    };
    let (rest, said) = (CLOSERS.strip_all(rest), trim(CLOSERS.strip_all(rest)));
    if said.is_empty() && !TAKING_BACK.within(rest) {
        Continuation::Nothing
    } else if TAKING_BACK.spans(said) || TAKING_BACK.spans(rest) {
        Continuation::TakesBack
    } else if DOUBTING.within(rest) || TAKING_BACK.strip(rest).or(TAKING_BACK.strip(said)).is_some() {
        Continuation::MayChange
    } else if adds(said) {
        Continuation::Adds(quote(whole, said))
    } else if stands_apart(said, home) {
        Continuation::Apart(quote(whole, said))
    } else {
        Continuation::MayChange
    }
}

/// What follows `start`, which may be heard with other articles and plurals the second time.
fn after<'a>(start: &[Word], mut words: &'a [Word]) -> Option<&'a [Word]> {
    for expected in english::ARTICLES.remove_from(start) {
        let (word, rest) = english::ARTICLES.strip_all(words).split_first()?;
        words = (word.stem() == expected.stem()).then_some(rest)?;
    }
    Some(words)
}

/// A verb alone may be the end of a name, as "light" and "lock" are.
fn adds(words: &[Word]) -> bool {
    let orders = matches!(english::senses(words).next(), Some((Tag::Verb(_), _))) && words.len() >= 3;
    let more = ADDING.strip(words).or(orders.then_some(words));
    more.is_some_and(|more| QUALIFYING.strip(more).is_none() && !TAKING_BACK.within(more))
}

fn stands_apart(words: &[Word], home: &Home) -> bool {
    let bare = english::ARTICLES.strip_all(words);
    let names = |word: &Word| {
        word.number().is_some() || home.names.has_word(&word.stem()) || english::kind_named(&word.text).is_some()
    };
    let qualifies = QUALIFYING.strip(words).is_some() || bare.first().is_some_and(names);
    let grammatical = english::senses(bare).next().is_some();
    NEW_SENTENCE.strip(words).is_some() || (!qualifies && !grammatical && words.len() >= LONG_REMARK)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::home::fixture;

    #[test]
    fn a_sentence_cannot_stop_just_anywhere() {
        for text in ["Set the lights to...", "Turn off", "could you turn the fan", "lights on, and", "lights on, no"] {
            assert!(trails_off(text), "{text}");
        }
        for text in ["Turn the fan off.", "lights on", "pause", "turn it to 5", "dim the lamp, could you", ""] {
            assert!(!trails_off(text), "{text}");
        }
    }

    #[test]
    fn a_room_may_be_the_start_of_a_name() {
        let check = |text| names_only_a_place(text, &fixture::home());
        assert!(check("Turn on the living room."));
        assert!(!check("turn on the lights in the living room") && !check("turn it off"));
    }

    #[test]
    fn only_words_that_cannot_belong_to_the_command_leave_it_alone() {
        let home = fixture::home();
        let check = |rests: &str, expected: &str| {
            for rest in rests.split('|') {
                let continuation =
                    continuation("Turn on the light, please.", &format!("Okay, turn on lights. {rest}"), &home);
                assert!(format!("{continuation:?}").starts_with(expected), "{rest}: {continuation:?}");
            }
        };
        check("|Please.|Um.|thank you", "Nothing");
        check("No.|no wait|Actually, never mind.|please don't|stop", "TakesBack");
        check("And make it cosy.|please, and make it cosy|lock the door|turn it off", "Adds(\"");
        check("What a day.|I'm so hungry|police have closed two roads since noon", "Apart");
        check("in the attic|when I get home|no, the attic|disco ball|she said|tomorrow|fifty|at dusk", "MayChange");
        check("and only if it is dark|the one next to the old piano|what I meant was the fan", "MayChange");
        assert_eq!(continuation("turn on the light", "turn on the lighthouse", &home), Continuation::MayChange);
    }
}
