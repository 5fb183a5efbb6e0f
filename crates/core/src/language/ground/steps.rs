//! An operation on its devices as the steps of a plan, with their times and conditions.

use std::collections::HashMap;

use super::{
    operate::{Hints, Operation},
    presence,
    resolve::Wanted,
    rewording,
    targets::Besides,
    things::THINGS,
};
use crate::language::{Read, Situation, frame::Frame, parse::tag::Verb};
use crate::{
    home::{AreaId, Entity, Home},
    plan::{Action, Call, Condition, Quantifier, Query, Reading, Rejection, Step, Test},
};

pub(crate) fn steps(
    operation: &Operation,
    clause: &Frame,
    entities: &[&Entity],
    Besides { areas, left }: Besides,
    hints: Hints,
    situation: &Situation,
) -> Read<Vec<Step>> {
    let home = situation.home;
    let hints = Hints { kind: hints.kind.or_else(|| rewording::climate_kind(&clause.phrase, home)), ..hints };
    // "Turn off the TV sound" leaves the picture on.
    let is_of_sound = hints.kind.is_some_and(|kind| kind.is("TVs"))
        && clause.phrase.nouns.iter().any(|noun| THINGS.names.sound.has(&noun.stem));
    let operation = match operation {
        Operation::Off if is_of_sound => &Operation::Mute(true),
        Operation::On if is_of_sound => &Operation::Mute(false),
        other => other,
    };
    let members =
        |entity: &&Entity| if entity.domain() == "group" { home.devices(&entity.id) } else { vec![entity.id.clone()] };
    let suits =
        |entity: &&Entity| Wanted::any_of(operation.domains()).tier(entity).is_some() || entity.domain() == "climate";
    let (mut steps, mut obstacle) = (Vec::new(), Rejection::Because("Nothing fits that, so I changed nothing."));
    let sensors = clause.occupied.map(|occupied| (occupied, sensors_by_area(situation)));
    for entity in entities.iter().flat_map(members).filter_map(|id| home.entity(&id)).filter(suits) {
        let calls = match areas.is_empty() {
            true => operation.calls(entity, hints, home),
            false => Ok(vec![Call::on(&entity.id, "clean_area").with("cleaning_area_id", areas.clone())]),
        };
        // Of a room's devices, those that cannot do it are passed over, and the reply names those that did.
        let calls = match calls {
            Err(rejection @ (Rejection::Unsupported { .. } | Rejection::Unavailable { .. })) => {
                obstacle = rejection;
                continue;
            }
            calls => calls?,
        };
        let conditions: Vec<_> = match sensors.as_ref().map(|(occupied, sensors)| occupancy(entity, *occupied, sensors))
        {
            Some(None) => {
                obstacle = Rejection::Because(
                    "I can't tell which rooms are occupied, because no motion or occupancy sensor is exposed there.",
                );
                continue;
            }
            Some(Some(condition)) if clause.delay.is_none() && condition.holds(home) != Some(true) => continue,
            condition => condition.flatten().filter(|_| clause.delay.is_some()).into_iter().collect(),
        };
        // What was off already is not turned on afterwards.
        let was_off = *operation == Operation::Off && clause.delay.is_none() && entity.state.value == "off";
        let end =
            clause.span.filter(|_| !was_off).map(|span| (span, ending(operation, &calls, entity, hints, situation)));
        let step = |call| Step {
            conditions: conditions.clone(),
            delay: clause.delay,
            lasts: clause.span,
            ..Action::Call(call).into()
        };
        steps.extend(calls.into_iter().map(step));
        if let Some((span, calls)) = end {
            let delay = Some(clause.delay.unwrap_or_default() + span);
            steps.extend(calls?.into_iter().map(|call| Step { delay, ..Action::Call(call).into() }));
        }
    }
    if !left.is_empty() && (entities.is_empty() || !steps.is_empty()) {
        steps.push(Action::Query(Query::Left(left)).into());
    }
    if steps.is_empty() { Err(obstacle) } else { Ok(steps) }
}

