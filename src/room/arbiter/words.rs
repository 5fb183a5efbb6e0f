//! What one room heard, and whether that repeats what another did. A different command is never a repeat.

use crate::{
    home::words,
    listen::{Fingerprint, Likeness},
};

/// Words that mean nothing, and have this share of their letters from a command, are that command from afar.
const GARBLED: f64 = 0.5;

#[derive(Default)]
pub(crate) struct Words {
    key: String,
    understood: bool,
    sound: Fingerprint,
}

impl Words {
    pub(in crate::room) fn new(text: &str, understood: bool) -> Self {
        // Unlike `words::letters`, a key keeps the gaps between words, and ignores articles and plurals.
        let key = Some(words::key(text)).filter(|key| !key.is_empty()).unwrap_or_else(|| words::letters(text));
        Self { key, understood, sound: Fingerprint::default() }
    }

    pub(in crate::room) fn with_sound(self, sound: Fingerprint) -> Self {
        Self { sound, ..self }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.key.is_empty()
    }

    /// From afar, the start or the end of a sentence is lost, or some of it is garbled. It may even be garbled into
    /// another command, and then only its sound shows that it is the same. Likewise only its sound shows that "lights
    /// off" is not a part of someone else's "kitchen lights off".
    pub(super) fn repeat(&self, other: &Self) -> bool {
        let [own, theirs] = [self, other].map(|words| format!(" {} ", words.key));
        let overlaps = own.contains(&theirs) || theirs.contains(&own);
        let is_close = strsim::normalized_levenshtein(&self.key, &other.key) >= GARBLED;
        if other.key.is_empty() {
            return false;
        }
        if own == theirs || (!self.understood && is_close && !overlaps) {
            return true;
        }
        match self.sound.compare(&other.sound) {
            Likeness::Same => true,
            Likeness::Similar | Likeness::Unknown => overlaps,
            Likeness::Different => false,
        }
    }

    /// Stricter than `repeat`, for words that come far apart.
    pub(super) fn may_be_one_saying(&self, other: &Self) -> bool {
        match self.sound.compare(&other.sound) {
            Likeness::Same => true,
            Likeness::Similar | Likeness::Unknown => !self.is_empty() && self.key == other.key,
            Likeness::Different => false,
        }
    }

    pub(super) fn sounds_like(&self, other: &Self) -> bool {
        self.sound.compare(&other.sound) == Likeness::Same
    }
}
