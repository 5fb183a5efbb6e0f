//! A room while it speaks. The button, "stop", the wake word, an answer and more of the sentence each end the reply.
//! Any other sound, such as a television's, must leave it alone.

use std::{pin::pin, time::Duration};

use futures_util::future::{BoxFuture, FutureExt, OptionFuture};
use tokio::time::timeout;

use super::{Agent, Input, Overlap, Player, Ringer, Room};
use crate::{
    assistant::Interjection,
    device::audio::{Chime, Sound},
    listen::{Echo, Expect, ListenerEvent, Overheard, mentions_a_wake_word},
    turn::{Record, RoomState},
};

/// Words that Whisper has not got to by then are too old to act on.
const CHECK_WAIT: Duration = Duration::from_secs(3);

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Purpose {
    Statement,
    Question,
    /// A question whose yes opens the house.
    Confirmation,
    Ring(Ringer),
}

/// How a reply ended. Unless it says otherwise, the listener has been told what to listen for next.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Said {
    /// It was let finish, or an answer to it has begun.
    Enough,
    Stopped,
    /// By a no over a confirmation. The listener is deaf.
    Declined,
    /// A ringing was put off, by this long. The listener is deaf.
    Snoozed(Option<Duration>),
    /// By the wake word, so the room is listening to a command.
    Overtaken,
}

/// What the speaker did during a reply that began before their utterance had ended.
pub(super) enum Meanwhile {
    /// They may yet go on.
    Nothing,
    /// The utterance is over, or they stopped the reply.
    Ended,
    WentOn,
    Woken {
        score: f32,
    },
}

enum End {
    WentOn,
    Played(Echo),
    Answered { began: Duration },
    Stopped,
    Declined,
    Snoozed(Option<Duration>),
    Woken { score: f32 },
}

impl<A: Agent, P: Player> Room<A, P> {
    /// Says `text`, or plays the chime if that is empty or cannot be spoken.
    pub(super) async fn say(&mut self, text: &str, or_else: Chime, purpose: Purpose) -> Said {
        self.say_or_play(text, None, or_else, purpose).await
    }

    /// With a `recording`, that is played, and `text` is only what it says.
    pub(super) async fn say_or_play(
        &mut self,
        text: &str,
        recording: Option<Sound>,
        or_else: Chime,
        purpose: Purpose,
    ) -> Said {
        self.tell(Input::Deafen).await;
        let overlap = if purpose == Purpose::Confirmation { Overlap::LastWords } else { Overlap::Any };
        // A moment of lost sound lets some echo through, and the wake word is built to be heard through anything.
        if !mentions_a_wake_word(text) {
            self.tell(Input::Overhear(overlap)).await;
        }
        let next = if purpose == Purpose::Statement { Expect::WakeWord } else { Expect::Answer };
        match self.play(text, recording, or_else, purpose, &mut false).await {
            End::Played(echo) => self.tell(Input::Resume(echo, next)).await,
            End::Answered { began } => {
                self.tell(Input::AnswerBegan(began)).await;
                self.tell(Input::Resume(Echo::Fading, Expect::Answer)).await;
            }
            End::Stopped | End::WentOn => {
                self.listen_for_wake_word().await;
                return Said::Stopped;
            }
            End::Declined => {
                self.tell(Input::Deafen).await;
                return Said::Declined;
            }
            End::Snoozed(length) => {
                self.tell(Input::Deafen).await;
                return Said::Snoozed(length);
            }
            End::Woken { score } => {
                // The question may not have said what it is about, so no yes may follow.
                if purpose == Purpose::Confirmation {
                    self.agent.drop_question();
                }
                self.wake(score);
                return Said::Overtaken;
            }
        }
        Said::Enough
    }

    /// For a turn whose utterance the listener has not ended.
    pub(super) async fn answer_while_listening(&mut self, record: &Record) -> Meanwhile {
        let ((words, chime), mut is_open) = (self.conclude(record), true);
        self.tell(Input::Overhear(Overlap::Any)).await;
        match self.play(words, None, chime, Purpose::Statement, &mut is_open).await {
            End::Played(_) if is_open => Meanwhile::Nothing,
            End::Played(_) => Meanwhile::Ended,
            End::WentOn => Meanwhile::WentOn,
            End::Woken { score } => Meanwhile::Woken { score },
            End::Stopped | End::Declined | End::Snoozed(_) | End::Answered { .. } => {
                self.tell(Input::Deafen).await;
                Meanwhile::Ended
            }
        }
    }

