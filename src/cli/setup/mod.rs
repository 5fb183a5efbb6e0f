//! `setup`: asks for each setting that a new bridge needs, tries it, and writes the settings file.
//! Nothing is written before the last answer, and the file's other settings and comments stay as they are.

mod devices;
mod mixer;
mod node;
mod questions;
mod save;

use std::{collections::HashMap, path::PathBuf};

use super::{
    Flags, block_on,
    doctor::{self, Diagnostics, Finding, Status},
    models, terminal,
};
use crate::{
    config::{self, Draft},
    error::{Error, Result},
};
use questions::{QUESTIONS, Question};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// Home Assistant's address, as in the browser [default: HA_URL]
    #[arg(long, value_name = "ADDRESS")]
    url: Option<String>,
    /// Make this machine a node of the bridge at this address, such as pi.local
    #[arg(long, value_name = "BRIDGE", num_args = 0..=1, default_missing_value = "", conflicts_with_all = ["url", "claude_key_file"])]
    node: Option<String>,
    /// A file that holds a long-lived access token, or a node's token [default: HA_TOKEN or HA_TOKEN_FILE]
    #[arg(long, value_name = "FILE")]
    token_file: Option<PathBuf>,
    /// A sound device, or part of its name
    #[arg(long, value_name = "NAME")]
    microphone: Option<String>,
    /// A sound device, or part of its name
    #[arg(long, value_name = "NAME")]
    speaker: Option<String>,
    /// A file that holds a Claude API key [default: CLAUDE_API_KEY or CLAUDE_API_KEY_FILE]
    #[arg(long, value_name = "FILE")]
    claude_key_file: Option<PathBuf>,
    /// Ask nothing, even at a terminal
    #[arg(long)]
    no_questions: bool,
    /// Write the settings without trying them, as when preparing another machine's
    #[arg(long)]
    no_checks: bool,
}

pub(super) fn run(arguments: Arguments, flags: &Flags) -> Result<bool> {
    // Read first, as the service's user may not be allowed to.
    let mut given = given(&arguments, flags)?;
    let mut diagnostics = Diagnostics::open(flags, arguments.no_questions)?;
    diagnostics.original.as_ref().map_err(Error::clone)?;
    diagnostics.is_node = arguments.node.is_some() || (diagnostics.is_node && arguments.url.is_none());
    let questions: &[Question] = if diagnostics.is_node { &node::QUESTIONS } else { &QUESTIONS };
    if !flags.dry_run {
        save::check_place(&diagnostics)?;
    }
    block_on(async {
        if diagnostics.attended {
            terminal::say(&format!("This writes {} after the last question.", diagnostics.draft.path.display()));
            terminal::say("Enter takes the answer in brackets. Ctrl-C leaves the settings as they were.");
        }
        for problem in &diagnostics.draft.problems {
            let fix =
                format!("{} It is not used; in the file it becomes a comment marked `broken`", sentence(&problem.help));
            Finding::warning(&problem.what, fix).print("settings", flags.json);
        }
        if diagnostics.is_node {
            node::leave_home_assistant(&mut diagnostics, flags.json)?;
        }
        if !flags.dry_run && !arguments.no_checks {
            doctor::findings(mixer::set_up, &diagnostics).iter().for_each(|finding| finding.print("mixer", flags.json));
        }
        let mut all_well = true;
        for question in questions {
            let given = given.remove(question.setting);
            all_well &= settle(question, given, &mut diagnostics, !arguments.no_checks, flags.json)?;
        }
        if !all_well {
            return Err(Error::new("nothing was written", "mend what failed, or add --no-checks to write it anyway"));
        }
        devices::turn_on(&mut diagnostics)?;
        heading(&diagnostics, "Saving");
        save::write(&diagnostics, flags)?;
        if diagnostics.attended && !flags.dry_run && !arguments.no_checks && !diagnostics.is_node {
            offer_models(&diagnostics)?;
        }
        if flags.dry_run { Ok(true) } else { save::start(&diagnostics, flags.json) }
    })
}

