//! Plays sounds one after another. The device is opened for each, so it costs nothing while idle and is never stale.
//! The device's callback must never block, lock or allocate.

use std::{
    collections::VecDeque,
    sync::{
        Arc,
        atomic::{AtomicBool, AtomicU8, AtomicU64, Ordering},
        mpsc,
    },
    thread,
    time::{Duration, Instant},
};

use cpal::{
    ErrorKind, FromSample, OutputCallbackInfo, SizedSample, Stream,
    traits::{DeviceTrait, StreamTrait},
};
use rtrb::{Consumer, Producer, RingBuffer};
use tokio::sync::{oneshot, watch};

use super::{
    Chime, Parts, Settings, Sound,
    device::{Choice, Role, SPEAKER_PERIOD, Wanted, with_sample_type},
    parts::{self, Next},
};
use crate::error::{Error, Result};

const QUEUE: usize = 4;
/// How much longer than its sound a device may take.
const GRACE: Duration = Duration::from_secs(3);

/// Longer than a sound server takes to refuse a connection.
const HUNG: Duration = Duration::from_secs(60);

/// How soon it is noticed that a sound is no longer wanted.
const POLL: Duration = Duration::from_millis(10);

/// How far the samples are ahead of the callback.
const RING_SECONDS: usize = 3;

const PLAYING: u8 = 0;
const PLAYED: u8 = 1;
const BROKEN: u8 = 2;

/// What the speaker does, for whoever cancels its echo.
pub(crate) enum Playback {
    Starts(Sound),
    /// More of it, which begins this far in. It is told before it is played.
    Continues(Duration, Sound),
    /// This much of it is heard in all.
    Ends(Duration),
}

/// What the device's callback shares with the thread that feeds it.
#[derive(Default)]
struct Progress {
    state: AtomicU8,
    is_unwanted: AtomicBool,
    /// The ring has been given the last sample.
    is_complete: AtomicBool,
    /// How much of the sound the device was given before it was cut short. Zero until then.
    cut_at_microseconds: AtomicU64,
}

struct Request {
    parts: Parts,
    /// How long the sound is so far.
    length: watch::Sender<Duration>,
    done: oneshot::Sender<Result<()>>,
}

#[derive(Clone)]
pub(crate) struct Speaker(mpsc::SyncSender<Request>);

impl Speaker {
    /// `monitor` must not block.
    pub(crate) fn start(settings: &Settings, monitor: impl Fn(Playback) + Send + 'static) -> Result<Self> {
        let (queue, requests) = mpsc::sync_channel::<Request>(QUEUE);
        let name = settings.output.clone();
        super::spawn("the speaker", move || {
            // A sound that nobody waits for any more is too late to be of use.
            for mut request in requests.iter().filter(|request| !request.done.is_closed()) {
                let mut is_cut = false;
                let played = play(name.as_deref(), &mut request, |playback| {
                    is_cut |= matches!(playback, Playback::Ends(_));
                    monitor(playback);
                });
                if !is_cut {
                    monitor(Playback::Ends(*request.length.borrow()));
                }
                let _ = request.done.send(played);
            }
        })?;
        Ok(Self(queue))
    }

    /// Shows whether it works, by playing silence.
    pub(crate) async fn probe(&self) -> Result<()> {
        self.play(Chime::Wake.sound().times(0.0)).await
    }

    /// Returns when the last of the sound has left the speaker. Dropping the future stops the sound.
    pub(crate) async fn play(&self, parts: impl Into<Parts>) -> Result<()> {
        let (parts, began) = (parts.into(), tokio::time::Instant::now());
        let ((length, mut so_far), (done, mut result)) = (watch::channel(parts.first.lasts()), oneshot::channel());
        self.0.try_send(Request { parts, length, done }).map_err(|_| stalled())?;
        loop {
            let deadline = began + *so_far.borrow_and_update() + 2 * GRACE;
            match tokio::time::timeout_at(deadline, &mut result).await {
                Ok(played) => return played.map_err(|_| stalled())?,
                Err(_) if so_far.has_changed().unwrap_or(true) => {}
                Err(_) => return Err(stalled()),
            }
        }
    }
}

fn stalled() -> Error {
    Error::new("the speaker stopped taking sound", "check its cable and the sound server")
}

/// The samples on their way to the callback, at the device's rate.
struct Feed {
    ring: Producer<f32>,
    waiting: VecDeque<f32>,
    rate: u32,
}

impl Feed {
    fn add(&mut self, sound: &Sound) -> Option<()> {
        self.waiting.extend(sound.samples_at(self.rate)?);
        self.top_up();
        Some(())
    }

    fn top_up(&mut self) {
        for sample in self.waiting.drain(..self.ring.slots().min(self.waiting.len())) {
            let _ = self.ring.push(sample);
        }
    }

