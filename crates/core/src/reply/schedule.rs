//! Timers and delayed commands, in words.

use jiff::ZonedDateTime;

use super::{
    phrase::{self, duration, list, summary},
    purpose,
};
use crate::{
    home::Home,
    plan::{Job, Timer, TimerAction, TimerChoice, TimerOutcome},
};

const MOST: usize = 4;

pub(super) fn report(outcome: &TimerOutcome, home: &Home, now: &ZonedDateTime) -> String {
    let titles = |timers: &[Timer]| timers.iter().map(title).collect::<Vec<_>>();
    let jobs = |jobs: &[Job]| {
        let when = |job: &Job| match job.due < now.timestamp() {
            true => say!("timer.overdue"),
            false => phrase::when(job.due, now),
        };
        summary(jobs.iter().map(|job| format!("{} {}", purpose(&job.plan, home), when(job))).collect(), MOST)
    };
    match outcome {
        TimerOutcome::Started(timer) => {
            let name = timer.name.as_ref().map(|name| format!("{name} ")).unwrap_or_default();
            say!("timer.set", name, length = duration(timer.length))
        }
        TimerOutcome::Cancelled(timers) => say!("timer.cancelled", timers = summary(titles(timers), MOST)),
        TimerOutcome::Status(timers) if timers.is_empty() => say!("timer.none"),
        TimerOutcome::Status(timers) | TimerOutcome::Changed(timers) => {
            summary(timers.iter().map(status).collect(), MOST)
        }
        TimerOutcome::NoSuchTimer => say!("timer.none"),
        TimerOutcome::WhichTimer(timers) if timers.len() > MOST => {
            say!("timer.which_of_many", count = timers.len())
        }
        TimerOutcome::WhichTimer(timers) => say!("which.one", choices = list(titles(timers), "or")),
        TimerOutcome::Delayed(all) | TimerOutcome::DelayedCancelled(all) if all.is_empty() => {
            say!("timer.none_scheduled")
        }
        TimerOutcome::Delayed(all) => say!("timer.scheduled", jobs = jobs(all)),
        TimerOutcome::DelayedCancelled(all) => say!("timer.unscheduled", jobs = jobs(all)),
        TimerOutcome::WhichDelayed(all) => say!("timer.which_scheduled", jobs = jobs(all)),
    }
}

pub(super) fn title(timer: &Timer) -> String {
    match &timer.name {
        Some(name) => say!("timer.named", name),
        None => say!("timer.of_length", length = duration(timer.length)),
    }
}

fn chosen(choice: &TimerChoice) -> String {
    match choice {
        TimerChoice { all: true, .. } => say!("timer.every"),
        TimerChoice { name: Some(name), .. } => say!("timer.named", name),
        TimerChoice { length: Some(length), .. } => say!("timer.of_length", length = duration(*length)),
        _ => say!("timer.any"),
    }
}

fn status(timer: &Timer) -> String {
    if timer.is_finished() {
        return say!("timer.done", timer = title(timer));
    }
    let (timer, left, is_paused) = (title(timer), duration(timer.left), timer.paused);
    if is_paused { say!("timer.paused", timer, left) } else { say!("timer.left", timer, left) }
}

pub(super) fn deed(action: &TimerAction) -> String {
    match action {
        TimerAction::Start { length, name: Some(name) } => say!("timer.start_named", name, length = duration(*length)),
        TimerAction::Start { length, .. } => say!("timer.start", length = duration(*length)),
        TimerAction::Cancel(choice) => say!("timer.cancel", timer = chosen(choice)),
        TimerAction::Pause(choice) => say!("timer.pause", timer = chosen(choice)),
        TimerAction::Resume(choice) => say!("timer.resume", timer = chosen(choice)),
        TimerAction::Add(choice, more) => say!("timer.add", length = duration(*more), timer = chosen(choice)),
        TimerAction::Subtract(choice, less) => say!("timer.subtract", length = duration(*less), timer = chosen(choice)),
        TimerAction::Status(choice) => say!("timer.status", timer = chosen(choice)),
        TimerAction::ListDelayed => say!("timer.list_scheduled"),
        TimerAction::CancelDelayed { .. } | TimerAction::Withdraw(_) => say!("timer.cancel_scheduled"),
    }
}
