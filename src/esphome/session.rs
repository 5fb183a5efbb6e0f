//! One client of a device: answers its requests, and tells it of each change in the room.
//! It never waits for the room, so a long announcement holds up no other command.

use std::{io, net::IpAddr, sync::Arc, time::Duration};

use futures_util::future::{BoxFuture, FutureExt, OptionFuture};
use tokio::{
    net::TcpStream,
    sync::mpsc,
    task::JoinSet,
    time::{Instant, MissedTickBehavior, interval},
};

use super::{
    Device,
    announce::{self, Exchange},
    entities::{self, Key, States},
    link::Link,
    messages::*,
};
use crate::turn::{Event, RoomState};

/// The newest whose requests are all answered here.
const API_VERSION: (u32, u32) = (1, 12);
/// For what changes with no event, such as an alarm that is set by another process.
const LOOK_EVERY: Duration = Duration::from_secs(2);
const PING_AFTER: Duration = Duration::from_secs(20);
const LONGEST_SILENCE: Duration = Duration::from_secs(60);
/// Home Assistant takes a moment to add the entities.
const RECONNECT_AFTER: Duration = Duration::from_secs(3);
const MOST_QUEUED: usize = 32;
const MOST_MEDIA: usize = 2;

struct Session {
    device: Arc<Device>,
    link: Link<TcpStream>,
    /// The states as they were last sent, once the client has subscribed.
    sent: Option<Vec<Packet>>,
    state: RoomState,
    outbox: mpsc::Sender<Packet>,
    /// An announcement, with any conversation that it leads to. The next takes its place.
    exchange: Option<BoxFuture<'static, ()>>,
    pipeline_events: Option<mpsc::Sender<PipelineEvent>>,
    media: JoinSet<()>,
    has_chosen_wake_words: bool,
    hang_up_at: Option<Instant>,
}

pub(super) async fn serve(device: Arc<Device>, stream: TcpStream, peer: IpAddr) {
    let _ = stream.set_nodelay(true);
    let (name, mac_address) = (device.identity.host_name(&device.room.name), device.identity.bare_mac_address());
    let served = async {
        let mut link = Link::accept(stream, &device.server.key, &name, &mac_address).await?;
        let ((api_version_major, api_version_minor), server_info) = (API_VERSION, env!("CARGO_PKG_NAME").into());
        link.send(HelloResponse { api_version_major, api_version_minor, server_info, name: name.clone() }).await?;
        let (outbox, to_send) = mpsc::channel(MOST_QUEUED);
        let session = Session {
            device: device.clone(),
            link,
            sent: None,
            state: RoomState::Idle,
            outbox,
            exchange: None,
            pipeline_events: None,
            media: JoinSet::new(),
            has_chosen_wake_words: false,
            hang_up_at: None,
        };
        session.run(to_send).await
    };
    match served.await {
        Err(reason) if !matches!(reason.kind(), io::ErrorKind::UnexpectedEof | io::ErrorKind::ConnectionReset) => {
            device.server.refusals.log(format_args!("ESPHome for {} to {peer}: {reason}", device.room.name));
        }
        _ => {}
    }
}

impl Session {
    async fn run(mut self, mut to_send: mpsc::Receiver<Packet>) -> io::Result<()> {
        let (mut news, mut looks) = (self.device.server.services.events.subscribe(), interval(LOOK_EVERY));
        looks.set_missed_tick_behavior(MissedTickBehavior::Delay);
        let (mut last_heard, mut next_alarm) = (Instant::now(), self.device.next_alarm().await);
        self.state = self.device.room.state();
        loop {
            tokio::select! {
                packet = self.link.next() => {
                    let packet = packet?;
                    if packet.number == DISCONNECT_REQUEST {
                        return self.link.send(Packet::empty(DISCONNECT_RESPONSE)).await;
                    }
                    last_heard = Instant::now();
                    self.take(packet).await?;
                }
                Some(packet) = to_send.recv() => self.link.send(packet).await?,
                Some(()) = OptionFuture::from(self.exchange.as_mut()) => self.exchange = None,
                Some(_) = self.media.join_next() => {}
                event = news.recv() => match event {
                    // Each step is shown, however short, since an automation may wait for it.
                    Ok((_, Event::Room { room, state })) if room == self.device.room.name => self.state = state,
                    Ok(_) => {}
                    Err(_) => self.state = self.device.room.state(),
                },
                _ = looks.tick() => {
                    if self.exchange.is_none() && self.hang_up_at.is_some_and(|at| at <= Instant::now()) {
                        return Ok(());
                    }
                    self.check_silence(last_heard.elapsed()).await?;
                    next_alarm = self.device.next_alarm().await;
                }
            }
            if self.sent.is_some() {
                let states = self.device.states(self.state, next_alarm, !self.media.is_empty());
                self.send_changes(states).await?;
            }
        }
    }

