//! Speech-to-text and a conversation agent for Home Assistant's pipelines. Wyoming has no authentication, so only a
//! listed address gets as far as being read.

mod settings;
mod stt;
mod transcripts;

use std::{io, sync::Arc, time::Duration};

use parking_lot::Mutex;
use tokio::{
    net::TcpListener,
    sync::Semaphore,
    time::{Instant, sleep, timeout},
};

use super::{
    Host,
    link::{Link, fault, quoted},
    protocol::{About, AsrProgram, Attribution, Event, HandleProgram, Info, Model, Origin, Reply},
    refusal_log::RefusalLog,
};
use crate::{
    error::{Error, Result},
    listen::{Vad, silero},
    room::{Named, RoomServices},
    turn::Context,
};
pub(crate) use settings::ServiceSettings;
use transcripts::Transcripts;

const MOST_CONNECTIONS: usize = 32;
/// Home Assistant opens one for each utterance and each turn.
const LONGEST_CONNECTION: Duration = Duration::from_secs(60);
/// As long as a question stays open, and the time to speak it.
const ASKING: Duration = Duration::from_secs(20);

pub(crate) struct Service {
    services: RoomServices,
    settings: ServiceSettings,
    /// A device takes the settings of the room that is named like its area.
    rooms: Arc<Named>,
    language: String,
    vad: Vec<u8>,
    /// Speech comes with no word of its device. It is taken to be from the one that was last asked something, or else
    /// from the last that spoke.
    likely: Mutex<(Context, Instant)>,
    transcripts: Transcripts,
}

impl Service {
    /// Binds the address, if there is one, and serves in the background. `vad` is the Silero model.
    pub(crate) async fn start(
        settings: &ServiceSettings,
        host: &Host,
        language: &str,
        vad: impl FnOnce() -> Result<Vec<u8>>,
    ) -> Result<()> {
        let Some(address) = settings.listen else { return Ok(()) };
        let listener = TcpListener::bind(address).await.map_err(|cause| {
            Error::usage(
                format!("cannot listen on {address}: {cause}"),
                "set wyoming.listen to a free address and port",
            )
        })?;
        let likely = Mutex::new((Context::default(), Instant::now()));
        let service = Self {
            services: host.services.clone(),
            rooms: host.settings.clone(),
            settings: settings.clone(),
            language: language.into(),
            vad: vad()?,
            likely,
            transcripts: Transcripts::default(),
        };
        tracing::info!("serving Wyoming on {address}");
        let (service, listener) = (Arc::new(service), Arc::new(listener));
        crate::tasks::keep("the Wyoming service", move || service.clone().accept(listener.clone()));
        Ok(())
    }

    async fn accept(self: Arc<Self>, listener: Arc<TcpListener>) {
        let (places, refusals) = (Arc::new(Semaphore::new(MOST_CONNECTIONS)), RefusalLog::default());
        loop {
            let Ok((stream, peer)) = listener.accept().await else {
                sleep(Duration::from_millis(200)).await;
                continue;
            };
            let peer = peer.ip();
            if !self.settings.admits(peer) {
                refusals.log(format_args!("Wyoming to {peer}; if that is Home Assistant, add it to wyoming.allow"));
                continue;
            }
            let Ok(place) = places.clone().try_acquire_owned() else {
                refusals.log(format_args!("Wyoming to {peer}, as {MOST_CONNECTIONS} connections are open"));
                continue;
            };
            let _ = stream.set_nodelay(true);
            let service = self.clone();
            tokio::spawn(async move {
                let served = timeout(LONGEST_CONNECTION, service.serve(Link::over_tcp(stream))).await;
                if let Err(reason) = served.unwrap_or_else(|_| Err(fault("it never finished"))) {
                    tracing::warn!("dropped a Wyoming connection from {peer}: {reason}");
                }
                drop(place);
            });
        }
    }

