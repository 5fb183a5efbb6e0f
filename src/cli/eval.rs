//! `eval`: scores sets of sentences on a demo home. It keeps its timers in a temporary folder, never the user's.

use std::path::PathBuf;

use indicatif::ProgressBar;

use super::{Flags, turns};
use crate::{
    config::Config,
    error::{Error, Result},
    eval::{self, Bridge, Contender, Set, Stage},
    hass::Client,
    store::Store,
    turn::Events,
};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// A folder with sets at any depth: conversations, home-assistant-datasets, home-assistant-intents or SLURP
    dir: PathBuf,
    /// Score only the bridge
    #[arg(long)]
    no_assist: bool,
    /// Simulate the home in this process, with no Home Assistant and so no Assist
    #[arg(long)]
    offline: bool,
    /// Keep only the sentences that contain this text, or whose file's name or label does
    #[arg(long, value_name = "TEXT")]
    only: Option<String>,
}

/// Misses are a result, not a failure. Only a sentence that could not be scored is one.
pub(super) async fn run(arguments: Arguments, config: &Config, flags: &Flags) -> Result<bool> {
    if flags.dry_run {
        return Err(Error::usage("eval scores what really changes", "leave out --dry-run"));
    }
    let sets = chosen_sets(&arguments)?;
    let data = tempfile::tempdir().map_err(|cause| Error::file("create a folder in", &std::env::temp_dir(), &cause))?;
    let hass = match arguments.offline {
        true => eval::simulator::client()?,
        false => Client::start(&config.home_assistant, None)?,
    };
    let assistant = turns::assistant(config, hass, Ok(data.path().into()), &Events::default())?;
    let mut stage = Stage::open(assistant.hass().clone()).await?;
    let store = Store::new(Ok(data.path().into()));
    store.take_schedule()?;

    let mut contenders = vec![Contender::Bridge(Bridge { assistant, store })];
    contenders.extend((!arguments.no_assist && !arguments.offline).then_some(Contender::Assist));
    let progress = ProgressBar::new((sets.iter().map(Set::sentences).sum::<usize>() * contenders.len()) as u64);
    let mut scores = Vec::new();
    for set in &sets {
        for contender in &contenders {
            let score = eval::score(set, contender, &mut stage, || progress.inc(1)).await?;
            progress.suspend(|| match serde_json::to_string(&score) {
                Ok(line) if flags.json => super::print(line),
                _ => super::print(&score),
            });
            scores.push(score);
        }
    }
    progress.finish_and_clear();
    if !flags.json {
        super::print(eval::table(&scores));
    }
    Ok(scores.iter().all(|score| score.unscored == 0))
}

fn chosen_sets(Arguments { dir, only, .. }: &Arguments) -> Result<Vec<Set>> {
    let mut sets = eval::find(dir)?;
    if let Some(text) = only {
        sets.iter_mut().for_each(|set| set.keep_only(text));
        sets.retain(|set| set.sentences() > 0);
        if sets.is_empty() {
            return Err(Error::usage(format!("no sentence contains {text:?}"), "give --only other text"));
        }
    }
    Ok(sets)
}
