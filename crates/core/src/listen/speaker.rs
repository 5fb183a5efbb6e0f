//! Tells the person who is speaking to the bridge from quieter talk, such as a television's, by their levels.
//! Until there is clear evidence of such talk, all speech is the speaker's, however soft.

#[cfg(test)]
mod tests;

use std::ops::Range;

use super::{
    endpoint::STARTS,
    vad::{FRAME, Vad},
};

/// Levels are averaged over 128 ms, which is a short syllable.
const SMOOTHED_FRAMES: usize = 4;
/// No wake word takes longer than these 1.3 seconds.
const WAKE_WORD_FRAMES: usize = 40;

// These are decibels between the speaker's loudest syllable and the talk's mean. A voice's own mean is about 6 under.
/// Talk that is any closer may be the speaker's own.
const APART: f32 = 11.0;
/// A wake word is often called out, so the command need not be as loud.
const MOST_APART_AT_WAKE: f32 = 20.0;
/// An afterthought may be softer than its sentence, but not by more than this.
const AFTERTHOUGHT: f32 = 15.0;
/// The softest consonants are not this far under a voice's loudest syllable.
const SILENCE: f32 = 36.0;
/// Anything fainter is not worth running the voice detector on.
const INAUDIBLE: f32 = 45.0;

// These are shares of the way from the talk's mean to the speaker's loudest.
/// Talk seldom reaches this, and nearly every word of the speaker's does.
const OWN: f32 = 0.4;
/// The first word must reach this, so that a loud moment of talk does not begin the utterance.
const FIRST_WORD: f32 = 0.55;
/// Decibels by which a word may fade before it is over.
const FADING: f32 = 3.0;
/// A last consonant may be no louder than the talk, so 160 ms more is kept.
const HANGOVER_FRAMES: usize = 5;

/// After these 480 ms, the next word must be as loud as a first.
const PAUSE_FRAMES: usize = 15;

/// Half a second of talk is evidence enough if it cannot be the command, as when it came before the wake word.
const TALK_FRAMES: usize = 16;
/// Nobody goes on with a command for 1.5 seconds in a murmur.
const MURMUR_FRAMES: usize = 47;
/// What comes before a murmur must be long enough for a command, 0.6 seconds.
const COMMAND_FRAMES: usize = 19;

/// What is known of the speaker and of the talk behind them. It holds for the rest of a conversation.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Speaker {
    /// The power of the loudest syllable.
    loudest: f32,
    talk: Talk,
}

#[derive(Debug, Clone, Copy, Default)]
struct Talk {
    total_power: f32,
    frames: usize,
}

/// Follows a speaker through one utterance.
#[derive(Default)]
pub(super) struct Follower {
    pub(super) speaker: Speaker,
    powers: [f32; SMOOTHED_FRAMES],
    is_in_word: bool,
    has_begun: bool,
    /// The frames since the speaker was last plainly heard, and the speech in them.
    since_word: usize,
    murmur: Talk,
    /// The frames that were nearly as loud as the loudest, which a cough or a shout makes few of.
    loud_frames: usize,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Heard {
    Speaker,
    /// It is the start of the utterance only if the speaker is heard before the next gap.
    Perhaps,
    Other,
    /// This frame and so many before it have turned out to be talk.
    TalkSince(usize),
}

impl Speaker {
    /// `sound` ends with the wake word.
    pub(super) fn of_wake_word(sound: &[f32], vad: &mut Vad) -> Self {
        let (_, frames) = sound.as_rchunks::<FRAME>();
        let powers: Vec<_> = frames.iter().map(power).collect();
        let (before, word) = powers.split_at(powers.len().saturating_sub(WAKE_WORD_FRAMES));
        let loudest = loudest(word);
        if before.iter().all(|&power| decibels(loudest / power) > INAUDIBLE) {
            return Self::default();
        }
        vad.reset();
        let talk = Talk::among(before, &vad.probabilities(&frames[..before.len()]));
        vad.reset();
        let speaker = Self { loudest: loudest.min(talk.power() * ratio(MOST_APART_AT_WAKE)), talk };
        if speaker.is_over_talk() { speaker } else { Self::default() }
    }

    fn is_over_talk(&self) -> bool {
        self.talk.frames >= TALK_FRAMES && decibels(self.loudest / self.talk.power()) >= APART
    }

    /// The power at this share of the way from the talk to the speaker.
    fn between(&self, share: f32) -> f32 {
        self.talk.power() * (self.loudest / self.talk.power()).powf(share)
    }
}

impl Follower {
    pub(super) fn of(speaker: Speaker) -> Self {
        Self { speaker, since_word: HANGOVER_FRAMES, ..Self::default() }
    }

