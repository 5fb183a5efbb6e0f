//! The timing rules of one utterance: when to transcribe on a guess, and when a guess may be acted on.
//! It does no I/O and reads no clock.

use std::time::Duration;

/// A television pauses all the time, and must not keep Whisper busy.
const MOST_GUESSES: u32 = 6;
const LONGEST_GUESS: Duration = Duration::from_secs(8);

/// `T` is what has been made of the words before the current pause.
pub(crate) struct Pace<T> {
    guesses: u32,
    guess: Option<T>,
    lull: bool,
    acted: bool,
    went_on: bool,
}

impl<T> Pace<T> {
    pub(crate) fn new() -> Self {
        Self { guesses: 0, guess: None, lull: false, acted: false, went_on: false }
    }

    /// Whether to transcribe at a pause that follows this much speech.
    pub(crate) fn pause(&mut self, spoken: Duration) -> bool {
        self.guesses += 1;
        self.guesses <= MOST_GUESSES && spoken <= LONGEST_GUESS
    }

    pub(super) fn guessed(&mut self, guess: T) {
        self.guess = Some(guess);
    }

    pub(super) fn lull(&mut self) {
        self.lull = true;
    }

    pub(super) fn resumed(&mut self) {
        (self.guess, self.lull, self.went_on) = (None, false, self.acted);
    }

    /// The guess, once, when the pause is more than a gap between words. After an action there is no other,
    /// so that a sentence is corrected once at most.
    pub(super) fn due(&mut self) -> Option<T> {
        self.guess.take_if(|_| self.lull && !self.acted)
    }

    pub(super) fn act(&mut self) {
        self.acted = true;
    }

    /// Whether anything was said after the action.
    pub(super) fn went_on(&self) -> bool {
        self.went_on
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Acts on whatever is due, and shows at which of the `events` that was.
    #[track_caller]
    fn check(events: &str, expected: &str) {
        let (mut pace, mut seen) = (Pace::new(), Vec::new());
        for (at, event) in events.split(' ').enumerate() {
            match event {
                "words" => pace.guessed(at),
                "lull" => pace.lull(),
                _ => pace.resumed(),
            }
            if let Some(guess) = pace.due() {
                pace.act();
                seen.push(format!("{guess} at {at}"));
            }
        }
        seen.extend(pace.went_on().then(|| "went on".into()));
        assert_eq!(seen.join(", "), expected);
    }

    #[test]
    fn acting_takes_both_the_words_and_a_lull() {
        check("words", "");
        check("lull", "");
        check("words lull", "0 at 1");
        check("lull words", "1 at 1");
    }

    #[test]
    fn more_speech_voids_the_words_and_the_lull() {
        check("words speech lull", "");
        check("lull speech words", "");
        check("words speech words lull", "2 at 3");
    }

    #[test]
    fn an_utterance_is_acted_on_early_once() {
        check("words lull speech words lull", "0 at 1, went on");
    }

    #[test]
    fn endless_talk_gets_few_guesses() {
        let mut pace = Pace::<()>::new();
        assert_eq!((0..100).filter(|_| pace.pause(Duration::from_secs(1))).count(), 6);
        assert!(!Pace::<()>::new().pause(Duration::from_secs(9)));
    }
}
