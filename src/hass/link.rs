//! Keeps a link to Home Assistant for as long as the process lives: WebSocket if it can, else REST.
//! A refused token is never retried in a loop, since that can get this address banned.

use std::{convert::Infallible, sync::Arc, time::Duration};

use serde_json::{Value, json};
use tokio::{
    sync::Notify,
    time::{Instant, sleep, timeout},
};

use super::{Fault, Shared, Socket, Status, Transport, controls, states, sync};

const FIRST_RETRY: Duration = Duration::from_millis(500);
const LONGEST_RETRY: Duration = Duration::from_secs(5);
/// How often a REST link is checked, and WebSocket tried again.
const LONGEST_REST_RETRY: Duration = Duration::from_secs(30);
const PING_EVERY: Duration = Duration::from_secs(15);
/// Entities with no registry entry come, go and are exposed without any event that we can hear.
const RESYNC_EVERY: Duration = Duration::from_secs(300);
const REGISTRY_EVENTS: [&str; 5] = [
    "entity_registry_updated",
    "device_registry_updated",
    "area_registry_updated",
    "floor_registry_updated",
    "core_config_updated",
];

pub(super) async fn keep(shared: Arc<Shared>) {
    let mut pause = FIRST_RETRY;
    loop {
        let began = Instant::now();
        let attempt = attempt(&shared).await;
        if began.elapsed() > LONGEST_REST_RETRY {
            pause = FIRST_RETRY;
        }
        let longest = if attempt.is_ok() { LONGEST_REST_RETRY } else { LONGEST_RETRY };
        let refused = attempt == Err(Fault::Unauthorized);
        publish(&shared, attempt.map_or_else(|fault| Status::Down(shared.rest.explain(fault)), |()| REST_UP));
        if refused {
            shared.wanted.notified().await;
        } else {
            let _ = timeout(pause.min(longest), shared.wanted.notified()).await;
        }
        pause = (pause * 2).min(LONGEST_REST_RETRY);
    }
}

const REST_UP: Status = Status::Up { socket: None, stale: false };

/// Lasts as long as a WebSocket does. `Ok` means that REST works in its place.
async fn attempt(shared: &Arc<Shared>) -> Result<(), Fault> {
    if shared.transport != Transport::Rest {
        let Err(fault) = follow(shared).await;
        if fault == Fault::Unauthorized || shared.transport == Transport::Websocket {
            return Err(fault);
        }
        if matches!(*shared.status.borrow(), Status::Up { socket: Some(_), .. }) {
            shared.status.send_replace(Status::Connecting);
        }
    }
    if matches!(*shared.status.borrow(), Status::Up { socket: None, .. }) {
        return shared.rest.get("/api/").await.map(drop);
    }
    sync::over_rest(shared).await
}

async fn follow(shared: &Arc<Shared>) -> Result<Infallible, Fault> {
    let outdated = Arc::new(Notify::new());
    let socket = Socket::connect(&shared.rest, on_event(shared.clone(), outdated.clone())).await?;
    shared.rest.set_admin(socket.ask("auth/current_user").await?["is_admin"] == true);
    for event in REGISTRY_EVENTS {
        socket.request(json!({"type": "subscribe_events", "event_type": event})).await?;
    }
    let mut subscription = None;
    loop {
        let began = Instant::now();
        let started = sync::over_socket(shared, &socket, &mut subscription).await?;
        let again = !started || futures_util::FutureExt::now_or_never(outdated.notified()).is_some();
        publish(shared, Status::Up { socket: Some(socket.clone()), stale: again });
        let cost = began.elapsed();
        if !again {
            tokio::select! {
                () = outdated.notified() => {}
                () = sleep(RESYNC_EVERY) => {}
                fault = heartbeat(&socket) => return Err(fault),
            }
        }
        // Changes come in bursts, and a busy registry must not keep either side syncing all the time.
        sleep(if started { cost.min(LONGEST_RETRY) } else { FIRST_RETRY }).await;
        futures_util::FutureExt::now_or_never(outdated.notified());
    }
}

fn on_event(shared: Arc<Shared>, outdated: Arc<Notify>) -> impl FnMut(Value) {
    move |event| {
        let mut reshaped = event.get("event_type").is_some();
        if !reshaped {
            shared.home.send_modify(|home| reshaped = states::apply(event, home));
            controls::note(&shared);
        }
        if reshaped {
            shared.status.send_modify(|status| {
                if let Status::Up { socket: Some(_), stale } = status {
                    *stale = true;
                }
            });
            outdated.notify_one();
        }
    }
}

/// Returns when the connection is lost, even if it was never closed.
async fn heartbeat(socket: &Socket) -> Fault {
    while timeout(PING_EVERY, socket.closed()).await.is_err() {
        if let Err(fault) = socket.ask("ping").await {
            return fault;
        }
    }
    Fault::NotSent("the connection was lost".into())
}

fn publish(shared: &Shared, status: Status) {
    let before = shared.status.send_replace(status.clone());
    match (before, status) {
        (Status::Up { socket: None, .. }, Status::Up { socket: None, .. }) => {}
        (_, Status::Up { socket: None, .. }) if shared.transport == Transport::Auto => {
            tracing::warn!("no WebSocket to {}, so REST is used; allow WebSocket in your proxy", shared.rest.base);
        }
        (Status::Down(_), Status::Up { .. }) => tracing::info!("Home Assistant is back"),
        _ => {}
    }
}
