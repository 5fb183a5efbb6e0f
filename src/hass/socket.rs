//! One authenticated WebSocket. It is read on a task of its own, because Home Assistant drops a client that lags.
//! Events reach the handler in order, and before any result that was sent after them.

use std::{collections::HashMap, time::Duration};

use futures_util::{SinkExt, StreamExt};
use secrecy::ExposeSecret;
use serde_json::{Value, json};
use tokio::{
    net::TcpStream,
    sync::{mpsc, oneshot},
    task::AbortHandle,
    time::timeout,
};
use tokio_tungstenite::{
    Connector, MaybeTlsStream, WebSocketStream, connect_async_tls_with_config,
    tungstenite::{self, Message, protocol::WebSocketConfig},
};

use super::{
    Fault,
    rest::{MAX_BYTES, REQUEST_WAIT, Rest},
    supervisor::socket_path,
};
use crate::error::root_cause;

const HANDSHAKE_WAIT: Duration = Duration::from_secs(4);
const PING_WAIT: Duration = Duration::from_secs(4);
const QUEUE: usize = 64;

type Stream = WebSocketStream<MaybeTlsStream<TcpStream>>;
type Reply = oneshot::Sender<Result<Value, Fault>>;

#[derive(Clone)]
pub(super) struct Socket(mpsc::Sender<(Value, Reply)>, AbortHandle);

impl Socket {
    pub(super) async fn connect(rest: &Rest, on_event: impl FnMut(Value) + Send + 'static) -> Result<Self, Fault> {
        let stream = timeout(HANDSHAKE_WAIT, handshake(rest)).await.map_err(|_| Fault::NoAnswer)??;
        let (requests, queue) = mpsc::channel(QUEUE);
        Ok(Self(requests, tokio::spawn(pump(stream, queue, on_event)).abort_handle()))
    }

    /// One with no connection behind it.
    pub(super) fn answered_by(mut answer: impl FnMut(Value) -> Result<Value, Fault> + Send + 'static) -> Self {
        let (requests, mut queue) = mpsc::channel::<(Value, Reply)>(QUEUE);
        let serve = async move {
            while let Some((request, reply)) = queue.recv().await {
                let _ = reply.send(answer(request));
            }
        };
        Self(requests, tokio::spawn(serve).abort_handle())
    }

    pub(super) async fn ask(&self, kind: &str) -> Result<Value, Fault> {
        self.request(json!({"type": kind})).await
    }

    pub(super) async fn request(&self, message: Value) -> Result<Value, Fault> {
        self.request_within(message, REQUEST_WAIT).await
    }

    /// A subscription's result is its id, with which it can be ended.
    pub(super) async fn request_within(&self, message: Value, wait: Duration) -> Result<Value, Fault> {
        let (reply, result) = oneshot::channel();
        let queued = self.0.send_timeout((message, reply), wait).await;
        queued.map_err(|_| Fault::NotSent("the connection was lost".into()))?;
        timeout(wait, result).await.ok().and_then(Result::ok).unwrap_or(Err(Fault::NoAnswer))
    }

    /// Whether it answers in time, in which case every change before now has come too. If not, it is closed.
    pub(super) async fn is_alive(&self) -> bool {
        let answered = self.request_within(json!({"type": "ping"}), PING_WAIT).await.is_ok();
        if !answered {
            self.1.abort();
            self.closed().await;
        }
        answered
    }

    pub(super) fn id(&self) -> tokio::task::Id {
        self.1.id()
    }

    pub(super) fn is_open(&self) -> bool {
        !self.0.is_closed()
    }

    pub(super) async fn closed(&self) {
        self.0.closed().await;
    }
}

async fn handshake(rest: &Rest) -> Result<Stream, Fault> {
    let url = format!("ws{}{}", rest.base.trim_start_matches("http"), socket_path(&rest.base));
    let limits = WebSocketConfig::default().max_frame_size(Some(MAX_BYTES)).max_message_size(Some(MAX_BYTES));
    let tls = Connector::Rustls(rest.tls.clone());
    let (mut stream, _) =
        connect_async_tls_with_config(url, Some(limits), true, Some(tls)).await.map_err(|e| match e {
            tungstenite::Error::Http(response) => {
                Fault::Rejected(format!("WebSocket got status {}", response.status()))
            }
            other => Fault::NotSent(root_cause(&other)),
        })?;
    loop {
        match receive(&mut stream).await.ok_or(Fault::NoAnswer)?["type"].as_str() {
            Some("auth_required") => {
                let auth = json!({"type": "auth", "access_token": rest.token.expose_secret()});
                stream.send(Message::text(auth.to_string())).await.map_err(|_| Fault::NoAnswer)?;
            }
            Some("auth_ok") => return Ok(stream),
            Some("auth_invalid") => return Err(Fault::Unauthorized),
            _ => return Err(Fault::Rejected("its WebSocket speaks another protocol".into())),
        }
    }
}

/// `None` when the connection is over, or sends what is not a JSON object.
async fn receive(stream: &mut Stream) -> Option<Value> {
    loop {
        if let Message::Text(text) = stream.next().await?.ok()? {
            return serde_json::from_str(&text).ok().filter(Value::is_object);
        }
    }
}

async fn pump(
    mut stream: Stream,
    mut queue: mpsc::Receiver<(Value, Reply)>,
    mut on_event: impl FnMut(Value),
) -> Option<()> {
    let mut waiting = HashMap::<u64, Reply>::new();
    let mut last_id = 0;
    loop {
        tokio::select! {
            request = queue.recv() => {
                let (mut message, reply) = request?;
                // Its sender has given up, so it must not happen late.
                if reply.is_closed() {
                    continue;
                }
                last_id += 1;
                message["id"] = last_id.into();
                waiting.retain(|_, reply| !reply.is_closed());
                waiting.insert(last_id, reply);
                timeout(REQUEST_WAIT, stream.send(Message::text(message.to_string()))).await.ok()?.ok()?;
            }
            message = receive(&mut stream) => {
                let mut message = message?;
                if message["type"] == "event" {
                    on_event(message["event"].take());
                } else if let Some(reply) = message["id"].as_u64().and_then(|id| waiting.remove(&id)) {
                    let _ = reply.send(result(message));
                }
            }
        }
    }
}

fn result(mut message: Value) -> Result<Value, Fault> {
    match (message["success"].as_bool(), message["error"]["code"].as_str()) {
        (Some(false), Some("unauthorized")) => Err(Fault::Unauthorized),
        (Some(false), _) => Err(Fault::Rejected(message["error"]["message"].as_str().unwrap_or("an error").into())),
        _ if message["result"].is_null() => Ok(message["id"].take()),
        _ => Ok(message["result"].take()),
    }
}
