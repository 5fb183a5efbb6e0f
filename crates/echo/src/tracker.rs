//! Keeps the filter in step with the echo. It finds the delay anew for each reply and after each dropout, follows the
//! volume, and keeps the room's response from one reply to the next.

use std::{array::from_fn, ops::Range};

use crate::{
    BINS, BLOCK, Powers, RATE,
    delay::{Match, Search},
    energy,
    filter::{Filter, LEAD, PARTITIONS},
    history::History,
    reference::{self, Clock},
};

// In blocks.
const CHECK_EVERY: usize = 5;
const CHECKED: usize = 12;
const SEARCHED: usize = 28;
/// A new filter goes over all that it has heard again and again, and so learns from the first words of a first reply.
const REVISE_EVERY: usize = 15;
const REVISE_FOR: usize = 3 * RATE / BLOCK;

/// If more than this share of the power is left, the echo may have moved.
const POOR: f32 = 0.1;
/// The clock follows any smaller change by itself, in samples.
const JUMP: f64 = 1.0;
/// The clarity of a match that is the echo, and of one that other people's speech hardly ever reaches.
const CLEAR: f32 = 7.0;
const SUSPECT: f32 = 5.3;
/// A known room matches better than an unknown one, unless something has been moved.
const MOVED: f32 = 1.3;
/// The volume has changed if a gain that far from 1 explains this share of what is heard, while the reply has this
/// share of its usual power.
const LEAST_CHANGE: f32 = 0.2;
const EXPLAINED: f32 = 0.7;
const SOUNDING: f32 = 0.2;
const GAINS: Range<f32> = 0.01..100.0;
/// The shares of the response that are doubted at a new reply, and for a revision.
const NEW_REPLY_DOUBT: f32 = 0.003;
const REVISION_DOUBT: f32 = 0.3;
/// The share of the echo that no linear filter is trusted with: distortion, jitter and late reflections.
const LEAK: f32 = 0.002;
const LEAK_DECAY: f32 = 0.7;

pub(crate) struct Tracker {
    search: Search,
    filter: Option<Filter>,
    /// How many blocks the filter has learnt from.
    age: usize,
    /// `None` until this reply's echo has been found.
    clock: Option<Clock>,
    drift: f64,
    /// The first block that the clock has been right for ever since.
    steady_from: usize,
    /// The blocks around the last dropout, in which the echo was in two places.
    upset: Range<usize>,
    echo: Powers,
}

impl Tracker {
    pub(crate) fn new() -> Self {
        Self {
            search: Search::new(),
            filter: None,
            age: 0,
            clock: None,
            drift: 0.0,
            steady_from: 0,
            upset: 0..0,
            echo: [0.0; BINS],
        }
    }

    pub(crate) fn start(&mut self) {
        (self.clock, self.upset, self.echo) = (None, 0..0, [0.0; BINS]);
        self.filter.iter_mut().for_each(|filter| filter.doubt(NEW_REPLY_DOUBT));
    }

    /// The sample of the reply that is reaching the microphone now.
    pub(crate) fn position(&self) -> Option<f64> {
        Some(self.clock?.position - LEAD as f64)
    }

    pub(crate) fn was_upset(&self, blocks: &Range<usize>) -> bool {
        blocks.start < self.upset.end && self.upset.start < blocks.end
    }

    /// Whether some of the reply is in these blocks, as the filter has left them.
    pub(crate) fn has_missed(&mut self, history: &History, blocks: Range<usize>, reply: &[f32]) -> bool {
        let residual = history.sound(blocks.clone(), |moment| moment.residual);
        let least = if self.clock.is_some() { CLEAR } else { SUSPECT };
        self.search.compare(&residual, blocks.start * BLOCK, reply).direct().is_some_and(|own| own.clarity > least)
    }

    /// Takes the echo out of the newest block. Gives the first block that has changed, which may be an earlier one.
    pub(crate) fn push(&mut self, history: &mut History, reply: &[f32]) -> usize {
        let newest = history.end() - 1;
        self.follow(history, newest, reply);
        self.age += usize::from(self.clock.is_some());
        if newest.is_multiple_of(CHECK_EVERY)
            && let Some(first) = self.realign(history, reply)
        {
            return first;
        }
        if self.age < REVISE_FOR && newest.is_multiple_of(REVISE_EVERY) {
            return self.revise(history, reply).unwrap_or(newest);
        }
        newest
    }

    /// Cancels a block where the clock says that it is, and moves the clock on.
    fn follow(&mut self, history: &mut History, number: usize, reply: &[f32]) -> Option<()> {
        history.get_mut(number)?.position = Some(self.clock?.position);
        let early_by = self.cancel(history, number, reply)?;
        let clock = self.clock.as_mut()?;
        self.filter.as_mut()?.advance(clock.tick(early_by));
        self.drift = clock.drift;
        Some(())
    }

