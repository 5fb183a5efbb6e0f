//! What was heard as one run of sounds, which remembers where its words were.

use std::ops::Range;

use super::sounds::{self, Cost, SOUND};
use crate::reply::Pack;

/// A word may have been heard as this many sounds more than it has.
const MOST_EXTRA_SOUNDS: usize = 4;

pub(super) struct Heard<'a> {
    text: &'a str,
    pub(super) sounds: Vec<u8>,
    pub(super) words: Vec<Word<'a>>,
}

pub(super) struct Word<'a> {
    pub(super) text: &'a str,
    pub(super) sounds: Range<usize>,
    /// Where it ends in the text.
    end: usize,
}

/// A word or name as it may have been heard, from some sound to the one before `end`.
#[derive(Clone, Copy)]
pub(super) struct Match {
    pub(super) end: usize,
    pub(super) cost: Cost,
}

impl<'a> Heard<'a> {
    pub(super) fn new(text: &'a str, pack: Option<&Pack>) -> Self {
        let mut heard = Self { text, sounds: Vec::new(), words: Vec::new() };
        for word in sounds::words(text) {
            let start = heard.sounds.len();
            heard.sounds.extend(sounds::of(word.as_str(), pack));
            heard.words.push(Word { text: word.as_str(), sounds: start..heard.sounds.len(), end: word.end() });
        }
        heard
    }

    pub(super) fn is_between_words(&self, at: usize) -> bool {
        at == 0 || self.words.iter().any(|word| word.sounds.end == at)
    }

    pub(super) fn word_at(&self, at: usize) -> Option<&Word<'a>> {
        self.words.iter().find(|word| word.sounds.start == at && !word.sounds.is_empty())
    }

    pub(super) fn words_in(&self, sounds: Range<usize>) -> impl Iterator<Item = &Word<'a>> {
        self.words.iter().filter(move |word| sounds.contains(&word.sounds.start))
    }

    /// How the whole words in these sounds were written, with the space or mark before them.
    pub(super) fn written(&self, sounds: Range<usize>) -> String {
        let offset = |at| self.words.iter().rfind(|word| word.sounds.end <= at).map_or(0, |word| word.end);
        let (from, to) = (if sounds.start == 0 { 0 } else { offset(sounds.start) }, offset(sounds.end));
        let space = if from == 0 && to > 0 { " " } else { "" };
        format!("{space}{}", &self.text[from..to])
    }

    /// The ways in which `meant` could have been heard from the sound `from` on, with about half of it right.
    pub(super) fn matches(&self, meant: &[u8], from: usize) -> Vec<Match> {
        let rest = &self.sounds[from..self.sounds.len().min(from + meant.len() + MOST_EXTRA_SOUNDS)];
        let costs = sounds::costs(meant, rest, false);
        let least = costs.iter().copied().min().unwrap_or_default();
        let most = (SOUND + meant.len() as Cost * SOUND * 2 / 5).min(least + 2 * SOUND);
        let all = costs.iter().enumerate().map(|(length, &cost)| Match { end: from + length, cost });
        all.filter(|own| own.cost <= most && (own.cost < least + SOUND / 2 || self.is_between_words(own.end))).collect()
    }
}
