//! Speech from Home Assistant's TTS. An engine counts as working only once its audio has arrived,
//! because Home Assistant accepts a request even for one that is down.

use std::{sync::Arc, time::Duration};

use parking_lot::Mutex;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{
    Client, Fault, accent::Accent, recordings::Recordings, rest::REQUEST_WAIT, stock::Stock, version::SPEECH_STREAMS,
};
use crate::{
    error::{Error, Result},
    home::{Entity, Home},
    plan::Call,
    reply,
};

const ENGINE_WAIT: Duration = Duration::from_secs(5);
/// A media player's `MEDIA_ANNOUNCE` feature.
const ANNOUNCES: u64 = 1 << 20;
/// A player that has not refused by then is speaking. Music Assistant's answer only once they have finished.
const REFUSAL_WAIT: Duration = Duration::from_secs(2);
const MOST_TRIES: usize = 4;
const READY_WITH_PIPER: u16 = 200;
/// An engine that has failed goes to the back for this long, so that one that hangs costs one wait.
const AVOIDED_FOR: Duration = Duration::from_secs(60);

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct SpeechSettings {
    engine: Option<String>,
    voice: Option<String>,
    pub(crate) media_player: Option<String>,
    /// How many of the usual replies are made beforehand. If it is unset, only Piper makes any.
    ready_replies: Option<u16>,
    /// The language that is heard, if it is not English.
    #[serde(skip)]
    pub(crate) language: Option<String>,
}

pub(crate) enum Spoken {
    /// An audio file, for the local speaker.
    Audio(Vec<u8>),
    /// The same, made long ago, so it does not show that the engine works.
    Ready(Vec<u8>),
    OnPlayer {
        lasts: Duration,
    },
}

pub(crate) enum Stocked {
    One,
    All,
    /// The engine is away, or is not to be asked.
    Nothing,
}

#[derive(Clone)]
pub(crate) struct Voice {
    client: Client,
    settings: SpeechSettings,
    /// When each engine last failed.
    failures: Arc<Mutex<std::collections::HashMap<String, std::time::Instant>>>,
    recordings: Recordings,
    stock: Stock,
}

impl Voice {
    pub(crate) fn new(client: Client, settings: SpeechSettings) -> Self {
        Self { client, settings, failures: Arc::default(), recordings: Recordings::default(), stock: Stock::default() }
    }

    pub(crate) fn has_player(&self) -> bool {
        self.settings.media_player.is_some()
    }

    /// The same voice and recordings, for a room with another media player or none.
    pub(crate) fn on_player(self, media_player: Option<String>) -> Self {
        Self { settings: SpeechSettings { media_player, ..self.settings }, ..self }
    }

    /// Starts to fetch words that may soon be said. Nothing is played, and only the first engine gets to see them.
    pub(crate) fn prepare(&self, text: &str) {
        let (this, text) = (self.clone(), self.parts(text).first().copied().unwrap_or_default().to_owned());
        tokio::spawn(async move {
            let (engine, accent) = this.attempts().await.into_iter().next().filter(|_| !text.is_empty())?;
            this.ready(&engine, &text, &accent).is_none().then_some(())?;
            this.fetch(&engine, &text, &accent).await.ok().map(drop)
        });
    }