    fn ahead(&self) -> Duration {
        Duration::from_secs_f64((self.ring.buffer().capacity() - self.ring.slots()) as f64 / f64::from(self.rate))
    }
}

/// An unwanted sound ends after what the device already holds, so that `monitor` can be told exactly where.
fn play(name: Option<&str>, request: &mut Request, mut monitor: impl FnMut(Playback)) -> Result<()> {
    let Request { parts: Parts { first, rest }, length, done } = request;
    let (first, progress) = (parts::in_whole_steps(first.clone()), Arc::new(Progress::default()));
    let mut _busy = crate::tasks::busy("the speaker", first.lasts() + HUNG);
    length.send_replace(first.lasts());
    monitor(Playback::Starts(first.clone()));
    let (_stream, mut feed) = Wanted { role: Role::Speaker, name, rate: first.rate, channel: None }.open(|choice| {
        let rate = choice.config.sample_rate;
        let (ring, samples) = RingBuffer::new(RING_SECONDS * rate as usize);
        let mut feed = Feed { ring, waiting: VecDeque::new(), rate };
        feed.add(&first).ok_or(ErrorKind::UnsupportedConfig)?;
        let stream = with_sample_type!(choice.format, build(choice, samples, progress.clone()))?;
        stream.play()?;
        Ok((stream, feed))
    })?;
    let (mut deadline, mut is_cut) = (Instant::now() + first.lasts() + GRACE, false);
    loop {
        progress.is_unwanted.store(done.is_closed(), Ordering::Relaxed);
        let cut_at = Duration::from_micros(progress.cut_at_microseconds.load(Ordering::Relaxed));
        if !is_cut && !cut_at.is_zero() {
            monitor(Playback::Ends(cut_at));
            (deadline, is_cut) = (deadline.min(Instant::now() + GRACE), true);
        }
        feed.top_up();
        while feed.waiting.is_empty() && !done.is_closed() {
            let piece = match parts::next(rest, first.rate, feed.ahead()) {
                Next::Piece(piece) => piece,
                Next::NothingYet => break,
                Next::End => {
                    progress.is_complete.store(true, Ordering::Release);
                    break;
                }
            };
            feed.add(&piece).ok_or_else(stalled)?;
            _busy = crate::tasks::busy("the speaker", piece.lasts() + HUNG);
            deadline += piece.lasts();
            let begins = *length.borrow();
            length.send_replace(begins + piece.lasts());
            monitor(Playback::Continues(begins, piece));
        }
        match progress.state.load(Ordering::Relaxed) {
            PLAYING if Instant::now() < deadline => thread::park_timeout(POLL),
            PLAYED => return Ok(()),
            _ => return Err(stalled()),
        }
    }
}

fn build<T: SizedSample + FromSample<f32>>(
    choice: &Choice,
    mut samples: Consumer<f32>,
    progress: Arc<Progress>,
) -> std::result::Result<Stream, cpal::Error> {
    let (channels, rate) = (usize::from(choice.config.channels), f64::from(choice.config.sample_rate));
    let (waiter, shared) = (thread::current(), progress.clone());
    let finish = move |how| {
        if shared.state.compare_exchange(PLAYING, how, Ordering::Relaxed, Ordering::Relaxed).is_ok() {
            waiter.unpark();
        }
    };
    // In frames: of the sound, and of silence since the last of those.
    let (fail, mut given, mut silent, mut is_cut) = (finish.clone(), 0_usize, 0_usize, false);
    let on_room = move |data: &mut [T], info: &OutputCallbackInfo| {
        let is_over = is_cut || (progress.is_complete.load(Ordering::Acquire) && samples.is_empty());
        if !is_over && progress.is_unwanted.load(Ordering::Relaxed) {
            is_cut = true;
            progress.cut_at_microseconds.store(((1e6 * given as f64 / rate) as u64).max(1), Ordering::Relaxed);
        }
        // Closing a device drops what it still holds, so silence follows the sound until that has all been played.
        let held = info.timestamp().playback.duration_since(info.timestamp().callback) + SPEAKER_PERIOD;
        if is_over && silent as f64 >= held.as_secs_f64() * rate {
            finish(PLAYED);
        }
        for frame in data.chunks_mut(channels) {
            let sample = if is_cut { None } else { samples.pop().ok() };
            (given, silent) = if sample.is_some() { (given + 1, 0) } else { (given, silent + 1) };
            // Full scale is one more than a 24-bit sample can hold.
            frame.fill(T::from_sample(sample.map_or(0.0, |sample| sample.clamp(-1.0, 0.9999))));
        }
    };
    let on_error = move |error: cpal::Error| {
        if super::is_fatal(&error) {
            fail(BROKEN);
        }
    };
    choice.device.build_output_stream(choice.config, on_room, on_error, Some(GRACE))
}
