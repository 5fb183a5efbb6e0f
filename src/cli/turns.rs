//! What the commands that take turns share: putting an assistant together, and printing a turn.

use std::path::PathBuf;

use super::Flags;
use crate::{
    assistant::Assistant,
    claude::Claude,
    config::Config,
    error::Result,
    execute::Executor,
    hass::Client,
    store::Store,
    turn::{Context, Event, Events, Record},
    understand::Understander,
};

/// Fails only on bad settings; Home Assistant may be away.
pub(super) fn assemble(config: &Config, flags: &Flags, events: &Events) -> Result<(Assistant, Context)> {
    tokio::spawn(log(events.subscribe()));
    let context =
        Context { area: config.room.area.clone(), conversation: "local".into(), dry_run: flags.dry_run, room: None };
    Ok((assistant(config, config.data_dir(), events)?, context))
}

pub(super) fn assistant(config: &Config, data_dir: Result<PathBuf>, events: &Events) -> Result<Assistant> {
    let hass = Client::start(&config.home_assistant, data_dir.clone().ok())?;
    let store = Store::new(data_dir);
    let claude = Claude::new(&config.claude, &config.understand.language.0, store.clone())?;
    let understander =
        Understander::new(hass.clone(), &config.understand, config.patterns.clone(), claude, store.clone());
    let executor = Executor { hass, store, events: events.clone() };
    Ok(Assistant::new(understander, config.safety.clone(), executor))
}

/// For commands that can do nothing without Home Assistant.
pub(super) async fn connect(config: &Config, flags: &Flags) -> Result<(Assistant, Context)> {
    let (assistant, context) = assemble(config, flags, &Events::default())?;
    assistant.hass().ready().await?;
    Ok((assistant, context))
}

/// With the words that were heard, which the speaker did not type.
pub(super) fn print_heard(record: &Record, json: bool) {
    if !json && !record.text.is_empty() {
        super::print(format_args!("> {}", record.text));
    }
    print(record, json);
}

pub(super) fn print(record: &Record, json: bool) {
    match serde_json::to_string(record) {
        Ok(line) if json => super::print(line),
        _ => record.tree.iter().chain([&record.reply]).for_each(super::print),
    }
}

async fn log(mut events: tokio::sync::broadcast::Receiver<(std::time::Instant, Event)>) {
    loop {
        match events.recv().await {
            Ok((_, Event::WentBack { entity, service })) => {
                tracing::warn!("{entity} went back to how it was after {service}")
            }
            Err(tokio::sync::broadcast::error::RecvError::Closed) => return,
            _ => {}
        }
    }
}
