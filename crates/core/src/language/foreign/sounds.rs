//! Spelling to rough sounds, and what it costs to hear one sound as another. Costs are in tenths of a sound.
//!
//! A sound is one ASCII character. Besides the letters, a language's rules may use `A`, `I` and `O` for nasal vowels,
//! `E` for the vowel of French "le", `S` for "sh", `Z` for its voiced twin, and `x` for the end of "loch".

use std::sync::LazyLock;

use regex::Regex;

use crate::reply::Pack;

pub(super) type Cost = u16;

/// The cost of one sound that is nothing like the other.
pub(super) const SOUND: Cost = 10;
/// A digit is never taken for another, or for a letter.
const DIGIT: Cost = 20 * SOUND;
const VOWELS: &[u8] = b"aeiouyAEIO";
/// The sounds in each group are easily taken for one another.
const ALIKE: [&str; 24] = [
    "pb", "td", "kg", "fv", "sz", "SZ", "sS", "zZ", "mn", "bv", "xg", "xh", "xS", "lr", "aA", "oO", "eI", "AIO", "eE",
    "ei", "iy", "ou", "uw", "Ey",
];
/// These differ only in where they are made.
const SIMILAR: [&str; 3] = ["ptk", "bdg", "fs"];

/// A number, a unit's sign or a run of letters. In a script with no spaces, each character.
static WORDS: LazyLock<Regex> = LazyLock::new(|| {
    let unspaced = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]";
    let pattern = format!(r"[0-9]+(?:[.,][0-9]+)?|%|[°º](?:\s?[CF]\b)?|{unspaced}|[\p{{L}}\p{{M}}--{unspaced}]+");
    Regex::new(&pattern).expect("it is a valid pattern")
});

static SUBSTITUTIONS: LazyLock<Vec<[Cost; 128]>> =
    LazyLock::new(|| (0..128).map(|a| std::array::from_fn(|b| substitution(a, b as u8))).collect());
static OMISSIONS: LazyLock<[Cost; 128]> = LazyLock::new(|| std::array::from_fn(|sound| omission(sound as u8)));

pub(super) fn words(text: &str) -> impl Iterator<Item = regex::Match<'_>> {
    WORDS.find_iter(text)
}

/// Without a pack, a language is taken to sound as it is spelt.
pub(super) fn of(text: &str, pack: Option<&Pack>) -> Vec<u8> {
    words(text).flat_map(|word| of_word(word.as_str(), pack)).collect()
}

fn of_word(word: &str, pack: Option<&Pack>) -> Vec<u8> {
    if word.starts_with(['°', 'º']) {
        return b"*".into();
    }
    if !word.starts_with(char::is_alphabetic) {
        return word.replace(',', ".").bytes().filter(u8::is_ascii).collect();
    }
    let mut spelt = word.to_lowercase();
    for (written, sound) in pack.iter().flat_map(|pack| &pack.hearing.sounds) {
        if written.0.is_match(&spelt) {
            spelt = written.0.replace_all(&spelt, sound).into_owned();
        }
    }
    let mut sounds: Vec<_> = deunicode::deunicode(&spelt).bytes().filter(u8::is_ascii_alphabetic).collect();
    if pack.is_none() {
        sounds.make_ascii_lowercase();
    }
    sounds.dedup();
    sounds
}

fn substitution(a: u8, b: u8) -> Cost {
    let has_both = |group: &&str| group.as_bytes().contains(&a) && group.as_bytes().contains(&b);
    match (VOWELS.contains(&a), VOWELS.contains(&b)) {
        _ if a == b => 0,
        _ if a.is_ascii_digit() || b.is_ascii_digit() => DIGIT,
        _ if ALIKE.iter().any(has_both) => 4,
        (true, true) => 6,
        _ if SIMILAR.iter().any(has_both) => 6,
        (false, false) => 9,
        _ => 12,
    }
}

fn omission(sound: u8) -> Cost {
    match sound {
        b'0'..=b'9' | b'.' => DIGIT,
        b'%' | b'*' => 3 * SOUND,
        b'h' | b'E' => 4,
        _ if VOWELS.contains(&sound) => 7,
        _ => 8,
    }
}

/// For each beginning of `heard`, from the empty one, the cost of hearing `meant` as that.
/// With `starts_anywhere`, what was heard before `meant` is free.
pub(super) fn costs(meant: &[u8], heard: &[u8], starts_anywhere: bool) -> Vec<Cost> {
    let (substitutions, omissions) = (&*SUBSTITUTIONS, &*OMISSIONS);
    let mut row: Vec<Cost> = vec![0; heard.len() + 1];
    for at in (0..heard.len()).filter(|_| !starts_anywhere) {
        row[at + 1] = row[at] + omissions[heard[at] as usize];
    }
    let row_now = &mut row[..];
    for &sound in meant {
        let (instead, missed) = (&substitutions[sound as usize], omissions[sound as usize]);
        let mut diagonal = row_now[0];
        row_now[0] += missed;
        for at in 0..heard.len() {
            let other = heard[at] as usize;
            // A sound that ends one word and begins the next is said once.
            let is_doubled = other == sound as usize && sound.is_ascii_alphabetic();
            let extra = row_now[at] + if is_doubled { 1 } else { omissions[other] };
            let best = (diagonal + instead[other]).min(row_now[at + 1] + missed).min(extra);
            diagonal = std::mem::replace(&mut row_now[at + 1], best);
        }
    }
    row
}