/// For each question's setting, what a flag or else the environment says.
fn given(arguments: &Arguments, flags: &Flags) -> Result<HashMap<&'static str, String>> {
    let environment = Draft::new("".as_ref(), None, config::variables());
    if let Some(problem) = environment.problems.first() {
        return Err(problem.clone());
    }
    let secret = |file: &Option<PathBuf>| file.as_deref().map(config::read_secret).transpose();
    let (token, claude_key) = (secret(&arguments.token_file)?, secret(&arguments.claude_key_file)?);
    let by_flag = |setting| match setting {
        "home_assistant.url" => arguments.url.clone(),
        "node.bridge" => arguments.node.clone().filter(|address| !address.is_empty()),
        "home_assistant.token" | "node.token" => token.clone(),
        "room.area" => flags.area.clone(),
        "audio.input" => arguments.microphone.clone(),
        "audio.output" => arguments.speaker.clone(),
        "claude.api_key" => claude_key.clone(),
        _ => None,
    };
    let settings = QUESTIONS.iter().chain(&node::QUESTIONS).map(|question| question.setting);
    Ok(settings.filter_map(|setting| Some((setting, by_flag(setting).or(environment.variable(setting))?))).collect())
}

/// Asks and tries until the answer works or the person lets it be. Returns whether it may be written.
fn settle(
    question: &Question,
    given: Option<String>,
    diagnostics: &mut Diagnostics,
    tries: bool,
    json: bool,
) -> Result<bool> {
    heading(diagnostics, question.title);
    let (was_given, mut answer) = (given.is_some(), given);
    if was_given && diagnostics.attended {
        terminal::say("Taken from the command line or the environment.");
    }
    loop {
        let before = diagnostics.draft.value(question.setting);
        if diagnostics.attended && answer.is_none() {
            answer = Some((question.ask)(diagnostics, before.as_deref().unwrap_or_default())?);
        }
        // An answer that changes nothing leaves its line alone, so a secret that is in a file of its own stays there.
        let news = answer.take().filter(|answer| was_given || Some(answer) != before.as_ref());
        if let Some(value) = news.or_else(|| before.is_none().then(String::new)) {
            match diagnostics.set(question.setting, &value, question.comment) {
                Err(error) if diagnostics.attended => {
                    Finding::failed(error.what, "type it again").print(question.check, json);
                    continue;
                }
                result => result?,
            }
        }
        if question.needed && !diagnostics.attended && diagnostics.draft.value(question.setting).is_none() {
            let help = match diagnostics.is_node {
                true => "run this at a terminal, or give --node ADDRESS and --token-file",
                false => "run this at a terminal, or give --url and --token-file, or set HA_URL and HA_TOKEN",
            };
            return Err(Error::usage(format!("setup was not given the {}", question.check), help));
        }
        let mut findings: Vec<_> =
            question.tries.iter().filter(|_| tries).flat_map(|check| doctor::findings(*check, diagnostics)).collect();
        for finding in &mut findings {
            // A machine with no sound card still serves typed turns and other rooms.
            if finding.has_failed() && !diagnostics.attended && !question.needed && !was_given {
                finding.status = Status::Warning;
            }
            finding.fix = finding.fix.as_deref().map(for_setup);
            finding.print(question.check, json);
        }
        let works = !findings.iter().any(Finding::has_failed);
        if works || !diagnostics.attended {
            return Ok(works);
        }
        if !terminal::agrees("Try again? No keeps this answer and goes on.")? {
            return Ok(true);
        }
        diagnostics.disconnect();
    }
}

/// The usual advice names the variables that `setup` is there to spare people.
fn for_setup(fix: &str) -> String {
    [(", then set HA_TOKEN", ""), (", then set CLAUDE_API_KEY", ""), ("HA_URL", "this"), ("CLAUDE_API_KEY", "setup")]
        .iter()
        .fold(fix.into(), |fix, (variable, words)| fix.replace(variable, words))
}

fn sentence(help: &str) -> String {
    format!("{help}{}", if help.ends_with('?') { "" } else { "." })
}

fn heading(diagnostics: &Diagnostics, title: &str) {
    if diagnostics.attended {
        terminal::heading(title);
    }
}

/// A failure is no reason to stop, since `run` tries again by itself.
fn offer_models(diagnostics: &Diagnostics) -> Result<()> {
    let findings = || doctor::findings(doctor::machine::models, diagnostics);
    if findings().iter().any(Finding::has_failed)
        && terminal::agrees("Fetch the speech models now (usually about 300 MB)?")?
    {
        let found = tokio::task::block_in_place(|| models::pull(&diagnostics.config));
        let found = found.map_or_else(|error| vec![error.into()], |()| findings());
        found.iter().for_each(|finding| finding.print("models", false));
    }
    Ok(())
}
