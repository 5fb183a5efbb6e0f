//! The voices that a TTS engine has for a language, to choose from.

use std::time::Duration;

use futures_util::future::join_all;
use serde_json::{Value, json};

use super::Client;

const WAIT: Duration = Duration::from_secs(3);
const MOST_REGIONS: usize = 24;

impl Client {
    /// Each one's id and name; none if they cannot be asked for. An empty `engine` is the one that is tried first.
    pub(crate) async fn voices(&self, engine: &str, language: &str) -> Vec<(String, String)> {
        let engine = self.chosen_engines(Some(engine).filter(|name| !name.is_empty())).await.into_iter().next();
        let (Some(engine), Some(socket)) = (engine, self.socket()) else { return Vec::new() };
        let rows = |reply: &Value| reply.as_array().cloned().unwrap_or_default();
        let listed = socket.request_within(json!({"type": "tts/engine/list", "language": language}), WAIT).await;
        let own = rows(&listed.unwrap_or_default()["providers"]).into_iter().find(|own| own["engine_id"] == engine);
        let regions = rows(&own.unwrap_or_default()["supported_languages"]).into_iter().take(MOST_REGIONS);
        let asked = regions.map(|region| json!({"type": "tts/engine/voices", "engine_id": engine, "language": region}));
        let replies = join_all(asked.map(|request| socket.request_within(request, WAIT))).await;
        let named = |voice: Value| Some((voice["voice_id"].as_str()?.into(), voice["name"].as_str()?.into()));
        let mut voices: Vec<_> =
            replies.iter().flatten().flat_map(|reply| rows(&reply["voices"])).filter_map(named).collect();
        voices.sort();
        voices.dedup();
        voices
    }
}
