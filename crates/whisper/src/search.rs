//! Scores a grammar's sentences against a clip that is already encoded, by always going on with the likeliest
//! beginning. It chooses none of them, and its work is bounded whatever the grammar holds.

use std::collections::{BinaryHeap, HashMap, HashSet};
use std::io;

use crate::decode::Decoded;
use crate::engine::{Encoded, Next, REMOTE, Token};
use crate::prefixes::Prefixes;

/// The tokens that are tried in the place of each, and how many are kept though they lead out of the grammar.
const MOST_SUBSTITUTES: usize = 16;
const MOST_STRAYS: usize = 3;
/// The other branches that are decoded along with one.
const MOST_UPCOMING: usize = 4;

/// A set of sentences, which is walked letter by letter and never listed.
pub trait Grammar {
    /// The beginning of one or more sentences.
    type State;

    /// What is left of `text` when case, spaces and punctuation are set aside.
    fn letters(&self, text: &str) -> String;
    fn start(&self) -> Self::State;
    /// `None` if no sentence goes on with these letters.
    fn advance(&self, state: &Self::State, letters: &str) -> Option<Self::State>;
    /// The sentence that ends here, if one does.
    fn sentence(&self, state: &Self::State) -> Option<String>;
}

#[derive(Debug, Clone, PartialEq)]
pub struct Scored {
    pub text: String,
    pub log_p: f32,
    pub is_in_grammar: bool,
    /// Whisper's own spelling of it, led by the first timestamp.
    tokens: Vec<Token>,
    /// Of a substitution, the place of the token that was changed.
    changed: Option<usize>,
}

#[derive(Debug)]
pub struct NBest {
    /// The likeliest first.
    pub sentences: Vec<Scored>,
    /// No sentence that was left out scores more than this.
    pub searched_to: f32,
    /// It did not run out of steps.
    pub is_complete: bool,
}

pub struct Scorer<'a, 'e, G> {
    encoded: &'a mut Encoded<'e>,
    grammar: G,
    prefixes: Prefixes<'a>,
    pub greedy: Scored,
}

/// Its rank, the number of the node that it grows from, and its token.
type Branch = (i32, usize, Token);

struct Node<State> {
    tokens: Vec<Token>,
    letters: String,
    /// Whether the last token is punctuation.
    marked: bool,
    state: State,
}

impl<'a, 'e, G: Grammar> Scorer<'a, 'e, G> {
    /// No sentence accounts for a second segment, so this is `None` if there is one, unless that `may_be_talk`.
    pub fn new(
        encoded: &'a mut Encoded<'e>,
        grammar: G,
        decoded: Decoded,
        may_be_talk: bool,
        unwanted: &'a dyn Fn() -> bool,
    ) -> Option<Self> {
        let (mut tokens, mut known, text) = (vec![encoded.time_zero()], HashMap::new(), decoded.text?);
        let (wanted, mut score, mut whole) = (grammar.letters(&text), 0.0, None);
        let words = decoded.steps.iter().filter(|(token, ..)| *token < encoded.end());
        let of_all_segments = may_be_talk.then(|| words.map(|(_, log_p, _)| log_p).sum());
        for (token, log_p, next) in decoded.steps {
            if whole.is_none() && grammar.letters(&encoded.text(&tokens[1..])) == wanted {
                whole = Some((score + next.end, tokens.clone()));
            }
            known.insert(tokens.clone(), next);
            if token >= encoded.end() {
                break;
            }
            tokens.push(token);
            score += log_p;
        }
        let (log_p, tokens) = whole.or(of_all_segments.map(|log_p| (log_p, tokens)))?;
        let is_in_grammar = completes(&grammar, &grammar.start(), &wanted);
        let greedy = Scored { text, log_p, is_in_grammar, tokens, changed: None };
        Some(Self { encoded, grammar, prefixes: Prefixes::new(known, unwanted), greedy })
    }

