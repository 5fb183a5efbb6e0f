//! The command line: one file per command. Results go to standard output, and everything else to standard error.

mod app;
mod ask;
mod backup;
mod doctor;
mod eval;
mod hear;
mod hypotheses;
mod manual;
mod models;
mod node;
mod run;
mod second_opinion;
mod sentences;
mod service;
mod setup;
mod terminal;
mod token;
mod transcribe;
mod turns;
mod wake;
mod whisper;

use std::{fmt::Display, path::PathBuf, process::ExitCode};

use clap::{Args, Parser, Subcommand};
use tracing_subscriber::EnvFilter;

use crate::{
    config::{Config, Flag},
    error::{Error, Result},
    output, secrets,
};

#[derive(Parser)]
#[command(version, about)]
struct Cli {
    #[command(flatten)]
    flags: Flags,
    #[command(subcommand)]
    command: Command,
}

#[derive(Args)]
struct Flags {
    /// The settings file [default: ~/.config/voice-bridge/config.toml]
    #[arg(long, global = true, value_name = "FILE")]
    config: Option<PathBuf>,
    /// The room in which the speaker stands
    #[arg(long, global = true, value_name = "NAME")]
    area: Option<String>,
    /// A built-in wake word, or the path of a microWakeWord .tflite file; up to three, with commas between
    #[arg(long, global = true, value_name = "NAME")]
    wake_word: Option<String>,
    /// Say what would be done, and change nothing
    #[arg(long, global = true)]
    dry_run: bool,
    /// Print one line of JSON for each result
    #[arg(long, global = true)]
    json: bool,
}

#[derive(Subcommand)]
enum Command {
    /// Listen for the wake word, and carry out what is said
    Run,
    /// Run as a Home Assistant OS app; its Supervisor starts this
    App(app::Arguments),
    /// Be a microphone, speaker, button and LEDs for another bridge
    Node(node::Arguments),
    /// Ask for the settings that a new bridge needs, try each, and write the settings file
    Setup(setup::Arguments),
    /// Check the settings, Home Assistant, the models and the hardware, and say how to mend each fault
    Doctor(doctor::Arguments),
    /// Take one typed turn; with -, hold a conversation on standard input
    Ask {
        #[arg(required = true, value_name = "TEXT")]
        words: Vec<String>,
        /// Print the request that Claude would get, and neither send nor do anything
        #[arg(long)]
        show_prompt: bool,
    },
    /// Take one turn for each recording, with no wake word needed
    Hear {
        #[arg(required = true, value_name = "FILE")]
        files: Vec<PathBuf>,
    },
    /// Show where the wake word fires in recordings
    Wake {
        #[arg(required = true, value_name = "FILE")]
        files: Vec<PathBuf>,
    },
    /// Print what Whisper hears in recordings
    Transcribe(transcribe::Arguments),
    /// Score sets of labelled sentences, for the bridge and for Assist, on a demo home that it replaces
    Eval(eval::Arguments),
    /// Store Whisper's hypotheses, or replay them; for benches/decide
    #[command(hide = true)]
    Hypotheses(hypotheses::Arguments),
    /// Fetch or list the models
    #[command(subcommand)]
    Models(models::Action),
    /// Save the settings, lessons, alarms, timers, delayed commands and history in one file
    Backup(backup::Arguments),
    /// Bring back what a backup holds
    Restore {
        /// The zip file, or - for standard input
        file: PathBuf,
    },
    /// Print the token for the console and the API
    Token,
    /// Print a shell's completion script
    Completions { shell: clap_complete::Shell },
    /// Print the manual page, in roff
    Man,
}

pub(crate) fn main() -> ExitCode {
    let cli = Cli::try_parse().unwrap_or_else(|error| refuse_arguments(&error));
    start_logging();
    let status = match dispatch(cli) {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        Err(error) => {
            report(&error);
            ExitCode::from(error.exit_status())
        }
    };
    output::flush();
    status
}

