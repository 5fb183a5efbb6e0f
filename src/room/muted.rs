//! A room while voice is switched off in Home Assistant. Its listener is deaf, so nothing wakes it or is transcribed.
//! It still says what it is given, but never listens for an answer.

use super::{Agent, Input, Notice, Player, Purpose, Room};
use crate::{device::audio::Chime, turn::RoomState};

impl<A: Agent, P: Player> Room<A, P> {
    pub(super) fn is_enabled(&self) -> bool {
        self.agent.controls().borrow().enabled
    }

    /// Returns once voice is switched on, or off.
    pub(super) fn until_switched(&self, on: bool) -> impl Future<Output = ()> + use<A, P> {
        let mut controls = self.agent.controls();
        async move { drop(controls.wait_for(|controls| controls.enabled == on).await) }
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
                    Notice::Say(text) => self.say_unheard(&text, Chime::Failure, Purpose::Statement).await,
                    // Only once, as "stop" could not be heard.
                    Notice::Ring(text, rung) => {
                        self.say_unheard(&text, Chime::Success, Purpose::Timer).await;
                        let _ = rung.send(false);
                    }
                },
            }
        }
        self.listen_for_wake_word().await;
        tracing::info!("voice is switched on again in {}", self.name);
    }
}
