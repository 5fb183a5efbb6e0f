//! Timers and delayed commands, in words.

use jiff::ZonedDateTime;

use super::{
    phrase::{self, duration, list, summary},
    purpose,
};
use crate::{
    home::Home,
    plan::{Job, Timer, TimerAction, TimerOutcome},
};

const MOST: usize = 4;

pub(super) fn report(outcome: &TimerOutcome, home: &Home, now: &ZonedDateTime) -> String {
    let titles = |timers: &[Timer]| timers.iter().map(title).collect::<Vec<_>>();
    let jobs = |jobs: &[Job]| {
        let when = |job: &Job| match job.due < now.timestamp() {
            true => "as soon as I can".into(),
            false => phrase::when(job.due, now),
        };
        summary(jobs.iter().map(|job| format!("{} {}", purpose(&job.plan, home), when(job))).collect(), MOST)
    };
    match outcome {
        TimerOutcome::Started(timer) => {
            let name = timer.name.as_ref().map(|name| format!("{name} ")).unwrap_or_default();
            format!("{name}timer set for {}", duration(timer.length))
        }
        TimerOutcome::Cancelled(timers) => format!("I cancelled {}", summary(titles(timers), MOST)),
        TimerOutcome::Status(timers) if timers.is_empty() => "There is no such timer running".into(),
        TimerOutcome::Status(timers) | TimerOutcome::Changed(timers) => {
            summary(timers.iter().map(status).collect(), MOST)
        }
        TimerOutcome::NoSuchTimer => "There is no such timer running".into(),
        TimerOutcome::WhichTimer(timers) if timers.len() > MOST => {
            format!("There are {} timers. Which one?", timers.len())
        }
        TimerOutcome::WhichTimer(timers) => format!("Which one: {}?", list(titles(timers), "or")),
        TimerOutcome::Delayed(all) | TimerOutcome::DelayedCancelled(all) if all.is_empty() => {
            "Nothing like that is scheduled".into()
        }
        TimerOutcome::Delayed(all) => format!("I'll {}", jobs(all)),
        TimerOutcome::DelayedCancelled(all) => format!("Cancelled. I won't {}", jobs(all)),
        TimerOutcome::WhichDelayed(all) => format!("I'm due to {}. Which one should I cancel?", jobs(all)),
    }
}

pub(super) fn title(timer: &Timer) -> String {
    match &timer.name {
        Some(name) => format!("the {name} timer"),
        None => format!("the timer for {}", duration(timer.length)),
    }
}

fn status(timer: &Timer) -> String {
    if timer.is_finished() {
        return format!("{} is done", title(timer));
    }
    format!("{} {} {} left", title(timer), if timer.paused { "is paused with" } else { "has" }, duration(timer.left))
}

pub(super) fn deed(action: &TimerAction) -> String {
    match action {
        TimerAction::Start { length, name: Some(name) } => format!("set a {name} timer for {}", duration(*length)),
        TimerAction::Start { length, .. } => format!("set a timer for {}", duration(*length)),
        TimerAction::Cancel(_) => "cancel the timer".into(),
        TimerAction::Pause(_) => "pause the timer".into(),
        TimerAction::Resume(_) => "resume the timer".into(),
        TimerAction::Add(_, more) => format!("add {} to the timer", duration(*more)),
        TimerAction::Subtract(_, less) => format!("take {} off the timer", duration(*less)),
        TimerAction::Status(_) => "say what is left on the timer".into(),
        TimerAction::ListDelayed => "list what is scheduled".into(),
        TimerAction::CancelDelayed { .. } | TimerAction::Withdraw(_) => "cancel what is scheduled".into(),
    }
}
