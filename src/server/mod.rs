//! The HTTP server of a running bridge.

use std::net::{Ipv4Addr, SocketAddr};

use axum::{Json, Router, extract::State, http::StatusCode, routing::get};
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::net::TcpListener;

use crate::{
    error::{Error, Result},
    hass::Client,
    turn::{Events, Part},
};

#[derive(Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Settings {
    listen: SocketAddr,
}

impl Default for Settings {
    fn default() -> Self {
        Self { listen: (Ipv4Addr::LOCALHOST, 8080).into() }
    }
}

/// Binds the address, and serves in the background.
pub(crate) async fn serve(settings: &Settings, events: Events, hass: Client) -> Result<()> {
    let listener = TcpListener::bind(settings.listen).await.map_err(|cause| {
        Error::usage(
            format!("cannot listen on {}: {cause}", settings.listen),
            "set server.listen to a free address and port",
        )
    })?;
    let routes = Router::new().route("/health", get(report_health)).with_state((events, hass));
    tokio::spawn(axum::serve(listener, routes).into_future());
    Ok(())
}

async fn report_health(State((events, hass)): State<(Events, Client)>) -> (StatusCode, Json<Value>) {
    let health = events.health();
    // A missing microphone is no 503, as typed turns still work.
    match health.get(&Part::Models) == Some(&None) && health.contains_key(&Part::Microphone) && hass.synced() {
        true => (StatusCode::OK, Json(json!({"status": "ok"}))),
        false => (StatusCode::SERVICE_UNAVAILABLE, Json(json!({"status": "unavailable"}))),
    }
}
