//! How much silence shows that a turn is over. It grows with the stakes, and with the doubt that the sound leaves.
//! Each time is one of the listener's [`SILENCES`], so that only silence which was really heard counts.

use std::time::Duration;

use crate::{decide::Words, listen::SILENCES};

const LULL: Duration = SILENCES[0];
/// Only a listener that reports this much can go on listening through a reply.
pub(super) const BREATH: Duration = SILENCES[1];
/// A sentence that goes on after this may as well be somebody's next remark.
pub(super) const USUAL: Duration = SILENCES[4];
pub(super) const LONG: Duration = SILENCES[5];
const STEPS: [Duration; 4] = [LULL, SILENCES[2], SILENCES[3], LONG];
const UNFINISHED: Duration = SILENCES[6];

/// Each of these that the chance of more to come passes is a step more to wait. `benches/turn-ends` shows how many of
/// people's pauses and ends pass them.
const DOUBTS: [f32; 2] = [0.04, 0.1];
const DOUBTS_IF_LASTING: [f32; 2] = [0.03, 0.07];

/// What is known of the turn at a pause.
#[derive(Debug, Clone, Copy, Default)]
pub struct Prospect {
    pub words: Words,
    /// From 0 to 1, how much the last word sounded as if more were coming.
    pub goes_on: f32,
}

impl Prospect {
    /// Before a command runs, with listening going on. `None` if it is none that could be corrected afterwards.
    pub(super) fn before_acting(self) -> Option<Duration> {
        match self.words {
            Words::Harmless => Some(self.from(0)),
            Words::Lasting => Some(self.from(1)),
            Words::Extendable => Some(self.from(2)),
            Words::Final => Some(LONG),
            Words::Other | Words::Unclear | Words::Unfinished => None,
        }
    }

    /// Before its reply begins, with listening going on. To speak over someone is worse than to switch a lamp.
    pub(super) fn before_replying(self) -> Duration {
        if self.doubt() == 0 { BREATH } else { self.from(1) }
    }

    /// Before listening ends.
    pub(super) fn before_ending(self) -> Duration {
        match self.words {
            Words::Unfinished => UNFINISHED,
            Words::Unclear if self.doubt() == DOUBTS.len() => UNFINISHED,
            Words::Unclear | Words::Final => LONG,
            _ => self.from(2).max(USUAL),
        }
    }

    /// The same, where a command cannot run any sooner.
    pub(super) fn before_ending_early(self) -> Duration {
        if matches!(self.words, Words::Harmless | Words::Lasting) { self.from(1) } else { self.before_ending() }
    }

    fn from(self, step: usize) -> Duration {
        STEPS[(step + self.doubt()).min(STEPS.len() - 1)]
    }

    fn doubt(self) -> usize {
        let doubts = if self.words == Words::Lasting { DOUBTS_IF_LASTING } else { DOUBTS };
        doubts.iter().filter(|&&least| self.goes_on > least).count()
    }
}
