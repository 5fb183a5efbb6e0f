//! `models pull` and `models list`. They need no Home Assistant and no audio device.

use clap::Subcommand;

use super::{print, second_opinion, whisper};
use crate::config::Config;
use crate::error::Result;
use crate::models::{Kind, Listing, State, Store};

#[derive(Subcommand)]
pub(super) enum Action {
    /// Fetch the models that the settings need, and replace any that is damaged
    Pull,
    /// Show every model, and whether it is ready
    List,
}

pub(super) fn run(config: &Config, action: &Action, json: bool, dry_run: bool) -> Result<bool> {
    let store = Store::new(config.models_dir()?);
    let wake_words = config.wake.built_in_words();
    let is_pull = matches!(action, Action::Pull);
    if is_pull && !dry_run {
        pull(config)?;
        second_opinion::pull(config)?;
    }
    let (mut models, larger) = (store.list(whisper::expected(config), &wake_words), second_opinion::expected(config));
    models.iter_mut().for_each(|model| model.selected |= larger.as_ref() == Some(&model.name));
    models.extend(store.list_sentences(&config.understand.language.1));
    for model in models.iter().filter(|model| model.selected || !is_pull) {
        print(if json { serde_json::to_string(model).unwrap_or_default() } else { row(model) });
    }
    Ok(true)
}

/// All that a first start needs.
pub(super) fn pull(config: &Config) -> Result<()> {
    let store = Store::new(config.models_dir()?).repairing();
    // The small ones first, so that a misspelt wake word or a missing pip shows before the long download.
    config.wake.built_in_words().into_iter().try_for_each(|word| store.wake_word(word).map(drop))?;
    store.vad()?;
    store.sentences(&config.understand.language.1)?;
    store.whisper(whisper::choose_afresh(config, &store)?).map(drop)
}

fn row(model: &Listing) -> String {
    let mark = if model.selected { '*' } else { ' ' };
    let kind = match model.kind {
        Kind::Whisper => "Whisper",
        Kind::WakeWord => "wake word",
        Kind::Vad => "end of speech",
        Kind::Sentences => "sentences",
    };
    let state = match model.state {
        State::Ready => "ready",
        State::Missing => "missing",
        State::Damaged => "damaged",
    };
    let licence = model.licence.as_deref().unwrap_or("your own");
    format!("{mark} {:<14} {kind:<14} {state:<8} {licence:<11} {}", model.name, model.path.display())
}
