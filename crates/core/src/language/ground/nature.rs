//! Reads from an entity's names what it is and where. A switch may be a lamp, a freezer or a camera's option,
//! and only its name tells.

use super::{
    kinds::{Kind, kinds_ending},
    things::THINGS,
};
use crate::{
    home::{AreaId, Entity, Home, Nature, Role, words},
    plan::colour,
};

const LONGEST_PLACE: usize = 4;

pub(crate) fn of<'a>(entity: &'a Entity, home: &Home) -> &'a Nature {
    entity.nature.get_or_init(|| {
        // A scene called "Warm Light" is no light, and a water heater is not "the heating".
        let misleads = matches!(entity.domain(), "scene" | "script" | "water_heater");
        // "Floor Lamp (Hue)" says what it is before its brackets.
        let unbracketed = entity.name.split_once('(').map(|(before, _)| words::stems(before));
        let kinds: Vec<_> = entity
            .spoken
            .iter()
            .chain(&unbracketed)
            .filter(|_| !misleads)
            .flat_map(|name| heads(name, entity, home))
            .collect();
        let name = entity.spoken.first().map_or(&[][..], Vec::as_slice);
        let core = THINGS.names.suffixes.remove_from(&without_places(name, home));
        Nature {
            role: role(entity, &kinds, &core, home),
            named_as: kinds.into_iter().map(Kind::plural).collect(),
            room: entity.area.clone().or_else(|| room_in_name(entity, home)),
            core,
        }
    })
}

pub(crate) fn room<'a>(entity: &'a Entity, home: &Home) -> Option<&'a AreaId> {
    entity.area.as_ref().or_else(|| of(entity, home).room.as_ref())
}

/// The place with which these stems start, and its length.
fn place_at<'a>(stems: &[String], home: &'a Home) -> Option<(&'a [AreaId], usize)> {
    let longest = stems.len().min(LONGEST_PLACE);
    (1..=longest).rev().find_map(|length| Some((home.names.place(&stems[..length].join(" "))?, length)))
}

/// The areas of each room or floor that is in one of its names.
pub(crate) fn places_in_name<'a>(entity: &Entity, home: &'a Home) -> Vec<&'a [AreaId]> {
    let mut places = Vec::new();
    for name in &entity.spoken {
        let mut at = 0;
        while at < name.len() {
            let place = place_at(&name[at..], home);
            places.extend(place.map(|(areas, _)| areas));
            at += place.map_or(1, |(_, length)| length);
        }
    }
    places
}

fn room_in_name(entity: &Entity, home: &Home) -> Option<AreaId> {
    let places = places_in_name(entity, home);
    let mut rooms = places.iter().filter(|areas| areas.len() == 1).map(|areas| &areas[0]);
    let Some(first) = rooms.next() else { return room_in_short(entity, home) };
    rooms.all(|other| other == first).then(|| first.clone())
}

/// "Office Lamp" is in the Home Office, if no other room's name ends so.
fn room_in_short(entity: &Entity, home: &Home) -> Option<AreaId> {
    let first = entity.spoken.first()?.first().filter(|word| *word != "room")?;
    let ends_so = |name: &str| name.rsplit_once(' ').is_some_and(|(_, last)| last == first);
    let mut rooms =
        home.names.places().filter(|(name, areas)| areas.len() == 1 && ends_so(name)).map(|(_, areas)| &areas[0]);
    let room = rooms.next()?;
    rooms.all(|other| other == room).then(|| room.clone())
}

pub(crate) fn without_places(mut stems: &[String], home: &Home) -> Vec<String> {
    let mut kept = Vec::new();
    while let Some(first) = stems.first() {
        let place = place_at(stems, home);
        kept.extend(place.is_none().then(|| first.clone()));
        stems = &stems[place.map_or(1, |(_, length)| length)..];
    }
    kept
}

