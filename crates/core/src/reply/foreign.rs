//! Replies in another language. The outcome picks each phrase, exactly as in English; only its words are translated.

use std::{collections::HashMap, time::Duration};

use jiff::Timestamp;

use super::{phrase::number, phrasebook::*};
use crate::{
    home::{EntityId, Home},
    plan::{
        Call, CallOutcome, Failure, Job, Outcome, Rejection, Risk, Step, StepOutcome, Timer, TimerOutcome, Unconfirmed,
        Verdict,
    },
};

pub(super) const MOST: usize = 4;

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
            _ if plan.risk == Risk::Unseen => ASK_UNSEEN,
            _ if matches!(plan.risk, Risk::Listed(_)) => ASK_LISTED,
            _ => ASK_USE,
        };
        let later = plan.opening.delay.map(|delay| self.say(LATER, "", &self.duration(delay)) + " ");
        later.unwrap_or_default() + &self.say(phrase, &self.targets(&plan.opening), "")
    }

    pub(super) fn rejection(&self, rejection: &Rejection) -> String {
        let about = |phrase, entity| self.say(phrase, &self.names([entity]), "");
        match rejection {
            Rejection::NotUnderstood | Rejection::Missing(_) | Rejection::OutOfScope(_) => self.plain(NOT_UNDERSTOOD),
            Rejection::UnknownName { .. } | Rejection::NoneThere { .. } => self.plain(NOT_FOUND),
            Rejection::Ambiguous { choices } => self.choices(choices),
            Rejection::NotExposed { entity } => about(NOT_EXPOSED, entity),
            Rejection::Unavailable { entity } => about(UNAVAILABLE, entity),
            Rejection::Unsupported { entity, .. } | Rejection::WrongKind { entity, .. } => about(CANNOT, entity),
            Rejection::OutOfRange { entity, min, max, .. } => self
                .say(OUT_OF_RANGE, &self.names([entity]), &self.amount(*min, ""))
                .replace("{limit}", &self.amount(*max, "")),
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
            StepOutcome::Needless => return Vec::new(),
            StepOutcome::Scheduled { step, due, .. } => self.scheduled(step, *due),
            StepOutcome::Answered(query, answer) => self.answer(query, answer),
            StepOutcome::Timer(timer) => self.timer(timer),
            StepOutcome::Announced => self.plain(ANNOUNCED),
            StepOutcome::Planned(_) => self.plain(PLANNED),
            // These can be asked for in English only.
            StepOutcome::Application(step, seen) => super::applications::report(step, *seen),
            StepOutcome::Volume(percent) => format!("{percent}%"),
            StepOutcome::HandedOver { reply: Some(reply), .. } => reply.clone(),
            StepOutcome::HandedOver { verdict: Verdict::Unconfirmed, .. } => self.plain(UNANSWERED),
            StepOutcome::Broke(how) if self.book.contains_key(how) => self.plain(how),
            StepOutcome::HandedOver { .. } | StepOutcome::Broke(_) => self.plain(BROKE),
        }]
    }

    fn called(&self, CallOutcome { call, devices, .. }: &CallOutcome) -> Vec<String> {
        let value = self.setting(call);
        let phrase = |verdict: &Verdict| match verdict {
            Verdict::Verified | Verdict::Already => achieved(call, value.is_some()),
            Verdict::InProgress if call.name().starts_with("open") => OPENING,
            Verdict::InProgress if call.name().starts_with("close") => CLOSING,
            Verdict::InProgress => MOVING,
            Verdict::Started => STARTED,
            Verdict::Sent => SENT,
            Verdict::Unconfirmed => UNCONFIRMED,
            Verdict::Failed(Failure::Unavailable) => UNAVAILABLE,
            Verdict::Failed(Failure::Jammed) => JAMMED,
            Verdict::Failed(_) => FAILED,
        };
        let groups = grouped(devices.iter().map(|(id, verdict)| (phrase(verdict), id)));
        groups.iter().map(|(phrase, ids)| self.about(phrase, ids, value.as_deref().unwrap_or(""))).collect()
    }

    /// Only what needs no translating: numbers, and the user's own words.
    fn setting(&self, call: &Call) -> Option<String> {
        let part = |(key, value): (&String, &serde_json::Value)| {
            let value = match key.as_str() {
                "item" | "option" | "source" => return value.as_str().map(str::to_owned),
                "brightness" => (value.as_f64()? / 2.55).round(),
                "volume_level" => value.as_f64()? * 100.0,
                _ => value.as_f64()?,
            };
            Some(self.amount(value, unit(key)))
        };
        Some(call.data.iter().filter_map(part).collect::<Vec<_>>().join(", ")).filter(|text| !text.is_empty())
    }

    pub(super) fn amount(&self, value: f64, unit: &str) -> String {
        let count = if self.plain(A_HALF).contains(',') { number(value).replace('.', ",") } else { number(value) };
        match unit {
            "°" | "°C" | "°F" => self.fill(DEGREES, value != 1.0, "", &count),
            _ => format!("{count} {unit}").trim_end().into(),
        }
    }

    fn timer(&self, outcome: &TimerOutcome) -> String {
        let left = |timer: &Timer| match timer.is_finished() {
            true => self.plain(TIMER_DONE),
            false => self.say(if timer.paused { TIMER_PAUSED } else { TIMER_LEFT }, "", &self.duration(timer.left)),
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
            .map(|(phrase, count)| self.fill(phrase, *count != 1, "", &count.to_string()));
        said.collect::<Vec<_>>().join(" ")
    }

    fn targets(&self, step: &Step) -> String {
        match &step.action {
            crate::plan::Action::Announce(text) | crate::plan::Action::AnnounceIn(_, text) => format!("\"{text}\""),
            crate::plan::Action::HandOver(sentence) => format!("\"{}\"", sentence.text.trim_end_matches(['.', '!'])),
            _ => self.names(step.call().iter().flat_map(|call| &call.entities)),
        }
    }

    pub(super) fn names<'a>(&self, ids: impl IntoIterator<Item = &'a EntityId>) -> String {
        let name = |id: &EntityId| {
            self.home.entity(id).map_or_else(|| id.object().replace('_', " "), |entity| entity.name.clone())
        };
        self.list(ids.into_iter().map(name).collect())
    }

    /// By name, or by room where the names do not tell them apart.
    fn choices(&self, ids: &[EntityId]) -> String {
        let entities = || ids.iter().filter_map(|id| self.home.entity(id));
        let names = grouped(entities().map(|entity| (&entity.name, &entity.id)));
        let rooms = grouped(entities().filter_map(|own| Some((&self.home.area(own.area.as_ref()?)?.name, &own.id))));
        let by_room = rooms.len() > 1 && (names.len() < ids.len() || names.len() > MOST);
        let choices: Vec<_> = if by_room { rooms } else { names }.into_iter().map(|(name, _)| name.as_str()).collect();
        match choices.len() {
            2..=MOST => format!("{} {}?", self.plain(WHICH), choices.join(", ")),
            _ => self.plain(WHICH),
        }
    }

    pub(super) fn list(&self, items: Vec<String>) -> String {
        match (items.split_at_checked(MOST), &items[..]) {
            (Some((named, rest)), _) if rest.len() > 1 => self.say(MORE, &named.join(", "), &rest.len().to_string()),
            (_, [first @ .., last]) if !first.is_empty() => self.say(AND, &first.join(", "), last),
            _ => items.concat(),
        }
    }

    pub(super) fn plain(&self, phrase: &str) -> String {
        self.say(phrase, "", "")
    }

    pub(super) fn about(&self, phrase: &str, ids: &[&EntityId], value: &str) -> String {
        self.fill(phrase, ids.len() > 1, &self.names(ids.iter().copied()), value)
    }

    pub(super) fn say(&self, phrase: &str, name: &str, value: &str) -> String {
        self.fill(phrase, false, name, value)
    }

    /// A translation may have a plural after a bar.
    fn fill(&self, phrase: &str, is_plural: bool, name: &str, value: &str) -> String {
        let text = self.book.get(phrase).map_or(phrase, String::as_str);
        let text = text.split_once(" | ").map_or(text, |(one, many)| if is_plural { many } else { one });
        text.split("{name}").map(|piece| piece.replace("{value}", value)).collect::<Vec<_>>().join(name)
    }
}

