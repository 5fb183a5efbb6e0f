//! What the commands that take turns share: putting an assistant together, and printing a turn.

use std::{
    io::IsTerminal,
    path::{Path, PathBuf},
};

use super::Flags;
use crate::{
    assistant::Assistant,
    claude::Claude,
    config::Config,
    device::apps::Desktop,
    error::Result,
    execute::Executor,
    hass::{Client, Voice},
    home::Privacy,
    room::LOCAL_ROOM,
    store::Store,
    turn::{Context, Events, Record},
    understand::Understander,
};

/// Fails only on bad settings; Home Assistant may be away.
pub(super) fn assemble(config: &Config, flags: &Flags, events: &Events) -> Result<(Assistant, Context)> {
    let context = Context { conversation: "local".into(), dry_run: flags.dry_run, ..config.room.context() };
    let hass = Client::start(&config.home_assistant, config.data_dir().ok())?;
    let assistant = assistant(config, hass, config.data_dir(), events)?;
    if let Some(desktop) = Desktop::find(&config.apps)? {
        assistant.executor().offer_own(desktop, LOCAL_ROOM, context.area.clone());
    }
    Ok((assistant, context))
}

pub(super) fn assistant(
    config: &Config,
    hass: Client,
    data_dir: Result<PathBuf>,
    events: &Events,
) -> Result<Assistant> {
    let store = Store::with(data_dir, config.history, events.clone());
    let claude = Claude::new(&config.claude, &config.understand.language.0, store.clone(), events.clone())?;
    let understander = Understander::new(
        hass.clone(),
        &config.understand,
        config.patterns.clone(),
        claude,
        store.clone(),
        events.clone(),
    );
    let executor = Executor::new(hass.clone(), store, events.clone(), Voice::new(hass, config.speech.clone()));
    Ok(Assistant::new(understander, config.safety.clone(), executor))
}

/// For commands that can do nothing without Home Assistant.
pub(super) async fn connect(config: &Config, flags: &Flags) -> Result<(Assistant, Context)> {
    let (assistant, context) = assemble(config, flags, &Events::default())?;
    assistant.hass().ready().await?;
    assistant.keep_house().await;
    Ok((assistant, context))
}

/// With the words that were heard, which the speaker did not type.
pub(super) fn print_heard(record: &Record, json: bool) {
    if !json && !record.text.is_empty() {
        super::print(format_args!("> {}", record.text));
    }
    print(record, json);
}

/// For `run`, whose output a service manager or a container keeps as a log that no erase can reach.
pub(super) fn print_served(record: &Record, json: bool, privacy: Privacy) {
    let in_container = || ["/.dockerenv", "/run/.containerenv"].iter().any(|file| Path::new(file).exists());
    let watched = || privacy == Privacy::Standard && std::io::stdout().is_terminal() && !in_container();
    if json || privacy == Privacy::Minimal || watched() {
        return print_heard(record, json);
    }
    let services: String = record.calls.iter().map(|call| format!(" {}", call.service)).collect();
    let (outcome, took) = (serde_json::json!(record.outcome), record.timings_ms.total.as_millis());
    super::print(format_args!("turn {}: {} in {took} ms{services}", record.id, outcome.as_str().unwrap_or_default()));
}

pub(super) fn print(record: &Record, json: bool) {
    match serde_json::to_string(record) {
        Ok(line) if json => super::print(line),
        _ => record.tree.iter().chain([&record.reply]).for_each(super::print),
    }
}
