//! One room's loop: wake, listen, take a turn, answer. Sound reaches it over a channel, so its microphone may be
//! anywhere. It must never listen while it speaks.

mod attend;
mod ear;
mod mouth;
mod pace;
mod registry;

use std::time::{Duration, Instant};

use serde::Deserialize;
use tokio::sync::{
    broadcast::{self, error::RecvError},
    watch,
};

use crate::{
    assistant::Assistant,
    audio::Chime,
    listen::{Echo, Expect, Heard},
    transcribe::Transcriber,
    turn::{Context, Event, Events, Record, RoomState},
};
pub(crate) use ear::{Ear, Input};
pub(crate) use mouth::Mouth;
pub(crate) use registry::{Handle, Rooms};

/// Without a limit, a television could keep the bridge asking and listening for ever.
const MOST_QUESTIONS: u32 = 3;
const LONGEST_RINGING: Duration = Duration::from_secs(120);
/// The listener's own limits count samples, so they never run out while there is no microphone.
const LISTENER_WAIT: Duration = Duration::from_secs(30);

#[derive(Debug, Clone, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Settings {
    /// The area in which the speaker stands.
    pub(crate) area: Option<String>,
    /// Whether a harmless command may run before the silence that ends its utterance.
    pub(crate) early_action: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self { area: None, early_action: true }
    }
}

/// What all rooms share.
#[derive(Clone)]
pub(crate) struct House {
    pub(crate) assistant: Assistant,
    pub(crate) transcriber: Transcriber,
    pub(crate) events: Events,
    pub(crate) rooms: Rooms,
    pub(crate) dry_run: bool,
}

pub(crate) struct Room {
    name: String,
    ear: Ear,
    mouth: Mouth,
    assistant: Assistant,
    transcriber: Transcriber,
    context: Context,
    events: Events,
    news: broadcast::Receiver<(Instant, Event)>,
    state: watch::Sender<RoomState>,
    early_action: bool,
}

/// What came of listening.
struct Listened {
    utterance: Option<Vec<f32>>,
    woke: bool,
}

impl Room {
    /// It is among the house's rooms until it is dropped, and from now on misses no announcement.
    pub(crate) fn open(house: &House, name: &str, settings: &Settings, ear: Ear, mouth: Mouth) -> (Self, Handle) {
        let House { assistant, transcriber, events, rooms, dry_run } = house.clone();
        let (name, area, state) = (name.to_owned(), settings.area.clone(), watch::Sender::default());
        let (meter, input) = (ear.meter.clone(), ear.input.downgrade());
        let handle = Handle { name: name.clone(), area: area.clone(), meter, state: state.subscribe(), input };
        rooms.add(handle.clone());
        let context = Context { area, conversation: format!("room {name}"), dry_run, room: Some(name.clone()) };
        let (news, early_action) = (events.subscribe(), settings.early_action);
        (Self { name, ear, mouth, assistant, transcriber, context, events, news, state, early_action }, handle)
    }

    /// Returns only if the listener's thread has died.
    pub(crate) async fn run(mut self) {
        loop {
            self.enter(RoomState::Idle);
            tokio::select! {
                heard = self.ear.heard.recv() => match heard {
                    Some(Heard::Wake { score }) => {
                        self.wake(score);
                        let turn = self.attend().await;
                        self.converse(turn).await;
                    }
                    Some(_) => {}
                    None => return,
                },
                event = self.news.recv() => match event {
                    Ok((_, Event::TimerFinished { text })) => self.ring(&text).await,
                    Ok((_, Event::Announce { text, room })) if room.as_ref().is_none_or(|room| *room == self.name) => {
                        self.announce(&text, Chime::Failure, Expect::WakeWord).await;
                    }
                    Ok(_) | Err(RecvError::Lagged(_)) => {}
                    Err(RecvError::Closed) => return,
                },
            }
        }
    }

    fn enter(&self, state: RoomState) {
        if self.state.send_replace(state) != state {
            self.events.emit(Event::Room { room: self.name.clone(), state });
        }
    }

    fn wake(&self, score: f32) {
        self.events.emit(Event::Woke { room: self.name.clone(), score });
        self.enter(RoomState::Listening);
        self.mouth.acknowledge();
        self.assistant.expect_a_sentence();
    }

    /// Only gathers the utterance, for when its words may not be a command.
    async fn listen(&mut self) -> Listened {
        let mut woke = false;
        while let Ok(Some(heard)) = tokio::time::timeout(LISTENER_WAIT, self.ear.heard.recv()).await {
            match heard {
                Heard::Wake { score } => {
                    woke = true;
                    self.wake(score);
                }
                Heard::Pause(_) | Heard::Lull | Heard::Resumed | Heard::Hush => {}
                Heard::End(utterance) => return Listened { utterance, woke },
            }
        }
        self.rest().await;
        Listened { utterance: None, woke }
    }

    /// Answers a turn, and takes another for the answer to each question that it leads to.
    async fn converse(&mut self, mut taken: Option<Record>) {
        for turn in 1.. {
            let Some(record) = taken else { return };
            let asking = record.outcome.awaits_answer();
            let chime = if record.outcome.is_success() && !asking { Chime::Success } else { Chime::Failure };
            let Some(echo) = self.say(&record.reply, chime).await else { return self.rest().await };
            if !asking || turn > MOST_QUESTIONS {
                return self.tell(Input::Resume(echo, Expect::WakeWord)).await;
            }
            self.tell(Input::Resume(echo, Expect::Answer)).await;
            self.enter(RoomState::Listening);
            taken = self.attend().await;
        }
    }

    /// Repeats itself until the button is pressed, or "stop" or the wake word is heard in a gap.
    /// No other words count there.
    async fn ring(&mut self, text: &str) {
        let began = Instant::now();
        while began.elapsed() < LONGEST_RINGING {
            if !self.announce(text, Chime::Success, Expect::Answer).await {
                return;
            }
            let Listened { utterance, woke } = self.listen().await;
            if let Some(utterance) = &utterance
                && self.assistant.hears_stop(&self.transcriber, utterance.clone()).await
            {
                break;
            }
            if woke {
                let Some(utterance) = utterance else { return };
                let turn = self.assistant.hear(&self.transcriber, utterance, &self.context).await;
                return self.converse(Some(turn)).await;
            }
        }
        self.rest().await;
    }

    /// Whether it was let finish.
    async fn announce(&mut self, text: &str, or_else: Chime, then: Expect) -> bool {
        let echo = self.say(text, or_else).await;
        self.tell(echo.map_or(Input::Resume(Echo::Fading, Expect::WakeWord), |echo| Input::Resume(echo, then))).await;
        echo.is_some()
    }

    /// `None` if the button stopped it.
    async fn say(&mut self, text: &str, or_else: Chime) -> Option<Echo> {
        self.tell(Input::Deafen).await;
        self.enter(RoomState::Speaking);
        // This also drops a wake that came just before the listener went deaf, which has no utterance to follow it.
        let hushed = async { while self.ear.heard.recv().await.is_some_and(|heard| heard != Heard::Hush) {} };
        tokio::select! {
            echo = self.mouth.say(text, or_else) => Some(echo),
            () = hushed => None,
        }
    }

    async fn rest(&self) {
        self.tell(Input::Resume(Echo::Fading, Expect::WakeWord)).await;
    }

    async fn tell(&self, input: Input) {
        // A listener that has died ends `run` by closing its other channel.
        let _ = self.ear.input.send(input).await;
    }
}
