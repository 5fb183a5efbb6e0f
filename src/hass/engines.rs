//! Which TTS engines may get a reply's words: the bridge's own setting, then the user's Assist pipeline.
//! An engine that merely exists in Home Assistant must never stand in for one of those.

use std::time::Duration;

use serde_json::{Value, json};

use super::Client;

const WAIT: Duration = Duration::from_secs(2);
/// Home Assistant's own integrations that speak without the internet. Over REST, manifests cannot be read.
const LOCAL_INTEGRATIONS: [&str; 3] = ["wyoming", "picotts", "marytts"];

impl Client {
    /// In the order in which to try them. `setting` is `speech.engine`.
    pub(super) async fn chosen_engines(&self, setting: Option<&str>) -> Vec<String> {
        let present: Vec<_> = self.home().in_domain("tts").iter().map(|engine| engine.id.to_string()).collect();
        let pipelines = self.request(json!({"type": "assist_pipeline/pipeline/list"})).await;
        let chosen = choose(setting, &present, &pipelines);
        if chosen.is_empty() { Vec::from_iter(self.only_local_engine(present).await) } else { chosen }
    }

    /// Home Assistant's disk holds what its own pipelines have spoken for the bridge.
    pub(crate) async fn clear_speech_cache(&self) {
        if let Err(fault) = self.call_service("tts", "clear_cache", Default::default(), false, WAIT).await {
            tracing::warn!(
                "Home Assistant's cache of speech is not erased ({fault:?}); run its action tts.clear_cache"
            );
        }
    }

    /// Installing one engine at home is a choice too. Home Assistant adds Google's by itself.
    async fn only_local_engine(&self, present: Vec<String>) -> Option<String> {
        if self.socket().is_none() {
            let engine = only(present)?;
            let config = self.0.rest.get("/api/config").await.ok()?;
            let components = config["components"].as_array()?.iter().filter_map(Value::as_str);
            let integration = only(components.filter_map(|component| component.strip_suffix(".tts")))?;
            return LOCAL_INTEGRATIONS.contains(&integration).then_some(engine);
        }
        let mut local = Vec::new();
        for engine in present {
            let entry =
                self.request(json!({"type": "config/entity_registry/get_entries", "entity_ids": [engine]})).await;
            let manifest =
                self.request(json!({"type": "manifest/get", "integration": entry[&engine]["platform"]})).await;
            if matches!(manifest["iot_class"].as_str(), Some("local_push" | "local_polling" | "calculated")) {
                local.push(engine);
            }
        }
        only(local)
    }

    /// Null if it cannot be asked.
    async fn request(&self, message: Value) -> Value {
        let Some(socket) = self.socket() else { return Value::Null };
        socket.request_within(message, WAIT).await.unwrap_or_default()
    }
}

/// The setting, whose default is Piper, and then the pipeline's engine.
fn choose(setting: Option<&str>, present: &[String], pipelines: &Value) -> Vec<String> {
    let of_pipeline = pipeline_engine(pipelines);
    let own = match setting.map(str::to_lowercase) {
        Some(name) => Some(present.iter().find(|id| **id == format!("tts.{name}")).cloned().unwrap_or(name)),
        None => of_pipeline.iter().chain(present).find(|id| id.contains("piper")).cloned(),
    };
    let mut chosen: Vec<_> = own.into_iter().chain(of_pipeline).collect();
    chosen.dedup();
    chosen
}

/// The preferred pipeline's. If that one does not speak, the one on which the others agree.
fn pipeline_engine(listed: &Value) -> Option<String> {
    let speaking = || listed["pipelines"].as_array().into_iter().flatten().filter(|own| own["tts_engine"].is_string());
    let engine = |pipeline: &Value| pipeline["tts_engine"].as_str().map(str::to_owned);
    match speaking().find(|pipeline| pipeline["id"] == listed["preferred_pipeline"]) {
        Some(preferred) => engine(preferred),
        None => only(speaking().filter_map(engine)),
    }
}

fn only<T: PartialEq>(items: impl IntoIterator<Item = T>) -> Option<T> {
    let mut items = items.into_iter();
    items.next().filter(|first| items.all(|other| other == *first))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The first pipeline is the preferred one, and `-` is one with no engine.
    #[track_caller]
    fn check(setting: Option<&str>, present: &str, pipelines: &str, expected: &str) {
        let ids = |names: &str| names.split_whitespace().map(|name| format!("tts.{name}")).collect::<Vec<_>>();
        let pipeline = |(id, engine)| json!({"id": id, "tts_engine": Some(engine).filter(|engine| engine != "tts.-")});
        let pipelines: Vec<_> = ids(pipelines).into_iter().enumerate().map(pipeline).collect();
        let listed = json!({"pipelines": pipelines, "preferred_pipeline": 0});
        assert_eq!(choose(setting, &ids(present), &listed), ids(expected));
    }

    #[test]
    fn only_what_the_user_chose_is_tried() {
        check(None, "cloud google piper", "-", "piper");
        check(None, "cloud google piper", "piper cloud", "piper");
        check(None, "cloud google piper", "cloud google", "piper cloud");
        check(None, "piper piper_2", "piper_2", "piper_2");
        check(None, "cloud google", "-", "");
        check(None, "cloud google", "- cloud cloud", "cloud");
        check(None, "cloud google", "- cloud google", "");
        check(Some("Kokoro"), "google kokoro piper", "-", "kokoro");
        check(Some("tts.kokoro"), "google kokoro piper", "piper", "kokoro piper");
    }
}
