//! One connection to a satellite: its sound goes to the room's listener, and the room's state comes back as events.
//! One that finds its own wake word streams only until it gets a `transcript`, so that must wait for the last reply.

use std::{io, time::Duration};

use tokio::{sync::mpsc, time::Instant};

use crate::{
    device::audio::{Resampler, Sound},
    listen::RATE,
    room::Input,
    turn::RoomState,
    wyoming::{
        link::{Link, fault},
        pcm,
        protocol::{Event, Stage},
    },
};

/// Sound as recent as this means that the satellite is streaming.
const FLOWING: Duration = Duration::from_secs(1);
const STALL: Duration = Duration::from_secs(5);
/// A network that has hung delivers this much at once, at most.
const MOST_AHEAD: Duration = Duration::from_secs(30);

pub(super) struct Session {
    pub(super) link: Link,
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
    pub(super) fn new(link: Link, input: mpsc::Sender<Input>) -> Self {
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

    pub(super) async fn take(&mut self, event: Event) -> io::Result<()> {
        match event {
            Event::AudioChunk { format, pcm } => {
                let sound = self.resample(&pcm::read(format, &pcm)?)?;
                self.tell(Input::Sound(sound)).await
            }
            Event::RunPipeline { start_stage } => {
                (self.streaming, self.last_sound) = (true, Instant::now());
                self.has_own_wake_word = start_stage == Some(Stage::Asr);
                self.woken = self.has_own_wake_word.then(Instant::now);
                if self.has_own_wake_word { self.tell(Input::Woken).await } else { Ok(()) }
            }
            Event::AudioStop { .. } => {
                self.streaming = false;
                self.tell(Input::Gap).await
            }
            Event::Ping { text, .. } => self.link.send(Event::Pong { text }).await,
            _ => Ok(()),
        }
    }

    fn resample(&mut self, sound: &Sound) -> io::Result<Vec<f32>> {
        let now = Instant::now();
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
    pub(super) async fn enter(&mut self, state: RoomState) -> io::Result<()> {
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
                    self.link
                        .send(Event::Detection { name: Some("voice-bridge".into()), score: None, decibels: None })
                        .await?;
                }
                self.link.send(Event::VoiceStarted).await
            }
            RoomState::Thinking => self.link.send(Event::VoiceStopped).await,
            RoomState::Idle | RoomState::Muted => self.release().await,
            RoomState::Speaking => Ok(()),
        }
    }

    pub(super) fn needs_ticks(&self) -> bool {
        !is_at_rest(self.state) || self.woken.is_some()
    }

    pub(super) async fn tick(&mut self) -> io::Result<()> {
        let quiet = self.last_sound.elapsed();
        match self.state {
            // Its wake came while the room was deaf.
            state if is_at_rest(state) && self.woken.is_some_and(|at| at.elapsed() > STALL) => self.release().await,
            RoomState::Listening if self.streaming && quiet > STALL => Err(fault("its sound stopped in mid-turn")),
            // The listener counts time in samples, and a ringing timer must go on ringing.
            RoomState::Listening | RoomState::Speaking if !self.streaming && quiet > FLOWING => {
                self.tell(Input::Sound(vec![0.0; RATE / 10])).await
            }
            _ => Ok(()),
        }
    }

    async fn release(&mut self) -> io::Result<()> {
        self.woken = None;
        self.link.send(Event::Transcript { text: String::new(), context: None }).await
    }

    async fn tell(&mut self, input: Input) -> io::Result<()> {
        self.input.send_timeout(input, STALL).await.map_err(|_| fault("its listener cannot keep up"))
    }
}

fn is_at_rest(state: RoomState) -> bool {
    matches!(state, RoomState::Idle | RoomState::Muted)
}

#[cfg(test)]
mod tests {
    use tokio::net::{TcpListener, TcpStream};

    use super::*;

    #[tokio::test]
    async fn a_timer_goes_on_ringing_on_a_satellite_that_sends_no_sound() {
        let satellite = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let link = Link::over_tcp(TcpStream::connect(satellite.local_addr().unwrap()).await.unwrap());
        let (input, mut listener) = mpsc::channel(1);
        let mut session = Session::new(link, input);
        tokio::time::pause();
        tokio::time::advance(2 * FLOWING).await;
        // A room stays in this state between two rings.
        session.enter(RoomState::Speaking).await.unwrap();
        session.tick().await.unwrap();
        assert!(matches!(listener.try_recv(), Ok(Input::Sound(_))));
    }
}