    async fn take(&mut self, packet: Packet) -> io::Result<()> {
        let device = self.device.clone();
        match packet.number {
            // The key has done that already.
            AUTHENTICATION_REQUEST => self.link.send(Packet::empty(AUTHENTICATION_RESPONSE)).await?,
            PING_REQUEST => self.link.send(Packet::empty(PING_RESPONSE)).await?,
            DEVICE_INFO_REQUEST => self.link.send(device.info()).await?,
            LIST_ENTITIES_REQUEST => {
                for entity in entities::all().into_iter().chain([Packet::empty(LIST_ENTITIES_DONE)]) {
                    self.link.send(entity).await?;
                }
            }
            SUBSCRIBE_STATES_REQUEST => self.sent = Some(Vec::new()),
            VOICE_CONFIGURATION_REQUEST => self.send_wake_words().await?,
            SetVoiceConfiguration::NUMBER => {
                let chosen: SetVoiceConfiguration = packet.read()?;
                self.has_chosen_wake_words = true;
                device.set_wake_words(chosen.active_wake_words).await;
            }
            SwitchCommand::NUMBER => {
                let SwitchCommand { key, state } = packet.read()?;
                if key == Key::Mute as u32 {
                    device.set_muted(state).await;
                }
            }
            NumberCommand::NUMBER => match packet.read()? {
                NumberCommand { key, state } if key == Key::Volume as u32 => device.set_volume(state).await,
                NumberCommand { key, state } if key == Key::Sensitivity as u32 => device.set_sensitivity(state).await,
                NumberCommand { .. } => {}
            },
            TextCommand::NUMBER => {
                let TextCommand { key, state } = packet.read()?;
                if key == Key::QuietHours as u32 {
                    device.set_quiet_hours(state).await;
                }
            }
            MediaPlayerCommand::NUMBER => {
                let command: MediaPlayerCommand = packet.read()?;
                if command.has_volume {
                    device.set_volume(100.0 * command.volume).await;
                }
                if command.has_media_url {
                    self.play(command.media_url);
                }
            }
            AnnounceRequest::NUMBER => {
                let (sender, events) = mpsc::channel(MOST_QUEUED);
                let exchange = Exchange { device, outbox: self.outbox.clone(), events };
                (self.exchange, self.pipeline_events) = (Some(exchange.run(packet.read()?).boxed()), Some(sender));
            }
            PipelineEvent::NUMBER => {
                let event: PipelineEvent = packet.read()?;
                let _ = self.pipeline_events.as_ref().map(|events| events.try_send(event));
            }
            _ => {}
        }
        Ok(())
    }

    fn play(&mut self, url: String) {
        if self.media.len() < MOST_MEDIA {
            self.media.spawn(announce::play_media(self.device.clone(), url));
        } else {
            tracing::warn!("{} has too many sounds waiting, so it skips one", self.device.room.name);
        }
    }

    /// Home Assistant's select shows "no wake word" if the word has changed behind its back, and the right one only
    /// after the next connection. So that is brought about.
    async fn send_wake_words(&mut self) -> io::Result<()> {
        let (device, wake_words) = (self.device.clone(), self.device.wake_words());
        let are_new = device.server.identities.note_shown(&device.room.name, &wake_words.active_wake_words).await;
        if are_new && !self.has_chosen_wake_words {
            self.hang_up_at = Some(Instant::now() + RECONNECT_AFTER);
        }
        self.link.send(wake_words).await
    }

    /// A client that hears from the device sends no pings of its own.
    async fn check_silence(&mut self, silence: Duration) -> io::Result<()> {
        if silence > LONGEST_SILENCE {
            return Err(io::Error::other("it has fallen silent"));
        }
        if silence > PING_AFTER { self.link.send(Packet::empty(PING_REQUEST)).await } else { Ok(()) }
    }

    async fn send_changes(&mut self, states: States) -> io::Result<()> {
        let now = states.packets();
        let before = self.sent.replace(now.clone()).unwrap_or_default();
        for state in now.into_iter().filter(|state| !before.contains(state)) {
            self.link.send(state).await?;
        }
        Ok(())
    }
}
