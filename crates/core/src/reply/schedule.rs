//! Timers and delayed commands, in words.

use std::time::Duration;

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
/// Less of a timer than this has not passed, to the ear.
const JUST_SET: Duration = Duration::from_secs(20);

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
        TimerOutcome::Status(timers) if timers.is_empty() => say!("timer.none_at_all"),
        TimerOutcome::Status(timers) | TimerOutcome::Changed(timers) => statuses(timers, home),
        TimerOutcome::Others(timers) => say!("timer.only_others", timers = statuses(timers, home)),
        TimerOutcome::Reset { timers, is_restart } => {
            summary(timers.iter().map(|timer| reset(timer, *is_restart)).collect(), MOST)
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

/// Each with its room, if they are in several.
fn statuses(timers: &[Timer], home: &Home) -> String {
    let are_apart = timers.iter().any(|timer| timer.area != timers[0].area);
    let located = |timer: &Timer| match timer.area.as_ref().filter(|_| are_apart) {
        Some(area) => say!("name.in_room", name = title(timer), room = phrase::area(area, home)),
        None => title(timer),
    };
    summary(timers.iter().map(|timer| status(located(timer), timer)).collect(), MOST)
}

fn status(timer: String, of: &Timer) -> String {
    let left = duration(of.left);
    match (of.is_finished(), of.paused) {
        (true, _) => say!("timer.done", timer),
        (_, true) => say!("timer.paused", timer, left),
        (_, false) => say!("timer.left", timer, left),
    }
}

fn reset(of: &Timer, is_restart: bool) -> String {
    let timer = of.name.as_ref().map_or_else(|| say!("timer.any"), |name| say!("timer.named", name));
    let length = duration(of.length);
    match is_restart {
        true => say!("timer.restarted", timer, length),
        false if of.length.abs_diff(of.left) < JUST_SET => say!("timer.resized", timer, length),
        false => say!("timer.resized_with", timer, length, left = duration(of.left)),
    }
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
        TimerAction::Restart(choice, None) | TimerAction::StartAgain(choice) => {
            say!("timer.restart", timer = chosen(choice))
        }
        TimerAction::Restart(choice, Some(length)) | TimerAction::Resize(choice, length) => {
            say!("timer.resize", timer = chosen(choice), length = duration(*length))
        }
        TimerAction::Rename(choice, name) => say!("timer.rename", timer = chosen(choice), name),
        TimerAction::Status(choice) => say!("timer.status", timer = chosen(choice)),
        TimerAction::ListDelayed => say!("timer.list_scheduled"),
        TimerAction::CancelDelayed { .. } | TimerAction::Withdraw(_) => say!("timer.cancel_scheduled"),
    }
}
