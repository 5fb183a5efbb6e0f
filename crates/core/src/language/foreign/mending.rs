//! A sentence that may have been said in place of what was heard, and whether the words alone allow that.
//! A word that denies, counts, names or belongs to another command is never taken for a slip.

use std::ops::Range;

use super::{
    Sentences,
    graph::bit,
    heard::Heard,
    names::Names,
    nearest::{Part, Path, Role},
    sounds::{self, Cost, SOUND},
};
use crate::home::words;

/// Below this, two spellings sound the same.
const SAME: Cost = 3;
/// A known word may still be a slip for one that is this close.
const SLIGHT: Cost = 7;
/// A shorter word is too easily made of any sound to be relied on.
const SHORTEST_TELLING_WORD: usize = 3;
/// The share of a sentence's sounds that may be misheard, beyond the first few. Any mumble is near a short one.
const MOST_MISHEARD: f32 = 0.35;
const FIRST_FEW: f32 = 3.0;
/// With more than this share of its sounds changed, a word is probably another word, and its distance counts for more.
const MOST_OF_A_WORD: f32 = 0.4;
const ANOTHER_WORD: f32 = 2.5;
/// A shorter word counts as this long, since it is easily swallowed.
const SHORT_WORD_SOUNDS: usize = 4;
/// With more sounds than this left over, something was said that the sentence leaves out.
const SPARE_SOUNDS: usize = 2;

#[derive(Debug, Clone)]
pub struct Mending {
    /// As Home Assistant would have it typed.
    pub text: String,
    /// For Whisper to score: each word with the space before it, in each way that it may be written. Wherever the
    /// sentence sounds the same as what was heard, Whisper's own spelling is kept, so only real changes are judged.
    pub spellings: Vec<Vec<String>>,
    /// About how many sounds would have been misheard. At 0, the two sound the same.
    pub distance: f32,
    /// It keeps all that was heard and could matter.
    pub is_faithful: bool,
    /// It has a denial, or a name that the home lacks, and is only there as a rival.
    pub is_decoy: bool,
}

/// A stretch that is whole words both in what was heard and in the sentence.
struct Piece<'a> {
    heard: Range<usize>,
    parts: &'a [Part<'a>],
    cost: Cost,
}

impl Mending {
    pub(super) fn new(path: &Path, heard: &Heard, sentences: &Sentences, names: &Names) -> Self {
        let pieces = pieces(&path.parts, heard);
        let changed = || pieces.iter().filter(|piece| piece.cost >= SAME);
        let misheard = f32::from(changed().map(|piece| piece.cost).sum::<Cost>()) / f32::from(SOUND);
        let is_needed = |word: &str, piece: &Piece| match sentences.intents_with(word) {
            _ if sentences.is_strict(word) => true,
            _ if piece.cost <= SLIGHT || word.len() < SHORTEST_TELLING_WORD => false,
            Some(intents) => intents & bit(path.intent) == 0,
            None => names.words.contains(word),
        };
        let loses_a_word = |piece: &Piece| {
            let meant: Vec<_> = text(piece.parts).split([' ', '-', '\'']).map(words::letters).collect();
            let mut said = heard.words_in(piece.heard.clone()).map(|word| words::letters(word.text));
            said.any(|word| is_needed(&word, piece) && !meant.contains(&word) && !is_part_of(&word, &meant, sentences))
        };
        // What is left over in a sentence with no name may have been one: "die Stalllampe" is not "die Lampe".
        let most_spare = if path.has(Role::Name) { SPARE_SOUNDS } else { SPARE_SOUNDS - 1 };
        // "Schalte das Licht" must not be finished with "an".
        let is_finished_for_it = pieces.last().is_some_and(|piece| piece.heard.is_empty() && piece.cost > 0);
        let is_faithful = misheard <= MOST_MISHEARD * (heard.sounds.len() as f32 - FIRST_FEW).max(0.0)
            && !is_finished_for_it
            && !changed().any(|piece| piece.spare_sounds() > most_spare || piece.has_a_number() || loses_a_word(piece));
        Self {
            text: capitalised(text(&path.parts).trim()),
            spellings: pieces.iter().flat_map(|piece| piece.spellings(heard)).collect(),
            distance: changed().fold(0.0, |sum, piece| sum + piece.distance(heard)),
            is_faithful,
            is_decoy: path.has(Role::Decoy),
        }
    }
}

/// Whisper breaks a long word that it did not catch into short ones.
fn is_part_of(word: &str, meant: &[String], sentences: &Sentences) -> bool {
    !sentences.is_denial(word) && meant.iter().any(|own| own.len() > word.len() + 3 && own.contains(word))
}

fn pieces<'a>(parts: &'a [Part<'a>], heard: &Heard) -> Vec<Piece<'a>> {
    let is_joined = |a: &Part, b: &Part| !heard.is_between_words(a.heard_as.end) || !b.is_spaced;
    let mut from = 0;
    let piece = |parts: &'a [Part<'a>]| {
        let to = parts.last().map_or(from, |part| part.heard_as.end);
        let cost = parts.iter().map(|part| part.heard_as.cost).sum();
        Piece { heard: std::mem::replace(&mut from, to)..to, parts, cost }
    };
    parts.chunk_by(is_joined).map(piece).collect()
}

impl Piece<'_> {
    fn length(&self) -> usize {
        self.parts.iter().map(|part| part.length).sum()
    }

    fn has_a_number(&self) -> bool {
        self.parts.iter().any(|part| part.role == Role::Number)
    }

    fn spare_sounds(&self) -> usize {
        self.heard.len().saturating_sub(self.length())
    }

    /// The sounds of a word that is left out count twice, since talk is often a command with one word more.
    fn distance(&self, heard: &Heard) -> f32 {
        let drops_a_word = heard.words_in(self.heard.clone()).count() > sounds::words(&text(self.parts)).count();
        let misheard = f32::from(self.cost) / f32::from(SOUND);
        let is_another_word = misheard > MOST_OF_A_WORD * self.length().max(SHORT_WORD_SOUNDS) as f32;
        let weight = if is_another_word { ANOTHER_WORD } else { 1.0 };
        weight * misheard + if drops_a_word { self.spare_sounds() as f32 } else { 0.0 }
    }

    fn spellings(&self, heard: &Heard) -> Vec<Vec<String>> {
        if self.cost < SAME {
            return vec![vec![heard.written(self.heard.clone())]];
        }
        let text = text(self.parts);
        let cases = |(at, word): (usize, &str)| {
            let (space, lower) = (if at > 0 { " " } else { "" }, word.to_lowercase());
            [word, &capitalised(&lower), &lower].map(|word| format!("{space}{word}")).into()
        };
        text.split(' ').enumerate().filter(|(_, word)| !word.is_empty()).map(cases).collect()
    }
}

fn text(parts: &[Part]) -> String {
    parts.iter().flat_map(|part| [if part.is_spaced { " " } else { "" }, part.text]).collect()
}

fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}
