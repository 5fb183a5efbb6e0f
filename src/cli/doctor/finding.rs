//! What a check found, and how it is printed. Anything that is not well comes with its fix.

use dialoguer::console::{Style, Term, measure_text_width};
use serde::Serialize;

use crate::{cli::print, error::Error, secrets::redact};

const INDENT: usize = 22;

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(in crate::cli) enum Status {
    Ok,
    /// It could not be tried, or there is nothing to try.
    Skipped,
    /// Voice control works, but not as well as it could.
    Warning,
    Failed,
}

#[derive(Debug, Clone, PartialEq)]
pub(in crate::cli) struct Finding {
    pub(in crate::cli) status: Status,
    pub(in crate::cli) message: String,
    pub(in crate::cli) fix: Option<String>,
}

impl Finding {
    pub(in crate::cli) fn ok(message: impl Into<String>) -> Self {
        Self { status: Status::Ok, message: redact(&message.into()), fix: None }
    }

    pub(in crate::cli) fn skipped(message: impl Into<String>) -> Self {
        Self { status: Status::Skipped, ..Self::ok(message) }
    }

    pub(in crate::cli) fn warning(message: impl Into<String>, fix: impl Into<String>) -> Self {
        Self { status: Status::Warning, message: message.into(), fix: Some(redact(&fix.into())) }
    }

    pub(in crate::cli) fn failed(message: impl Into<String>, fix: impl Into<String>) -> Self {
        Self { status: Status::Failed, ..Self::warning(message, fix) }
    }

    pub(in crate::cli) fn has_failed(&self) -> bool {
        self.status == Status::Failed
    }

    pub(in crate::cli) fn print(&self, check: &str, json: bool) {
        if json {
            let Self { status, message, fix } = self;
            return print(serde_json::json!({"check": check, "status": status, "message": message, "fix": fix}));
        }
        let (label, style) = match self.status {
            Status::Ok => ("ok", Style::new().green()),
            Status::Skipped => ("--", Style::new().dim()),
            Status::Warning => ("warn", Style::new().yellow()),
            Status::Failed => ("FAIL", Style::new().red().bold()),
        };
        let columns = Term::stdout().size_checked().map_or(usize::MAX, |(_, columns)| usize::from(columns));
        let wrapped = |text: &str| wrap(text, columns.saturating_sub(INDENT + 1).max(30));
        print(format!("{:<6}{:<16}{}", style.apply_to(label), check.replace('_', " "), wrapped(&self.message)));
        if let Some(fix) = &self.fix {
            print(format!("{:INDENT$}{}", "", wrapped(&format!("fix: {fix}"))));
        }
    }
}

impl From<Error> for Finding {
    fn from(error: Error) -> Self {
        Self::failed(error.what, error.help)
    }
}

/// A command in backticks stays whole, to be copied. Control characters in the home's names never reach the terminal.
fn wrap(text: &str, columns: usize) -> String {
    let mut lines = Vec::<String>::new();
    let (text, mut in_command) = (text.replace(char::is_control, " "), false);
    let is_break = |c: char| {
        in_command ^= c == '`';
        c == ' ' && !in_command
    };
    for word in text.split(is_break).filter(|word| !word.is_empty()) {
        match lines.last_mut() {
            Some(line) if measure_text_width(line) + measure_text_width(word) < columns => line.extend([" ", word]),
            _ => lines.push(word.into()),
        }
    }
    lines.join(&format!("\n{:INDENT$}", ""))
}