/// "Desk Lamp 2", "Lamp Plug", "Lamp Wemo" and "Lamp by the TV" are lamps. "Lamp Timer" and "TV Room" are nothing.
fn heads(name: &[String], entity: &Entity, home: &Home) -> Vec<&'static Kind> {
    let link = name.iter().skip(1).position(|word| THINGS.names.links.has(word));
    let before_link = link.map(|at| last_kinds(&name[..=at], home)).filter(|kinds| !kinds.is_empty());
    let mut kinds = before_link.unwrap_or_else(|| last_kinds(name, home));
    // A light called "TV Hue Play" is no TV.
    if let Some(at) = name.iter().skip(1).position(|word| THINGS.names.brands.has(word)) {
        let fits = |kind: &&Kind| entity.domain() == "switch" || kind.role == Some(Role::Light);
        kinds.extend(last_kinds(&name[..=at], home).into_iter().filter(fits));
    }
    kinds
}

fn last_kinds(mut name: &[String], home: &Home) -> Vec<&'static Kind> {
    let (mut kinds, mut before_number) = (Vec::new(), false);
    while let Some((last, rest)) = name.split_last() {
        let is_place = |at: &usize| home.names.place(&name[*at..].join(" ")).is_some();
        if let Some(at) = (name.len().saturating_sub(LONGEST_PLACE)..name.len()).find(is_place) {
            name = &name[..at];
            continue;
        }
        kinds.extend(kinds_ending(name));
        // The "HS" of "HS200" is as much a label as its number.
        let is_number = last.starts_with(|c: char| c.is_ascii_digit());
        let is_label = is_number || last.len() == 1 || (before_number && last.len() == 2 && kinds.is_empty());
        before_number = is_number;
        if !is_label && !THINGS.names.suffixes.has(last) && !THINGS.names.sides.has(last) {
            break;
        }
        name = rest;
    }
    kinds
}

fn role(entity: &Entity, kinds: &[&Kind], core: &[String], home: &Home) -> Role {
    let names = &THINGS.names;
    let named = kinds.iter().rev().find_map(|kind| kind.role);
    let is_configuration = home.layout.entries.get(&entity.id).is_some_and(|entry| entry.has_category);
    let is_lamp = named == Some(Role::Light);
    match entity.domain() {
        "media_player" => Role::Player,
        "light" | "switch" | "input_boolean" if is_configuration || is_indicator(entity, core) => Role::Setting,
        "switch" | "input_boolean" if names.settings.in_name_of(entity) => Role::Setting,
        "light" | "switch" if names.vital_lamps.in_name_of(entity) => Role::Appliance,
        // A plug may be listed as a light, but whatever dims is a lamp.
        "light" if is_lamp || colour::dims(entity) => Role::Light,
        "light" if named == Some(Role::Appliance) => Role::Appliance,
        "light" if entity.has_word("plug") && names.vital.in_name_of(entity) => Role::Appliance,
        "light" => Role::Light,
        "switch" if names.ornaments.in_name_of(entity) && !entity.has_word("light") => Role::Ornament,
        "switch" if is_lamp => Role::Light,
        "switch" | "fan" if names.vital.in_name_of(entity) => Role::Appliance,
        "fan" => Role::Fan,
        "switch" if named.is_none() && is_wall_switch(entity, core, home) => Role::WallSwitch,
        "switch" => named.unwrap_or(Role::Unknown),
        _ => Role::Unknown,
    }
}

fn is_indicator(entity: &Entity, core: &[String]) -> bool {
    let names = &THINGS.names;
    let of_gadget = names.gadgets.within(core);
    let has_model_number = || core.iter().any(|word| word.starts_with(|c: char| c.is_ascii_digit()));
    let of_plug = || entity.has_word("plug") || entity.has_word("switch");
    names.indicators.in_name_of(entity)
        || match entity.spoken.first().and_then(|name| name.last()).map(String::as_str) {
            Some("led") => of_gadget || of_plug() || (has_model_number() && !colour::dims(entity)),
            Some("light" | "backlight" | "display" | "screen") => of_gadget,
            _ => false,
        }
}

fn is_wall_switch(entity: &Entity, core: &[String], home: &Home) -> bool {
    let is_plug =
        entity.class() == Some("outlet") || ["plug", "socket", "outlet"].iter().any(|own| entity.has_word(own));
    core.is_empty() && !is_plug && !places_in_name(entity, home).is_empty()
}
