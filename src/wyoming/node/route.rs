//! The route by which nodes come in. Its token opens nothing else, and never reaches a log.

use std::{
    net::SocketAddr,
    sync::{Arc, OnceLock},
};

use axum::{
    Router,
    extract::{
        ConnectInfo, State, WebSocketUpgrade,
        ws::{Message, rejection::WebSocketUpgradeRejection},
    },
    http::{StatusCode, header, request::Parts},
    response::{IntoResponse, Response},
    routing::get,
};
use secrecy::{ExposeSecret, SecretString};
use sha2::{Digest, Sha256};
use subtle::ConstantTimeEq;

use super::{NODE_PATH, server};
use crate::wyoming::{
    Host,
    link::{Link, MOST_MESSAGE_BYTES, READ_BUFFER_BYTES},
    refusal_log::RefusalLog,
};

#[derive(Clone)]
pub(crate) struct NodeRoute(Arc<Inner>);

struct Inner {
    digests: Vec<[u8; 32]>,
    host: OnceLock<Host>,
    refusals: RefusalLog,
}

impl NodeRoute {
    /// It admits a node that has any of the tokens, once it has been opened.
    pub(crate) fn new<'a>(tokens: impl IntoIterator<Item = &'a SecretString>) -> Self {
        let tokens = tokens.into_iter().map(ExposeSecret::expose_secret).filter(|token| !token.is_empty());
        let digests = tokens.map(|token| Sha256::digest(token).into()).collect();
        Self(Arc::new(Inner { digests, host: OnceLock::new(), refusals: RefusalLog::default() }))
    }

    pub(crate) fn routes(&self) -> Router {
        Router::new().route(NODE_PATH, get(join)).with_state(self.clone())
    }

    pub(crate) fn open(&self, host: Host) {
        self.0.host.get_or_init(|| host);
    }

    fn admits(&self, request: &Parts) -> bool {
        let offered = request.headers.get(header::AUTHORIZATION).map(|value| value.as_bytes());
        let offered = offered.and_then(|value| value.strip_prefix(b"Bearer ")).map(Sha256::digest);
        offered.is_some_and(|offered| self.0.digests.iter().any(|digest| digest[..].ct_eq(&offered[..]).into()))
    }
}

async fn join(
    State(node_route): State<NodeRoute>,
    request: Parts,
    upgrade: Result<WebSocketUpgrade, WebSocketUpgradeRejection>,
) -> Response {
    let peer = request.extensions.get::<ConnectInfo<SocketAddr>>();
    let peer = peer.map_or("an unknown address".into(), |peer| peer.ip().to_string());
    if !node_route.admits(&request) {
        node_route
            .0
            .refusals
            .log(format_args!("a node at {peer}: it has the wrong token; give it this bridge's node.token"));
        return (StatusCode::UNAUTHORIZED, "this needs the bridge's node.token").into_response();
    }
    match (upgrade, node_route.0.host.get().cloned()) {
        (Err(rejection), _) => rejection.into_response(),
        (_, None) => (StatusCode::SERVICE_UNAVAILABLE, "the bridge is still starting").into_response(),
        (Ok(upgrade), Some(host)) => {
            let upgrade = upgrade.max_message_size(MOST_MESSAGE_BYTES).max_frame_size(MOST_MESSAGE_BYTES);
            upgrade.read_buffer_size(READ_BUFFER_BYTES).on_upgrade(async move |socket| {
                let content = |message| {
                    matches!(message, Message::Binary(_) | Message::Text(_)).then(|| Message::into_data(message))
                };
                server::serve(&host, Link::over_websocket(socket, content), &peer).await;
            })
        }
    }
}
