//! Finds the entities that a noun phrase means. Where two fit equally well and only one is meant, it asks.

use super::{
    candidates::{Candidate, Candidates},
    description::Description,
    kinds::Kind,
    nature, rewording,
    sweep::Sweep,
    thermostat,
    things::THINGS,
    twins,
};
use crate::language::{Read, Situation, english::EN, parse::description::Phrase};
use crate::{
    home::{Entity, EntityId},
    plan::Rejection,
};

/// What the rest of the clause says about the devices that it is for.
#[derive(Clone, Copy)]
pub(crate) struct Wanted<'a> {
    /// The domains that would do: a list of tiers, the best first, each separated by spaces.
    pub(crate) domains: &'a [&'a str],
    /// The kind that is meant when only a place is named, or nothing.
    pub(crate) implied: Option<&'static Kind>,
    /// Of several that fit, those that pass this test are meant.
    pub(crate) prefer: Option<&'a dyn Fn(&Entity) -> bool>,
    /// Whether a preferred device elsewhere beats another in the speaker's room.
    pub(crate) roams: bool,
    /// Whether a plural with no place means the whole home, not the speaker's room.
    pub(crate) whole_home: bool,
    /// Whether several will do where one was spoken of.
    pub(crate) several: bool,
    /// Whether a player that is listed twice is wanted by both listings.
    pub(crate) every_listing: bool,
    pub(crate) sweep: Sweep,
}

impl<'a> Wanted<'a> {
    pub(crate) fn any_of(domains: &'a [&'a str]) -> Self {
        Self {
            domains,
            implied: None,
            prefer: None,
            roams: false,
            whole_home: false,
            several: false,
            every_listing: false,
            sweep: Sweep::All,
        }
    }

    /// Lower is better.
    pub(crate) fn tier(&self, entity: &Entity) -> Option<usize> {
        self.domains.iter().position(|tier| tier.split(' ').any(|domain| domain == entity.domain()))
    }
}

/// Keeps those that pass, if any does, and returns whether any did.
pub(crate) fn prefer(entities: &mut Vec<&Entity>, test: impl Fn(&Entity) -> bool) -> bool {
    let any = entities.iter().any(|entity| test(entity));
    if any {
        entities.retain(|entity| test(entity));
    }
    any
}

pub(crate) fn resolve<'a>(phrase: &Phrase, wanted: Wanted, situation: &Situation<'a>) -> Read<Vec<&'a Entity>> {
    resolve_described(&Description::new(phrase, situation.home), wanted, situation)
}

pub(crate) fn resolve_described<'a>(
    described: &Description,
    wanted: Wanted,
    situation: &Situation<'a>,
) -> Read<Vec<&'a Entity>> {
    let home = situation.home;
    if described.phrase.both && described.places.is_empty() && !described.phrase.listed {
        return pair(described.phrase, wanted, situation);
    }
    let as_said = search(described, wanted, false, situation);
    let is_missing = as_said.as_ref().is_err_and(|why| why.is_doubt() || matches!(why, Rejection::NotExposed { .. }));
    // Every room has its "big light", but "the overhead light" may be the very name of one elsewhere.
    let is_near = |entity: &&Entity| !described.places.is_empty() || nature::room(entity, home) == situation.area;
    let is_relative = described.free.iter().any(|noun| THINGS.names.relative_words.has(&noun.stem));
    let is_astray = || match &as_said {
        Ok(found) => {
            !found.iter().all(is_near) && (is_relative || !found.iter().all(|own| described.is_name_of(own, home)))
        }
        Err(_) => is_relative,
    };
    if (is_missing || (described.free.len() == 1 && situation.chosen.is_empty() && is_astray()))
        && let Some(lights) = rewording::main_light(described, situation)
        && lights.iter().all(|light| wanted.tier(light).is_some())
    {
        return Ok(lights);
    }
    if !is_missing {
        return as_said;
    }
    let reworded = rewording::alternatives(described.phrase);
    let results = reworded.iter().map(|phrase| search(&Description::new(phrase, home), wanted, true, situation));
    let results = results.filter(|result| matches!(result, Ok(_) | Err(Rejection::Ambiguous { .. })));
    let distance = |result: &Read<Vec<&Entity>>| !result.as_ref().is_ok_and(|found| found.iter().all(is_near));
    results.min_by_key(distance).unwrap_or(as_said)
}

