//! "Set the thermostat to eco", "put the fan on auto": a choice may be any words, so the device's own list decides.

use super::{command::Command, description::Phrase};
use crate::{
    home::words::Word,
    language::{
        Focus, Read, Situation,
        english::{self, EN},
        ground::options,
    },
    plan::Action,
};

pub(crate) fn read(words: &[Word], situation: &Situation) -> Option<Read<Command>> {
    let verb = EN.choice.verbs.strip(words);
    let rest = verb.unwrap_or(words);
    // With no verb, "the fan in auto" may only be talk, and "turn on …" has its own verb.
    if verb.is_none()
        && words.first().is_none_or(|word| english::kind_named(&word.text).is_none())
        && english::senses(words).next().is_some_and(|(tag, _)| tag != super::tag::Tag::Article)
    {
        return None;
    }
    let links = if verb.is_some() { &EN.choice.links } else { &EN.choice.links_alone };
    let mut splits = links.splits(rest).rev().filter(|(target, choice)| !target.is_empty() && !choice.is_empty());
    splits.find_map(|(target, choice)| choose(target, choice, situation))
}

fn choose(target: &[Word], choice: &[Word], situation: &Situation) -> Option<Read<Command>> {
    let phrase =
        if EN.aside.pronouns.is(target) { Phrase { pronoun: true, ..Phrase::default() } } else { Phrase::of(target) };
    Some(options::choose(&phrase, choice, situation)?.map(|calls| Command {
        focus: Some(Focus::about(calls.iter().flat_map(|call| call.entities.clone()).collect())),
        steps: calls.into_iter().map(|call| Action::Call(call).into()).collect(),
    }))
}
