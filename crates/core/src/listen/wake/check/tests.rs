//! Peaks of "alexa", and Whisper's answers to them.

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
    let (mut clear, mut faint) = (in_noise(), in_noise());
    let (_, number) = (clear.peak(4.0), faint.peak(1.0).unwrap());
    assert_eq!((clear.wait(3_000), faint.wait(3_000)), (Some(2_200), None));
    faint.checks.answer(number, Some(0.0));
    assert_eq!(faint.wait(100), None);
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
    assert!((30..=38).contains(&count), "{count} checks in ten minutes");
    assert!(rig.peak(4.0).is_some());
}

#[test]
fn only_a_clear_word_may_start_a_command_over_and_it_waits_little() {
    let mut rig = Rig { mid_command: true, ..in_noise() };
    assert_eq!((rig.peak(1.0), rig.wait(3_000)), (None, None));
    assert!(rig.peak(6.0).is_some());
    assert_eq!(rig.wait(3_000), Some(600));
}

#[test]
fn a_near_miss_gets_one_second_look_which_begins_earlier() {
    for (second, wakes) in [(Some(-5.0), true), (Some(-10.0), false), (None, false)] {
        let mut rig = in_noise();
        let number = rig.peak(4.0).unwrap();
        rig.checks.answer(number, Some(-11.5));
        assert_eq!(rig.wait(500), None);
        assert!(matches!(&rig.checks.take_candidates()[..], [again] if again.sound.len() == 18_400));
        rig.checks.answer(number, second.map(|log_p| log_p - 1.5));
        assert_eq!((rig.checks.take_candidates().len(), rig.wait(5_000).is_some()), (0, wakes));
    }
}
