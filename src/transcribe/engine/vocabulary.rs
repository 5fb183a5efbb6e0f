//! Whisper's tokens: those that are text, and the markers that follow them.

use std::collections::HashMap;
use std::sync::LazyLock;

use regex::Regex;

use super::Token;
use crate::error::{Error, Result};

const ENGLISH: i32 = 0;
/// The size of the vocabulary of a model named `.en`.
const ENGLISH_ONLY: usize = 51_864;
/// One for every 20 ms from 0 to 30 seconds. They come last, and the other markers are counted back from them.
const TIMESTAMPS: usize = 1501;

/// No token reaches across two of these.
static PIECES: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"'(?:[stmd]|re|ve|ll)| ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+|\s+").expect("it is a valid pattern")
});

pub(super) struct Vocabulary {
    texts: Vec<Vec<u8>>,
    ids: HashMap<Vec<u8>, Token>,
    size: usize,
}

impl Vocabulary {
    pub(super) fn new(texts: Vec<Vec<u8>>, size: usize) -> Self {
        Self { ids: texts.iter().cloned().zip(0..).collect(), texts, size }
    }

    /// Takes the longest token each time, which for names and common words is how Whisper spells them too.
    pub(super) fn tokenize(&self, text: &str) -> Vec<Token> {
        let mut tokens = Vec::new();
        for mut rest in PIECES.find_iter(text).map(|piece| piece.as_str().as_bytes()) {
            while !rest.is_empty() {
                let longest = (1..=rest.len()).rev().find_map(|length| Some((length, *self.ids.get(&rest[..length])?)));
                tokens.extend(longest.map(|(_, token)| token));
                rest = &rest[longest.map_or(1, |(length, _)| length)..];
            }
        }
        tokens
    }

    pub(super) fn text(&self, tokens: &[Token]) -> String {
        // A character may be split over several tokens.
        let bytes = tokens.iter().filter_map(|&token| self.texts.get(token as usize)).flatten();
        String::from_utf8_lossy(&bytes.copied().collect::<Vec<_>>()).into_owned()
    }

    /// The tokens that ask for a transcript in `language`, and whether that is English.
    pub(super) fn asking_for(&self, language: &str) -> Result<(Vec<Token>, bool)> {
        // Whisper knows languages, not their regions.
        let code = language.trim().split(['-', '_']).next().unwrap_or_default().to_lowercase();
        let id = code.chars().all(char::is_alphabetic).then(|| whisper_rs::get_lang_id(&code)).flatten();
        let (first_language, translate, transcribe) = (self.start() + 1, self.time_zero() - 6, self.time_zero() - 5);
        match id {
            Some(ENGLISH) if self.size == ENGLISH_ONLY => Ok((vec![self.start()], true)),
            Some(id) if self.size != ENGLISH_ONLY && first_language + id < translate => {
                Ok((vec![self.start(), first_language + id, transcribe], id == ENGLISH))
            }
            _ => Err(Error::usage(
                format!("this Whisper model does not know the language \"{language}\""),
                "set understand.language to a code such as en or de; a model named .en knows only English",
            )),
        }
    }

    pub(super) fn end(&self) -> Token {
        self.texts.len() as Token
    }

    pub(super) fn start(&self) -> Token {
        self.end() + 1
    }

    /// Introduces the text that came before the clip.
    pub(super) fn previously(&self) -> Token {
        self.time_zero() - 3
    }

    pub(super) fn no_speech(&self) -> Token {
        self.time_zero() - 2
    }

    pub(super) fn time_zero(&self) -> Token {
        (self.size - TIMESTAMPS) as Token
    }
}
