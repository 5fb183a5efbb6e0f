//! `doctor`: checks everything that people get wrong, and gives the fix for each. A check is one function in `CHECKS`.
//! One failure never hides the rest, and nothing here changes a device or a setting.

mod board;
mod diagnostics;
mod finding;
pub(super) mod home;
pub(super) mod machine;
pub(super) mod node;
mod openers;
mod running;
pub(super) mod sound;
pub(super) mod voices;

use std::path::PathBuf;

use super::{Flags, block_on, print};
use crate::error::Result;
pub(super) use diagnostics::{Check, Diagnostics, wait};
pub(super) use finding::{Finding, Status};

/// In the order in which they are best mended. Those that need a person come last.
const CHECKS: &[(&str, Check)] = &[
    ("settings", machine::settings),
    ("data_folder", machine::data_folder),
    ("bridge", node::admitted),
    ("address", home::address),
    ("token", home::token),
    ("version", home::version),
    ("exposure", home::exposure),
    ("room", home::room),
    ("speech", home::speech),
    ("sentences", home::sentences),
    ("needs_a_yes", openers::confirmed),
    ("needs_no_yes", openers::unconfirmed),
    ("claude", home::claude),
    ("models", machine::models),
    ("speed", machine::speed),
    ("board", board::overlay),
    ("mixer", board::mixer),
    ("button", board::button),
    ("leds", board::leds),
    ("groups", board::groups),
    ("running_bridge", running::bridge),
    ("speaker", sound::speaker),
    ("microphone", sound::microphone),
    ("wake_word", voices::wake_word),
];

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// Run only these checks
    #[arg(value_name = "CHECK", value_parser = clap::builder::PossibleValuesParser::new(CHECKS.iter().map(|check| check.0)))]
    only: Vec<String>,
    /// A recording of someone saying the wake word; may be repeated, once for each person
    #[arg(long = "voice", value_name = "FILE")]
    recordings: Vec<PathBuf>,
    /// Ask nothing, even at a terminal
    #[arg(long)]
    no_questions: bool,
}

pub(super) fn run(arguments: Arguments, flags: &Flags) -> Result<bool> {
    let mut diagnostics = Diagnostics::open(flags, arguments.no_questions)?;
    diagnostics.recordings = arguments.recordings;
    if let Some(area) = &flags.area {
        diagnostics.set("room.area", area, "")?;
    }
    block_on(async {
        let mut statuses = Vec::new();
        for (name, check) in CHECKS {
            let is_usual = arguments.only.is_empty() && node::applies(name, &diagnostics);
            if is_usual || arguments.only.iter().any(|only| only == name) {
                for finding in findings(*check, &diagnostics) {
                    in_settings_words(finding.clone(), &diagnostics).print(name, flags.json);
                    statuses.push(finding.status);
                }
            }
        }
        let count = |status| statuses.iter().filter(|&&own| own == status).count();
        let (failures, warnings) = (count(Status::Failed), count(Status::Warning));
        if !flags.json {
            print(format!("\n{}, {}.", counted(failures, "failure"), counted(warnings, "warning")));
        }
        Ok(failures == 0)
    })
}

pub(super) fn findings(check: Check, diagnostics: &Diagnostics) -> Vec<Finding> {
    check(diagnostics).unwrap_or_else(|error| vec![error.into()])
}

/// Errors name variables, which are of no use to someone whose settings are in a file.
fn in_settings_words(mut finding: Finding, diagnostics: &Diagnostics) -> Finding {
    for (variable, setting) in
        [("HA_URL", "home_assistant.url"), ("HA_TOKEN", "home_assistant.token"), ("CLAUDE_API_KEY", "claude.api_key")]
    {
        if let Some(fix) = finding.fix.as_mut().filter(|fix| fix.contains(variable))
            && diagnostics.draft.variable(setting).is_none()
        {
            *fix = format!("{}; {} asks for it", fix.replace(variable, setting), diagnostics.command("setup"));
        }
    }
    finding
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
