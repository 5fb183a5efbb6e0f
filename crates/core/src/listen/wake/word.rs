//! One wake word, with its engine and, if Whisper can check it, what that check listens for.

use std::time::Duration;

use super::{Sensitivity, check::Sign, micro::MicroWakeWord, peaks::Peaks, phrases::Phrase};
use crate::{
    error::Result,
    listen::features::{BANDS, STEP},
};

/// Another engine says only that it has heard the word, which it does about this long after the word's end.
const OTHERS_DELAY: Duration = Duration::from_millis(100);
/// As high as a model's own score goes. Only a button has 1.
pub(super) const HIGHEST_SCORE: f32 = 0.99;

/// An engine that needs I/O to be loaded, and so lives in a higher layer.
pub trait Spotter: Send {
    /// Whether the word has just been said, or `None` once the engine has failed for good.
    fn push(&mut self, sound: &[f32]) -> Option<bool>;
    /// As if it had heard nothing yet. This may be slow.
    fn start_afresh(&mut self) -> Option<()>;
}

pub struct WakeWord {
    name: String,
    micro: MicroWakeWord,
    /// Without these it has one stage.
    checked: Option<(Phrase, Peaks)>,
    other: Option<Box<dyn Spotter>>,
}

pub(super) enum Spotted<'a> {
    /// By one stage alone.
    Word {
        score: f32,
        since_onset: Duration,
    },
    Sign(Sign<'a>),
}

impl WakeWord {
    pub fn new(word: &str, sensitivity: Sensitivity, tflite: &[u8], json: Option<&[u8]>) -> Result<Self> {
        let (micro, phrase) = MicroWakeWord::new(word, sensitivity, tflite, json)?;
        let checked = phrase.map(|phrase| {
            let peaks = Peaks::new(phrase.eager_cutoff, micro.run_lasts());
            (phrase, peaks)
        });
        Ok(Self { name: word.into(), micro, checked, other: None })
    }

    /// For a model that fires on other words at its makers' cutoff.
    pub fn with_stricter_cutoff(self) -> Self {
        Self { micro: self.micro.with_stricter_cutoff(), ..self }
    }

    /// Listens with `other` for as long as that works.
    pub fn fallback_for(self, name: String, other: impl Spotter + 'static) -> Self {
        Self { name, other: Some(Box::new(other)), ..self }
    }

    pub(super) fn name(&self) -> &str {
        &self.name
    }

    pub(super) fn has_other_engine(&self) -> bool {
        self.other.is_some()
    }

    pub(super) fn push(
        &mut self,
        step: &[f32; STEP],
        features: Option<&[f32; BANDS]>,
        mid_command: bool,
    ) -> Option<Spotted<'_>> {
        if let Some(fired) = self.ask_other(step) {
            return fired.then_some(Spotted::Word { score: HIGHEST_SCORE, since_onset: OTHERS_DELAY });
        }
        let log_odds = self.micro.push(features?)?;
        let strict = self.micro.strict_detection(mid_command);
        let Some((phrase, peaks)) = &mut self.checked else {
            return strict.map(|(score, since_onset)| Spotted::Word { score, since_onset });
        };
        let (peak, is_new) = peaks.push(log_odds)?;
        Some(Spotted::Sign(Sign { phrase, peak, is_new, strict_score: strict.map(|(score, _)| score), mid_command }))
    }

    pub(super) fn score(&self) -> f32 {
        self.micro.score()
    }

    /// Another engine cannot be told to forget, so it hears silence in place of the bridge's own voice.
    pub(super) fn ignore(&mut self) {
        self.ask_other(&[0.0; STEP]);
    }

    pub(super) fn forget(&mut self) {
        self.micro.forget();
        self.checked.iter_mut().for_each(|(_, peaks)| peaks.forget());
    }

    pub(super) fn start_afresh(&mut self) {
        self.forget();
        self.other.take_if(|other| other.start_afresh().is_none());
    }

    fn ask_other(&mut self, step: &[f32; STEP]) -> Option<bool> {
        let fired = self.other.as_mut()?.push(step);
        self.other.take_if(|_| fired.is_none());
        fired
    }
}
