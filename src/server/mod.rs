//! The HTTP server of a running bridge: the API that `openapi.yaml` describes, and the console.
//! Nothing that a client does may hold up a spoken command.

mod access;
mod backup;
mod body;
mod cancelled;
mod connections;
mod console;
mod examples;
mod health;
mod history;
mod home;
mod metrics;
mod problem;
mod queue;
mod recordings;
mod rooms;
mod schedule;
mod search;
mod settings;
mod stream;
mod teach;
mod token;
mod turns;

use std::{
    net::{IpAddr, Ipv4Addr, SocketAddr},
    sync::Arc,
};

use axum::{
    Json, Router,
    http::StatusCode,
    middleware::{from_fn_with_state, map_response},
    routing::{delete, get, post},
};
use secrecy::SecretString;
use serde::Deserialize;
use serde_json::Value;
use tokio::net::TcpListener;

use crate::{
    assistant::Assistant,
    error::{Error, Result},
    reconfigure::Editor,
    room::Rooms,
    turn::Events,
};
use access::Access;
use metrics::Metrics;
use problem::{Answer, Problem, SEE_DESCRIPTION};
pub(crate) use queue::has_turns;
pub(crate) use recordings::Recordings;

#[derive(Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Settings {
    pub(crate) listen: SocketAddr,
    token: Option<SecretString>,
    /// The Supervisor's address, in an app.
    #[serde(skip)]
    pub(crate) ingress: Option<IpAddr>,
}

impl Default for Settings {
    fn default() -> Self {
        Self { listen: (Ipv4Addr::LOCALHOST, 8080).into(), token: None, ingress: None }
    }
}

/// What the server is a way into.
pub(crate) struct Bridge {
    pub(crate) assistant: Assistant,
    pub(crate) events: Events,
    pub(crate) rooms: Rooms,
    pub(crate) editor: Arc<Editor>,
    /// Makes every turn a dry run.
    pub(crate) dry_run: bool,
    /// Routes that have their own authentication.
    pub(crate) own_routes: Router,
}

/// What the handlers share.
#[derive(Clone)]
struct Api {
    assistant: Assistant,
    events: Events,
    rooms: Rooms,
    editor: Arc<Editor>,
    cancelled: cancelled::Cancelled,
    dry_run: bool,
    access: Access,
    metrics: Arc<Metrics>,
    recordings: recordings::Inbox,
}

/// Binds the address, and serves in the background. With no token to be had, the API is shut and the rest goes on.
pub(crate) async fn serve(settings: &Settings, token: Result<SecretString>, bridge: Bridge) -> Result<Recordings> {
    let listener = TcpListener::bind(settings.listen).await.map_err(|cause| {
        Error::usage(
            format!("cannot listen on {}: {cause}", settings.listen),
            "set server.listen to a free address and port",
        )
    })?;
    let address = listener.local_addr().unwrap_or(settings.listen);
    match &token {
        Ok(_) => tracing::info!("the console is at http://{address}, and `voice-bridge token` prints its token"),
        Err(error) => tracing::warn!("the API has no token, so it refuses everyone until a restart: {error}"),
    }
    let Bridge { assistant, events, rooms, editor, dry_run, own_routes } = bridge;
    let (access, metrics) = (Access::new(token.ok().as_ref(), settings.ingress), Metrics::start(&events));
    let (inbox, recordings) = recordings::channel();
    let cancelled = Default::default();
    let api = Api { assistant, events, rooms, editor, cancelled, dry_run, access, metrics, recordings: inbox };
    let (listener, routes) = (Arc::new(listener), routes(api, own_routes));
    crate::tasks::keep("the API", move || connections::accept(listener.clone(), routes.clone()));
    Ok(recordings)
}

fn routes(api: Api, own_routes: Router) -> Router {
    let wrong_method =
        async || Problem::new(StatusCode::METHOD_NOT_ALLOWED, "this route does not take that method", SEE_DESCRIPTION);
    let guarded = Router::new()
        .route("/metrics", get(metrics::report))
        .route("/api/v1/openapi.json", get(describe))
        .route("/api/v1/turns", post(turns::take).get(history::list).delete(history::erase))
        .route("/api/v1/turns/{id}", get(history::one))
        .route("/api/v1/events", get(stream::follow))
        .route("/api/v1/rooms", get(rooms::list))
        .route("/api/v1/rooms/{room}", delete(rooms::remove))
        .route("/api/v1/rooms/{room}/listen", post(rooms::listen))
        .route("/api/v1/rooms/{room}/say", post(rooms::say))
        .route("/api/v1/schedule", get(schedule::list))
        .route("/api/v1/schedule/timers/{id}", delete(schedule::cancel_timer))
        .route("/api/v1/schedule/alarms/{id}", delete(schedule::cancel_alarm))
        .route("/api/v1/schedule/delayed/{id}", delete(schedule::cancel_delayed))
        .route("/api/v1/schedule/alarms/{id}/stop", post(schedule::stop_alarm))
        .route("/api/v1/schedule/timers/{id}/restore", post(cancelled::restore_timer))
        .route("/api/v1/schedule/alarms/{id}/restore", post(cancelled::restore_alarm))
        .route("/api/v1/schedule/delayed/{id}/restore", post(cancelled::restore_delayed))
        .route("/api/v1/home", get(home::describe))
        .route("/api/v1/sentences", get(examples::suggest))
        .route("/api/v1/controls", get(home::controls))
        .route("/api/v1/settings", get(settings::show).patch(settings::change))
        .route("/api/v1/settings/voices", get(settings::voices))
        .route("/api/v1/settings/test/microphone", post(settings::try_microphone))
        .route("/api/v1/settings/test/speaker", post(settings::try_speaker))
        .route("/api/v1/backup", get(backup::download))
        .route("/api/v1/restore", post(backup::restore))
        .route("/api/v1/missed", get(teach::missed))
        .route("/api/v1/lessons", get(teach::list).post(teach::add))
        .route("/api/v1/lessons/{id}", delete(teach::forget))
        .method_not_allowed_fallback(wrong_method)
        .fallback(async || Problem::missing("there is no such route", SEE_DESCRIPTION))
        .layer(from_fn_with_state(api.access.clone(), access::require));
    // These need no API token. A route that has its own authentication is merged here.
    let open =
        Router::new().route("/health", get(health::report)).merge(console::routes()).merge(own_routes.with_state(()));
    let all = open.method_not_allowed_fallback(wrong_method).merge(guarded);
    all.layer(map_response(problem::as_json)).layer(map_response(access::protect)).with_state(api)
}

async fn describe() -> Answer<Json<Value>> {
    let unreadable = |cause| Error::new(format!("the description cannot be read: {cause}"), "report this");
    Ok(Json(serde_saphyr::from_str(include_str!("openapi.yaml")).map_err(unreadable)?))
}
