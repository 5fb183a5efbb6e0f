//! The second stage: the peaks that wait for Whisper to listen to the same sound, and what its answer makes of them.
//! Without an answer, the model's strict cutoff decides. A television must never keep Whisper busy.

use std::{collections::VecDeque, time::Duration};

use super::{Wake, peaks::Peak, phrases::Phrase, quiet::quietness, word::HIGHEST_SCORE};
use crate::listen::samples;

pub const CHECK_DEADLINE: Duration = Duration::from_secs(2);
/// The utterance that it would start over must not end first.
const MID_COMMAND_DEADLINE: Duration = Duration::from_millis(400);
/// In log-odds. Whisper is needed for the command itself.
const LOWEST_MID_COMMAND: f32 = 3.0;
/// A word's scores may go on rising for this long after its first peak.
const SAME_SAYING: Duration = Duration::from_millis(300);
/// Each check costs this much credit, which comes back with time.
const COST: Duration = Duration::from_secs(8);
const MOST_DEBT: Duration = Duration::from_secs(96);
/// The rest of the credit is kept for the peaks that would wake with no check.
const MOST_DEBT_FOR_FAINT: Duration = Duration::from_secs(48);
/// Less than Whisper gives to most sounds. A peak that needs no more is not checked.
const HOPELESS: f32 = -20.0;
/// How far under what is needed Whisper still searches, since spellings add up.
const SEARCHED_BELOW: f32 = 2.0;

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
        let sound: Vec<_> = history.range(start..).copied().collect();
        // A wake in the middle of a command throws that command away.
        let caution = if *mid_command { 1.0 } else { quietness(history, start) };
        let needed = phrase.needed(peak.log_odds, caution);
        let most_debt = if peak.log_odds > 0.0 { MOST_DEBT } else { MOST_DEBT_FOR_FAINT };
        let is_worth_it = !mid_command || strict_score.is_some() || peak.log_odds > LOWEST_MID_COMMAND;
        let is_checked = needed > HOPELESS && self.debt + COST <= most_debt && is_worth_it;
        let mut deadline = Duration::ZERO;
        if is_checked {
            self.debt += COST;
            deadline = if *mid_command { MID_COMMAND_DEADLINE } else { CHECK_DEADLINE };
            let (spellings, floor) = (phrase.spellings.clone(), needed - SEARCHED_BELOW);
            self.unsent.push(Candidate { number: self.count, sound, spellings, floor });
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
        });
    }

    pub(super) fn take_candidates(&mut self) -> Vec<Candidate> {
        std::mem::take(&mut self.unsent)
    }

    /// `None` if there will be no answer.
    pub(super) fn answer(&mut self, number: u64, log_p: Option<f32>) {
        if let Some(pending) = self.pending.iter_mut().find(|pending| pending.number == number) {
            (pending.answer, pending.deadline) = (log_p.filter(|log_p| !log_p.is_nan()), Duration::ZERO);
        }
    }

    pub(super) fn advance(&mut self, time: Duration) -> Option<Wake> {
        self.debt = self.debt.saturating_sub(time);
        for pending in &mut self.pending {
            pending.age += time;
            pending.peak.age(time);
        }
        let wake = self.pending.iter().find_map(Pending::wake);
        self.pending.retain(|own| own.answer.is_none() && own.age <= own.deadline.max(SAME_SAYING));
        // Someone who is using the bridge does not run out of checks.
        wake.inspect(|_| self.debt = self.debt.saturating_sub(COST))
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

#[cfg(test)]
mod tests {
    use super::{super::Sensitivity, *};

    const TICK: Duration = Duration::from_millis(10);

    struct Rig {
        checks: Checks,
        phrase: Phrase,
        history: VecDeque<f32>,
        mid_command: bool,
    }

    fn in_noise() -> Rig {
        let phrase = Phrase::of(Some("Alexa"), None, Sensitivity::default()).unwrap();
        Rig { checks: Checks::default(), phrase, history: vec![0.1; 32_000].into(), mid_command: false }
    }

    impl Rig {
        /// The number of its candidate, if it gets one.
        fn peak(&mut self, log_odds: f32) -> Option<u64> {
            let peak = Peak { log_odds, ..Peak::sudden(20 * TICK) };
            let strict_score = (log_odds > 2.0).then_some(0.9);
            let sign = Sign { phrase: &self.phrase, peak, is_new: true, strict_score, mid_command: self.mid_command };
            self.checks.note(0, &sign, &self.history);
            self.checks.take_candidates().pop().map(|candidate| candidate.number)
        }

        /// The milliseconds from the word's onset to its wake, if that comes within `milliseconds`.
        fn wait(&mut self, milliseconds: usize) -> Option<u128> {
            (0..milliseconds / 10).find_map(|_| self.checks.advance(TICK)).map(|wake| wake.peak.since_onset.as_millis())
        }

        fn wakes(mut self, log_odds: f32, log_p: Option<f32>) -> bool {
            let number = self.peak(log_odds).unwrap();
            self.checks.answer(number, log_p);
            self.wait(5_000).is_some()
        }
    }

    #[test]
    fn whisper_rescues_a_faint_peak_and_removes_a_false_one() {
        assert!(in_noise().wakes(-4.0, Some(-2.0)));
        assert!(!in_noise().wakes(-4.0, Some(-9.0)) && in_noise().wakes(2.0, Some(-9.0)));
        assert!(!in_noise().wakes(8.0, Some(-15.0)));
    }

    #[test]
    fn in_a_quiet_room_whisper_must_hear_the_word_well() {
        let mut quiet = in_noise();
        quiet.history.extend([0.0; 2_000]);
        assert!(!quiet.wakes(2.0, Some(-9.0)));
    }

    #[test]
    fn without_an_answer_the_strict_cutoff_decides() {
        assert!(in_noise().wakes(4.0, None) && in_noise().wakes(4.0, Some(f32::NAN)) && !in_noise().wakes(1.0, None));
        for (log_odds, expected) in [(4.0, Some(2_200)), (1.0, None)] {
            let mut late = in_noise();
            let number = late.peak(log_odds).unwrap();
            assert_eq!(late.wait(3_000), expected);
            late.checks.answer(number, Some(0.0));
            assert_eq!(late.wait(100), None);
        }
    }

    #[test]
    fn a_check_that_is_under_way_masks_no_later_one() {
        let mut rig = in_noise();
        let first = rig.peak(4.0).unwrap();
        rig.wait(500);
        let second = rig.peak(-1.0).unwrap();
        rig.checks.answer(first, Some(-18.0));
        assert_eq!(rig.wait(100), None);
        rig.checks.answer(second, Some(-1.0));
        assert_eq!(rig.wait(100), Some(310));
    }

    #[test]
    fn endless_faint_peaks_get_few_checks_and_leave_some_for_a_clear_word() {
        let (mut rig, mut count) = (in_noise(), 0);
        for _ in 0..600 {
            count += usize::from(rig.peak(-2.0).is_some());
            rig.wait(1_000);
        }
        assert!((70..=82).contains(&count), "{count} checks in ten minutes");
        assert!(rig.peak(4.0).is_some());
    }

    #[test]
    fn only_a_clear_word_may_start_a_command_over_and_it_waits_little() {
        let mut rig = Rig { mid_command: true, ..in_noise() };
        assert_eq!((rig.peak(1.0), rig.wait(3_000)), (None, None));
        assert!(rig.peak(6.0).is_some());
        assert_eq!(rig.wait(3_000), Some(600));
    }
}
