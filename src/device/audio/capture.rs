//! Keeps a microphone open on a thread of its own, and opens it afresh whenever it fails or falls quiet.
//! The device's callback must never block, lock or allocate.

use std::{
    convert::Infallible,
    sync::{
        Arc,
        atomic::{AtomicBool, AtomicU64, Ordering},
    },
    thread,
    time::{Duration, Instant},
};

use cpal::{
    ErrorKind, FromSample, SizedSample, Stream,
    traits::{DeviceTrait, StreamTrait},
};
use rtrb::{Consumer, Producer, RingBuffer};

use super::{
    RATE, Settings,
    device::{self, Choice, Role, Wanted, with_sample_type},
    health::{CaptureHealth, Progress, StuckSamples},
    resample::Resampler,
};
use crate::error::{Error, Result};

const RING_SECONDS: usize = 4;
/// A device that is gone may report nothing at all. A sound server can take two seconds to start a new stream.
const STALL: Duration = Duration::from_secs(3);
const RETRY: Duration = Duration::from_millis(500);

static DROPPED_MICROSECONDS: AtomicU64 = AtomicU64::new(0);

pub(crate) enum Captured {
    /// Sound has begun to arrive from this device.
    Opened(String),
    Sound(Vec<f32>),
    /// It comes once for each outage, however many attempts fail.
    Lost(Error),
}

/// Captures until `deliver` returns false. It may block for a few seconds before any sound is lost.
pub(crate) fn capture(settings: Settings, deliver: impl FnMut(Captured) -> bool + Send + 'static) -> Result<()> {
    capture_watched(settings, deliver).map(drop)
}

/// The same, for a watchdog.
pub(crate) fn capture_watched(
    settings: Settings,
    mut deliver: impl FnMut(Captured) -> bool + Send + 'static,
) -> Result<CaptureHealth> {
    let health = CaptureHealth::new(Instant::now());
    let own = health.clone();
    super::spawn("the microphone", move || {
        let mut deliver = |captured| deliver(captured).then_some(());
        let _ = supervise(&settings, &own, &mut deliver);
    })?;
    Ok(health)
}

/// How much sound has found its buffer full since the last call.
pub(crate) fn take_dropped() -> Duration {
    Duration::from_micros(DROPPED_MICROSECONDS.swap(0, Ordering::Relaxed))
}

/// One atomic addition, so the device's callback may use it.
pub(super) fn count_dropped(sound: Duration) {
    DROPPED_MICROSECONDS.fetch_add(sound.as_micros() as u64, Ordering::Relaxed);
}

/// Returns only when nobody is listening any more.
fn supervise(
    settings: &Settings,
    health: &CaptureHealth,
    deliver: &mut impl FnMut(Captured) -> Option<()>,
) -> Option<Infallible> {
    let mut reported = false;
    loop {
        let problem = match Microphone::open(settings) {
            Ok(mut microphone) => {
                let mut stuck_samples = StuckSamples::default();
                if let Some(first) = microphone.read() {
                    reported = false;
                    deliver(Captured::Opened(microphone.name.clone()))?;
                    let rest = std::iter::from_fn(|| microphone.read());
                    for sound in
                        std::iter::once(first).chain(rest).take_while(|sound| !stuck_samples.is_dead_after(sound))
                    {
                        health.note(Progress::Sound, Instant::now());
                        deliver(Captured::Sound(sound))?;
                    }
                }
                health.note(Progress::Silent, Instant::now());
                let what = format!("no sound is coming from the microphone {}", microphone.name);
                Error::new(what, "check its cable and the sound server")
            }
            Err(error) => {
                health.note(Progress::Absent, Instant::now());
                error
            }
        };
        if !std::mem::replace(&mut reported, true) {
            deliver(Captured::Lost(problem))?;
        }
        thread::sleep(RETRY);
    }
}

struct Microphone {
    name: String,
    source: Source,
}

enum Source {
    Cpal(Box<CpalStream>),
    #[cfg(target_os = "linux")]
    Pulse(super::pulse::PulseStream),
}

impl Microphone {
    fn open(settings: &Settings) -> Result<Self> {
        let (name, channel) = (settings.input.as_deref(), settings.channel.unwrap_or(0));
        let wanted = Wanted { role: Role::Microphone, name, rate: RATE, channel: settings.channel };
        let start = |choice: &Choice| Self::start(choice, channel);
        // A board's channels must not be mixed: the USB array's first is cleaned up, and its last is its speaker.
        let board = Wanted { channel: Some(channel), ..wanted };
        // A sound server may hold the board, and then offers it as the default.
        let on_board = name.is_none().then(|| board.open_card(&settings.cards, start)).flatten();
        on_board.map_or_else(|| wanted.open(start), Ok)
    }