    /// Gives how early the echo was.
    fn cancel(&mut self, history: &mut History, number: usize, reply: &[f32]) -> Option<(f32, f32)> {
        let (filter, moment) = (self.filter.as_mut()?, history.get_mut(number)?);
        filter.play(reference::read(reply, moment.position?, self.clock?.pace()));
        let cancelled = filter.cancel(&moment.heard);
        for (kept, echo) in self.echo.iter_mut().zip(cancelled.echo) {
            *kept = echo.max(*kept * LEAK_DECAY);
        }
        // During a dropout, the prediction would add the reply to a microphone that does not hear it.
        if energy(&cancelled.residual) < 2.0 * energy(&moment.residual) {
            moment.residual = cancelled.residual;
        }
        moment.leak = from_fn(|bin| cancelled.missed[bin] + LEAK * self.echo[bin]);
        moment.predicted = from_fn(|at| moment.heard[at] - cancelled.residual[at]);
        Some(cancelled.early_by)
    }

    /// Looks for the echo, unless it is being cancelled.
    fn realign(&mut self, history: &mut History, reply: &[f32]) -> Option<usize> {
        let checked = history.last(CHECKED);
        let (heard, residual) =
            (history.sound(checked.clone(), |own| own.heard), history.sound(checked, |own| own.residual));
        if energy(&residual) <= POOR * energy(&heard) {
            return None;
        }
        let searched = history.last(SEARCHED);
        let heard = history.sound(searched.clone(), |moment| moment.heard);
        let mut comparison = self.search.compare(&heard, searched.start * BLOCK, reply);
        let known = self.filter.as_mut().and_then(|filter| comparison.through(filter.impulse_response()));
        let known = known.filter(|known| known.clarity > CLEAR);
        let is_new = |direct: &Match| direct.clarity > known.map_or(CLEAR, |known| MOVED * known.clarity);
        let direct = comparison.direct().filter(is_new);
        let found = direct.or(known)?;
        // The match is truest in the middle of the piece.
        let position = found.position - self.drift * searched.len() as f64 / 2.0;
        let before = history.get(searched.start).and_then(|moment| moment.position);
        let is_same = before.is_some_and(|before| (before - position).abs() < JUMP);
        if is_same && self.age < REVISE_FOR {
            return None;
        } else if is_same && direct.is_none() {
            return self.follow_volume(history, reply);
        }
        if direct.is_some() {
            let played = reference::part(reply, position as isize - LEAD as isize, heard.len());
            self.filter = Some(Filter::new((energy(&heard) / energy(&played)).min(1e3)));
            self.age = 0;
        }
        if self.clock.is_some() {
            self.upset = searched.start..searched.end + CHECKED;
        }
        (self.clock, self.steady_from) = (Some(Clock::new(position, self.drift)), searched.start);
        self.rewind(position, reply);
        for number in searched.clone() {
            self.follow(history, number, reply);
        }
        self.follow_volume(history, reply);
        Some(searched.start)
    }

    /// If the echo is the predicted one but for its size, the filter is scaled to fit.
    fn follow_volume(&mut self, history: &mut History, reply: &[f32]) -> Option<usize> {
        let checked = history.last(CHECKED);
        let heard = history.sound(checked.clone(), |moment| moment.heard);
        let echo = history.sound(checked.clone(), |moment| moment.predicted);
        let product: f32 = heard.iter().zip(&echo).map(|(heard, echo)| heard * echo).sum();
        let gain = product / energy(&echo);
        let played = reference::part(reply, history.get(checked.start)?.position? as isize, heard.len());
        let is_sounding = energy(&played) / played.len() as f32 > SOUNDING * energy(reply) / reply.len() as f32;
        let is_another_size = (gain - 1.0).abs() > LEAST_CHANGE && GAINS.contains(&gain.abs());
        if !(is_sounding && is_another_size && product * gain > EXPLAINED * energy(&heard)) {
            return None;
        }
        self.filter.as_mut()?.amplify(gain);
        self.steady_from = checked.start;
        self.replay(history, checked.start, reply)
    }

    fn revise(&mut self, history: &mut History, reply: &[f32]) -> Option<usize> {
        self.clock.and(self.filter.as_mut())?.doubt(REVISION_DOUBT);
        self.replay(history, self.steady_from.max(history.last(REVISE_FOR).start), reply)
    }

    /// Goes over the blocks from `first` on once more.
    fn replay(&mut self, history: &mut History, first: usize, reply: &[f32]) -> Option<usize> {
        self.rewind(history.get(first)?.position?, reply);
        for number in first..history.end() {
            self.cancel(history, number, reply);
        }
        self.rewind(self.clock?.position, reply);
        Some(first)
    }

    /// Gives the filter what was played before `position`.
    fn rewind(&mut self, position: f64, reply: &[f32]) -> Option<()> {
        let (filter, pace) = (self.filter.as_mut()?, self.clock?.pace());
        for earlier in (1..=PARTITIONS).rev() {
            filter.play(reference::read(reply, position - earlier as f64 * pace, pace));
        }
        Some(())
    }
}
