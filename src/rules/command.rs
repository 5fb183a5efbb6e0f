//! A command's clauses to the steps of a plan: each clause's operation, on the devices that its phrase means.

use std::collections::HashSet;

use super::{
    Focus, Read, Situation,
    clause::Clause,
    description::{Description, Noun, Phrase},
    english::{self, Kind, Phrases},
    follow_up::Gist,
    measure,
    operate::{Amount, Hints, Operation, Value},
    resolve::{self, Wanted, resolve, resolve_described},
    segment::{self, Part, Role},
    tag::{self, Property, Tag, Token, Verb},
};
use crate::{
    home::{Entity, EntityId, words, words::Word},
    plan::{
        Action, Call, Condition, Missing, Quantifier, Reading, Rejection, Step, Test,
        services::{self, feature},
    },
};

/// Every domain that a command could be about, for saying why one does not apply.
const DEVICES: &[&str] = &[
    "light switch fan cover valve lock climate media_player vacuum lawn_mower humidifier water_heater alarm_control_panel",
    "scene script button input_button input_boolean number input_number select input_select siren",
];
const ALARM_MODES: Phrases = Phrases("away, night, vacation, stay, mode");
const CHORE_OBJECTS: Phrases = Phrases("floor, carpet, rug, lawn, grass, plant, flower");

/// No steps means that the sentence only forbids.
pub(super) struct Command {
    pub(super) steps: Vec<Step>,
    pub(super) focus: Option<Focus>,
}

pub(super) fn read(words: &[Word], situation: &Situation) -> Read<Command> {
    if let Some(command) = choose_option(words, situation) {
        return command;
    }
    tag::try_readings(words, situation, |tokens| build(&corrected_parts(tokens, situation)?, situation))
}

fn corrected_parts(tokens: &[Token], situation: &Situation) -> Read<Vec<Part>> {
    let mut parts: Vec<Part> = Vec::new();
    let mut last = None;
    for (at, run) in tokens.split(|token| token.tag == Tag::Correction).enumerate().filter(|(_, run)| !run.is_empty()) {
        // "No lights in here" and "the fan but no lights" correct nothing.
        let named = parts.iter().any(|part| !part.clause.phrase.nouns.is_empty());
        if at > 0
            && run[0].tag == Tag::Noun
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
            let entities = resolve(&part.clause.phrase, Wanted::any_of(DEVICES), situation).ok();
            command.focus = command.focus.or(entities.map(|entities| Focus::about(resolve::ids(&entities))));
            continue;
        }
        let focus: Vec<_> = command.focus.iter().chain(situation.focus).cloned().collect();
        let situation = Situation { focus: &focus, ..*situation };
        let (operation, clause) = settle(&part.clause, &situation)?;
        let described = Description::new(&clause.phrase, situation.home);
        let (mut entities, areas) = targets(&operation, &clause, &described, &situation)?;
        let spared = spared(parts, &operation, described.kind, &situation)?;
        entities.retain(|entity| !situation.home.devices(&entity.id).iter().any(|id| spared.contains(id)));
        let hints = Hints { kind: described.kind, words: &clause.words };
        command.steps.extend(steps(&operation, &clause, &entities, areas, hints, &situation)?);
        command.focus = Some(Focus::new(resolve::ids(&entities), Gist::Command(operation), &described));
    }
    command.steps = merge(command.steps);
    Ok(command)
}

