//! Forced decoding: scores sentences that are given whole against a clip that is already encoded.
//! It chooses none of them, and its work is bounded however many there are.

use std::collections::HashMap;
use std::io;

use crate::decode::Decoded;
use crate::engine::{Encoded, Next, REMOTE, Token};
use crate::prefixes::Prefixes;

pub struct Forcer<'a, 'e> {
    encoded: &'a mut Encoded<'e>,
    prefixes: Prefixes<'a>,
    /// The greedy hypothesis's first segment.
    greedy: Vec<Token>,
}

pub enum Forced {
    Scores(f32),
    /// It fell under the floor.
    Unlikely,
    /// The steps ran out, when it had scored this much.
    Unfinished(f32),
}

impl<'a, 'e> Forcer<'a, 'e> {
    pub fn new(encoded: &'a mut Encoded<'e>, decoded: Decoded, unwanted: &'a dyn Fn() -> bool) -> Self {
        let (mut tokens, mut known) = (vec![encoded.time_zero()], HashMap::new());
        for (token, _, next) in decoded.steps {
            known.insert(tokens.clone(), next);
            if token >= encoded.end() {
                break;
            }
            tokens.push(token);
        }
        Self { encoded, prefixes: Prefixes::new(known, unwanted), greedy: tokens.split_off(1) }
    }

    /// Each of the sentence's `words` has the space before it, and may have several spellings. Of those, the one that
    /// starts likeliest is taken. Whatever the greedy hypothesis or an earlier sentence began with costs no step.
    pub fn score(&mut self, words: &[Vec<String>], floor: f32) -> io::Result<Forced> {
        let (mut tokens, mut score) = (vec![self.encoded.time_zero()], 0.0);
        // In a script with no spaces, Whisper begins with none.
        let mut is_unspaced = !self.encoded.text(&self.greedy).starts_with(' ');
        for spellings in words {
            let spelt = |text: &String| self.tokens(if is_unspaced { text.trim_start() } else { text });
            let spellings: Vec<_> = spellings.iter().map(spelt).collect();
            is_unspaced = false;
            let Some(next) = self.prefixes.next(self.encoded, &tokens)? else { return Ok(Forced::Unfinished(score)) };
            let start = |own: &Vec<Token>| own.first().map_or(0.0, |&token| log_p(next, token));
            for token in spellings.into_iter().min_by(|a, b| start(b).total_cmp(&start(a))).unwrap_or_default() {
                let Some(next) = self.prefixes.next(self.encoded, &tokens)? else {
                    return Ok(Forced::Unfinished(score));
                };
                score += log_p(next, token);
                if score < floor {
                    return Ok(Forced::Unlikely);
                }
                tokens.push(token);
            }
        }
        Ok(match self.prefixes.next(self.encoded, &tokens)? {
            Some(next) if score + next.end < floor => Forced::Unlikely,
            Some(next) => Forced::Scores(score + next.end),
            None => Forced::Unfinished(score),
        })
    }

    /// The log-odds that some number in the greedy hypothesis is another. `None` if none has a rival.
    pub fn doubt_about_numbers(&self) -> Option<f32> {
        let is_number = |token| self.encoded.text(&[token]).trim_start().starts_with(|c: char| c.is_ascii_digit());
        let (mut before, mut odds) = (vec![self.encoded.time_zero()], 0.0);
        for &taken in &self.greedy {
            if let Some(next) = self.prefixes.get(&before).filter(|_| is_number(taken)) {
                let rivals = next.tokens.iter().filter(|&&(token, _)| token != taken && is_number(token));
                odds += rivals.map(|(_, own)| own.exp()).sum::<f32>() / log_p(next, taken).exp();
            }
            before.push(taken);
        }
        (odds > 0.0).then(|| odds.ln())
    }

    /// Whisper's own tokens for text that it wrote.
    fn tokens(&self, text: &str) -> Vec<Token> {
        let runs = (0..self.greedy.len()).flat_map(|from| (from..self.greedy.len()).map(move |last| from..=last));
        let own = runs.map(|run| &self.greedy[run]).find(|run| self.encoded.text(run) == text);
        own.map_or_else(|| self.encoded.tokenize(text), Into::into)
    }
}

/// A token that is too remote to have been kept is taken to be a little more so.
fn log_p(next: &Next, token: Token) -> f32 {
    next.tokens.iter().find(|(own, _)| *own == token).map_or(REMOTE - 2.0, |&(_, log_p)| log_p)
}
