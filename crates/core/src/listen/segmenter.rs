//! Finds the pauses and the end of one utterance that another program has woken for. It knows no wake word.

use super::{ListenerEvent, Vad, buffer::UtteranceBuffer, features::STEP};

pub struct Segmenter {
    utterance: UtteranceBuffer,
    vad: Vad,
    /// Less than one step.
    waiting: Vec<f32>,
}

impl Segmenter {
    pub fn new(mut vad: Vad) -> Self {
        vad.reset();
        Self { utterance: UtteranceBuffer::default(), vad, waiting: Vec::new() }
    }

    /// Nothing follows an end.
    pub fn push(&mut self, sound: &[f32]) -> Vec<ListenerEvent> {
        self.waiting.extend(sound);
        let (steps, rest) = self.waiting.as_chunks::<STEP>();
        let mut heard = Vec::new();
        for step in steps {
            heard.extend(self.utterance.push(step, &mut self.vad));
            if matches!(heard.last(), Some(ListenerEvent::End(_))) {
                break;
            }
        }
        self.waiting = rest.into();
        heard
    }

    /// The current pause may last for two seconds.
    pub fn wait_longer(&mut self) {
        self.utterance.wait_longer();
    }
}
