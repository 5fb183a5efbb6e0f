//! Gathers one utterance, from the end of the wake word to the end of speech.
//! It must never lose the first word of a command that follows the wake word at once.

use std::{ops::Range, time::Duration};

use super::{
    ListenerEvent,
    chime_filter::ChimeFilter,
    duration,
    endpoint::{Boundary, Endpointer},
    features::STEP,
    samples,
    speaker::{Follower, Heard, Speaker},
    vad::{FRAME, Vad},
    wake::Detection,
};

/// Whatever goes on for longer after the reply has begun is no correction.
const LONGEST_SEQUEL: Duration = Duration::from_secs(7);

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
    /// The part of the sound that is taken for the bridge's own reply, and so for silence.
    reply: Range<usize>,
    /// What has been said so far is being answered.
    pub(super) is_answered: bool,
    /// More has been said since.
    went_on: bool,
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

    pub(super) fn stop(&mut self) {
        self.endpointer.stop();
    }

    /// The sound from now on is the bridge's own, for so long or until [`Self::reply_ended`].
    pub(super) fn reply_starts(&mut self, lasts: Duration) {
        self.reply = self.sound.len()..self.sound.len() + samples(lasts);
    }

    pub(super) fn hears_reply(&self) -> bool {
        self.reply.contains(&self.sound.len())
    }

    /// `spoken_over` is the last sound once more, which is judged again.
    pub(super) fn reply_ended(&mut self, spoken_over: &[f32]) {
        if self.hears_reply() {
            let length = spoken_over.len().min(self.sound.len() - self.reply.start);
            self.reply.end = self.sound.len() - length;
            self.sound[self.reply.end..].copy_from_slice(&spoken_over[spoken_over.len() - length..]);
            self.judged = self.judged.min(self.reply.end / FRAME * FRAME);
        }
    }

    /// The speech that has been added since the last call. If some has been taken back, it is given afresh.
    pub(super) fn more(&mut self) -> Option<ListenerEvent> {
        let pieces = self.endpointer.pieces_in(&self.sound)?;
        let length = pieces.iter().map(|piece| piece.len()).sum();
        if length < self.given {
            self.given = 0;
        }
        let sound: Vec<_> = pieces.into_iter().flatten().skip(self.given).copied().collect();
        let first = std::mem::replace(&mut self.given, length) == 0;
        (!sound.is_empty()).then_some(ListenerEvent::More { first, sound })
    }

    pub(super) fn push(&mut self, step: &[f32; STEP], vad: &mut Vad) -> Option<ListenerEvent> {
        match &mut self.chime_filter {
            Some(chime_filter) => self.sound.extend(step.map(|sample| chime_filter.filter(sample))),
            None => self.sound.extend(step),
        }
        // One frame a step is three times as fast as sound arrives, so what came before the wake is soon caught up.
        let frame = self.sound[self.judged..].first_chunk::<FRAME>()?;
        let speech = vad.probabilities(&[*frame]).pop()?;
        let heard = if self.reply.contains(&self.judged) { Heard::Other } else { self.follower.push(frame, speech) };
        let is_too_faint = self.is_answered && !self.went_on && !self.follower.is_loud_enough_to_go_on();
        let heard = if is_too_faint { Heard::Other } else { heard };
        self.judged += FRAME;
        if let Heard::TalkSince(frames) = heard {
            self.endpointer.take_back(duration(self.judged.saturating_sub(frames * FRAME)));
        }
        self.endpointer.faint(self.follower.is_last_frame_faint());
        self.endpointer.doubt(heard == Heard::Perhaps);
        let speech = if matches!(heard, Heard::Speaker | Heard::Perhaps) { speech } else { 0.0 };
        let boundary = self.endpointer.push(speech, duration(self.judged))?;
        self.went_on |= self.is_answered && boundary == Boundary::Resumed;
        let speech = || self.endpointer.pieces_in(&self.sound).map(|pieces| pieces.concat());
        match boundary {
            Boundary::Pause => speech().map(ListenerEvent::Pause),
            Boundary::Lull(silence) => Some(ListenerEvent::Lull(silence)),
            Boundary::Resumed => Some(ListenerEvent::Resumed),
            Boundary::End => Some(ListenerEvent::End(speech().filter(|_| !self.is_answered || self.went_on))),
        }
    }

    /// The words before the current pause are being answered. If speech has come since, it is too late for that.
    pub(super) fn answered(&mut self) {
        if self.endpointer.is_in_long_pause() {
            self.is_answered = true;
            self.endpointer.end_within(LONGEST_SEQUEL);
        }
    }
}
