//! One reply after another, from when it is handed to the loudspeaker until its echo has died away.

use std::ops::Range;

use crate::{
    BLOCK,
    delay::{LONGEST_DELAY, LONGEST_PIECE},
    energy,
    filter::PARTITIONS,
    history::History,
    phrase::{self, PAUSE},
    suppressor::Suppressor,
    tracker::Tracker,
};

/// Kept before the loud part of a phrase, for a soft first sound such as an "s". In blocks.
const LEAD_IN: usize = 16;
/// In blocks, 190 ms.
const TIME_TO_FIND: usize = 12;
/// 6 dB, since the filter is too sure of itself at times.
const OVER_THE_LEAK: f32 = 4.0;
/// 12 dB, which it is not wrong by unless the sound drops out.
const FAR_OVER_THE_LEAK: f32 = 16.0;
/// Sound 25 dB under the echo may be the loudspeaker's distortion.
const FAINT: f32 = 0.003;
/// About -70 dBFS, as the energy of a block.
const SILENT: f32 = 1e-7 * BLOCK as f32;

/// Something that a person said over the reply. Times are samples since the reply was handed to the loudspeaker.
pub struct Phrase {
    pub sound: Vec<f32>,
    pub began: usize,
    /// Whether it is beyond doubt that none of its words are the reply's.
    pub is_clear: bool,
}

pub struct Canceller {
    tracker: Tracker,
    suppressor: Suppressor,
    reply: Vec<f32>,
    history: History,
    /// Less than one block.
    waiting: Vec<f32>,
    /// The block at which the last phrase that was given ended.
    given_to: usize,
    /// When the loudspeaker was done.
    ended: Option<usize>,
    is_active: bool,
}

impl Default for Canceller {
    fn default() -> Self {
        let (reply, history, waiting) = Default::default();
        let (tracker, suppressor) = (Tracker::new(), Suppressor::new());
        Self { tracker, suppressor, reply, history, waiting, given_to: 0, ended: None, is_active: false }
    }
}

impl Canceller {
    /// `reply` is about to be played.
    pub fn start(&mut self, reply: Vec<f32>) {
        self.tracker.start();
        (self.reply, self.history, self.waiting) = (reply, History::default(), Vec::new());
        (self.given_to, self.ended, self.is_active) = (0, None, true);
    }

    /// The reply goes on with `more`, from this sample of it.
    pub fn extend(&mut self, at: usize, more: &[f32]) {
        self.reply.resize(at, 0.0);
        self.reply.extend(more);
    }

    /// The loudspeaker has been given the last of the reply, of which it plays this many samples.
    pub fn end(&mut self, played: usize) {
        self.reply.truncate(played);
        self.ended = Some(self.history.end() * BLOCK);
    }

    /// Whether an echo may still come.
    pub fn is_active(&self) -> bool {
        self.is_active
    }

    /// When the end of the reply reaches the microphone. With no echo, that is known only once it has been played.
    pub fn last_heard(&self) -> Option<usize> {
        let now = (self.history.end() * BLOCK) as f64;
        self.tracker.position().map(|position| (now + self.reply.len() as f64 - position) as usize).or(self.ended)
    }

    /// Gives the microphone's sound without the echo, up to two blocks late, and a phrase that has just ended.
    /// Until the echo has been found, that sound still holds it.
    pub fn push(&mut self, sound: &[f32]) -> (Vec<f32>, Option<Phrase>) {
        let (mut waiting, mut clean, mut phrase) = (std::mem::take(&mut self.waiting), Vec::new(), None);
        waiting.extend(sound);
        let mut rest = &waiting[..];
        while let Some((block, later)) = rest.split_first_chunk().filter(|_| self.is_active) {
            rest = later;
            self.history.push(*block);
            let (changed, newest) = (self.tracker.push(&mut self.history, &self.reply), self.history.end() - 1);
            for number in changed.saturating_sub(1)..newest {
                self.suppressor.clean(&mut self.history, number);
            }
            self.is_active = match self.tracker.position() {
                Some(position) => position < (self.reply.len() + PARTITIONS * BLOCK) as f64,
                None => newest * BLOCK < self.reply.len() + LONGEST_DELAY,
            };
            let ready = newest.saturating_sub(1)..newest + usize::from(!self.is_active);
            clean.extend(self.history.sound(ready, |moment| moment.clean));
            phrase = self.ended_phrase().or(phrase);
        }
        if self.is_active {
            self.waiting = rest.into()
        } else {
            clean.extend(rest)
        }
        (clean, phrase)
    }

