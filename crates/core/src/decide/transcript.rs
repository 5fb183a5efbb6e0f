//! What one pass of a speech recogniser made of an utterance. It holds no sound.

use serde::{Deserialize, Serialize};

// These five are mean log-probabilities of a token.
/// In noise, it takes this for one pass to be enough.
const BEYOND_DOUBT: f32 = -0.15;
/// A larger model seldom changes words this likely.
const CLEAR: f32 = -0.25;
const SURE: f32 = -0.5;
const UNSURE: f32 = -0.95;
/// Words this unlikely are invented, whatever the sound was.
const INVENTED: f32 = -1.5;

const LIKELY_NO_SPEECH: f32 = 0.45;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Hypothesis {
    pub text: String,
    /// `None` from an engine that gives no scores, and for speech in several segments.
    pub log_p: Option<f32>,
    /// It is one of the sentences that hearing proposes for this home.
    pub is_proposed: bool,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Transcript {
    /// The first is the greedy one: the likeliest token at each step, with no sentence in mind.
    pub hypotheses: Vec<Hypothesis>,
    /// If the search ran out of steps, the most that a sentence which it did not reach could score.
    pub unsearched: Option<f32>,
    /// The mean log-probability of the greedy hypothesis's tokens.
    pub confidence: f32,
    /// The probability that nobody spoke. It costs a step, so it is only there if the transcript `is_unsure`.
    pub no_speech: Option<f32>,
    pub is_noisy: bool,
    /// The sound before or after the loudest voice was left out.
    pub is_cut: bool,
    /// It is a larger model's.
    pub is_second_opinion: bool,
    /// From 0 to 1, how much the last word sounded as if more were coming.
    #[serde(default)]
    pub goes_on: f32,
    /// Whether, with nothing to suggest it, "yes" was likelier than all other first words together, and than silence.
    #[serde(skip)]
    pub begins_with_clear_yes: bool,
}

impl Transcript {
    /// The greedy hypothesis.
    pub fn text(&self) -> &str {
        self.hypotheses.first().map_or("", |greedy| &greedy.text)
    }

    pub(super) fn is_clear(&self) -> bool {
        self.confidence > CLEAR && !self.is_noisy
    }

    pub(super) fn is_beyond_doubt(&self) -> bool {
        self.confidence > BEYOND_DOUBT
    }

    pub fn is_sure(&self) -> bool {
        self.confidence > SURE
    }

    pub fn is_unsure(&self) -> bool {
        self.confidence < UNSURE
    }

    /// It takes both signs: clear speech can score high for no speech, and an odd name low for confidence.
    pub fn is_noise(&self) -> bool {
        self.is_unsure() && self.no_speech.is_some_and(|no_speech| no_speech > LIKELY_NO_SPEECH)
    }

    /// Whether the greedy hypothesis is too unlikely to be anyone's words.
    pub fn is_invented(&self) -> bool {
        self.confidence < INVENTED
    }

    /// Whether the greedy hypothesis can be taken for what somebody said.
    pub fn has_words(&self) -> bool {
        !self.hypotheses.is_empty() && !self.is_noise() && !self.is_invented()
    }
}

/// Words with no scores and no alternatives.
impl From<String> for Transcript {
    fn from(text: String) -> Self {
        Self { hypotheses: vec![Hypothesis { text, log_p: None, is_proposed: false }], ..Self::default() }
    }
}
