//! Answers to questions. A device whose state is not known is said to be so, never counted either way.

use jiff::ZonedDateTime;

use super::{
    book, house,
    phrase::{self, Subject, amount, number, summary},
    reckoning, weather,
};
use crate::{
    home::{Entity, EntityId, Home},
    plan::{Answer, Condition, Form, Quantifier, Query, Reading, Test, colour},
};

const MOST_FACTS: usize = 4;

pub(super) fn answer(query: &Query, answer: &Answer, home: &Home, now: &ZonedDateTime) -> String {
    match (query, answer) {
        (Query::Read(readings), _) => facts(readings, home),
        (Query::Test { condition, form, noun }, _) => verdict(condition, *form, noun, home),
        (Query::Count(ids, noun), _) if ids.len() > 1 => say!("answer.count", noun, count = ids.len()),
        (Query::Count(ids, _), _) => say!("answer.count_one", name = phrase::named(ids, home).text),
        (Query::Left(ids), _) => {
            let state = ids.first().and_then(|id| home.entity(id)).map_or("", Entity::state_word);
            say!("answer.left", state, names = phrase::named(ids, home).text)
        }
        (Query::Time, _) => say!("answer.it_is", what = phrase::clock(now)),
        (Query::Date, _) => now.strftime(&say!("time.date")).to_string(),
        (Query::Forecast(outlook), Answer::Forecast(periods)) => {
            weather::answer(outlook, periods, home, now).unwrap_or_else(|| states(query, home))
        }
        (Query::Appliance(appliance, about), _) => house::appliance(appliance, *about, home, now),
        (Query::Since(ids), _) => house::since(ids, home, now),
        (Query::Sun(event), _) => house::sun(event, home, now).unwrap_or_else(|| say!("answer.no_answer")),
        (Query::Reckon(asked), Answer::Drawn(drawn)) => {
            reckoning::answer(asked, drawn, &home.locale, now).unwrap_or_else(|| say!("answer.no_answer"))
        }
        (Query::List(id), Answer::Items(items)) => super::lists::contents(id, items, home),
        (Query::ListHas(id, wanted), Answer::Items(items)) => super::lists::has(id, wanted, items, home),
        (Query::Calendar(query), Answer::Events(events)) => super::calendar::answer(query, events, now),
        _ => states(query, home),
    }
}

fn states(query: &Query, home: &Home) -> String {
    facts(
        &query.entities().into_iter().map(|id| Reading { entity: id.clone(), attribute: None }).collect::<Vec<_>>(),
        home,
    )
}

pub(super) fn yes_or_no(yes: bool, why: String) -> String {
    if yes { say!("answer.yes", why) } else { say!("answer.no", why) }
}

/// What each of these reads, with those that read the same said together.
pub(super) fn facts(readings: &[Reading], home: &Home) -> String {
    let mut groups: Vec<(String, Vec<EntityId>)> = Vec::new();
    for (reading, entity) in readings.iter().filter_map(|reading| Some((reading, home.entity(&reading.entity)?))) {
        if readings.len() == 1 && entity.domain() == "weather" && reading.attribute.is_none() && entity.state.is_known()
        {
            return say!("answer.it_is", what = describe(reading, entity, home));
        }
        let value = describe(reading, entity, home);
        match groups.iter_mut().find(|(same, _)| *same == value) {
            Some((_, ids)) => ids.push(entity.id.clone()),
            None => groups.push((value, vec![entity.id.clone()])),
        }
    }
    summary(groups.iter().map(|(value, ids)| phrase::subject(ids, home).is(value)).collect(), MOST_FACTS)
}

/// A reading, to follow "is".
fn describe(reading: &Reading, entity: &Entity, home: &Home) -> String {
    let state = &entity.state;
    let value = reading.number(home);
    let degrees = |attribute| state.number(attribute).map(|value| amount(value, "°"));
    let said = match reading.attribute.as_deref() {
        _ if state.is_unavailable() => Some(say!("fact.unavailable")),
        None => None,
        Some("current_temperature") => degrees("current_temperature").map(|degrees| say!("fact.reading", degrees)),
        Some("temperature") if entity.domain() == "weather" => {
            degrees("temperature").map(|degrees| say!("fact.reporting", degrees))
        }
        Some("temperature") => {
            degrees("temperature").map(|degrees| say!("fact.set_to", setting = degrees)).or_else(|| {
                Some(say!(
                    "fact.set_between",
                    low = number(state.number("target_temp_low")?),
                    high = degrees("target_temp_high")?
                ))
            })
        }
        Some("humidity") if entity.domain() != "weather" => {
            value.map(|level| say!("fact.set_humidity", amount = amount(level, "%")))
        }
        Some("current_humidity" | "humidity") => value.map(|level| say!("fact.humidity", amount = amount(level, "%"))),
        Some("wind_speed") => {
            value.map(|speed| say!("fact.wind", speed = amount(speed, state.text("wind_speed_unit").unwrap_or(""))))
        }
        Some("brightness") if state.value == "on" => {
            value.map(|level| say!("fact.brightness", amount = amount(level, "%")))
        }
        Some("volume_level") => value.map(|level| say!("fact.volume", amount = amount(level, "%"))),
        Some("current_position") => value.filter(|&at| at > 0.0).map(|at| say!("fact.open", amount = amount(at, "%"))),
        Some("percentage" | "battery_level") => {
            value.filter(|&level| level > 0.0).map(|level| say!("fact.at", value = amount(level, "%")))
        }
        Some("color_temp_kelvin") => value.map(|kelvin| say!("fact.at", value = amount(kelvin, "kelvin"))),
        Some("rgb_color") => {
            state.attributes.get("rgb_color").and_then(colour::rgb).map(|rgb| colour::name(rgb).into())
        }
        Some("media_title") => state.text("media_title").map(|title| {
            let title = state.text("media_artist").map_or(title.into(), |artist| say!("fact.by", title, artist));
            if state.value == "playing" { say!("call.playing", title) } else { say!("fact.paused_on", title) }
        }),
        Some("media_album_name") => state.text("media_album_name").map(|album| say!("fact.album", album)),
        Some("is_volume_muted") if state.flag("is_volume_muted") => Some(say!("call.muted")),
        Some("is_volume_muted") => Some(say!("fact.not", word = say!("call.muted"))),
        Some(other) => state.text(other).map(|text| say!("fact.set_to", setting = text.replace('_', " "))),
    };
    said.or_else(|| house::time_in_state(entity, home)).unwrap_or_else(|| describe_state(entity))
}

