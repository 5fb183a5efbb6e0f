//! A list of phrases, and the ways to find them among a sentence's words.

use std::collections::HashMap;

use serde::Deserialize;

use crate::home::words::Word;

/// No phrase has more words.
const LONGEST: usize = 9;

#[derive(Debug, Clone, Deserialize)]
#[serde(from = "String")]
pub(crate) struct Phrases {
    written: Vec<String>,
    /// Each phrase's words, by the first of them.
    by_first: HashMap<String, Vec<Vec<String>>>,
}

impl From<String> for Phrases {
    fn from(list: String) -> Self {
        Self::new(&list)
    }
}

impl Phrases {
    /// `list` has commas between its phrases.
    pub(crate) fn new(list: &str) -> Self {
        let written: Vec<String> =
            list.split(',').map(str::trim).filter(|phrase| !phrase.is_empty()).map(Into::into).collect();
        let mut by_first: HashMap<_, Vec<_>> = HashMap::new();
        for phrase in &written {
            let parts: Vec<String> = phrase.split_whitespace().map(Into::into).collect();
            by_first.entry(parts[0].clone()).or_default().push(parts);
        }
        Self { written, by_first }
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &str> {
        self.written.iter().map(String::as_str)
    }

    pub(crate) fn first(&self) -> &str {
        self.iter().next().unwrap_or_default()
    }

    /// The first phrase, as words that stand nowhere in the text.
    pub(crate) fn words(&self) -> Vec<Word> {
        self.first().split(' ').map(|text| Word { text: text.into(), span: 0..0 }).collect()
    }

    pub(crate) fn has(&self, phrase: &str) -> bool {
        let candidates = phrase.split(' ').next().and_then(|first| self.by_first.get(first));
        candidates.into_iter().flatten().any(|parts| parts.iter().eq(phrase.split(' ')))
    }

    /// The lengths of the phrases with which `words` start.
    fn lengths(&self, words: &[Word]) -> impl Iterator<Item = usize> {
        let candidates = words.first().and_then(|word| self.by_first.get(&word.text)).into_iter().flatten();
        candidates.filter(|parts| words.iter().take(parts.len()).map(|word| &word.text).eq(*parts)).map(Vec::len)
    }

    /// What follows the longest phrase with which `words` start.
    pub(crate) fn strip<'w>(&self, words: &'w [Word]) -> Option<&'w [Word]> {
        Some(&words[self.lengths(words).max()?..])
    }

    pub(crate) fn starts(&self, words: &[Word]) -> bool {
        self.lengths(words).next().is_some()
    }

    pub(crate) fn strip_all<'w>(&self, mut words: &'w [Word]) -> &'w [Word] {
        while let Some(rest) = self.strip(words) {
            words = rest;
        }
        words
    }

    /// What precedes the longest phrase with which `words` end.
    pub(crate) fn strip_end<'w>(&self, words: &'w [Word]) -> Option<&'w [Word]> {
        (words.len().saturating_sub(LONGEST)..words.len()).find(|&at| self.is(&words[at..])).map(|at| &words[..at])
    }

    pub(crate) fn strip_all_from_end<'w>(&self, mut words: &'w [Word]) -> &'w [Word] {
        while let Some(rest) = self.strip_end(words) {
            words = rest;
        }
        words
    }

    pub(crate) fn is(&self, words: &[Word]) -> bool {
        self.lengths(words).any(|length| length == words.len())
    }

    /// Whether `words` are one or more of the phrases, and nothing else.
    pub(crate) fn spans(&self, words: &[Word]) -> bool {
        !words.is_empty() && self.strip_all(words).is_empty()
    }

    /// Each place where a phrase stands, as what precedes it and what follows it.
    pub(crate) fn splits<'w>(&self, words: &'w [Word]) -> impl DoubleEndedIterator<Item = (&'w [Word], &'w [Word])> {
        (0..words.len()).filter_map(move |at| Some((&words[..at], self.strip(&words[at..])?)))
    }

    pub(crate) fn within(&self, words: &[Word]) -> bool {
        self.splits(words).next().is_some()
    }

    pub(crate) fn remove_from(&self, mut words: &[Word]) -> Vec<Word> {
        let mut kept = Vec::new();
        while let [word, rest @ ..] = self.strip_all(words) {
            kept.push(word.clone());
            words = rest;
        }
        kept
    }
}
