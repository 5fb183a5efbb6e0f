//! Which thermostat is meant by "the heating", "the thermostat" or "warmer", in a home that has several.

use super::{ambient, description::Description, kinds::Kind, nature, resolve::prefer, things::THINGS};
use crate::{
    home::{AreaId, Entity, Home},
    language::Situation,
};

/// Keeps those of `found` that the words mean. Returns whether they are all meant, if several are left.
pub(crate) fn narrow(
    found: &mut Vec<&Entity>,
    kind: &'static Kind,
    described: &Description,
    situation: &Situation,
) -> bool {
    let home = situation.home;
    let in_room = |entity: &Entity| situation.area.is_some() && nature::room(entity, home) == situation.area;
    let is_central = |entity: &Entity| !is_room_unit(entity);
    let serves_house = |entity: &Entity| is_central(entity) && !is_named_after_a_room(entity, home);
    let is_cooling = kind.is("air conditioners");
    // What stands in the driveway is a car.
    let is_outdoors = |entity: &Entity| nature::room(entity, home).is_some_and(|area| ambient::is_outdoors(area, home));
    found.retain(|entity| !described.places.is_empty() || in_room(entity) || !is_outdoors(entity));
    if kind.is("heating") {
        prefer(found, |entity| entity.domain() == "climate" || is_central(entity) || !described.places.is_empty());
    }
    match described.areas().len() {
        0 if !described.phrase.everywhere => {}
        1 => {
            prefer(found, |entity| kind.is_name_of(entity, home) && described.kind.is_some());
            prefer(found, |entity| entity.domain() == "climate");
            return true;
        }
        _ => {
            prefer(found, serves_house);
            return true;
        }
    }
    // "Warmer" is about where one stands, and "the heating" about the house.
    let is_local = described.kind.is_none() || described.phrase.here || is_cooling;
    let is_own = |entity: &Entity| in_room(entity) && (is_local || (kind.is("thermostats") && is_central(entity)));
    let has_own = prefer(found, is_own);
    if !has_own {
        prefer(found, is_central);
    }
    prefer(found, |entity| is_cooling && kind.is_name_of(entity, home));
    if !has_own {
        prefer(found, |entity| !is_for_another_floor(entity, situation));
        prefer(found, serves_house);
        if !prefer(found, in_room) {
            prefer(found, |entity| is_central(entity) && is_on_speakers_floor(entity, situation));
        }
        prefer(found, |entity| is_central(entity) && THINGS.names.thermostats.in_name_of(entity));
    }
    prefer(found, |entity| entity.domain() == "climate");
    found.iter().all(|entity| in_room(entity))
}

/// A radiator's valve, a heater or an air conditioner.
pub(crate) fn is_room_unit(entity: &Entity) -> bool {
    // A "Bathroom Floor" is heated, and the "First Floor" is a storey.
    let is_a_floor =
        |name: &[String]| matches!(name, [.., which, last] if last == "floor" && !THINGS.places.positions.has(which));
    let is_unit = |name: &Vec<String>| THINGS.names.room_units.within(name) || is_a_floor(name);
    entity.spoken.first().is_some_and(is_unit) && !entity.has_word("central")
}

fn is_named_after_a_room(entity: &Entity, home: &Home) -> bool {
    let is_own_room = |areas: &&[AreaId]| matches!(areas, [area] if Some(area) == nature::room(entity, home));
    let is_floor = |name: &String| home.layout.floors.values().any(|floor| floor.name.eq_ignore_ascii_case(name));
    nature::places_in_name(entity, home).iter().any(is_own_room)
        && !THINGS.places.passages.in_name_of(entity)
        && !entity.spoken.iter().flatten().any(is_floor)
}

fn floor<'a>(area: Option<&AreaId>, home: &'a Home) -> Option<&'a String> {
    home.area(area?)?.floor_id.as_ref()
}

fn is_for_another_floor(entity: &Entity, situation: &Situation) -> bool {
    let (home, own) = (situation.home, floor(situation.area, situation.home));
    let is_elsewhere = |areas: &&[AreaId]| floor(areas.first(), home).is_some_and(|floor| Some(floor) != own);
    own.is_some() && nature::places_in_name(entity, home).iter().any(is_elsewhere)
}

fn is_on_speakers_floor(entity: &Entity, situation: &Situation) -> bool {
    let (home, own) = (situation.home, floor(situation.area, situation.home));
    let named = nature::places_in_name(entity, home).first().and_then(|areas| areas.first());
    own.is_some() && floor(named.or(entity.area.as_ref()), home) == own
}
