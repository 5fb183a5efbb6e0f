//! Whisper's tokens: those that are text, and the markers that follow them.

use std::collections::HashMap;
use std::sync::LazyLock;

use regex::Regex;

use crate::engine::Token;

pub(crate) const ENGLISH: i32 = 0;
/// The size of the vocabulary of a model named `.en`.
const ENGLISH_ONLY: usize = 51_864;
/// One for every 20 ms from 0 to 30 seconds. They come last, and the other markers are counted back from them.
const TIMESTAMPS: usize = 1501;

/// No token reaches across two of these.
static PIECES: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"'(?:[stmd]|re|ve|ll)| ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+|\s+").expect("it is a valid pattern")
});

/// What Whisper is asked to do.
#[derive(Debug, PartialEq)]
pub struct Task {
    /// The tokens that ask for it.
    pub start: Vec<Token>,
    pub is_english: bool,
}

pub struct Vocabulary {
    texts: Vec<Vec<u8>>,
    ids: HashMap<Vec<u8>, Token>,
    size: usize,
}

impl Vocabulary {
    pub fn new(texts: Vec<Vec<u8>>, size: usize) -> Self {
        Self { ids: texts.iter().cloned().zip(0..).collect(), texts, size }
    }

    /// As Whisper's training spelt it, by byte-pair encoding. A token's number is its rank among the merges.
    pub fn tokenize(&self, text: &str) -> Vec<Token> {
        let mut tokens = Vec::new();
        for piece in PIECES.find_iter(text).map(|piece| piece.as_str().as_bytes()) {
            let token = |from: usize, to: usize| self.ids.get(&piece[from..to]).copied();
            let mut cuts: Vec<_> = (0..=piece.len()).collect();
            while let Some((_, at)) = (2..cuts.len()).filter_map(|at| Some((token(cuts[at - 2], cuts[at])?, at))).min()
            {
                cuts.remove(at - 1);
            }
            tokens.extend(cuts.windows(2).filter_map(|pair| token(pair[0], pair[1])));
        }
        tokens
    }

    pub fn text(&self, tokens: &[Token]) -> String {
        // A character may be split over several tokens.
        let bytes = tokens.iter().filter_map(|&token| self.texts.get(token as usize)).flatten();
        String::from_utf8_lossy(&bytes.copied().collect::<Vec<_>>()).into_owned()
    }

    /// A transcript in the language with this number in Whisper's list. `None` if the model does not know it.
    pub fn transcribing(&self, language: i32) -> Option<Task> {
        let (token, translate, transcribe) = (self.start() + 1 + language, self.time_zero() - 6, self.time_zero() - 5);
        let is_english = language == ENGLISH;
        match self.size {
            ENGLISH_ONLY => is_english.then(|| Task { start: vec![self.start()], is_english }),
            _ => (token < translate).then(|| Task { start: vec![self.start(), token, transcribe], is_english }),
        }
    }

    pub fn end(&self) -> Token {
        self.texts.len() as Token
    }

    pub fn start(&self) -> Token {
        self.end() + 1
    }

    /// Introduces the text that came before the clip.
    pub fn previously(&self) -> Token {
        self.time_zero() - 3
    }

    pub fn no_speech(&self) -> Token {
        self.time_zero() - 2
    }

    pub fn time_zero(&self) -> Token {
        (self.size - TIMESTAMPS) as Token
    }
}
