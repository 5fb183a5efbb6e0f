//! Words about desktop applications. "Open" and "closed" are said only of what was seen.

use crate::plan::{AppSeen, AppStep, AppVerb};

pub(super) fn report(step: &AppStep, seen: AppSeen) -> String {
    let name = &step.name;
    match (step.verb, seen) {
        (_, AppSeen::Opened) => format!("{name} is open."),
        (_, AppSeen::Started) => format!("I started {name}."),
        (_, AppSeen::Closed) => format!("{name} is closed."),
        (AppVerb::Check, AppSeen::Running) => format!("Yes, {name} is running."),
        (AppVerb::Check, AppSeen::NotRunning) => format!("No, {name} is not running."),
        (_, AppSeen::Running) => format!("{name} is already running."),
        (_, AppSeen::NotRunning) => format!("{name} is not running."),
        (_, AppSeen::Failed) => format!("I couldn't {}.", deed(step)),
        (_, AppSeen::Unknown) => format!("The computer that has {name} didn't answer."),
    }
}

pub(super) fn deed(step: &AppStep) -> String {
    let verb = match step.verb {
        AppVerb::Open => "open",
        AppVerb::Close => "close",
        AppVerb::Check => "look for",
    };
    format!("{verb} {}", step.name)
}
