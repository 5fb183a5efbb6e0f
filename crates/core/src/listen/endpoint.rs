//! Decides where an utterance starts, pauses and ends, from how likely each frame is to be speech.
//! It never reads a clock: time is an argument.

use std::{ops::Range, time::Duration};

/// Speech starts above the first and stops below the second, so that a doubtful frame changes nothing.
pub(super) const STARTS: f32 = 0.5;
const STOPS: f32 = 0.35;
/// Anything shorter is a click or a knock.
const SHORTEST_WORD: Duration = Duration::from_millis(96);
/// A fast machine transcribes between here and the lull, so the words are there when they may be acted on.
const PAUSE: Duration = Duration::from_millis(128);
const LULL: Duration = Duration::from_millis(224);
/// The lengths of silence that are reported, since a turn may be taken to be over at any of them.
pub const SILENCES: [Duration; 7] = [
    LULL,
    Duration::from_millis(288),
    Duration::from_millis(384),
    Duration::from_millis(576),
    Duration::from_millis(672),
    Duration::from_millis(1_344),
    Duration::from_millis(1_792),
];
/// Unless it is told to end sooner, or to wait longer.
const END: Duration = Duration::from_millis(704);
/// Two seconds after the earliest action.
const LATEST_END: Duration = Duration::from_millis(2_240);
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
    Lull(Duration),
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
    /// How long the current silence may last, if not as long as usual.
    allowed: Option<Duration>,
    /// The middles of long pauses. They may hold a reply's echo, and Whisper would take one for a full stop.
    gaps: Vec<Range<Duration>>,
    /// While a button is held, only letting go ends the utterance.
    held: bool,
    let_go: Option<Duration>,
    deadline: Option<Duration>,
    /// Sound may lead up to the first word, but is not one.
    in_doubt: bool,
    /// Silero stays sure of speech for up to 150 ms after it, so a frame with next to no sound counts as silence.
    is_faint: bool,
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
        self.allowed = self.silence.map(|_| LATEST_END);
    }

    /// Ends the utterance, unless speech has come since the silence that this is meant for.
    pub(super) fn stop(&mut self) {
        if let Some(Boundary::Lull(silence)) = self.silence {
            self.allowed = (silence >= SILENCES[2]).then_some(silence).or(self.allowed);
        }
    }

    pub(super) fn end_within(&mut self, time: Duration) {
        self.deadline = Some(self.now + time);
    }

    pub(super) fn is_in_long_pause(&self) -> bool {
        matches!(self.silence, Some(Boundary::Lull(silence)) if silence > LULL)
    }

    /// Whether the frames to come may be somebody else's.
    pub(super) fn doubt(&mut self, in_doubt: bool) {
        self.in_doubt = in_doubt;
    }

    pub(super) fn faint(&mut self, is_faint: bool) {
        self.is_faint = is_faint;
    }

    /// The speech since then was somebody else's.
    pub(super) fn take_back(&mut self, since: Duration) {
        self.last_word = self.last_word.map(|last_word| last_word.min(since));
    }

    /// Takes the frame that ends `at` this time after listening began.
    pub(super) fn push(&mut self, speech: f32, at: Duration) -> Option<Boundary> {
        // Frames may be judged again.
        let before = std::mem::replace(&mut self.now, at).min(at);
        let speaking = speech >= if self.speaking_since.is_some() { STOPS } else { STARTS };
        self.speaking_since = speaking.then(|| self.speaking_since.unwrap_or(before));
        let boundary = match self.speaking_since.filter(|_| !self.is_faint) {
            Some(since) => self.sound(since),
            None => self.quiet(),
        };
        if at >= self.let_go.or(self.deadline).unwrap_or(LONGEST).min(LONGEST) { Some(Boundary::End) } else { boundary }
    }

    fn sound(&mut self, since: Duration) -> Option<Boundary> {
        self.first_sound.get_or_insert(since);
        self.last_sound = self.now;
        if self.now - since < SHORTEST_WORD || self.now <= self.guard || self.in_doubt {
            return None;
        }
        let gap = self.last_word.replace(self.now).map(|last_word| last_word + LULL..since.saturating_sub(LEAD_IN));
        self.allowed = None;
        self.silence.take()?;
        self.gaps.extend(gap.filter(|gap| !gap.is_empty()));
        Some(Boundary::Resumed)
    }

    fn quiet(&mut self) -> Option<Boundary> {
        let Some(last_word) = self.last_word else {
            if self.now - self.last_sound >= LULL {
                self.first_sound = None;
            }
            return (!self.held && self.now >= GIVE_UP + self.guard).then_some(Boundary::End);
        };
        let silence = self.now.saturating_sub(last_word);
        let next = match self.silence {
            None => (silence >= PAUSE).then_some(Boundary::Pause)?,
            Some(_) if self.held || self.let_go.is_some() => return None,
            Some(_) if silence >= self.allowed.unwrap_or(END) => Boundary::End,
            Some(_) => Boundary::Lull(SILENCES.into_iter().rfind(|&length| length <= silence)?),
        };
        let is_new = match (self.silence, next) {
            (Some(Boundary::Lull(last)), Boundary::Lull(length)) => length > last,
            (last, _) => last != Some(Boundary::End),
        };
        is_new.then(|| *self.silence.insert(next))
    }

    /// The speech so far, with margins. The end adds only silence to a pause, so work begun there holds.
    pub(super) fn speech_in<'a>(&self, heard: &'a [f32]) -> Option<&'a [f32]> {
        heard.get(self.span(heard)?)
    }

    /// The same in pieces, without the middles of long pauses.
    pub(super) fn pieces_in<'a>(&self, heard: &'a [f32]) -> Option<Vec<&'a [f32]>> {
        let whole = self.span(heard)?;
        let gaps = self.gaps.iter().flat_map(|gap| [gap.start, gap.end]).map(super::samples);
        let edges: Vec<_> = [whole.start].into_iter().chain(gaps).chain([whole.end]).collect();
        Some(edges.chunks(2).filter_map(|piece| heard.get(piece[0]..piece[1].min(whole.end))).collect())
    }

    fn span(&self, heard: &[f32]) -> Option<Range<usize>> {
        let (start, end) = (self.first_sound?.saturating_sub(LEAD_IN), self.last_word? + LULL);
        Some(super::samples(start)..super::samples(end).min(heard.len()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `script` alternates milliseconds of quiet and of speech, and quiet follows it.
    #[track_caller]
    fn check(guard: u64, script: &[usize], expected: &str) {
        check_told(guard, script, (0, Endpointer::stop), expected);
    }

    /// It is told something at the millisecond `told`. Lulls are left out.
    #[track_caller]
    fn check_told(guard: u64, script: &[usize], (told, tell): (u64, fn(&mut Endpointer)), expected: &str) {
        let mut endpointer = Endpointer::with_guard(Duration::from_millis(guard));
        let speech = script.iter().zip([0.1, 0.9].iter().cycle()).flat_map(|(&ms, &speech)| vec![speech; ms / 4]);
        let mut seen = String::new();
        for (speech, frame) in speech.chain(std::iter::repeat(0.1)).zip(1..) {
            if 4 * frame == told {
                tell(&mut endpointer);
            }
            let Some(boundary) = endpointer.push(speech, Duration::from_millis(4 * frame)) else { continue };
            if !matches!(boundary, Boundary::Lull(_)) {
                seen += &format!("{boundary:?}@{} ", 4 * frame);
            }
            if boundary == Boundary::End {
                break;
            }
        }
        let clock: Vec<_> = (0..16 * 16_000).map(|n| (n / 16) as f32).collect();
        let shown = |piece: &&[f32]| format!("{}..{}", piece[0], piece[piece.len() - 1] + 1.0);
        let kept = endpointer.pieces_in(&clock).map(|pieces| Vec::from_iter(pieces.iter().map(shown)).join("+"));
        assert_eq!(seen + kept.as_deref().unwrap_or("nothing"), expected);
    }

    #[test]
    fn speech_ends_after_a_silence_but_not_after_a_pause() {
        check(0, &[1000, 1000], "Pause@2128 End@2704 680..2224");
        check(0, &[0, 1000, 600, 400], "Pause@1128 Resumed@1696 Pause@2128 End@2704 0..1224+1280..2224");
    }

    #[test]
    fn a_longer_silence_is_allowed_once_and_its_middle_is_left_out() {
        let told = (1300, Endpointer::wait_longer as fn(&mut _));
        check_told(0, &[0, 1000], told, "Pause@1128 End@3240 0..1224");
        check_told(0, &[0, 1000, 1500, 500], told, "Pause@1128 Resumed@2596 Pause@3128 End@3704 0..1224+2180..3224");
        check_told(0, &[0, 1000, 160, 840], told, "Pause@1128 Resumed@1256 Pause@2128 End@2704 0..2224");
    }

    #[test]
    fn it_stops_when_it_is_told_to_unless_speech_has_come_since() {
        check_told(0, &[0, 1000], (1500, Endpointer::stop), "Pause@1128 End@1500 0..1224");
        let goes_on = "Pause@1128 Resumed@1536 Pause@1728 End@2304 0..1824";
        check_told(0, &[0, 1000, 440, 160], (1900, Endpointer::stop), goes_on);
    }

    #[test]
    fn each_length_of_silence_is_reported_once() {
        let mut endpointer = Endpointer::default();
        let lulls = (1..100).filter_map(|frame| {
            endpointer.wait_longer();
            match endpointer.push(f32::from(frame <= 10), Duration::from_millis(32 * frame))? {
                Boundary::Lull(silence) => Some((silence, Duration::from_millis(32 * (frame - 10)))),
                _ => None,
            }
        });
        assert_eq!(Vec::from_iter(lulls), SILENCES.map(|silence| (silence, silence)));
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
        check(0, &[4960, 1040], "Pause@6128 End@6704 4640..6224");
        check(0, &[0, 60_000], "End@15000 0..15224");
    }

    #[test]
    fn a_click_neither_starts_nor_prolongs_speech() {
        check(0, &[1000, 64], "End@5000 nothing");
        check(0, &[0, 1000, 400, 64], "Pause@1128 End@1704 0..1224");
    }

    #[test]
    fn the_end_of_the_wake_word_is_no_command_but_a_quick_first_word_is_kept() {
        check(400, &[0, 200], "End@5400 nothing");
        check(400, &[0, 200, 1800, 1000], "Pause@3128 End@3704 1680..3224");
        check(400, &[0, 360, 140, 500], "Pause@1128 End@1704 0..1224");
    }
}
