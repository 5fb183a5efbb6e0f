//! The grammar's English, as data. Phrases are written as `words::split` gives them: lower case, no apostrophes,
//! numbers in digits.

mod frames;
mod lexicon;

pub(crate) use super::ground::kinds::{Kind, kind_at, kind_named};
use crate::home::words::Word;
pub(crate) use frames::{HOUSEHOLD, PARTS, QUALIFIERS};
pub(crate) use lexicon::{is_known, senses};

/// Phrases, separated by commas.
#[derive(Clone, Copy)]
pub(crate) struct Phrases(pub(crate) &'static str);

impl Phrases {
    pub(crate) fn iter(self) -> impl Iterator<Item = &'static str> {
        self.0.split(',').map(str::trim_ascii)
    }

    pub(crate) fn has(self, word: &str) -> bool {
        self.iter().any(|phrase| phrase == word)
    }

    /// The lengths of the phrases with which `words` start.
    fn lengths(self, words: &[Word]) -> impl Iterator<Item = usize> {
        let first = words.first().map_or("\0", |word| &word.text);
        self.iter().filter(move |phrase| phrase.starts_with(first)).filter_map(|phrase| {
            phrase.split(' ').try_fold(0, |at, part| (words.get(at)?.text == part).then_some(at + 1))
        })
    }

    /// What follows the longest phrase with which `words` start.
    pub(crate) fn strip(self, words: &[Word]) -> Option<&[Word]> {
        Some(&words[self.lengths(words).max()?..])
    }

    pub(crate) fn strip_all(self, mut words: &[Word]) -> &[Word] {
        while let Some(rest) = self.strip(words) {
            words = rest;
        }
        words
    }

    /// What precedes the longest phrase with which `words` end.
    pub(crate) fn strip_end(self, words: &[Word]) -> Option<&[Word]> {
        (words.len().saturating_sub(6)..words.len()).find(|&at| self.is(&words[at..])).map(|at| &words[..at])
    }

    pub(crate) fn is(self, words: &[Word]) -> bool {
        self.lengths(words).any(|length| length == words.len())
    }

    /// Whether `words` are one or more of the phrases, and nothing else.
    pub(crate) fn spans(self, words: &[Word]) -> bool {
        !words.is_empty() && self.strip_all(words).is_empty()
    }

    /// Each place where a phrase stands, as what precedes it and what follows it.
    pub(crate) fn splits(self, words: &[Word]) -> impl DoubleEndedIterator<Item = (&[Word], &[Word])> {
        (0..words.len()).filter_map(move |at| Some((&words[..at], self.strip(&words[at..])?)))
    }

    pub(crate) fn within(self, words: &[Word]) -> bool {
        self.splits(words).next().is_some()
    }

    pub(crate) fn remove_from(self, mut words: &[Word]) -> Vec<Word> {
        let mut kept = Vec::new();
        while let [word, rest @ ..] = self.strip_all(words) {
            kept.push(word.clone());
            words = rest;
        }
        kept
    }
}

/// Ways to begin that add nothing: greetings, names of assistants, politeness.
pub(crate) const OPENERS: Phrases = Phrases(
    "please, kindly, ugh, oi, ah, right then, brr, phew, hey, hi, hello, ok, okay, oh, um, uh, er, erm, hmm, so, well, alright, all right, yo, excuse me, \
     just, now, actually, quick, quickly, alexa, jarvis, mycroft, nabu, siri, olly, google, hey computer, assistant, \
     home assistant, can you, could you, would you, will you, can u, wont you, why dont you, would you mind, would you be so kind as to, be so kind as to, \
     do you mind, do you think you could, is it possible to, would it be possible to, are you able to, \
     i want you to, i need you to, id like you to, i would like you to, i want to, i need to, id like to, \
     i would like to, i wanna, go ahead and, be a dear and, do me a favor and, do me a favour and, help me, \
     help me to, try to, lets, let us, can we, could we, dont forget to, do not forget to, remember to, \
     be sure to, time to, its time to, it is time to, possibly, maybe, i was wondering if you could, \
     i wonder if you could, it would be great if you could, itd be great if you could, you can, you may",
);
pub(crate) const CLOSERS: Phrases = Phrases(
    "please, thanks, thank you, thank you very much, cheers, for me, for us, will you, would you, can you, could you, \
     if you can, if you could, if you would, if you please, if you dont mind, if possible, ok, okay, mate, buddy, dear, love, darling, \
     alexa, jarvis, nabu, siri, olly",
);
pub(crate) const QUESTION_OPENERS: Phrases = Phrases(
    "tell me, tell us, tell me about, let me know, do you know, i want to know, id like to know, i would like to know, \
     know, check, check on, find out, see, i wonder, im wondering, i was wondering, show me, list, read, read me, read out",
);
pub(crate) const QUESTION_STARTS: Phrases = Phrases(
    "is, are, am, was, were, isnt, arent, what, whats, which, who, whos, whose, where, wheres, when is, when does, \
     when will, when did, whens, why, how, hows, did, didnt, does, doesnt, do i, do we, do you, do they, do the lights, \
     do any, has, hasnt, have i, have we, have you, have any, should, shall, will, would, can, could, may, might, status, any, anything, anyone, anybody",
);
/// They start like questions, but ask for a thing.
pub(crate) const WISHES: Phrases = Phrases(
    "see that, see to it that, may we have, can i have, could i have, may i have, can i get, could i get, would like",
);

