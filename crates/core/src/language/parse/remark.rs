//! A command with a remark beside it: "dinner's done, so turn off the oven", "pause it, I'm on the phone".
//! This is a last resort, and a remark that could deny, quote, delay or limit the command is never set aside.

use super::{
    description::{Description, Phrase},
    sentence::trim,
    tag::{self, Tag, Verb},
    time,
};
use crate::home::words::Word;
use crate::language::{
    Focus, Situation,
    english::{self, OPENERS, Phrases},
    ground::{
        command::{self, Command},
        resolve::{Wanted, ids, resolve},
        targets::DEVICES,
    },
};

const LONGEST: usize = 12;
const REASONS: Phrases = Phrases("because, cause, since, as, so, so that");
const SUBJECTS: Phrases = Phrases(
    "im, i am, ive, i have, i feel, i hate, i love, i want to, i need to, i can, i cant, were, we are, weve, we have, its, it is, thats, theres",
);
const OCCASIONS: Phrases =
    Phrases("heading out, going out, going to bed, off to bed, time for bed, good night, good morning");
const COPULAS: Phrases = Phrases("is, are, has been, have been");
const BARS: Phrases = Phrases(
    "not, dont, never, no, if, unless, when, whenever, once, after, before, until, while, but, except, only, or, say, says, said, \
     saying, told, tell, telling, ask, asked, asking, kidding, joking, joke, testing, wondering, thinking, whether, how, why, what, who, \
     will, would, should, might, maybe, later, soon, always, every, daily, usually, wrong, mistake, song, called, phrase, command, \
     saw, seen, watch, watching, heard, let, letting, make, making, made, help, helping, having, sometimes, often, still, even",
);
/// What follows one of these is not an order.
const OPEN_ENDS: Phrases = Phrases(
    "to, i, we, you, they, he, she, nice, can, cant, gonna, wanna, me, him, her, them, us, and, is, are, the, a, just, also, too, so, very, really, quite, getting",
);

pub(crate) fn read(words: &[Word], situation: &Situation) -> Option<Command> {
    let leading = (2..words.len().min(LONGEST)).map(|at| (&words[..at], &words[at..], true));
    let trailing = (2..words.len()).rev().take(LONGEST).map(|at| (&words[at..], &words[..at], false));
    leading.chain(trailing).find_map(|(remark, order, leads)| {
        let order = trim(Phrases("so, and").strip_all(order));
        let is_order = matches!(english::senses(order).next(), Some((Tag::Verb(verb), _)) if verb != Verb::Want && verb != Verb::Ensure);
        // A trailing remark is plainly apart, so "TV off" will do before it.
 if (leads && (!is_order || order.len() < 2)) || !is_remark(remark, leads, situation) {
            return None;
        }
        // It may say where the speaker is, and what "it" is.
        let nouns: Vec<_> = tag::tag(remark, &[], situation).into_iter().filter(|t| t.tag == Tag::Noun).flat_map(|t| t.words).cloned().collect();
        let areas = Description::new(&Phrase::of(&nouns), situation.home).areas();
        let situation = Situation { area: if let [area] = &areas[..] { Some(area) } else { situation.area }, ..*situation };
        let focus = Vec::from_iter(mentioned(&nouns, &situation));
        command::read(order, &Situation { focus: &focus, ..situation }).ok()
    })
}

fn is_remark(words: &[Word], leads: bool, situation: &Situation) -> bool {
    let reason = REASONS.strip(words).filter(|_| !leads);
    let words = OPENERS.strip_all(reason.unwrap_or(words));
    // After a command, a noun would be part of that command, so only a pronoun can start a remark there.
    let states = SUBJECTS.strip(words).is_some()
        || OCCASIONS.is(words)
        || ((leads || reason.is_some()) && COPULAS.within(words));
    let timed = (time::DAY_WORDS.within(words) && !OCCASIONS.is(words))
        || (0..words.len()).any(|at| time::tag(&words[at..], situation).is_some());
    let orders = (1..words.len())
        .any(|at| matches!(english::senses(&words[at..]).next(), Some((Tag::Verb(Verb::Turn | Verb::Set), _))));
    let matters = timed || orders || BARS.within(words) || (leads && is_open_ended(words));
    words.len() >= 2 && states && !matters
}

fn is_open_ended(words: &[Word]) -> bool {
    OPEN_ENDS.strip_end(words).is_some()
        || words.last().is_some_and(|word| word.text.ends_with("ly") && !english::is_known(&word.text))
}

/// The device that the longest run of these nouns names.
fn mentioned(nouns: &[Word], situation: &Situation) -> Option<Focus> {
    let mut runs = (1..=nouns.len().min(4)).rev().flat_map(|length| nouns.windows(length));
    runs.find_map(|run| resolve(&Phrase::of(run), Wanted::any_of(DEVICES), situation).ok())
        .map(|found| Focus::about(ids(&found)))
}
