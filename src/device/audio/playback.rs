//! Plays sounds one after another. The device is opened for each, so it costs nothing while idle and is never stale.
//! The device's callback must never block, lock or allocate.

use std::{
    sync::{
        Arc,
        atomic::{AtomicU8, Ordering},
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

const PLAYING: u8 = 0;
const PLAYED: u8 = 1;
const BROKEN: u8 = 2;

#[derive(Clone)]
pub(crate) struct Speaker(mpsc::SyncSender<(Sound, oneshot::Sender<Result<()>>)>);

impl Speaker {
    pub(crate) fn start(settings: &Settings) -> Result<Self> {
        let (queue, sounds) = mpsc::sync_channel::<(Sound, oneshot::Sender<_>)>(QUEUE);
        let name = settings.output.clone();
        super::spawn("the speaker", move || {
            // A sound that nobody waits for any more is too late to be of use.
            for (sound, done) in sounds.iter().filter(|(_, done)| !done.is_closed()) {
                let _busy = crate::tasks::busy("the speaker", sound.lasts() + HUNG);
                let played = play(name.as_deref(), &sound, || done.is_closed());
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

fn play(name: Option<&str>, sound: &Sound, unwanted: impl Fn() -> bool) -> Result<()> {
    let state = Arc::new(AtomicU8::new(PLAYING));
    let _stream = Wanted { role: Role::Speaker, name, rate: sound.rate, channel: None }.open(|choice| {
        let mut resampler =
            Resampler::new(sound.rate, choice.config.sample_rate).ok_or(ErrorKind::UnsupportedConfig)?;
        let mut samples = Vec::new();
        resampler.push(&sound.samples, &mut samples);
        resampler.finish(&mut samples);
        let stream = with_sample_type!(choice.format, build(choice, samples, state.clone()))?;
        stream.play()?;
        Ok(stream)
    })?;
    let deadline = Instant::now() + sound.lasts() + GRACE;
    loop {
        match state.load(Ordering::Relaxed) {
            PLAYING if unwanted() => return Ok(()),
            PLAYING if Instant::now() < deadline => thread::park_timeout(SPEAKER_PERIOD),
            PLAYED => return Ok(()),
            _ => return Err(stalled()),
        }
    }
}

fn build<T: SizedSample + FromSample<f32>>(
    choice: &Choice,
    samples: Vec<f32>,
    state: Arc<AtomicU8>,
) -> std::result::Result<Stream, cpal::Error> {
    let (channels, rate) = (usize::from(choice.config.channels), f64::from(choice.config.sample_rate));
    let waiter = thread::current();
    let finish = move |how| {
        if state.compare_exchange(PLAYING, how, Ordering::Relaxed, Ordering::Relaxed).is_ok() {
            waiter.unpark();
        }
    };
    let (fail, mut given) = (finish.clone(), 0_usize);
    let on_room = move |data: &mut [T], info: &OutputCallbackInfo| {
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
