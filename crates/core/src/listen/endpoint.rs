//! Decides where an utterance starts, pauses and ends, from how likely each frame is to be speech.
//! It never reads a clock: time is an argument.

use std::time::Duration;

/// Speech starts above the first and stops below the second, so that a doubtful frame changes nothing.
pub(super) const STARTS: f32 = 0.5;
const STOPS: f32 = 0.35;
/// Anything shorter is a click or a knock.
const SHORTEST_WORD: Duration = Duration::from_millis(96);
/// A fast machine transcribes between here and the lull, so the words are there when they may be acted on.
const PAUSE: Duration = Duration::from_millis(128);
const LULL: Duration = Duration::from_millis(224);
const END: Duration = Duration::from_millis(704);
const END_OF_UNFINISHED: Duration = Duration::from_millis(1_792);
const GIVE_UP: Duration = Duration::from_secs(5);
const LONGEST: Duration = Duration::from_secs(15);
/// A shorter press is a tap, after which silence ends the utterance as usual.
const TAP: Duration = Duration::from_millis(500);
/// People let go during their last syllable.
const AFTER_RELEASE: Duration = Duration::from_millis(160);
/// Silero is late to notice a soft first sound.
const LEAD_IN: Duration = Duration::from_millis(320);

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Boundary {
    Pause,
    Lull,
    Resumed,
    End,
}

#[derive(Default)]
pub(super) struct Endpointer {
    /// Speech that is over by this time may be the end of the wake word, so it does not count alone.
    guard: Duration,
    now: Duration,
    speaking_since: Option<Duration>,
    first_sound: Option<Duration>,
    last_sound: Duration,
    last_word: Option<Duration>,
    /// What the current silence has been reported as.
    silence: Option<Boundary>,
    unfinished: bool,
    /// While a button is held, only letting go ends the utterance.
    held: bool,
    let_go: Option<Duration>,
    /// Sound may lead up to the first word, but is not one.
    in_doubt: bool,
}

impl Endpointer {
    pub(super) fn with_guard(guard: Duration) -> Self {
        Self { guard, ..Self::default() }
    }

    pub(super) fn held() -> Self {
        Self { held: true, ..Self::default() }
    }

    pub(super) fn release(&mut self) {
        if !std::mem::take(&mut self.held) || self.now < TAP {
            return;
        }
        match self.last_word {
            Some(_) => self.let_go = Some(self.now + AFTER_RELEASE),
            // However slow the press, the words are still to come.
            None => self.guard = self.now,
        }
    }

    /// It holds for the current silence only.
    pub(super) fn wait_longer(&mut self) {
        self.unfinished = self.silence.is_some();
    }

    /// Whether the frames to come may be somebody else's.
    pub(super) fn doubt(&mut self, in_doubt: bool) {
        self.in_doubt = in_doubt;
    }

    /// The speech since then was somebody else's.
    pub(super) fn take_back(&mut self, since: Duration) {
        self.last_word = self.last_word.map(|last_word| last_word.min(since));
    }

    /// Takes the frame that ends `at` this time after listening began.
    pub(super) fn push(&mut self, speech: f32, at: Duration) -> Option<Boundary> {
        let before = std::mem::replace(&mut self.now, at);
        let speaking = speech >= if self.speaking_since.is_some() { STOPS } else { STARTS };
        self.speaking_since = speaking.then(|| self.speaking_since.unwrap_or(before));
        let boundary = match self.speaking_since {
            Some(since) => self.sound(since),
            None => self.quiet(),
        };
        if at >= self.let_go.unwrap_or(LONGEST).min(LONGEST) { Some(Boundary::End) } else { boundary }
    }

    fn sound(&mut self, since: Duration) -> Option<Boundary> {
        self.first_sound.get_or_insert(since);
        self.last_sound = self.now;
        if self.now - since < SHORTEST_WORD || self.now <= self.guard || self.in_doubt {
            return None;
        }
        self.last_word = Some(self.now);
        self.unfinished = false;
        self.silence.take().map(|_| Boundary::Resumed)
    }

    fn quiet(&mut self) -> Option<Boundary> {
        let Some(last_word) = self.last_word else {
            if self.now - self.last_sound >= LULL {
                self.first_sound = None;
            }
            return (!self.held && self.now >= GIVE_UP + self.guard).then_some(Boundary::End);
        };
        let (next, after) = match self.silence {
            None => (Boundary::Pause, PAUSE),
            Some(_) if self.held || self.let_go.is_some() => return None,
            Some(Boundary::Pause) => (Boundary::Lull, LULL),
            Some(_) => (Boundary::End, if self.unfinished { END_OF_UNFINISHED } else { END }),
        };
        (self.now - last_word >= after).then(|| *self.silence.insert(next))
    }