/// In the order in which each key first comes.
pub(super) fn grouped<'a, K: PartialEq>(pairs: impl Iterator<Item = (K, &'a EntityId)>) -> Vec<(K, Vec<&'a EntityId>)> {
    let mut groups: Vec<(K, Vec<_>)> = Vec::new();
    for (key, id) in pairs {
        match groups.iter_mut().find(|(same, _)| *same == key) {
            Some((_, ids)) => ids.push(id),
            None => groups.push((key, vec![id])),
        }
    }
    groups
}

fn achieved(call: &Call, has_value: bool) -> &'static str {
    match call.name() {
        "add_item" => ADDED,
        _ if has_value && call.domain() != "todo" => SET_TO,
        "turn_on" if call.data.contains_key("rgb_color") => OBEYED,
        "turn_on" => ON,
        "turn_off" => OFF,
        "open" | "open_cover" | "open_valve" => OPEN,
        "close_cover" | "close_valve" => CLOSED,
        "lock" => LOCKED,
        "unlock" => UNLOCKED,
        "media_play" | "search_media" => PLAYING,
        "media_pause" | "pause" => PAUSED,
        "start" | "clean_area" => CLEANING,
        "return_to_base" | "dock" => DOCKED,
        "alarm_disarm" => DISARMED,
        name if name.starts_with("alarm_arm") => ARMED,
        _ => OBEYED,
    }
}

pub(super) fn unit(key: &str) -> &'static str {
    match key {
        "color_temp_kelvin" => "K",
        "value" | "wind_speed" => "",
        _ if key.contains("temp") => "°",
        _ => "%",
    }
}
