//! Replies in another language. The outcome picks each phrase, exactly as in English; only its words are translated.

use std::time::Duration;

use jiff::Timestamp;

use super::{Phrasebook, phrase::number};
use crate::{
    home::{EntityId, Home},
    phrase::Phrase,
    plan::{
        Call, CallOutcome, Failure, Job, Outcome, Rejection, Risk, Step, StepOutcome, Timer, TimerOutcome, Unconfirmed,
        Verdict,
    },
};

pub(super) const MOST: usize = 4;

pub(super) struct Foreign<'a> {
    pub(super) book: &'a Phrasebook,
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
            Some("unlock") => Phrase::AskUnlock,
            Some("open" | "open_cover" | "set_cover_position") => Phrase::AskOpen,
            Some("alarm_disarm") => Phrase::AskDisarm,
            _ if plan.risk == Risk::Unseen => Phrase::AskUnseen,
            _ if matches!(plan.risk, Risk::Listed(_) | Risk::Empties) => Phrase::AskListed,
            _ => Phrase::AskUse,
        };
        let later = plan.opening.delay.map(|delay| self.say(Phrase::Later, "", &self.duration(delay)) + " ");
        later.unwrap_or_default() + &self.say(phrase, &self.targets(&plan.opening), "")
    }

    pub(super) fn rejection(&self, rejection: &Rejection) -> String {
        let about = |phrase, entity| self.say(phrase, &self.names([entity]), "");
        match rejection {
            Rejection::NotUnderstood | Rejection::Missing(_) | Rejection::OutOfScope(_) => {
                self.plain(Phrase::NotUnderstood)
            }
            Rejection::UnknownName { .. } | Rejection::NoneThere { .. } => self.plain(Phrase::NotFound),
            Rejection::Ambiguous { choices } => self.choices(choices),
            Rejection::NotExposed { entity } => about(Phrase::NotExposed, entity),
            Rejection::Unavailable { entity } => about(Phrase::Unavailable, entity),
            Rejection::Unsupported { entity, .. } | Rejection::WrongKind { entity, .. } => {
                about(Phrase::Cannot, entity)
            }
            Rejection::OutOfRange { entity, min, max, .. } => self
                .say(Phrase::OutOfRange, &self.names([entity]), &self.amount(*min, ""))
                .replace("{limit}", &self.amount(*max, "")),
            Rejection::SeveralOpenings => self.plain(Phrase::OneAtATime),
            Rejection::Fixed(phrase) => self.plain(*phrase),
            _ => self.plain(Phrase::Refused),
        }
    }

    fn step(&self, step: &StepOutcome) -> Vec<String> {
        vec![match step {
            StepOutcome::Called(called) => return self.called(called),
            StepOutcome::Skipped(step) | StepOutcome::Scheduled { step, .. } if step.is_fallback() => {
                return Vec::new();
            }
            StepOutcome::Skipped(step) => self.say(Phrase::Skipped, &self.targets(step), ""),
            StepOutcome::Needless => return Vec::new(),
            StepOutcome::Scheduled { step, due, .. } => self.scheduled(step, *due),
            StepOutcome::Answered(query, answer) => self.answer(query, answer),
            StepOutcome::Alarm(outcome) => super::alarms::in_digits(outcome, self.home, |phrase| self.plain(phrase)),
            StepOutcome::Timer(timer) => self.timer(timer),
            StepOutcome::Announced => self.plain(Phrase::Announced),
            StepOutcome::Planned(_) => self.plain(Phrase::Planned),
            // These can be asked for in English only.
            StepOutcome::Application(step, seen) => super::applications::report(step, *seen),
            StepOutcome::Volume(percent) => format!("{percent}%"),
            StepOutcome::HandedOver { reply: Some(reply), .. } => reply.clone(),
            StepOutcome::HandedOver { verdict: Verdict::Unconfirmed, .. } => self.plain(Phrase::Unanswered),
            StepOutcome::Unheard => self.plain(Phrase::Unheard),
            StepOutcome::HandedOver { .. } | StepOutcome::Broke(_) => self.plain(Phrase::Broke),
        }]
    }

    fn called(&self, CallOutcome { call, devices, .. }: &CallOutcome) -> Vec<String> {
        let value = self.setting(call);
        let phrase = |verdict: &Verdict| match verdict {
            Verdict::Verified | Verdict::Already => achieved(call, value.is_some()),
            Verdict::InProgress if call.name().starts_with("open") => Phrase::Opening,
            Verdict::InProgress if call.name().starts_with("close") => Phrase::Closing,
            Verdict::InProgress => Phrase::Moving,
            Verdict::Started => Phrase::Started,
            Verdict::Sent => Phrase::Sent,
            Verdict::Unconfirmed => Phrase::Unconfirmed,
            Verdict::Failed(Failure::Unavailable) => Phrase::Unavailable,
            Verdict::Failed(Failure::Jammed) => Phrase::Jammed,
            Verdict::Failed(_) => Phrase::Failed,
        };
        let groups = grouped(devices.iter().map(|(id, verdict)| (phrase(verdict), id)));
        groups.iter().map(|(phrase, ids)| self.about(*phrase, ids, value.as_deref().unwrap_or(""))).collect()
    }

    /// Only what needs no translating: numbers, and the user's own words.
    fn setting(&self, call: &Call) -> Option<String> {
        let part = |(key, value): (&String, &serde_json::Value)| {
            let value = match key.as_str() {
                "item" | "option" | "source" => return value.as_str().map(str::to_owned),
                "seek_position" => return None,
                "brightness" => (value.as_f64()? / 2.55).round(),
                "volume_level" => value.as_f64()? * 100.0,
                _ => value.as_f64()?,
            };
            Some(self.amount(value, unit(key)))
        };
        Some(call.data.iter().filter_map(part).collect::<Vec<_>>().join(", ")).filter(|text| !text.is_empty())
    }

    pub(super) fn amount(&self, value: f64, unit: &str) -> String {
        let count =
            if self.plain(Phrase::AHalf).contains(',') { number(value).replace('.', ",") } else { number(value) };
        match unit {
            "°" | "°C" | "°F" => self.fill(Phrase::Degrees, value != 1.0, "", &count),
            _ => format!("{count} {unit}").trim_end().into(),
        }
    }

    fn timer(&self, outcome: &TimerOutcome) -> String {
        let left = |timer: &Timer| match timer.is_finished() {
            true => self.plain(Phrase::TimerDone),
            false => self.say(
                if timer.paused { Phrase::TimerPaused } else { Phrase::TimerLeft },
                "",
                &self.duration(timer.left),
            ),
        };
        let due = |job: &Job| job.plan.steps.first().map(|step| self.scheduled(step, job.due));
        let sentences: Vec<_> = match outcome {
            TimerOutcome::Started(timer) => vec![self.say(Phrase::TimerSet, "", &self.duration(timer.length))],
            TimerOutcome::Status(timers) | TimerOutcome::Changed(timers) | TimerOutcome::Reset { timers, .. } => {
                timers.iter().take(MOST).map(left).collect()
            }
            TimerOutcome::Delayed(jobs) => jobs.iter().take(MOST).filter_map(due).collect(),
            TimerOutcome::DelayedCancelled(jobs) if jobs.is_empty() => Vec::new(),
            TimerOutcome::Cancelled(_) | TimerOutcome::DelayedCancelled(_) => vec![self.plain(Phrase::Cancelled)],
            TimerOutcome::WhichTimer(_) | TimerOutcome::WhichDelayed(_) => vec![self.plain(Phrase::Which)],
            TimerOutcome::NoSuchTimer | TimerOutcome::Others(_) => Vec::new(),
        };
        if sentences.is_empty() { self.plain(Phrase::NoTimer) } else { sentences.join(" ") }
    }

    fn scheduled(&self, step: &Step, due: Timestamp) -> String {
        let wait = Duration::try_from(due.duration_since(Timestamp::now())).unwrap_or_default();
        self.say(Phrase::Scheduled, &self.targets(step), &self.duration(wait))
    }

    fn duration(&self, length: Duration) -> String {
        let seconds = length.as_secs_f64().round().max(1.0) as u64;
        let parts =
            [(Phrase::Hours, seconds / 3600), (Phrase::Minutes, seconds / 60 % 60), (Phrase::Seconds, seconds % 60)];
        let said = parts
            .iter()
            .filter(|(_, count)| *count > 0)
            .map(|(phrase, count)| self.fill(*phrase, *count != 1, "", &count.to_string()));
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
            2..=MOST => format!("{} {}?", self.plain(Phrase::Which), choices.join(", ")),
            _ => self.plain(Phrase::Which),
        }
    }

    pub(super) fn list(&self, items: Vec<String>) -> String {
        match (items.split_at_checked(MOST), &items[..]) {
            (Some((named, rest)), _) if rest.len() > 1 => {
                self.say(Phrase::More, &named.join(", "), &rest.len().to_string())
            }
            (_, [first @ .., last]) if !first.is_empty() => self.say(Phrase::And, &first.join(", "), last),
            _ => items.concat(),
        }
    }

    pub(super) fn plain(&self, phrase: Phrase) -> String {
        self.say(phrase, "", "")
    }

    pub(super) fn about(&self, phrase: Phrase, ids: &[&EntityId], value: &str) -> String {
        self.fill(phrase, ids.len() > 1, &self.names(ids.iter().copied()), value)
    }

    pub(super) fn say(&self, phrase: Phrase, name: &str, value: &str) -> String {
        self.fill(phrase, false, name, value)
    }

    /// A translation may have a plural after a bar.
    fn fill(&self, phrase: Phrase, is_plural: bool, name: &str, value: &str) -> String {
        let text = self.book.get(&phrase).map_or(phrase.english(), String::as_str);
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

fn achieved(call: &Call, has_value: bool) -> Phrase {
    match call.name() {
        "add_item" => Phrase::Added,
        _ if has_value && call.domain() != "todo" => Phrase::SetTo,
        "turn_on" if call.data.contains_key("rgb_color") => Phrase::Obeyed,
        "turn_on" => Phrase::On,
        "turn_off" => Phrase::Off,
        "open" | "open_cover" | "open_valve" => Phrase::Open,
        "close_cover" | "close_valve" => Phrase::Closed,
        "lock" => Phrase::Locked,
        "unlock" => Phrase::Unlocked,
        "media_play" | "search_media" | "transfer_queue" => Phrase::Playing,
        "media_pause" | "pause" => Phrase::Paused,
        "start" | "clean_area" => Phrase::Cleaning,
        "return_to_base" | "dock" => Phrase::Docked,
        "alarm_disarm" => Phrase::Disarmed,
        name if name.starts_with("alarm_arm") => Phrase::Armed,
        _ => Phrase::Obeyed,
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
