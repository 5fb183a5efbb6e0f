//! The wake words, whichever engine spots them: the built-in one, another that is handed in, or none.
//! An engine or a check that fails must never leave the room deaf while the built-in engine could listen alone.

mod check;
mod cut;
mod micro;
mod peaks;
mod phrases;
mod quiet;
mod sensitivity;
mod word;

use std::{collections::VecDeque, time::Duration};

use super::{
    RATE, duration,
    features::{BANDS, Features, STEP},
    samples,
};
use check::Checks;
pub use check::{CHECK_DEADLINE, Candidate};
pub(super) use cut::Detection;
use peaks::Peak;
pub use phrases::{are_usable_spellings, mentions_a_wake_word};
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
struct Wake {
    /// Its place among the words.
    word: usize,
    score: f32,
    peak: Peak,
    /// The word may not be over yet.
    may_rise_for: Duration,
}

/// The moment after a wake, in which it becomes clear where its word ends.
pub(super) struct Waking {
    wake: Wake,
    since: Duration,
}

impl Waking {
    pub(super) fn score(&self) -> f32 {
        self.wake.score
    }
}

impl WakeWords {
    pub fn new(words: Vec<WakeWord>) -> Self {
        Self { words, ..Self::default() }
    }

    /// The count of the checks goes on, so that a late answer for an old word confirms no new one.
    pub(super) fn change_to(&mut self, others: Self) {
        self.forget();
        self.words = others.words;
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
        // That silence says nothing of how quiet the room is.
        self.history.clear();
        let (steps, rest) = recording.as_chunks();
        let ending = [rest, &[0.0; RATE]].concat();
        let (mut found, mut waking) = (Vec::new(), None);
        for (step, count) in steps.iter().chain(ending.as_chunks().0).zip(1..) {
            if waking.is_some() {
                waking.take_if(|waking| self.settle(waking, step).is_some());
            } else if let Some(own) = self.push(step, false) {
                found.push((duration(count * STEP), self.words[own.wake.word].name().to_owned()));
                waking = Some(own);
            }
            for candidate in self.candidates() {
                self.checked(candidate.number, check(candidate));
            }
        }
        found
    }

    /// After a wake, the sound goes to [`Self::settle`] instead.
    pub(super) fn push(&mut self, step: &[f32; STEP], mid_command: bool) -> Option<Waking> {
        self.spot(step, mid_command).map(|wake| Waking { wake, since: Duration::ZERO })
    }

    /// The second of sound in which the word lies.
    pub(super) fn sound_of(&self, waking: &Waking) -> Vec<f32> {
        let end = self.history.len().saturating_sub(samples(waking.wake.peak.since_onset));
        self.history.range(end.saturating_sub(RATE)..end).copied().collect()
    }

    pub(super) fn settle(&mut self, Waking { wake, since }: &mut Waking, step: &[f32; STEP]) -> Option<Detection> {
        let features = self.remember(step);
        *since += duration(STEP);
        wake.peak.age(duration(STEP));
        if let Some(Spotted::Sign(sign)) = self.words.get_mut(wake.word)?.push(step, features.as_ref(), false) {
            wake.peak.follow(sign.peak);
        }
        if *since < wake.may_rise_for {
            return None;
        }
        // One saying must never fire twice, nor fire a second word that sounds like it.
        self.forget();
        Some(Detection::new(self.history.make_contiguous(), wake.peak, *since))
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

    fn remember(&mut self, step: &[f32; STEP]) -> Option<[f32; BANDS]> {
        self.history.extend(step);
        self.history.drain(..self.history.len().saturating_sub(samples(HISTORY)));
        self.features.push(step)
    }

    fn spot(&mut self, step: &[f32; STEP], mid_command: bool) -> Option<Wake> {
        if self.words.is_empty() {
            return None;
        }
        let (features, mut wake) = (self.remember(step), self.checks.advance(duration(STEP)));
        for (word, own) in self.words.iter_mut().enumerate() {
            match own.push(step, features.as_ref(), mid_command) {
                Some(Spotted::Word { score, since_onset }) => {
                    let peak = Peak::sudden(since_onset);
                    wake.get_or_insert(Wake { word, score, peak, may_rise_for: Duration::ZERO });
                }
                Some(Spotted::Sign(sign)) => self.checks.note(word, &sign, &self.history),
                None => {}
            }
        }
        wake.inspect(|_| self.checks.drop_all())
    }
}
