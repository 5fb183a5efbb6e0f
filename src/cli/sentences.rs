//! Gives the assistant its language's sentences to listen for. Without them it still hears, though less well.

use crate::assistant::Assistant;
use crate::config::Config;
use crate::error::Result;
use crate::models::{RETRY_AFTER, Store};
use crate::understand::Language;

/// For a command that ends by itself. This blocks.
pub(super) fn load(config: &Config, assistant: &Assistant) -> Result<()> {
    try_to_load(&Store::new(config.models_dir()?), &config.understand.language, assistant);
    Ok(())
}

/// For `run`, which listens meanwhile.
pub(super) fn load_in_background(config: &Config, assistant: &Assistant) -> Result<()> {
    let (store, language) = (Store::new(config.models_dir()?), config.understand.language.clone());
    let assistant = assistant.clone();
    std::thread::spawn(move || {
        let mut waits = RETRY_AFTER.into_iter();
        while !try_to_load(&store, &language, &assistant)
            && let Some(wait) = waits.next()
        {
            std::thread::sleep(wait);
        }
    });
    Ok(())
}

fn try_to_load(store: &Store, language: &Language, assistant: &Assistant) -> bool {
    let sentences =
        store.sentences(&language.1).and_then(|json| json.map(|json| language.sentences(&json)).transpose());
    let loaded = sentences.map(|sentences| sentences.map(|sentences| assistant.listen_for(sentences)));
    loaded.inspect_err(|error| tracing::warn!("misheard words cannot be mended for now: {error}")).is_ok()
}
