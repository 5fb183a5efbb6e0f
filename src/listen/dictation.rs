//! Finds the pauses and the end of one utterance that another program has woken for. It knows no wake word.

use super::{Heard, Vad, features::STEP, utterance::Utterance};

pub(crate) struct Dictation {
    utterance: Utterance,
    vad: Vad,
    /// Less than one step.
    waiting: Vec<f32>,
}

impl Dictation {
    pub(crate) fn new(mut vad: Vad) -> Self {
        vad.reset();
        Self { utterance: Utterance::default(), vad, waiting: Vec::new() }
    }

    /// Nothing follows an end.
    pub(crate) fn push(&mut self, sound: &[f32]) -> Vec<Heard> {
        self.waiting.extend(sound);
        let (steps, rest) = self.waiting.as_chunks::<STEP>();
        let mut heard = Vec::new();
        for step in steps {
            heard.extend(self.utterance.push(step, &mut self.vad));
            if matches!(heard.last(), Some(Heard::End(_))) {
                break;
            }
        }
        self.waiting = rest.into();
        heard
    }

    /// The words before the current pause cannot be all.
    pub(crate) fn wait_longer(&mut self) {
        self.utterance.wait_longer();
    }
}
