//! Questions about who is where, and the sensors that show whether a room is in use.

use super::{
    measure::{Subject, read_all},
    resolve::{Wanted, resolve},
};
use crate::language::{
    Read, Situation,
    parse::{
        description::{Description, Phrase},
        question::Asked,
        tag::Ask,
    },
};
use crate::{
    home::{AreaId, Entity, Home},
    plan::{Reading, Rejection, Test},
};

/// The sensors that show whether someone is in these sorted areas, or in any.
pub(crate) fn occupancy(areas: Option<&[AreaId]>, home: &Home) -> Vec<Reading> {
    let fits = |sensor: &&Entity| {
        matches!(sensor.class(), Some("occupancy" | "motion" | "presence"))
            && sensor.area.as_ref().is_some_and(|area| areas.is_none_or(|areas| areas.binary_search(area).is_ok()))
    };
    read_all(home.exposed("binary_sensor").filter(fits).collect(), None)
}

/// `None` if the question is about something else.
pub(crate) fn read(asked: &Asked, described: &Description, situation: &Situation) -> Option<Read<Subject>> {
    let (home, phrase) = (situation.home, &asked.phrase);
    let is = |state: &str| Some(Test::Is(state.into()));
    let of_people = asked.about_people || described.kind.is_some_and(|kind| kind.plural() == "people");
    let of_rooms =
        described.kind.is_none() && described.free.iter().all(|noun| matches!(noun.stem.as_str(), "room" | "area"));
    let in_room = !described.places.is_empty() || phrase.here;
    let room_state = matches!(asked.state(), Some("occupied" | "clear")) && of_rooms;
    if room_state || (of_people && in_room && described.free.is_empty() && asked.test.is_none()) {
        let areas =
            if described.places.is_empty() { situation.area.into_iter().cloned().collect() } else { described.areas() };
        let readings = occupancy(Some(&areas[..]).filter(|_| in_room && asked.ask != Some(Ask::Which)), home);
        let none = Rejection::NoneThere {
            kind: "motion or occupancy sensor".into(),
            area: areas.first().cloned().filter(|_| in_room),
        };
        let test = is(asked.state().unwrap_or("occupied"));
        return Some(if readings.is_empty() { Err(none) } else { Ok(Subject { readings, test, noun: "rooms" }) });
    }
    let (zone, name): (Vec<_>, Vec<_>) =
        phrase.nouns.iter().cloned().partition(|noun| noun.qualifies || asked.about_people);
    let people = match of_people {
        true => home.exposed("person").collect(),
        false if name.is_empty() || asked.property.is_some() => return None,
        false => resolve(&Phrase { nouns: name, ..Phrase::default() }, Wanted::any_of(&["person"]), situation).ok()?,
    };
    let zone = zone.iter().map(|noun| noun.said.as_str()).collect::<Vec<_>>().join(" ");
    let known = |zone: &str| {
        home.in_domain("zone").iter().any(|own| own.name.eq_ignore_ascii_case(zone))
            || people.iter().any(|p| p.state.value.eq_ignore_ascii_case(zone))
    };
    let test = match asked.state() {
        Some("away") if zone.is_empty() => is("away"),
        None if asked.says_home && zone.is_empty() => is("home"),
        None if zone.is_empty() && (asked.ask == Some(Ask::Where) || !of_people) => None,
        None if !zone.is_empty() && known(&zone) => is(&zone),
        None if !zone.is_empty() && !of_people => None,
        _ => return of_people.then_some(Err(Rejection::NotUnderstood)),
    };
    let none = Rejection::NoneThere { kind: "people who are exposed to me".into(), area: None };
    Some(if people.is_empty() {
        Err(none)
    } else {
        Ok(Subject { readings: read_all(people, None), test, noun: "people" })
    })
}
