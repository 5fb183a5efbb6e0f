//! What the bridge has just heard for a pipeline, until Home Assistant brings the words back to the agent.
//! The words carry no sign of who heard them, so any others must never pass for a yes that was checked here.

use std::{collections::VecDeque, time::Duration};

use parking_lot::Mutex;
use sha2::{Digest, Sha256};
use tokio::time::Instant;

use crate::{assistant::Recognition, room::OutsideSpeech};

/// Home Assistant passes them on at once, unless they are for another agent.
const RETURN_WITHIN: Duration = Duration::from_secs(3);
const MOST_KEPT: usize = 32;

/// Oldest first.
#[derive(Default)]
pub(super) struct Transcripts(Mutex<VecDeque<Kept>>);

struct Kept {
    sent: Instant,
    /// Only a hash of the words is kept, since they may never be asked for.
    hash: Vec<u8>,
    /// Without them, the text only stood in for unclear speech.
    had_words: bool,
    heard: Recognition,
    speech: OutsideSpeech,
}

impl Transcripts {
    pub(super) fn keep(&self, text: &str, heard: Recognition, speech: OutsideSpeech) {
        let mut kept = self.0.lock();
        if kept.len() == MOST_KEPT {
            kept.pop_front();
        }
        let had_words = matches!(heard.words, Ok(Some(_)));
        let heard = Recognition { words: Ok(None), ..heard };
        kept.push_back(Kept { sent: Instant::now(), hash: hash(text), had_words, heard, speech });
    }

    /// Each hearing vouches for its words once.
    pub(super) fn take(&self, text: &str) -> (Recognition, OutsideSpeech) {
        let (mut kept, wanted) = (self.0.lock(), hash(text));
        kept.retain(|own| own.sent.elapsed() < RETURN_WITHIN);
        match kept.iter().position(|own| own.hash == wanted).and_then(|at| kept.remove(at)) {
            Some(Kept { had_words, heard, speech, .. }) => {
                (Recognition { words: Ok(had_words.then(|| text.into())), ..heard }, speech)
            }
            None => (Recognition::relayed(text), OutsideSpeech::default()),
        }
    }
}

fn hash(text: &str) -> Vec<u8> {
    Sha256::digest(text.trim()).to_vec()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_stood_in_for_unclear_speech_never_becomes_its_words() {
        let transcripts = Transcripts::default();
        transcripts.keep("…", Recognition::nothing(), OutsideSpeech::default());
        transcripts.keep("Yes.", Recognition::relayed("Yes."), OutsideSpeech::default());
        assert_eq!(["…", "Yes."].map(|text| transcripts.take(text).0.words), [Ok(None), Ok(Some("Yes.".into()))]);
    }

    #[tokio::test(start_paused = true)]
    async fn a_hearing_vouches_for_its_own_words_once_and_briefly() {
        let transcripts = Transcripts::default();
        let keep = || {
            transcripts.keep(
                "Yes.",
                Recognition { took: Duration::from_secs(1), ..Recognition::nothing() },
                OutsideSpeech::default(),
            )
        };
        let is_vouched = |text| !transcripts.take(text).0.took.is_zero();
        keep();
        assert_eq!(["yes", "Yes.", "Yes."].map(is_vouched), [false, true, false]);
        keep();
        tokio::time::advance(RETURN_WITHIN).await;
        assert!(!is_vouched("Yes."));
    }
}
