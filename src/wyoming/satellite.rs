//! Keeps a Wyoming satellite connected as a room, whose listener runs here on the sound that it streams.
//! One that finds its own wake word streams only until it gets a `transcript`, so that must wait for the last reply.

use std::{convert::Infallible, io, sync::Arc, time::Duration};

use serde_json::json;
use tokio::{
    sync::mpsc,
    time::{Instant, sleep, sleep_until},
};

use super::{
    Host, Satellite,
    link::{HEARTBEAT, Link, every, fault},
    pcm,
};
use crate::{
    device::audio::Resampler,
    error::Result,
    listen::{Listener, RATE},
    room::{Input, ListenerHandle},
    turn::RoomState,
    wyoming::protocol::Frame,
};

const RETRY: Duration = Duration::from_secs(2);
const TICK: Duration = Duration::from_millis(100);
/// A satellite need not say when it has played a sound, and takes a moment to start its player.
const PLAYER_LAG: Duration = Duration::from_millis(400);
/// Sound as recent as this means that the satellite is streaming.
const FLOWING: Duration = Duration::from_secs(1);
const STALL: Duration = Duration::from_secs(5);
/// A network that has hung delivers this much at once, at most.
const MOST_AHEAD: Duration = Duration::from_secs(30);

type MakeListener = Arc<dyn Fn() -> Result<Listener> + Send + Sync>;

impl Host {
    /// `make` may block.
    pub(crate) fn dial(&self, satellites: &[Satellite], make: impl Fn() -> Result<Listener> + Send + Sync + 'static) {
        let make: MakeListener = Arc::new(make);
        for satellite in satellites {
            let (host, satellite, make) = (self.clone(), satellite.clone(), make.clone());
            crate::tasks::keep("the link to a satellite", move || host.clone().keep(satellite.clone(), make.clone()));
        }
    }

    async fn keep(self, satellite: Satellite, make: MakeListener) {
        let mut logged = None;
        loop {
            let Err(reason) = self.attend(&satellite, make.clone(), &mut logged).await;
            if logged.replace(reason.to_string()) != logged {
                tracing::warn!("no connection to the satellite at {}: {reason}; trying again", satellite.address.0);
            }
            sleep(RETRY).await;
        }
    }

    async fn attend(
        &self,
        settings: &Satellite,
        make: MakeListener,
        logged: &mut Option<String>,
    ) -> io::Result<Infallible> {
        let mut link = Link::over_tcp(settings.address.0.dial().await?);
        let identity = link.identify().await?;
        let name = settings.name.clone().map_or(identity.name, Ok).map_err(fault)?;
        let listener =
            tokio::task::spawn_blocking(move || ListenerHandle::start(make()?)).await?.map_err(io::Error::other)?;
        let input = listener.input.clone();
        // The room holds its listener's channel open, so it must be told when the satellite has gone.
        let _closing = Closing(input.clone());
        let (room, mut sounds) = self.open(name, settings.area.clone().or(identity.area), listener)?;
        link.signal("run-satellite").await?;
        tracing::info!("the satellite at {} is now the room {}", settings.address.0, room.name);
        *logged = None;

        let (mut states, mut heartbeat, mut ticks) = (room.states(), every(HEARTBEAT), every(TICK));
        let (mut session, mut playing, mut played_at) = (Session::new(link, input), None, Instant::now());
        loop {
            tokio::select! {
                biased;
                changed = states.changed() => {
                    changed.map_err(|_| fault("its listener has stopped"))?;
                    session.enter(room.state()).await?;
                }
                Some((sound, done)) = sounds.recv() => {
                    (playing, played_at) = (Some(done), Instant::now() + sound.lasts() + PLAYER_LAG);
                    session.link.play(&sound).await?;
                }
                () = sleep_until(played_at), if playing.is_some() => drop(playing.take().map(|done| done.send(()))),
                // Older satellites ignore a `ping`, and all of them answer this.
                _ = heartbeat.tick() => session.link.signal("describe").await?,
                frame = session.link.next() => session.take(frame?).await?,
                _ = ticks.tick(), if !is_at_rest(session.state) || session.woken.is_some() => session.tick().await?,
            }
        }
    }
}

fn is_at_rest(state: RoomState) -> bool {
    matches!(state, RoomState::Idle | RoomState::Muted)
}

struct Closing(mpsc::Sender<Input>);

impl Drop for Closing {
    fn drop(&mut self) {
        let input = self.0.clone();
        tokio::spawn(async move { input.send(Input::Close).await.is_ok() });
    }
}

