//! A command's clauses to the steps of a plan: each clause's operation, on the devices that its phrase means.

use super::choice;
use crate::language::english::EN;
use crate::language::{
    Focus, Read, Situation,
    english::Kind,
    parse::{
        clause::Clause,
        description::{Description, Noun, Phrase},
        follow_up::Gist,
        segment::{self, Part, Role},
        tag::{self, Property, Tag, Token, Verb},
        time,
    },
};
use crate::language::{
    frame::Frame,
    ground::{
        command::{entities_of, ground},
        operate::{Amount, Operation},
        steps::merge,
    },
};
use crate::{
    home::{
        Entity,
        words::{self, Word},
    },
    plan::{Missing, Rejection, Step},
};

/// No steps means that the sentence only forbids.
pub(crate) struct Command {
    pub(crate) steps: Vec<Step>,
    pub(crate) focus: Option<Focus>,
}

pub(crate) fn read(words: &[Word], situation: &Situation) -> Read<Command> {
    let command = choice::read(words, situation).unwrap_or_else(|| {
        tag::try_readings(words, situation, |tokens| build(&corrected_parts(tokens, situation)?, situation))
    });
    let repeats = Rejection::Because("I can't repeat a command. That needs an automation in Home Assistant.");
    match command {
        // "Every Monday at 7" also reads as "all of them, on Monday at 7".
        Ok(Command { steps, .. }) if steps.iter().any(|step| step.delay.is_some()) && time::weekly(words) => {
            Err(repeats)
        }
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
        let mut more = segment::parts(run, situation.home)?;
        match more.first() {
            _ if parts.is_empty() => more.iter_mut().for_each(|part| part.clause.same |= at > 0),
            Some(Part { role: Role::Act, clause, .. }) if clause.verb.is_none() || clause.phrase.is_empty() => {
                segment::correct(&mut parts, &more.remove(0).clause, situation.home)?;
            }
            _ => drop(parts.pop()),
        }
        parts.extend(more);
    }
    Ok(parts)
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
        let frame = clause.frame(operation);
        let (steps, entities) = ground(&frame, &spared(parts, &frame), &situation)?;
        command.steps.extend(steps);
        let described = Description::new(&frame.phrase, situation.home);
        let focus = Focus::new(entities, Gist::Command(frame.operation.clone()), &described);
        command.focus = Some(Focus { deferred: frame.delay.or(frame.span).is_some(), ..focus });
    }
    command.steps = merge(command.steps);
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

/// The clause's operation, even if it is only implied, and the clause with what that implies filled in.
fn settle(clause: &Clause, situation: &Situation) -> Read<(Operation, Clause)> {
    let mut clause = clause.clone();
    let earlier = situation.focus.first();
    let is_fragment = clause.same || (clause.phrase.is_empty() && (clause.verb.is_none() || clause.has_bare_number()));
    if is_fragment && earlier.is_some_and(|focus| focus.deferred) && clause.delay.is_none() && clause.property.is_none()
    {
        return Err(Rejection::NotUnderstood);
    }
    // "More" and "again" go on in the same direction, whichever that was.
    if clause.phrase.is_empty()
        && clause.property.is_none()
        && clause.verb.is_none_or(|verb| verb == Verb::Ensure)
        && clause.says(&EN.command.goes_on)
    {
        return match earlier.and_then(|focus| focus.gist.clone()) {
            Some(Gist::Command(operation @ (Operation::Adjust(..) | Operation::Do(Verb::Next | Verb::Previous))))
                if !clause.says(&EN.common.less) =>
            {
                clause.phrase.pronoun = true;
                Ok((operation, clause))
            }
            _ => Err(Rejection::NotUnderstood),
        };
    }
    let described = Description::new(&clause.phrase, situation.home);
    let (kind, place_only) = (described.kind.map_or("", Kind::plural), described.is_place_only());
    let key = clause.phrase.nouns.iter().map(|noun| noun.stem.as_str()).collect::<Vec<_>>().join(" ");
    let kind_unsaid = place_only || (described.kind.is_none() && !situation.home.names.is_whole(&key));
    let is_program = |entity: &Entity| {
        matches!(entity.domain(), "scene" | "script") && entity.spoken.iter().any(|name| name.join(" ") == key)
    };
    let names_program =
        clause.phrase.nouns.first().is_some_and(|noun| situation.home.named_with(&noun.stem).any(is_program));
    let operation = match (clause.operation()?, clause.verb, earlier) {
        (Some(operation), ..) => operation,
        (None, None | Some(Verb::Ensure), Some(Focus { gist: Some(Gist::Command(operation)), kind, .. }))
            if clause.same && !clause.phrase.is_empty() =>
        {
            if kind_unsaid {
                clause.phrase.nouns.splice(..0, kind.iter().cloned());
            }
            operation.clone()
        }
        (None, Some(Verb::Ensure), _) if names_program => return Err(Rejection::NotUnderstood),
        (None, ..) if names_program || (matches!(kind, "scenes" | "scripts") && !place_only) => Operation::On,
        (None, Some(Verb::Set), _)
            if kind == "alarms"
                && clause.delay.is_none()
                && clause.phrase.nouns.iter().all(|n| !n.qualifies || EN.command.alarm_modes.has(&n.said))
                && !EN.common.an.within(&clause.words) =>
        {
            Operation::Do(Verb::Arm)
        }
        (None, None, _) if kind == "coffee makers" && EN.common.coffee.has(&key) => Operation::On,
        (None, Some(Verb::Make | Verb::Want), _) if matches!(kind, "coffee makers" | "kettles") => Operation::On,
        (None, Some(Verb::Want), _) if kind == "lights" => {
            Operation::Adjust(Some(Property::Brightness), 1, Amount::Steps(None))
        }
        (None, Some(Verb::Want), _) if kind == "media players" => Operation::Do(Verb::Resume),
        (None, Some(Verb::Ensure), _) if kind == "vacuums" && EN.command.sets_off.within(&clause.words) => {
            Operation::On
        }
        (None, Some(Verb::Set), _)
            if matches!(kind, "thermostats" | "heating" | "heaters" | "radiators" | "fans" | "lights" | "lamps")
                && described.free.is_empty() =>
        {
            return Err(Rejection::Missing(Missing::Value));
        }
        _ => return Err(Rejection::NotUnderstood),
    };
    // Words that belong to the verb, not to a name.
    let idle = |noun: &Noun| match &operation {
        Operation::Do(Verb::Arm | Verb::Disarm) => EN.command.alarm_modes.has(&noun.said),
        Operation::Do(Verb::Mow) | Operation::Do(Verb::Stop | Verb::Start | Verb::Pause)
            if kind == "mowers" || clause.verb == Some(Verb::Mow) =>
        {
            EN.command.chore_objects.has(&noun.stem) && situation.home.names.place(&noun.stem).is_none()
        }
        Operation::Do(Verb::Start | Verb::Stop) if matches!(kind, "vacuums" | "sprinklers") => {
            EN.command.chore_objects.has(&noun.stem) && !situation.home.names.has_word(&noun.stem)
        }
        Operation::Do(Verb::Clean | Verb::Water) => {
            EN.command.chore_objects.has(&noun.stem) && clause.phrase.nouns.len() == 1
        }
        Operation::On if kind == "coffee makers" => {
            EN.command.about_coffee.has(&noun.said)
                || (EN.common.morning.has(&noun.said) && clause.says(&EN.command.morning_coffee))
        }
        _ => false,
    };
    clause.phrase.nouns = clause.phrase.nouns.iter().filter(|noun| !idle(noun)).cloned().collect();
    Ok((operation, clause))
}
