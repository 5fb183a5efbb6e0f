//! How long Whisper takes over a short command on this machine, or on the remote one.
//! It hears only made-up sound.

use std::path::Path;
use std::time::{Duration, Instant};

use voice_bridge_whisper::{Clip, Hint, SAMPLE_RATE};

use super::remote::Remote;
use super::{Settings, backend};
use crate::error::{Error, Result};

const TRIES: usize = 5;

/// The time to encode, and what Whisper runs on. This blocks.
pub(crate) fn local(model: &Path, settings: &Settings) -> Result<(Duration, &'static str)> {
    let (mut engine, runs_on) = backend::load(model, settings.threads.usable(), "en")?;
    // The fastest, since the others also measure what else was running.
    let mut fastest = Duration::MAX;
    for _ in 0..TRIES {
        let began = Instant::now();
        engine
            .encode(&Clip::silence(), Hint::Command)
            .and_then(|mut encoded| encoded.no_speech())
            .map_err(backend::failed)?;
        fastest = fastest.min(began.elapsed());
    }
    Ok((fastest, runs_on))
}

/// `None` if no remote engine is set.
pub(crate) async fn remote(settings: &Settings, language: &str) -> Option<Result<Duration>> {
    let address = settings.url.clone()?;
    let failed = Error::new(
        format!("the remote Whisper at {address} gave no transcript, for the reason logged above"),
        "start it, or correct or remove whisper.url",
    );
    // Silence would not be sent.
    let hum: Vec<_> = (0..SAMPLE_RATE).map(|n| 0.1 * (n as f32 / 10.0).sin()).collect();
    let began = Instant::now();
    Some(Remote::new(address, language).transcribe(&hum).await.map(|_| began.elapsed()).map_err(|_| failed))
}