struct Session {
    link: Link,
    input: mpsc::Sender<Input>,
    state: RoomState,
    resampler: Option<(u32, Resampler)>,
    has_own_wake_word: bool,
    /// When its own wake word made it stream, if it still does.
    woken: Option<Instant>,
    /// Whether sound is due in what the room is doing now.
    streaming: bool,
    last_sound: Instant,
    /// When the sound so far would end, if it were played as it came.
    sound_until: Instant,
}

impl Session {
    fn new(link: Link, input: mpsc::Sender<Input>) -> Self {
        let (state, now) = (RoomState::Idle, Instant::now());
        let (has_own_wake_word, streaming) = (false, false);
        Self {
            link,
            input,
            state,
            resampler: None,
            has_own_wake_word,
            woken: None,
            streaming,
            last_sound: now,
            sound_until: now,
        }
    }

    async fn take(&mut self, frame: Frame) -> io::Result<()> {
        match frame.kind.as_str() {
            "audio-chunk" => {
                let sound = self.convert(&frame)?;
                self.tell(Input::Sound(sound)).await
            }
            "run-pipeline" => {
                (self.streaming, self.last_sound) = (true, Instant::now());
                self.has_own_wake_word = frame.data["start_stage"] == "asr";
                self.woken = self.has_own_wake_word.then(Instant::now);
                if self.has_own_wake_word { self.tell(Input::Woken).await } else { Ok(()) }
            }
            "audio-stop" => {
                self.streaming = false;
                self.tell(Input::Gap).await
            }
            "ping" => self.link.send(Frame::new("pong", json!({"text": frame.data["text"]}))).await,
            _ => Ok(()),
        }
    }

    fn convert(&mut self, chunk: &Frame) -> io::Result<Vec<f32>> {
        let (sound, now) = (pcm::read(chunk)?, Instant::now());
        // With a tenth to spare for a sound card's clock.
        (self.last_sound, self.sound_until) = (now, self.sound_until.max(now) + sound.lasts().mul_f32(0.9));
        if self.sound_until > now + MOST_AHEAD {
            return Err(fault("it sends sound faster than a microphone can"));
        }
        if self.resampler.is_none() {
            self.resampler = Resampler::new(sound.rate, RATE as u32).map(|resampler| (sound.rate, resampler));
        }
        let resampler = self.resampler.as_mut().filter(|(rate, _)| *rate == sound.rate);
        let mut samples = Vec::new();
        resampler.ok_or_else(|| fault("its sound changed its rate"))?.1.push(&sound.samples, &mut samples);
        Ok(samples)
    }

    /// The satellite's own sounds and lights follow these events.
    async fn enter(&mut self, state: RoomState) -> io::Result<()> {
        if state == self.state {
            return Ok(());
        }
        let was_idle = is_at_rest(std::mem::replace(&mut self.state, state));
        if was_idle {
            let flows = self.last_sound.elapsed() < FLOWING;
            self.streaming = if self.has_own_wake_word { self.woken.is_some() } else { flows };
        }
        match state {
            RoomState::Listening => {
                if was_idle && !self.has_own_wake_word {
                    self.link.send(Frame::new("detection", json!({"name": "voice-bridge"}))).await?;
                }
                self.link.signal("voice-started").await
            }
            RoomState::Thinking => self.link.signal("voice-stopped").await,
            RoomState::Idle | RoomState::Muted => self.release().await,
            RoomState::Speaking => Ok(()),
        }
    }

    async fn tick(&mut self) -> io::Result<()> {
        let quiet = self.last_sound.elapsed();
        match self.state {
            // Its wake came while the room was deaf.
            state if is_at_rest(state) && self.woken.is_some_and(|at| at.elapsed() > STALL) => self.release().await,
            RoomState::Listening if self.streaming && quiet > STALL => Err(fault("its sound stopped in mid-turn")),
            // The listener counts time in samples, and a ringing timer must go on ringing.
            RoomState::Listening if !self.streaming && quiet > FLOWING => {
                self.tell(Input::Sound(vec![0.0; RATE / 10])).await
            }
            _ => Ok(()),
        }
    }

    async fn release(&mut self) -> io::Result<()> {
        self.woken = None;
        self.link.send(Frame::new("transcript", json!({"text": ""}))).await
    }

    async fn tell(&mut self, input: Input) -> io::Result<()> {
        self.input.send_timeout(input, STALL).await.map_err(|_| fault("its listener cannot keep up"))
    }
}
