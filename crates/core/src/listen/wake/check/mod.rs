//! The second stage: the peaks that wait for Whisper to listen to the same sound, and what its answer makes of them.
//! Without an answer, the model's strict cutoff decides. A television must never keep Whisper busy.

#[cfg(test)]
mod tests;

use std::{collections::VecDeque, ops::RangeInclusive, time::Duration};

use super::{Wake, peaks::Peak, phrases::Phrase, quiet::quietness, word::HIGHEST_SCORE};
use crate::listen::samples;

pub const CHECK_DEADLINE: Duration = Duration::from_secs(2);
/// The utterance that it would start over must not end first.
const MID_COMMAND_DEADLINE: Duration = Duration::from_millis(400);
/// In log-odds. Whisper is needed for the command itself.
const LOWEST_MID_COMMAND: f32 = 3.0;
/// A word's scores may go on rising for this long after its first peak.
const SAME_SAYING: Duration = Duration::from_millis(300);
/// Each look by Whisper adds this to a debt that time pays off.
const COST: Duration = Duration::from_secs(20);
/// The looks that may be owed. Each unit of log-odds over the cutoff allows one more, so that a stream of faint peaks
/// leaves some for a clearer one.
const LOOKS_OWED: RangeInclusive<f32> = 3.0..=12.0;
/// Less than Whisper gives to most sounds. A peak that needs no more is not checked.
const HOPELESS: f32 = -20.0;
/// An answer this little under what is needed gets a second look, which begins earlier in case the word was slow.
const NEAR_MISS: f32 = 3.0;
const EARLIER: Duration = Duration::from_millis(150);

/// Sound that may end with a wake word. The answer is the log-probability that it holds one of the spellings.
#[derive(Debug, Clone, PartialEq)]
pub struct Candidate {
    pub number: u64,
    pub sound: Vec<f32>,
    pub spellings: Vec<String>,
    /// Any answer this low fails, so the search for the spellings may stop there.
    pub floor: f32,
}

/// What the first stage makes of the last sound, while its scores are over the eager cutoff.
pub(super) struct Sign<'a> {
    pub(super) phrase: &'a Phrase,
    pub(super) peak: Peak,
    /// This is true once for each peak.
    pub(super) is_new: bool,
    /// It is there if the model alone would wake now.
    pub(super) strict_score: Option<f32>,
    pub(super) mid_command: bool,
}

#[derive(Default)]
pub(super) struct Checks {
    pending: Vec<Pending>,
    unsent: Vec<Candidate>,
    count: u64,
    debt: Duration,
}

struct Pending {
    number: u64,
    word: usize,
    age: Duration,
    deadline: Duration,
    peak: Peak,
    /// The least that Whisper's log-probability must be.
    needed: f32,
    strict_score: Option<f32>,
    answer: Option<f32>,
    second_look: Option<Candidate>,
}

impl Checks {
    pub(super) fn note(&mut self, word: usize, sign: &Sign, history: &VecDeque<f32>) {
        for pending in self.pending.iter_mut().filter(|own| own.word == word && own.age <= SAME_SAYING) {
            pending.strict_score = sign.strict_score.or(pending.strict_score);
            pending.peak.follow(sign.peak);
        }
        if sign.is_new {
            self.begin(word, sign, history);
        }
    }

    fn begin(&mut self, word: usize, sign: &Sign, history: &VecDeque<f32>) {
        let Sign { phrase, peak, strict_score, mid_command, .. } = sign;
        self.count += 1;
        let start = history.len().saturating_sub(samples(peak.since_onset + phrase.lasts));
        // A wake in the middle of a command throws that command away.
        let caution = if *mid_command { 1.0 } else { quietness(history, start) };
        let needed = phrase.needed(peak.log_odds, caution);
        let looks = (LOOKS_OWED.start() + (peak.log_odds - phrase.eager_cutoff).max(0.0)).min(*LOOKS_OWED.end());
        let is_worth_it = !mid_command || strict_score.is_some() || peak.log_odds > LOWEST_MID_COMMAND;
        let is_checked = needed > HOPELESS && self.debt + COST <= COST.mul_f32(looks) && is_worth_it;
        let (mut deadline, mut second_look) = (Duration::ZERO, None);
        if is_checked {
            self.debt += COST;
            deadline = if *mid_command { MID_COMMAND_DEADLINE } else { CHECK_DEADLINE };
            let from = |start: usize| Candidate {
                number: self.count,
                sound: history.range(start..).copied().collect(),
                spellings: phrase.spellings.clone(),
                floor: needed - NEAR_MISS,
            };
            second_look = (!mid_command).then(|| from(start.saturating_sub(samples(EARLIER))));
            self.unsent.push(from(start));
        }
        self.pending.push(Pending {
            number: self.count,
            word,
            age: Duration::ZERO,
            deadline,
            peak: *peak,
            needed,
            strict_score: *strict_score,
            answer: None,
            second_look,
        });
    }

    pub(super) fn take_candidates(&mut self) -> Vec<Candidate> {
        std::mem::take(&mut self.unsent)
    }

    /// `None` if there will be no answer.
    pub(super) fn answer(&mut self, number: u64, log_p: Option<f32>) {
        let Some(pending) = self.pending.iter_mut().find(|pending| pending.number == number) else { return };
        // If the second look fails to come, the first stands.
        pending.answer = log_p.filter(|log_p| !log_p.is_nan()).or(pending.answer);
        let is_near_miss = |own: &Candidate| log_p.is_some_and(|log_p| log_p > own.floor && log_p < pending.needed);
        match pending.second_look.take().filter(is_near_miss) {
            Some(candidate) => {
                self.debt += COST;
                self.unsent.push(candidate);
            }
            None => pending.deadline = Duration::ZERO,
        }
    }

    pub(super) fn advance(&mut self, time: Duration) -> Option<Wake> {
        self.debt = self.debt.saturating_sub(time);
        for pending in &mut self.pending {
            pending.age += time;
            pending.peak.age(time);
        }
        let wake = self.pending.iter().find_map(Pending::wake);
        self.pending.retain(|own| own.age <= own.deadline.max(SAME_SAYING));
        // Someone who is using the bridge does not run out of checks.
        wake.inspect(|_| self.debt = Duration::ZERO)
    }

    pub(super) fn drop_all(&mut self) {
        self.pending.clear();
        self.unsent.clear();
    }
}

impl Pending {
    fn wake(&self) -> Option<Wake> {
        let score = match self.answer {
            Some(log_p) if log_p >= self.needed => (1.0 / (1.0 + (self.needed - log_p).exp())).min(HIGHEST_SCORE),
            None if self.age >= self.deadline => self.strict_score?,
            _ => return None,
        };
        Some(Wake { word: self.word, score, peak: self.peak, may_rise_for: SAME_SAYING.saturating_sub(self.age) })
    }
}
