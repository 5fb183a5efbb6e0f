//! Why a sentence was not understood. "I can't find a device called …" is said only of words that stand where a
//! device's name would, in a sentence about the home.

use super::{
    aside::is_order,
    sentence::{is_question, trim},
    tag::{self, Tag, Verb},
    time,
};
use crate::{
    home::words::{self, Word},
    language::{
        Situation,
        english::{self, EN, TABLES},
    },
    plan::Rejection,
};

/// A device's name has at most this many words that nobody knows.
const LONGEST_UNKNOWN_NAME: usize = 3;

pub(crate) fn explain(rejection: Rejection, words: &[Word], situation: &Situation) -> Rejection {
    let is_vague = matches!(rejection, Rejection::NotUnderstood | Rejection::UnknownName { .. });
    if !is_vague && !matches!(rejection, Rejection::NoneThere { .. } | Rejection::WrongKind { .. }) {
        return rejection;
    }
    let words = trim(words);
    let is_by_the_sun = |(_, rest): (_, &[Word])| TABLES.sun.values().any(|names| names.starts(rest));
    if is_vague && EN.common.at.splits(words).any(is_by_the_sun) && situation.home.entity(&"sun.sun".into()).is_none() {
        return Rejection::Because("Home Assistant's Sun integration is not set up, so I don't know when that is.");
    }
    let starts = TABLES.beyond.iter().find(|(phrases, _)| phrases.starts(words));
    let lacks_the_list = matches!(rejection, Rejection::UnknownName { .. }) && EN.common.list.within(words);
    let is_vague = is_vague && !lacks_the_list;
    let within = || {
        TABLES
            .beyond_anywhere
            .iter()
            .find(|(phrases, _)| is_vague && !EN.aside.subjects.starts(words) && phrases.within(words))
    };
    if let Some((_, why)) = starts.or_else(within) {
        return Rejection::OutOfScope(why);
    }
    match &rejection {
        Rejection::UnknownName { heard } if !is_a_name(&words::split(heard), words, situation) => {
            Rejection::NotUnderstood
        }
        _ => rejection,
    }
}

fn is_a_name(name: &[Word], sentence: &[Word], situation: &Situation) -> bool {
    let aside = &EN.aside;
    let grammar = [&aside.subjects, &aside.verbs, &aside.conditions, &aside.denials, &aside.reporting, &aside.reasons];
    let is_talk = EN.question.starts.within(name) || EN.keywords.narrative.within(name) || EN.aside.limits.within(name);
    let follows_how = EN
        .common
        .how
        .splits(sentence)
        .any(|(_, rest)| rest.first().zip(name.first()).is_some_and(|(next, own)| next.text == own.text));
    if is_talk || follows_how || time::is_time_word(name) || grammar.iter().any(|phrases| phrases.within(name)) {
        return false;
    }
    let has_kind = sentence.iter().any(|word| english::kind_named(&word.text).is_some());
    let tags = tag::of_each_word(sentence, situation);
    // These verbs and states are said of devices, and of little else.
    let is_about_a_device = tags.iter().any(|tag| match tag {
        Tag::Verb(Verb::Turn | Verb::Make | Verb::Want | Verb::Ensure | Verb::Send | Verb::Locate | Verb::Previous) => {
            false
        }
        Tag::Verb(_) => is_order(sentence) || is_question(sentence),
        Tag::State(_) | Tag::Property(_) | Tag::Feeling(..) | Tag::Comparative(..) => true,
        Tag::Particle(_) | Tag::Colour(_) | Tag::Unit(_) => !is_question(sentence) || tags.last() == Some(tag),
        _ => false,
    });
    let asks_the_weather = EN.topics.weather.within(sentence);
    (has_kind || is_about_a_device || asks_the_weather) && name.len() <= LONGEST_UNKNOWN_NAME + usize::from(has_kind)
}
