//! Scores proposed sentences against a clip that is already encoded, by always going on with the likeliest beginning.
//! It chooses none of them, and its work is bounded whatever is proposed.

use std::collections::{BinaryHeap, HashMap, HashSet};

use super::clip::Clip;
use super::decode::Decoded;
use super::engine::{Encoded, Next, Token};
use crate::error::Result;
use crate::home::words::letters;
use crate::language::{Beginning, Proposals};

/// Each takes about a twentieth of the time of a free transcript.
const MOST_STEPS: usize = 60;
const MOST_CLOSE: usize = 3;

/// A sentence and the logarithm of its probability.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Scored {
    pub(crate) text: String,
    pub(crate) score: f32,
}

/// What came of decoding a clip freely.
#[derive(Clone, Copy)]
pub(super) struct Look<'a> {
    pub(super) text: &'a str,
    pub(super) is_sure: bool,
}

#[derive(Debug, Default)]
pub(crate) struct Race {
    /// The likeliest first.
    pub(crate) sentences: Vec<Scored>,
    /// No sentence that was left out scores more than this.
    pub(crate) rest: f32,
}

pub(crate) struct Scorer<'a, 'e> {
    encoded: &'a mut Encoded<'e>,
    known: HashMap<Vec<Token>, Next>,
    steps: usize,
    unwanted: &'a dyn Fn() -> bool,
    /// The free transcript.
    pub(crate) free: Scored,
    path: Vec<Token>,
    /// What was heard in a narrower window, if that left a doubt.
    pub(crate) first_look: Option<String>,
    /// Whether Whisper had little doubt of its words.
    pub(crate) is_sure: bool,
    pub(crate) is_noisy: bool,
}

struct Node<'a> {
    tokens: Vec<Token>,
    letters: String,
    /// Whether the last token is punctuation.
    marked: bool,
    beginning: Beginning<'a>,
}

impl<'a, 'e> Scorer<'a, 'e> {
    /// `None` unless `text` is how the first segment starts, since no proposal accounts for a second.
    pub(super) fn new(
        encoded: &'a mut Encoded<'e>,
        clip: &Clip,
        decoded: Decoded,
        Look { text, is_sure }: Look,
        first_look: Option<Look>,
        unwanted: &'a dyn Fn() -> bool,
    ) -> Option<Self> {
        let (mut tokens, mut known) = (vec![encoded.time_zero()], HashMap::new());
        let (wanted, mut score, mut whole) = (letters(text), 0.0, None);
        for (token, log_probability, next) in decoded.steps {
            if whole.is_none() && letters(&encoded.text(&tokens[1..])) == wanted {
                whole = Some((score + next.end, tokens.clone()));
            }
            known.insert(tokens.clone(), next);
            if token >= encoded.end() {
                break;
            }
            tokens.push(token);
            score += log_probability;
        }
        let (score, path) = whole?;
        Some(Self {
            encoded,
            known,
            steps: 0,
            unwanted,
            free: Scored { text: text.into(), score },
            path,
            first_look: first_look.map(|first| first.text.into()),
            is_sure,
            is_noisy: clip.is_noisy(),
        })
    }

    /// The free transcript with one token changed for a word that came within `margin`. This decodes nothing.
    pub(crate) fn close_calls(&self, margin: f32) -> Vec<String> {
        let mut others = Vec::new();
        for at in 1..self.path.len() {
            let Some(Next { tokens, .. }) = self.known.get(&self.path[..at]) else { continue };
            // A quotation mark stands before the word, not in its place.
            let words = tokens.iter().skip(1).filter(|&&(token, _)| !letters(&self.encoded.text(&[token])).is_empty());
            let close = words.take(MOST_CLOSE).filter(|(_, own)| *own > tokens[0].1 - margin);
            let changed = close.map(|&(token, _)| [&self.path[1..at], &[token], &self.path[at + 1..]].concat());
            others.extend(changed.map(|tokens| self.encoded.text(&tokens)));
        }
        others.retain(|other| letters(other) != letters(&self.free.text));
        others
    }

    /// The likeliest proposal within `reach` of the free transcript, and all that come within `lead` of that one.
    pub(crate) fn race(&mut self, proposals: &Proposals, reach: f32, lead: f32) -> Result<Race> {
        let race = self.search(proposals, self.free.score - reach, lead)?;
        tracing::debug!("heard {:?} against {race:?}", self.free);
        Ok(race)
    }

    fn search(&mut self, proposals: &Proposals, floor: f32, lead: f32) -> Result<Race> {
        let tokens = vec![self.encoded.time_zero()];
        let mut nodes = Vec::new();
        let mut node = Node { tokens, letters: String::new(), marked: false, beginning: proposals.begin() };
        let (mut race, mut score) = (Race { sentences: Vec::new(), rest: floor }, 0.0);
        let (mut waiting, mut seen) = (BinaryHeap::new(), HashSet::new());
        loop {
            let Some(next) = self.next(&node.tokens)? else { return Ok(Race { rest: score, ..race }) };
            if let Some(text) = node.beginning.sentence().filter(|_| !node.marked && score + next.end > race.rest) {
                race.sentences.push(Scored { text: text.into(), score: score + next.end });
                race.sentences.sort_by(|a, b| b.score.total_cmp(&a.score));
                race.rest = race.sentences[0].score - lead;
            }
            waiting.extend(next.tokens.iter().map(|&(token, own)| (rank(score + own), nodes.len(), token)));
            nodes.push(node);
            // Of the spellings of the same letters, the first to come up is the likeliest.
            let likeliest = std::iter::from_fn(|| waiting.pop())
                .take_while(|&(own, ..)| own > rank(race.rest))
                .filter_map(|(own, parent, token)| Some((own, self.grow(&nodes[parent], token)?)))
                .find(|(_, node)| seen.insert((node.letters.clone(), node.marked)));
            let Some((own, grown)) = likeliest else { return Ok(race) };
            (score, node) = (own as f32 / RANKS, grown);
        }
    }

    /// `None` once the steps are used up.
    fn next(&mut self, tokens: &[Token]) -> Result<Option<&Next>> {
        if !self.known.contains_key(tokens) && self.steps < MOST_STEPS && !(self.unwanted)() {
            self.steps += 1;
            self.encoded.feed(tokens)?;
            self.known.insert(tokens.into(), self.encoded.next()?);
        }
        Ok(self.known.get(tokens))
    }

    fn grow<'p>(&self, node: &Node<'p>, token: Token) -> Option<Node<'p>> {
        let text = self.encoded.text(&[token]);
        let more = letters(&text);
        let is_digit = |c: char| c.is_ascii_digit();
        // "2.5" and "2 5" are not 25.
        let parts_digits = node.letters.ends_with(is_digit)
            && more.starts_with(is_digit)
            && (node.marked || !text.starts_with(is_digit));
        let is_stray = more.is_empty() && (node.marked || !matches!(text.as_str(), "," | "-" | "." | "'" | " \""));
        let beginning = (!parts_digits && !is_stray).then(|| node.beginning.then(&more))??;
        let tokens = [&node.tokens[..], &[token]].concat();
        Some(Node { tokens, letters: format!("{}{more}", node.letters), marked: more.is_empty(), beginning })
    }
}

/// A heap needs whole numbers.
const RANKS: f32 = 1000.0;

fn rank(score: f32) -> i32 {
    (score * RANKS) as i32
}