    /// When a person began to speak, if it is beyond doubt that one is speaking now.
    pub fn speaking_since(&mut self) -> Option<usize> {
        let loud = self.loud_part().filter(|loud| loud.end + PAUSE > self.cleaned())?;
        (self.is_clear(&loud) && self.is_a_person(&loud, OVER_THE_LEAK)).then_some(loud.start * BLOCK)
    }

    /// All since a person began to speak, if one probably has. It is cleaner than it was at first, since the filter
    /// has learnt more. An echo that has only just begun is given time to be found.
    pub fn spoken_over(&mut self) -> Option<Vec<f32>> {
        let (now, least) = (self.cleaned(), if self.tracker.position().is_some() { 0 } else { TIME_TO_FIND });
        let loud = self.loud_part().filter(|loud| loud.start + least <= now && !self.tracker.was_upset(loud))?;
        let since = loud.start.saturating_sub(LEAD_IN)..now;
        self.is_a_person(&loud, OVER_THE_LEAK).then(|| self.history.sound(since, |moment| moment.clean))
    }

    /// Whether the last `length` samples may hold nothing but the reply.
    pub fn is_only_echo(&mut self, length: usize) -> bool {
        let blocks = self.history.last(length / BLOCK);
        self.tracker.was_upset(&blocks) || !self.is_a_person(&blocks, OVER_THE_LEAK)
    }

    /// The number of the first block that has no clean sound yet.
    fn cleaned(&self) -> usize {
        self.history.end().saturating_sub(1)
    }

    fn loud_part(&self) -> Option<Range<usize>> {
        let kept = self.history.last(usize::MAX).start..self.cleaned();
        let moments = kept.clone().filter_map(|number| self.history.get(number));
        let loud = phrase::latest(&Vec::from_iter(moments.map(|moment| moment.power)))?;
        Some(kept.start + loud.start..kept.start + loud.end)
    }

    fn ended_phrase(&mut self) -> Option<Phrase> {
        let loud = self.loud_part().filter(|loud| loud.end + PAUSE <= self.cleaned() && loud.end > self.given_to)?;
        self.given_to = self.cleaned() - PAUSE / 2;
        self.is_a_person(&loud, OVER_THE_LEAK).then(|| Phrase {
            sound: self.history.sound(loud.start.saturating_sub(LEAD_IN)..self.cleaned(), |moment| moment.clean),
            began: loud.start * BLOCK,
            is_clear: self.is_clear(&loud),
        })
    }

    /// The sound must be more than the echo can explain, and no part of it may be found in the reply.
    fn is_a_person(&mut self, blocks: &Range<usize>, margin: f32) -> bool {
        let (start, piece) = (blocks.start.saturating_sub(PAUSE), LONGEST_PIECE / BLOCK);
        let end = self.history.end().min(blocks.end + PAUSE);
        let mut pieces = (start..end).step_by(piece).map(|at| at.min(end.saturating_sub(piece)).max(start)..end);
        self.stands_out(blocks, margin)
            && !pieces.any(|piece| self.tracker.has_missed(&self.history, piece, &self.reply))
    }

    fn is_clear(&self, blocks: &Range<usize>) -> bool {
        self.stands_out(blocks, FAR_OVER_THE_LEAK) && !self.tracker.was_upset(blocks)
    }

    fn stands_out(&self, blocks: &Range<usize>, margin: f32) -> bool {
        let moments = || blocks.clone().filter_map(|number| self.history.get(number));
        let own: f32 = moments().map(|moment| moment.power).sum();
        let echo: f32 = moments().map(|moment| energy(&moment.predicted)).sum();
        let leak = moments().flat_map(|moment| &moment.leak).sum::<f32>() / BLOCK as f32;
        own > (margin * leak).max(FAINT * echo).max(SILENT * blocks.len() as f32)
    }
}
