//! A microWakeWord model, and the strict rule by which it wakes when nothing checks it.

use std::{collections::VecDeque, time::Duration};

use serde::Deserialize;

use super::{
    Sensitivity,
    phrases::{Phrase, are_usable_spellings},
};
use crate::{
    error::{Error, Result},
    listen::{
        duration,
        features::{BANDS, STEP},
        tflite::{Model, Unusable},
    },
};

const MAX_WINDOW: usize = 100;
/// Detection in the middle of a command throws the command away, and "the lights on" is not far from "alexa".
const BEYOND_DOUBT: f32 = 0.98;

/// The JSON file that comes with a model.
#[derive(Default, Deserialize)]
struct Manifest {
    micro: Tuning,
    wake_word: Option<String>,
    /// The bridge's own addition: how Whisper may write the word.
    spellings: Option<Vec<String>>,
}

#[derive(Deserialize)]
#[serde(default)]
struct Tuning {
    probability_cutoff: f32,
    sliding_window_size: usize,
    feature_step_size: u32,
}

impl Default for Tuning {
    fn default() -> Self {
        Self { probability_cutoff: 0.9, sliding_window_size: 5, feature_step_size: 10 }
    }
}

impl Manifest {
    fn parse(json: Option<&[u8]>) -> std::result::Result<Self, String> {
        let manifest = json.map_or_else(|| Ok(Self::default()), serde_json::from_slice);
        let manifest = manifest.map_err(|cause| cause.to_string())?;
        let tuning = &manifest.micro;
        if !(0.0..1.0).contains(&tuning.probability_cutoff) {
            Err("probability_cutoff must be from 0 to under 1".into())
        } else if !(1..=MAX_WINDOW).contains(&tuning.sliding_window_size) {
            Err(format!("sliding_window_size must be from 1 to {MAX_WINDOW}"))
        } else if tuning.feature_step_size != 10 {
            Err("feature_step_size must be 10".into())
        } else if manifest.spellings.as_deref().is_some_and(|spellings| !are_usable_spellings(spellings)) {
            Err("spellings must list up to 64 phrases, each of up to 40 characters and with a letter in it".into())
        } else {
            Ok(manifest)
        }
    }
}

/// A word that only resembles the wake word scores high for a moment, where the word itself, even badly heard, stays
/// high. So beside the cutoff over the makers' window, there is a laxer one over twice that.
pub(super) struct MicroWakeWord {
    model: Model,
    sure: f32,
    sure_if_eager: f32,
    sustained: f32,
    window: usize,
    /// Features that wait for the model's next run.
    rows: Vec<f32>,
    /// The newest first.
    scores: VecDeque<f32>,
}

impl MicroWakeWord {
    /// With the phrase to check it by, if its JSON file gives one.
    pub(super) fn new(
        word: &str,
        sensitivity: Sensitivity,
        tflite: &[u8],
        json: Option<&[u8]>,
    ) -> Result<(Self, Option<Phrase>)> {
        let model = Model::load(tflite).and_then(|model| match model.input_len() % BANDS {
            0 => Ok(model),
            _ => Err(Unusable::Form),
        });
        let model = model.map_err(|why| {
            let why = match why {
                Unusable::Form => "is damaged, or is not a microWakeWord model".into(),
                Unusable::Operator(code) => format!("needs TensorFlow Lite operator {code}, which is not supported"),
            };
            let help = "use a streaming, quantised microWakeWord 2 model, or a built-in word such as okay_nabu";
            Error::new(format!("the wake word {word} {why}"), help)
        })?;
        let Manifest { micro: tuning, wake_word, spellings } = Manifest::parse(json).map_err(|why| {
            let help = "correct it, or remove it to use the usual thresholds";
            Error::new(format!("the .json file of the wake word {word} is wrong: {why}"), help)
        })?;
        let micro = Self {
            model,
            sure: sensitivity.cutoff(tuning.probability_cutoff),
            sure_if_eager: sensitivity.cutoff(tuning.probability_cutoff.powf(2.0 / 3.0)),
            sustained: sensitivity.cutoff(tuning.probability_cutoff.powi(2)),
            window: tuning.sliding_window_size,
            rows: Vec::new(),
            scores: VecDeque::new(),
        };
        Ok((micro, Phrase::of(wake_word.as_deref(), spellings, sensitivity)))
    }

    pub(super) fn with_stricter_cutoff(self) -> Self {
        Self { sure: self.sure_if_eager, ..self }
    }

    pub(super) fn run_lasts(&self) -> Duration {
        duration(self.model.input_len() / BANDS * STEP)
    }

    /// The log-odds that the word has just ended, if these features completed the input of a run.
    pub(super) fn push(&mut self, features: &[f32; BANDS]) -> Option<f32> {
        self.rows.extend(features);
        if self.rows.len() < self.model.input_len() {
            return None;
        }
        self.scores.truncate(2 * self.window - 1);
        self.scores.push_front(self.model.run(&self.rows));
        self.rows.clear();
        // The first few runs score an empty memory, and not the sound.
        (self.scores.len() >= self.window).then(|| self.model.log_odds())
    }

    /// The score, and how long ago the scores rose.
    pub(super) fn strict_detection(&self, mid_command: bool) -> Option<(f32, Duration)> {
        let mean_above = |runs: usize, cutoff: f32| {
            let mean = self.scores.iter().take(runs).sum::<f32>() / runs as f32;
            (self.scores.len() >= runs && mean > cutoff).then_some(mean)
        };
        let score = match mid_command {
            true => mean_above(self.window, self.sure.max(BEYOND_DOUBT)),
            false => mean_above(self.window, self.sure).or_else(|| mean_above(2 * self.window, self.sustained)),
        }?;
        let runs = self.scores.iter().rposition(|&one| one >= score / 2.0).unwrap_or(0) + 1;
        Some((score, self.run_lasts() * runs as u32))
    }

    pub(super) fn score(&self) -> f32 {
        self.scores.front().copied().unwrap_or(0.0)
    }

    pub(super) fn forget(&mut self) {
        self.model.reset();
        self.rows.clear();
        self.scores.clear();
    }
}
