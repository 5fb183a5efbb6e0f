//! "If the window is open, turn off the heating", either way round. A condition that is not understood stops the command.

use super::{
    command::Command,
    description::{Description, Phrase},
    enquiry, question,
    sentence::{self, opened, trim},
    statement::order,
    tag::Tag,
};
use crate::{
    home::{AreaId, words::Word},
    language::{
        Focus, Meaning, Read, Situation,
        english::{self, EN},
    },
    plan::{Condition, Rejection},
};

pub(crate) fn read(text: &str, words: &[Word], situation: &Situation) -> Option<Read<Command>> {
    let (before, after) = EN.conditional.starts.splits(words).next()?;
    // With "to rain" left out as an aside, "if it's going" would be a test of the device.
    if EN.weather.to_come.within(&crate::home::words::split(text)) {
        return Some(Err(Rejection::NotUnderstood));
    }
    let negate = EN.common.unless.has(&words[before.len()].text);
    if before.is_empty() {
        let starts_order = |&at: &usize| {
            matches!(
                english::senses(opened(EN.common.then.strip_all(&after[at..]))).next(),
                Some((Tag::Verb(_) | Tag::Not, _))
            )
        };
        let mut failure = Rejection::NotUnderstood;
        for at in (2..after.len()).filter(starts_order).take(4) {
            match conditions(&after[..at], negate, situation) {
                Ok((conditions, focus, area)) => {
                    let situation = Situation { focus: &[focus], area: area.as_ref().or(situation.area), ..*situation };
                    return Some(
                        order(text, trim(EN.common.then.strip_all(&after[at..])), &situation)
                            .and_then(|command| guard(command, &conditions)),
                    );
                }
                Err(Rejection::NotUnderstood) => {}
                Err(rejection) => failure = rejection,
            }
        }
        return Some(Err(failure));
    }
    if EN.media.play.strip(words).is_some() && conditions(after, negate, situation).is_err() {
        return None;
    }
    Some(order(text, before, situation).and_then(|command| {
        let focus: Vec<_> = command.focus.iter().cloned().collect();
        let (conditions, ..) = conditions(after, negate, &Situation { focus: &focus, ..*situation })?;
        guard(command, &conditions)
    }))
}

/// "Is the door locked? If not, lock it." The command, if the answer calls for it.
pub(crate) fn afterthought(text: &str, words: &[Word], situation: &Situation) -> Option<Meaning> {
    let links = [(&EN.conditional.if_not, &EN.common.unless), (&EN.conditional.if_so, &EN.common.if_)];
    let (asked, command, link) = links.into_iter().find_map(|(phrases, link)| {
        phrases.splits(trim(words)).next().map(|(asked, command)| (asked, command, link))
    })?;
    let asked = EN.question.whether.strip_all(EN.question.openers.strip_all(asked));
    let conditional = [&link.words(), EN.common.and.strip_end(asked).unwrap_or(asked), command].concat();
    let Ok(Meaning::Do { mut plan, focus, reply }) = sentence::read(text, &conditional, situation) else { return None };
    let mut conditions = plan.steps.iter_mut().flat_map(|step| std::mem::take(&mut step.conditions));
    let holds = conditions.all(|condition| condition.holds(situation.home) == Some(true));
    holds.then_some(Meaning::Do { plan, focus, reply })
}

/// With what the first is about, and the room that it names.
fn conditions(words: &[Word], negate: bool, situation: &Situation) -> Read<(Vec<Condition>, Focus, Option<AreaId>)> {
    let read = |words| match enquiry::sky(words, situation) {
        Some(condition) if !negate => Ok((condition, Focus::about(Vec::new()), Vec::new())),
        _ => question::condition(words, negate, situation),
    };
    let all = words.split(|word| EN.common.and.has(&word.text)).map(read).collect::<Read<Vec<_>>>()?;
    let (_, focus, nouns) =
        all.first().cloned().filter(|_| !negate || all.len() == 1).ok_or(Rejection::NotUnderstood)?;
    let mut areas = Description::new(&Phrase { nouns, ..Phrase::default() }, situation.home).areas();
    let area = areas.pop().filter(|_| areas.is_empty());
    Ok((all.into_iter().map(|(condition, ..)| condition).collect(), focus, area))
}

fn guard(mut command: Command, conditions: &[Condition]) -> Read<Command> {
    // The end of "for ten minutes" would be judged by a state that its start has changed.
    if command.steps.iter().any(|step| step.delay != command.steps[0].delay) {
        return Err(Rejection::NotUnderstood);
    }
    command.steps.iter_mut().for_each(|step| step.conditions.extend_from_slice(conditions));
    command.focus.iter_mut().for_each(|focus| focus.deferred = true);
    Ok(command)
}
