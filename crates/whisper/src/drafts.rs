//! Guesses at how a sentence goes on, from the latest transcripts. The decoder tries a guess along with the token that
//! it needs, and a right one saves its next steps. A guess never changes what is heard, and is never written anywhere.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, PoisonError};

use crate::engine::Token;

const MOST_TRANSCRIPTS: usize = 32;

/// The latest transcript comes first. Copies share them.
#[derive(Clone, Default)]
pub struct Drafts(Arc<Mutex<VecDeque<Vec<Token>>>>);

impl Drafts {
    pub(crate) fn keep(&self, transcript: &[Token]) {
        let mut transcripts = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        transcripts.retain(|own| own != transcript);
        transcripts.push_front(transcript.into());
        transcripts.truncate(MOST_TRANSCRIPTS);
    }

    /// What followed the longest end of `sentence` that has been heard. If not even its last token has, that is taken
    /// to stand in the place of one in the latest transcript.
    pub(crate) fn after(&self, sentence: &[Token]) -> Vec<Token> {
        let transcripts = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let mut best = (0, transcripts.front().and_then(|latest| latest.get(sentence.len()..)).unwrap_or_default());
        for transcript in transcripts.iter() {
            for (before, after) in (1..=transcript.len()).map(|at| transcript.split_at(at)) {
                let shared = before.iter().rev().zip(sentence.iter().rev()).take_while(|(a, b)| a == b).count();
                if shared > best.0 {
                    best = (shared, after);
                }
            }
        }
        best.1.into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sentence_goes_on_like_the_most_similar_and_then_the_latest() {
        let drafts = Drafts::default();
        assert!(drafts.after(&[0]).is_empty());
        drafts.clone().keep(&[0, 1, 2, 3]);
        drafts.keep(&[0, 4, 2, 5]);
        assert_eq!(drafts.after(&[0]), [4, 2, 5]);
        assert_eq!(drafts.after(&[0, 1, 2]), [3]);
        assert_eq!(drafts.after(&[0, 9]), [2, 5]);
        assert_eq!(drafts.after(&[0, 9, 9, 9, 2]), [5]);
        assert!(drafts.after(&[0, 1, 2, 3]).is_empty());
        (10..).take(MOST_TRANSCRIPTS).for_each(|token| drafts.keep(&[token]));
        assert!(drafts.after(&[0]).is_empty());
    }
}
