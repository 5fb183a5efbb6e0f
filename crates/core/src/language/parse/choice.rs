//! "Set the thermostat to eco", "switch the TV to HDMI 1": a choice may be any words, so the device's own list decides.

use super::command::{self, Command};
use crate::language::english::EN;
use crate::language::ground::options;
use crate::language::{
    Focus, Read, Situation,
    parse::{description::Phrase, time},
};
use crate::{home::words::Word, plan::Action};

pub(crate) fn read(words: &[Word], situation: &Situation) -> Option<Read<Command>> {
    let rest = EN.choice.verbs.strip(words)?;
    // "Set the thermostat to cool at 22" is a choice, and then a setting.
    if let Some((choice, level)) =
        EN.choice.before_level.splits(words).next_back().filter(|(_, level)| time::number(level).is_some())
    {
        let mut first = read(choice, situation)?.ok()?;
        let setting: Vec<_> = EN.choice.set_it_to.words().into_iter().chain(level.iter().cloned()).collect();
        let then = command::read(&setting, &Situation { focus: &Vec::from_iter(first.focus.clone()), ..*situation });
        return Some(then.map(|then| {
            first.steps.extend(then.steps);
            first
        }));
    }
    EN.choice.links.splits(rest).rev().find_map(|(target, choice)| {
        Some(options::choose(&Phrase::of(target), choice, situation).filter(|_| !target.is_empty())?.map(|calls| {
            Command {
                focus: Some(Focus::about(calls.iter().flat_map(|call| call.entities.clone()).collect())),
                steps: calls.into_iter().map(|call| Action::Call(call).into()).collect(),
            }
        }))
    })
}