    /// The speech so far, with margins. The end adds only silence to a pause, so work begun there holds.
    pub(super) fn speech_in<'a>(&self, heard: &'a [f32]) -> Option<&'a [f32]> {
        let (start, end) = (self.first_sound?.saturating_sub(LEAD_IN), self.last_word? + LULL);
        heard.get(super::samples(start)..super::samples(end).min(heard.len()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `script` alternates milliseconds of quiet and of speech, and quiet follows it.
    #[track_caller]
    fn check(guard: u64, script: &[usize], expected: &str) {
        check_waiting(guard, script, 0, expected);
    }

    /// It is told to wait longer at the millisecond `told`.
    #[track_caller]
    fn check_waiting(guard: u64, script: &[usize], told: u64, expected: &str) {
        let mut endpointer = Endpointer::with_guard(Duration::from_millis(guard));
        let speech = script.iter().zip([0.1, 0.9].iter().cycle()).flat_map(|(&ms, &speech)| vec![speech; ms / 4]);
        let mut seen = String::new();
        for (speech, frame) in speech.chain(std::iter::repeat(0.1)).zip(1..) {
            if 4 * frame == told {
                endpointer.wait_longer();
            }
            let Some(boundary) = endpointer.push(speech, Duration::from_millis(4 * frame)) else { continue };
            seen += &format!("{boundary:?}@{} ", 4 * frame);
            if boundary == Boundary::End {
                break;
            }
        }
        let clock: Vec<_> = (0..16 * 16_000).map(|n| (n / 16) as f32).collect();
        let kept = endpointer.speech_in(&clock).map(|kept| format!("{}..{}", kept[0], kept[kept.len() - 1] + 1.0));
        assert_eq!(seen + kept.as_deref().unwrap_or("nothing"), expected);
    }

    #[test]
    fn speech_ends_after_a_silence_but_not_after_a_pause() {
        check(0, &[1000, 1000], "Pause@2128 Lull@2224 End@2704 680..2224");
        check(0, &[0, 1000, 600, 400], "Pause@1128 Lull@1224 Resumed@1696 Pause@2128 Lull@2224 End@2704 0..2224");
    }

    #[test]
    fn unfinished_words_get_a_longer_silence_once() {
        check_waiting(0, &[0, 1000], 1300, "Pause@1128 Lull@1224 End@2792 0..1224");
        let goes_on = "Pause@1128 Lull@1224 Resumed@2596 Pause@3128 Lull@3224 End@3704 0..3224";
        check_waiting(0, &[0, 1000, 1500, 500], 1300, goes_on);
        let too_late = "Pause@1128 Resumed@1256 Pause@2128 Lull@2224 End@2704 0..2224";
        check_waiting(0, &[0, 1000, 160, 840], 1300, too_late);
    }

    #[test]
    fn a_held_button_outlasts_any_silence_and_a_tap_does_not() {
        let end = |released: u64| {
            let mut endpointer = Endpointer::held();
            let mut push = |at| {
                (at == released).then(|| endpointer.release());
                endpointer.push(f32::from(at <= 1000), Duration::from_millis(at))
            };
            (4..).step_by(4).find(|&at| push(at) == Some(Boundary::End)).unwrap()
        };
        assert_eq!([100, 900, 8_000, 60_000].map(end), [1_704, 1_056, 8_156, 15_000]);
    }

    #[test]
    fn a_slow_press_with_no_words_is_a_tap() {
        let mut endpointer = Endpointer::held();
        let mut push = |at| {
            (at == 6_000).then(|| endpointer.release());
            endpointer.push(f32::from((7_000..=8_000).contains(&at)), Duration::from_millis(at))
        };
        assert_eq!((4..).step_by(4).find(|&at| push(at) == Some(Boundary::End)), Some(8_704));
    }

    #[test]
    fn listening_is_bounded() {
        check(0, &[], "End@5000 nothing");
        check(0, &[4960, 1040], "Pause@6128 Lull@6224 End@6704 4640..6224");
        check(0, &[0, 60_000], "End@15000 0..15224");
    }

    #[test]
    fn a_click_neither_starts_nor_prolongs_speech() {
        check(0, &[1000, 64], "End@5000 nothing");
        check(0, &[0, 1000, 400, 64], "Pause@1128 Lull@1224 End@1704 0..1224");
    }

    #[test]
    fn the_end_of_the_wake_word_is_no_command_but_a_quick_first_word_is_kept() {
        check(400, &[0, 200], "End@5400 nothing");
        check(400, &[0, 200, 1800, 1000], "Pause@3128 Lull@3224 End@3704 1680..3224");
        check(400, &[0, 360, 140, 500], "Pause@1128 Lull@1224 End@1704 0..1224");
    }
}
