//! What may follow each beginning of a sentence. A beginning is decoded once, and only so many are.

use std::collections::HashMap;
use std::io;

use crate::engine::{Encoded, Next, Token};

/// Alone, each takes about a twentieth of the time of a greedy transcript.
const MOST_STEPS: usize = 60;

pub(crate) struct Prefixes<'a> {
    known: HashMap<Vec<Token>, Next>,
    steps: usize,
    unwanted: &'a dyn Fn() -> bool,
}

impl<'a> Prefixes<'a> {
    /// Those that are `known` already cost no step.
    pub(crate) fn new(known: HashMap<Vec<Token>, Next>, unwanted: &'a dyn Fn() -> bool) -> Self {
        Self { known, steps: 0, unwanted }
    }

    pub(crate) fn get(&self, tokens: &[Token]) -> Option<&Next> {
        self.known.get(tokens)
    }

    /// It decodes them if it must. `None` once the steps are used up.
    pub(crate) fn next(&mut self, encoded: &mut Encoded, tokens: &[Token]) -> io::Result<Option<&Next>> {
        if !self.known.contains_key(tokens) && self.steps < MOST_STEPS && !(self.unwanted)() {
            self.steps += 1;
            encoded.feed_drafted(tokens)?;
            self.known.insert(tokens.into(), encoded.next()?);
        }
        Ok(self.get(tokens))
    }
}
