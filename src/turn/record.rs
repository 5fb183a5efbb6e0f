//! A finished turn, as `--json` prints it. Scripts depend on these fields.

use std::time::Duration;

use serde::Serialize;
use serde_json::{Map, Value};

use crate::{
    home::EntityId,
    phrase::Phrase,
    plan::{
        Action, AppSeen, AppStep, AppVerb, Call, CallOutcome, Ending, Failure, Limits, Outcome, Step, StepOutcome,
        Verdict,
    },
    reply::Wording,
};

const HAND_OVER: &str = "conversation.process";

#[derive(Debug, Clone, Serialize)]
pub(crate) struct Record {
    pub(crate) id: String,
    pub(crate) text: String,
    pub(crate) area: Option<String>,
    pub(crate) understood_by: Option<UnderstoodBy>,
    pub(crate) outcome: Ending,
    pub(crate) reply: String,
    pub(crate) calls: Vec<CallRecord>,
    pub(crate) timings_ms: Timings,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) claude: Option<Usage>,
    /// A dry run's plan, drawn for a person to read.
    #[serde(skip)]
    pub(crate) tree: Option<String>,
    #[serde(skip)]
    pub(crate) tongue: Tongue,
    #[serde(skip)]
    pub(crate) room: Option<String>,
    #[serde(skip)]
    pub(crate) source: Source,
    /// Why Claude gave no answer, if one was wanted.
    #[serde(skip)]
    pub(crate) claude_error: Option<String>,
}

/// What began a turn.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Source {
    /// The command line, the API or the console.
    #[default]
    Request,
    Room,
    Assist,
    Schedule,
}

/// Which language a reply is in.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) enum Tongue {
    /// English, until the listener's language is known.
    #[default]
    Unchecked,
    /// The same, for a phrase that every phrase book has.
    Of(Phrase),
    Listeners,
    /// English, for a listener who speaks another language.
    Other,
}

/// What was asked of Claude.
#[derive(Debug, Clone, Copy, Default, Serialize)]
pub(crate) struct Usage {
    pub(crate) requests: u32,
    /// Besides those read from its prompt cache.
    pub(crate) input_tokens: u64,
    pub(crate) cached_tokens: u64,
    pub(crate) output_tokens: u64,
    #[serde(serialize_with = "dollars")]
    pub(crate) cost_usd: f64,
}

impl Usage {
    pub(crate) fn add(&mut self, more: &Self) {
        self.requests += more.requests;
        self.input_tokens += more.input_tokens;
        self.cached_tokens += more.cached_tokens;
        self.output_tokens += more.output_tokens;
        self.cost_usd += more.cost_usd;
    }
}

