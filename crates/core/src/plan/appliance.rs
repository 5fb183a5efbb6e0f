//! How an appliance's program is going, from whichever sensors it has. Its plug is always on, and so says nothing.

use std::time::Duration;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::home::{Entity, EntityId, Home, words};

const FINISHED: &str = "finished finish done complete completed end ended clean programended endofcycle cyclefinished";
const AT_REST: &str = "off ready idle inactive stopped stop standby none notrunning poweroff initial sleep empty";
const WAITING: &str =
    "pause paused delayedstart delaystart delayed delaywash waitingtostart programmed reserved scheduled";
const FAULTY: &str = "error failure fault actionrequired aborting";
/// These say that it runs, and not what it is doing.
const RUNNING: &str = "on run running inuse active busy working";
/// In watts. A machine on standby draws less.
const WORKING_POWER: f64 = 8.0;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Appliance {
    /// What it is called in the reply.
    pub name: String,
    /// Whether it runs, and what it is doing.
    pub states: Vec<EntityId>,
    /// A length of time, or the time at which it ends.
    pub left: Option<EntityId>,
    pub progress: Option<EntityId>,
    pub power: Option<EntityId>,
    pub plug: Option<EntityId>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum AboutAppliance {
    Done,
    Running,
    TimeLeft,
    State,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Cycle {
    Finished,
    AtRest,
    /// Paused, waiting to start or faulty, in its own word.
    Held(String),
    /// With what it is doing, if it says.
    Running(Option<String>),
    /// Only its plug's meter tells, by these watts, whether it runs.
    Drawing(f64, bool),
    Unknown,
}

impl Appliance {
    pub fn entities(&self) -> impl Iterator<Item = &EntityId> {
        self.states.iter().chain([&self.left, &self.progress, &self.power, &self.plug].into_iter().flatten())
    }

    pub fn cycle(&self, home: &Home, now: Timestamp) -> Cycle {
        let states: Vec<_> = self.states.iter().filter_map(|id| known(id, home)).collect();
        let is_in = |list: &str, entity: &Entity| list.split(' ').any(|own| own == words::letters(&entity.state.value));
        let find = |list: &str| states.iter().find(|entity| is_in(list, entity));
        let word = |entity: &&Entity| words::apart(&entity.state.value).replace('_', " ").to_lowercase();
        if let Some(held) = find(FAULTY).or(find(WAITING)) {
            return Cycle::Held(word(held));
        }
        let doing = states.iter().find(|entity| !is_in(RUNNING, entity) && !is_in(AT_REST, entity));
        // A machine that runs may have no job to name, and one that has stopped may still name its last.
        let has_stopped = states.iter().any(|entity| is_in(AT_REST, entity) && entity.state.value != "none");
        let by_numbers = || {
            let by_time = self.time_left(home, now).map(|left| !left.is_zero());
            by_time.or(number(&self.progress, home).map(|percent| percent > 0.0 && percent < 100.0))
        };
        match () {
            () if find(FINISHED).is_some() => Cycle::Finished,
            () if !has_stopped && (doing.is_some() || find(RUNNING).is_some()) => Cycle::Running(doing.map(word)),
            () if !states.is_empty() => Cycle::AtRest,
            () => match (by_numbers(), self.watts(home)) {
                (Some(true), _) => Cycle::Running(None),
                (Some(false), _) => Cycle::AtRest,
                (None, Some(watts)) => Cycle::Drawing(watts, watts >= WORKING_POWER),
                (None, None) => Cycle::Unknown,
            },
        }
    }

    pub fn time_left(&self, home: &Home, now: Timestamp) -> Option<Duration> {
        let state = &known(self.left.as_ref()?, home)?.state;
        let unit = match state.text("unit_of_measurement") {
            Some("s") => 1.0,
            Some("h") => 3600.0,
            _ => 60.0,
        };
        let seconds = match state.value.parse::<Timestamp>() {
            Ok(end) => end.duration_since(now).as_secs_f64(),
            // "1:05" and "1:05:00" are hours and minutes.
            Err(_) if state.value.contains(':') => {
                let parts = state.value.split(':').zip([3600.0, 60.0, 1.0]);
                parts.map(|(part, unit)| Some(part.parse::<f64>().ok()? * unit)).sum::<Option<f64>>()?
            }
            Err(_) => state.value.parse::<f64>().ok()? * unit,
        };
        Duration::try_from_secs_f64((seconds.max(0.0) / 60.0).ceil() * 60.0).ok()
    }

    pub fn percent(&self, home: &Home) -> Option<f64> {
        number(&self.progress, home)
    }

    fn watts(&self, home: &Home) -> Option<f64> {
        let in_kilowatts = home.entity(self.power.as_ref()?)?.state.text("unit_of_measurement") == Some("kW");
        number(&self.power, home).map(|power| if in_kilowatts { power * 1000.0 } else { power })
    }
}

fn known<'a>(id: &EntityId, home: &'a Home) -> Option<&'a Entity> {
    home.entity(id).filter(|entity| entity.state.is_known())
}

fn number(id: &Option<EntityId>, home: &Home) -> Option<f64> {
    known(id.as_ref()?, home)?.state.value.parse().ok().filter(|number: &f64| number.is_finite())
}
