//! The home's names as tokens, so that decoding can lean towards them when the sound is in doubt.
//! It only settles a close call between two words: it never adds one, or overrules one that Whisper is sure of.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use crate::engine::Token;

/// What a token's logit gains by starting a name, and by carrying one on. Any more, and a device that
/// the home does not have could be heard as one that it has.
const STARTS: f32 = 2.0;
const CONTINUES: f32 = 3.0;

/// Words that decide what happens, and that a name must not displace ("off" by "office").
const DECISIVE: &str = " on off up down no not don all un";

const LONGEST_NAME: usize = 64;
const LONGEST_PREFIX: usize = 12;

#[derive(Default)]
pub struct Bias {
    source: Arc<[String]>,
    /// For each beginning of a name, the empty one included, the tokens that carry it on.
    next: HashMap<Vec<Token>, HashSet<Token>>,
    decisive: Vec<Token>,
}

impl Bias {
    pub fn update(&mut self, names: &Arc<[String]>, tokenize: impl Fn(&str) -> Vec<Token>) {
        if self.source == *names {
            return;
        }
        *self = Self { source: names.clone(), next: HashMap::new(), decisive: tokenize(DECISIVE) };
        let names = names.iter().filter(|name| name.len() <= LONGEST_NAME);
        for spelling in names.flat_map(|name| [name.clone(), name.to_lowercase()]) {
            let tokens: Vec<_> = spelling.split_whitespace().flat_map(|word| tokenize(&format!(" {word}"))).collect();
            for (length, &token) in tokens.iter().enumerate().take(LONGEST_PREFIX) {
                self.next.entry(tokens[..length].to_vec()).or_default().insert(token);
            }
        }
    }

    /// The token to put after `sentence`: `likeliest`, unless part of a name is nearly as likely.
    pub fn prefer(&self, likeliest: Token, sentence: &[Token], logits: &[f32]) -> Token {
        if self.decisive.contains(&likeliest) {
            return likeliest;
        }
        let beginnings = (sentence.len().saturating_sub(LONGEST_PREFIX)..=sentence.len()).map(|at| &sentence[at..]);
        let candidates = beginnings.flat_map(|beginning| {
            let gain = if beginning.is_empty() { STARTS } else { CONTINUES };
            self.next.get(beginning).into_iter().flatten().map(move |&token| (token, gain))
        });
        let scores = candidates.chain([(likeliest, 0.0)]).map(|(token, gain)| (token, logits[token as usize] + gain));
        scores.max_by(|a, b| a.1.total_cmp(&b.1)).map_or(likeliest, |(token, _)| token)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const WORDS: [&str; 8] = ["?", "bed", "bad", "light", "like", "office", "off", "the"];

    fn tokenize(text: &str) -> Vec<Token> {
        text.split_whitespace()
            .map(|word| WORDS.iter().position(|&known| known == word).unwrap_or(0) as Token)
            .collect()
    }

    /// What follows `sentence` when Whisper has `likeliest` ahead of `rival` by `lead`.
    fn choice(sentence: &str, likeliest: &str, lead: f32, rival: &str) -> &'static str {
        let mut names = Bias::default();
        names.update(&["Bed Light".into(), "Office".into()].into(), tokenize);
        let (likeliest, rival) = (tokenize(likeliest)[0], tokenize(rival)[0]);
        let mut logits = [-50.0; WORDS.len()];
        (logits[likeliest as usize], logits[rival as usize]) = (lead, 0.0);
        WORDS[names.prefer(likeliest, &tokenize(sentence), &logits) as usize]
    }

    #[test]
    fn a_name_wins_only_a_close_call() {
        assert_eq!(choice("the", "bad", 1.0, "bed"), "bed");
        assert_eq!(choice("the", "bad", 2.5, "bed"), "bad");
        assert_eq!(choice("the bed", "like", 2.5, "light"), "light");
        assert_eq!(choice("the bad", "like", 0.1, "light"), "like");
        assert_eq!(choice("the light", "off", 0.1, "office"), "off");
    }
}