/// They turn a statement into a question.
pub(crate) const QUESTION_TAGS: Phrases =
    Phrases("isnt it, is it, arent they, are they, didnt i, did i, didnt you, did you, havent i");

pub(crate) const YES: Phrases = Phrases(
    "yes, yeah, yep, yup, sure, ok, okay, confirm, confirmed, i confirm, correct, affirmative, absolutely, of course, \
     certainly, definitely, go ahead, go on, do it, please do, thats right, im sure, i am sure, i do",
);
pub(crate) const NO: Phrases = Phrases(
    "no, nope, nah, negative, never mind, nevermind, forget it, forget about it, cancel, abort, dont, do not, \
     dont do it, dont do that, dont bother, nothing, not now, leave it, wait, no way, thats all, false alarm, ignore that",
);
pub(crate) const STOP: Phrases =
    Phrases("stop, stop it, stop that, enough, thats enough, be quiet, quiet, shut up, hush");
pub(crate) const STOP_RINGING: Phrases = Phrases(
    "stop, stop it, stop that, stop ringing, stop the timer, stop timer, stop the alarm, cancel, cancel the timer, \
     enough, thats enough, be quiet, quiet, silence, shut up, dismiss, turn it off, never mind, nevermind",
);
pub(crate) const UNDO: Phrases = Phrases(
    "undo, undo that, undo it, undo this, undo the last command, undo the last change, undo what you just did, \
     revert, revert that, revert it, reverse that, put it back, put them back, put that back, change it back, \
     change them back, change that back, set it back, put it back how it was, put it back the way it was, \
     take that back, cancel that, cancel it, scratch that, i didnt mean that",
);
pub(crate) const CONDITIONALS: Phrases =
    Phrases("if, only if, but only if, in case, provided, provided that, as long as, unless");
pub(crate) const NO_NAMES: Phrases =
    Phrases("i, ive, im, we, you, he, she, when, should, said, always, can, could, will, would, was, been");
pub(crate) const ARTICLES: Phrases = Phrases("the, a, an, my, our, some, your");

pub(crate) const SMALL_TALK: &[(Phrases, &str)] = &[
    (
        Phrases("hi, hello, hey, hi there, hello there, hi home assistant, hello home assistant, are you there"),
        "Hello. What can I do for you?",
    ),
    (Phrases("thanks, thank you, thank you very much, cheers"), "You're welcome."),
    (
        Phrases(
            "are you always listening, are you listening, are you recording, are you recording me, are you spying on me",
        ),
        "I listen for the wake word all the time, on this device, and I never store what the microphone hears.",
    ),
    (
        Phrases("where does my data go, what do you do with my data, is my data private"),
        "Your voice stays in this home. If Claude is set up, it gets the text of what I can't work out myself, with your exposed devices.",
    ),
    (
        Phrases("what can i say, what can you do, what can i ask, what can i ask you, help"),
        "You can control your devices, ask about them, set timers, and manage lists. Try: turn on the lights.",
    ),
    (
        Phrases("who made you, who are you, what are you, whats your name, what is your name"),
        "I'm voice-bridge, a voice assistant for Home Assistant.",
    ),
];

/// Names for the same thing. One stands in for another only where the home does not have the first.
pub(crate) const SYNONYMS: &[Phrases] = &[
    Phrases("living room, lounge, sitting room, front room, drawing room"),
    Phrases("hall, hallway, corridor"),
    Phrases("entry, entryway, entrance, foyer"),
    Phrases("bathroom, restroom, washroom"),
    Phrases("kitchen, kitchenette"),
    Phrases("basement, cellar"),
    Phrases("backyard, back garden, garden"),
    Phrases("master bedroom, main bedroom, primary bedroom"),
    Phrases("back door, rear door"),
    Phrases("outside, outdoor, outdoors, exterior"),
    Phrases("ceiling, overhead"),
    Phrases("shopping, grocery, groceries"),
    Phrases("fridge, refrigerator"),
    Phrases("christmas, xmas"),
    Phrases("movie, film, cinema"),
    Phrases("co 2, carbon dioxide"),
    Phrases("power, watts, wattage, electricity, energy, kilowatt hours"),
    Phrases("motion, movement, occupancy, presence"),
    Phrases("leak, moisture"),
];
