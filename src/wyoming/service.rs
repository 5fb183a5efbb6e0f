//! Speech-to-text and a conversation agent for Home Assistant's pipelines. Wyoming has no authentication, so only a
//! listed address gets as far as being read.

use std::{
    io,
    net::{IpAddr, SocketAddr},
    sync::Arc,
    time::Duration,
};

use ipnet::IpNet;
use parking_lot::Mutex;
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::{
    net::TcpListener,
    sync::Semaphore,
    time::{Instant, sleep, timeout},
};

use super::{
    Host,
    link::{Link, fault, quoted},
    refusals::Refusals,
    stt,
    transcripts::Transcripts,
};
use crate::{
    error::{Error, Result},
    listen::{Vad, silero},
    room::{Named, RoomServices},
    turn::Context,
    wyoming::protocol::Frame,
};

const MOST_CONNECTIONS: usize = 32;
/// Home Assistant opens one for each utterance and each turn.
const LONGEST_CONNECTION: Duration = Duration::from_secs(60);
/// As long as a question stays open, and the time to speak it.
const ASKING: Duration = Duration::from_secs(20);

#[derive(Debug, Clone, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct ServiceSettings {
    pub(crate) listen: Option<SocketAddr>,
    /// Besides loopback.
    pub(crate) allow: Vec<Allowed>,
    /// Whether a complete, harmless command ends after a shorter silence.
    pub(super) early_end: bool,
}

impl Default for ServiceSettings {
    fn default() -> Self {
        Self { listen: None, allow: Vec::new(), early_end: true }
    }
}

#[derive(Debug, Clone, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct Allowed(IpNet);

impl TryFrom<String> for Allowed {
    type Error = &'static str;

    fn try_from(text: String) -> std::result::Result<Self, Self::Error> {
        let network = text.trim().parse().or_else(|_| text.trim().parse::<IpAddr>().map(IpNet::from));
        network.map(Self).map_err(|_| "it is not an address such as 192.168.1.10, or a network such as 192.168.1.0/24")
    }
}

impl ServiceSettings {
    fn admits(&self, peer: IpAddr) -> bool {
        let peer = peer.to_canonical();
        peer.is_loopback() || self.allow.iter().any(|Allowed(network)| network.contains(&peer))
    }
}

pub(crate) struct Service {
    pub(super) services: RoomServices,
    pub(super) settings: ServiceSettings,
    /// A device takes the settings of the room that is named like its area.
    rooms: Arc<Named>,
    language: String,
    vad: Vec<u8>,
    /// Speech comes with no word of its device. It is taken to be from the one that was last asked something, or else
    /// from the last that spoke.
    likely: Mutex<(Context, Instant)>,
    pub(super) transcripts: Transcripts,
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
        let (places, refusals) = (Arc::new(Semaphore::new(MOST_CONNECTIONS)), Refusals::default());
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
            let frame = match link.next().await {
                Ok(frame) => frame,
                Err(reason) if matches!(reason.kind(), io::ErrorKind::InvalidData | io::ErrorKind::UnexpectedEof) => {
                    return Err(reason);
                }
                // Between requests, it may go when it likes.
                Err(_) => return Ok(()),
            };
            let answer = match frame.kind.as_str() {
                "describe" => Frame::new("info", self.info()),
                "ping" => Frame::new("pong", json!({})),
                "audio-start" => Frame::new("transcript", json!({"text": stt::hear(&self, &mut link).await?})),
                // On a task of its own, so that a turn is never broken off.
                "transcript" => tokio::spawn(self.clone().answer(frame.data)).await?,
                _ => continue,
            };
            link.send(answer).await?;
        }
    }

    fn info(&self) -> Value {
        let about = |mut more: Value| {
            (more["name"], more["installed"]) = ("voice-bridge".into(), true.into());
            (more["description"], more["version"]) =
                (env!("CARGO_PKG_DESCRIPTION").into(), env!("CARGO_PKG_VERSION").into());
            more["attribution"] = json!({"name": "voice-bridge", "url": ""});
            more
        };
        let models = [about(json!({"languages": [self.language]}))];
        json!({
            "asr": [about(json!({"models": models, "requires_external_vad": false}))],
            "handle": [about(json!({"models": models, "supports_home_control": true}))],
        })
    }

    async fn answer(self: Arc<Self>, request: Value) -> Frame {
        let RoomServices { assistant, rooms, .. } = &self.services;
        // The area may have been set a moment ago.
        let _ = assistant.hass().ready().await;
        let (text, context) = (request["text"].as_str().unwrap_or_default(), self.context(&request["context"]));
        let heard = self.transcripts.take(text);
        // Two people may each say yes to a question of their own.
        if !assistant.is_asking(&context) && !rooms.arbiter.is_first(&context.conversation, text) {
            return Frame::new("handled", json!({"text": ""}));
        }
        let record = assistant.answer(heard, &context).await;
        let asks = record.outcome.awaits_answer();
        let (likely, until) = &mut *self.likely.lock();
        if asks || likely.conversation == context.conversation || *until <= Instant::now() {
            (*likely, *until) = (context, Instant::now() + if asks { ASKING } else { Duration::ZERO });
        }
        let kind = if record.outcome.is_success() { "handled" } else { "not-handled" };
        Frame::new(kind, json!({"text": record.spoken(), "continue_conversation": asks}))
    }

    /// A conversation is one device's, so that a yes from another confirms nothing.
    fn context(&self, given: &Value) -> Context {
        let field = |name: &str| given[name].as_str().map(quoted);
        let (device, home) = (field("device_id"), self.services.assistant.hass().home());
        let area = device.as_ref().and_then(|device| home.area(home.layout.devices.get(device)?));
        let speaker =
            device.clone().or_else(|| field("conversation_id")).unwrap_or_else(|| fastrand::u64(..).to_string());
        Context {
            area: area.map(|area| area.name.clone()),
            conversation: format!("assist {speaker}"),
            dry_run: self.services.dry_run,
            device,
            ..self.rooms.of(area.map_or("", |area| &area.name)).context()
        }
    }

    pub(super) fn likely_context(&self) -> Context {
        self.likely.lock().0.clone()
    }

    pub(super) async fn vad(&self) -> io::Result<Vad> {
        let model = self.vad.clone();
        tokio::task::spawn_blocking(move || silero(model)).await?.map_err(io::Error::other)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_loopback_and_the_listed_addresses_are_admitted() {
        let settings: ServiceSettings = toml::from_str("allow = ['192.168.1.10', '10.0.0.0/24']").unwrap();
        let admits = |peer: &str| settings.admits(peer.parse().unwrap());
        assert!(["127.0.0.1", "::1", "192.168.1.10", "::ffff:192.168.1.10", "10.0.0.7"].into_iter().all(admits));
        assert!(!["192.168.1.11", "10.0.1.7", "fe80::1"].into_iter().any(admits));
        assert!(toml::from_str::<ServiceSettings>("allow = ['homeassistant.local']").is_err());
    }
}
