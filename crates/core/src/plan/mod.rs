//! A `Plan` says what a sentence asks for, whoever understood it. Only its check can make one runnable.
//! Delayed plans are stored as JSON, so these shapes must keep opening in later releases.

mod access;
mod alarm;
mod appliance;
mod application;
mod calendar;
mod check;
pub mod colour;
mod condition;
mod controls;
mod early;
mod expect;
mod hand_over;
pub mod items;
mod job;
mod order;
mod outcome;
mod outlook;
mod rejection;
mod repair;
mod safety;
pub mod services;
mod span;
mod sweep;
#[cfg(test)]
mod tests;
mod undo;
mod values;

use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::home::{AreaId, EntityId};
pub use access::{Access, REFUSAL as ACCESS_REFUSAL};
pub use alarm::{
    Alarm, AlarmAction, AlarmBook, AlarmChoice, AlarmKind, AlarmOutcome, AlarmResult, Asking, DayPart, Deed, Draft,
    Lack, Lean, Phase, Purpose, Repeat, TimeOfDay, When,
};
pub use appliance::{AboutAppliance, Appliance, Cycle};
pub use application::{AppSeen, AppStep, AppVerb};
pub use calendar::{CalendarAsk, CalendarQuery, Event};
pub use check::{Checked, CheckedPlan, Unconfirmed};
pub use condition::{Condition, Quantifier, Reading, Test};
pub use controls::REFUSAL as CONTROLS_REFUSAL;
pub use early::Amendment;
pub use expect::Progress;
pub use hand_over::{HandOver, Handler};
pub use job::{Asker, Job, Limits, Miss, Promise};
pub use order::{Awaited, Link};
pub use outcome::{
    Answer, CallOutcome, Delivery, Ending, Failure, Outcome, Setback, StepOutcome, Stored, Timer, TimerOutcome, Verdict,
};
pub use outlook::{About, Outlook, Period, Stretch, Wants};
pub use rejection::{Missing, Rejection};
pub use safety::{Policy, Risk};
pub use span::under_way;
pub use undo::Undo;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Plan {
    pub steps: Vec<Step>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Step {
    pub action: Action,
    /// All must hold when the step is due, or it is skipped.
    #[serde(default)]
    pub conditions: Vec<Condition>,
    #[serde(default)]
    pub delay: Option<Duration>,
    /// It was asked for "for this long". A delayed step ends it, unless there is nothing to put back.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub lasts: Option<Duration>,
    /// What other steps call it by.
    #[serde(default)]
    pub name: Option<String>,
    /// All must be met, or it is skipped.
    #[serde(default)]
    pub after: Vec<Link>,
    /// For a script's start: wait for its end, and keep what it returns.
    #[serde(default)]
    pub wants_result: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Action {
    Call(Call),
    Query(Query),
    /// It is never delayed, and so never stored.
    #[serde(skip)]
    Alarm(AlarmAction),
    Timer(TimerAction),
    Announce(String),
    AnnounceIn(Vec<AreaId>, String),
    /// An announcement for wherever the last one that was heard here came from.
    Reply(String),
    HandOver(HandOver),
    Application(AppStep),
    Volume(Volume),
}

/// How loudly the speaker's room is to be spoken to.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Volume {
    /// In percent.
    To(u8),
    Up,
    Down,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Call {
    /// `domain.service`
    pub service: String,
    pub entities: Vec<EntityId>,
    pub data: Map<String, Value>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Query {
    /// What each of these reads.
    Read(Vec<Reading>),
    /// `noun` is what the asker called them, in the plural.
    Test {
        condition: Condition,
        form: Form,
        noun: String,
    },
    /// How many of these there are, with their noun.
    Count(Vec<EntityId>, String),
    /// What "everything" could have meant, and was left as it is.
    Left(Vec<EntityId>),
    Weather(EntityId),
    Forecast(Outlook),
    Appliance(Appliance, AboutAppliance),
    /// How long each has been as it is.
    Since(Vec<EntityId>),
    /// When this attribute of `sun.sun` says that it next rises or sets.
    Sun(String),
    Reckon(crate::reckon::Reckoning),
    List(EntityId),
    ListHas(EntityId, String),
    Calendar(CalendarQuery),
    Time,
    Date,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Form {
    YesNo,
    Which,
    HowMany,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum TimerAction {
    Start {
        length: Duration,
        name: Option<String>,
    },
    Cancel(TimerChoice),
    Pause(TimerChoice),
    Resume(TimerChoice),
    Add(TimerChoice, Duration),
    Subtract(TimerChoice, Duration),
    /// From its beginning, and with a length, for that long.
    Restart(TimerChoice, Option<Duration>),
    /// Resumes one that is paused, and restarts any other.
    StartAgain(TimerChoice),
    /// What has passed still counts.
    Resize(TimerChoice, Duration),
    Rename(TimerChoice, String),
    Status(TimerChoice),
    ListDelayed,
    /// The delayed commands that touch one of these entities; with none, the only one there is.
    CancelDelayed {
        entities: Vec<EntityId>,
        all: bool,
    },
    /// Undoes the storing of one job.
    #[serde(skip)]
    Withdraw(Stored),
}

/// Which timers are meant. Each field that is set must fit.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct TimerChoice {
    pub name: Option<String>,
    pub area: Option<AreaId>,
    pub length: Option<Duration>,
    pub all: bool,
}

impl Plan {
    pub fn of(actions: impl IntoIterator<Item = Action>) -> Self {
        Self { steps: actions.into_iter().map(Step::from).collect() }
    }

    pub fn calls(&self) -> impl Iterator<Item = &Call> {
        self.steps.iter().filter_map(Step::call)
    }

    /// The entities that it calls, those that it may hand to a script, and the sentence triggers that it sets off.
    pub fn named(&self) -> Vec<EntityId> {
        let named = |step: &Step| match &step.action {
            Action::Call(call) => call.entities.iter().cloned().chain(values::handed(call).map(Into::into)).collect(),
            Action::Alarm(own) => own.command().map(Self::named).unwrap_or_default(),
            Action::HandOver(own @ HandOver { handler: Handler::Trigger(_), .. }) => Vec::from_iter(own.id()),
            _ => Vec::new(),
        };
        self.steps.iter().flat_map(named).collect()
    }

    pub fn has_effect(&self) -> bool {
        self.steps.iter().any(|step| !matches!(step.action, Action::Query(_)))
    }
}

impl Action {
    pub fn timer_choice(&mut self) -> Option<&mut TimerChoice> {
        use TimerAction::*;
        match self {
            Self::Timer(Cancel(choice) | Pause(choice) | Resume(choice) | StartAgain(choice)) => Some(choice),
            Self::Timer(Add(choice, _) | Subtract(choice, _) | Resize(choice, _)) => Some(choice),
            Self::Timer(Restart(choice, _) | Rename(choice, _)) => Some(choice),
            _ => None,
        }
    }
}

impl TimerAction {
    /// The running timers that it is about.
    pub fn choice(&self) -> Option<&TimerChoice> {
        use TimerAction::*;
        match self {
            Cancel(choice) | Pause(choice) | Resume(choice) | StartAgain(choice) | Status(choice) => Some(choice),
            Add(choice, _) | Subtract(choice, _) | Resize(choice, _) => Some(choice),
            Restart(choice, _) | Rename(choice, _) => Some(choice),
            Start { .. } | ListDelayed | CancelDelayed { .. } | Withdraw(_) => None,
        }
    }
}

impl Step {
    /// Whether it only says what was left out of the other steps.
    pub fn is_remark(&self) -> bool {
        matches!(self.action, Action::Query(Query::Left(_)))
    }

    pub fn call(&self) -> Option<&Call> {
        match &self.action {
            Action::Call(call) => Some(call),
            _ => None,
        }
    }
}

impl From<Action> for Step {
    fn from(action: Action) -> Self {
        let (conditions, after) = Default::default();
        Self { action, conditions, delay: None, lasts: None, name: None, after, wants_result: false }
    }
}

impl Call {
    /// `name` is a service of the entity's own domain.
    pub fn on(entity: &EntityId, name: &str) -> Self {
        Self { service: format!("{}.{name}", entity.domain()), entities: vec![entity.clone()], data: Map::new() }
    }

    /// Whole numbers are sent as integers, which some services insist on.
    pub fn with(mut self, key: &str, value: impl Into<Value>) -> Self {
        let value = value.into();
        let whole = value.as_f64().filter(|n| n.fract() == 0.0 && n.abs() < 1e15).map(|n| Value::from(n as i64));
        self.data.insert(key.into(), whole.unwrap_or(value));
        self
    }

    pub fn domain(&self) -> &str {
        self.service.split_once('.').map_or("", |(domain, _)| domain)
    }

    pub fn name(&self) -> &str {
        self.service.split_once('.').map_or("", |(_, name)| name)
    }

    /// The players besides its own that it takes music from, or shares music with.
    pub fn other_players(&self) -> Vec<EntityId> {
        values::players(self).collect()
    }

    pub fn number(&self, key: &str) -> Option<f64> {
        self.data.get(key)?.as_f64()
    }

    pub fn text(&self, key: &str) -> Option<&str> {
        self.data.get(key)?.as_str()
    }

    /// Joins neighbouring calls that differ only in their entities, so that a room's lights change together.
    pub fn merge(calls: impl IntoIterator<Item = Self>) -> Vec<Self> {
        let mut merged: Vec<Self> = Vec::new();
        let mut last_use = std::collections::HashMap::new();
        for call in calls {
            // It must not overtake an earlier call on one of its entities.
            let earliest = call.entities.iter().filter_map(|id| last_use.get(id).copied()).max().unwrap_or(0);
            let same = |&at: &usize| merged[at].service == call.service && merged[at].data == call.data;
            let at = (earliest..merged.len()).find(same).unwrap_or_else(|| {
                merged.push(Self { entities: Vec::new(), ..call.clone() });
                merged.len() - 1
            });
            for id in call.entities {
                if last_use.insert(id.clone(), at) != Some(at) {
                    merged[at].entities.push(id);
                }
            }
        }
        merged
    }
}

impl Query {
    pub fn entities(&self) -> Vec<&EntityId> {
        match self {
            Self::Read(readings) | Self::Test { condition: Condition { readings, .. }, .. } => {
                readings.iter().map(|reading| &reading.entity).collect()
            }
            Self::Weather(entity)
            | Self::Forecast(Outlook { entity, .. })
            | Self::List(entity)
            | Self::ListHas(entity, _) => {
                vec![entity]
            }
            Self::Calendar(CalendarQuery { entities, .. }) | Self::Count(entities, _) | Self::Left(entities) => {
                entities.iter().collect()
            }
            Self::Appliance(appliance, _) => appliance.entities().collect(),
            Self::Since(entities) => entities.iter().collect(),
            Self::Time | Self::Date | Self::Sun(_) | Self::Reckon(_) => Vec::new(),
        }
    }
}