fn dollars<S: serde::Serializer>(dollars: &f64, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_f64((dollars * 1e8).round() / 1e8)
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum UnderstoodBy {
    Pattern,
    Rules,
    Cache,
    Claude,
    HomeAssistant,
}

#[derive(Debug, Clone, Serialize)]
pub(crate) struct CallRecord {
    pub(crate) service: String,
    pub(crate) entities: Vec<EntityId>,
    pub(crate) data: Map<String, Value>,
    pub(crate) result: CallResult,
    /// Given only where the result alone would suggest the opposite.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) sent: Option<bool>,
    /// Why it failed. It is for history alone, as Home Assistant may quote what was said.
    #[serde(skip)]
    pub(crate) error: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum CallResult {
    Verified,
    Already,
    InProgress,
    Started,
    Sent,
    Skipped,
    Unconfirmed,
    Failed,
    Planned,
}

#[derive(Debug, Clone, Default, Serialize)]
pub(crate) struct Timings {
    #[serde(serialize_with = "milliseconds")]
    pub(crate) transcribe: Duration,
    #[serde(serialize_with = "milliseconds")]
    pub(crate) understand: Duration,
    #[serde(serialize_with = "milliseconds")]
    pub(crate) execute: Duration,
    #[serde(serialize_with = "milliseconds")]
    pub(crate) total: Duration,
}

fn milliseconds<S: serde::Serializer>(time: &Duration, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_u64((time.as_secs_f64() * 1e3).round() as u64)
}

impl Record {
    /// A turn that has not been understood yet.
    pub(crate) fn new(text: &str, area: Option<String>) -> Self {
        Self {
            id: format!("{:012x}{:012x}", jiff::Timestamp::now().as_millisecond(), fastrand::u64(..1 << 48)),
            text: text.into(),
            area,
            understood_by: None,
            outcome: Ending::NotUnderstood,
            reply: String::new(),
            calls: Vec::new(),
            timings_ms: Timings::default(),
            claude: None,
            tongue: Tongue::Unchecked,
            tree: None,
            room: None,
            source: Source::default(),
            claude_error: None,
        }
    }

    /// The same, for a turn that comes from `context`.
    pub(crate) fn of(text: &str, context: &super::Context) -> Self {
        let record = Self::new(text, context.area.clone());
        let source = match (&context.room, &context.limits) {
            _ if context.is_due => Source::Schedule,
            (Some(_), _) => Source::Room,
            (None, Limits::Room(_)) => Source::Assist,
            (None, _) => Source::Request,
        };
        Self { id: context.id.clone().unwrap_or(record.id), room: context.room.clone(), source, ..record }
    }

    /// When it began, which is the first half of its id.
    pub(crate) fn at(&self) -> jiff::Timestamp {
        let milliseconds = self.id.get(..12).and_then(|hex| i64::from_str_radix(hex, 16).ok());
        milliseconds.and_then(|ms| jiff::Timestamp::from_millisecond(ms).ok()).unwrap_or_default()
    }

    /// A reply, a call's data and an error may all repeat what was said.
    pub(crate) fn without_words(&self) -> Self {
        let calls =
            self.calls.iter().map(|call| CallRecord { data: Map::new(), error: None, ..call.clone() }).collect();
        Self { text: String::new(), reply: String::new(), calls, tree: None, claude_error: None, ..self.clone() }
    }

    pub(crate) fn end(&mut self, outcome: Ending, reply: impl Into<String>) {
        (self.outcome, self.reply, self.tongue) = (outcome, reply.into(), Tongue::Unchecked);
    }

    pub(crate) fn end_with(&mut self, outcome: Ending, phrase: Phrase) {
        (self.outcome, self.reply, self.tongue) = (outcome, phrase.english().into(), Tongue::Of(phrase));
    }

    /// For a reply that `wording` has made.
    pub(crate) fn end_in(&mut self, wording: &Wording, outcome: Ending, reply: String) {
        self.end(outcome, reply);
        self.tongue = if wording.is_missing() { Tongue::Other } else { Tongue::Listeners };
    }

    /// Translates a fixed reply, if it can be.
    pub(crate) fn translate(&mut self, wording: &Wording) {
        match (self.tongue, wording) {
            (Tongue::Of(phrase), _) => self.end_in(wording, self.outcome, wording.fixed(phrase).into()),
            (Tongue::Unchecked, Wording::English) => self.tongue = Tongue::Listeners,
            (Tongue::Unchecked, _) => self.tongue = Tongue::Other,
            (Tongue::Listeners | Tongue::Other, _) => {}
        }
    }

    /// What to say aloud. If it is empty, a chime is the reply. No chime can ask or answer, so English must do there.
    pub(crate) fn spoken(&self) -> &str {
        let needs_words = self.outcome.awaits_answer() || self.outcome == Ending::Answered;
        if self.tongue == Tongue::Other && !needs_words { "" } else { &self.reply }
    }
}

impl From<&Verdict> for CallResult {
    fn from(verdict: &Verdict) -> Self {
        match verdict {
            Verdict::Verified => Self::Verified,
            Verdict::Already => Self::Already,
            Verdict::InProgress => Self::InProgress,
            Verdict::Started => Self::Started,
            Verdict::Sent => Self::Sent,
            Verdict::Unconfirmed => Self::Unconfirmed,
            Verdict::Failed(_) => Self::Failed,
        }
    }
}

impl CallRecord {
    pub(crate) fn new(call: &Call, result: CallResult) -> Self {
        Self { entities: call.entities.clone(), data: call.data.clone(), ..Self::bare(&call.service, result) }
    }

    fn bare(service: &str, result: CallResult) -> Self {
        Self { service: service.into(), entities: Vec::new(), data: Map::new(), result, sent: None, error: None }
    }

    pub(crate) fn all(outcome: &Outcome) -> Vec<Self> {
        let of_step = |step: &StepOutcome| match step {
            StepOutcome::Called(called) => Self::by_result(called),
            StepOutcome::Application(step, seen) => Vec::from_iter(Self::application(step, Some(*seen))),
            StepOutcome::Planned(Step { action: Action::Application(step), .. }) => {
                Vec::from_iter(Self::application(step, None))
            }
            StepOutcome::HandedOver { verdict, .. } => {
                vec![Self { sent: is_offline(verdict).then_some(false), ..Self::bare(HAND_OVER, verdict.into()) }]
            }
            StepOutcome::Planned(Step { action: Action::HandOver(_), .. }) => {
                vec![Self::bare(HAND_OVER, CallResult::Planned)]
            }
            StepOutcome::Skipped(step) => {
                step.call().map(|call| Self::new(call, CallResult::Skipped)).into_iter().collect()
            }
            StepOutcome::Planned(step) | StepOutcome::Scheduled { step, .. } => {
                step.call().map(|call| Self::new(call, CallResult::Planned)).into_iter().collect()
            }
            _ => Vec::new(),
        };
        outcome.steps.iter().flat_map(of_step).collect()
    }

    /// With nothing `seen`, it is only planned.
    fn application(step: &AppStep, seen: Option<AppSeen>) -> Option<Self> {
        let service = match step.verb {
            AppVerb::Open => "application.open",
            AppVerb::Close => "application.close",
            AppVerb::Check => return None,
        };
        let result = seen.map_or(CallResult::Planned, |seen| match seen {
            AppSeen::Opened | AppSeen::Closed => CallResult::Verified,
            AppSeen::Running | AppSeen::NotRunning => CallResult::Already,
            AppSeen::Started => CallResult::Started,
            AppSeen::Failed => CallResult::Failed,
            AppSeen::Unknown => CallResult::Unconfirmed,
        });
        let data = Map::from_iter([("name".into(), step.name.clone().into())]);
        Some(Self { data, ..Self::bare(service, result) })
    }

    /// One record, unless the devices fared differently; then each result lists its own.
    fn by_result(CallOutcome { call, devices, delivery, .. }: &CallOutcome) -> Vec<Self> {
        let changed = devices.iter().any(|(_, verdict)| *verdict == Verdict::Verified);
        let mut records: Vec<Self> = Vec::new();
        for (id, verdict) in devices {
            let result = if changed && *verdict == Verdict::Already { CallResult::Verified } else { verdict.into() };
            let sent = (delivery.unsent.contains(id) || is_offline(verdict)).then_some(false);
            let error = match verdict {
                Verdict::Failed(Failure::Error) => delivery.error.clone(),
                Verdict::Failed(Failure::Unavailable) => Some("the device is unavailable".into()),
                Verdict::Failed(Failure::Jammed) => Some("the device is jammed".into()),
                Verdict::Failed(Failure::Offline) => Some("Home Assistant could not be reached".into()),
                _ => None,
            };
            match records.iter_mut().find(|own| (own.result, own.sent, &own.error) == (result, sent, &error)) {
                Some(record) => record.entities.push(id.clone()),
                None => records.push(Self { entities: vec![id.clone()], sent, error, ..Self::new(call, result) }),
            }
        }
        if let [only] = records.as_mut_slice() {
            only.entities.clone_from(&call.entities);
        }
        records
    }
}

fn is_offline(verdict: &Verdict) -> bool {
    *verdict == Verdict::Failed(Failure::Offline)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn with_no_phrase_book_a_question_and_an_answer_are_still_spoken() {
        let is_spoken = |outcome| {
            let mut record = Record::new("", None);
            record.end_in(&Wording::Missing, outcome, "Words.".into());
            !record.spoken().is_empty()
        };
        assert!([Ending::Confirm, Ending::Clarify, Ending::Answered].into_iter().all(is_spoken));
        assert!(![Ending::Done, Ending::Failed].into_iter().any(is_spoken));
    }
}
