//! One room's loop: wake, listen, take a turn, answer. Sound reaches it over a channel, so its microphone may be
//! anywhere. It must never listen while it speaks.

mod arbiter;
mod attend;
mod listener;
mod loudness;
mod muted;
mod notices;
mod pace;
mod player;
mod registry;
mod settings;
mod surroundings;
mod volume;

use std::time::{Duration, Instant};

use tokio::sync::{mpsc, oneshot, watch};

use crate::{
    assistant::Assistant,
    device::audio::Chime,
    listen::{Echo, Expect, ListenerEvent},
    transcribe::Transcriber,
    turn::{Context, Event, Events, Record, RoomState},
};
pub(crate) use arbiter::Arbiter;
use arbiter::{Bid, Words};
pub(crate) use listener::{Input, ListenerHandle, ListenerPorts};
use notices::Notice;
pub(crate) use pace::Pace;
pub(crate) use player::{Playing, ReplyPlayer, SpeakerLink};
pub(crate) use registry::{Handle, Meter, Rooms};
pub(crate) use settings::{LOCAL_ROOM, Name, Named, Settings, key};

/// Without a limit, a television could keep the bridge asking and listening for ever.
const MOST_QUESTIONS: u32 = 3;
const MOST_NOTICES: usize = 16;
const LONGEST_RINGING: Duration = Duration::from_secs(120);
/// The listener's own limits count samples, so they never run out while there is no microphone.
const LISTENER_WAIT: Duration = Duration::from_secs(30);

/// What all rooms share.
#[derive(Clone)]
pub(crate) struct RoomServices {
    pub(crate) assistant: Assistant,
    pub(crate) transcriber: Transcriber,
    pub(crate) events: Events,
    pub(crate) rooms: Rooms,
    pub(crate) dry_run: bool,
}

pub(crate) struct Room {
    name: String,
    listener: ListenerHandle,
    player: ReplyPlayer,
    assistant: Assistant,
    transcriber: Transcriber,
    context: Context,
    events: Events,
    notices: mpsc::Receiver<Notice>,
    state: watch::Sender<RoomState>,
    settings: Settings,
    arbiter: Arbiter,
    bid: Bid,
    services: RoomServices,
    own: Handle,
}

/// What came of listening.
struct Listened {
    utterance: Option<Vec<f32>>,
    woke: bool,
}

