//! Answers to questions in another language. They give states, and never a bare yes or no, because Home Assistant's
//! recognition does not say whether "any" or "all" was asked.

use super::{
    foreign::{Foreign, MOST, grouped, unit},
    phrasebook::*,
};
use crate::{
    home::Entity,
    plan::{Answer, Query, Reading},
};

const PLAIN: &str = "{name}: {value}.";

impl Foreign<'_> {
    pub(super) fn answer(&self, query: &Query, answer: &Answer) -> String {
        let listed = |items: Vec<String>| if items.is_empty() { self.plain(EMPTY) } else { self.list(items) + "." };
        let now = self.home.now();
        match (query, answer) {
            (Query::Read(readings), _) => self.readings(readings.iter()),
            (Query::Test { condition, .. }, _) => {
                let passes = |reading: &&Reading| reading.passes(&condition.test, self.home) == Some(true);
                let (passing, others): (Vec<_>, Vec<_>) = condition.readings.iter().partition(passes);
                self.readings(passing.into_iter().chain(others))
            }
            (Query::Left(ids), _) => {
                let states: Vec<_> = ids.iter().map(|id| Reading { entity: id.clone(), attribute: None }).collect();
                self.readings(states.iter())
            }
            (Query::Weather(id), _) => {
                self.home.entity(id).map_or_else(|| self.plain(NOT_FOUND), |it| self.weather(it))
            }
            (Query::Time, _) => self.say(TIME, "", &now.strftime("%-H:%M").to_string()),
            (Query::Date, _) => {
                let months = self.plain(MONTHS);
                let month = months.split([',', '、', '，', '،']).nth(now.month() as usize - 1);
                self.say(DATE, month.unwrap_or(&now.month().to_string()).trim(), &now.day().to_string())
            }
            (_, Answer::Items(items)) => listed(items.clone()),
            (_, Answer::Events(events)) => listed(events.iter().map(|(title, ..)| title.clone()).collect()),
            (_, Answer::Forecast { high, low, .. }) => {
                listed([low, high].into_iter().flatten().map(|degrees| self.amount(*degrees, "°")).collect())
            }
            _ => listed(query.entities().into_iter().map(|id| self.names([id])).collect()),
        }
    }

    /// Those that read the same are said together.
    fn readings<'a>(&self, readings: impl Iterator<Item = &'a Reading>) -> String {
        let groups = grouped(readings.map(|reading| (self.reading(reading), &reading.entity)));
        let sentences = groups.iter().take(2 * MOST).map(|((phrase, value), ids)| self.about(phrase, ids, value));
        sentences.collect::<Vec<_>>().join(" ")
    }

    /// Its phrase and its value.
    fn reading(&self, reading: &Reading) -> (&'static str, String) {
        let Some(entity) = self.home.entity(&reading.entity) else { return (NOT_FOUND, String::new()) };
        let unit = match reading.attribute.as_deref() {
            Some(attribute) => unit(attribute),
            None => entity.state.text("unit_of_measurement").unwrap_or_default(),
        };
        let value = reading.number(self.home).map(|value| self.amount(value, unit));
        match value.or_else(|| entity.state.text(reading.attribute.as_ref()?).map(str::to_owned)) {
            _ if !entity.state.is_known() => (UNAVAILABLE, String::new()),
            Some(value) => (PLAIN, value),
            // A sensor's own word, such as "wet", is English.
            None => match [entity.state_word(), &entity.state.value].into_iter().find_map(state_phrase) {
                Some(phrase) => (phrase, String::new()),
                None => (PLAIN, entity.state.value.replace('_', " ")),
            },
        }
    }

    fn weather(&self, station: &Entity) -> String {
        let sky = match station.state.value.as_str() {
            "unavailable" | "unknown" => return self.say(UNAVAILABLE, &station.name, ""),
            "sunny" | "clear-night" => CLEAR,
            "partlycloudy" => PARTLY_CLOUDY,
            "cloudy" => CLOUDY,
            "fog" => FOG,
            "rainy" | "pouring" => RAIN,
            "snowy" | "snowy-rainy" => SNOW,
            "hail" => HAIL,
            "lightning" | "lightning-rainy" => THUNDER,
            "windy" | "windy-variant" => WIND,
            _ => ODD_WEATHER,
        };
        let degrees = station.state.number("temperature").map(|degrees| format!(" {}.", self.amount(degrees, "°")));
        self.plain(sky) + &degrees.unwrap_or_default()
    }
}

fn state_phrase(word: &str) -> Option<&'static str> {
    Some(match word {
        "on" | "auto" | "heat_cool" | "fan_only" | "mowing" => ON,
        "off" => OFF,
        "open" => OPEN,
        "closed" => CLOSED,
        "opening" | "unlocking" => OPENING,
        "closing" | "locking" => CLOSING,
        "locked" => LOCKED,
        "unlocked" => UNLOCKED,
        "playing" | "buffering" => PLAYING,
        "paused" => PAUSED,
        "idle" | "standby" => IDLE,
        "cleaning" => CLEANING,
        "returning" => MOVING,
        "docked" => DOCKED,
        "heat" => HEATING,
        "cool" => COOLING,
        "home" => AT_HOME,
        "away" => AWAY,
        "jammed" => JAMMED,
        "disarmed" => DISARMED,
        _ if word.starts_with("armed") => ARMED,
        _ => return None,
    })
}
