//! Gathers one utterance, from the end of the wake word to the end of speech.
//! It must never lose the first word of a command that follows the wake word at once.

use std::time::Duration;

use super::{
    ListenerEvent,
    chime_filter::ChimeFilter,
    duration,
    endpoint::{Boundary, Endpointer},
    features::STEP,
    samples,
    vad::{FRAME, Vad},
};

/// A model fires some time after the end of its word, by when the command may have begun.
pub(super) const PRE_ROLL: Duration = Duration::from_millis(540);
/// The word ends between these times before and after the rise of its scores.
const BEFORE_ONSET: Duration = Duration::from_millis(140);
const AFTER_ONSET: Duration = Duration::from_millis(60);
/// Now and then it fires early, in a drawn-out last syllable.
const WAKE_WORD_TAIL: Duration = Duration::from_millis(200);

#[derive(Default)]
pub(super) struct UtteranceBuffer {
    sound: Vec<f32>,
    /// How much of the sound the endpointer has had.
    judged: usize,
    /// How much of the speech has been given as `ListenerEvent::More`.
    given: usize,
    endpointer: Endpointer,
    chime_filter: Option<ChimeFilter>,
}

impl UtteranceBuffer {
    /// `recent` is the sound just before the wake word fired.
    pub(super) fn after_wake_word(recent: &[f32], since_onset: Duration) -> Self {
        let recent = &recent[recent.len().saturating_sub(samples(since_onset + BEFORE_ONSET))..];
        let sound = recent[end_of_wake_word(recent)..].to_vec();
        let endpointer = Endpointer::with_guard(duration(sound.len()) + WAKE_WORD_TAIL);
        Self { sound, judged: 0, given: 0, endpointer, chime_filter: Some(ChimeFilter::new()) }
    }

    pub(super) fn after_press() -> Self {
        Self { endpointer: Endpointer::held(), chime_filter: Some(ChimeFilter::new()), ..Self::default() }
    }

    pub(super) fn release(&mut self) {
        self.endpointer.release();
    }

    pub(super) fn wait_longer(&mut self) {
        self.endpointer.wait_longer();
    }

    /// The speech that has been added since the last call. Once there is any, it only grows at its end.
    pub(super) fn more(&mut self) -> Option<ListenerEvent> {
        let speech = self.endpointer.speech_in(&self.sound)?;
        let sound = speech.get(self.given..).filter(|sound| !sound.is_empty())?.to_vec();
        Some(ListenerEvent::More { first: std::mem::replace(&mut self.given, speech.len()) == 0, sound })
    }

    pub(super) fn push(&mut self, step: &[f32; STEP], vad: &mut Vad) -> Option<ListenerEvent> {
        match &mut self.chime_filter {
            Some(chime_filter) => self.sound.extend(step.map(|sample| chime_filter.filter(sample))),
            None => self.sound.extend(step),
        }
        // One frame a step is three times as fast as sound arrives, so the pre-roll is soon caught up.
        let frame = self.sound[self.judged..].first_chunk::<FRAME>()?;
        let speech = vad.probabilities(&[*frame]).pop()?;
        self.judged += FRAME;
        let boundary = self.endpointer.push(speech, duration(self.judged))?;
        let speech = || self.endpointer.speech_in(&self.sound).map(<[f32]>::to_vec);
        match boundary {
            Boundary::Pause => speech().map(ListenerEvent::Pause),
            Boundary::Lull => Some(ListenerEvent::Lull),
            Boundary::Resumed => Some(ListenerEvent::Resumed),
            Boundary::End => Some(ListenerEvent::End(speech())),
        }
    }
}

/// The first of the quietest moments at which it can have ended. Too early leaves a scrap; too late loses a word.
fn end_of_wake_word(recent: &[f32]) -> usize {
    let candidates = &recent[..recent.len().min(samples(BEFORE_ONSET + AFTER_ONSET))];
    let energy = |moment: &[f32]| moment.iter().map(|sample| sample * sample).sum::<f32>();
    let energies: Vec<_> = candidates.chunks_exact(2 * STEP).map(energy).collect();
    let quietest = energies.iter().copied().fold(f32::MAX, f32::min);
    2 * STEP * energies.iter().position(|&energy| energy <= 2.0 * quietest).unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_was_said_before_the_model_fired_is_kept_from_the_gap_after_the_wake_word() {
        let level = |level: f32, milliseconds| vec![level; samples(Duration::from_millis(milliseconds))];
        let (wake_word, command) = (level(0.5, 280), [level(0.0, 40), level(0.3, 180)].concat());
        let utterance =
            UtteranceBuffer::after_wake_word(&[wake_word, command.clone()].concat(), Duration::from_millis(180));
        assert_eq!(utterance.sound, command);
    }
}
