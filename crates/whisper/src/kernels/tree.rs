//! The token sequences that have been decoded for a clip, as a tree, so that each beginning is decoded once.

use std::collections::HashMap;

/// Nodes are numbered in the order in which they were added. Each is found by its parent and its token.
#[derive(Default)]
pub(crate) struct Tree(HashMap<(Option<usize>, i32), usize>);

impl Tree {
    pub(crate) fn len(&self) -> usize {
        self.0.len()
    }

    /// The node at which `tokens` end.
    pub(crate) fn find(&self, tokens: &[i32]) -> Option<usize> {
        tokens.iter().try_fold(None, |parent, &token| self.0.get(&(parent, token)).copied().map(Some))?
    }

    /// The nodes of `tokens`, one for each, which are added where they are missing.
    pub(crate) fn path(&mut self, tokens: &[i32]) -> Vec<usize> {
        let mut path = Vec::with_capacity(tokens.len());
        for &token in tokens {
            let new = self.len();
            path.push(*self.0.entry((path.last().copied(), token)).or_insert(new));
        }
        path
    }
}
