//! One Whisper model on a thread of its own, which is started again if it dies.

use std::path::Path;
use std::sync::{Arc, LazyLock};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use voice_bridge_whisper::{Drafts, Engine};

use super::{backend, queue::Queue, serve};
use crate::error::Result;
use crate::tasks;

const EXIT_WAIT: Duration = Duration::from_secs(10);

/// All models share them, so that the second opinion starts from what the first heard.
static DRAFTS: LazyLock<Drafts> = LazyLock::new(Drafts::default);

/// Waits for the thread when dropped, since whisper.cpp may crash if the process exits while it works.
pub(super) struct Worker {
    pub(super) queue: Arc<Queue>,
    pub(super) thread: Option<JoinHandle<()>>,
}

impl Worker {
    /// Loads the model and warms it up. This blocks.
    pub(super) fn loaded(model: &Path, threads: usize, language: &str) -> Result<Self> {
        Self::start(model, threads, language, true)
    }

    /// Unless it `is_eager`, the model is loaded for the first job.
    pub(super) fn start(model: &Path, threads: usize, language: &str, is_eager: bool) -> Result<Self> {
        let (model, language, queue) = (model.to_owned(), language.to_owned(), Arc::new(Queue::default()));
        let load =
            move || backend::load(&model, threads, &language).map(|(engine, _)| engine.with_drafts(DRAFTS.clone()));
        let (mut engine, jobs) = (is_eager.then(&load).transpose()?, queue.clone());
        let thread = tasks::keep_thread("Whisper", move || {
            // A panic takes the engine with it.
            if engine.is_none() && is_eager && !jobs.is_closed() {
                engine = Some(load()?);
            }
            load_and_serve(engine.take(), &load, &jobs);
            Ok(())
        })?;
        Ok(Self { queue, thread: Some(thread) })
    }
}

fn load_and_serve(mut loaded: Option<Engine>, load: impl Fn() -> Result<Engine>, queue: &Queue) {
    let jobs = || std::iter::from_fn(|| queue.pop());
    for job in jobs() {
        match loaded.take().map_or_else(&load, Ok) {
            Ok(engine) => return serve(engine, std::iter::once(job).chain(jobs())),
            Err(error) => drop(job.answer.send(Err(error))),
        }
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.queue.close();
        let deadline = Instant::now() + EXIT_WAIT;
        while self.thread.as_ref().is_some_and(|thread| !thread.is_finished()) && Instant::now() < deadline {
            std::thread::sleep(Duration::from_millis(1));
        }
    }
}