    /// `speech` is how likely it is that anybody speaks in the frame.
    pub(super) fn push(&mut self, frame: &[f32; FRAME], speech: f32) -> Heard {
        let own_power = power(frame);
        self.powers.rotate_left(1);
        self.powers[SMOOTHED_FRAMES - 1] = own_power;
        let (level, is_speech) = (mean(&self.powers), speech >= STARTS);
        if is_speech {
            if decibels(level / self.speaker.loudest) > APART {
                self.loud_frames = 0;
            }
            self.speaker.loudest = self.speaker.loudest.max(level);
        }
        if self.speaker.is_over_talk() {
            return self.over_talk(level, is_speech);
        }
        if is_speech && decibels(self.speaker.loudest / level) < APART {
            (self.since_word, self.murmur, self.has_begun) = (0, Talk::default(), true);
            self.loud_frames += 1;
            return Heard::Speaker;
        }
        self.since_word += 1;
        if is_speech {
            self.murmur.add(own_power);
        }
        if self.murmur.frames < MURMUR_FRAMES || self.loud_frames < COMMAND_FRAMES {
            return Heard::Speaker;
        }
        self.speaker.talk = std::mem::take(&mut self.murmur);
        Heard::TalkSince(self.since_word.saturating_sub(HANGOVER_FRAMES))
    }

    pub(super) fn is_last_frame_faint(&self) -> bool {
        decibels(self.speaker.loudest / self.powers[SMOOTHED_FRAMES - 1]) > SILENCE
    }

    /// Whether the last syllable could be the speaker going on, and not music that their command has started.
    pub(super) fn is_loud_enough_to_go_on(&self) -> bool {
        decibels(self.speaker.loudest / mean(&self.powers)) < AFTERTHOUGHT
    }

    fn over_talk(&mut self, level: f32, is_speech: bool) -> Heard {
        let fading = if self.is_in_word { ratio(FADING) } else { 1.0 };
        self.is_in_word = level * fading > self.speaker.between(OWN);
        self.has_begun |= is_speech && level > self.speaker.between(FIRST_WORD);
        self.since_word = if self.is_in_word { 0 } else { self.since_word + 1 };
        self.has_begun &= self.since_word < PAUSE_FRAMES;
        match (self.since_word <= HANGOVER_FRAMES, self.has_begun) {
            (false, _) => Heard::Other,
            (true, false) => Heard::Perhaps,
            (true, true) => Heard::Speaker,
        }
    }
}

/// The frames of a whole recording that may hold its loudest voice. With no wake word to go by, that is all of them,
/// unless a murmur surrounds that voice or goes on for long.
pub(super) fn foreground(frames: &[[f32; FRAME]], speech: &[f32]) -> Range<usize> {
    let powers: Vec<_> = frames.iter().map(power).collect();
    let levels: Vec<_> =
        (0..powers.len()).map(|at| mean(&powers[at.saturating_sub(SMOOTHED_FRAMES - 1)..=at])).collect();
    let spoken = || levels.iter().zip(speech).map(|(&level, &speech)| if speech >= STARTS { level } else { 0.0 });
    let over =
        |floor: f32| Some(spoken().position(|level| level > floor)?..spoken().rposition(|level| level > floor)? + 1);
    let loudest = spoken().fold(0.0, f32::max);
    let Some(loud) = over(loudest / ratio(APART - FADING)) else { return 0..frames.len() };
    let [before, after] =
        [0..loud.start, loud.end..frames.len()].map(|at| Talk::among(&powers[at.clone()], &speech[at]));
    // A sentence fades towards its end, so what comes before it is the better measure of the talk.
    let speaker = Speaker { loudest, talk: if before.frames >= TALK_FRAMES { before } else { after } };
    let goes_on = before.frames.max(after.frames) >= MURMUR_FRAMES && loud.len() >= COMMAND_FRAMES;
    let is_evident = goes_on || before.frames.min(after.frames) >= TALK_FRAMES;
    match over(speaker.between(OWN)).filter(|_| is_evident && speaker.is_over_talk()) {
        Some(own) => own.start.saturating_sub(SMOOTHED_FRAMES / 2)..frames.len().min(own.end + HANGOVER_FRAMES),
        None => 0..frames.len(),
    }
}

impl Talk {
    fn among(powers: &[f32], speech: &[f32]) -> Self {
        let mut talk = Self::default();
        powers.iter().zip(speech).filter(|(_, speech)| **speech >= STARTS).for_each(|(&power, _)| talk.add(power));
        talk
    }

    fn add(&mut self, power: f32) {
        self.total_power += power;
        self.frames += 1;
    }

    fn power(&self) -> f32 {
        self.total_power / self.frames.max(1) as f32
    }
}

/// It leaves out a microphone's constant offset.
fn power(frame: &[f32; FRAME]) -> f32 {
    let offset = mean(frame);
    frame.iter().map(|sample| (sample - offset).powi(2)).sum::<f32>() / FRAME as f32
}

fn loudest(powers: &[f32]) -> f32 {
    powers.windows(SMOOTHED_FRAMES).map(mean).fold(0.0, f32::max)
}

fn mean(numbers: &[f32]) -> f32 {
    numbers.iter().sum::<f32>() / numbers.len() as f32
}

fn decibels(ratio: f32) -> f32 {
    10.0 * ratio.log10()
}

fn ratio(decibels: f32) -> f32 {
    10_f32.powf(decibels / 10.0)
}
