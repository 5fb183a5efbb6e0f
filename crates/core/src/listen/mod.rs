//! Turns a microphone's sound into a wake, pauses, and an utterance.
//! It does no I/O and reads no clock: models arrive as bytes, and time is the count of samples.

mod buffer;
mod chime_filter;
mod endpoint;
mod features;
mod fingerprint;
mod listener;
mod segmenter;
mod speaker;
mod tflite;
mod vad;
mod wake;

use std::time::Duration;

pub use chime_filter::WAKE_NOTES;
pub use endpoint::SILENCES;
#[cfg(any(test, feature = "fixtures"))]
pub use fingerprint::voice;
pub use fingerprint::{Fingerprint, Likeness};
pub use listener::{Echo, Expect, Listener};
pub use segmenter::Segmenter;
pub use vad::{FRAME, Vad, VadModel};
pub use wake::{
    CHECK_DEADLINE, Candidate, Sensitivity, Spotter, WakeWord, WakeWords, are_usable_spellings, mentions_a_wake_word,
};

/// Samples a second, of all sound that passes between modules.
pub const RATE: usize = 16_000;

#[derive(PartialEq)]
pub enum ListenerEvent {
    /// It also comes in the middle of listening, which then starts over. A button has a score of 1.
    Wake {
        score: f32,
    },
    /// The button was pressed while the bridge was answering.
    BargeIn,
    /// The wake that follows was said over a reply.
    WokeOverReply,
    Overheard(Overheard),
    /// From a [`Listener::streaming`]: the pieces that make up the utterance of the next pause or end.
    More {
        first: bool,
        sound: Vec<f32>,
    },
    /// Speech has stopped, perhaps for good. This is the utterance so far.
    Pause(Vec<f32>),
    /// The pause has lasted for one of the [`SILENCES`], all of which are longer than a gap between words.
    Lull(Duration),
    Resumed,
    /// The utterance, if anything was said. After one, nothing is heard until [`Listener::resume`].
    End(Option<Vec<f32>>),
}

/// A few words that someone has said over a reply, with its echo taken out.
#[derive(PartialEq)]
pub struct Overheard {
    pub sound: Vec<f32>,
    /// Since the reply was handed to the speaker.
    pub began: Duration,
    /// Whether it is beyond doubt that none of the words are the reply's own.
    pub is_clear: bool,
}

pub fn duration(samples: usize) -> Duration {
    Duration::from_micros(samples as u64 * 1_000_000 / RATE as u64)
}

pub fn samples(duration: Duration) -> usize {
    (duration.as_micros() * RATE as u128 / 1_000_000) as usize
}
