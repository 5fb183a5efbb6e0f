//! A command's words to its steps: corrections are applied, and each clause becomes a frame for grounding.

use super::{
    afterthought, choice,
    clause::Clause,
    description::{Description, Phrase},
    follow_up::Gist,
    implied::settle,
    limits,
    segment::{self, Part, Role},
    tag::{self, Tag, Token, Verb},
    thermostat, time,
};
use crate::{
    home::{
        EntityId,
        words::{self, Word},
    },
    language::{
        Focus, Read, Situation,
        english::EN,
        frame::Frame,
        ground::{
            command::{entities_of, ground},
            operate::Operation,
            steps::merge,
        },
    },
    plan::{Action, Call, Rejection, Step},
};

/// No steps means that the sentence only forbids.
pub(crate) struct Command {
    pub(crate) steps: Vec<Step>,
    pub(crate) focus: Option<Focus>,
}

pub(crate) fn read(words: &[Word], situation: &Situation) -> Read<Command> {
    if EN.command.idioms.is(words) {
        return Err(Rejection::NotUnderstood);
    }
    let mended = afterthought::with_unit(words);
    let words = mended.as_deref().unwrap_or(words);
    let command = choice::read(words, situation).unwrap_or_else(|| {
        tag::try_readings(&time::gather(words, situation), situation, |tokens| {
            let tokens_end = tokens.last().map(|token| token.tag);
            let (tokens, missing) = limits::settle_times(tokens)?;
            let tokens = afterthought::as_addition(tokens);
            let command = build(&corrected_parts(&thermostat::settle(tokens, situation.home), situation)?, situation)?;
            // "Drop in" and "turn on the" stop short.
            let stops_short = tokens_end.is_some_and(|tag| matches!(tag, Tag::Preposition(_) | Tag::Article));
            match missing {
                _ if stops_short => Err(Rejection::NotUnderstood),
                Some(missing) if !command.steps.is_empty() => Err(Rejection::Missing(missing)),
                _ => Ok(command),
            }
        })
    });
    let repeats = Rejection::Because("I didn't follow how that repeats. Say something like: every day at 7 AM.");
    match command {
        // "Every Monday at 7" also reads as "all of them, on Monday at 7".
        Ok(Command { steps, .. }) if steps.iter().any(|step| step.delay.is_some()) && time::weekly(words) => {
            Err(repeats)
        }
        Ok(_) if time::periodic(words) => Err(repeats),
        Err(Rejection::UnknownName { heard }) if time::ends_in_a_time(&words::split(&heard)) => {
            Err(if time::repeats(words) { repeats } else { Rejection::NotUnderstood })
        }
        command => command,
    }
}

fn corrected_parts(tokens: &[Token], situation: &Situation) -> Read<Vec<Part>> {
    let mut parts: Vec<Part> = Vec::new();
    let mut last = None;
    for (at, run) in tokens.split(|token| token.tag == Tag::Correction).enumerate().filter(|(_, run)| !run.is_empty()) {
        // "No lights in here" and "the fan but no lights" correct nothing.
        let named = parts
            .iter()
            .any(|part| !part.clause.phrase.is_empty() || part.clause.has_setting() && part.clause.particle.is_none());
        if at > 0
            && matches!(run[0].tag, Tag::Noun | Tag::Particle(_) | Tag::Comparative(..) | Tag::Colour(_))
            && (!named || matches!(last, Some(Tag::And | Tag::But | Tag::Preposition(_))))
        {
            return Err(Rejection::NotUnderstood);
        }
        last = run.last().map(|token| token.tag);
        // "Not the fan, the lamp" corrects, with or without a "no" before it.
        let instead = without_denied_name(run);
        let (run, corrects) = (instead.unwrap_or(run), at > 0 || instead.is_some());
        let mut more = segment::parts(run, situation.home)?;
        match more.first() {
            _ if parts.is_empty() => {
                for Part { clause, .. } in &mut more {
                    (clause.same, clause.corrects) = (clause.same || corrects, corrects && !clause.same);
                }
            }
            Some(Part { role: Role::Act, clause, .. }) if clause.verb.is_none() || clause.phrase.is_empty() => {
                segment::correct(&mut parts, &more.remove(0).clause, situation.home)?;
            }
            _ => drop(parts.pop()),
        }
        parts.extend(more);
    }
    Ok(parts)
}

