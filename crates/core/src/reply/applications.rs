//! Words about desktop applications. "Open" and "closed" are said only of what was seen.

use crate::plan::{AppSeen, AppStep, AppVerb};

pub(super) fn report(step: &AppStep, seen: AppSeen) -> String {
    let name = &step.name;
    match (step.verb, seen) {
        (_, AppSeen::Opened) => say!("application.opened", name),
        (_, AppSeen::Started) => say!("application.started", name),
        (_, AppSeen::Closed) => say!("application.closed", name),
        (AppVerb::Check, AppSeen::Running) => say!("application.yes_running", name),
        (AppVerb::Check, AppSeen::NotRunning) => say!("application.no_not_running", name),
        (_, AppSeen::Running) => say!("application.already_running", name),
        (_, AppSeen::NotRunning) => say!("application.not_running", name),
        (_, AppSeen::Failed) => say!("application.failed", deed = deed(step)),
        (_, AppSeen::Unknown) => say!("application.unknown", name),
    }
}

pub(super) fn deed(step: &AppStep) -> String {
    let name = &step.name;
    match step.verb {
        AppVerb::Open => say!("application.open", name),
        AppVerb::Close => say!("application.close", name),
        AppVerb::Check => say!("application.check", name),
    }
}