/// The clause's operation, even if it is only implied, and the clause with what that implies filled in.
fn settle(clause: &Clause, situation: &Situation) -> Read<(Operation, Clause)> {
    let mut clause = clause.clone();
    let earlier = situation.focus.first();
    let described = Description::new(&clause.phrase, situation.home);
    let (kind, place_only) = (described.kind.map_or("", Kind::plural), described.is_place_only());
    let key = clause.phrase.nouns.iter().map(|noun| noun.stem.as_str()).collect::<Vec<_>>().join(" ");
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
            if place_only {
                clause.phrase.nouns.splice(..0, kind.iter().cloned());
            }
            operation.clone()
        }
        (None, ..) if names_program || (matches!(kind, "scenes" | "scripts") && !place_only) => Operation::On,
        (None, Some(Verb::Set), _)
            if kind == "alarms"
                && clause.delay.is_none()
                && clause.phrase.nouns.iter().all(|n| !n.qualifies || ALARM_MODES.has(&n.said))
                && !Phrases("an").within(&clause.words) =>
        {
            Operation::Do(Verb::Arm)
        }
        (None, Some(Verb::Make | Verb::Want), _) if matches!(kind, "coffee makers" | "kettles") => Operation::On,
        (None, Some(Verb::Want), _) if kind == "lights" => {
            Operation::Adjust(Some(Property::Brightness), 1, Amount::Steps(None))
        }
        (None, Some(Verb::Want), _) if kind == "media players" => Operation::Do(Verb::Resume),
        (None, Some(Verb::Ensure), _) if kind == "vacuums" && Phrases("go").within(&clause.words) => Operation::On,
        (None, Some(Verb::Set), _)
            if matches!(kind, "thermostats" | "heaters" | "fans" | "lights" | "lamps") && described.free.is_empty() =>
        {
            return Err(Rejection::Missing(Missing::Value));
        }
        _ => return Err(Rejection::NotUnderstood),
    };
    // Words that belong to the verb, not to a name.
    let idle = |noun: &Noun| match &operation {
        Operation::Do(Verb::Arm | Verb::Disarm) => ALARM_MODES.has(&noun.said),
        Operation::Do(Verb::Mow) | Operation::Do(Verb::Stop | Verb::Start | Verb::Pause)
            if kind == "mowers" || clause.verb == Some(Verb::Mow) =>
        {
            CHORE_OBJECTS.has(&noun.stem) && situation.home.names.place(&noun.stem).is_none()
        }
        Operation::Do(Verb::Clean | Verb::Water) => CHORE_OBJECTS.has(&noun.stem) && clause.phrase.nouns.len() == 1,
        Operation::On if kind == "coffee makers" => Phrases("morning, fresh, cup, pot, hot").has(&noun.said),
        _ => false,
    };
    clause.phrase.nouns = clause.phrase.nouns.iter().filter(|noun| !idle(noun)).cloned().collect();
    Ok((operation, clause))
}

/// The devices, and for a vacuum the rooms that it is sent to.
fn targets<'a>(
    operation: &Operation,
    clause: &Clause,
    described: &Description,
    situation: &Situation<'a>,
) -> Read<(Vec<&'a Entity>, Vec<String>)> {
    let (home, phrase) = (situation.home, &clause.phrase);
    let prefers = |entity: &Entity| operation.prefers(entity);
    let transport = matches!(
        operation,
        Operation::Do(Verb::Pause | Verb::Resume | Verb::Next | Verb::Previous | Verb::Stop | Verb::Dock)
            | Operation::Mute(false)
    );
    let mut wanted = Wanted {
        implied: operation.implied(),
        prefer: Some(&prefers as &dyn Fn(&Entity) -> bool).filter(|_| !described.is_plural()),
        roams: transport,
        whole_home: matches!(operation, Operation::Do(Verb::Lock))
            || clause.occupied.is_some()
            || clause.in_state.is_some(),
        several: *operation == Operation::Do(Verb::Pause),
        ..Wanted::any_of(operation.domains())
    };
    if phrase.is_empty() && clause.occupied.is_none() {
        // "Make it warmer" is about the room, whatever was spoken of before.
        let suits = |entity: &&Entity| {
            wanted.tier(entity).is_some_and(|tier| tier == 0 || operation.property() != Some(Property::Temperature))
        };
        let recent =
            situation.focus.iter().take(if phrase.pronoun && !operation.stands_alone() { usize::MAX } else { 1 });
        let mut suiting = recent
            .map(|focus| focus.entities.iter().filter_map(|id| home.entity(id)).filter(suits).collect::<Vec<_>>());
        let refers = !clause.complaint && (phrase.pronoun || clause.verb.is_none() || !operation.stands_alone());
        if let Some(entities) = suiting.find(|entities| !entities.is_empty()).filter(|_| refers) {
            return Ok((entities, Vec::new()));
        }
        // With nothing spoken of, "turn it down" is about what is playing.
        if matches!(operation, Operation::Adjust(None, ..)) && home.exposed("media_player").any(prefers) {
            wanted.implied = english::kind_named("player");
        } else if !operation.stands_alone() || (*operation == Operation::Do(Verb::Lock) && phrase.pronoun) {
            return Err(Rejection::NotUnderstood);
        }
    }
    if phrase.everything && described.kind.is_none() {
        wanted.domains = match operation {
            // Plugs power fridges, so they count only within a room.
            Operation::On | Operation::Off if described.places.is_empty() && !phrase.here => {
                &["light fan media_player"]
            }
            Operation::On | Operation::Off => &["light fan media_player switch"],
            _ => &operation.domains()[..operation.domains().len().min(1)],
        };
        (wanted.prefer, wanted.whole_home) = (None, true);
    }
    if described.is_place_only()
        && let Some(thermostats) = thermostat_for_bare_number(operation, described, situation)
    {
        return Ok((thermostats, Vec::new()));
    }
    if clause.complaint && described.places.iter().any(|place| english::OUTDOORS.has(&place.nouns[0].stem)) {
        return Err(Rejection::NotUnderstood);
    }
    if let Some(errand) = errand(operation, described, situation) {
        return errand;
    }
    let found = match resolve_described(described, wanted, situation) {
        // "Return to base" names no device.
        Err(Rejection::NotUnderstood) if *operation == Operation::Do(Verb::Dock) && phrase.nouns.is_empty() => {
            resolve(&Phrase { everything: true, ..Phrase::default() }, wanted, situation)
        }
        found => found,
    };
    let mut entities = found.map_err(|rejection| {
        match resolve_described(described, Wanted::any_of(DEVICES), situation).as_deref() {
            Ok([entity]) if rejection.is_doubt() && !described.is_place_only() => {
                Rejection::WrongKind { entity: entity.id.clone(), ability: operation.ability() }
            }
            _ => rejection,
        }
    })?;
    if let Some(state) = clause.in_state {
        entities.retain(|entity| Reading::of(entity, None).passes(&Test::Is(state.into()), home) == Some(true));
    }
    Ok((entities, Vec::new()))
}

