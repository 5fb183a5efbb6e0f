//! Questions that are about a topic, not a device: the time, the date, the weather and the calendar.

use super::{
    description::Phrase,
    time::{self, DAY_WORDS},
};
use crate::language::{
    Read, Situation,
    english::Phrases,
    ground::resolve::{Wanted, ids, resolve},
};
use crate::{
    home::{Entity, words::Word},
    plan::{Condition, Form, Quantifier, Query, Reading, Rejection, Test},
};

const FRAME: Phrases = Phrases(
    "what, whats, how, hows, is, are, it, its, the, my, our, a, an, any, do, does, i, we, you, have, got, there, will, be, \
     going to, gonna, like, look, looks, looking, for, on, in, at, of, right now, now, currently, current, give me, me, \
     get, should, need, take, bring, expected, to, out, outside, outdoor, outdoors, out there, here, local, report, conditions, doing",
);
const SKIES: [(Phrases, &str); 6] = [
    (Phrases("rain, raining, rainy, umbrella, raincoat"), "rainy"),
    (Phrases("snow, snowing, snowy"), "snowy"),
    (Phrases("sunny"), "sunny"),
    (Phrases("cloudy"), "cloudy"),
    (Phrases("foggy"), "fog"),
    (Phrases("windy, wind, wind speed"), "windy"),
];
const WEATHER: Phrases = Phrases("weather, forecast, whether");
const WARMTH: Phrases = Phrases("temperature, hot, cold, warm, high, low");
const CALENDAR: Phrases = Phrases(
    "calendar, calendars, agenda, diary, appointment, appointments, events, event, meetings, meeting, schedule, plans, planned",
);
const AHEAD: Phrases = Phrases("this week, next, coming up, upcoming, week, when, whens");

pub(crate) fn read(words: &[Word], situation: &Situation) -> Option<Read<Query>> {
    let topic = FRAME.remove_from(words);
    let dated = Phrases("today, todays").remove_from(&topic);
    if Phrases("time").is(&topic) {
        return Some(Ok(Query::Time));
    }
    if Phrases("date, day, day week, month, year, day month").is(&dated)
        || (dated.is_empty() && Phrases("what is today, whats today").is(words))
    {
        return Some(Ok(Query::Date));
    }
    weather(words, &topic, situation).or_else(|| calendar(words, &topic, situation))
}

/// The entities of a domain that the leftover words name, or all of them if there are none.
fn named<'a>(leftover: &[Word], domain: &'static str, situation: &Situation<'a>) -> Read<Vec<&'a Entity>> {
    let home = situation.home;
    if !leftover.is_empty() {
        return resolve(&Phrase::of(leftover), Wanted::any_of(&[domain]), situation);
    }
    match (home.exposed(domain).collect::<Vec<_>>(), home.in_domain(domain).first()) {
        (exposed, _) if !exposed.is_empty() => Ok(exposed),
        (_, Some(hidden)) => Err(Rejection::NotExposed { entity: hidden.id.clone() }),
        (_, None) => Err(Rejection::NoneThere { kind: format!("{domain} in Home Assistant"), area: None }),
    }
}

fn weather(words: &[Word], topic: &[Word], situation: &Situation) -> Option<Read<Query>> {
    let sky = SKIES.iter().find(|(phrases, _)| phrases.within(topic));
    let day = time::day(words, situation.now);
    if !WEATHER.within(topic) && sky.is_none() && !(WARMTH.within(topic) && day > Some(0)) {
        return None;
    }
    let all = [WEATHER, WARMTH, DAY_WORDS, Phrases("this, chance, home")]
        .into_iter()
        .chain(SKIES.map(|(phrases, _)| phrases));
    let leftover = all.fold(topic.to_vec(), |words, phrases| phrases.remove_from(&words));
    let stations = named(&leftover, "weather", situation);
    // "Is the rain sensor wet?" is about a device.
    if stations.is_err() && !WEATHER.within(topic) && !leftover.is_empty() {
        return None;
    }
    Some(stations.and_then(|stations| {
        let station = stations
            .iter()
            .find(|station| station.has_word("home"))
            .or(stations.first())
            .ok_or(Rejection::NotUnderstood)?;
        let future =
            Phrases("forecast, will, going to, gonna, later, tonight, umbrella, raincoat, expected").within(words);
        let about = sky.map(|(_, about)| about.to_string());
        Ok(match (day.unwrap_or(0), about) {
            (day, about) if day > 0 || (future && station.supports(0b111)) => {
                Query::Forecast { entity: station.id.clone(), day, about }
            }
            (_, Some(about)) if about == "windy" && station.state.number("wind_speed").is_some() => {
                Query::Read(vec![Reading::of(station, Some("wind_speed"))])
            }
            (_, Some(about)) => {
                let condition = Condition {
                    readings: vec![Reading::of(station, None)],
                    test: Test::Is(about),
                    quantifier: Quantifier::Any,
                };
                Query::Test { condition, form: Form::YesNo, noun: "places".into() }
            }
            (_, None) => Query::Weather(station.id.clone()),
        })
    }))
}

fn calendar(words: &[Word], topic: &[Word], situation: &Situation) -> Option<Read<Query>> {
    let day = time::day(words, situation.now);
    let leftover = [CALENDAR, AHEAD, DAY_WORDS, Phrases("anything, happening, this")]
        .into_iter()
        .fold(topic.to_vec(), |words, phrases| phrases.remove_from(&words));
    let about_a_day = leftover.is_empty() && day.is_some() && Phrases("have, happening, on").within(words);
    if !CALENDAR.within(topic) && !about_a_day {
        return None;
    }
    let days = if AHEAD.within(topic) && day.is_none() { 7 } else { 1 };
    Some(named(&leftover, "calendar", situation).map(|calendars| Query::Calendar {
        entities: ids(&calendars),
        day: day.unwrap_or(0),
        days,
    }))
}