    fn start(choice: &Choice, channel: u16) -> std::result::Result<Self, cpal::Error> {
        let id = device::id(&choice.device);
        let name = format!("`{id}` ({} Hz, channel {channel})", choice.config.sample_rate);
        #[cfg(target_os = "linux")]
        if let Some(stream) = super::pulse::PulseStream::open(&id, choice.config.channels, channel) {
            return Ok(Self { name, source: Source::Pulse(stream) });
        }
        Ok(Self { name, source: Source::Cpal(CpalStream::open(choice, channel)?.into()) })
    }

    /// The next sound, or `None` when the stream is dead.
    fn read(&mut self) -> Option<Vec<f32>> {
        let deadline = Instant::now() + STALL;
        match &mut self.source {
            Source::Cpal(stream) => stream.read(deadline),
            #[cfg(target_os = "linux")]
            Source::Pulse(stream) => stream.read(deadline),
        }
    }
}

struct CpalStream {
    _stream: Stream,
    ring: Consumer<f32>,
    broken: Arc<AtomicBool>,
    resampler: Resampler,
}

impl CpalStream {
    fn open(choice: &Choice, channel: u16) -> std::result::Result<Self, cpal::Error> {
        let rate = choice.config.sample_rate;
        let resampler = Resampler::new(rate, RATE).ok_or(ErrorKind::UnsupportedConfig)?;
        let (producer, ring) = RingBuffer::new(rate as usize * RING_SECONDS);
        let broken = Arc::new(AtomicBool::new(false));
        let stream = with_sample_type!(choice.format, build(choice, channel.into(), producer, broken.clone()))?;
        stream.play()?;
        Ok(Self { _stream: stream, ring, broken, resampler })
    }

    fn read(&mut self, deadline: Instant) -> Option<Vec<f32>> {
        while self.ring.is_empty() {
            if self.broken.load(Ordering::Relaxed) {
                return None;
            }
            thread::park_timeout(deadline.checked_duration_since(Instant::now())?);
        }
        let chunk = self.ring.read_chunk(self.ring.slots()).ok()?;
        let mut sound = Vec::new();
        <[_; 2]>::from(chunk.as_slices()).into_iter().for_each(|part| self.resampler.push(part, &mut sound));
        chunk.commit_all();
        Some(sound)
    }
}

fn build<T: SizedSample>(
    choice: &Choice,
    channel: usize,
    mut ring: Producer<f32>,
    broken: Arc<AtomicBool>,
) -> std::result::Result<Stream, cpal::Error>
where
    f32: FromSample<T>,
{
    let (channels, rate) = (usize::from(choice.config.channels), choice.config.sample_rate);
    let (reader, same_reader) = (thread::current(), thread::current());
    let on_sound = move |data: &[T], _: &_| {
        fill(&mut ring, data.iter().skip(channel).step_by(channels).map(|&sample| level(sample)), rate);
        reader.unpark();
    };
    // This can be called 100,000 times a second, so it must not log.
    let on_error = move |error: cpal::Error| {
        if super::is_fatal(&error) && !broken.swap(true, Ordering::Relaxed) {
            same_reader.unpark();
        }
    };
    choice.device.build_input_stream(choice.config, on_sound, on_error, Some(STALL))
}

fn fill(ring: &mut Producer<f32>, samples: impl ExactSizeIterator<Item = f32>, rate: u32) {
    let fitting = samples.len().min(ring.slots());
    count_dropped(Duration::from_secs((samples.len() - fitting) as u64) / rate.max(1));
    if let Ok(chunk) = ring.write_chunk_uninit(fitting) {
        chunk.fill_from_iter(samples);
    }
}

fn level<T: SizedSample>(sample: T) -> f32
where
    f32: FromSample<T>,
{
    let level: f32 = sample.to_sample();
    // A 24-bit sample comes in 32, and some drivers leave the spare byte at zero when it is negative.
    super::bounded(if T::FORMAT == cpal::SampleFormat::I24 && level >= 1.0 { level - 2.0 } else { level })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sound_that_finds_the_ring_full_is_counted_once() {
        let (mut ring, heard) = RingBuffer::new(1000);
        fill(&mut ring, std::iter::repeat_n(0.5, 800), 16_000);
        fill(&mut ring, std::iter::repeat_n(0.5, 1800), 16_000);
        assert_eq!((heard.slots(), take_dropped().as_millis(), take_dropped().as_millis()), (1000, 100, 0));
    }

    #[test]
    fn every_format_has_the_same_scale() {
        let [extended, unextended] = [-0x40_0000, 0xC0_0000].map(cpal::I24::new_unchecked);
        assert_eq!(
            [level(-0x4000_i16), level(0x40_u8), level(-0.5_f64), level(extended), level(unextended)],
            [-0.5; 5]
        );
        assert_eq!([f32::NAN, f32::INFINITY].map(level), [0.0, 1.0]);
    }
}
