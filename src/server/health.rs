//! `/health`. Anyone may learn whether the bridge is ready, but only the token's holder learns why not.

use axum::{
    Json,
    extract::{Request, State},
    http::StatusCode,
};
use serde_json::{Value, json};

use super::Api;
use crate::{device::audio, error::Error, turn::Part};

/// The bridge is not ready until these have reported.
const AWAITED: [Part; 3] = [Part::HomeAssistant, Part::Models, Part::Microphone];

pub(super) async fn report(State(api): State<Api>, request: Request) -> (StatusCode, Json<Value>) {
    let health = api.events.health();
    // A missing microphone is no 503, as typed turns still work.
    let ready = health.get(&Part::Models) == Some(&None)
        && health.contains_key(&Part::Microphone)
        && !matches!(health.get(&Part::Tasks), Some(Some(_)))
        && api.assistant.hass().synced();
    let (status, word) = match (ready, api.events.is_degraded()) {
        (true, false) => (StatusCode::OK, "ok"),
        (true, true) => (StatusCode::OK, "degraded"),
        (false, _) => (StatusCode::SERVICE_UNAVAILABLE, "unavailable"),
    };
    if api.access.admit(&request).is_err() {
        return (status, Json(json!({"status": word})));
    }
    let starting = AWAITED.into_iter().filter(|part| !health.contains_key(part));
    let starting = starting.map(|part| json!({"part": part, "state": "starting", "fault": null, "fix": null}));
    let parts: Vec<_> = health.iter().map(|(part, fault)| describe(*part, fault.as_ref())).chain(starting).collect();
    let (version, hass) = (env!("CARGO_PKG_VERSION"), api.assistant.hass().version().map(|own| own.describe()));
    (status, Json(json!({"status": word, "version": version, "parts": parts, "home_assistant": hass})))
}

pub(super) fn describe(part: Part, fault: Option<&Error>) -> Value {
    let (state, fault) = match fault {
        Some(fault) if audio::is_switched_off(fault) => ("off", None),
        Some(_) => ("failed", fault),
        None => ("ok", None),
    };
    json!({"part": part, "state": state, "fault": fault.map(|it| &it.what), "fix": fault.map(|it| &it.help)})
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn sound_that_is_switched_off_is_no_fault() {
        let state = async |output: &str| {
            let settings = toml::from_str(&format!("output = '{output}'")).unwrap();
            let error = crate::reconfigure::sound::chime(&settings).await.unwrap_err();
            describe(Part::Speaker, Some(&error))["state"].take()
        };
        assert_eq!([state("none").await, state("absent").await], ["off", "failed"]);
    }
}
