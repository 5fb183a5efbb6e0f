//! Tells speech from other sound. The model is handed in, so that the core needs no inference runtime.

use super::endpoint::Endpointer;

/// The samples that a model judges at once.
pub const FRAME: usize = 512;
const FRAMES_PER_RUN: usize = 256;

pub trait VadModel: Send {
    /// How likely each frame is to be speech.
    fn probabilities(&mut self, frames: &[[f32; FRAME]]) -> Vec<f32>;
    /// Forgets all earlier frames.
    fn reset(&mut self);
}

/// A voice activity detector.
pub struct Vad(Box<dyn VadModel>);

impl Vad {
    pub fn new(model: impl VadModel + 'static) -> Self {
        Self(Box::new(model))
    }

    /// A recording from its first word to its last, with margins; `None` if nobody speaks in it.
    pub fn speech_in<'a>(&mut self, recording: &'a [f32]) -> Option<&'a [f32]> {
        self.reset();
        let mut endpointer = Endpointer::default();
        let blocks = recording.as_chunks().0.chunks(FRAMES_PER_RUN);
        for (speech, count) in blocks.flat_map(|frames| self.probabilities(frames)).zip(1..) {
            // A recording is one turn, however long its pauses are.
            endpointer.push(speech, super::duration(count * FRAME));
        }
        endpointer.speech_in(recording)
    }

    pub(super) fn reset(&mut self) {
        self.0.reset();
    }

    pub(super) fn probabilities(&mut self, frames: &[[f32; FRAME]]) -> Vec<f32> {
        self.0.probabilities(frames)
    }
}
