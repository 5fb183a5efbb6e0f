//! Alarm clocks, reminders and repeating commands. They differ only in what they do when their time comes, so each is
//! an `Alarm`. Everything here takes the time as an argument, and what is stored must keep opening in later releases.

mod book;
mod choice;
mod due;
mod recurrence;
mod retime;
#[cfg(test)]
mod tests;
mod when;

use std::time::Duration;

use jiff::{Timestamp, civil::Date, tz::TimeZone};
use serde::{Deserialize, Serialize};

use super::{Action, Asker, Checked, Ending, Job, Plan, Policy, Rejection, Timer};
use crate::{
    clock::Countdown,
    home::{AreaId, EntityId, Home},
};
pub use book::{AlarmBook, Asking};
pub use choice::AlarmChoice;
pub use recurrence::{Recurrence, Repeat};
pub use when::{DayPart, Lack, Lean, TimeOfDay, When};

const MOST_CHARS: usize = 200;
const LONGEST_DELAY: Duration = Duration::from_secs(7 * 24 * 3600);
const SHORTEST_REPEAT_MINUTES: u16 = 5;

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum AlarmKind {
    #[default]
    #[serde(rename = "alarm")]
    Clock,
    Reminder,
    Command,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Purpose {
    /// `music` is what would follow "play".
    Wake {
        name: Option<String>,
        music: Option<String>,
    },
    /// With no `person`, it is for whoever set it.
    Remind {
        words: Option<String>,
        person: Option<String>,
    },
    Run(Plan),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Alarm {
    #[serde(skip)]
    pub id: i64,
    pub purpose: Purpose,
    pub asker: Asker,
    /// Where it sounds, if not where it was set.
    pub elsewhere: Option<AreaId>,
    /// Its times of day that are still to come.
    pub recurrence: Option<Recurrence>,
    pub ring: Option<Ring>,
    /// The highest is the one that was last set or changed.
    pub(crate) touched: i64,
}

/// One ringing, from when it is counted down to or falls due until someone answers it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Ring {
    pub phase: Phase,
    due_ms: i64,
    countdown: Option<Countdown>,
    /// How often it has rung with no answer.
    pub rounds: u8,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Phase {
    /// It was set for "in 20 minutes".
    Counting,
    Snoozed,
    /// It is ringing, or pausing between two rounds.
    Calling,
    /// It has given up, and waits for someone to be told.
    Missed,
}

#[derive(Debug, Clone, PartialEq)]
pub enum AlarmAction {
    Set(Draft),
    List(AlarmChoice),
    /// With a day in the choice, one that repeats only skips that day.
    Cancel(AlarmChoice),
    /// Stops it if it rings, and otherwise leaves out its next time.
    Skip(AlarmChoice),
    /// Takes back its skipping.
    Resume(AlarmChoice),
    Move(AlarmChoice, When),
    /// By so many minutes later.
    Shift(AlarmChoice, i32),
    /// These three are about whatever rings, timers too.
    Dismiss,
    Snooze(Option<Duration>),
    /// "Five more minutes", which with nothing ringing are for a timer that runs.
    MoreTime(Duration),
    /// For undo: removes those with these ids, and puts the others back.
    Restore(Vec<i64>, Vec<Alarm>),
}

/// An alarm as it was asked for. What it lacks is asked about.
#[derive(Debug, Clone, PartialEq)]
pub struct Draft {
    pub purpose: Purpose,
    pub when: When,
    pub lean: Lean,
    pub area: Option<AreaId>,
}

#[derive(Debug, Clone)]
pub struct AlarmOutcome {
    /// The speaker's area, which a reply need not name.
    pub here: Option<AreaId>,
    pub result: AlarmResult,
}

#[derive(Debug, Clone)]
pub enum AlarmResult {
    Changed {
        deed: Deed,
        before: Vec<Alarm>,
        after: Vec<Alarm>,
    },
    /// Repeating commands are listed with the delayed ones.
    Listed(AlarmChoice, Vec<Alarm>, Vec<Job>),
    TimersStopped(Vec<Timer>),
    NoSuch(AlarmChoice),
    NothingRings,
    Asks(AlarmAction, Lack),
    Which(AlarmAction, Vec<Alarm>),
    Full(AlarmKind),
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Deed {
    Set,
    /// "Tomorrow" was said after midnight, and taken for the coming day.
    SetForToday,
    Moved,
    Cancelled,
    /// The first day and the last, if they were named.
    Skipped(Option<(Date, Date)>),
    Stopped,
    Snoozed,
    Restored,
}

impl AlarmKind {
    /// How many there may be.
    pub fn most(self) -> usize {
        if self == Self::Reminder { 100 } else { 50 }
    }
}

impl Purpose {
    pub fn kind(&self) -> AlarmKind {
        match self {
            Self::Wake { .. } => AlarmKind::Clock,
            Self::Remind { .. } => AlarmKind::Reminder,
            Self::Run(_) => AlarmKind::Command,
        }
    }

    /// An alarm clock's name, or a reminder's words.
    pub fn label(&self) -> Option<&str> {
        match self {
            Self::Wake { name: label, .. } | Self::Remind { words: label, .. } => label.as_deref(),
            Self::Run(_) => None,
        }
    }
}

impl Alarm {
    pub fn kind(&self) -> AlarmKind {
        self.purpose.kind()
    }

    /// Where it is to sound.
    pub fn area(&self) -> Option<&AreaId> {
        self.elsewhere.as_ref().or(self.asker.area.as_ref())
    }

    pub fn phase(&self) -> Option<Phase> {
        self.ring.as_ref().map(|ring| ring.phase)
    }

    pub fn repeat(&self) -> Option<Repeat> {
        self.recurrence.as_ref()?.repeat
    }

    /// When it next sounds, or began to. `None` if it was missed and does not repeat.
    pub fn due(&self, zone: &TimeZone) -> Option<Timestamp> {
        let ring = self.ring.as_ref().filter(|ring| ring.phase != Phase::Missed).map(Ring::due);
        ring.into_iter().chain(self.recurrence.as_ref().map(|times| times.due(zone))).min()
    }

    pub fn is_sounding(&self, now: Timestamp) -> bool {
        self.ring.as_ref().is_some_and(|ring| ring.phase == Phase::Calling && ring.due() <= now)
    }

    fn is_over(&self) -> bool {
        self.recurrence.is_none() && self.ring.is_none()
    }
}

impl Ring {
    pub fn due(&self) -> Timestamp {
        Timestamp::from_millisecond(self.due_ms).unwrap_or_default()
    }
}

impl AlarmAction {
    pub fn only_reads(&self) -> bool {
        matches!(self, Self::List(_))
    }

    /// Whether more words are needed, whatever the time is now.
    pub fn is_unfinished(&self) -> bool {
        match self {
            Self::Set(draft) => draft.lacks_words() || !draft.when.has_a_time(),
            Self::Move(_, when) => *when == When::default(),
            _ => false,
        }
    }

    pub fn choice_mut(&mut self) -> Option<&mut AlarmChoice> {
        match self {
            Self::List(choice)
            | Self::Cancel(choice)
            | Self::Skip(choice)
            | Self::Resume(choice)
            | Self::Move(choice, _)
            | Self::Shift(choice, _) => Some(choice),
            _ => None,
        }
    }

    /// The command that it would repeat.
    pub fn command(&self) -> Option<&Plan> {
        if let Self::Set(Draft { purpose: Purpose::Run(plan), .. }) = self { Some(plan) } else { None }
    }

    /// The entities by which it picks the repeating commands to change, if it changes any.
    pub(super) fn changed_commands(&self) -> Option<&[EntityId]> {
        let (Self::Cancel(choice)
        | Self::Skip(choice)
        | Self::Resume(choice)
        | Self::Move(choice, _)
        | Self::Shift(choice, _)) = self
        else {
            return None;
        };
        (choice.kind == AlarmKind::Command).then_some(&choice.entities)
    }

    /// A command is checked again each time that it is due.
    pub(super) fn check(&self, home: &Home, policy: &Policy) -> Result<(), Rejection> {
        let (when, snooze) = match self {
            Self::Set(Draft { when, .. }) | Self::Move(_, when) => (Some(when), None),
            Self::Snooze(length) => (None, *length),
            Self::MoreTime(length) => (None, Some(*length)),
            _ => (None, None),
        };
        if when.and_then(|when| when.delay).or(snooze).is_some_and(|wait| wait.is_zero() || wait > LONGEST_DELAY) {
            return Err(Rejection::BadTime);
        }
        if matches!(when.and_then(|when| when.repeat), Some(Repeat::Minutes(..SHORTEST_REPEAT_MINUTES))) {
            return Err(Rejection::Because("I can't repeat anything more often than every 5 minutes."));
        }
        let Self::Set(Draft { purpose, when, .. }) = self else { return Ok(()) };
        let plan = match purpose {
            Purpose::Run(plan) => plan,
            Purpose::Wake { name: one, music: other } | Purpose::Remind { words: one, person: other } => {
                let is_short = one.iter().chain(other).all(|text| text.chars().count() <= MOST_CHARS);
                return is_short
                    .then_some(())
                    .ok_or(Rejection::Because("That is too long. Keep it under 200 letters."));
            }
        };
        let cannot_wait = |action: &Action| matches!(action, Action::Alarm(_) | Action::HandOver(_));
        if plan.steps.is_empty()
            || when.repeat.is_none()
            || when.delay.is_some()
            || plan.steps.iter().any(|step| cannot_wait(&step.action))
        {
            return Err(Rejection::Because("I can't repeat that."));
        }
        match plan.clone().check(home, policy)? {
            Checked::Ready(_) => Ok(()),
            Checked::NeedsYes(_) => Err(Rejection::Because("That needs a yes each time, so I can't repeat it.")),
        }
    }
}

impl Draft {
    fn lacks_words(&self) -> bool {
        matches!(self.purpose, Purpose::Remind { words: None, .. })
    }
}

impl AlarmOutcome {
    pub(super) fn ending(&self) -> Ending {
        match &self.result {
            AlarmResult::Changed { deed: Deed::Set | Deed::SetForToday, .. } => Ending::Scheduled,
            AlarmResult::Changed { .. } | AlarmResult::TimersStopped(_) => Ending::Done,
            AlarmResult::Listed(..) | AlarmResult::NothingRings => Ending::Answered,
            AlarmResult::Asks(..) | AlarmResult::Which(..) => Ending::Clarify,
            AlarmResult::NoSuch(_) | AlarmResult::Full(_) => Ending::Failed,
        }
    }

    pub fn is_a_question(&self) -> bool {
        self.ending() == Ending::Clarify
    }

    pub(super) fn undo(&self) -> Option<AlarmAction> {
        let AlarmResult::Changed { before, after, .. } = &self.result else { return None };
        Some(AlarmAction::Restore(after.iter().map(|alarm| alarm.id).collect(), before.clone()))
    }
}
