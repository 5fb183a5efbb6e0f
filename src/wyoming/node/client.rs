//! A node's end of its connection to a bridge, which it keeps up for as long as it runs.
//! It sends only what its listener gives it, and never keeps anything to send later, so nothing can run twice.

use std::{convert::Infallible, io, pin::pin, time::Duration};

use futures_util::future::{BoxFuture, FutureExt, OptionFuture};
use secrecy::{ExposeSecret, SecretString};
use tokio::sync::{mpsc, watch};
use tokio_tungstenite::{
    client_async_tls_with_config,
    tungstenite::{self, ClientRequestBuilder, Message, protocol::WebSocketConfig},
};

use super::{NODE_PATH, events, remote_apps::Runner};
use crate::{
    device::{
        apps::Desktop,
        audio::{Chime, Parts, Sound, Speaker},
    },
    error::Error,
    listen::{Candidate, Echo, Expect, ListenerEvent},
    room::{Input, ListenerHandle, recheck_speaker},
    turn::{self, Events, Part, RoomState},
    wyoming::{
        link::{Link, MOST_MESSAGE_BYTES, READ_BUFFER_BYTES, every, fault, quoted},
        pcm,
        protocol::{Event, Info, SatelliteInfo},
        settings::BridgeAddress,
    },
};

const JOIN_WAIT: Duration = Duration::from_secs(15);
const FIRST_RETRY: Duration = Duration::from_millis(250);
const SLOWEST_RETRY: Duration = Duration::from_secs(3);
const REFUSED_RETRY: Duration = Duration::from_secs(30);
/// Five minutes of the usual voices.
const MOST_REPLY_SAMPLES: usize = 300 * 24_000;
const MOST_INPUTS: usize = 64;
const STATUS_EVERY: Duration = Duration::from_millis(200);

pub(crate) struct Node {
    pub(crate) bridge: BridgeAddress,
    pub(crate) token: SecretString,
    pub(crate) name: String,
    pub(crate) area: Option<String>,
    pub(crate) speaker: Speaker,
    pub(crate) desktop: Option<Desktop>,
    /// For its chimes, as the bridge last gave it.
    pub(crate) gain: watch::Sender<Option<f32>>,
    /// It gets the events of this node's room, for the lights.
    pub(crate) events: Events,
}

impl Node {
    /// The listener must be a streaming one. Returns only if its thread has died.
    pub(crate) async fn run(self, mut listener: ListenerHandle) -> Option<Infallible> {
        // The listener may be waiting for this task, so another one waits for the listener.
        let (inputs, mut queue) = mpsc::channel(MOST_INPUTS);
        let to_listener = listener.input.clone();
        tokio::spawn(async move {
            while let Some(input) = queue.recv().await {
                let _ = to_listener.send(input).await;
            }
        });
        let (events, speaker) = (self.events.clone(), self.speaker.clone());
        crate::tasks::keep("the watch on the speaker", move || recheck_speaker(events.clone(), speaker.clone()));
        let mut wait = Duration::ZERO;
        loop {
            let joining = async {
                // Unevenly, so that a houseful of nodes does not come back at one moment.
                tokio::time::sleep(wait.mul_f32(0.5 + fastrand::f32() / 2.0)).await;
                tokio::time::timeout(JOIN_WAIT, self.join()).await?
            };
            let reason = match self.while_disconnected(&mut listener, &inputs, joining).await? {
                Ok(link) => {
                    tracing::info!("joined the bridge at {} as {}", self.bridge.place, self.name);
                    self.events.report(Part::Bridge, None);
                    wait = Duration::ZERO;
                    self.serve(link, &mut listener, &inputs).await
                }
                Err(reason) => reason,
            };
            let refused = reason.kind() == io::ErrorKind::PermissionDenied;
            wait = if refused { REFUSED_RETRY } else { (2 * wait).clamp(FIRST_RETRY, SLOWEST_RETRY) };
            let help = match refused {
                true => "set node.token to the same value here and on the bridge",
                false => {
                    "check that it runs, and that its server.listen is open to this machine; the node keeps trying"
                }
            };
            let what = format!("no connection to the bridge at {}: {reason}", self.bridge.place);
            self.events.report(Part::Bridge, Some(Error::new(what, help)));
        }
    }

