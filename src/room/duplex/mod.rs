//! Keeps a room's listener listening while the room's own speaker sounds, by cancelling the echo in front of it.
//! The reply must never wake it or become an answer. A reply whose samples it is not given leaves it deaf.

#[cfg(test)]
mod tests;

use std::{collections::VecDeque, time::Duration};

use voice_bridge_echo::Canceller;

use crate::{
    device::audio::{Playback, Sound},
    listen::{CHECK_DEADLINE, Candidate, Echo, Expect, Listener, ListenerEvent, Overheard, RATE, duration, samples},
};

/// Anything shorter is a chime, whose pure notes tell nothing about the room.
const SHORTEST_REPLY: Duration = Duration::from_millis(600);
// In samples.
/// How long a room rings loudly enough to be taken for speech.
const RINGING: usize = RATE / 5;
const WAKE_WORD: usize = RATE;
/// An answer that begins this close to the end of its question overlaps only the last words.
const LAST_WORDS: usize = 4 * RATE / 5;
/// Kept before an answer, for a soft first sound.
const LEAD_IN: usize = RATE / 3;
const KEPT: usize = 8 * RATE;

/// How early an answer may begin.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Overlap {
    Any,
    /// For a question that opens the house, which must have said what it is about.
    LastWords,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Phase {
    /// The listener is left to itself.
    #[default]
    Off,
    /// The reply that is coming may be spoken over.
    Ready(Overlap),
    Replying(Overlap),
    /// The room wants an answer, once the echo has died away.
    Asked(Overlap),
    /// The wake word has come over the reply, and the room may not know it yet.
    Woken,
}

#[derive(Default)]
pub(super) struct Duplex {
    canceller: Canceller,
    phase: Phase,
    /// Whether the speaker is playing what the canceller was given.
    is_following: bool,
    /// How much more of the microphone's sound may hold the reply before this one.
    muted_for: usize,
    // Times are samples since the reply was handed to the speaker.
    now: usize,
    /// What the listener has been given, up to `now`.
    recent: VecDeque<f32>,
    /// When the last clear phrase began.
    last_phrase: Option<usize>,
    /// When a person last said what may be the wake word.
    last_candidate: Option<usize>,
    /// When the phrase began that the room took for an answer.
    answer: Option<usize>,
    /// Where an answer is listened for from, once the echo has died away.
    open_from: Option<usize>,
}

impl Duplex {
    pub(super) fn overhear(&mut self, overlap: Overlap, listener: &mut Listener) {
        self.phase = Phase::Ready(overlap);
        listener.answered();
    }

    pub(super) fn deafen(&mut self, listener: &mut Listener) {
        self.phase = Phase::Off;
        listener.deafen();
    }

    pub(super) fn follow(&mut self, playback: Playback, listener: &mut Listener) {
        match (playback, self.phase) {
            (Playback::Starts(sound), Phase::Ready(overlap)) => {
                let Some(reply) = reference(&sound) else {
                    listener.reply_starts(sound.lasts() + duration(2 * RINGING));
                    return;
                };
                let earlier = self.canceller.last_heard().filter(|_| self.canceller.is_active());
                self.muted_for = earlier.map_or(0, |end| (end + RINGING).saturating_sub(self.now));
                self.canceller.start(reply);
                (self.now, self.last_phrase, self.answer, self.open_from) = (0, None, None, None);
                (self.phase, self.is_following) = (Phase::Replying(overlap), true);
                self.last_candidate = None;
                self.recent.clear();
                if listener.is_in_utterance() {
                    listener.reply_starts(duration(KEPT));
                } else {
                    listener.listen_for(Expect::WakeWord);
                }
            }
            (Playback::Continues(at, sound), _) if self.is_following => {
                let at = (at.as_secs_f64() * RATE as f64).round() as usize;
                self.canceller.extend(at, &sounding(&sound).unwrap_or_default());
            }
            (Playback::Ends(played), _) if std::mem::take(&mut self.is_following) => {
                self.canceller.end(samples(played));
            }
            _ => {}
        }
    }

    pub(super) fn take_as_answer(&mut self, began: Duration) {
        self.answer = Some(samples(began));
    }

    pub(super) fn resume(&mut self, echo: Echo, expect: Expect, listener: &mut Listener) -> Option<ListenerEvent> {
        // A room whose reply ended just as it was woken must not wait for an utterance that is dropped here.
        let ended = (self.phase == Phase::Woken && expect == Expect::WakeWord).then_some(ListenerEvent::End(None));
        self.phase = match (self.phase, expect) {
            (Phase::Replying(overlap), Expect::Answer) => Phase::Asked(overlap),
            // It is listening for that already, and may have heard half of it.
            (Phase::Replying(_), Expect::WakeWord) if listener.is_idle() => Phase::Off,
            _ => {
                listener.resume(echo, expect);
                Phase::Off
            }
        };
        ended
    }

    pub(super) fn press(&mut self, listener: &mut Listener) -> ListenerEvent {
        self.phase = match self.phase {
            Phase::Replying(_) if self.is_following => {
                listener.deafen();
                Phase::Off
            }
            Phase::Replying(_) => Phase::Woken,
            _ => Phase::Off,
        };
        listener.press()
    }

    /// Sound was lost, so the echo is out of step.
    pub(super) fn interrupt(&mut self, listener: &mut Listener) -> Option<ListenerEvent> {
        match self.phase {
            Phase::Replying(_) => {
                let ended = listener.interrupt();
                self.deafen(listener);
                return ended;
            }
            Phase::Asked(_) => {
                self.phase = Phase::Off;
                listener.resume(Echo::Fading, Expect::Answer);
            }
            Phase::Off | Phase::Ready(_) | Phase::Woken => {}
        }
        listener.interrupt()
    }