    /// A sentence of this scorer's with one token changed for another word that came within `gap` of it, the likeliest
    /// first. This decodes nothing, so each score supposes that the rest would follow as well as before.
    pub fn substitutions(&self, sentence: &Scored, gap: f32) -> Vec<Scored> {
        let letters = |tokens: &[Token]| self.grammar.letters(&self.encoded.text(tokens));
        let (mut state, mut others) = (Some(self.grammar.start()), Vec::new());
        for (at, &taken) in sentence.tokens.iter().enumerate().skip(1) {
            let (before, after) = (&sentence.tokens[..at], &sentence.tokens[at + 1..]);
            let mut strays = 0;
            for (token, difference) in self.substitutes(before, taken, gap) {
                let rest = [&[token], after].concat();
                let is_in_grammar =
                    state.as_ref().is_some_and(|state| completes(&self.grammar, state, &letters(&rest)));
                strays += usize::from(!is_in_grammar);
                if is_in_grammar || strays <= MOST_STRAYS {
                    let tokens = [before, &rest].concat();
                    let text = self.encoded.text(&tokens[1..]).trim().into();
                    others.push(Scored {
                        text,
                        log_p: sentence.log_p + difference,
                        is_in_grammar,
                        tokens,
                        changed: Some(at),
                    });
                }
            }
            state = state.and_then(|state| self.grammar.advance(&state, &letters(&[taken])));
        }
        others.sort_by(|a, b| b.log_p.total_cmp(&a.log_p));
        others
    }

    /// Mends the scores of substitutions in the greedy hypothesis by how well the next token follows, at the cost of a
    /// step each. Most are only the start of another spelling, as "Shop" is of "shopping", which nothing else follows.
    pub fn look_ahead(&mut self, substitutions: Vec<&mut Scored>) -> io::Result<()> {
        self.encoded.foresee(substitutions.iter().filter_map(|own| Some(own.tokens[..=own.changed?].into())).collect());
        substitutions.into_iter().try_for_each(|own| self.mend(own))
    }

    fn mend(&mut self, substitution: &mut Scored) -> io::Result<()> {
        let Some(at) = substitution.changed else { return Ok(()) };
        let follower = substitution.tokens.get(at + 1);
        let log_p = |next: &Next| match follower {
            Some(token) => next.tokens.iter().find(|(own, _)| own == token).map_or(REMOTE, |&(_, log_p)| log_p),
            None => next.end,
        };
        let before = self.greedy.tokens.get(..=at).and_then(|tokens| self.prefixes.get(tokens)).map(log_p);
        if let (Some(before), Some(next)) = (before, self.prefixes.next(self.encoded, &substitution.tokens[..=at])?) {
            substitution.log_p += log_p(next) - before;
        }
        Ok(())
    }

    /// The other words that could have followed `before`, each with how much likelier it was than `taken`.
    fn substitutes(&self, before: &[Token], taken: Token, gap: f32) -> Vec<(Token, f32)> {
        let tokens = self.prefixes.get(before).map_or(&[][..], |next| &next.tokens);
        let Some(&(_, own)) = tokens.iter().find(|(token, _)| *token == taken) else { return Vec::new() };
        let letters = |token: Token| self.grammar.letters(&self.encoded.text(&[token]));
        // A quotation mark stands before the word, not in its place.
        let same_or_none = [letters(taken), String::new()];
        let close = tokens.iter().map(|&(token, other)| (token, other - own)).take_while(|(_, ahead)| *ahead > -gap);
        close.filter(|(token, _)| !same_or_none.contains(&letters(*token))).take(MOST_SUBSTITUTES).collect()
    }

