//! The wake word, whichever engine spots it: the built-in one, another that is handed in, or none.
//! An engine that fails must never leave the room deaf while the built-in one could listen.

mod micro;
mod sensitivity;

use std::time::Duration;

use super::features::STEP;
use crate::error::Result;
use micro::MicroWakeWord;
pub use sensitivity::Sensitivity;

/// Another engine says only that it has heard the word, which it does about this long after the word's end.
const OTHERS_DELAY: Duration = Duration::from_millis(100);
/// As high as a model's own score goes. Only a button has 1.
const OTHERS_SCORE: f32 = 0.99;

/// An engine that needs I/O to be loaded, and so lives in a higher layer.
pub trait Spotter: Send {
    /// Whether the word has just been said, or `None` once the engine has failed for good.
    fn push(&mut self, sound: &[f32]) -> Option<bool>;
    /// As if it had heard nothing yet. This may be slow.
    fn start_afresh(&mut self) -> Option<()>;
}

pub(super) struct Detection {
    pub(super) score: f32,
    /// How long ago the scores rose, which they do as the word ends.
    pub(super) since_onset: Duration,
}

/// By default there is none, and only a button wakes the room.
#[derive(Default)]
pub struct WakeWord {
    name: Option<String>,
    micro: Option<MicroWakeWord>,
    other: Option<Box<dyn Spotter>>,
}

impl WakeWord {
    pub fn new(word: &str, sensitivity: Sensitivity, tflite: &[u8], json: Option<&[u8]>) -> Result<Self> {
        let micro = MicroWakeWord::new(word, sensitivity, tflite, json)?;
        Ok(Self { name: Some(word.into()), micro: Some(micro), other: None })
    }

    /// For a model that fires on other words at its makers' cutoff.
    pub fn with_stricter_cutoff(self) -> Self {
        Self { micro: self.micro.map(MicroWakeWord::with_stricter_cutoff), ..self }
    }

    /// Listens with `other` for as long as that works.
    pub fn fallback_for(self, name: String, other: impl Spotter + 'static) -> Self {
        Self { name: Some(name), other: Some(Box::new(other)), ..self }
    }

    pub fn name(&self) -> &str {
        self.name.as_deref().unwrap_or("the button")
    }

    /// The times at which it fires in a recording, heard from a fresh start and followed by a second of silence.
    pub fn find_in(&mut self, recording: &[f32]) -> Vec<Duration> {
        self.micro.iter_mut().for_each(MicroWakeWord::start_afresh);
        self.other.take_if(|other| other.start_afresh().is_none());
        let (steps, rest) = recording.as_chunks();
        let ending = [rest, &[0.0; super::RATE]].concat();
        let steps = steps.iter().chain(ending.as_chunks().0).zip(1..);
        steps.filter_map(|(step, count)| self.push(step, false).map(|_| super::duration(count * STEP))).collect()
    }

    pub(super) fn push(&mut self, step: &[f32; STEP], mid_command: bool) -> Option<Detection> {
        match self.ask_other(step) {
            Some(fired) => fired.then_some(Detection { score: OTHERS_SCORE, since_onset: OTHERS_DELAY }),
            None => self.micro.as_mut()?.push(step, mid_command),
        }
    }

    pub(super) fn score(&self) -> f32 {
        self.micro.as_ref().map_or(0.0, MicroWakeWord::score)
    }

    /// Keeps up with the room's noise, and listens for nothing.
    pub(super) fn ignore(&mut self, step: &[f32; STEP]) {
        // Another engine cannot be told to forget, so it hears silence in place of the bridge's own voice.
        if self.ask_other(&[0.0; STEP]).is_none() {
            self.micro.iter_mut().for_each(|micro| micro.ignore(step));
        }
    }

    /// Forgets what has been said, but not the room's noise.
    pub(super) fn forget(&mut self) {
        self.micro.iter_mut().for_each(MicroWakeWord::forget);
    }

    fn ask_other(&mut self, step: &[f32; STEP]) -> Option<bool> {
        let fired = self.other.as_mut()?.push(step);
        self.other.take_if(|_| fired.is_none());
        fired
    }
}
