//! Questions that are about a topic, not a device: the time, the date and the weather.

use super::{description::Phrase, time};
use crate::{
    home::{Entity, words::Word},
    language::{
        Read, Situation,
        english::{EN, TABLES},
        ground::{
            ambient, appliance,
            description::Description,
            resolve::{Wanted, resolve},
        },
    },
    plan::{Condition, Form, Quantifier, Query, Reading, Rejection, Test},
};

pub(crate) fn read(words: &[Word], situation: &Situation) -> Option<Read<Query>> {
    let topic = EN.topics.frame.remove_from(words);
    let dated = EN.topics.today.remove_from(&topic);
    if EN.common.time.is(&topic) {
        return Some(Ok(Query::Time));
    }
    if EN.topics.date.is(&dated) || (dated.is_empty() && EN.topics.what_is_today.is(words)) {
        return Some(Ok(Query::Date));
    }
    weather(words, &topic, situation)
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
    let sky = TABLES.skies.iter().find(|(_, phrases)| phrases.within(topic));
    let day = time::day(words, situation.now);
    if !EN.topics.weather.within(topic)
        && sky.is_none()
        && !(EN.topics.warmth.within(topic) && (day > Some(0) || (day.is_some() && EN.topics.future.within(words))))
    {
        return None;
    }
    let all = [&EN.topics.weather, &EN.topics.warmth, &EN.time.day_words, &EN.topics.weather_frame]
        .into_iter()
        .chain(TABLES.skies.values());
    let leftover = all.fold(topic.to_vec(), |words, phrases| phrases.remove_from(&words));
    let stations = named(&leftover, "weather", situation);
    // "Is the rain sensor wet?" is about a device.
    if stations.is_err() && !EN.topics.weather.within(topic) && !leftover.is_empty() {
        return None;
    }
    Some(stations.and_then(|stations| {
        let station = ambient::weather(situation.home)
            .filter(|_| leftover.is_empty())
            .or(stations.first().copied())
            .ok_or(Rejection::NotUnderstood)?;
        let future = EN.topics.future.within(words);
        let about = sky.map(|(about, _)| about.clone());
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

/// "How long is left on the washing machine?" is no timer of the bridge's.
pub(crate) fn time_left(words: &[Word], situation: &Situation) -> Option<Query> {
    if !EN.timers.how_long.within(words) || EN.timers.timer.within(words) {
        return None;
    }
    let phrase = Phrase::of(&EN.timers.frame.remove_from(&EN.timers.asking.remove_from(words)));
    let sensor = appliance::time_left(&Description::new(&phrase, situation.home), situation.home)?;
    Some(Query::Read(vec![Reading::of(sensor, None)]))
}