    /// Until `work` is done, a wake gets the chime of failure, and nothing is listened to.
    async fn while_disconnected<T>(
        &self,
        listener: &mut ListenerHandle,
        inputs: &mpsc::Sender<Input>,
        work: impl Future<Output = T>,
    ) -> Option<T> {
        let mut work = pin!(work);
        loop {
            tokio::select! {
                done = &mut work => return Some(done),
                Some(candidate) = listener.candidates.recv() => leave_unchecked(&candidate, inputs),
                heard = listener.events.recv() => match heard? {
                    ListenerEvent::Wake { .. } => self.give_up(inputs, true),
                    ListenerEvent::End(Some(_)) | ListenerEvent::BargeIn => self.give_up(inputs, false),
                    _ => {}
                },
            }
        }
    }

    fn give_up(&self, inputs: &mpsc::Sender<Input>, audibly: bool) {
        let _ = inputs.try_send(Input::Resume(Echo::Fading, Expect::WakeWord));
        if audibly {
            self.chime(Chime::Failure);
        }
    }

    async fn join(&self) -> io::Result<Link> {
        let BridgeAddress { place, secure } = &self.bridge;
        let url = format!("{}://{place}{NODE_PATH}", if *secure { "wss" } else { "ws" });
        let request = ClientRequestBuilder::new(url.parse().map_err(io::Error::other)?)
            .with_header("Authorization", format!("Bearer {}", self.token.expose_secret()));
        let limits = WebSocketConfig::default().read_buffer_size(READ_BUFFER_BYTES);
        let limits = limits.max_message_size(Some(MOST_MESSAGE_BYTES)).max_frame_size(Some(MOST_MESSAGE_BYTES));
        let opened = client_async_tls_with_config(request, place.dial().await?, Some(limits), None).await;
        let (socket, _) = opened.map_err(|cause| match cause {
            tungstenite::Error::Http(answer) if answer.status() == 401 => {
                io::Error::new(io::ErrorKind::PermissionDenied, "it refused the token")
            }
            cause => fault(cause.to_string()),
        })?;
        let mut link =
            Link::over_websocket(socket, |message: Message| message.is_binary().then(|| message.into_data()));
        let satellite = SatelliteInfo { name: Some(self.name.clone()), area: self.area.clone() };
        link.send(Event::Info(Info { satellite: Some(satellite), ..Info::default() })).await?;
        while unless_error(link.next().await?)? != Event::RunSatellite {}
        Ok(link)
    }

    /// Gives the reason why it ended.
    async fn serve(&self, link: Link, listener: &mut ListenerHandle, inputs: &mpsc::Sender<Input>) -> io::Error {
        let mut state = RoomState::Idle;
        let Err(reason) = self.relay(link, listener, inputs, &mut state).await;
        self.give_up(inputs, !matches!(state, RoomState::Idle | RoomState::Muted));
        self.events.emit(turn::Event::Room { room: self.name.clone(), state: RoomState::Idle });
        reason
    }

