//! The numbers that hypotheses are weighed with. `benches/decide` fits them to stored hypotheses. Where it
//! finds bolder ones for the gain of a few clips, the cautious ones are kept, since its voices are few.
//! All are natural logarithms: of a prior, which is taken off a log-probability, or of the odds that a meaning needs.

use serde::{Deserialize, Serialize};

use super::Stakes;

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Weights {
    /// Against words that mean nothing in this home.
    pub nonsense: f32,
    /// Against words that are understood, but are not a usual way to say it.
    pub unusual: f32,
    /// For each unit of a reading's cost.
    pub near_miss: f32,
    /// For each sound in which a sentence differs from nonsense that it would replace. Whisper favours common
    /// phrases, so "front door" scores well for "fridge door".
    pub changed_sound: f32,
    /// For each sound but the first in which a rival differs from words that make sense.
    pub rival_sound: f32,
    /// Against a command that names nothing, unless it was heard in the usual words. It fits almost any mumble.
    pub unnamed: f32,
    /// In favour of a rival, for each soft sound that noise may have hidden, as the end of "off".
    pub masked_sound: f32,
    /// Against the sound being no sentence at all.
    pub filler: f32,
    /// Against whatever the search did not reach.
    pub unsearched: f32,
    /// Against each pass but the last.
    pub first_pass: f32,
    /// In favour of a meaning that the first pass was sure of, once there is a second opinion.
    pub agreement: f32,
    /// Against words at either end being somebody else's, in a noisy room.
    pub scrap: f32,

    /// The odds to act on a change of each kind.
    pub reversible: f32,
    pub irreversible: f32,
    /// Added to those after the first pass, and again if the sound is noisy.
    pub caution: f32,
    pub caution_in_noise: f32,
    /// By how much a change's best wording must lead that of any other change.
    pub lead: f32,
    /// The odds to ask about a change.
    pub ask: f32,
}

impl Default for Weights {
    fn default() -> Self {
        Self {
            nonsense: 9.0,
            unusual: 3.0,
            near_miss: 2.0,
            changed_sound: 1.0,
            rival_sound: 1.5,
            unnamed: 2.0,
            masked_sound: 1.5,
            filler: 10.0,
            unsearched: 4.0,
            first_pass: 3.0,
            agreement: 1.5,
            scrap: 2.0,
            reversible: 2.0,
            irreversible: 2.25,
            caution: 0.75,
            caution_in_noise: 0.5,
            lead: 1.25,
            ask: -1.0,
        }
    }
}

impl Weights {
    /// Whisper spells other languages far worse, so there its nonsense is likelier to be a command, and its first pass
    /// is trusted less. These were chosen on the tuning part of `benches/languages`.
    pub fn outside_english() -> Self {
        Self {
            nonsense: 12.5,
            unusual: 3.0,
            near_miss: 6.0,
            filler: 14.0,
            unsearched: 0.0,
            // Two passes that write the same strange word are no reason to mend it.
            agreement: 0.0,
            reversible: 1.25,
            irreversible: 1.5,
            caution: 4.0,
            ask: 0.0,
            ..Self::default()
        }
    }

    pub(super) fn threshold(&self, stakes: Stakes, is_noisy: bool, is_first: bool) -> f32 {
        let caution = match (is_first, is_noisy) {
            (false, _) => 0.0,
            (true, false) => self.caution,
            (true, true) => self.caution + self.caution_in_noise,
        };
        match stakes {
            Stakes::Answer => caution,
            Stakes::Reversible => self.reversible + caution,
            Stakes::Irreversible => self.irreversible + caution,
        }
    }
}