/// "Both lamps" are the two in the speaker's room, or else the only two that there are.
fn pair<'a>(phrase: &Phrase, wanted: Wanted, situation: &Situation<'a>) -> Read<Vec<&'a Entity>> {
    let near = Phrase { all: false, both: false, ..phrase.clone() };
    if !Description::new(&near, situation.home).is_plural() || !situation.chosen.is_empty() {
        return resolve(&near, wanted, situation);
    }
    let count = |found: &[&Entity]| twins::once(found.to_vec(), situation.home).len();
    let found = match resolve(&near, wanted, situation) {
        Ok(found) if count(&found) >= 2 => found,
        _ => resolve(&Phrase { all: true, ..near }, wanted, situation)?,
    };
    if count(&found) <= 2 { Ok(found) } else { Err(Rejection::Ambiguous { choices: ids(&found) }) }
}

/// A phrase that `is_reworded` is a step from what was said already, so a kind alone must fit surely.
fn search<'a>(
    described: &Description,
    wanted: Wanted,
    is_reworded: bool,
    situation: &Situation<'a>,
) -> Read<Vec<&'a Entity>> {
    let (home, phrase) = (situation.home, described.phrase);
    let kind = described.kind.or(wanted.implied.filter(|_| described.is_place_only()));
    let generic = described.free.is_empty();
    let mut found = Candidates::of(described, kind, wanted, situation);
    found.0.retain(|candidate| {
        !is_reworded || !generic || candidate.surely_kind || candidate.entity.domain() == "climate"
    });
    if found.0.is_empty() || (is_reworded && described.is_place_only()) {
        let is_vague = described.is_place_only() && kind.is_none();
        return Err(if is_vague { Rejection::NotUnderstood } else { nothing_found(described, kind, situation) });
    }

    let plural = described.is_plural() || described.is_place_only() || phrase.everything;
    let in_room = |candidate: &Candidate| situation.area.is_some() && candidate.room == situation.area;
    // Which light or thermostat is on does not say which of several is meant, except among a room's own.
    let preferred = |candidate: &Candidate| {
        !matches!(candidate.entity.domain(), "light" | "climate")
            && wanted.prefer.is_some_and(|test| test(candidate.entity))
    };
    // "The kitchen light" is the one of that name, and "the kitchen lights" are all that are there.
    let by_name = |candidate: &Candidate| {
        !phrase.all
            && !described.is_place_only()
            && (!plural || candidate.entity.name.ends_with(['s', 'S']))
            && if generic { candidate.fit.verbatim } else { candidate.fit.whole }
    };
    let placed = !described.places.is_empty();
    let everywhere = phrase.everywhere || (!phrase.here && (phrase.all || (plural && wanted.whole_home)));
    let climate = kind.filter(|kind| kind.is_climate() && generic && !described.is_plural() && !phrase.everything);

    let mut named = (placed || !generic) && found.prefer(by_name);
    if named {
        found.prefer(|candidate| candidate.fit.verbatim);
    } else {
        found
            .0
            .retain(|candidate| candidate.fit.here || candidate.fit.whole || !generic || is_garage(candidate.entity));
        if generic && !placed && !everywhere && situation.chosen.is_empty() && kind.is_some_and(|kind| kind.nearby) {
            found.prefer(|candidate| in_room(candidate) && candidate.entity.exposed && candidate.tier == 0);
        }
        found.prefer(|candidate| candidate.surely_kind || climate.is_some());
        found.prefer(|candidate| candidate.fit.here);
    }
    // A room with no thermostat is heated by its floor's.
    if phrase.here && !placed && situation.area.is_some() && climate.is_none() {
        found.0.retain(in_room);
    }
    let first = found.0.iter().min_by_key(|candidate| candidate.tier);
    let first = first.ok_or_else(|| nothing_found(described, kind, situation))?.entity;
    if !found.prefer(|candidate| candidate.entity.exposed) {
        return Err(Rejection::NotExposed { entity: first.id.clone() });
    }
    if !phrase.everything {
        found.best_tier();
    }
    found.drop_doubles(phrase.everything, home);

    let unsure_place = described.places.iter().any(|place| place.unsure) && !phrase.all;
    let chosen = found.prefer(|candidate| situation.chosen.contains(&candidate.entity.id));
    if let Some(kind) = climate.filter(|_| !named && !chosen && !unsure_place) {
        return thermostats(found.entities(), kind, described, wanted, situation);
    }
    let mut located = chosen || everywhere || (placed && !unsure_place);
    if !located {
        located = found.prefer(|c| in_room(c) && preferred(c))
            || (wanted.roams && found.prefer(preferred))
            || found.prefer(in_room);
    } else if named && !chosen {
        found.prefer(in_room);
    }
    found.prefer(|candidate| preferred(candidate));
    if generic && !placed && !named {
        named = found.prefer(by_name);
    }
    let is_one_light =
        generic && !plural && !named && located && !described.is_mass() && kind.is_some_and(|kind| kind.is("lights"));
    let has_group = found.drop_needless_groups(home);
    let spans_rooms = found.span_rooms();
    let mut entities = found.entities();
    if is_one_light && !has_group && !spans_rooms && !wanted.several {
        keep_the_light(&mut entities, wanted, situation);
    }

    // People say "the light" of all that light a room, if none of them is its main one.
    let collective = generic && described.is_mass() || is_one_light;
    let takes_many = chosen && (plural || collective || !spans_rooms || situation.chosen.len() > 1)
        || !named && (plural || collective || wanted.several);
    let settled = located
        || !spans_rooms
        || (plural && !generic && !unsure_place)
        || (phrase.everything && situation.area.is_none());
    let needs_one = !(takes_many && settled);
    if needs_one {
        keep_likeliest(&mut entities, described, situation);
    }
    let is_one_thing = entities.iter().all(|entity| twins::are_one(entities[0], entity, home));
    if needs_one && !is_one_thing {
        return Err(Rejection::Ambiguous { choices: ids(&twins::once(entities, home)) });
    }
    let entities = if wanted.every_listing { entities } else { twins::once(entities, home) };
    let members = |entity| if generic && !named { wanted.sweep.members(entity, home) } else { vec![entity] };
    Ok(entities.into_iter().flat_map(members).collect())
}