    /// The grammar's likeliest sentence that scores over `floor`, and all that come within `beam` of that one.
    pub fn search(&mut self, floor: f32, beam: f32) -> io::Result<NBest> {
        let tokens = vec![self.encoded.time_zero()];
        let mut nodes = Vec::new();
        let mut node = Node { tokens, letters: String::new(), marked: false, state: self.grammar.start() };
        let (mut found, mut score) = (NBest { sentences: Vec::new(), searched_to: floor, is_complete: true }, 0.0);
        let (mut waiting, mut seen) = (BinaryHeap::new(), HashSet::new());
        loop {
            let sentence = self.grammar.sentence(&node.state).filter(|_| !node.marked);
            if self.prefixes.get(&node.tokens).is_none() {
                self.encoded.foresee(self.upcoming(&mut waiting, &nodes, found.searched_to));
            }
            let Some(next) = self.prefixes.next(self.encoded, &node.tokens)? else {
                return Ok(NBest { searched_to: score, is_complete: false, ..found });
            };
            if let Some(text) = sentence.filter(|_| score + next.end > found.searched_to) {
                let (log_p, tokens) = (score + next.end, node.tokens.clone());
                found.sentences.push(Scored { text, log_p, is_in_grammar: true, tokens, changed: None });
                found.sentences.sort_by(|a, b| b.log_p.total_cmp(&a.log_p));
                found.searched_to = found.sentences[0].log_p - beam;
            }
            waiting.extend(next.tokens.iter().map(|&(token, own)| (rank(score + own), nodes.len(), token)));
            nodes.push(node);
            // Of the spellings of the same letters, the first to come up is the likeliest.
            let likeliest = std::iter::from_fn(|| waiting.pop())
                .take_while(|&(own, ..)| own > rank(found.searched_to))
                .filter_map(|(own, parent, token)| Some((own, self.grow(&nodes[parent], token)?)))
                .find(|(_, node)| seen.insert((node.letters.clone(), node.marked)));
            let Some((own, grown)) = likeliest else { return Ok(found) };
            (score, node) = (own as f32 / RANKS, grown);
        }
    }

    /// The likeliest beginnings that are `waiting` and still to be decoded. Dead ends are dropped on the way.
    fn upcoming(&self, waiting: &mut BinaryHeap<Branch>, nodes: &[Node<G::State>], floor: f32) -> Vec<Vec<Token>> {
        let (mut alive, mut upcoming) = (Vec::new(), Vec::new());
        while upcoming.len() < MOST_UPCOMING
            && let Some(branch @ (_, parent, token)) = waiting.pop().filter(|&(own, ..)| own > rank(floor))
        {
            if let Some(node) = self.grow(&nodes[parent], token) {
                alive.push(branch);
                upcoming.extend(self.prefixes.get(&node.tokens).is_none().then_some(node.tokens));
            }
        }
        waiting.extend(alive);
        upcoming
    }

    fn grow(&self, node: &Node<G::State>, token: Token) -> Option<Node<G::State>> {
        let text = self.encoded.text(&[token]);
        let more = self.grammar.letters(&text);
        let is_digit = |c: char| c.is_ascii_digit();
        // "2.5" and "2 5" are not 25.
        let parts_digits = node.letters.ends_with(is_digit)
            && more.starts_with(is_digit)
            && (node.marked || !text.starts_with(is_digit));
        let is_stray = more.is_empty() && (node.marked || !matches!(text.as_str(), "," | "-" | "." | "'" | " \""));
        let state = (!parts_digits && !is_stray).then(|| self.grammar.advance(&node.state, &more))??;
        let tokens = [&node.tokens[..], &[token]].concat();
        Some(Node { tokens, letters: format!("{}{more}", node.letters), marked: more.is_empty(), state })
    }
}

fn completes<G: Grammar>(grammar: &G, state: &G::State, letters: &str) -> bool {
    grammar.advance(state, letters).is_some_and(|whole| grammar.sentence(&whole).is_some())
}

/// A heap needs whole numbers.
const RANKS: f32 = 1000.0;

fn rank(score: f32) -> i32 {
    (score * RANKS) as i32
}