/// clap quotes the argument at fault, which may be a token.
fn refuse_arguments(error: &clap::Error) -> ! {
    let text = error.to_string();
    if !error.use_stderr() || secrets::redact(&text) == text {
        error.exit();
    }
    output::log(text.trim_end());
    std::process::exit(error.exit_code())
}

/// Runs the command, which returns whether all of its work succeeded.
fn dispatch(Cli { flags, command }: Cli) -> Result<bool> {
    let overrides = [
        Flag { name: "--area", setting: "room.area", value: flags.area.as_deref() },
        Flag { name: "--wake-word", setting: "wake.word", value: flags.wake_word.as_deref() },
    ];
    let config = || Config::load(flags.config.as_deref(), &overrides);
    if matches!(command, Command::Run | Command::App(_) | Command::Node(_)) {
        output::detach()?;
    }
    match command {
        Command::Completions { shell } => manual::completions(shell),
        Command::Setup(arguments) => setup::run(arguments, &flags),
        Command::Doctor(arguments) => doctor::run(arguments, &flags),
        Command::Backup(arguments) => backup::make(arguments, &flags),
        Command::Restore { file } => backup::restore(&file, &flags),
        Command::Man => manual::man(),
        Command::Token => token::run(&flags, config),
        Command::Run => match config()? {
            config if node::is_meant(&config) => block_on(node::run(Default::default(), config)),
            config => block_on(run::run(config, &flags)),
        },
        Command::App(arguments) => block_on(run::run(app::config(arguments, &flags, &overrides)?, &flags)),
        Command::Node(arguments) => block_on(node::run(arguments, config()?)),
        Command::Ask { words, show_prompt } => block_on(ask::run(&words.join(" "), show_prompt, &config()?, &flags)),
        Command::Hear { files } => block_on(hear::run(&files, &config()?, &flags)),
        Command::Wake { files } => wake::run(&config()?, &files, flags.json),
        Command::Transcribe(arguments) => transcribe::run(&config()?, arguments, flags.json),
        Command::Eval(arguments) => block_on(eval::run(arguments, &config()?, &flags)),
        Command::Hypotheses(arguments) => block_on(hypotheses::run(&arguments, &config()?)),
        Command::Models(action) => models::run(&config()?, &action, flags.json, flags.dry_run),
    }
}

/// Runs an asynchronous command to its end, without waiting for a read of standard input that may never return.
fn block_on(command: impl Future<Output = Result<bool>>) -> Result<bool> {
    // The stack is the main thread's usual size, since a turn may run on either.
    let runtime =
        tokio::runtime::Builder::new_multi_thread().worker_threads(2).thread_stack_size(8 << 20).enable_all().build();
    let runtime = runtime.map_err(|e| Error::new(format!("cannot start threads: {e}"), "raise the process limits"))?;
    let result = runtime.block_on(command);
    runtime.shutdown_background();
    result
}

/// `RUST_LOG` sets the level of our own logs. Libraries stay at warnings, as their traces would show the token.
fn start_logging() {
    let level = std::env::var("RUST_LOG").ok().and_then(|level| level.parse().ok()).unwrap_or(tracing::Level::INFO);
    tracing_subscriber::fmt()
        .with_env_filter(EnvFilter::new(format!("{},voice_bridge={level}", level.min(tracing::Level::WARN))))
        .with_writer(|| output::Log)
        .with_target(false)
        .log_internal_errors(false)
        .init();
    // The usual hook would wait for the reader of standard error, and hide no secret.
    std::panic::set_hook(Box::new(|panic| {
        output::log(&format!("thread '{}' {panic}", std::thread::current().name().unwrap_or_default()));
        // The process may be about to end.
        if std::thread::current().name() == Some("main") {
            output::flush();
        }
    }));
}

fn print(line: impl Display) {
    output::print(&line.to_string());
}

fn report(error: &Error) {
    output::log(&format!("error: {}\n  help: {}", error.what, error.help));
}
