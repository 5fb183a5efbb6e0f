//! How likely a short clip is to hold a phrase, in any of its spellings. Nothing suggests the phrase to Whisper, so it
//! competes with the whole vocabulary. The work is bounded whatever the spellings are.

use std::collections::BTreeSet;
use std::io::Result;

use crate::engine::{Encoded, Token};
use crate::kernels::log_sum_exp;

/// The phrase may follow this many tokens of the greedy transcript, since a television may have the first word.
const MOST_BEFORE: usize = 2;
const MOST_STEPS: usize = 20;
/// A spelling that is this far behind those that were found adds nothing.
const BEAM: f32 = 2.0;
const MARKS: [&str; 4] = [",", ".", "-", "!"];

/// The tokens up to some part of the phrase.
struct Path {
    tokens: Vec<Token>,
    /// The part, without case, spaces and punctuation.
    letters: String,
    ends_in_mark: bool,
    /// Of the part alone.
    log_p: f32,
    /// How many tokens came before it.
    start: usize,
}

struct Search {
    spellings: Vec<String>,
    floor: f32,
    open: Vec<Path>,
    /// For each start, the log-probability of all the spellings that were found.
    found: [f32; MOST_BEFORE + 1],
}

/// The log-probability of the phrase where it is likeliest, or `floor` if that is less.
pub fn spot(encoded: &mut Encoded, spellings: &[String], floor: f32) -> Result<f32> {
    let letters = |text: &String| text.to_lowercase().chars().filter(|c| c.is_alphanumeric()).collect();
    let spellings = spellings.iter().map(letters).collect();
    let mut search = Search { spellings, floor, open: Vec::new(), found: [f32::MIN; MOST_BEFORE + 1] };
    let mut greedy = vec![encoded.time_zero()];
    for start in 0..=MOST_BEFORE {
        let path = Path { tokens: greedy.clone(), letters: String::new(), ends_in_mark: false, log_p: 0.0, start };
        search.extend(encoded, &path)?;
        let (words, ends) = encoded.logits()?.split_at(encoded.end() as usize);
        match words.iter().zip(0..).max_by(|a, b| a.0.total_cmp(b.0)) {
            Some((&logit, token)) if start == 0 || logit > log_sum_exp(ends) => greedy.push(token),
            _ => break,
        }
    }
    for _ in 0..MOST_STEPS {
        search.open.sort_by(|a, b| a.log_p.total_cmp(&b.log_p));
        let least = search.best() - BEAM;
        let Some(path) = search.open.pop().filter(|path| path.log_p > least) else { break };
        let upcoming = search.open.iter().rev().take_while(|path| path.log_p > least);
        encoded.foresee(upcoming.map(|path| path.tokens.clone()).collect());
        search.extend(encoded, &path)?;
    }
    Ok(search.best())
}

impl Search {
    fn best(&self) -> f32 {
        self.found.iter().copied().fold(self.floor, f32::max)
    }

    fn extend(&mut self, encoded: &mut Encoded, path: &Path) -> Result<()> {
        encoded.feed(&path.tokens)?;
        let logits = encoded.logits()?;
        let total = log_sum_exp(logits);
        for text in self.texts_after(path) {
            let [token] = encoded.tokenize(&text)[..] else { continue };
            let log_p = path.log_p + logits[token as usize] - total;
            let ends_in_mark = MARKS.contains(&text.as_str());
            let letters =
                if ends_in_mark { path.letters.clone() } else { path.letters.clone() + &text.trim().to_lowercase() };
            if self.spellings.contains(&letters) {
                self.found[path.start] = log_sum_exp(&[self.found[path.start], log_p]);
            } else if log_p > self.floor {
                let tokens = [&path.tokens[..], &[token]].concat();
                self.open.push(Path { tokens, letters, ends_in_mark, log_p, start: path.start });
            }
        }
        Ok(())
    }

    /// All that could be the next token of a spelling.
    fn texts_after(&self, path: &Path) -> BTreeSet<String> {
        let rests = self.spellings.iter().filter_map(|spelling| spelling.strip_prefix(&path.letters));
        let pieces: BTreeSet<_> =
            rests.flat_map(|rest| rest.char_indices().map(|(at, letter)| &rest[..at + letter.len_utf8()])).collect();
        let mut texts = BTreeSet::new();
        for piece in pieces {
            let mut rest = piece.chars();
            let capitalised = rest.next().into_iter().flat_map(char::to_uppercase).chain(rest).collect();
            for cased in [piece.to_owned(), capitalised, piece.to_uppercase()] {
                texts.insert(format!(" {cased}"));
                // The phrase never begins in the middle of another word.
                if path.start == 0 || !path.letters.is_empty() {
                    texts.insert(cased);
                }
            }
        }
        if !path.letters.is_empty() && !path.ends_in_mark {
            texts.extend(MARKS.map(String::from));
        }
        texts
    }
}
