//! Spots the wake word with a microWakeWord model.
//! One saying of it must never fire twice.

use std::collections::VecDeque;

use serde::Deserialize;

use super::{Detection, Sensitivity};
use crate::{
    error::{Error, Result},
    listen::{
        duration,
        features::{BANDS, Features, STEP},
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

impl Tuning {
    fn parse(json: Option<&[u8]>) -> std::result::Result<Self, String> {
        let manifest = json.map_or_else(|| Ok(Manifest::default()), serde_json::from_slice);
        let tuning = manifest.map_err(|cause| cause.to_string())?.micro;
        if !(0.0..1.0).contains(&tuning.probability_cutoff) {
            Err("probability_cutoff must be from 0 to under 1".into())
        } else if !(1..=MAX_WINDOW).contains(&tuning.sliding_window_size) {
            Err(format!("sliding_window_size must be from 1 to {MAX_WINDOW}"))
        } else if tuning.feature_step_size != 10 {
            Err("feature_step_size must be 10".into())
        } else {
            Ok(tuning)
        }
    }
}

/// A word that only resembles the wake word scores high for a moment, where the word itself, even badly heard, stays
/// high. So beside the cutoff over the makers' window, there is a laxer one over twice that.
pub(super) struct MicroWakeWord {
    features: Features,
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
    pub(super) fn new(word: &str, sensitivity: Sensitivity, tflite: &[u8], json: Option<&[u8]>) -> Result<Self> {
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
        let tuning = Tuning::parse(json).map_err(|why| {
            let help = "correct it, or remove it to use the usual thresholds";
            Error::new(format!("the .json file of the wake word {word} is wrong: {why}"), help)
        })?;
        Ok(Self {
            features: Features::new(),
            model,
            sure: sensitivity.cutoff(tuning.probability_cutoff),
            sure_if_eager: sensitivity.cutoff(tuning.probability_cutoff.powf(2.0 / 3.0)),
            sustained: sensitivity.cutoff(tuning.probability_cutoff.powi(2)),
            window: tuning.sliding_window_size,
            rows: Vec::new(),
            scores: VecDeque::new(),
        })
    }

    pub(super) fn with_stricter_cutoff(self) -> Self {
        Self { sure: self.sure_if_eager, ..self }
    }

    pub(super) fn start_afresh(&mut self) {
        self.features = Features::new();
        self.forget();
    }

    pub(super) fn push(&mut self, step: &[f32; STEP], mid_command: bool) -> Option<Detection> {
        self.rows.extend(self.features.push(step)?);
        if self.rows.len() < self.model.input_len() {
            return None;
        }
        self.scores.truncate(2 * self.window - 1);
        self.scores.push_front(self.model.run(&self.rows));
        self.rows.clear();
        let mean_above = |runs: usize, cutoff: f32| {
            let mean = self.scores.iter().take(runs).sum::<f32>() / runs as f32;
            (self.scores.len() >= runs && mean > cutoff).then_some(mean)
        };
        let score = match mid_command {
            true => mean_above(self.window, self.sure.max(BEYOND_DOUBT)),
            false => mean_above(self.window, self.sure).or_else(|| mean_above(2 * self.window, self.sustained)),
        }?;
        let runs = self.scores.iter().rposition(|&one| one >= score / 2.0).unwrap_or(0) + 1;
        let since_onset = duration(runs * self.model.input_len() / BANDS * STEP);
        self.forget();
        Some(Detection { score, since_onset })
    }

    pub(super) fn score(&self) -> f32 {
        self.scores.front().copied().unwrap_or(0.0)
    }

    /// Keeps up with the room's noise, and listens for nothing.
    pub(super) fn ignore(&mut self, step: &[f32; STEP]) {
        self.features.push(step);
    }

    /// Forgets what has been said, but not the room's noise.
    pub(super) fn forget(&mut self) {
        self.model.reset();
        self.rows.clear();
        self.scores.clear();
    }
}
