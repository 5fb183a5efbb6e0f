//! What really happened. The reply is made from this alone, never from the plan's hopes.

use std::time::Duration;

use jiff::Timestamp;
use serde::Serialize;

use super::{AlarmOutcome, AppSeen, AppStep, Call, Job, Query, Step};
use crate::home::{AreaId, EntityId, State};

#[derive(Debug, Clone, Default)]
pub struct Outcome {
    pub steps: Vec<StepOutcome>,
}

#[derive(Debug, Clone)]
pub enum StepOutcome {
    Called(CallOutcome),
    Answered(Query, Answer),
    Alarm(AlarmOutcome),
    Timer(TimerOutcome),
    Announced,
    Application(AppStep, AppSeen),
    /// The room's volume now, in percent.
    Volume(u8),
    /// With Home Assistant's reply, if it gave one.
    HandedOver {
        verdict: Verdict,
        reply: Option<String>,
    },
    Scheduled {
        step: Step,
        due: Timestamp,
        /// A step that waits for a delayed one is in that one's job.
        stored: Option<Stored>,
    },
    /// Its conditions did not hold, or could not be judged.
    Skipped(Step),
    /// A dry run.
    Planned(Step),
    /// The end of something that never started, and so is not worth a word.
    Needless,
    /// There is no speaker on which it could be said or rung.
    Unheard,
    /// A step other than a call went wrong; the text says how.
    Broke(String),
}

#[derive(Debug, Clone)]
pub struct CallOutcome {
    pub call: Call,
    /// A group is judged by its members, so these may differ from the call's entities.
    pub devices: Vec<(EntityId, Verdict)>,
    pub before: Vec<(EntityId, State)>,
    /// A script's result, if the step asked for it.
    pub returned: Option<serde_json::Value>,
    pub delivery: Delivery,
}

impl CallOutcome {
    /// With no earlier states, no result and nothing amiss in its delivery.
    pub fn new(call: Call, devices: Vec<(EntityId, Verdict)>) -> Self {
        Self { call, devices, before: Vec::new(), returned: None, delivery: Delivery::default() }
    }
}

/// What became of a call itself, for its trace. No reply is made from this.
#[derive(Debug, Clone, Default)]
pub struct Delivery {
    /// The devices to which it was never sent.
    pub unsent: Vec<EntityId>,
    /// Home Assistant's own words. They may quote what was said, so they reach no log.
    pub error: Option<String>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Verdict {
    Verified,
    Already,
    InProgress,
    Started,
    /// Sent to a device that gives no feedback.
    Sent,
    /// Sent, and nothing changed in time.
    Unconfirmed,
    Failed(Failure),
}

#[derive(Debug, Clone, PartialEq)]
pub enum Failure {
    Unavailable,
    Jammed,
    Error,
    /// Home Assistant could not be reached, so nothing was sent.
    Offline,
    /// No such list item, or nothing to play by that name.
    NotFound,
    /// The words fit more than one of a list's items.
    Several,
}

/// How a device can go wrong after it was seen to obey.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Setback {
    WentBack,
    NeverArrived,
}

/// What a query fetched. Queries on state need nothing but the home.
#[derive(Debug, Clone)]
pub enum Answer {
    FromHome,
    Forecast(Vec<super::Period>),
    /// The random numbers that a `Reckoning` asked for.
    Drawn(Vec<i64>),
    Items(Vec<String>),
    Events(Vec<super::Event>),
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Timer {
    pub id: i64,
    pub name: Option<String>,
    pub area: Option<AreaId>,
    /// The room that set it, and in which it rings.
    pub room: Option<String>,
    /// Home Assistant's id for the device that set it.
    pub device: Option<String>,
    /// That device keeps it and rings for it.
    pub on_device: bool,
    pub length: Duration,
    pub left: Duration,
    pub paused: bool,
    /// How long ago it ran out.
    pub over: Duration,
    /// It has rung for as long as it may, and nobody stopped it.
    pub unanswered: bool,
}

impl Timer {
    /// The place of the one with its name and length whose time left is nearest. Home Assistant's timer and the
    /// bridge's spare copy of it share no id.
    pub fn twin_among(&self, others: &[Self]) -> Option<usize> {
        let twins = (0..others.len()).filter(|&at| others[at].name == self.name && others[at].length == self.length);
        twins.min_by_key(|&at| others[at].left.abs_diff(self.left))
    }

