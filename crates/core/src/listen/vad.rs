//! Tells speech from other sound. The model is handed in, so that the core needs no inference runtime.

use super::{endpoint::Endpointer, speaker::foreground};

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

    /// A recording from its loudest voice's first word to the last, with margins; `None` if nobody speaks in it.
    pub fn speech_in<'a>(&mut self, recording: &'a [f32]) -> Option<&'a [f32]> {
        self.reset();
        let mut endpointer = Endpointer::default();
        let (frames, _) = recording.as_chunks();
        let speech: Vec<_> = frames.chunks(FRAMES_PER_RUN).flat_map(|frames| self.probabilities(frames)).collect();
        let own = foreground(frames, &speech);
        for (at, speech) in speech.into_iter().enumerate() {
            // A recording is one turn, however long its pauses are.
            endpointer.push(if own.contains(&at) { speech } else { 0.0 }, super::duration((at + 1) * FRAME));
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
