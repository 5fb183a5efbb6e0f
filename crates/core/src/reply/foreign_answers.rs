//! Answers to questions in another language. They give states, and never a bare yes or no, because Home Assistant's
//! recognition does not say whether "any" or "all" was asked.

use super::{
    foreign::{Foreign, MOST, grouped, unit},
    lists::MOST_ITEMS,
};
use crate::{
    home::Entity,
    phrase::Phrase,
    plan::{Answer, Period, Query, Reading},
};

impl Foreign<'_> {
    pub(super) fn answer(&self, query: &Query, answer: &Answer) -> String {
        let listed =
            |items: Vec<String>| if items.is_empty() { self.plain(Phrase::Empty) } else { self.list(items) + "." };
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
                self.home.entity(id).map_or_else(|| self.plain(Phrase::NotFound), |it| self.weather(it))
            }
            (Query::Time, _) => self.say(Phrase::Time, "", &now.strftime("%-H:%M").to_string()),
            (Query::Date, _) => {
                let months = self.plain(Phrase::Months);
                let month = months.split([',', '、', '，', '،']).nth(now.month() as usize - 1);
                self.say(Phrase::Date, month.unwrap_or(&now.month().to_string()).trim(), &now.day().to_string())
            }
            (Query::List(id) | Query::ListHas(id, _), Answer::Items(items)) => {
                format!("{}: {}", self.names([id]), self.items(items))
            }
            (_, Answer::Events(events)) => listed(events.iter().map(|event| event.title.clone()).collect()),
            (_, Answer::Forecast(periods)) => {
                let range = Period::merge(periods).into_iter().flat_map(|whole| [whole.low, whole.high]);
                listed(range.flatten().map(|degrees| self.amount(degrees, "°")).collect())
            }
            (Query::Reckon(asked), Answer::Drawn(drawn)) => {
                listed(super::reckoning::bare(asked, drawn, &self.home.locale, &now).unwrap_or_default())
            }
            _ => listed(query.entities().into_iter().map(|id| self.names([id])).collect()),
        }
    }

    fn items(&self, items: &[String]) -> String {
        match (items.split_at_checked(MOST_ITEMS), items) {
            (_, []) => self.plain(Phrase::Empty),
            (_, [only]) => format!("{only}."),
            (Some((read, rest @ [_, _, ..])), _) => {
                self.say(Phrase::More, &read.join(", "), &rest.len().to_string()) + "."
            }
            (_, [others @ .., last]) => self.say(Phrase::And, &others.join(", "), last) + ".",
        }
    }

    /// Those that read the same are said together.
    fn readings<'a>(&self, readings: impl Iterator<Item = &'a Reading>) -> String {
        let groups = grouped(readings.map(|reading| (self.reading(reading), &reading.entity)));
        let sentences = groups.iter().take(2 * MOST).map(|((phrase, value), ids)| match phrase {
            Some(phrase) => self.about(*phrase, ids, value),
            None => format!("{}: {value}.", self.names(ids.iter().copied())),
        });
        sentences.collect::<Vec<_>>().join(" ")
    }

    /// Its phrase, or else its value.
    fn reading(&self, reading: &Reading) -> (Option<Phrase>, String) {
        let Some(entity) = self.home.entity(&reading.entity) else { return (Some(Phrase::NotFound), String::new()) };
        let unit = match reading.attribute.as_deref() {
            Some(attribute) => unit(attribute),
            None => entity.state.text("unit_of_measurement").unwrap_or_default(),
        };
        let value = reading.number(self.home).map(|value| self.amount(value, unit));
        match value.or_else(|| entity.state.text(reading.attribute.as_ref()?).map(str::to_owned)) {
            _ if !entity.state.is_known() => (Some(Phrase::Unavailable), String::new()),
            Some(value) => (None, value),
            // A sensor's own word, such as "wet", is English.
            None => match [entity.state_word(), &entity.state.value].into_iter().find_map(state_phrase) {
                Some(phrase) => (Some(phrase), String::new()),
                None => (None, entity.state.value.replace('_', " ")),
            },
        }
    }

    fn weather(&self, station: &Entity) -> String {
        let sky = match station.state.value.as_str() {
            "unavailable" | "unknown" => return self.say(Phrase::Unavailable, &station.name, ""),
            "sunny" | "clear-night" => Phrase::Clear,
            "partlycloudy" => Phrase::PartlyCloudy,
            "cloudy" => Phrase::Cloudy,
            "fog" => Phrase::Fog,
            "rainy" | "pouring" => Phrase::Rain,
            "snowy" | "snowy-rainy" => Phrase::Snow,
            "hail" => Phrase::Hail,
            "lightning" | "lightning-rainy" => Phrase::Thunder,
            "windy" | "windy-variant" => Phrase::Wind,
            _ => Phrase::OddWeather,
        };
        let degrees = station.state.number("temperature").map(|degrees| format!(" {}.", self.amount(degrees, "°")));
        self.plain(sky) + &degrees.unwrap_or_default()
    }
}

fn state_phrase(word: &str) -> Option<Phrase> {
    Some(match word {
        "on" | "auto" | "heat_cool" | "fan_only" | "mowing" => Phrase::On,
        "off" => Phrase::Off,
        "open" => Phrase::Open,
        "closed" => Phrase::Closed,
        "opening" | "unlocking" => Phrase::Opening,
        "closing" | "locking" => Phrase::Closing,
        "locked" => Phrase::Locked,
        "unlocked" => Phrase::Unlocked,
        "playing" | "buffering" => Phrase::Playing,
        "paused" => Phrase::Paused,
        "idle" | "standby" => Phrase::Idle,
        "cleaning" => Phrase::Cleaning,
        "returning" => Phrase::Moving,
        "docked" => Phrase::Docked,
        "heat" => Phrase::Heating,
        "cool" => Phrase::Cooling,
        "home" => Phrase::AtHome,
        "away" => Phrase::Away,
        "jammed" => Phrase::Jammed,
        "disarmed" => Phrase::Disarmed,
        _ if word.starts_with("armed") => Phrase::Armed,
        _ => return None,
    })
}