/// "Set the bedroom to 70" is a temperature where one of that size could be set.
fn thermostat_for_bare_number<'a>(
    operation: &Operation,
    described: &Description,
    situation: &Situation<'a>,
) -> Option<Vec<&'a Entity>> {
    let Operation::Set(None, values) = operation else { return None };
    let [Value::Number(number, None)] = values[..] else { return None };
    let wanted = Wanted { implied: english::kind_named("thermostat"), ..Wanted::any_of(&["climate"]) };
    let takes = |entity: &&Entity| {
        services::range("temperature", entity).is_some_and(|(min, max, _)| (min..=max).contains(&number))
    };
    resolve_described(described, wanted, situation).ok().filter(|found| found.iter().all(takes))
}

/// In "clean the kitchen", the place is where the vacuum goes, not where it lives.
fn errand<'a>(
    operation: &Operation,
    described: &Description,
    situation: &Situation<'a>,
) -> Option<Read<(Vec<&'a Entity>, Vec<String>)>> {
    let sent = *operation == Operation::Do(Verb::Clean);
    let to_place = described.places.iter().any(|place| sent || place.nouns[0].qualifies);
    let starts = sent || matches!(operation, Operation::On | Operation::Do(Verb::Start | Verb::Dock));
    let areas = if described.phrase.here { situation.area.into_iter().cloned().collect() } else { described.areas() };
    if !starts || !(to_place || described.phrase.here) || areas.is_empty() || (described.is_place_only() && !sent) {
        return None;
    }
    let nouns = described.free.iter().chain(&described.kind_nouns).map(|noun| (*noun).clone()).collect();
    let is_there = |vacuum: &Entity| vacuum.area.as_ref().is_some_and(|area| areas.contains(area));
    let wanted = Wanted {
        implied: english::kind_named("vacuum"),
        prefer: Some(&is_there),
        roams: true,
        ..Wanted::any_of(&["vacuum"])
    };
    let vacuums = resolve(&Phrase { nouns, ..Phrase::default() }, wanted, situation).ok()?;
    let (vacuum, lives_there) = (*vacuums.first()?, is_there(vacuums.first()?));
    Some(match () {
        () if *operation == Operation::Do(Verb::Dock) && lives_there => return None,
        () if vacuums.len() > 1 => Err(Rejection::Ambiguous { choices: resolve::ids(&vacuums) }),
        () if lives_there && (areas.len() > 1 || !vacuum.supports(feature::CLEAN_AREA)) => Ok((vacuums, Vec::new())),
        () => Ok((vacuums, areas.into_iter().map(String::from).collect())),
    })
}