fn describe_state(entity: &Entity) -> String {
    let state = &entity.state;
    let word = entity.state_word().replace('_', " ");
    match (entity.domain(), state.value.parse::<f64>().ok().filter(|value| value.is_finite())) {
        _ if !state.is_known() => say!("fact.unknown"),
        ("weather", _) => match state.number("temperature") {
            Some(degrees) => say!("fact.weather", degrees = amount(degrees, "°"), sky = sky(&state.value)),
            None => sky(&state.value),
        },
        ("person" | "device_tracker", _) if !matches!(word.as_str(), "home" | "away") => say!("fact.at", value = word),
        ("climate", _) if word != "off" => say!("fact.mode", word),
        ("todo", Some(count)) => say!("fact.holding", items = amount(count, "items")),
        (_, Some(value)) => amount(value, state.text("unit_of_measurement").unwrap_or_default()),
        _ => word,
    }
}

pub(super) fn sky(condition: &str) -> String {
    book::get("sky", condition).unwrap_or(condition).into()
}

/// What passes the test, to follow "is".
pub(super) fn tested(test: &Test) -> String {
    match test {
        Test::Is(word) => word.replace('_', " "),
        Test::IsNot(word) => say!("fact.not", word = word.replace('_', " ")),
        Test::Above(limit) => say!("fact.above", limit = number(*limit)),
        Test::Below(limit) => say!("fact.below", limit = number(*limit)),
        Test::Equals(value) => say!("fact.at", value = number(*value)),
    }
}

fn verdict(condition: &Condition, form: Form, noun: &str, home: &Home) -> String {
    let Condition { readings, test, quantifier } = condition;
    let those =
        |result| readings.iter().filter(|reading| reading.passes(test, home) == result).cloned().collect::<Vec<_>>();
    let (passing, failing, unknown) = (those(Some(true)), those(Some(false)), those(None));
    let ids: Vec<_> = passing.iter().map(|reading| reading.entity.clone()).collect();
    let tested = tested(test);
    let none = match noun {
        "people" => say!("answer.nobody", tested),
        _ => say!("answer.none", noun, tested),
    };
    // A room is named for its sensor, and a level says more than that it passed.
    let which = match noun {
        _ if passing.is_empty() => none,
        "rooms" => {
            let mut rooms: Vec<_> =
                ids.iter().filter_map(|id| home.entity(id)?.area.as_ref()).map(|a| phrase::area(a, home)).collect();
            rooms.sort();
            rooms.dedup();
            Subject { plural: rooms.len() > 1, text: summary(rooms, MOST_FACTS) }.is(&tested)
        }
        _ if passing.iter().any(|reading| reading.number(home).is_some()) => facts(&passing, home),
        _ => phrase::named(&ids, home).is(&tested),
    };
    let doubt = if unknown.is_empty() { String::new() } else { say!("answer.but", facts = facts(&unknown, home)) };
    match (form, condition.holds(home)) {
        _ if unknown.len() == readings.len() => say!("answer.cannot_tell", facts = facts(&unknown, home)),
        (Form::Which, _) => which + &doubt,
        (Form::HowMany, _) if ids.is_empty() => say!("answer.zero", noun, tested, doubt),
        (Form::HowMany, _) if ids.len() <= MOST_FACTS => format!("{}: {which}{doubt}", ids.len()),
        (Form::HowMany, _) => say!("answer.how_many", noun, tested, doubt, count = ids.len()),
        (Form::YesNo, None) => say!("answer.cannot_tell", facts = facts(&unknown, home)),
        (Form::YesNo, Some(yes)) => {
            let why = match quantifier {
                _ if readings.len() == 1 => facts(readings, home),
                Quantifier::All if yes && noun == "people" => say!("answer.everyone", tested),
                Quantifier::All if yes && ids.len() == 2 => say!("answer.both", noun, tested),
                Quantifier::All if yes => say!("answer.all", noun, tested, count = ids.len()),
                Quantifier::All => facts(&failing, home),
                _ => which,
            };
            yes_or_no(yes, why)
        }
    }
}
