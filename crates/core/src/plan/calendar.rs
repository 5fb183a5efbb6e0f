//! A calendar's events: one that is to be added, and those that a question is about.

use jiff::{
    ToSpan,
    civil::{Date, DateTime},
};
use serde::{Deserialize, Serialize};

use super::Call;
use crate::home::{EntityId, Home, words};

/// "Dentist" finds "dental" by so many letters.
const SHARED_LETTERS: usize = 4;

/// Its times are the home's own.
#[derive(Debug, Clone, PartialEq)]
pub struct Event {
    pub calendar: EntityId,
    pub title: String,
    pub start: DateTime,
    /// For whole days, the midnight after the last.
    pub end: DateTime,
    pub is_all_day: bool,
    pub location: Option<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct CalendarQuery {
    pub entities: Vec<EntityId>,
    /// The first day, counted from today.
    pub day: u16,
    pub days: u16,
    /// From and until on each of those days, in minutes after midnight.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hours: Option<(u16, u16)>,
    /// Words to look for in an event's title and in its calendar's name.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub about: Option<String>,
    #[serde(default)]
    pub asks: CalendarAsk,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum CalendarAsk {
    #[default]
    What,
    Any,
    Free,
    Next,
    When,
    Until,
    DaysUntil,
}

impl Event {
    /// `None` unless the call has a title, and a start before its end, both as dates or both as times.
    pub fn of(call: &Call) -> Option<Self> {
        let is_all_day = call.data.contains_key("start_date");
        let moment = |date: &str, time: &str| match is_all_day {
            true => call.text(date).filter(|text| text.len() == 10)?.parse::<Date>().ok().map(DateTime::from),
            // An offset would make it another time than the one that is read back.
            false => call.text(time).filter(|text| (16..=19).contains(&text.len()))?.parse().ok(),
        };
        let (start, end) = (moment("start_date", "start_date_time")?, moment("end_date", "end_date_time")?);
        let (calendar, title) = (call.entities.first()?.clone(), call.text("summary")?.into());
        (start < end && call.data.len() == 3).then_some(Self {
            calendar,
            title,
            start,
            end,
            is_all_day,
            location: None,
        })
    }

    pub fn call(&self) -> Call {
        let call = Call::on(&self.calendar, "create_event").with("summary", self.title.as_str());
        match self.is_all_day {
            true => {
                call.with("start_date", self.start.date().to_string()).with("end_date", self.end.date().to_string())
            }
            false => call.with("start_date_time", self.start.to_string()).with("end_date_time", self.end.to_string()),
        }
    }

    pub fn is_same_as(&self, other: &Self) -> bool {
        (self.start, self.is_all_day) == (other.start, other.is_all_day)
            && words::key(&self.title) == words::key(&other.title)
    }

    pub fn last_day(&self) -> Date {
        self.end.saturating_sub(1.second()).date().max(self.start.date())
    }

    fn has_word(&self, said: &str, home: &Home) -> bool {
        let is_alike = |own: &String| {
            let shared = own.bytes().zip(said.bytes()).take_while(|(one, other)| one == other).count();
            // "Grandma" is not "grandad", nor "football" "footwear".
            let differs_by_an_ending =
                shared == own.len().min(said.len()) || shared == SHARED_LETTERS && said.len() < 8;
            own == said || (shared >= SHARED_LETTERS && differs_by_an_ending)
        };
        words::stems(&self.title).iter().any(is_alike)
            || home.entity(&self.calendar).is_some_and(|calendar| calendar.has_word(said))
    }
}

impl CalendarQuery {
    pub fn first_day(&self, now: DateTime) -> Date {
        now.date().saturating_add(i64::from(self.day).days())
    }

    /// What is over is left out, unless its hours are asked about.
    pub fn window(&self, now: DateTime) -> (DateTime, DateTime) {
        let first = DateTime::from(self.first_day(now));
        (if self.hours.is_some() { first } else { first.max(now) }, first.saturating_add(i64::from(self.days).days()))
    }

    /// Those of the window's events that are asked about, in order.
    pub fn select(&self, mut events: Vec<Event>, home: &Home, now: DateTime) -> Vec<Event> {
        events.sort_by_key(|event| event.start);
        let about = words::stems(self.about.as_deref().unwrap_or_default());
        let is_person = |word: &String| home.named_with(word).any(|entity| entity.domain() == "person");
        // With no event that has every word, any word will do, so long as it is of the same person.
        let found = |event: &Event| about.iter().filter(|word| event.has_word(word, home)).count();
        let is_near = |event: &Event| {
            let is_of_another = about.iter().any(|word| is_person(word) && !event.has_word(word, home))
                && words::stems(&event.title).iter().any(is_person);
            !is_of_another && about.iter().any(|word| !is_person(word) && event.has_word(word, home))
        };
        match events.iter().any(|event| found(event) == about.len()) {
            true => events.retain(|event| found(event) == about.len()),
            false => {
                let most = events.iter().filter(|event| is_near(event)).map(found).max();
                events.retain(|event| is_near(event) && Some(found(event)) == most);
            }
        }
        // One event may be on several calendars.
        events.dedup_by(|one, other| one.is_same_as(other));
        if let Some((from, until)) = self.hours {
            let at = |day: Date, minutes: u16| DateTime::from(day).saturating_add(i64::from(minutes).minutes());
            let overlaps = |event: &Event, day: Date| event.start < at(day, until) && event.end > at(day, from);
            let days = || self.first_day(now).series(1.day()).take(self.days.into());
            events.retain(|event| days().any(|day| overlaps(event, day)));
        }
        if self.asks == CalendarAsk::Next {
            events.retain(|event| event.start > now);
        }
        events
    }
}
