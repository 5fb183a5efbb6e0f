//! Speech to text: Whisper, kept loaded on a thread of its own. An utterance is encoded once and then decoded.
//! Silence and noise never become words, and samples go nowhere but to the user's own engine on the LAN.

mod answer;
pub(crate) mod auto;
mod backend;
mod foreground;
mod foreign;
mod pass;
mod queue;
mod remote;
pub(crate) mod second_opinion;
mod settings;
pub(crate) mod speed;
mod spot;
mod stop;
#[cfg(test)]
mod tests;
mod worker;

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use tokio::{sync::oneshot, time::Instant};
use voice_bridge_whisper::{Bias, Clip, Engine, SAMPLE_RATE};

pub(crate) use foreground::foreground;
pub(crate) use pass::{Pass, Propose};
pub(crate) use remote::only_local;
pub(crate) use second_opinion::SecondOpinion;
pub(crate) use settings::Settings;

use crate::decide::Transcript;
use crate::error::{Error, Result};
use crate::tasks;
use queue::Refusal;
use remote::Remote;
use worker::Worker;

const LONGEST_SECONDS: usize = 30;
/// For a remote engine and the local one together. It leaves the rest of a turn some of its 30 seconds.
const DEADLINE: Duration = Duration::from_secs(20);
/// Work that nobody waits for is abandoned, so only a thread that is stuck takes this long.
const HUNG: Duration = Duration::from_secs(120);

#[derive(Clone)]
pub(crate) struct Transcriber {
    worker: Arc<Worker>,
    second_opinion: Option<SecondOpinion>,
    lane: u64,
    remote: Option<Arc<Remote>>,
}

struct Job {
    samples: Vec<f32>,
    expected: Expected,
    answer: oneshot::Sender<Result<Option<Transcript>>>,
}

enum Expected {
    Command { names: Arc<[String]>, scoring: Option<(Pass, Propose)> },
    YesOrNo,
    Phrase { spellings: Vec<String>, floor: f32 },
    Interjection,
    Timing,
}

impl Transcriber {
    /// Loads a model that `models::Store::whisper` has verified, and warms it up. This blocks.
    /// With a remote engine, the model is loaded only when that first fails.
    pub(crate) fn start(model: &Path, settings: &Settings, language: &str) -> Result<Self> {
        let remote = settings.url.clone().map(|address| Arc::new(Remote::new(address, language)));
        let worker = Worker::start(model, settings.threads.usable(), language, remote.is_none())?;
        Ok(Self { worker: Arc::new(worker), second_opinion: None, lane: 0, remote })
    }

    pub(crate) fn with(self, second_opinion: SecondOpinion) -> Self {
        Self { second_opinion: Some(second_opinion), ..self }
    }

    /// Whether [`Pass::Larger`] would have a larger model.
    pub(crate) async fn has_second_opinion(&self) -> bool {
        self.larger().await.is_some()
    }

    async fn larger(&self) -> Option<&Worker> {
        self.second_opinion.as_ref()?.worker().await
    }