    async fn serve(self: Arc<Self>, mut link: Link) -> io::Result<()> {
        loop {
            let event = match link.next().await {
                Ok(event) => event,
                Err(reason) if matches!(reason.kind(), io::ErrorKind::InvalidData | io::ErrorKind::UnexpectedEof) => {
                    return Err(reason);
                }
                // Between requests, it may go when it likes.
                Err(_) => return Ok(()),
            };
            let _turn = crate::restart::hold();
            let answer = match event {
                Event::Describe => Event::Info(self.info()),
                Event::Ping { text, .. } => Event::Pong { text },
                Event::AudioStart(_) => {
                    Event::Transcript { text: stt::transcribe(&self, &mut link).await?, context: None }
                }
                // On a task of its own, so that a turn is never broken off.
                Event::Transcript { text, context } => {
                    tokio::spawn(self.clone().answer(text, context.unwrap_or_default())).await?
                }
                _ => continue,
            };
            link.send(answer).await?;
        }
    }

    fn info(&self) -> Info {
        let about = About {
            name: "voice-bridge",
            description: env!("CARGO_PKG_DESCRIPTION"),
            version: env!("CARGO_PKG_VERSION"),
            installed: true,
            attribution: Attribution { name: "voice-bridge", url: "" },
        };
        let models = vec![Model { about, languages: vec![self.language.clone()] }];
        Info {
            satellite: None,
            asr: vec![AsrProgram { about, models: models.clone(), requires_external_vad: false }],
            handle: vec![HandleProgram { about, models, supports_home_control: true }],
        }
    }

    async fn answer(self: Arc<Self>, text: String, origin: Origin) -> Event {
        let RoomServices { assistant, rooms, .. } = &self.services;
        // The area may have been set a moment ago.
        let _ = assistant.hass().ready().await;
        let (context, (heard, speech)) = (self.context(&origin), self.transcripts.take(&text));
        // Two people may each say yes to a question of their own.
        if !assistant.is_asking(&context) && !rooms.arbiter.is_first(&context.conversation, &text, speech) {
            return Event::Handled(Reply { text: Some(String::new()), continue_conversation: None });
        }
        let record = assistant.answer(heard, &context).await;
        let asks = record.outcome.awaits_answer();
        let (likely, until) = &mut *self.likely.lock();
        if asks || likely.conversation == context.conversation || *until <= Instant::now() {
            (*likely, *until) = (context, Instant::now() + if asks { ASKING } else { Duration::ZERO });
        }
        let reply = Reply { text: Some(record.spoken().into()), continue_conversation: Some(asks) };
        if record.outcome.is_success() { Event::Handled(reply) } else { Event::NotHandled(reply) }
    }

    /// A conversation is one device's, so that a yes from another confirms nothing.
    fn context(&self, origin: &Origin) -> Context {
        let RoomServices { assistant, rooms, dry_run, .. } = &self.services;
        // A conversation that an automation started in one of the bridge's own rooms is held to that room's limits.
        // Before 2026.6, Home Assistant names no device.
        let room = match &origin.device_id {
            Some(id) => assistant.hass().room_of(id).and_then(|name| rooms.named(&name)),
            None => rooms.answering_through_assist(),
        };
        if let Some(room) = room {
            return room.context(*dry_run);
        }
        let (device, home) = (origin.device_id.as_deref().map(quoted), self.services.assistant.hass().home());
        let area = device.as_ref().and_then(|device| home.area(home.layout.devices.get(device)?));
        let speaker = device.clone().or_else(|| origin.conversation_id.as_deref().map(quoted));
        let speaker = speaker.unwrap_or_else(|| fastrand::u64(..).to_string());
        Context {
            area: area.map(|area| area.name.clone()),
            conversation: format!("assist {speaker}"),
            dry_run: self.services.dry_run,
            device,
            ..self.rooms.of(area.map_or("", |area| &area.name)).context()
        }
    }

    fn likely_context(&self) -> Context {
        self.likely.lock().0.clone()
    }

    async fn vad(&self) -> io::Result<Vad> {
        let model = self.vad.clone();
        tokio::task::spawn_blocking(move || silero(model)).await?.map_err(io::Error::other)
    }
}