type Sensors = HashMap<AreaId, Vec<Reading>>;

fn sensors_by_area(situation: &Situation) -> Sensors {
    let mut sensors = Sensors::new();
    for reading in presence::occupancy(None, situation.home) {
        if let Some(area) = situation.home.entity(&reading.entity).and_then(|sensor| sensor.area.clone()) {
            sensors.entry(area).or_default().push(reading);
        }
    }
    sensors
}

fn occupancy(entity: &Entity, occupied: bool, sensors: &Sensors) -> Option<Condition> {
    let readings = sensors.get(entity.area.as_ref()?)?.clone();
    let quantifier = if occupied { Quantifier::Any } else { Quantifier::None };
    Some(Condition { readings, test: Test::Is("occupied".into()), quantifier })
}

/// What happens when "for ten minutes" is over.
fn ending(
    operation: &Operation,
    done: &[Call],
    entity: &Entity,
    hints: Hints,
    situation: &Situation,
) -> Read<Vec<Call>> {
    let restoring = || {
        let each: Option<Vec<_>> = done.iter().rev().map(|call| call.restoring(entity, &entity.state)).collect();
        each.map(|calls| calls.concat())
    };
    let changes_mode = done.iter().any(|call| call.text("hvac_mode").is_some_and(|mode| mode != entity.state.value));
    let calls = match operation.opposite() {
        Some(_) if matches!(entity.domain(), "scene" | "button" | "input_button") => None,
        Some(Operation::Do(Verb::Close)) if entity.domain() == "lock" => Some(vec![Call::on(&entity.id, "lock")]),
        // A thermostat that was set to heat or cool goes back to the mode that it had.
        Some(Operation::Off) if entity.domain() == "climate" && entity.state.value != "off" && changes_mode => {
            restoring()
        }
        Some(opposite) => Some(opposite.calls(entity, hints, situation.home)?),
        None if done.iter().all(Call::is_absolute) => restoring(),
        None => None,
    };
    calls.ok_or(Rejection::Because("I can't do that for a set time."))
}

/// In "heat to 19 and cool to 23", the second call must not put back the end that the first has moved.
fn with_both_ends(mut calls: Vec<Call>, home: &Home) -> Vec<Call> {
    for at in 1..calls.len() {
        for end in ["target_temp_low", "target_temp_high"] {
            let Some(sent) = calls[at].number(end) else { continue };
            let present = calls[at].entities.first().and_then(|id| home.entity(id)?.state.number(end));
            let mut earlier = calls[..at].iter().rev().filter(|call| call.entities == calls[at].entities);
            if let Some(moved) = earlier.find_map(|call| call.number(end)).filter(|_| present == Some(sent)) {
                calls[at] = calls[at].clone().with(end, moved);
            }
        }
    }
    calls
}

/// Joins the calls that share a time and conditions.
pub(crate) fn merge(steps: Vec<Step>, home: &Home) -> Vec<Step> {
    let mut groups: Vec<(Step, Vec<Call>)> = Vec::new();
    let (steps, others): (Vec<_>, Vec<_>) = steps.into_iter().partition(|step| step.call().is_some());
    for step in steps {
        let calls = step.call().cloned();
        let times = |step: &Step| (step.delay, step.lasts);
        match groups.iter_mut().find(|(first, _)| times(first) == times(&step) && first.conditions == step.conditions) {
            Some((_, all)) => all.extend(calls),
            None => groups.push((step, calls.into_iter().collect())),
        }
    }
    let spread = |(first, calls): (Step, _)| {
        Call::merge(with_both_ends(calls, home))
            .into_iter()
            .map(move |call| Step { action: Action::Call(call), ..first.clone() })
    };
    groups.into_iter().flat_map(spread).chain(others).collect()
}
