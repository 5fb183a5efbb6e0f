//! An announcement or a question from Home Assistant, and the conversation that a question may start.
//! The microphone is never streamed: the room hears one answer to its end, and only that is sent.

use std::{sync::Arc, time::Duration};

use tokio::{sync::mpsc, time::timeout};

use super::{
    Device,
    entities::MEDIA_RATE,
    messages::{
        AnnounceFinished, AnnounceRequest, AudioSettings, Packet, PipelineAudio, PipelineEvent, PipelineRequest,
    },
};
use crate::{
    device::audio::{self, Sound},
    error::{Error, Result},
    room::{Announcement, Expects, MOST_QUESTIONS},
    turn::RoomState,
    wyoming::pcm,
};

/// A room that speaks for five minutes counts as hung.
const LONGEST_SOUND: Duration = Duration::from_secs(180);
/// With the wait for the room. Home Assistant gives up after five minutes.
const PLAY_WAIT: Duration = Duration::from_secs(240);
const ANSWER_WAIT: Duration = Duration::from_secs(40);
const PIPELINE_WAIT: Duration = Duration::from_secs(60);
const MOST_TEXT_CHARS: usize = 2_000;
const CHUNK_SAMPLES: usize = 1_024;

// The types of a pipeline's events.
const ERROR: u32 = 0;
const RUN_START: u32 = 1;
const RUN_END: u32 = 2;
const INTENT_END: u32 = 6;
const TTS_START: u32 = 7;
const TTS_END: u32 = 8;

pub(super) struct Exchange {
    pub(super) device: Arc<Device>,
    pub(super) outbox: mpsc::Sender<Packet>,
    pub(super) events: mpsc::Receiver<PipelineEvent>,
}

/// What a pipeline's agent has to say.
#[derive(Default)]
struct Reply {
    text: String,
    url: Option<String>,
    asks: bool,
}

impl Exchange {
    pub(super) async fn run(mut self, request: AnnounceRequest) {
        let expects = if request.start_conversation { Expects::Answer } else { Expects::Nothing };
        let mut answer = self.play(&request.text, &request.preannounce_media_id, &request.media_id, expects).await;
        if !request.start_conversation {
            return;
        }
        for questions in 1.. {
            let Ok(Some(reply)) = timeout(PIPELINE_WAIT, self.run_pipeline(answer)).await else {
                tracing::warn!(
                    "Home Assistant's pipeline did not finish with an answer from {}",
                    self.device.room.name
                );
                return self.send(PipelineRequest::default()).await;
            };
            let Some(url) = reply.url else { return };
            let expects = if reply.asks && questions < MOST_QUESTIONS { Expects::FollowUp } else { Expects::Nothing };
            answer = self.play(&reply.text, "", &url, expects).await;
            if answer.is_none() {
                return;
            }
        }
    }

    /// Gives the answer, if one is expected and someone spoke.
    async fn play(&self, text: &str, chime_url: &str, url: &str, expects: Expects) -> Option<Vec<f32>> {
        let sound = sound_at(&self.device, chime_url, url).await;
        let success = sound.is_some();
        let text = text.chars().take(MOST_TEXT_CHARS).collect();
        let (played, answer) = self.device.room.play(Announcement { text, sound, expects });
        let was_played = matches!(timeout(PLAY_WAIT, played).await, Ok(Ok(())));
        self.send(AnnounceFinished { success: success && was_played }).await;
        timeout(ANSWER_WAIT, answer).await.ok()?.ok()
    }

    /// With no answer the pipeline is started and stopped, since nothing else ends Home Assistant's wait for one.
    async fn run_pipeline(&mut self, answer: Option<Vec<f32>>) -> Option<Reply> {
        let _answering = self.device.server.services.rooms.answer_through_assist(&self.device.room);
        self.send(PipelineRequest { start: true, audio_settings: Some(AudioSettings { volume_multiplier: 1.0 }) })
            .await;
        while self.events.recv().await?.event_type != RUN_START {}
        match answer.filter(|_| self.device.room.state() != RoomState::Muted) {
            Some(speech) => {
                for chunk in speech.chunks(CHUNK_SAMPLES) {
                    self.send(PipelineAudio { data: pcm::write(chunk), end: false }).await;
                }
                self.send(PipelineAudio { data: Vec::new(), end: true }).await;
            }
            None => self.send(PipelineRequest::default()).await,
        }
        let mut reply = Reply::default();
        loop {
            let event = self.events.recv().await?;
            let field = |name| event.data.iter().find(|field| field.name == name).map(|field| field.value.clone());
            match event.event_type {
                INTENT_END => reply.asks = field("continue_conversation").is_some_and(|value| value == "1"),
                TTS_START => reply.text = field("text").unwrap_or_default(),
                TTS_END => reply.url = field("url"),
                ERROR => tracing::warn!(
                    "Home Assistant's pipeline ended with {:?}; check the assistant that is chosen for {}",
                    String::from_iter(field("code").unwrap_or_default().chars().take(64)),
                    self.device.room.name
                ),
                RUN_END => return Some(reply),
                _ => {}
            }
        }
    }

    async fn send(&self, message: impl Into<Packet>) {
        // The session that reads it outlives this.
        let _ = self.outbox.send(message.into()).await;
    }
}

pub(super) async fn play_media(device: Arc<Device>, url: String) {
    let sound = sound_at(&device, "", &url).await;
    let (played, _) = device.room.play(Announcement { text: String::new(), sound, expects: Expects::Nothing });
    let _ = timeout(PLAY_WAIT, played).await;
}

/// A chime that cannot be had is left out.
async fn sound_at(device: &Device, chime_url: &str, url: &str) -> Option<Sound> {
    let warn = |error: &Error| tracing::warn!("{} cannot play an announcement: {error}", device.room.name);
    let mut samples = match chime_url {
        "" => Vec::new(),
        _ => fetch(device, chime_url).await.inspect_err(warn).unwrap_or_default(),
    };
    samples.extend(fetch(device, url).await.inspect_err(warn).ok()?);
    samples.truncate(LONGEST_SOUND.as_secs() as usize * MEDIA_RATE as usize);
    Some(Sound { samples, rate: MEDIA_RATE })
}

async fn fetch(device: &Device, url: &str) -> Result<Vec<f32>> {
    let file = device.server.services.assistant.hass().media(url).await?;
    let unusable = || Error::new("its sound cannot be converted", "use another file");
    let decoding =
        tokio::task::spawn_blocking(move || audio::decode(file)?.samples_at(MEDIA_RATE).ok_or_else(unusable));
    decoding.await.map_err(|_| unusable())?
}
