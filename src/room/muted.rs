//! A room while it is muted, or voice is switched off, in Home Assistant. Its listener is deaf, so nothing wakes it or
//! is transcribed. It still says what it is given, but never listens for an answer.

use tokio::sync::oneshot;

use super::{Agent, Input, Notice, Player, Purpose, Ringer, Ringing, Room};
use crate::{device::audio::Chime, turn::RoomState};

/// About a minute.
const ALARM_RINGS: u8 = 20;

impl<A: Agent, P: Player> Room<A, P> {
    pub(super) fn is_enabled(&self) -> bool {
        self.agent.controls().borrow().enabled && !self.adjustments.is_muted(&self.name)
    }

    /// Returns once voice is switched on, or off.
    pub(super) fn until_switched(&self, on: bool) -> impl Future<Output = ()> + use<A, P> {
        let (mut controls, mut changes) = (self.agent.controls(), self.adjustments.changes());
        let (adjustments, name) = (self.adjustments.clone(), self.name.clone());
        async move {
            while (controls.borrow_and_update().enabled && !adjustments.is_muted(&name)) != on {
                tokio::select! {
                    Ok(()) = controls.changed() => {}
                    _ = changes.changed() => {}
                }
            }
        }
    }

    /// Returns once voice is switched on again, or the listener is gone.
    pub(super) async fn stay_muted(&mut self) {
        self.tell(Input::Deafen).await;
        tracing::info!("voice is switched off in Home Assistant, so {} does not listen", self.name);
        loop {
            self.enter(RoomState::Muted);
            tokio::select! {
                () = self.until_switched(true) => break,
                heard = self.listener.events.recv() => if heard.is_none() { return },
                Some(notice) = self.notices.recv() => match notice {
                    Notice::Say(text) => _ = self.say_unheard(&text, None, Chime::Failure, Purpose::Statement).await,
                    Notice::Play(announcement, audience) => self.play_unheard(announcement, audience).await,
                    Notice::Ring(ringing, rung) => self.ring_unheard(&ringing, rung).await,
                },
            }
        }
        self.listen_for_wake_word().await;
        tracing::info!("voice is switched on again in {}", self.name);
    }

    /// "Stop" could not be heard, so all but an alarm clock ring only once.
    async fn ring_unheard(&mut self, ringing: &Ringing, rung: oneshot::Sender<bool>) {
        let mut was_stopped = false;
        for earlier in 0..if ringing.ringer == Ringer::Alarm { ALARM_RINGS } else { 1 } {
            let (text, sound) = ringing.ring(earlier);
            was_stopped = self.say_unheard(text, None, sound, Purpose::Ring(ringing.ringer)).await;
            if was_stopped || rung.is_closed() {
                break;
            }
        }
        let _ = rung.send(was_stopped && !self.listener.events.is_closed());
    }
}
