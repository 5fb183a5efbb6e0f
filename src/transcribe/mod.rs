//! Speech to text: Whisper, kept loaded on a thread of its own. An utterance is encoded once and then decoded.
//! Silence and noise never become words, and samples go nowhere but to the user's own engine on the LAN.

pub(crate) mod auto;
mod clip;
mod decode;
mod denoise;
mod engine;
mod hear;
mod names;
mod queue;
mod remote;
mod score;
mod settings;
pub(crate) mod speed;
#[cfg(test)]
mod tests;
mod text;

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::thread::JoinHandle;
use std::time::Duration;

use tokio::sync::oneshot;

pub(crate) use engine::Hint;
pub(crate) use hear::Review;
pub(crate) use remote::only_local;
pub(crate) use score::{Race, Scored, Scorer};
pub(crate) use settings::Settings;

use crate::error::{Error, Result};
use crate::turn::Transcript;
use clip::SAMPLE_RATE;
use engine::Engine;
use names::Names;
use queue::{Queue, Refusal};
use remote::Remote;

const LONGEST_SECONDS: usize = 30;
/// For a remote engine and the local one together. It leaves the rest of a turn some of its 30 seconds.
const DEADLINE: Duration = Duration::from_secs(20);

#[derive(Clone)]
pub(crate) struct Transcriber {
    worker: Arc<Worker>,
    lane: u64,
    remote: Option<Arc<Remote>>,
}

struct Job {
    samples: Vec<f32>,
    names: Arc<[String]>,
    review: Option<Review>,
    answer: oneshot::Sender<Result<Option<Transcript>>>,
}

impl Transcriber {
    /// Loads a model that `models::Store::whisper` has verified, and warms it up. This blocks.
    /// With a remote engine, the model is loaded only when that first fails.
    pub(crate) fn start(model: &Path, settings: &Settings, language: &str) -> Result<Self> {
        let remote = settings.url.clone().map(|address| Arc::new(Remote::new(address, language)));
        let (model, threads, language) = (model.to_owned(), settings.threads.usable(), language.to_owned());
        let load = move || Engine::load(&model, threads, &language);
        let engine = remote.is_none().then(&load).transpose()?;
        let queue = Arc::new(Queue::default());
        // Its own `Worker` closes the queue however the thread ends, so that nobody waits for a dead one.
        let own = Worker { queue: queue.clone(), thread: None };
        let work = move || load_and_serve(engine, load, &own);
        let thread = std::thread::Builder::new().name("whisper".into()).spawn(work);
        let thread =
            thread.map_err(|e| Error::new(format!("cannot start threads: {e}"), "raise the process limits"))?;
        Ok(Self { worker: Arc::new(Worker { queue, thread: Some(thread) }), lane: 0, remote })
    }

    /// The same Whisper, which serves this copy in turn with the others.
    pub(crate) fn in_own_lane(self) -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(1);
        Self { lane: NEXT.fetch_add(1, Ordering::Relaxed), ..self }
    }

    /// The words in 16 kHz mono `samples`, or `None` if there are none. Where the sound is in doubt,
    /// `names` (the home's devices and areas) are preferred.
    pub(crate) async fn transcribe(&self, samples: Vec<f32>, names: Arc<[String]>) -> Result<Option<Transcript>> {
        self.reviewed(samples, names, None).await
    }

    /// In English, `review` takes the place of the preference for `names`.
    pub(crate) async fn reviewed(
        &self,
        samples: Vec<f32>,
        names: Arc<[String]>,
        review: Option<Review>,
    ) -> Result<Option<Transcript>> {
        if samples.len() > LONGEST_SECONDS * SAMPLE_RATE {
            return Err(Error::new(
                format!("the recording lasts {} seconds", samples.len().div_ceil(SAMPLE_RATE)),
                format!("cut it to one command of at most {LONGEST_SECONDS} seconds"),
            ));
        }
        let deadline = tokio::time::Instant::now() + DEADLINE;
        if let Some(remote) = &self.remote
            && let Ok(heard) = remote.transcribe(&samples).await
        {
            return Ok(heard);
        }
        let stopped = || Error::new("Whisper has stopped", "restart voice-bridge");
        let (answer, answered) = oneshot::channel();
        self.worker.queue.push(self.lane, Job { samples, names, review, answer }).map_err(|refusal| match refusal {
            Refusal::Full => Error::new("too many recordings are waiting for Whisper", "try again in a moment"),
            Refusal::Closed => stopped(),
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

fn load_and_serve(mut loaded: Option<Engine>, load: impl Fn() -> Result<Engine>, worker: &Worker) {
    let jobs = || std::iter::from_fn(|| worker.queue.pop());
    for job in jobs() {
        match loaded.take().map_or_else(&load, Ok) {
            Ok(engine) => return serve(engine, std::iter::once(job).chain(jobs())),
            Err(error) => drop(job.answer.send(Err(error))),
        }
    }
}

fn serve(mut engine: Engine, jobs: impl Iterator<Item = Job>) {
    let mut names = Names::default();
    for job in jobs.filter(|job| !job.answer.is_closed()) {
        if job.review.is_none() || !engine.is_english() {
            names.update(&job.names, |name| engine.tokenize(name));
        }
        let heard = hear::utterance(&mut engine, job.samples, &names, job.review.as_ref(), &|| job.answer.is_closed());
        let _ = job.answer.send(heard.map(|text| text.map(|text| Transcript { text })));
    }
}

/// Waits for the thread when dropped, since whisper.cpp may crash if the process exits while it works.
struct Worker {
    queue: Arc<Queue>,
    thread: Option<JoinHandle<()>>,
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.queue.close();
        let _ = self.thread.take().map(JoinHandle::join);
    }
}
