//! The sensor that answers a question in other words than its name: "how far can the car go?", "what are we spending
//! on gas?". `things.measure` in `en.toml` says which words ask for what.

use serde::Deserialize;

use super::{
    owners::{self, Owner},
    things::{THINGS, Terms},
};
use crate::{
    home::{Entity, Home, words::Word},
    language::{
        Situation,
        english::{EN, Phrases},
    },
    plan::{Condition, Form, Quantifier, Query, Reading, Test},
};

/// More sensors than this are not read out.
const MOST_READ: usize = 4;
const DOMAINS: [&str; 8] = [
    "sensor",
    "binary_sensor",
    "input_boolean",
    "input_number",
    "input_select",
    "input_text",
    "input_datetime",
    "counter",
];

/// `en.toml` says what each field is.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Measure {
    asked: Phrases,
    also: Option<Phrases>,
    types: Option<Phrases>,
    named: Option<Terms>,
    #[serde(default)]
    unless: Terms,
    of: Option<String>,
    #[serde(default)]
    unowned: Unowned,
    #[serde(default)]
    several: bool,
    #[serde(default)]
    metered: bool,
    #[serde(default)]
    nearby: bool,
}

/// What a question that names no owner is about.
#[derive(Default, Deserialize, PartialEq)]
#[serde(rename_all = "snake_case")]
enum Unowned {
    #[default]
    Nothing,
    Any,
    House,
}

/// Words of a question, and the words that a sensor's name has for the same.
pub(crate) type Qualifier = (Phrases, Terms);

/// The query, and the words of the question that a follow-up about another owner shares with it.
pub(crate) fn read(words: &[Word], situation: &Situation) -> Option<(Query, Vec<Word>)> {
    if let Some(query) = low_batteries(words, situation.home) {
        return Some((query, Vec::new()));
    }
    THINGS
        .measures
        .iter()
        .filter(|measure| measure.asked.within(words))
        .find_map(|measure| measure.read(words, situation))
}

/// The sensors whose names have all of these words, if they are few.
pub(crate) fn by_name(name: &[Word], home: &Home) -> Option<Vec<Reading>> {
    let stems: Vec<_> = name.iter().map(Word::stem).collect();
    let owner = Owner::new(&stems, home)?;
    let all = DOMAINS.iter().flat_map(|domain| home.exposed(domain));
    let found: Vec<_> = all.filter(|sensor| owner.has(sensor, home)).map(|sensor| Reading::of(sensor, None)).collect();
    // A word that is only a room's asks about none of the sensors that are named after that room.
    let is_a_room = home.names.place(&stems.join(" ")).is_some();
    ((1..=MOST_READ).contains(&found.len()) && !is_a_room).then_some(found)
}

fn low_batteries(words: &[Word], home: &Home) -> Option<Query> {
    let lists = &EN.house;
    let rest = [&lists.run_down, &lists.batteries, &lists.anything, &lists.frame]
        .iter()
        .fold(words.to_vec(), |words, list| list.remove_from(&words));
    let is_asked = (lists.batteries.within(words) && lists.run_down.within(words)) || lists.all_batteries.within(words);
    let is_of_all = lists.all_batteries.within(words) || lists.anything.within(words);
    let all = home.exposed("sensor").chain(home.exposed("binary_sensor"));
    let readings: Vec<_> = (rest.is_empty() && is_asked && is_of_all)
        .then_some(all)?
        .filter(|sensor| sensor.class() == Some("battery"))
        .map(|sensor| Reading::of(sensor, None))
        .collect();
    let is_yes_or_no = lists.run_down.within(words) && !EN.weather.open_questions.starts(words);
    let condition = Condition { readings, test: Test::Is("low".into()), quantifier: Quantifier::Any };
    let form = if is_yes_or_no { Form::YesNo } else { Form::Which };
    (!condition.readings.is_empty()).then(|| Query::Test { condition, form, noun: "batteries".into() })
}

fn said<'a>(table: &'a [Qualifier], words: &[Word]) -> Option<&'a Qualifier> {
    (0..words.len()).find_map(|at| table.iter().find(|(phrases, _)| phrases.starts(&words[at..])))
}

