//! Finds a TTS engine's voice for a language. Piper goes by the voice alone, and ignores the language it is given.

use std::time::Duration;

use serde_json::{Value, json};

use super::Client;

const WAIT: Duration = Duration::from_secs(2);

/// How to ask one engine to speak.
#[derive(Debug, Clone, Default, PartialEq)]
pub(super) struct Accent {
    /// As the engine spells it.
    pub(super) language: Option<String>,
    pub(super) voice: Option<String>,
}

impl Client {
    /// `None` if the engine does not have the language, or cannot be asked.
    pub(super) async fn accent(&self, engine: &str, language: &str) -> Option<Accent> {
        let socket = self.socket()?;
        let rows = async |request: Value, key: &str| match socket.request_within(request, WAIT).await {
            Ok(reply) => reply[key].as_array().cloned().unwrap_or_default(),
            Err(_) => Vec::new(),
        };
        let engines = rows(json!({"type": "tts/engine/list", "language": language}), "providers").await;
        let languages = engines.iter().find(|own| own["engine_id"] == engine)?["supported_languages"].as_array()?;
        let pipelines = rows(json!({"type": "assist_pipeline/pipeline/list"}), "pipelines").await;
        let in_use =
            pipelines.iter().find(|own| own["tts_engine"] == engine && languages.contains(&own["tts_language"]));
        let language = in_use.map_or(languages.first()?, |pipeline| &pipeline["tts_language"]).as_str()?;
        let voices =
            rows(json!({"type": "tts/engine/voices", "engine_id": engine, "language": language}), "voices").await;
        // Of Piper's, the medium ones are quick and clear, except those from the MLS corpus, which garble short replies.
        let rank = |voice: &&str| (voice.contains("-mls"), !voice.ends_with("-medium"));
        let best = voices.iter().filter_map(|voice| voice["voice_id"].as_str()).min_by_key(rank);
        let voice = in_use.and_then(|pipeline| pipeline["tts_voice"].as_str()).or(best);
        Some(Accent { language: Some(language.into()), voice: voice.map(str::to_owned) })
    }
}