    pub(super) fn push(&mut self, sound: &[f32], listener: &mut Listener) -> Vec<ListenerEvent> {
        if !self.canceller.is_active() && matches!(self.phase, Phase::Off | Phase::Ready(_)) {
            return self.listen(sound, listener);
        }
        let muted = self.muted_for.min(sound.len());
        self.muted_for -= muted;
        let (clean, phrase) = self.canceller.push(&[&vec![0.0; muted], &sound[muted..]].concat());
        self.now += clean.len();
        self.recent.extend(&clean);
        self.recent.drain(..self.recent.len().saturating_sub(KEPT));

        let was_in_utterance = listener.is_in_utterance();
        let mut heard = self.listen(&clean, listener);
        // Only a button's wake has a score of 1.
        if heard.iter().any(|heard| matches!(heard, ListenerEvent::Wake { score } if *score < 1.0)) {
            let was_checked = self.last_candidate.is_some_and(|at| at + samples(CHECK_DEADLINE) + WAKE_WORD > self.now);
            if !was_checked && self.phase != Phase::Woken && self.has_heard_only_itself() {
                tracing::debug!("the reply itself sounded like the wake word");
                listener.listen_for(Expect::WakeWord);
                heard = Vec::from_iter(was_in_utterance.then_some(ListenerEvent::End(None)));
            } else if let Phase::Replying(_) = std::mem::take(&mut self.phase) {
                self.phase = Phase::Woken;
                heard.insert(0, ListenerEvent::WokeOverReply);
            }
        }
        if self.phase == Phase::Woken && heard.iter().any(|heard| matches!(heard, ListenerEvent::End(_))) {
            self.phase = Phase::Off;
        }
        if let Some(phrase) = phrase {
            self.last_phrase = phrase.is_clear.then_some(phrase.began).or(self.last_phrase);
            let overheard = Overheard { sound: phrase.sound, began: duration(phrase.began), is_clear: phrase.is_clear };
            heard.extend(matches!(self.phase, Phase::Replying(_)).then_some(ListenerEvent::Overheard(overheard)));
        }
        // Also once the room has moved on, or a wake word just after the reply could still pass for its echo.
        let overlap = if let Phase::Replying(own) | Phase::Asked(own) = self.phase { own } else { Overlap::Any };
        self.open_from = self.open_from.or_else(|| self.opening(overlap));
        if matches!(self.phase, Phase::Replying(_))
            && listener.hears_reply()
            && let Some(sound) = self.canceller.spoken_over().or(self.open_from.map(|_| Vec::new()))
        {
            listener.reply_ended(&sound);
        }
        if let (Phase::Asked(_), Some(open_from)) = (self.phase, self.open_from) {
            let from = self.answer.map_or(open_from, |began| began.saturating_sub(LEAD_IN).min(open_from));
            self.phase = Phase::Off;
            listener.listen_for(Expect::Answer);
            let missed = self.recent.len().saturating_sub(self.now - from)..;
            heard.extend(listener.push(&self.recent.make_contiguous()[missed]));
        }
        heard
    }

    /// The room drops its reply once the utterance goes on, or begins anew before that reply has started.
    fn listen(&mut self, sound: &[f32], listener: &mut Listener) -> Vec<ListenerEvent> {
        let heard = listener.push(sound);
        let is_dropped = |heard: &ListenerEvent| match self.phase {
            Phase::Ready(_) => matches!(heard, ListenerEvent::Resumed | ListenerEvent::Wake { .. }),
            Phase::Replying(_) => *heard == ListenerEvent::Resumed,
            _ => false,
        };
        if heard.iter().any(is_dropped) {
            self.phase = Phase::Off;
            listener.reply_ended(&[]);
        }
        heard
    }

    /// The listener's, but for those that may be the reply's. They are judged now, since a check can outlast the echo.
    pub(super) fn candidates(&mut self, listener: &mut Listener) -> Vec<Candidate> {
        let mut candidates = listener.candidates();
        if !candidates.is_empty() && self.has_heard_only_itself() {
            candidates.drain(..).for_each(|own| listener.checked(own.number, Some(f32::MIN)));
        }
        self.last_candidate = (!candidates.is_empty()).then_some(self.now).or(self.last_candidate);
        candidates
    }

    fn has_heard_only_itself(&mut self) -> bool {
        self.canceller.is_active() && self.open_from.is_none() && self.canceller.is_only_echo(WAKE_WORD)
    }

    /// `None` while the reply can still be heard. An answer may have begun by then.
    fn opening(&mut self, overlap: Overlap) -> Option<usize> {
        let end = self.canceller.last_heard().or((!self.canceller.is_active()).then_some(self.now))?;
        if self.now < end + RINGING && self.canceller.is_active() {
            return None;
        }
        let is_late = |began: &usize| began + LAST_WORDS >= end;
        let going_on = self.canceller.speaking_since().filter(|began| overlap == Overlap::Any || is_late(began));
        let began = going_on.into_iter().chain(self.last_phrase.filter(is_late)).min();
        Some(began.map_or(self.now, |began| began.saturating_sub(LEAD_IN)))
    }
}

fn reference(sound: &Sound) -> Option<Vec<f32>> {
    sounding(Some(sound).filter(|sound| sound.lasts() >= SHORTEST_REPLY)?)
}

/// The sound as the microphone may hear it, without the silence at its end.
fn sounding(sound: &Sound) -> Option<Vec<f32>> {
    let mut reply = sound.as_heard()?;
    let peak = reply.iter().fold(0.0, |peak, sample| sample.abs().max(peak));
    reply.truncate(reply.iter().rposition(|sample| sample.abs() > peak / 300.0).unwrap_or(0));
    Some(reply)
}
