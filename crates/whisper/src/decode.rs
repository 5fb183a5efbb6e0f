//! Greedy decoding: the likeliest token at each step, until the clip's sound is used up.
//! Whisper tends to loop in a window cut to the clip, so this never waits for it to end by itself.

use std::io::Result;
use std::ops::Range;

use crate::bias::Bias;
use crate::clip::Clip;
use crate::engine::{Encoded, Next, Token};
use crate::kernels::{largest, log_sum_exp};
use crate::text;

/// Half of the decoder's 448 positions, as in Whisper itself.
const MOST_TOKENS: usize = 220;
/// Fast English is 5 a second, and other languages take more.
const TOKENS_PER_SECOND: f32 = 10.0;
const SPARE_TOKENS: usize = 8;

pub struct Decoded {
    /// `None` if no word was spoken.
    pub text: Option<String>,
    pub mean_log_p: f32,
    /// Each token with its log-probability, and what else could have come in its place.
    pub(crate) steps: Vec<(Token, f32, Next)>,
}

impl Decoded {
    /// The chance of a comma, a dash or dots after the last word, among all that is no further word. Whisper writes a
    /// full stop after nearly any clip, but its odds follow the tune.
    pub fn goes_on(&self, encoded: &Encoded) -> f32 {
        let is_word = |token: Token| encoded.text(&[token]).contains(|c: char| c.is_alphanumeric() || c == '%');
        let last_word = self.steps.iter().rposition(|&(token, ..)| token < encoded.end() && is_word(token));
        let Some((.., next)) = last_word.and_then(|at| self.steps.get(at + 1)) else { return 0.0 };
        let trails = |token: Token| {
            let text = encoded.text(&[token]);
            !is_word(token) && (text.contains([',', '，', '、', '-', '…']) || text.contains(".."))
        };
        let chance = |is_wanted: &dyn Fn(Token) -> bool| -> f32 {
            next.tokens.iter().filter(|(token, _)| is_wanted(*token)).map(|(_, log_p)| log_p.exp()).sum()
        };
        (chance(&trails) / (1.0 - chance(&is_word)).max(f32::EPSILON)).min(1.0)
    }

    /// The probability that the first token is one whose text `is_wanted`.
    pub fn first_token(&self, encoded: &Encoded, is_wanted: impl Fn(&str) -> bool) -> f32 {
        let tokens = self.steps.first().into_iter().flat_map(|(.., next)| &next.tokens);
        tokens.filter(|(token, _)| is_wanted(&encoded.text(&[*token]))).map(|(_, log_p)| log_p.exp()).sum()
    }
}

/// Stops early, with part of the words, once `unwanted` says so.
pub fn greedy(encoded: &mut Encoded, clip: &Clip, bias: &Bias, unwanted: &dyn Fn() -> bool) -> Result<Decoded> {
    let (end, time_zero) = (encoded.end(), encoded.time_zero());
    let limit = MOST_TOKENS.min(SPARE_TOKENS + (clip.seconds() * TOKENS_PER_SECOND) as usize);
    // Timestamps stay on: without them a short window loops on most clips.
    let mut tokens = vec![time_zero];
    let mut steps = Vec::new();
    while tokens.len() < limit && !unwanted() {
        encoded.feed_drafted(&tokens)?;
        let logits = encoded.logits()?;
        let token = choose(encoded, logits, &tokens, bias);
        let next = encoded.next()?;
        steps.push((token, logits[token as usize] - next.total, next));
        if token == end || token >= time_zero && !clip.goes_on_after((token - time_zero) as usize) {
            break;
        }
        tokens.push(token);
        if let Some(length) = without_loop(&tokens) {
            tokens.truncate(length);
            break;
        }
    }
    encoded.keep_as_draft(&tokens);
    let segments = tokens.split(|&token| token >= time_zero).filter(|text| !text.is_empty());
    let words: Vec<_> = steps.iter().filter(|(token, ..)| *token < end).map(|&(_, own, _)| own).collect();
    Ok(Decoded {
        text: text::spoken(&segments.map(|text| encoded.text(text)).collect::<Vec<_>>()),
        mean_log_p: words.iter().sum::<f32>() / words.len().max(1) as f32,
        steps,
    })
}

/// Whisper's grammar is segments of a timestamp, text and a timestamp, and then the end.
fn choose(encoded: &Encoded, logits: &[f32], tokens: &[Token], bias: &Bias) -> Token {
    let (end, time_zero) = (encoded.end(), encoded.time_zero());
    // A timestamp's probability is spread over its neighbours, so they compete as one.
    let or_timestamp = |token: Token| {
        let is_time = log_sum_exp(&logits[time_zero as usize..]) > logits[token as usize];
        if is_time { likeliest(logits, time_zero..logits.len() as Token) } else { token }
    };
    let token = match *tokens {
        [.., last] if last < end => or_timestamp(likeliest(logits, 0..end + 1)),
        [.., before, _] if before < end => or_timestamp(end),
        _ => likeliest(logits, 0..end),
    };
    let is_word = token < end && encoded.text(&[token]).chars().any(char::is_alphabetic);
    if is_word { bias.prefer(token, tokens, logits) } else { token }
}

fn likeliest(logits: &[f32], among: Range<Token>) -> Token {
    let logits = &logits[among.start as usize..among.end as usize];
    let top = largest(logits);
    among.start + logits.iter().position(|&logit| logit == top).unwrap_or(0) as Token
}

/// If `tokens` end in a phrase said over and over, their length with it said once.
fn without_loop(tokens: &[Token]) -> Option<usize> {
    (1..=tokens.len() / 2).find_map(|period| {
        // People do say "no, no", and may start a sentence twice.
        let times = if period < 4 { 4 } else { 3 };
        let tail = &tokens[tokens.len().checked_sub(period * times)?..];
        (tail[period..] == tail[..tail.len() - period]).then(|| tokens.len() - period * (times - 1))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_loop_is_cut_to_its_first_round() {
        assert_eq!(without_loop(&[9, 1, 1, 1, 1]), Some(2));
        assert_eq!(without_loop(&[9, 1, 2, 3, 4, 1, 2, 3, 4, 1, 2, 3, 4]), Some(5));
        assert_eq!(without_loop(&[9, 1, 2, 1, 2]), None);
        assert_eq!(without_loop(&[9]), None);
    }
}
