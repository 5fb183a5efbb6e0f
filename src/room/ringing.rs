//! A timer, a reminder or an alarm clock that rings in a room, and listens during and between its rings. No words count
//! there but the wake word, and those that stop it or put it off.

use std::time::Duration;

use tokio::{
    sync::oneshot,
    time::{Instant, timeout},
};

use super::{Agent, LISTENER_WAIT, Player, Purpose, Room, Said, Words};
use crate::{
    assistant::Interjection,
    device::audio::Chime,
    listen::ListenerEvent,
    turn::{Event, RoomState},
};

const TIMER_RINGS_FOR: Duration = Duration::from_secs(120);
/// An alarm clock says the time with one ring, once its first few have been gentle.
const ALARM_SPEAKS_AT: u8 = 2;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Ringer {
    Timer,
    Reminder,
    Alarm,
}

#[derive(Clone)]
pub(crate) struct Ringing {
    pub(crate) ringer: Ringer,
    pub(crate) text: String,
    pub(crate) lasts: Duration,
}

/// What was heard between two rings.
struct Gap {
    speech: Option<Vec<f32>>,
    woke: bool,
    /// The button came just as the ring ended, while the listener was still deaf.
    was_pressed: bool,
}

impl Ringing {
    pub(crate) fn timer(text: String) -> Self {
        Self { ringer: Ringer::Timer, text, lasts: TIMER_RINGS_FOR }
    }

    /// The words and the sound of a ring, after so many others.
    pub(super) fn ring(&self, earlier: u8) -> (&str, Chime) {
        match self.ringer {
            Ringer::Timer => (&self.text, Chime::Bell),
            Ringer::Reminder => (&self.text, Chime::Reminder),
            Ringer::Alarm => (if earlier == ALARM_SPEAKS_AT { &self.text } else { "" }, Chime::Alarm(earlier)),
        }
    }
}

impl Ringer {
    /// How these words end its ringing, if they do.
    pub(super) fn ended_by(self, words: Interjection) -> Option<Said> {
        match (words, self) {
            (Interjection::Stop | Interjection::Dismiss, _) => Some(Said::Stopped),
            (Interjection::Heard | Interjection::Answer, Self::Reminder) => Some(Said::Stopped),
            (Interjection::No, Self::Reminder | Self::Alarm) => Some(Said::Snoozed(None)),
            (Interjection::Snooze(length), _) => Some(Said::Snoozed(length)),
            _ => None,
        }
    }
}

impl<A: Agent, P: Player> Room<A, P> {
    /// Repeats itself until the button is pressed, or it is answered. `rung` is told whether it was.
    pub(super) async fn ring(&mut self, ringing: &Ringing, rung: oneshot::Sender<bool>) {
        let (began, ringer, mut rings) = (Instant::now(), ringing.ringer, 0u8);
        self.enter(RoomState::Speaking);
        self.events.emit(Event::Rings { room: self.name.clone() });
        while began.elapsed() < ringing.lasts && self.is_enabled() && !rung.is_closed() {
            if self.listener.events.is_closed() {
                return;
            }
            let (text, sound) = ringing.ring(rings);
            rings = rings.saturating_add(1);
            let mut said = self.say(text, sound, Purpose::Ring(ringer)).await;
            if matches!(said, Said::Enough | Said::Overtaken) {
                let Gap { speech, woke, was_pressed } = self.listen_between_rings(said == Said::Overtaken).await;
                match self.overheard(speech.as_deref(), ringer).await.or(was_pressed.then_some(Said::Stopped)) {
                    Some(ending) => said = ending,
                    // A false wake must not let anyone sleep on.
                    None if !woke || (speech.is_none() && ringer == Ringer::Alarm) => continue,
                    None => return self.take_turn_over_ringing(speech, ringer, rung).await,
                }
                if said == Said::Stopped {
                    self.listen_for_wake_word().await;
                }
            }
            if let Said::Snoozed(length) = said {
                let turn = self.agent.snooze(length).await;
                let _ = rung.send(false);
                return self.converse(Some(turn)).await;
            }
            if !self.listener.events.is_closed() {
                let _ = rung.send(true);
            }
            return;
        }
        let _ = rung.send(false);
        self.listen_for_wake_word().await;
    }

    async fn overheard(&mut self, speech: Option<&[f32]>, ringer: Ringer) -> Option<Said> {
        let ending = ringer.ended_by(self.agent.overhear(speech?.into()).await?)?;
        // So that the room next door does not take it for a turn.
        self.bid.heard(Words::new(if ending == Said::Stopped { "stop" } else { "snooze" }, true));
        self.bid.take_now();
        Some(ending)
    }

    async fn take_turn_over_ringing(&mut self, speech: Option<Vec<f32>>, ringer: Ringer, rung: oneshot::Sender<bool>) {
        let mut turn = None;
        if let Some(speech) = speech {
            let heard = self.transcribe(speech).await;
            turn = self.take_turn(heard).await;
        }
        // Only now, as the turn may have been about this very ringing. A mumble may have been "snooze".
        let _ = rung.send(ringer != Ringer::Alarm || turn.as_ref().is_some_and(|turn| turn.outcome.is_success()));
        self.converse(turn).await;
    }

    async fn listen_between_rings(&mut self, mut woke: bool) -> Gap {
        while let Ok(Some(heard)) = timeout(LISTENER_WAIT, self.listener.events.recv()).await {
            match heard {
                _ if !self.is_enabled() => break,
                ListenerEvent::Wake { score } => {
                    woke = true;
                    self.wake(score);
                }
                ListenerEvent::End(speech) => return Gap { speech, woke, was_pressed: false },
                ListenerEvent::BargeIn => return Gap { speech: None, woke, was_pressed: true },
                _ => {}
            }
        }
        self.listen_for_wake_word().await;
        Gap { speech: None, woke, was_pressed: false }
    }
}
