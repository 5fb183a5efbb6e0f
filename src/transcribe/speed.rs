//! How long Whisper takes over a short command on this machine, or on the remote one.
//! It hears only made-up sound.

use std::io;
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use tokio::sync::oneshot;
use voice_bridge_whisper::{Clip, Engine, Hint, SAMPLE_RATE};

use super::remote::Remote;
use super::{Expected, Job, Settings, Transcriber, backend, queue::Queue};
use crate::error::{Error, Result};

const TRIES: usize = 5;
const OWN_LANE: u64 = u64::MAX;

/// The time to encode, and what Whisper runs on. This blocks.
pub(crate) fn local(model: &Path, settings: &Settings) -> Result<(Duration, &'static str)> {
    let (mut engine, runs_on) = backend::load(model, settings.threads.usable(), "en")?;
    let once = || {
        let began = Instant::now();
        hear_silence(&mut engine).map(|()| began.elapsed()).map_err(backend::failed)
    };
    Ok((fastest(once)?, runs_on))
}

/// The same for the model that a transcriber has loaded already. It does not keep that model alive.
pub(crate) struct Stopwatch(Arc<Queue>);

impl Transcriber {
    pub(crate) fn stopwatch(&self) -> Stopwatch {
        Stopwatch(self.worker.queue.clone())
    }
}

impl Stopwatch {
    /// Each try takes its turn with the rooms' recordings. This blocks.
    pub(crate) fn time(&self) -> Result<Duration> {
        let once = || {
            let (answer, answered) = oneshot::channel();
            let began = Instant::now();
            self.0.push(OWN_LANE, Job { samples: Vec::new(), expected: Expected::Timing, answer }).ok()?;
            Some(answered.blocking_recv().ok()?.map(|_| began.elapsed()))
        };
        fastest(|| once().unwrap_or_else(|| Err(Error::new("Whisper could not be timed", "restart voice-bridge"))))
    }
}

/// What is timed.
pub(super) fn hear_silence(engine: &mut Engine) -> io::Result<()> {
    engine.encode(&Clip::silence(), Hint::Command)?.no_speech().map(drop)
}

/// The other tries also measure what else was running.
fn fastest(mut time: impl FnMut() -> Result<Duration>) -> Result<Duration> {
    (0..TRIES).try_fold(Duration::MAX, |fastest, _| Ok(fastest.min(time()?)))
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
