//! Replies in another language. The outcome picks each phrase, exactly as in English; only its words are translated.

use std::{collections::HashMap, time::Duration};

use jiff::Timestamp;

use super::{phrase::number, phrasebook::*};
use crate::{
    home::{EntityId, Home},
    plan::{
        Answer, Call, CallOutcome, Failure, Job, Outcome, Query, Reading, Rejection, Step, StepOutcome, Timer,
        TimerOutcome, Unconfirmed, Verdict,
    },
};

const MOST: usize = 4;

pub(super) struct Foreign<'a> {
    pub(super) book: &'a HashMap<String, String>,
    pub(super) home: &'a Home,
}

impl Foreign<'_> {
    pub(super) fn outcome(&self, outcome: &Outcome) -> String {
        let mut sentences: Vec<_> = outcome.steps.iter().flat_map(|step| self.step(step)).collect();
        sentences.dedup();
        sentences.join(" ")
    }

    pub(super) fn confirmation(&self, plan: &Unconfirmed) -> String {
        let phrase = match plan.opening.call().map(Call::name) {
            Some("unlock") => ASK_UNLOCK,
            Some("open" | "open_cover" | "set_cover_position") => ASK_OPEN,
            Some("alarm_disarm") => ASK_DISARM,
            _ => ASK_USE,
        };
        let later = plan.opening.delay.map(|delay| self.say(LATER, "", &self.duration(delay)) + " ");
        later.unwrap_or_default() + &self.say(phrase, &self.targets(&plan.opening), "")
    }

    pub(super) fn rejection(&self, rejection: &Rejection) -> String {
        let about = |phrase, entity| self.say(phrase, &self.names([entity]), "");
        match rejection {
            Rejection::NotUnderstood | Rejection::Missing(_) => self.plain(NOT_UNDERSTOOD),
            Rejection::UnknownName { .. } | Rejection::NoneThere { .. } => self.plain(NOT_FOUND),
            Rejection::Ambiguous { .. } => self.plain(WHICH),
            Rejection::Unavailable { entity } => about(UNAVAILABLE, entity),
            Rejection::Unsupported { entity, .. } | Rejection::WrongKind { entity, .. } => about(CANNOT, entity),
            Rejection::OutOfRange { entity, min, max, .. } => {
                self.say(OUT_OF_RANGE, &self.names([entity]), &number(*min)).replace("{limit}", &number(*max))
            }
            Rejection::SeveralOpenings => self.plain(ONE_AT_A_TIME),
            Rejection::Because(why) if self.book.contains_key(*why) => self.plain(why),
            _ => self.plain(REFUSED),
        }
    }

    fn step(&self, step: &StepOutcome) -> Vec<String> {
        vec![match step {
            StepOutcome::Called(called) => return self.called(called),
            StepOutcome::Skipped(step) | StepOutcome::Scheduled { step, .. } if step.is_fallback() => {
                return Vec::new();
            }
            StepOutcome::Skipped(step) => self.say(SKIPPED, &self.targets(step), ""),
            StepOutcome::Scheduled { step, due } => self.scheduled(step, *due),
            StepOutcome::Answered(query, answer) => self.answer(query, answer),
            StepOutcome::Timer(timer) => self.timer(timer),
            StepOutcome::Announced => self.plain(ANNOUNCED),
            StepOutcome::Planned(_) => self.plain(PLANNED),
            StepOutcome::Broke(_) => self.plain(BROKE),
        }]
    }

    fn called(&self, CallOutcome { call, devices, .. }: &CallOutcome) -> Vec<String> {
        let value = setting(call);
        let mut groups: Vec<(&str, Vec<&EntityId>)> = Vec::new();
        for (id, verdict) in devices {
            let phrase = match verdict {
                Verdict::Verified | Verdict::Already => achieved(call, value.is_some()),
                Verdict::InProgress => MOVING,
                Verdict::Started => STARTED,
                Verdict::Sent => SENT,
                Verdict::Unconfirmed => UNCONFIRMED,
                Verdict::Failed(Failure::Unavailable) => UNAVAILABLE,
                Verdict::Failed(Failure::Jammed) => JAMMED,
                Verdict::Failed(_) => FAILED,
            };
            match groups.iter_mut().find(|(same, _)| *same == phrase) {
                Some((_, ids)) => ids.push(id),
                None => groups.push((phrase, vec![id])),
            }
        }
        groups
            .into_iter()
            .map(|(phrase, ids)| self.say(phrase, &self.names(ids), value.as_deref().unwrap_or("")))
            .collect()
    }

    fn answer(&self, query: &Query, answer: &Answer) -> String {
        let listed = |items: Vec<String>| if items.is_empty() { self.plain(EMPTY) } else { self.list(items) + "." };
        match (query, answer) {
            (Query::Read(readings), _) => {
                readings.iter().take(2 * MOST).map(|one| self.reading(one)).collect::<Vec<_>>().join(" ")
            }
            (_, Answer::Items(items)) => listed(items.clone()),
            (_, Answer::Events(events)) => listed(events.iter().map(|(title, ..)| title.clone()).collect()),
            (_, Answer::Forecast { high, low, .. }) => {
                listed([low, high].into_iter().flatten().map(|degrees| number(*degrees) + "°").collect())
            }
            // Only the English rules ask anything else.
            _ => super::answers::answer(query, answer, self.home, &self.home.now()),
        }
    }

    fn reading(&self, reading: &Reading) -> String {
        let Some(entity) = self.home.entity(&reading.entity) else { return self.plain(NOT_FOUND) };
        let unit = match reading.attribute.as_deref() {
            Some(attribute) => unit(attribute),
            None => entity.state.text("unit_of_measurement").unwrap_or_default(),
        };
        let value = reading.number(self.home).map(|value| format!("{} {unit}", number(value)));
        let value = value.or_else(|| entity.state.text(reading.attribute.as_ref()?).map(str::to_owned));
        let phrase = match entity.state_word() {
            "unavailable" | "unknown" => UNAVAILABLE,
            word => value.as_ref().map_or(state_phrase(word), |_| "{name}: {value}."),
        };
        self.say(phrase, &entity.name, value.as_deref().unwrap_or(entity.state_word()).trim_end())
    }

    fn timer(&self, outcome: &TimerOutcome) -> String {
        let left = |timer: &Timer| {
            self.say(if timer.paused { TIMER_PAUSED } else { TIMER_LEFT }, "", &self.duration(timer.left))
        };
        let due = |job: &Job| job.plan.steps.first().map(|step| self.scheduled(step, job.due));
        let sentences: Vec<_> = match outcome {
            TimerOutcome::Started(timer) => vec![self.say(TIMER_SET, "", &self.duration(timer.length))],
            TimerOutcome::Status(timers) | TimerOutcome::Changed(timers) => {
                timers.iter().take(MOST).map(left).collect()
            }
            TimerOutcome::Delayed(jobs) => jobs.iter().take(MOST).filter_map(due).collect(),
            TimerOutcome::DelayedCancelled(jobs) if jobs.is_empty() => Vec::new(),
            TimerOutcome::Cancelled(_) | TimerOutcome::DelayedCancelled(_) => vec![self.plain(CANCELLED)],
            TimerOutcome::WhichTimer(_) | TimerOutcome::WhichDelayed(_) => vec![self.plain(WHICH)],
            TimerOutcome::NoSuchTimer => Vec::new(),
        };
        if sentences.is_empty() { self.plain(NO_TIMER) } else { sentences.join(" ") }
    }

    fn scheduled(&self, step: &Step, due: Timestamp) -> String {
        let wait = Duration::try_from(due.duration_since(Timestamp::now())).unwrap_or_default();
        self.say(SCHEDULED, &self.targets(step), &self.duration(wait))
    }

    fn duration(&self, length: Duration) -> String {
        let seconds = length.as_secs_f64().round().max(1.0) as u64;
        let parts = [(HOURS, seconds / 3600), (MINUTES, seconds / 60 % 60), (SECONDS, seconds % 60)];
        let said = parts
            .iter()
            .filter(|(_, count)| *count > 0)
            .map(|(phrase, count)| self.say(phrase, "", &count.to_string()));
        said.collect::<Vec<_>>().join(" ")
    }

    fn targets(&self, step: &Step) -> String {
        match &step.action {
            crate::plan::Action::Announce(text) | crate::plan::Action::AnnounceIn(_, text) => format!("\"{text}\""),
            _ => self.names(step.call().iter().flat_map(|call| &call.entities)),
        }
    }

    fn names<'a>(&self, ids: impl IntoIterator<Item = &'a EntityId>) -> String {
        let name = |id: &EntityId| {
            self.home.entity(id).map_or_else(|| id.object().replace('_', " "), |entity| entity.name.clone())
        };
        self.list(ids.into_iter().map(name).collect())
    }

    fn list(&self, items: Vec<String>) -> String {
        match items.split_at_checked(MOST) {
            Some((named, rest)) if rest.len() > 1 => self.say(MORE, &named.join(", "), &rest.len().to_string()),
            _ => items.join(", "),
        }
    }

    fn plain(&self, phrase: &str) -> String {
        self.say(phrase, "", "")
    }

    fn say(&self, phrase: &str, name: &str, value: &str) -> String {
        let pieces = self.book.get(phrase).map_or(phrase, String::as_str).split("{name}");
        pieces.map(|piece| piece.replace("{value}", value)).collect::<Vec<_>>().join(name)
    }
}