    /// The same Whisper, which serves this copy in turn with the others.
    pub(crate) fn in_own_lane(self) -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(1);
        Self { lane: NEXT.fetch_add(1, Ordering::Relaxed), ..self }
    }

    /// The words in 16 kHz mono `samples`, or `None` if there are none. Where the sound is in doubt,
    /// `names` (the home's devices and areas) are preferred.
    pub(crate) async fn transcribe(&self, samples: Vec<f32>, names: Arc<[String]>) -> Result<Option<Transcript>> {
        self.command(samples, names, None).await
    }

    /// The same with scored hypotheses in place of the preference for `names`, from the local Whisper.
    pub(crate) async fn score(
        &self,
        samples: Vec<f32>,
        names: Arc<[String]>,
        pass: Pass,
        propose: Propose,
    ) -> Result<Option<Transcript>> {
        self.command(samples, names, Some((pass, propose))).await
    }

    async fn command(
        &self,
        samples: Vec<f32>,
        names: Arc<[String]>,
        scoring: Option<(Pass, Propose)>,
    ) -> Result<Option<Transcript>> {
        let deadline = Instant::now() + DEADLINE;
        match self.remotely(&samples).await {
            Some(heard) => Ok(heard),
            None => self.locally(samples, Expected::Command { names, scoring }, deadline).await,
        }
    }

    /// What the local model hears when it is told to expect nothing, and whether that begins with a clear yes.
    pub(crate) async fn answer(&self, samples: Vec<f32>) -> Result<Option<Transcript>> {
        self.locally(samples, Expected::YesOrNo, Instant::now() + DEADLINE).await
    }

    /// A few words over a reply, which may be "stop".
    pub(crate) async fn interjection(&self, samples: Vec<f32>) -> Result<Option<Transcript>> {
        match self.remotely(&samples).await {
            Some(heard) => Ok(heard),
            None => self.locally(samples, Expected::Interjection, Instant::now() + DEADLINE).await,
        }
    }

    /// What the remote engine hears, which is sent no hint. `None` if there is no such engine to be had.
    pub(crate) async fn remotely(&self, samples: &[f32]) -> Option<Option<Transcript>> {
        let remote = self.remote.as_ref().filter(|_| samples.len() <= LONGEST_SECONDS * SAMPLE_RATE)?;
        remote.transcribe(samples).await.ok()
    }

    async fn locally(&self, samples: Vec<f32>, expected: Expected, deadline: Instant) -> Result<Option<Transcript>> {
        if samples.len() > LONGEST_SECONDS * SAMPLE_RATE {
            return Err(Error::new(
                format!("the recording lasts {} seconds", samples.len().div_ceil(SAMPLE_RATE)),
                format!("cut it to one command of at most {LONGEST_SECONDS} seconds"),
            ));
        }
        let stopped = || Error::new("Whisper has stopped", "restart voice-bridge");
        let larger = match expected {
            Expected::Command { scoring: Some((Pass::Larger { .. }, _)), .. } => self.larger().await,
            _ => None,
        };
        let (answer, answered) = oneshot::channel();
        larger.unwrap_or(&self.worker).queue.push(self.lane, Job { samples, expected, answer }).map_err(|refusal| {
            match refusal {
                Refusal::Full => Error::new("too many recordings are waiting for Whisper", "try again in a moment"),
                Refusal::Closed => stopped(),
            }
        })?;
        let answer = tokio::time::timeout_at(deadline, answered).await.map_err(|_| {
            Error::new(
                format!("Whisper did not finish within {} seconds", DEADLINE.as_secs()),
                "set whisper.model to a smaller one, or lower whisper.threads if other programs keep the cores busy",
            )
        })?;
        answer.map_err(|_| stopped())?
    }
}

fn serve(mut engine: Engine, jobs: impl Iterator<Item = Job>) {
    let mut bias = Bias::default();
    for job in jobs.filter(|job| !job.answer.is_closed()) {
        let _busy = tasks::busy("Whisper", HUNG);
        let unwanted = || job.answer.is_closed();
        let heard = match job.expected {
            Expected::YesOrNo => answer::hear(&mut engine, job.samples, &unwanted),
            Expected::Phrase { spellings, floor } => spot::hear(&mut engine, job.samples, &spellings, floor),
            Expected::Interjection => stop::hear(&mut engine, job.samples, &unwanted),
            Expected::Timing => speed::hear_silence(&mut engine).map(|()| None),
            Expected::Command { names, scoring } => match (&Clip::cut(job.samples)[..], scoring) {
                ([clip], Some((pass, propose))) if engine.is_english() || matches!(propose, Propose::Foreign(_)) => {
                    pass::scored(&mut engine, clip, pass, &propose, &unwanted).map(Some)
                }
                (clips, _) => {
                    bias.update(&names, |name| engine.tokenize(name));
                    pass::plain(&mut engine, clips, &bias, &unwanted)
                }
            },
        };
        let _ = job.answer.send(heard.map_err(backend::failed));
    }
}