fn thermostats<'a>(
    mut found: Vec<&'a Entity>,
    kind: &'static Kind,
    described: &Description,
    wanted: Wanted,
    situation: &Situation,
) -> Read<Vec<&'a Entity>> {
    let all_meant = thermostat::narrow(&mut found, kind, described, situation);
    if all_meant && described.areas().len() <= 1 && !described.phrase.everywhere {
        prefer(&mut found, |entity| wanted.prefer.is_some_and(|test| test(entity)));
    }
    let takes_many = described.kind.is_none() || described.is_mass() || described.phrase.everywhere || wanted.several;
    if found.is_empty() {
        return Err(nothing_found(described, Some(kind), situation));
    }
    match found.len() == 1 || (all_meant && takes_many) {
        true => Ok(found),
        false => Err(Rejection::Ambiguous { choices: ids(&found) }),
    }
}

/// "The light" is the room's main one, of those that the command would make a difference to.
fn keep_the_light(lights: &mut Vec<&Entity>, wanted: Wanted, situation: &Situation) {
    // A question about "the light" is about any that is on.
    if let Some(test) = wanted.prefer {
        prefer(lights, test);
        rewording::keep_main(lights, situation);
    }
}

/// Of several where one is meant: the one that has the very noun, and the screen before the box that feeds it.
fn keep_likeliest(entities: &mut Vec<&Entity>, described: &Description, situation: &Situation) {
    let Some(kind) = described.kind else { return };
    let home = situation.home;
    let in_one_room = entities.iter().all(|entity| nature::room(entity, home) == nature::room(entities[0], home));
    if in_one_room && !entities.iter().any(|entity| kind.is_type_of(entity)) {
        prefer(entities, |entity| described.kind_nouns.iter().all(|noun| entity.has_word(&noun.stem)));
    }
    if in_one_room && kind.is("TVs") {
        prefer(entities, |entity| !THINGS.names.streamers.in_name_of(entity));
    }
}

pub(crate) fn ids(entities: &[&Entity]) -> Vec<EntityId> {
    entities.iter().map(|entity| entity.id.clone()).collect()
}

pub(crate) fn is_garage(entity: &Entity) -> bool {
    matches!(entity.class(), Some("garage" | "garage_door"))
}

fn nothing_found(described: &Description, kind: Option<&'static Kind>, situation: &Situation) -> Rejection {
    match kind.filter(|_| described.free.is_empty()) {
        Some(kind) => {
            let areas = described.areas();
            let here = situation.area.filter(|_| described.phrase.here);
            match (areas.as_slice(), described.places.is_empty()) {
                ([area], _) => Rejection::NoneThere { kind: kind.plural().into(), area: Some(area.clone()) },
                (_, true) => Rejection::NoneThere { kind: kind.plural().into(), area: here.cloned() },
                _ => Rejection::NoneThere { kind: format!("{} there", kind.plural()), area: None },
            }
        }
        None if described.phrase.nouns.is_empty() || described.phrase.nouns.len() > 5 => Rejection::NotUnderstood,
        // "We should turn off the lights" has no name in it.
        None if described.free.iter().any(|noun| EN.noun.no_names.has(&noun.said)) => Rejection::NotUnderstood,
        None => {
            let there =
                described.places.iter().filter(|place| place.nouns[0].qualifies).find_map(|place| place.areas.first());
            match (described.unknown(situation.home), there) {
                (kind, Some(area)) if !described.free.iter().any(|noun| noun.qualifies) => {
                    Rejection::NoneThere { kind, area: Some(area.clone()) }
                }
                (heard, _) => Rejection::UnknownName { heard },
            }
        }
    }
}
