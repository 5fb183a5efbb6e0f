//! A sound from Home Assistant in a room, and the answer to it if it is a question. That answer is only recorded here:
//! it is no turn, and must never count as the yes to an earlier question of the room's own.

use tokio::{sync::oneshot, time::timeout};

use super::{Agent, Handle, LISTENER_WAIT, Notice, Player, Purpose, Room, Said};
use crate::{
    device::audio::{Chime, Sound},
    listen::ListenerEvent,
    turn::RoomState,
};

pub(crate) struct Announcement {
    /// What the sound says, if that is known. The room says it itself if there is no sound.
    pub(crate) text: String,
    pub(crate) sound: Option<Sound>,
    pub(crate) expects: Expects,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Expects {
    Nothing,
    Answer,
    /// The answer to an agent's reply, which may be the bridge's own question before it opens the house.
    FollowUp,
}

/// Whoever waits for an announcement.
pub(super) struct Audience {
    played: oneshot::Sender<()>,
    answer: oneshot::Sender<Vec<f32>>,
}

enum Heard {
    Answer(Vec<f32>),
    Nothing,
    /// The speaker has a command instead.
    WakeWord,
}

impl Handle {
    /// Gives its end, and the answer. Each is closed if it will never come, and the room does not start what nobody
    /// waits for.
    pub(crate) fn play(&self, announcement: Announcement) -> (oneshot::Receiver<()>, oneshot::Receiver<Vec<f32>>) {
        let ((played, has_played), (answer, answered)) = (oneshot::channel(), oneshot::channel());
        if self.notices.try_send(Notice::Play(announcement, Audience { played, answer })).is_err() {
            tracing::warn!("{} has too many announcements waiting, so it skips one", self.name);
        }
        (has_played, answered)
    }
}

impl<A: Agent, P: Player> Room<A, P> {
    pub(super) async fn play_announcement(&mut self, announcement: Announcement, audience: Audience) {
        let Audience { played, mut answer } = audience;
        if played.is_closed() {
            return;
        }
        let Announcement { text, sound, expects } = announcement;
        let purpose = match expects {
            Expects::Nothing => Purpose::Statement,
            Expects::Answer => Purpose::Question,
            Expects::FollowUp => Purpose::Confirmation,
        };
        if expects == Expects::Answer {
            self.agent.drop_question();
        }
        let said = self.say_or_play(&text, self.if_playable(&text, sound), Chime::Failure, purpose).await;
        let _ = played.send(());
        let heard = match said {
            Said::Overtaken => Heard::WakeWord,
            Said::Enough if expects != Expects::Nothing => self.record_answer(&mut answer).await,
            Said::Enough | Said::Stopped => Heard::Nothing,
            Said::Declined | Said::Snoozed(_) => {
                self.listen_for_wake_word().await;
                Heard::Nothing
            }
        };
        if let Heard::Answer(speech) = heard {
            return drop(answer.send(speech));
        }
        drop(answer);
        if expects == Expects::FollowUp {
            self.agent.drop_question();
        }
        if let Heard::WakeWord = heard {
            let turn = self.hear_utterance().await;
            self.converse(turn).await;
        }
    }

    /// For a muted room, which gives no answer.
    pub(super) async fn play_unheard(&mut self, Announcement { text, sound, .. }: Announcement, audience: Audience) {
        if !audience.played.is_closed() {
            self.say_unheard(&text, self.if_playable(&text, sound), Chime::Failure, Purpose::Statement).await;
            let _ = audience.played.send(());
        }
    }

    /// A room whose replies go to a media player has the words said there.
    fn if_playable(&self, text: &str, sound: Option<Sound>) -> Option<Sound> {
        sound.filter(|_| text.is_empty() || self.player.speaks_in_the_room())
    }

    async fn record_answer(&mut self, answer: &mut oneshot::Sender<Vec<f32>>) -> Heard {
        self.enter(RoomState::Listening);
        let heard = loop {
            tokio::select! {
                biased;
                () = self.until_switched(false) => break Heard::Nothing,
                () = answer.closed() => break Heard::Nothing,
                event = timeout(LISTENER_WAIT, self.listener.events.recv()) => match event {
                    Ok(Some(ListenerEvent::Wake { score })) => {
                        self.wake(score);
                        return Heard::WakeWord;
                    }
                    Ok(Some(ListenerEvent::End(speech))) => break speech.map_or(Heard::Nothing, Heard::Answer),
                    Ok(Some(_)) => {}
                    Ok(None) | Err(_) => break Heard::Nothing,
                },
            }
        };
        self.listen_for_wake_word().await;
        heard
    }
}
