//! Which alarms a sentence is about. Each part that was said must fit.

use jiff::{civil::Date, tz::TimeZone};

use super::{Alarm, AlarmKind, DayPart, Purpose, Repeat, When};
use crate::home::{AreaId, EntityId, words};

/// "Calling" fits "call".
const SHORTEST_STEM: usize = 4;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct AlarmChoice {
    pub kind: AlarmKind,
    /// Of its name, its words or its person.
    pub words: Option<String>,
    pub when: When,
    pub area: Option<AreaId>,
    /// One of those that a repeating command changes.
    pub entities: Vec<EntityId>,
    pub all: bool,
    /// Other rooms' alarm clocks too.
    pub everywhere: bool,
    pub soonest: bool,
    /// The one that was last set or changed.
    pub latest: bool,
    /// What was picked in answer to "which one?".
    pub ids: Vec<i64>,
}

impl AlarmChoice {
    pub fn of(kind: AlarmKind) -> Self {
        Self { kind, ..Self::default() }
    }

    /// Whether it says anything that one alarm has and another lacks.
    pub fn is_specific(&self) -> bool {
        self.words.is_some() || self.when != When::default() || self.area.is_some() || !self.entities.is_empty()
    }

    pub fn fits(&self, alarm: &Alarm, zone: &TimeZone) -> bool {
        let touches = |id: &EntityId| matches!(&alarm.purpose, Purpose::Run(plan) if plan.named().contains(id));
        // "The gym alarm" may be either, so a name and an area are alternatives.
        let named = self.words.as_deref().map(|said| has_words(alarm, said));
        let there = self.area.as_ref().map(|area| alarm.area() == Some(area));
        alarm.kind() == self.kind
            && (self.ids.is_empty() || self.ids.contains(&alarm.id))
            && (self.entities.is_empty() || self.entities.iter().any(touches))
            && named.max(there).unwrap_or(true)
            && self.fits_in_time(alarm, zone)
    }

    fn fits_in_time(&self, alarm: &Alarm, zone: &TimeZone) -> bool {
        let rings = alarm.ring.as_ref().map(|ring| zone.to_datetime(ring.due()));
        let Some(at) = alarm.recurrence.as_ref().map(|times| times.next()).or(rings) else { return false };
        let is_time = self.when.time.is_none_or(|time| {
            time.minute == at.minute()
                && if time.is_exact { time.hour == at.hour() } else { time.hour % 12 == at.hour() % 12 }
        });
        let is_part = self.when.part.is_none_or(|part| match part {
            DayPart::Morning => at.hour() < 12,
            DayPart::Later => at.hour() >= 12,
            DayPart::Night => !(5..17).contains(&at.hour()),
        });
        let days = self.when.days();
        let is_repeat = match (self.when.repeat, alarm.repeat()) {
            (_, Some(_)) if !days.is_empty() => true,
            (None, _)
            | (Some(Repeat::Days(1)), Some(_))
            | (Some(Repeat::Weeks { every: 1, .. }), Some(Repeat::Days(1))) => true,
            (Some(Repeat::Weeks { days: said, .. }), Some(Repeat::Weeks { days, .. })) => said & !days == 0,
            (Some(Repeat::Monthly(0)), Some(Repeat::Monthly(_) | Repeat::MonthlyOn { .. })) => true,
            (said, own) => said == own,
        };
        let falls_on = |&day: &Date| {
            alarm.recurrence.as_ref().is_some_and(|times| times.falls_on(day))
                || rings.is_some_and(|at| at.date() == day)
        };
        is_time && is_part && is_repeat && (days.is_empty() || days.iter().any(falls_on))
    }
}

fn has_words(alarm: &Alarm, said: &str) -> bool {
    let person = if let Purpose::Remind { person, .. } = &alarm.purpose { person.as_deref() } else { None };
    let own: Vec<_> = alarm.purpose.label().into_iter().chain(person).flat_map(words::stems).collect();
    let begins = |long: &str, short: &str| {
        let short = short.strip_suffix('e').filter(|stem| stem.len() >= SHORTEST_STEM - 1).unwrap_or(short);
        long.strip_prefix(short).is_some_and(|ending| ending == "ing" || short.len() >= SHORTEST_STEM)
    };
    words::stems(said).iter().all(|word| own.iter().any(|own| own == word || begins(own, word) || begins(word, own)))
}