impl Measure {
    fn read(&self, words: &[Word], situation: &Situation) -> Option<(Query, Vec<Word>)> {
        let (home, meters) = (situation.home, &THINGS.meters);
        let (source, period) = match self.metered {
            true => (said(&meters.sources, words), said(&meters.periods, words)),
            false => (None, None),
        };
        // "Is the power on?" asks for no amount.
        if self.metered && EN.spelling.on_or_off.strip_end(words).is_some() && !EN.weather.open_questions.starts(words)
        {
            return None;
        }
        let qualifiers =
            meters.sources.iter().chain(&meters.periods).filter(|_| self.metered).map(|(phrases, _)| phrases);
        let lists = [&self.asked].into_iter().chain(qualifiers).chain(&self.also).chain([&EN.house.frame]);
        let name = lists.fold(words.to_vec(), |words, list| list.remove_from(&words));
        let stems: Vec<_> = name.iter().map(Word::stem).collect();
        let owner = if stems.is_empty() { None } else { Some(Owner::new(&stems, home)?) };
        let is_its = |sensor: &&Entity| match (&owner, &self.unowned) {
            (Some(owner), _) => owner.has(sensor, home) && self.of.as_ref().is_none_or(|name| owner.is(name)),
            (None, Unowned::House) => source.is_some() || meters.is_the_houses(sensor),
            (None, unowned) => *unowned == Unowned::Any,
        };
        let is_from_source = |sensor: &&Entity| match source {
            Some((_, named)) => named.in_name_of(sensor) || sensor.class().is_some_and(|class| named.has(class)),
            None => {
                !self.metered || owner.is_some() || !meters.sources.iter().any(|(_, named)| named.in_name_of(sensor))
            }
        };
        let all = DOMAINS.into_iter().chain(["switch", "lock"]).flat_map(|domain| home.exposed(domain));
        let mut found: Vec<_> = all.filter(|sensor| self.fits(sensor)).filter(is_from_source).filter(is_its).collect();
        if self.metered {
            meters.narrow(&mut found, period, words);
        }
        if owner.is_none() && self.several {
            keep_best(&mut found, |sensor| {
                words.iter().any(|word| self.asked.has(&word.text) && sensor.has_word(&word.stem()))
            });
        }
        // "My phone" is that of whoever's room this is.
        if let Some(room) =
            situation.area.filter(|_| self.nearby && owner.as_ref().is_none_or(|owner| owner.particulars().is_empty()))
        {
            keep_best(&mut found, |sensor| owners::lives_in(sensor, room, home));
        }
        keep_best(&mut found, |sensor| sensor.state.is_known());
        keep_best(&mut found, |sensor| sensor.domain() == "sensor");
        if !self.several {
            keep_best(&mut found, |sensor| std::cmp::Reverse(sensor.spoken.first().map(Vec::len)));
        }
        let particulars = owner.as_ref().map_or(&[][..], Owner::particulars);
        let is_shared =
            |word: &&Word| !name.contains(word) || (!particulars.is_empty() && !particulars.contains(&word.stem()));
        (1..=MOST_READ)
            .contains(&found.len())
            .then(|| (query(&found, words), words.iter().filter(is_shared).cloned().collect()))
    }

    fn fits(&self, sensor: &Entity) -> bool {
        let is_of_type = |types: &Phrases| {
            let unit = sensor.state.text("unit_of_measurement");
            [sensor.class(), unit, Some(sensor.domain())].into_iter().flatten().any(|own| types.has(own))
        };
        self.types.as_ref().map_or(sensor.domain().ends_with("sensor"), is_of_type)
            && self.named.as_ref().is_none_or(|named| named.in_name_of(sensor))
            && !self.unless.in_name_of(sensor)
    }
}

/// A yes or a no where the sensor is one, and the question wants one.
fn query(found: &[&Entity], words: &[Word]) -> Query {
    let readings: Vec<_> = found.iter().map(|sensor| Reading::of(sensor, None)).collect();
    let is_yes_or_no = |sensor: &&Entity| {
        matches!(sensor.domain(), "binary_sensor" | "input_boolean" | "switch") && sensor.class() != Some("lock")
    };
    let is_plain = !EN.weather.open_questions.starts(words) && !EN.house.turned_round.within(words);
    match is_plain && found.iter().all(is_yes_or_no) {
        true => {
            let condition = Condition {
                readings,
                test: Test::Is(
                    found
                        .first()
                        .map_or("on", |sensor| if sensor.class() == Some("moisture") { "wet" } else { "on" })
                        .into(),
                ),
                quantifier: Quantifier::Any,
            };
            Query::Test { condition, form: Form::YesNo, noun: "sensors".into() }
        }
        false => Query::Read(readings),
    }
}

fn keep_best<K: Ord>(found: &mut Vec<&Entity>, rank: impl Fn(&Entity) -> K) {
    let best = found.iter().map(|sensor| rank(sensor)).max();
    found.retain(|sensor| Some(rank(sensor)) == best);
}

/// `en.toml` says what each field is.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Meters {
    sources: Vec<Qualifier>,
    periods: Vec<Qualifier>,
    totals: Phrases,
    whole_house: Terms,
    plain: Terms,
}

impl Meters {
    fn is_the_houses(&self, sensor: &Entity) -> bool {
        let is_plain = |name: &Vec<String>| {
            self.periods
                .iter()
                .fold(self.plain.remove_from(name), |name, (_, named)| named.remove_from(&name))
                .is_empty()
        };
        self.whole_house.in_name_of(sensor) || sensor.spoken.iter().any(is_plain)
    }

    /// Keeps those for the period that is meant: the present, today, or the one that was said.
    fn narrow(&self, found: &mut Vec<&Entity>, period: Option<&Qualifier>, words: &[Word]) {
        let is_a_rate = |sensor: &Entity| {
            sensor.class() == Some("power") || matches!(sensor.state.text("unit_of_measurement"), Some("W" | "kW"))
        };
        let today = self.periods.first();
        let is_of =
            |period: Option<&Qualifier>, sensor: &Entity| period.is_some_and(|(_, named)| named.in_name_of(sensor));
        let is_of_another = |sensor: &Entity| self.periods.iter().skip(1).any(|other| is_of(Some(other), sensor));
        match period {
            // Today's total would be a wrong answer about last month.
            Some(own) if !today.is_some_and(|today| std::ptr::eq(today, own)) => {
                found.retain(|sensor| is_of(period, sensor))
            }
            _ => {
                let wants_total = period.is_some() || self.totals.within(words);
                keep_best(found, |sensor| {
                    (is_a_rate(sensor) != wants_total, is_of(today, sensor), !is_of_another(sensor))
                });
            }
        }
    }
}