fn achieved(call: &Call, has_value: bool) -> &'static str {
    match call.name() {
        "add_item" => ADDED,
        _ if has_value && call.domain() != "todo" => SET_TO,
        "turn_on" => ON,
        "turn_off" => OFF,
        "open" | "open_cover" | "open_valve" => OPEN,
        "close_cover" | "close_valve" => CLOSED,
        "lock" => LOCKED,
        "unlock" => UNLOCKED,
        "media_play" | "search_media" => PLAYING,
        "alarm_disarm" => DISARMED,
        name if name.starts_with("alarm_arm") => ARMED,
        _ => OBEYED,
    }
}

fn state_phrase(word: &str) -> &'static str {
    match word {
        "on" => ON,
        "off" => OFF,
        "open" => OPEN,
        "closed" => CLOSED,
        "locked" => LOCKED,
        "unlocked" => UNLOCKED,
        "playing" => PLAYING,
        "paused" => PAUSED,
        "home" => AT_HOME,
        "away" => AWAY,
        "jammed" => JAMMED,
        "disarmed" => DISARMED,
        _ if word.starts_with("armed") => ARMED,
        _ => "{name}: {value}.",
    }
}

/// Only what reads the same in every language: numbers, and the user's own words.
fn setting(call: &Call) -> Option<String> {
    let part = |(key, value): (&String, &serde_json::Value)| {
        let value = match key.as_str() {
            "item" | "option" | "source" => return value.as_str().map(str::to_owned),
            "brightness" => (value.as_f64()? / 2.55).round(),
            "volume_level" => value.as_f64()? * 100.0,
            _ => value.as_f64()?,
        };
        Some(format!("{} {}", number(value), unit(key)).trim_end().to_owned())
    };
    Some(call.data.iter().filter_map(part).collect::<Vec<_>>().join(", ")).filter(|text| !text.is_empty())
}

fn unit(key: &str) -> &'static str {
    match key {
        "color_temp_kelvin" => "K",
        "value" | "wind_speed" => "",
        _ if key.contains("temp") => "°",
        _ => "%",
    }
}
