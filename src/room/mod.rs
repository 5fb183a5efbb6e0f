//! One room's loop: wake, listen, take a turn, answer. Sound reaches it over a channel, so its microphone may be
//! anywhere. Its own reply must never wake it, stop it or answer it.

mod adjustments;
mod agent;
mod announcement;
mod arbiter;
mod ducking;
mod duplex;
mod listener;
mod loudness;
mod meter;
mod muted;
mod notices;
mod player;
mod ready_replies;
mod recheck;
mod registry;
mod ringing;
mod services;
mod settings;
mod speaking;
#[cfg(test)]
mod tests;
mod utterance;
mod volume;
mod wake_check;
mod wake_choice;

use std::{sync::Arc, time::Duration};

use tokio::sync::{mpsc, watch};

use crate::{
    device::audio::Chime,
    listen::{Echo, Expect, ListenerEvent},
    plan::Ending,
    turn::{Event, Events, Record, RoomState},
};
pub(crate) use adjustments::{Adjustment, Adjustments};
pub(crate) use agent::{Agent, AgentGuess, AssistantAgent, recognise_with_fingerprint};
pub(crate) use announcement::{Announcement, Expects};
pub(crate) use arbiter::{Arbiter, OutsideSpeech};
use arbiter::{Bid, Words};
pub(crate) use duplex::Overlap;
pub(crate) use listener::{Input, ListenerHandle, ListenerPorts};
pub(crate) use meter::Meter;
use notices::Notice;
use player::{Player, ReplyPlayer};
pub(crate) use player::{Playing, SpeakerLink};
pub(crate) use recheck::{recheck_speaker, recheck_speech};
pub(crate) use registry::{Handle, Rooms};
pub(crate) use ringing::{Ringer, Ringing};
pub(crate) use services::RoomServices;
pub(crate) use settings::{LOCAL_ROOM, Name, Named, Settings, key};
use speaking::{Purpose, Said};
pub(crate) use volume::Hours;
pub(crate) use wake_choice::{Wake, WakeChoice};

/// Without a limit, a television could keep the bridge asking and listening for ever.
pub(crate) const MOST_QUESTIONS: u32 = 3;
const MOST_NOTICES: usize = 16;
/// The listener's own limits count samples, so they never run out while there is no microphone.
const LISTENER_WAIT: Duration = Duration::from_secs(30);

pub(crate) struct Room<A, P> {
    name: String,
    settings: Arc<Settings>,
    listener: ListenerHandle,
    agent: A,
    player: P,
    events: Events,
    notices: mpsc::Receiver<Notice>,
    state: watch::Sender<RoomState>,
    adjustments: Adjustments,
    arbiter: Arbiter,
    bid: Bid,
    /// The echo canceller learns the room from its first whole reply.
    knows_its_echo: bool,
}

impl<A: Agent, P: Player> Room<A, P> {
    /// It is among `rooms` until it is dropped, and from now on misses no announcement.
    fn open(
        name: &str,
        settings: Arc<Settings>,
        listener: ListenerHandle,
        agent: A,
        player: P,
        rooms: &Rooms,
        events: &Events,
    ) -> (Self, Handle) {
        let (state, (post, notices)) = (watch::Sender::default(), mpsc::channel(MOST_NOTICES));
        let handle = Handle {
            name: name.into(),
            area: settings.area.clone(),
            meter: listener.meter.clone(),
            wake: listener.wake.clone(),
            state: state.subscribe(),
            input: listener.input.downgrade(),
            notices: post,
            settings: settings.clone(),
        };
        rooms.add(handle.clone());
        events.roster.enter(name, settings.area.clone());
        let (name, events, arbiter, bid) = (name.into(), events.clone(), rooms.arbiter.clone(), Bid::default());
        (
            Self {
                name,
                settings,
                listener,
                agent,
                player,
                events,
                notices,
                state,
                adjustments: rooms.adjustments.clone(),
                arbiter,
                bid,
                knows_its_echo: false,
            },
            handle,
        )
    }

