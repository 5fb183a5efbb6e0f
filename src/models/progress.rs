//! Shows how far a download has come: a bar on a terminal, a line for each quarter in a log.
//! It never writes to standard output, which belongs to the command's result.

use std::io::{IsTerminal, stderr};

use indicatif::{DecimalBytes, ProgressBar, ProgressFinish, ProgressStyle};

/// Smaller files arrive before a person could read a line about them.
const WORTH_LINES: u64 = 10_000_000;

pub(super) enum Progress {
    Bar(ProgressBar),
    Lines { label: String, total: u64, quarters_shown: u64 },
}

impl Progress {
    pub(super) fn new(label: &str, total: u64) -> Self {
        if !stderr().is_terminal() {
            return Self::Lines { label: label.to_owned(), total, quarters_shown: 0 };
        }
        let style = ProgressStyle::with_template("{msg} {wide_bar} {decimal_bytes}/{decimal_total_bytes}, {eta} left");
        let bar = ProgressBar::new(total).with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
        Self::Bar(bar.with_message(label.to_owned()).with_finish(ProgressFinish::AndClear))
    }

    pub(super) fn set(&mut self, done: u64) {
        match self {
            Self::Bar(bar) => bar.set_position(done),
            Self::Lines { label, total, quarters_shown } => {
                if *total >= WORTH_LINES && done * 4 / *total > *quarters_shown {
                    *quarters_shown = done * 4 / *total;
                    announce(&format!("  {label}: {}% of {}", *quarters_shown * 25, DecimalBytes(*total)));
                }
            }
        }
    }
}

pub(super) fn announce(line: &str) {
    crate::output::log(line);
}
