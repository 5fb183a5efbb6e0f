//! Gathers one utterance, from the end of the wake word to the end of speech.
//! It must never lose the first word of a command that follows the wake word at once.

use super::{
    ListenerEvent,
    chime_filter::ChimeFilter,
    duration,
    endpoint::{Boundary, Endpointer},
    features::STEP,
    speaker::{Follower, Heard, Speaker},
    vad::{FRAME, Vad},
    wake::Detection,
};

#[derive(Default)]
pub(super) struct UtteranceBuffer {
    sound: Vec<f32>,
    /// How much of the sound the endpointer has had.
    judged: usize,
    /// How much of the speech has been given as `ListenerEvent::More`.
    given: usize,
    endpointer: Endpointer,
    follower: Follower,
    chime_filter: Option<ChimeFilter>,
}

impl UtteranceBuffer {
    pub(super) fn after_wake_word(detection: &Detection, vad: &mut Vad) -> Self {
        let (mut sound, mut chime_filter) = (detection.after.clone(), ChimeFilter::new());
        let wake = sound.len().saturating_sub(detection.since_wake);
        sound[wake..].iter_mut().for_each(|sample| *sample = chime_filter.filter(*sample));
        let endpointer = Endpointer::with_guard(detection.tail);
        let utterance = Self { sound, endpointer, chime_filter: Some(chime_filter), ..Self::default() };
        utterance.following(Speaker::of_wake_word(&detection.before, vad))
    }

    pub(super) fn after_press() -> Self {
        Self { endpointer: Endpointer::held(), chime_filter: Some(ChimeFilter::new()), ..Self::default() }
    }

    /// Talk that is quieter than this speaker is no part of it.
    pub(super) fn following(self, speaker: Speaker) -> Self {
        Self { follower: Follower::of(speaker), ..self }
    }

    pub(super) fn speaker(&self) -> Speaker {
        self.follower.speaker
    }

    pub(super) fn release(&mut self) {
        self.endpointer.release();
    }

    pub(super) fn wait_longer(&mut self) {
        self.endpointer.wait_longer();
    }

    /// The speech that has been added since the last call. If some has been taken back, it is given afresh.
    pub(super) fn more(&mut self) -> Option<ListenerEvent> {
        let speech = self.endpointer.speech_in(&self.sound)?;
        if speech.len() < self.given {
            self.given = 0;
        }
        let sound = speech.get(self.given..).filter(|sound| !sound.is_empty())?.to_vec();
        Some(ListenerEvent::More { first: std::mem::replace(&mut self.given, speech.len()) == 0, sound })
    }

    pub(super) fn push(&mut self, step: &[f32; STEP], vad: &mut Vad) -> Option<ListenerEvent> {
        match &mut self.chime_filter {
            Some(chime_filter) => self.sound.extend(step.map(|sample| chime_filter.filter(sample))),
            None => self.sound.extend(step),
        }
        // One frame a step is three times as fast as sound arrives, so what came before the wake is soon caught up.
        let frame = self.sound[self.judged..].first_chunk::<FRAME>()?;
        let speech = vad.probabilities(&[*frame]).pop()?;
        let heard = self.follower.push(frame, speech);
        self.judged += FRAME;
        if let Heard::TalkSince(frames) = heard {
            self.endpointer.take_back(duration(self.judged.saturating_sub(frames * FRAME)));
        }
        self.endpointer.doubt(heard == Heard::Perhaps);
        let speech = if matches!(heard, Heard::Speaker | Heard::Perhaps) { speech } else { 0.0 };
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