impl Room {
    /// It is among the bridge's rooms until it is dropped, and from now on misses no announcement.
    pub(crate) fn open(
        services: &RoomServices,
        name: &str,
        settings: &Settings,
        listener: ListenerHandle,
        mut player: ReplyPlayer,
    ) -> (Self, Handle) {
        let RoomServices { assistant, transcriber, events, rooms, dry_run } = services.clone();
        let (name, area, state) = (name.to_owned(), settings.area.clone(), watch::Sender::default());
        let (post, notices) = mpsc::channel(MOST_NOTICES);
        let (meter, input) = (listener.meter.clone(), listener.input.downgrade());
        let handle = Handle {
            name: name.clone(),
            area: area.clone(),
            meter,
            state: state.subscribe(),
            input,
            notices: post,
            settings: settings.clone().into(),
        };
        rooms.add(handle.clone());
        events.roster.enter(&name, area.clone());
        // `speech.media_player` is for the bridge's own room.
        if settings.media_player.is_some() || name != LOCAL_ROOM {
            player.voice = player.voice.on_player(settings.media_player.clone());
        }
        let context =
            Context { conversation: format!("room {name}"), dry_run, room: Some(name.clone()), ..settings.context() };
        let (transcriber, settings) = (transcriber.in_own_lane(), settings.clone());
        let (arbiter, bid) = (rooms.arbiter, Bid::default());
        (
            Self {
                name,
                listener,
                player,
                assistant,
                transcriber,
                context,
                events,
                notices,
                state,
                settings,
                arbiter,
                bid,
                services: services.clone(),
                own: handle.clone(),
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
                        let turn = self.attend().await;
                        self.converse(turn).await;
                    }
                    // Its wake was lost to an announcement, and the listener is deaf until it is told otherwise.
                    Some(ListenerEvent::End(Some(_))) => self.rest().await,
                    Some(_) => {}
                    None => return,
                },
                Some(notice) = self.notices.recv() => match notice {
                    Notice::Say(text) => drop(self.announce(&text, Chime::Failure, Expect::WakeWord).await),
                    Notice::Ring(text, rung) => self.ring(&text, rung).await,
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
        self.player.acknowledge(self.services.gain(&self.own, false));
        tokio::spawn(self.refresh_volume());
        self.assistant.expect_a_sentence();
    }

    fn refresh_volume(&self) -> impl Future<Output = ()> + use<> {
        let (assistant, name) = (self.assistant.clone(), self.name.clone());
        async move { assistant.executor().refresh_volume(&name).await }
    }

    /// Only gathers the utterance, for when its words may not be a command.
    async fn listen(&mut self) -> Listened {
        let mut woke = false;
        while let Ok(Some(heard)) = tokio::time::timeout(LISTENER_WAIT, self.listener.events.recv()).await {
            match heard {
                _ if !self.is_enabled() => break,
                ListenerEvent::Wake { score } => {
                    woke = true;
                    self.wake(score);
                }
                ListenerEvent::End(utterance) => return Listened { utterance, woke },
                _ => {}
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
            if !asking {
                self.events.emit(Event::Answered { room: self.name.clone(), succeeded: record.outcome.is_success() });
            }
            let chime = if record.outcome.is_success() && !asking { Chime::Success } else { Chime::Failure };
            let words =
                if self.settings.only_chimes(&record, &self.assistant.hass().home()) { "" } else { record.spoken() };
            let Some(echo) = self.say(words, chime, false).await else { return self.rest().await };
            if !asking || turn > MOST_QUESTIONS {
                return self.tell(Input::Resume(echo, Expect::WakeWord)).await;
            }
            self.tell(Input::Resume(echo, Expect::Answer)).await;
            self.enter(RoomState::Listening);
            taken = self.attend().await;
        }
    }

    /// Repeats itself until the button is pressed, or "stop" or the wake word is heard in a gap.
    /// No other words count there. `rung` is told whether someone stopped it.
    async fn ring(&mut self, text: &str, rung: oneshot::Sender<bool>) {
        let (began, mut was_stopped) = (Instant::now(), false);
        while began.elapsed() < LONGEST_RINGING && self.is_enabled() && !rung.is_closed() {
            if self.listener.events.is_closed() {
                return;
            }
            if !self.announce(text, Chime::Success, Expect::Answer).await {
                if !self.listener.events.is_closed() {
                    let _ = rung.send(true);
                }
                return;
            }
            let Listened { utterance, woke } = self.listen().await;
            if let Some(utterance) = &utterance
                && self.assistant.hears_stop(&self.transcriber, utterance.clone()).await
            {
                // So that the room next door does not take it for a turn.
                self.bid.heard(Words::new("stop", true));
                self.bid.take_now();
                was_stopped = true;
                break;
            }
            if woke {
                let mut turn = None;
                if let Some(utterance) = utterance {
                    let words = self.assistant.recognise(&self.transcriber, utterance, &self.context).await;
                    turn = self.take_turn(words, None).await;
                }
                // Only now, as the turn may have been about this very timer.
                let _ = rung.send(true);
                return self.converse(turn).await;
            }
        }
        let _ = rung.send(was_stopped);
        self.rest().await;
    }

    /// Whether it was let finish.
    async fn announce(&mut self, text: &str, or_else: Chime, then: Expect) -> bool {
        self.refresh_volume().await;
        // Only a timer listens for an answer to what it says unasked.
        let echo = self.say(text, or_else, then == Expect::Answer).await;
        self.tell(echo.map_or(Input::Resume(Echo::Fading, Expect::WakeWord), |echo| Input::Resume(echo, then))).await;
        echo.is_some()
    }

    /// `None` if the button stopped it.
    async fn say(&mut self, text: &str, or_else: Chime, is_timer: bool) -> Option<Echo> {
        let gain = self.services.gain(&self.own, is_timer);
        self.tell(Input::Deafen).await;
        self.enter(RoomState::Speaking);
        // This also drops a wake that came just before the listener went deaf, which has no utterance to follow it.
        let hushed =
            async { while self.listener.events.recv().await.is_some_and(|heard| heard != ListenerEvent::BargeIn) {} };
        tokio::select! {
            echo = self.player.say(text, or_else, gain) => Some(echo),
            () = hushed => None,
        }
    }

    async fn rest(&self) {
        self.tell(Input::Resume(Echo::Fading, Expect::WakeWord)).await;
    }

    async fn tell(&self, input: Input) {
        // A listener that has died ends `run` by closing its other channel.
        let _ = self.listener.input.send(input).await;
    }
}

impl Drop for Room {
    fn drop(&mut self) {
        self.events.roster.leave(&self.name);
    }
}