    /// It is kept until someone has heard it.
    pub fn is_finished(&self) -> bool {
        self.left.is_zero() && !self.paused
    }
}

/// A new job, and the ends of earlier spans that made way for it.
#[derive(Debug, Clone, PartialEq)]
pub struct Stored {
    pub job: i64,
    pub replaced: Vec<Job>,
}

#[derive(Debug, Clone)]
pub enum TimerOutcome {
    Started(Timer),
    Cancelled(Vec<Timer>),
    Changed(Vec<Timer>),
    /// Given another length, or set to run again from the beginning.
    Reset {
        timers: Vec<Timer>,
        is_restart: bool,
    },
    Status(Vec<Timer>),
    /// The one that was asked about is not running, and these are.
    Others(Vec<Timer>),
    NoSuchTimer,
    WhichTimer(Vec<Timer>),
    Delayed(Vec<Job>),
    DelayedCancelled(Vec<Job>),
    WhichDelayed(Vec<Job>),
}

/// How a turn ended, in one word.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Ending {
    Done,
    Answered,
    Clarify,
    Confirm,
    Scheduled,
    Planned,
    Cancelled,
    Partial,
    Failed,
    Timeout,
    Refused,
    NotUnderstood,
}

impl Ending {
    pub fn awaits_answer(self) -> bool {
        matches!(self, Self::Clarify | Self::Confirm)
    }

    pub fn is_success(self) -> bool {
        !matches!(self, Self::Partial | Self::Failed | Self::Timeout | Self::Refused | Self::NotUnderstood)
    }
}

impl Verdict {
    /// Whether the call left the device as it was.
    pub(super) fn is_untouched(&self) -> bool {
        matches!(self, Self::Already | Self::Failed(_))
    }

    pub fn is_success(&self) -> bool {
        !matches!(self, Self::Unconfirmed | Self::Failed(_))
    }
}

impl Outcome {
    /// Whether the reply is Home Assistant's, to one of the user's own sentences.
    pub fn has_own_reply(&self) -> bool {
        matches!(self.steps[..], [StepOutcome::HandedOver { reply: Some(_), .. }])
    }

    pub fn ending(&self) -> Ending {
        let parts: Vec<_> = self.steps.iter().flat_map(StepOutcome::endings).collect();
        let has = |ending| parts.contains(&ending);
        let bad = has(Ending::Failed) || has(Ending::Timeout);
        if bad && (has(Ending::Done) || has(Ending::Scheduled)) {
            return Ending::Partial;
        }
        use Ending::*;
        [Failed, Timeout, Clarify, Planned, Done, Scheduled].into_iter().find(|&ending| has(ending)).unwrap_or(Answered)
    }
}

impl StepOutcome {
    pub(super) fn endings(&self) -> Vec<Ending> {
        let of_verdict = |verdict: &Verdict| match verdict {
            Verdict::Failed(_) => Ending::Failed,
            Verdict::Unconfirmed => Ending::Timeout,
            _ => Ending::Done,
        };
        vec![match self {
            Self::Called(outcome) => return outcome.devices.iter().map(|(_, verdict)| of_verdict(verdict)).collect(),
            Self::Needless => return Vec::new(),
            Self::Alarm(outcome) => outcome.ending(),
            Self::Application(step, seen) => step.ending(*seen),
            Self::Volume(_) => Ending::Done,
            Self::HandedOver { verdict, .. } => of_verdict(verdict),
            Self::Answered(..) | Self::Skipped(_) => Ending::Answered,
            Self::Timer(TimerOutcome::Status(_) | TimerOutcome::Others(_) | TimerOutcome::Delayed(_)) => {
                Ending::Answered
            }
            Self::Timer(TimerOutcome::WhichTimer(_) | TimerOutcome::WhichDelayed(_)) => Ending::Clarify,
            Self::Timer(TimerOutcome::NoSuchTimer) | Self::Unheard | Self::Broke(_) => Ending::Failed,
            Self::Timer(TimerOutcome::DelayedCancelled(jobs)) if jobs.is_empty() => Ending::Failed,
            Self::Timer(TimerOutcome::Started(_)) | Self::Scheduled { .. } => Ending::Scheduled,
            Self::Timer(_) | Self::Announced => Ending::Done,
            Self::Planned(_) => Ending::Planned,
        }]
    }
}