    async fn relay(
        &self,
        mut link: Link,
        listener: &mut ListenerHandle,
        inputs: &mpsc::Sender<Input>,
        state: &mut RoomState,
    ) -> io::Result<Infallible> {
        let (mut reply, mut playing) = (None::<Sound>, None::<BoxFuture<()>>);
        let (room, mut bridge_checks) = (|| self.name.clone(), false);
        // A reply that was on its way when the speaker went on is not played.
        let mut went_on = false;
        let mut later_parts = None::<mpsc::Sender<Sound>>;
        let mut remote_apps = Runner::new(self.desktop.clone());
        if let Some(wake) = listener.wake.configured() {
            link.send(Event::WakeSettings(wake)).await?;
        }
        if let Some(list) = remote_apps.list() {
            link.send(list).await?;
        }
        let (mut status, mut told_faults) = (every(STATUS_EVERY), Vec::new());
        loop {
            let event = tokio::select! {
                _ = status.tick() => {
                    if let Some((level, wake_score)) = listener.meter.levels() {
                        link.send(Event::Levels { level, wake_score }).await?;
                    }
                    let faults = self.faults();
                    if faults != told_faults {
                        told_faults.clone_from(&faults);
                        link.send(Event::Faults { faults }).await?;
                    }
                    continue;
                }
                heard = listener.events.recv() => {
                    let heard = heard.ok_or_else(|| fault("the listener has stopped"))?;
                    if let ListenerEvent::Wake { score } = heard {
                        tracing::info!("woke with a score of {score:.2}");
                        // The chime must not wait behind a reply that the wake word has ended.
                        playing = None;
                        self.chime(Chime::Wake);
                    }
                    if matches!(heard, ListenerEvent::Resumed | ListenerEvent::Lull(_) | ListenerEvent::End(_)) {
                        went_on = heard == ListenerEvent::Resumed;
                        drop(playing.take_if(|_| went_on));
                    }
                    for event in events::from_heard(&heard, &listener.meter) {
                        link.send(event).await?;
                    }
                    continue;
                }
                Some(candidate) = listener.candidates.recv() => {
                    match bridge_checks {
                        true => link.send(events::from_candidate(candidate)).await?,
                        false => leave_unchecked(&candidate, inputs),
                    }
                    continue;
                }
                Some(()) = OptionFuture::from(playing.as_mut()) => {
                    playing = None;
                    link.send(Event::Played).await?;
                    continue;
                }
                Some(seen) = remote_apps.next() => {
                    link.send(seen).await?;
                    continue;
                }
                event = link.next() => unless_error(event?)?,
            };
            if let Some(input) = events::to_input(&event) {
                // The room has moved on, as it does when a reply is stopped.
                drop(playing.take_if(|_| matches!(input, Input::Resume(..))));
                went_on &= !matches!(input, Input::Deafen);
                inputs.try_send(input).map_err(|_| fault("it sends far more events than a room does"))?;
            }
            match event {
                Event::Ping { gain, text } => {
                    self.gain.send_replace(gain.map(|gain| gain.clamp(0.0, 1.0)));
                    link.send(Event::Pong { text }).await?;
                }
                Event::ChooseWake(wake) => drop(listener.wake.wanted.send_replace(Some(wake))),
                Event::CheckWakes => bridge_checks = true,
                Event::Application { number, verb: Some(verb), id } => remote_apps.start(number, verb, id),
                Event::AudioStart(_) => (reply, later_parts) = (None, None),
                Event::AudioPart | Event::AudioStop { .. } if later_parts.is_some() => {
                    // A reply that has been stopped takes no more.
                    drop(later_parts.as_ref().zip(reply.take()).map(|(later, part)| later.try_send(part)));
                    drop(later_parts.take_if(|_| event != Event::AudioPart));
                }
                Event::AudioPart => {
                    if let Some((parts, later)) = reply.take().map(Parts::beginning_with) {
                        (playing, later_parts) = ((!went_on).then(|| self.play(parts).boxed()), Some(later));
                    }
                }
                Event::AudioChunk { format, pcm } => append(&mut reply, pcm::read(format, &pcm)?)?,
                Event::AudioStop { .. } => match reply.take().filter(|_| !went_on) {
                    Some(reply) => playing = Some(self.play(reply.into()).boxed()),
                    None => link.send(Event::Played).await?,
                },
                Event::RoomState { state: entered } => {
                    *state = entered.unwrap_or_default();
                    self.events.emit(turn::Event::Room { room: room(), state: *state });
                }
                Event::Handled(_) => self.events.emit(turn::Event::Answered { room: room(), succeeded: true }),
                Event::NotHandled(_) => self.events.emit(turn::Event::Answered { room: room(), succeeded: false }),
                _ => {}
            }
        }
    }

    fn faults(&self) -> Vec<(String, String)> {
        self.events.health().into_values().flatten().map(|fault| (fault.what, fault.help)).collect()
    }

    fn chime(&self, chime: Chime) {
        tokio::spawn(self.play(chime.sound().times(self.gain.borrow().unwrap_or(1.0)).into()));
    }

    fn play(&self, parts: Parts) -> impl Future<Output = ()> + use<> {
        let (speaker, events) = (self.speaker.clone(), self.events.clone());
        async move { events.report(Part::Speaker, speaker.play(parts).await.err()) }
    }
}

fn leave_unchecked(candidate: &Candidate, inputs: &mpsc::Sender<Input>) {
    let _ = inputs.try_send(Input::Checked { number: candidate.number, log_p: None });
}

fn unless_error(event: Event) -> io::Result<Event> {
    match event {
        Event::Error { text } => Err(fault(format!("it dropped this node: {}", quoted(&text.unwrap_or_default())))),
        _ => Ok(event),
    }
}

fn append(reply: &mut Option<Sound>, more: Sound) -> io::Result<()> {
    let reply = reply.get_or_insert(Sound { samples: Vec::new(), rate: more.rate });
    reply.samples.extend(more.samples);
    if reply.samples.len() > MOST_REPLY_SAMPLES { Err(fault("its reply never ends")) } else { Ok(()) }
}