/// The devices that "except", "leave" and "don't" keep out of this operation.
fn spared(
    parts: &[Part],
    operation: &Operation,
    kind: Option<&'static Kind>,
    situation: &Situation,
) -> Read<HashSet<EntityId>> {
    let mut spared = HashSet::new();
    for Part { clause, .. } in parts.iter().filter(|part| part.role == Role::Spare && !part.clause.phrase.is_empty()) {
        if clause.negated
            && clause
                .operation()
                .is_ok_and(|own| own.is_some_and(|own| own != *operation && own != Operation::Do(Verb::Leave)))
        {
            continue;
        }
        // Sparing too much is safe, so every device that could be meant is.
        let mut phrase = Phrase { everywhere: !clause.phrase.here, ..clause.phrase.clone() };
        phrase.everything = Description::new(&phrase, situation.home).is_place_only();
        let wanted = Wanted { implied: kind, ..Wanted::any_of(operation.domains()) };
        let ids = match resolve(&phrase, wanted, situation)
            .or_else(|_| resolve(&phrase, Wanted::any_of(DEVICES), situation))
        {
            Ok(entities) => resolve::ids(&entities),
            Err(Rejection::Ambiguous { choices }) => choices,
            Err(Rejection::NotExposed { entity }) => vec![entity],
            Err(rejection) => return Err(rejection),
        };
        spared.extend(ids.iter().flat_map(|id| situation.home.devices(id)));
    }
    Ok(spared)
}

fn steps(
    operation: &Operation,
    clause: &Clause,
    entities: &[&Entity],
    areas: Vec<String>,
    hints: Hints,
    situation: &Situation,
) -> Read<Vec<Step>> {
    let home = situation.home;
    let members =
        |entity: &&Entity| if entity.domain() == "group" { home.devices(&entity.id) } else { vec![entity.id.clone()] };
    let suits =
        |entity: &&Entity| Wanted::any_of(operation.domains()).tier(entity).is_some() || entity.domain() == "climate";
    let (mut steps, mut obstacle) = (Vec::new(), Rejection::Because("Nothing fits that, so I changed nothing."));
    for entity in entities.iter().flat_map(members).filter_map(|id| home.entity(&id)).filter(suits) {
        let call = match areas.is_empty() {
            true => operation.call(entity, hints, home),
            false => Ok(Call::on(&entity.id, "clean_area").with("cleaning_area_id", areas.clone())),
        };
        // Of a room's devices, those that cannot do it are passed over, and the reply names those that did.
        let call = match call {
            Err(rejection @ (Rejection::Unsupported { .. } | Rejection::Unavailable { .. })) => {
                obstacle = rejection;
                continue;
            }
            call => call?,
        };
        let conditions = match clause.occupied.map(|occupied| occupancy(entity, occupied, situation)) {
            Some(None) => {
                obstacle = Rejection::Because(
                    "I can't tell which rooms are occupied, because no motion or occupancy sensor is exposed there.",
                );
                continue;
            }
            Some(Some(condition)) if clause.delay.is_none() && condition.holds(home) != Some(true) => continue,
            condition => condition.flatten().filter(|_| clause.delay.is_some()).into_iter().collect(),
        };
        let end = clause.span.map(|span| (span, ending(operation, &call, entity, hints, situation)));
        steps.push(Step { action: Action::Call(call), conditions, delay: clause.delay });
        if let Some((span, calls)) = end {
            let delay = Some(clause.delay.unwrap_or_default() + span);
            steps.extend(calls?.into_iter().map(|call| Step { delay, ..Action::Call(call).into() }));
        }
    }
    if steps.is_empty() { Err(obstacle) } else { Ok(steps) }
}

