//! Answers to questions. A device whose state is not known is said to be so, never counted either way.

use jiff::{ToSpan, ZonedDateTime};

use super::phrase::{self, Subject, amount, list, number, summary};
use crate::{
    home::{Entity, EntityId, Home, words},
    plan::{Answer, Condition, Form, Quantifier, Query, Reading, Test, colour},
};

const MOST_FACTS: usize = 4;
const MOST_ITEMS: usize = 8;

pub(super) fn answer(query: &Query, answer: &Answer, home: &Home, now: &ZonedDateTime) -> String {
    let day = |ahead: u8| phrase::day(now.date().saturating_add(i64::from(ahead).days()), now);
    match (query, answer) {
        (Query::Read(readings), _) => facts(readings, home),
        (Query::Test { condition, form, noun }, _) => verdict(condition, *form, noun, home),
        (Query::Count(ids, noun), _) if ids.len() > 1 => format!("There are {} {noun}", ids.len()),
        (Query::Count(ids, _), _) => format!("There is 1: {}", phrase::named(ids, home).text),
        (Query::Left(ids), _) => {
            let state = ids.first().and_then(|id| home.entity(id)).map_or("alone", Entity::state_word);
            format!("I left {} {state}", phrase::named(ids, home).text)
        }
        (Query::Time, _) => format!("It's {}", phrase::clock(now)),
        (Query::Date, _) => now.strftime("It's %A, %B %-d, %Y").to_string(),
        (Query::Forecast { day: ahead, about, .. }, Answer::Forecast { condition, high, low, rain_chance }) => {
            let expected = |about: &String| match about.as_str() {
                "rainy" => ["rain", "pour"].iter().any(|wet| condition.contains(wet)) || *rain_chance >= Some(50.0),
                other => condition.contains(other),
            };
            let details = [
                high.map(|high| format!("a high of {}", amount(high, "°"))),
                low.map(|low| format!("a low of {}", number(low))),
                rain_chance
                    .filter(|&chance| chance > 0.0)
                    .map(|chance| format!("the chance of rain at {}", amount(chance, "%"))),
            ];
            let details = list(details.into_iter().flatten().collect(), "and");
            let start = about.as_ref().map_or("", |about| yes_or_no(expected(about)));
            format!(
                "{start}{} it will be {}{}{details}",
                day(*ahead),
                sky(condition),
                if details.is_empty() { "" } else { ", with " }
            )
        }
        (Query::List(id), Answer::Items(items)) if items.is_empty() => format!("{} is empty", phrase::name(id, home)),
        (Query::List(id), Answer::Items(items)) => {
            format!(
                "{} has {}: {}",
                phrase::name(id, home),
                amount(items.len() as f64, "items"),
                summary(items.clone(), MOST_ITEMS)
            )
        }
        (Query::ListHas(id, wanted), Answer::Items(items)) => {
            let has = |item: &&String| words::stems(wanted).iter().all(|word| words::stems(item).contains(word));
            match items.iter().find(has) {
                Some(item) => format!("Yes, {} has {item}", phrase::name(id, home)),
                None => format!("No, {} has no {wanted}", phrase::name(id, home)),
            }
        }
        (Query::Calendar { day: ahead, days, .. }, Answer::Events(events)) => {
            let event = |(title, date, start): &(String, _, Option<ZonedDateTime>)| {
                let on =
                    if *days > 1 { format!(" {}", phrase::day(now.date().max(*date), now)) } else { String::new() };
                format!(
                    "{title}{on}{}",
                    start.as_ref().map(|at| format!(" at {}", phrase::clock(at))).unwrap_or_default()
                )
            };
            let span = if *days > 1 { format!("in the next {days} days") } else { day(*ahead) };
            match events.len() {
                0 => format!("There is nothing on the calendar {span}"),
                _ => format!("{span} you have {}", summary(events.iter().map(event).collect(), MOST_FACTS)),
            }
        }
        _ => facts(
            &query.entities().into_iter().map(|id| Reading { entity: id.clone(), attribute: None }).collect::<Vec<_>>(),
            home,
        ),
    }
}

fn yes_or_no(yes: bool) -> &'static str {
    if yes { "Yes, " } else { "No, " }
}