/// What follows the "not the fan" with which the tokens start.
fn without_denied_name<'a, 'w>(tokens: &'a [Token<'w>]) -> Option<&'a [Token<'w>]> {
    let [Token { tag: Tag::Not, .. }, Token { tag: Tag::Article | Tag::Pronoun, .. }, name @ ..] = tokens else {
        return None;
    };
    let end = name.iter().position(|token| !matches!(token.tag, Tag::Noun | Tag::Filler))?;
    (name[end].tag == Tag::Article).then(|| &name[end..])
}

/// The calls that put back what these steps change now.
fn restoring(steps: &[Step], situation: &Situation) -> Vec<Call> {
    let calls = steps.iter().filter(|step| step.delay.is_none()).filter_map(Step::call);
    // A group's members may not have been alike.
    let home = situation.home;
    let devices = |call: &Call| Vec::from_iter(call.entities.iter().flat_map(|id| home.devices(id)));
    let each = calls.flat_map(|call| devices(call).into_iter().filter_map(move |id| Some((call, home.entity(&id)?))));
    each.filter_map(|(call, entity)| call.restoring(entity, &entity.state)).flatten().collect()
}

/// "No, I meant the landing" puts back the hall. What is still meant stays as it is.
fn put_back(meant: &[EntityId], situation: &Situation) -> Vec<Step> {
    let meant: Vec<_> = meant.iter().flat_map(|id| situation.home.devices(id)).collect();
    let calls = situation.focus.iter().take(1).flat_map(|focus| &focus.restoring);
    let calls = calls.filter(|call| call.entities.iter().all(|id| !meant.contains(id)));
    Call::merge(calls.cloned()).into_iter().map(|call| Action::Call(call).into()).collect()
}

fn build(parts: &[Part], situation: &Situation) -> Read<Command> {
    let mut command = Command { steps: Vec::new(), focus: None };
    if parts.is_empty() {
        return Err(Rejection::NotUnderstood);
    }
    for part in parts {
        if part.role == Role::Spare {
            // "Don't turn off the lamp, just dim it."
            command.focus = command.focus.or_else(|| entities_of(&part.clause.phrase, situation).map(Focus::about));
            continue;
        }
        let focus: Vec<_> = command.focus.iter().chain(situation.focus).cloned().collect();
        let situation = Situation { focus: &focus, ..*situation };
        let (operation, clause) = settle(&part.clause, &situation)?;
        let is_instead = clause.corrects && !part.clause.has_action() && command.steps.is_empty();
        let frame = clause.frame(operation);
        let mut spared = spared(parts, &frame);
        // "The lamp on and everything else off"
        if part.clause.says(&EN.command.others) && (frame.phrase.all || frame.phrase.everything) {
            let others = parts.iter().filter(|other| !std::ptr::eq(*other, part)).map(|other| &other.clause.phrase);
            spared.extend(others.filter(|phrase| !phrase.is_empty()));
            spared.first().ok_or(Rejection::NotUnderstood)?;
        }
        let (steps, entities) = ground(&frame, &spared, &situation)?;
        // "Turn on the kettle, skip it" has no song in it.
        let is_of_another =
            command.focus.as_ref().is_some_and(|last| last.entities.iter().all(|id| !entities.contains(id)));
        if frame.operation == Operation::Do(Verb::Next)
            && frame.phrase.pronoun
            && frame.phrase.is_empty()
            && is_of_another
        {
            return Err(Rejection::NotUnderstood);
        }
        let restoring = restoring(&steps, &situation);
        command.steps.extend(if is_instead { put_back(&entities, &situation) } else { Vec::new() });
        command.steps.extend(steps);
        let described = Description::new(&frame.phrase, situation.home);
        let focus = Focus::new(entities, Gist::Command(frame.operation.clone()), &described);
        command.focus = Some(Focus { deferred: frame.delay.or(frame.span).is_some(), restoring, ..focus });
    }
    command.steps = merge(command.steps, situation.home);
    Ok(command)
}

/// What "except", "leave" and "don't" keep out of this frame's operation.
fn spared<'a>(parts: &'a [Part], frame: &Frame) -> Vec<&'a Phrase> {
    let forbids_another = |clause: &Clause| {
        let is_another = |own: Operation| own != frame.operation && own != Operation::Do(Verb::Leave);
        clause.negated && clause.operation().is_ok_and(|own| own.is_some_and(is_another))
    };
    let clauses = parts.iter().filter(|part| part.role == Role::Spare).map(|part| &part.clause);
    clauses
        .filter(|clause| !clause.phrase.is_empty() && !forbids_another(clause))
        .map(|clause| &clause.phrase)
        .collect()
}