    /// Returns once its listener is gone, and any turn that it had begun has ended.
    pub(crate) async fn run(mut self) {
        loop {
            self.bid = Bid::default();
            if !self.is_enabled() {
                self.stay_muted().await;
            }
            self.enter(RoomState::Idle);
            tokio::select! {
                () = self.until_switched(false), if !self.listener.events.is_closed() => {}
                heard = self.listener.events.recv() => match heard {
                    Some(ListenerEvent::Wake { score }) => {
                        self.wake(score);
                        let turn = self.hear_utterance().await;
                        self.converse(turn).await;
                    }
                    // Its wake was lost to an announcement, and the listener is deaf until it is told otherwise.
                    Some(ListenerEvent::End(Some(_))) => self.listen_for_wake_word().await,
                    Some(_) => {}
                    None => return,
                },
                Some(notice) = self.notices.recv() => match notice {
                    Notice::Say(text) => {
                        if self.say(&text, Chime::Failure, Purpose::Statement).await == Said::Overtaken {
                            let turn = self.hear_utterance().await;
                            self.converse(turn).await;
                        }
                    }
                    Notice::Play(announcement, audience) => self.play_announcement(announcement, audience).await,
                    Notice::Ring(ringing, rung) => self.ring(&ringing, rung).await,
                },
            }
        }
    }

    fn enter(&self, state: RoomState) {
        if self.state.send_replace(state) != state {
            self.events.emit(Event::Room { room: self.name.clone(), state });
        }
    }

    fn wake(&mut self, score: f32) {
        self.bid = self.arbiter.enter(&self.name, Some((self.listener.meter.clone(), self.settings.bias_db.0)));
        self.events.emit(Event::Woke { room: self.name.clone(), score });
        self.enter(RoomState::Listening);
        self.player.acknowledge();
        self.agent.expect_a_sentence();
    }

    /// Answers a turn, and takes another for the answer to each question that it leads to, or for a wake over a reply.
    async fn converse(&mut self, mut taken: Option<Record>) {
        let mut questions = 0;
        while let Some(record) = taken {
            let asking = record.outcome.awaits_answer();
            let (words, chime) = self.conclude(&record);
            questions += 1;
            let purpose = match record.outcome {
                _ if !asking || questions > MOST_QUESTIONS => Purpose::Statement,
                Ending::Confirm => Purpose::Confirmation,
                _ => Purpose::Question,
            };
            taken = match self.say(words, chime, purpose).await {
                Said::Overtaken => {
                    questions = 0;
                    self.hear_utterance().await
                }
                Said::Enough if purpose != Purpose::Statement => {
                    self.enter(RoomState::Listening);
                    self.hear_utterance().await
                }
                Said::Declined => Some(self.agent.decline().await),
                Said::Enough | Said::Stopped | Said::Snoozed(_) => None,
            };
        }
    }

    /// Lets it be known that a turn is over. Gives what to say, and the chime for when that is nothing.
    fn conclude<'a>(&self, record: &'a Record) -> (&'a str, Chime) {
        let (succeeded, asking) = (record.outcome.is_success(), record.outcome.awaits_answer());
        if !asking {
            self.events.emit(Event::Answered { room: self.name.clone(), succeeded });
        }
        let chime = if succeeded && !asking { Chime::Success } else { Chime::Failure };
        (if self.player.only_chimes(record) { "" } else { record.spoken() }, chime)
    }

    async fn listen_for_wake_word(&self) {
        self.tell(Input::Resume(Echo::Fading, Expect::WakeWord)).await;
    }

    async fn tell(&self, input: Input) {
        // A listener that has died ends `run` by closing its other channel.
        let _ = self.listener.input.send(input).await;
    }
}

impl<A, P> Drop for Room<A, P> {
    fn drop(&mut self) {
        self.events.roster.leave(&self.name);
    }
}
