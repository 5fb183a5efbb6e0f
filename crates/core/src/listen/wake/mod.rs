//! The wake words, whichever engine spots them: the built-in one, another that is handed in, or none.
//! An engine or a check that fails must never leave the room deaf while the built-in engine could listen alone.

mod check;
mod cut;
mod micro;
mod peaks;
mod phrases;
mod sensitivity;
mod word;

use std::{collections::VecDeque, time::Duration};

use super::{
    RATE, duration,
    features::{Features, STEP},
    samples,
};
use check::Checks;
pub use check::{CHECK_DEADLINE, Candidate};
pub(super) use cut::Detection;
pub use phrases::are_usable_spellings;
pub use sensitivity::Sensitivity;
use word::Spotted;
pub use word::{Spotter, WakeWord};

/// The sound that is kept: the room before a wake word, and all that may follow it until it is confirmed.
const HISTORY: Duration = Duration::from_secs(7);

/// By default there are none, and only a button wakes the room.
#[derive(Default)]
pub struct WakeWords {
    words: Vec<WakeWord>,
    /// All the built-in engine's models hear the same.
    features: Features,
    history: VecDeque<f32>,
    checks: Checks,
}

/// A word that has been heard, and is in no more doubt.
#[derive(Debug, PartialEq)]
struct Wake {
    /// Its place among the words.
    word: usize,
    score: f32,
    /// How long ago its scores rose, which they do as the word ends.
    since_onset: Duration,
}

impl WakeWords {
    pub fn new(words: Vec<WakeWord>) -> Self {
        Self { words, ..Self::default() }
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.words.iter().map(WakeWord::name)
    }

    /// What it listens for, for the log. The only other engine is Porcupine.
    pub(super) fn description(&self) -> String {
        let engine = |word: &WakeWord| if word.has_other_engine() { " with Porcupine" } else { "" };
        let names: Vec<_> = self.words.iter().map(|word| format!("{}{}", word.name(), engine(word))).collect();
        if names.is_empty() { "the button".into() } else { names.join(" or ") }
    }

    /// When each word fires in a recording, heard from a fresh start with a second of silence on either side.
    /// `check` answers each [`Candidate`], and takes none of the recording's time.
    pub fn find_in(
        &mut self,
        recording: &[f32],
        mut check: impl FnMut(Candidate) -> Option<f32>,
    ) -> Vec<(Duration, String)> {
        *self = Self::new(std::mem::take(&mut self.words));
        self.words.iter_mut().for_each(WakeWord::start_afresh);
        // A model needs some sound before it can fire, which a live one has always had.
        for step in [0.0; RATE].as_chunks().0 {
            self.spot(step, false);
        }
        let (steps, rest) = recording.as_chunks();
        let ending = [rest, &[0.0; RATE]].concat();
        let mut found = Vec::new();
        for (step, count) in steps.iter().chain(ending.as_chunks().0).zip(1..) {
            let wake = self.spot(step, false);
            found.extend(wake.map(|wake| (duration(count * STEP), self.words[wake.word].name().to_owned())));
            for candidate in self.candidates() {
                self.checked(candidate.number, check(candidate));
            }
        }
        found
    }

    pub(super) fn push(&mut self, step: &[f32; STEP], mid_command: bool) -> Option<Detection> {
        let wake = self.spot(step, mid_command)?;
        Some(Detection::new(wake.score, self.history.make_contiguous(), wake.since_onset))
    }

    /// Those that have come up since the last call.
    pub(super) fn candidates(&mut self) -> Vec<Candidate> {
        self.checks.take_candidates()
    }

    /// The wake, if it is one, comes with the next sound.
    pub(super) fn checked(&mut self, number: u64, log_p: Option<f32>) {
        self.checks.answer(number, log_p);
    }

    pub(super) fn score(&self) -> f32 {
        self.words.iter().map(WakeWord::score).fold(0.0, f32::max)
    }

    /// Keeps up with the room's noise, and listens for nothing.
    pub(super) fn ignore(&mut self, step: &[f32; STEP]) {
        self.features.push(step);
        self.words.iter_mut().for_each(WakeWord::ignore);
        self.checks.drop_all();
        self.history.clear();
    }

    /// Forgets what has been said, but not the room's noise.
    pub(super) fn forget(&mut self) {
        self.words.iter_mut().for_each(WakeWord::forget);
        self.checks.drop_all();
    }

    fn spot(&mut self, step: &[f32; STEP], mid_command: bool) -> Option<Wake> {
        if self.words.is_empty() {
            return None;
        }
        self.history.extend(step);
        self.history.drain(..self.history.len().saturating_sub(samples(HISTORY)));
        let (features, mut wake) = (self.features.push(step), self.checks.advance(duration(STEP)));
        for (word, own) in self.words.iter_mut().enumerate() {
            match own.push(step, features.as_ref(), mid_command) {
                Some(Spotted::Word { score, since_onset }) => wake = wake.or(Some(Wake { word, score, since_onset })),
                Some(Spotted::Sign(sign)) => self.checks.note(word, &sign, &self.history),
                None => {}
            }
        }
        // One saying must never fire twice, nor fire a second word that sounds like it.
        wake.inspect(|_| self.forget())
    }
}
