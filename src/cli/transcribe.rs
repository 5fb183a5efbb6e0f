//! `transcribe FILE...`: what Whisper hears in each recording, and how long it takes.
//! It needs no Home Assistant, and one bad file never stops the rest.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

use serde_json::json;

use super::{block_on, print, report};
use crate::config::Config;
use crate::device::audio;
use crate::error::Result;
use crate::models::Store;
use crate::transcribe::Transcriber;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// Recordings of up to 30 seconds
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// A name to listen out for, as the bridge does for the home's; may be repeated
    #[arg(long = "name", value_name = "NAME")]
    names: Vec<String>,
}

pub(super) fn run(config: &Config, arguments: Arguments, json: bool) -> Result<bool> {
    let transcriber = load(config)?;
    let names: Arc<[String]> = arguments.names.into();
    block_on(async {
        let mut all_read = true;
        for path in &arguments.files {
            let file = path.display().to_string();
            let heard = transcribe(&transcriber, path, names.clone()).await;
            all_read &= heard.is_ok();
            match heard {
                Ok((text, ms)) if json => print(json!({"file": file, "text": text, "ms": ms})),
                Ok((text, ms)) => print(format!("{file}: {} ({ms} ms)", text.as_deref().unwrap_or("no speech"))),
                Err(error) if json => print(json!({"file": file, "error": error.to_string()})),
                Err(error) => report(&error),
            }
        }
        Ok(all_read)
    })
}

pub(super) fn load(config: &Config) -> Result<Transcriber> {
    let store = Store::new(config.models_dir()?);
    let model = store.whisper(super::whisper::chosen(config, &store)?)?;
    Transcriber::start(&model, &config.whisper, &config.understand.language.0)
}

/// The words, and the milliseconds from samples to words.
async fn transcribe(transcriber: &Transcriber, path: &Path, names: Arc<[String]>) -> Result<(Option<String>, u64)> {
    let samples = audio::read_file(path)?;
    let started = Instant::now();
    let transcript = transcriber.transcribe(samples, names).await?;
    Ok((transcript.map(|transcript| transcript.text().into()), started.elapsed().as_millis() as u64))
}