fn occupancy(entity: &Entity, occupied: bool, situation: &Situation) -> Option<Condition> {
    let readings = measure::occupancy(Some(std::slice::from_ref(entity.area.as_ref()?)), situation.home);
    let quantifier = if occupied { Quantifier::Any } else { Quantifier::None };
    (!readings.is_empty()).then(|| Condition { readings, test: Test::Is("occupied".into()), quantifier })
}

/// What happens when "for ten minutes" is over.
fn ending(operation: &Operation, call: &Call, entity: &Entity, hints: Hints, situation: &Situation) -> Read<Vec<Call>> {
    let calls = match operation.opposite() {
        Some(_) if matches!(entity.domain(), "scene" | "button" | "input_button") => None,
        Some(Operation::Do(Verb::Close)) if entity.domain() == "lock" => Some(vec![Call::on(&entity.id, "lock")]),
        Some(opposite) => Some(vec![opposite.call(entity, hints, situation.home)?]),
        None if call.is_absolute() => call.restoring(entity, &entity.state),
        None => None,
    };
    calls.ok_or(Rejection::Because("I can't do that for a set time."))
}

/// Joins the calls that share a time and conditions.
fn merge(steps: Vec<Step>) -> Vec<Step> {
    let mut groups: Vec<(Step, Vec<Call>)> = Vec::new();
    for step in steps {
        let calls = step.call().cloned();
        match groups.iter_mut().find(|(first, _)| first.delay == step.delay && first.conditions == step.conditions) {
            Some((_, all)) => all.extend(calls),
            None => groups.push((step, calls.into_iter().collect())),
        }
    }
    let spread = |(first, calls): (Step, _)| {
        Call::merge(calls).into_iter().map(move |call| Step { action: Action::Call(call), ..first.clone() })
    };
    groups.into_iter().flat_map(spread).collect()
}

/// "Set the thermostat to eco", "switch the TV to HDMI 1": a choice may be any words, so the device's own list decides.
fn choose_option(words: &[Word], situation: &Situation) -> Option<Read<Command>> {
    const CHOICES: [(&str, &str); 8] = [
        ("option", "select_option"),
        ("hvac_mode", "set_hvac_mode"),
        ("preset_mode", "set_preset_mode"),
        ("fan_mode", "set_fan_mode"),
        ("mode", "set_mode"),
        ("operation_mode", "set_operation_mode"),
        ("source", "select_source"),
        ("effect", "turn_on"),
    ];
    const LABELS: Phrases = Phrases("mode, preset, source, input, effect, option, setting, the");
    let rest = Phrases("set, change, switch, put, turn").strip(words)?;
    let domains = &["select input_select climate humidifier water_heater media_player fan light"];
    Phrases("to, in, into, on").splits(rest).rev().find_map(|(target, choice)| {
        let whole = resolve(&Phrase::of(target), Wanted::any_of(domains), situation);
        let entities = whole
            .or_else(|_| resolve(&Phrase::of(&LABELS.remove_from(target)), Wanted::any_of(domains), situation))
            .ok()?;
        let key =
            |words: &[Word]| LABELS.remove_from(words).iter().map(Word::stem).collect::<String>().replace("ing", "");
        let said = Some(key(choice)).filter(|said| !said.is_empty())?;
        let call = |entity: &&Entity| {
            CHOICES.iter().find_map(|(field, service)| {
                let option = entity
                    .state
                    .list(services::choices_attribute(field)?)
                    .find(|option| key(&words::split(option)) == said)?;
                Some(Call::on(&entity.id, service).with(field, option))
                    .filter(|_| *field != "effect" || !english::is_known(&choice[0].text))
            })
        };
        let steps: Vec<_> =
            Call::merge(entities.iter().filter_map(call)).into_iter().map(|call| Action::Call(call).into()).collect();
        match entities[..] {
            _ if !steps.is_empty() => Some(Ok(Command { steps, focus: Some(Focus::about(resolve::ids(&entities))) })),
            [entity] if entity.domain().ends_with("select") => {
                let said = choice.iter().map(|word| word.text.as_str()).collect::<Vec<_>>().join(" ");
                Some(Err(services::unsupported(entity, &format!("be set to {said}"))))
            }
            _ => None,
        }
    })
}