/// What each of these reads, with those that read the same said together.
pub(super) fn facts(readings: &[Reading], home: &Home) -> String {
    let mut groups: Vec<(String, Vec<EntityId>)> = Vec::new();
    for (reading, entity) in readings.iter().filter_map(|reading| Some((reading, home.entity(&reading.entity)?))) {
        if readings.len() == 1 && entity.domain() == "weather" && reading.attribute.is_none() && entity.state.is_known()
        {
            return format!("it's {}", describe(reading, entity, home));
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
        _ if state.is_unavailable() => Some("unavailable".into()),
        None => None,
        Some("current_temperature") => degrees("current_temperature").map(|degrees| format!("reading {degrees}")),
        Some("temperature") if entity.domain() == "weather" => {
            degrees("temperature").map(|degrees| format!("reporting {degrees}"))
        }
        Some("temperature") => degrees("temperature").map(|degrees| format!("set to {degrees}")).or_else(|| {
            Some(format!(
                "set to between {} and {}",
                number(state.number("target_temp_low")?),
                degrees("target_temp_high")?
            ))
        }),
        Some("humidity") if entity.domain() != "weather" => {
            value.map(|level| format!("set to {} humidity", amount(level, "%")))
        }
        Some("current_humidity" | "humidity") => value.map(|level| format!("reading {} humidity", amount(level, "%"))),
        Some("wind_speed") => value
            .map(|speed| format!("reporting wind of {}", amount(speed, state.text("wind_speed_unit").unwrap_or("")))),
        Some("brightness") if state.value == "on" => value.map(|level| format!("at {} brightness", amount(level, "%"))),
        Some("volume_level") => value.map(|level| format!("at {} volume", amount(level, "%"))),
        Some("current_position") => value.filter(|&at| at > 0.0).map(|at| format!("{} open", amount(at, "%"))),
        Some("percentage" | "battery_level") => {
            value.filter(|&level| level > 0.0).map(|level| format!("at {}", amount(level, "%")))
        }
        Some("color_temp_kelvin") => value.map(|kelvin| format!("at {}", amount(kelvin, "kelvin"))),
        Some("rgb_color") => {
            state.attributes.get("rgb_color").and_then(colour::rgb).map(|rgb| colour::name(rgb).into())
        }
        Some("media_title") => state.text("media_title").map(|title| {
            let by = state.text("media_artist").map(|artist| format!(" by {artist}")).unwrap_or_default();
            format!("{} {title}{by}", if state.value == "playing" { "playing" } else { "paused on" })
        }),
        Some("is_volume_muted") => Some(if state.flag("is_volume_muted") { "muted" } else { "not muted" }.into()),
        Some(other) => state.text(other).map(|text| format!("set to {}", text.replace('_', " "))),
    };
    said.unwrap_or_else(|| describe_state(entity))
}

fn describe_state(entity: &Entity) -> String {
    let state = &entity.state;
    let word = entity.state_word().replace('_', " ");
    match (entity.domain(), state.value.parse::<f64>().ok().filter(|value| value.is_finite())) {
        _ if !state.is_known() => "not reporting a state".into(),
        ("weather", _) => match state.number("temperature") {
            Some(degrees) => format!("{} and {}", amount(degrees, "°"), sky(&state.value)),
            None => sky(&state.value),
        },
        ("person" | "device_tracker", _) if !matches!(word.as_str(), "home" | "away") => format!("at {word}"),
        ("climate", _) if word != "off" => format!("on, in {word} mode"),
        ("todo", Some(count)) => format!("holding {}", amount(count, "items")),
        (_, Some(value)) => amount(value, state.text("unit_of_measurement").unwrap_or_default()),
        _ => word,
    }
}

fn sky(condition: &str) -> String {
    match condition {
        "partlycloudy" => "partly cloudy",
        "clear-night" => "clear",
        "fog" => "foggy",
        "hail" => "hailing",
        "lightning" => "stormy",
        "lightning-rainy" => "stormy with rain",
        "pouring" => "pouring with rain",
        "snowy-rainy" => "sleeting",
        "windy-variant" => "windy and cloudy",
        other => other,
    }
    .into()
}

/// What passes the test, to follow "is".
pub(super) fn tested(test: &Test) -> String {
    match test {
        Test::Is(word) => word.replace('_', " "),
        Test::IsNot(word) => format!("not {}", word.replace('_', " ")),
        Test::Above(limit) => format!("above {}", number(*limit)),
        Test::Below(limit) => format!("below {}", number(*limit)),
        Test::Equals(value) => format!("at {}", number(*value)),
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
        "people" => format!("nobody is {tested}"),
        _ => format!("none of those {noun} are {tested}"),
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
    let doubt = if unknown.is_empty() { String::new() } else { format!(", but {}", facts(&unknown, home)) };
    match (form, condition.holds(home)) {
        _ if unknown.len() == readings.len() => format!("I can't tell, because {}", facts(&unknown, home)),
        (Form::Which, _) => which + &doubt,
        (Form::HowMany, _) if ids.is_empty() => format!("0 {noun} are {tested}{doubt}"),
        (Form::HowMany, _) if ids.len() <= MOST_FACTS => format!("{}: {which}{doubt}", ids.len()),
        (Form::HowMany, _) => format!("{} {noun} are {tested}{doubt}", ids.len()),
        (Form::YesNo, None) => format!("I can't tell, because {}", facts(&unknown, home)),
        (Form::YesNo, Some(yes)) => {
            let why = match quantifier {
                _ if readings.len() == 1 => facts(readings, home),
                Quantifier::All if yes && noun == "people" => format!("everyone is {tested}"),
                Quantifier::All if yes && ids.len() == 2 => format!("both {noun} are {tested}"),
                Quantifier::All if yes => format!("all {} {noun} are {tested}", ids.len()),
                Quantifier::All => facts(&failing, home),
                _ => which,
            };
            format!("{}{why}", yes_or_no(yes))
        }
    }
}
