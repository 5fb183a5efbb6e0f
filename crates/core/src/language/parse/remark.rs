//! A command with a remark beside it: "dinner's done, so turn off the oven", "pause it, I'm on the phone".
//! This is a last resort, and a remark that could deny, quote, delay or limit the command is never set aside.

use super::{
    command::{self, Command},
    description::{Description, Phrase},
    sentence::trim,
    tag::{self, Tag, Verb},
    time,
};
use crate::home::words::Word;
use crate::language::english::EN;
use crate::language::{
    Focus, Situation,
    english::{self},
    ground::{
        resolve::{Wanted, ids, resolve},
        targets::DEVICES,
    },
};

const LONGEST: usize = 12;

pub(crate) fn read(words: &[Word], situation: &Situation) -> Option<Command> {
    let leading = (2..words.len().min(LONGEST)).map(|at| (&words[..at], &words[at..], true));
    let trailing = (2..words.len()).rev().take(LONGEST).map(|at| (&words[at..], &words[..at], false));
    leading.chain(trailing).find_map(|(remark, order, leads)| {
        let order = trim(EN.remark.links.strip_all(order));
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
    let reason = EN.remark.reasons.strip(words).filter(|_| !leads);
    let words = EN.politeness.openers.strip_all(reason.unwrap_or(words));
    // After a command, a noun would be part of that command, so only a pronoun can start a remark there.
    let states = EN.remark.subjects.strip(words).is_some()
        || EN.remark.occasions.is(words)
        || ((leads || reason.is_some()) && EN.remark.copulas.within(words));
    let timed = (EN.time.day_words.within(words) && !EN.remark.occasions.is(words))
        || (0..words.len()).any(|at| time::tag(&words[at..], situation).is_some());
    let orders = (1..words.len())
        .any(|at| matches!(english::senses(&words[at..]).next(), Some((Tag::Verb(Verb::Turn | Verb::Set), _))));
    let matters = timed || orders || EN.remark.bars.within(words) || (leads && is_open_ended(words));
    words.len() >= 2 && states && !matters
}

fn is_open_ended(words: &[Word]) -> bool {
    EN.remark.open_ends.strip_end(words).is_some()
        || words
            .last()
            .is_some_and(|word| word.text.ends_with(EN.remark.adverb_ending.first()) && !english::is_known(&word.text))
}

/// The device that the longest run of these nouns names.
fn mentioned(nouns: &[Word], situation: &Situation) -> Option<Focus> {
    let mut runs = (1..=nouns.len().min(4)).rev().flat_map(|length| nouns.windows(length));
    runs.find_map(|run| resolve(&Phrase::of(run), Wanted::any_of(DEVICES), situation).ok())
        .map(|found| Focus::about(ids(&found)))
}
