//! A timer that rings in a room, and listens during and between its rings. No words count there but "stop" and the wake word.

use std::time::Duration;

use tokio::{
    sync::oneshot,
    time::{Instant, timeout},
};

use super::{Agent, LISTENER_WAIT, Player, Purpose, Room, Said, Words};
use crate::{assistant::Interjection, device::audio::Chime, listen::ListenerEvent};

const LONGEST_RINGING: Duration = Duration::from_secs(120);

/// What was heard between two rings.
struct Gap {
    speech: Option<Vec<f32>>,
    woke: bool,
}

impl<A: Agent, P: Player> Room<A, P> {
    /// Repeats itself until the button is pressed, or "stop" or the wake word is heard.
    /// `rung` is told whether someone stopped it.
    pub(super) async fn ring(&mut self, text: &str, rung: oneshot::Sender<bool>) {
        let (began, mut was_stopped) = (Instant::now(), false);
        while began.elapsed() < LONGEST_RINGING && self.is_enabled() && !rung.is_closed() {
            if self.listener.events.is_closed() {
                return;
            }
            let said = self.announce(text, Chime::Success, Purpose::Timer).await;
            if said == Said::Stopped {
                if !self.listener.events.is_closed() {
                    let _ = rung.send(true);
                }
                return;
            }
            let Gap { speech, woke } = self.listen_between_rings(said == Said::Overtaken).await;
            if let Some(speech) = &speech
                && self.agent.overhear(speech.clone()).await == Some(Interjection::Stop)
            {
                // So that the room next door does not take it for a turn.
                self.bid.heard(Words::new("stop", true));
                self.bid.take_now();
                was_stopped = true;
                break;
            }
            if woke {
                let mut turn = None;
                if let Some(speech) = speech {
                    let heard = self.transcribe(speech).await;
                    turn = self.take_turn(heard).await;
                }
                // Only now, as the turn may have been about this very timer.
                let _ = rung.send(true);
                return self.converse(turn).await;
            }
        }
        let _ = rung.send(was_stopped);
        self.listen_for_wake_word().await;
    }

    async fn listen_between_rings(&mut self, mut woke: bool) -> Gap {
        while let Ok(Some(heard)) = timeout(LISTENER_WAIT, self.listener.events.recv()).await {
            match heard {
                _ if !self.is_enabled() => break,
                ListenerEvent::Wake { score } => {
                    woke = true;
                    self.wake(score);
                }
                ListenerEvent::End(speech) => return Gap { speech, woke },
                _ => {}
            }
        }
        self.listen_for_wake_word().await;
        Gap { speech: None, woke }
    }
}