    /// What to `say`, one after another. A media player takes a reply whole.
    pub(crate) fn parts<'a>(&self, text: &'a str) -> Vec<&'a str> {
        if self.has_player() { vec![text] } else { reply::parts(text) }
    }

    pub(crate) fn most_ready(&self) -> usize {
        self.settings.ready_replies.unwrap_or(READY_WITH_PIPER).into()
    }

    /// Has the first engine make the first of `texts` that is not ready. Any other engine than Piper may charge for it.
    pub(crate) async fn stock_one_of(&self, texts: &[String]) -> Stocked {
        let may_be_asked = |(engine, _): &(String, Accent)| {
            let has_failed = self.failures.lock().values().any(|at| at.elapsed() < AVOIDED_FOR);
            !has_failed && (self.settings.ready_replies.is_some() || engine.contains("piper"))
        };
        let Some((engine, accent)) = self.attempts().await.into_iter().next().filter(may_be_asked) else {
            return Stocked::Nothing;
        };
        let wanted: Vec<_> = texts.iter().map(|text| request(&engine, text, &accent).to_string()).collect();
        let Some(at) = self.stock.first_missing(&wanted) else { return Stocked::All };
        let Ok(audio) = self.download(&request(&engine, &texts[at], &accent)).await else { return Stocked::Nothing };
        self.stock.put(wanted[at].clone(), audio);
        Stocked::One
    }

    /// A media player is sent only what the engine has just shown that it can say.
    fn ready(&self, engine: &str, text: &str, accent: &Accent) -> Option<Vec<u8>> {
        self.stock.get(&request(engine, text, accent).to_string()).filter(|_| !self.has_player())
    }

    pub(crate) async fn say(&self, text: &str) -> Result<Spoken> {
        let mut tried = Vec::new();
        for (engine, accent) in self.attempts().await.into_iter().take(MOST_TRIES) {
            if let Some(audio) = self.ready(&engine, text, &accent) {
                return Ok(Spoken::Ready(audio));
            }
            match self.fetch(&engine, text, &accent).await {
                Ok(audio) => return Ok(self.deliver(audio, &engine, text, &accent).await),
                Err(fault) => {
                    tracing::warn!(
                        "{engine} could not speak{}: {fault:?}",
                        accent.voice.map_or(String::new(), |v| format!(" as {v}"))
                    );
                    let mut failures = self.failures.lock();
                    failures.insert(engine.clone(), std::time::Instant::now());
                    tried.push(engine);
                }
            }
        }
        tried.dedup();
        Err(no_speech(&tried))
    }

    /// These words as a source for Home Assistant to play.
    pub(super) async fn source(&self, text: &str) -> Option<String> {
        let (engine, accent) = self.attempts().await.into_iter().next()?;
        self.stream(&engine, text, &accent).await
    }

    /// A source that holds a token in place of the words, since Home Assistant's recorder keeps every call's data.
    async fn stream(&self, engine: &str, text: &str, accent: &Accent) -> Option<String> {
        self.client.version().is_none_or(|version| version >= SPEECH_STREAMS).then_some(())?;
        let path = self.path_of(&request(engine, text, accent)).await.ok()?;
        Some(format!("media-source://tts/-stream-/{}", path.rsplit_once('/')?.1))
    }

    /// The name of the first engine, if it speaks. No other is tried, and nothing is played.
    pub(crate) async fn try_first_engine(&self) -> Result<String> {
        let (engine, voice) = self.candidates().await.into_iter().next().ok_or_else(|| no_speech(&[]))?;
        // Home Assistant would answer from its cache for words that it has spoken before.
        let text = format!("This is test {}.", fastrand::u16(..));
        let request = json!({"engine_id": engine, "message": text, "options": options(voice), "cache": false});
        if self.download(&request).await.is_ok() {
            return Ok(engine);
        }
        let error = no_speech(&[engine + &voice.map_or(String::new(), |voice| format!(" as {voice}"))]);
        Err(Error::new(error.what, format!("check speech.engine and speech.voice, or {}", error.help)))
    }

    pub(crate) fn player_named<'a>(home: &'a Home, name: &str) -> Option<&'a Entity> {
        home.in_domain("media_player").iter().find(|entity| {
            [entity.id.as_str(), entity.id.object(), &entity.name].iter().any(|own| own.eq_ignore_ascii_case(name))
        })
    }

    /// Each engine is asked in the language if it has that, and then as it speaks by default.
    async fn attempts(&self) -> Vec<(String, Accent)> {
        let mut attempts = Vec::new();
        for (engine, voice) in self.candidates().await.into_iter().take(MOST_TRIES) {
            let native = match &self.settings.language {
                Some(language) => self.client.accent(&engine, language).await,
                None => None,
            };
            let accents = match voice {
                Some(voice) => vec![Accent { voice: Some(voice.into()), ..native.unwrap_or_default() }],
                None => native.into_iter().chain([Accent::default()]).collect(),
            };
            attempts.extend(accents.into_iter().map(|accent| (engine.clone(), accent)));
        }
        attempts
    }

    /// A voice belongs to the first engine.
    async fn candidates(&self) -> Vec<(String, Option<&str>)> {
        let engines = self.client.chosen_engines(self.settings.engine.as_deref()).await;
        let voiced = engines.first().cloned().zip(self.settings.voice.as_deref()).map(|(e, voice)| (e, Some(voice)));
        let mut candidates: Vec<_> =
            voiced.into_iter().chain(engines.into_iter().map(|engine| (engine, None))).collect();
        let failures = self.failures.lock();
        candidates.sort_by_key(|(engine, _)| failures.get(engine).is_some_and(|at| at.elapsed() < AVOIDED_FOR));
        candidates
    }

    async fn fetch(&self, engine: &str, text: &str, accent: &Accent) -> std::result::Result<Vec<u8>, Fault> {
        let request = request(engine, text, accent);
        self.recordings.get(request.to_string(), self.download(&request)).await
    }

    async fn path_of(&self, request: &Value) -> std::result::Result<String, Fault> {
        let answer = self.client.0.rest.post("/api/tts_get_url", request, ENGINE_WAIT).await?;
        Ok(answer["path"].as_str().unwrap_or_default().into())
    }

    async fn download(&self, request: &Value) -> std::result::Result<Vec<u8>, Fault> {
        let audio = self.client.0.rest.download(&self.path_of(request).await?, ENGINE_WAIT).await?;
        wav_length(&audio).filter(|length| !length.is_zero()).ok_or(Fault::Rejected("it sent no audio".into()))?;
        Ok(audio)
    }

    /// Falls back on the local speaker, since a call succeeds even for a player that is not there.
    async fn deliver(&self, audio: Vec<u8>, engine: &str, text: &str, accent: &Accent) -> Spoken {
        let Some(player) = &self.settings.media_player else { return Spoken::Audio(audio) };
        let by_name = |name| Self::player_named(&self.client.home(), name).map(|entity| entity.id.clone());
        let lasts = wav_length(&audio).unwrap_or_default();
        let speak = async {
            let player = by_name(player)?;
            let state = self.client.0.rest.get(&format!("/api/states/{player}")).await.ok()?;
            let announces = state["attributes"]["supported_features"].as_u64().is_some_and(|all| all & ANNOUNCES != 0);
            // On a player that cannot announce, speech would end the music, even if that is only paused.
            let has_music = matches!(state["state"].as_str(), Some("playing" | "paused" | "buffering"));
            (state["state"] != "unavailable" && (announces || !has_music)).then_some(())?;
            let call =
                Call::on(&player, "play_media").with("media_content_id", self.stream(engine, text, accent).await?);
            let call = call.with("media_content_type", "music").with("announce", true);
            let client = self.client.clone();
            let playing = tokio::spawn(async move { client.call(&call, false, REQUEST_WAIT + lasts).await });
            matches!(tokio::time::timeout(REFUSAL_WAIT, playing).await, Err(_) | Ok(Ok(Ok(_)))).then_some(())
        };
        if speak.await.is_none() {
            tracing::warn!(
                "{player} is missing, unavailable or busy, so the reply plays here; check speech.media_player"
            );
            return Spoken::Audio(audio);
        }
        Spoken::OnPlayer { lasts }
    }
}

fn no_speech(tried: &[String]) -> Error {
    let (what, help) = match tried {
        [] => (
            "no TTS engine is chosen".into(),
            "add Piper under Settings > Devices & services, or choose one in your Assist pipeline or as speech.engine",
        ),
        _ => (format!("no speech from {}", tried.join(", ")), "start it under Settings > Devices & services"),
    };
    Error::new(what, help)
}

/// With `cache`, Home Assistant would keep every reply on its disk.
fn request(engine: &str, text: &str, accent: &Accent) -> Value {
    let options = options(accent.voice.as_deref());
    json!({"engine_id": engine, "message": text, "language": accent.language, "options": options, "cache": false})
}

fn options(voice: Option<&str>) -> Value {
    let mut options = json!({"preferred_format": "wav"});
    if let Some(voice) = voice {
        options["voice"] = voice.into();
    }
    options
}

/// From the byte rate, as a streamed file's length field is wrong.
fn wav_length(wav: &[u8]) -> Option<Duration> {
    let bytes_per_second = u32::from_le_bytes(*wav.strip_prefix(b"RIFF")?.get(24..)?.first_chunk()?);
    Duration::try_from_secs_f64(wav.len().saturating_sub(44) as f64 / f64::from(bytes_per_second)).ok()
}
