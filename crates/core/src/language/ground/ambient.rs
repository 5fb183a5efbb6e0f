//! Which sensor tells how warm or humid it is in a room, in the house or outside.
//! A freezer's thermometer is in the kitchen too, and a radiator's valve sits on the radiator.

use super::{nature, thermostat, things::THINGS};
use crate::{
    home::{AreaId, Entity, Home, words},
    plan::Reading,
};

/// Whether it measures the air of the room that it is in.
pub(crate) fn is_ambient(sensor: &Entity, home: &Home) -> bool {
    let is_on_a_valve = || {
        let is_its_device = |unit: &Entity| unit.device == sensor.device && thermostat::is_room_unit(unit);
        sensor.device.is_some() && home.in_domain("climate").iter().any(is_its_device)
    };
    !THINGS.names.probes.within(&nature::of(sensor, home).core) && !is_on_a_valve()
}

fn sensors<'a>(class: &'a str, home: &'a Home) -> impl Iterator<Item = &'a Entity> {
    home.named_with(class).filter(move |sensor| {
        sensor.exposed && sensor.domain() == "sensor" && sensor.class().is_none_or(|own| own == class)
    })
}

/// Of several, one that works, and then the one whose name says least besides.
fn plainest<'a>(sensors: impl Iterator<Item = &'a Entity>, home: &Home) -> Option<&'a Entity> {
    sensors
        .min_by_key(|sensor| (!sensor.state.is_known(), sensor.class().is_none(), nature::of(sensor, home).core.len()))
}

/// `class` is "temperature" or "humidity". The sensor that its owner chose for the room comes first, then a
/// thermostat on the wall, a sensor, and last a unit that heats or cools its own thermometer.
pub(crate) fn in_room(id: &AreaId, class: &str, home: &Home) -> Option<Reading> {
    let area = home.area(id)?;
    let inside = |entity: &&Entity| nature::room(entity, home) == Some(id);
    let chosen = if class == "humidity" { &area.humidity_entity_id } else { &area.temperature_entity_id };
    if let Some(sensor) = chosen.as_ref().and_then(|id| home.entity(id)).filter(|sensor| sensor.exposed) {
        return Some(Reading::of(sensor, None));
    }
    let attribute = format!("current_{class}");
    let units = home.exposed("climate").chain(home.exposed("humidifier")).filter(inside);
    let is_for_air = |unit: &&Entity| thermostat::is_room_unit(unit) || is_ambient(unit, home);
    let units: Vec<_> = units.filter(|unit| unit.state.number(&attribute).is_some()).filter(is_for_air).collect();
    let on_wall =
        units.iter().find(|unit| THINGS.names.thermostats.in_name_of(unit) && !thermostat::is_room_unit(unit));
    let is_of_room = |sensor: &&Entity| is_ambient(sensor, home) && (is_outdoors(id, home) || !says_outside(sensor));
    let sensor = plainest(sensors(class, home).filter(inside).filter(is_of_room), home);
    match (on_wall, sensor, units.first()) {
        (None, Some(sensor), unit) if sensor.state.is_known() || unit.is_none() => Some(Reading::of(sensor, None)),
        (Some(unit), ..) | (.., Some(unit)) => Some(Reading::of(unit, Some(&attribute))),
        _ => None,
    }
}

fn says_outside(sensor: &Entity) -> bool {
    // A valve's "external temperature" is the room's.
    THINGS.places.outdoors.in_name_of(sensor) && !sensor.has_word("external")
}

pub(crate) fn is_outdoors(area: &AreaId, home: &Home) -> bool {
    let is_outdoor = |name: &String| {
        let stems = words::stems(name);
        THINGS.places.outdoor_areas.within(&stems) && stems.last().is_none_or(|last| last != "room" && last != "house")
    };
    home.area(area).is_some_and(|area| area.aliases.iter().chain([&area.name]).any(is_outdoor))
}

/// A sensor that says that it is outside, else a plain one that is, else the home's own weather.
pub(crate) fn outside(class: &str, home: &Home) -> Option<Reading> {
    let working = || sensors(class, home).filter(|sensor| sensor.state.is_known() && is_ambient(sensor, home));
    let stands_outside = |sensor: &&Entity| {
        // The pool's thermometer is named after its area too.
        nature::of(sensor, home).core.len() == 1
            && !THINGS.names.probes.in_name_of(sensor)
            && nature::room(sensor, home).is_some_and(|area| is_outdoors(area, home))
    };
    let sensor =
        plainest(working().filter(|sensor| says_outside(sensor)), home).or_else(|| working().find(stands_outside));
    sensor.map(|sensor| Reading::of(sensor, None)).or_else(|| Some(Reading::of(weather(home)?, Some(class))))
}

/// Of several forecasts, the one for the home.
pub(crate) fn weather(home: &Home) -> Option<&Entity> {
    let is_homes = |station: &Entity| station.has_word("home") || station.id.object().contains("home");
    home.exposed("weather").min_by_key(|station| (!is_homes(station), !station.state.is_known()))
}