    /// For a listener that is deaf, and stays so. Whether the button stopped it.
    pub(super) async fn say_unheard(
        &mut self,
        text: &str,
        recording: Option<Sound>,
        or_else: Chime,
        purpose: Purpose,
    ) -> bool {
        matches!(self.play(text, recording, or_else, purpose, &mut false).await, End::Stopped)
    }

    /// `is_open` follows whether the listener's utterance can still go on.
    async fn play(
        &mut self,
        text: &str,
        recording: Option<Sound>,
        or_else: Chime,
        purpose: Purpose,
        is_open: &mut bool,
    ) -> End {
        self.enter(RoomState::Speaking);
        let player = self.player.clone();
        let mut playing = pin!(async {
            match recording {
                Some(sound) => player.play_recording(sound).await,
                None => player.say(text, or_else, matches!(purpose, Purpose::Ring(_))).await,
            }
        });
        let (mut played, mut checking, mut waiting, mut is_over_reply) = (None, None, None, *is_open);
        loop {
            if checking.is_none() {
                checking = waiting.take().map(|overheard| self.check(overheard, text, purpose));
            }
            // After a question or a ring, words that were said over its end still count.
            if let Some(echo) = played.filter(|_| checking.is_none() || purpose == Purpose::Statement) {
                self.knows_its_echo |= !text.is_empty();
                return End::Played(echo);
            }
            tokio::select! {
                biased;
                heard = self.listener.events.recv() => match heard {
                    None | Some(ListenerEvent::BargeIn) => return End::Stopped,
                    Some(ListenerEvent::Resumed) if *is_open => return End::WentOn,
                    Some(ListenerEvent::End(_)) => *is_open = false,
                    Some(ListenerEvent::WokeOverReply) => is_over_reply = true,
                    Some(ListenerEvent::Wake { score }) if is_over_reply => return End::Woken { score },
                    Some(ListenerEvent::Overheard(overheard)) if self.is_enabled() && played.is_none() => {
                        waiting = Some(overheard);
                    }
                    // A wake from just before the listener went deaf has no utterance to follow it.
                    Some(_) => {}
                },
                Some(end) = OptionFuture::from(checking.as_mut()) => match end {
                    Some(End::Stopped) => {
                        tracing::info!("{} was told to stop", self.name);
                        self.agent.drop_question();
                        return End::Stopped;
                    }
                    Some(end) => return end,
                    None => checking = None,
                },
                echo = &mut playing, if played.is_none() => played = Some(echo),
            }
        }
    }

    /// How the words end the reply, if they do.
    fn check(&self, overheard: Overheard, reply: &str, purpose: Purpose) -> BoxFuture<'static, Option<End>> {
        let (agent, Overheard { sound, began, is_clear }) = (self.agent.clone(), overheard);
        let may_be_its_own = !is_clear && self.agent.mentions_stop(reply);
        let is_surely_a_person = is_clear || reply.is_empty();
        let check = async move {
            match (timeout(CHECK_WAIT, agent.overhear(sound)).await.ok()??, purpose) {
                (Interjection::Stop, _) if !may_be_its_own => Some(End::Stopped),
                (words, Purpose::Ring(ringer)) if is_surely_a_person => match ringer.ended_by(words)? {
                    Said::Snoozed(length) => Some(End::Snoozed(length)),
                    _ => Some(End::Stopped),
                },
                (Interjection::No | Interjection::Answer, Purpose::Question) if is_clear => {
                    Some(End::Answered { began })
                }
                // A confirmation that is cut short may not have said what it is about, so no yes may follow it.
                (Interjection::No, Purpose::Confirmation) if is_clear => Some(End::Declined),
                _ => None,
            }
        };
        check.boxed()
    }
}
