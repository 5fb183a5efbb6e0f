//! What a clause leaves unsaid: the operation of "movie mode" and "make coffee", and that of "more" or "the hall too".

use super::{
    clause::Clause,
    description::{Description, Noun, Phrase},
    follow_up::Gist,
    tag::Verb,
};
use crate::{
    home::Entity,
    language::{
        Focus, Read, Situation,
        english::{EN, Kind},
        ground::{
            command::entities_of,
            operate::{Amount, Operation},
        },
    },
    plan::{Missing, Rejection},
};

/// The clause's operation, even if it is only implied, and the clause with what that implies filled in.
pub(crate) fn settle(clause: &Clause, situation: &Situation) -> Read<(Operation, Clause)> {
    let mut clause = clause.clone();
    let earlier = situation.focus.first();
    let is_fragment = clause.same || (clause.phrase.is_empty() && (clause.verb.is_none() || clause.has_bare_number()));
    if is_fragment && earlier.is_some_and(|focus| focus.deferred) && clause.delay.is_none() && clause.property.is_none()
    {
        return Err(Rejection::NotUnderstood);
    }
    // "That's too dark" is about what was just set.
    let was_set = matches!(earlier, Some(Focus { gist: Some(Gist::Command(_)), .. }));
    let was_dialled =
        matches!(earlier, Some(Focus { gist: Some(Gist::Command(Operation::Set(..) | Operation::Adjust(..))), .. }));
    let is_about_that = clause.says(&EN.clause.about_that) || (was_dialled && !clause.says(&EN.clause.felt_here));
    if clause.complaint && clause.phrase.is_empty() && was_set && is_about_that {
        let operation = clause.operation()?.ok_or(Rejection::NotUnderstood)?;
        (clause.complaint, clause.phrase.pronoun) = (false, true);
        return Ok((operation, clause));
    }
    if let (true, Some(Gist::Command(Operation::Adjust(property, sign, _)))) =
        (EN.command.overshot.is(&clause.words), earlier.and_then(|focus| focus.gist.as_ref()))
    {
        clause.phrase.pronoun = true;
        return Ok((Operation::Adjust(*property, -sign, Amount::Steps(Some(0.5))), clause));
    }
    // "No, all the way"
    if let Some(Gist::Command(Operation::Adjust(property, sign, _))) = earlier.and_then(|focus| focus.gist.as_ref())
        && clause.is_only_fully()
    {
        clause.phrase.pronoun = true;
        return Ok((Operation::Adjust(*property, *sign, Amount::Fully), clause));
    }
    if let (true, Some(Gist::Command(operation))) =
        (EN.conversation.redo.is(&clause.words), earlier.and_then(|focus| focus.gist.as_ref()))
    {
        (clause.phrase, clause.verb) = (Phrase { pronoun: true, ..Phrase::default() }, None);
        return Ok((operation.clone(), clause));
    }
    // After "up by 2", "no, 3" is 1 more.
    if let Some(Gist::Command(Operation::Adjust(property, sign, Amount::By(before, unit)))) =
        earlier.and_then(|focus| focus.gist.as_ref())
        && let Some(meant) = clause.corrected_amount().filter(|meant| meant != before)
    {
        let sign = if meant > *before { *sign } else { -sign };
        clause.phrase.pronoun = true;
        return Ok((Operation::Adjust(*property, sign, Amount::By((meant - before).abs(), *unit)), clause));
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
    let is_light =
        matches!(clause.verb, Some(Verb::Turn | Verb::Ensure | Verb::Make | Verb::Set | Verb::Adjust(None, _)));
    let has_object = !clause.phrase.is_empty() || clause.phrase.pronoun || clause.property.is_some() || clause.same;
    if is_light && !has_object && !clause.has_amount() && !clause.says(&EN.command.needs_no_object) {
        return Err(Rejection::NotUnderstood);
    }
    let described = Description::new(&clause.phrase, situation.home);
    let (kind, place_only) = (described.kind.map_or("", Kind::plural), described.is_place_only());
    let key = clause.phrase.nouns.iter().map(|noun| noun.stem.as_str()).collect::<Vec<_>>().join(" ");
    // After "the floor lamp", "the corner one" is a lamp, and "the tree" is not.
    let with_kind =
        |focus: &Focus| Phrase { nouns: [&focus.kind[..], &clause.phrase.nouns].concat(), ..clause.phrase.clone() };
    let is_such = || {
        earlier.is_some_and(|focus| {
            entities_of(&with_kind(focus), situation).is_some() || entities_of(&clause.phrase, situation).is_none()
        })
    };
    let kind_unsaid =
        place_only || (clause.same && described.kind.is_none() && !situation.home.names.is_whole(&key) && is_such());
    let is_program = |entity: &Entity| {
        matches!(entity.domain(), "scene" | "script") && entity.spoken.iter().any(|name| name.join(" ") == key)
    };
    let names_program =
        clause.phrase.nouns.first().is_some_and(|noun| situation.home.named_with(&noun.stem).any(is_program));
    // "… skip the study" leaves a room out.
    if place_only
        && !clause.phrase.nouns.is_empty()
        && clause.says(&EN.command.skip)
        && !clause.says(&EN.common.on_or_in)
    {
        return Err(Rejection::NotUnderstood);
    }
    if kind == "awnings" && clause.says(&EN.common.out) {
        (clause.verb, clause.particle) = (Some(Verb::Open), None);
    }
    let operation = match (clause.operation()?, clause.verb, earlier) {
        (Some(Operation::Do(Verb::Start)), ..) if clause.phrase.everything => Operation::On,
        (Some(operation), ..) => operation,
        (None, None | Some(Verb::Ensure), Some(Focus { gist: Some(Gist::Command(operation)), kind, .. }))
            if clause.same && !clause.phrase.is_empty() =>
        {
            if kind_unsaid {
                clause.phrase.nouns.splice(..0, kind.iter().cloned());
            }
            operation.clone()
        }
        (None, Some(Verb::Ensure), _) if names_program && clause.says(&EN.clause.indefinite) => {
            return Err(Rejection::NotUnderstood);
        }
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
        (None, Some(Verb::Want), _) if kind == "lights" => Operation::Do(Verb::Light),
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
