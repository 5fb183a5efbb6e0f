//! Plays sounds one after another. The device is opened for each, so it costs nothing while idle and is never stale.
//! The device's callback must never block, lock or allocate.

use std::{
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
use tokio::sync::oneshot;

use super::{
    Settings, Sound,
    device::{Choice, Role, SPEAKER_PERIOD, Wanted, with_sample_type},
    resample::Resampler,
};
use crate::error::{Error, Result};

const QUEUE: usize = 4;
/// How much longer than its sound a device may take.
const GRACE: Duration = Duration::from_secs(3);

/// Longer than a sound server takes to refuse a connection.
const HUNG: Duration = Duration::from_secs(60);

/// How soon it is noticed that a sound is no longer wanted.
const POLL: Duration = Duration::from_millis(10);

const PLAYING: u8 = 0;
const PLAYED: u8 = 1;
const BROKEN: u8 = 2;

/// What the speaker does, for whoever cancels its echo.
pub(crate) enum Playback {
    Starts(Sound),
    /// This much of it is heard in all.
    Ends(Duration),
}

/// What the device's callback shares with the thread that waits for it.
#[derive(Default)]
struct Progress {
    state: AtomicU8,
    is_unwanted: AtomicBool,
    /// How much of the sound the device was given before it was cut short. Zero until then.
    cut_at_microseconds: AtomicU64,
}

#[derive(Clone)]
pub(crate) struct Speaker(mpsc::SyncSender<(Sound, oneshot::Sender<Result<()>>)>);

impl Speaker {
    /// `monitor` must not block.
    pub(crate) fn start(settings: &Settings, monitor: impl Fn(Playback) + Send + 'static) -> Result<Self> {
        let (queue, sounds) = mpsc::sync_channel::<(Sound, oneshot::Sender<_>)>(QUEUE);
        let name = settings.output.clone();
        super::spawn("the speaker", move || {
            // A sound that nobody waits for any more is too late to be of use.
            for (sound, done) in sounds.iter().filter(|(_, done)| !done.is_closed()) {
                let _busy = crate::tasks::busy("the speaker", sound.lasts() + HUNG);
                monitor(Playback::Starts(sound.clone()));
                let mut is_cut = false;
                let played = play(
                    name.as_deref(),
                    &sound,
                    || done.is_closed(),
                    |at| {
                        is_cut = true;
                        monitor(Playback::Ends(at));
                    },
                );
                if !is_cut {
                    monitor(Playback::Ends(sound.lasts()));
                }
                let _ = done.send(played);
            }
        })?;
        Ok(Self(queue))
    }

    /// Returns when the last of the sound has left the speaker. Dropping the future stops the sound.
    pub(crate) async fn play(&self, sound: Sound) -> Result<()> {
        let limit = sound.lasts() + 2 * GRACE;
        let (done, result) = oneshot::channel();
        self.0.try_send((sound, done)).map_err(|_| stalled())?;
        tokio::time::timeout(limit, result).await.map_err(|_| stalled())?.map_err(|_| stalled())?
    }
}

fn stalled() -> Error {
    Error::new("the speaker stopped taking sound", "check its cable and the sound server")
}

/// An unwanted sound ends after what the device already holds, so that `on_cut` can be told exactly where.
fn play(name: Option<&str>, sound: &Sound, unwanted: impl Fn() -> bool, on_cut: impl FnOnce(Duration)) -> Result<()> {
    let (progress, mut on_cut) = (Arc::new(Progress::default()), Some(on_cut));
    let _stream = Wanted { role: Role::Speaker, name, rate: sound.rate, channel: None }.open(|choice| {
        let mut resampler =
            Resampler::new(sound.rate, choice.config.sample_rate).ok_or(ErrorKind::UnsupportedConfig)?;
        let mut samples = Vec::new();
        resampler.push(&sound.samples, &mut samples);
        resampler.finish(&mut samples);
        let stream = with_sample_type!(choice.format, build(choice, samples, progress.clone()))?;
        stream.play()?;
        Ok(stream)
    })?;
    let mut deadline = Instant::now() + sound.lasts() + GRACE;
    loop {
        progress.is_unwanted.store(unwanted(), Ordering::Relaxed);
        let cut_at = Duration::from_micros(progress.cut_at_microseconds.load(Ordering::Relaxed));
        if let Some(on_cut) = on_cut.take_if(|_| !cut_at.is_zero()) {
            on_cut(cut_at);
            deadline = deadline.min(Instant::now() + GRACE);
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
    mut samples: Vec<f32>,
    progress: Arc<Progress>,
) -> std::result::Result<Stream, cpal::Error> {
    let (channels, rate) = (usize::from(choice.config.channels), f64::from(choice.config.sample_rate));
    let (waiter, shared) = (thread::current(), progress.clone());
    let finish = move |how| {
        if shared.state.compare_exchange(PLAYING, how, Ordering::Relaxed, Ordering::Relaxed).is_ok() {
            waiter.unpark();
        }
    };
    let (fail, mut given) = (finish.clone(), 0_usize);
    let on_room = move |data: &mut [T], info: &OutputCallbackInfo| {
        if given < samples.len() && progress.is_unwanted.load(Ordering::Relaxed) {
            samples.truncate(given);
            progress.cut_at_microseconds.store(((1e6 * given as f64 / rate) as u64).max(1), Ordering::Relaxed);
        }
        // Closing a device drops what it still holds, so silence follows the sound until that has all been played.
        let held = info.timestamp().playback.duration_since(info.timestamp().callback) + SPEAKER_PERIOD;
        if given.saturating_sub(samples.len()) as f64 >= held.as_secs_f64() * rate {
            finish(PLAYED);
        }
        for frame in data.chunks_mut(channels) {
            // Full scale is one more than a 24-bit sample can hold.
            frame.fill(T::from_sample(samples.get(given).map_or(0.0, |sample| sample.clamp(-1.0, 0.9999))));
            given += 1;
        }
    };
    let on_error = move |error: cpal::Error| {
        if super::is_fatal(&error) {
            fail(BROKEN);
        }
    };
    choice.device.build_output_stream(choice.config, on_room, on_error, Some(GRACE))
}
