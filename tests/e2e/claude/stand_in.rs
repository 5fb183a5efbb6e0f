//! A stand-in for the Messages API that gives the replies it is handed, and the last of them for ever.
//! `api.rs` holds it to the official SDK.

use std::{
    collections::VecDeque,
    sync::{Arc, Mutex},
};

use axum::{
    Json, Router,
    extract::Path,
    http::{HeaderMap, StatusCode},
    response::{AppendHeaders, Html, IntoResponse, Response},
    routing::{get, post},
};
use serde_json::{Value, json};

use crate::rig::{Bridge, Home, Server};

pub const KEY: &str = "stand-in-key";
/// Its other language is English with this in front of each phrase.
pub const TRANSLATED: &str = "»";

#[derive(Clone)]
pub enum Reply {
    Message { text: String, stop_reason: &'static str },
    Error(u16, &'static [(&'static str, &'static str)]),
    Page(&'static str),
    Hang,
}

#[derive(Default)]
struct Log {
    replies: VecDeque<Reply>,
    requests: Vec<String>,
    probes: usize,
}

pub struct StandIn {
    pub server: Server,
    log: Arc<Mutex<Log>>,
}

impl Reply {
    pub fn text(text: impl ToString) -> Self {
        Self::Message { text: text.to_string(), stop_reason: "end_turn" }
    }

    async fn respond(self, model: &Value) -> Response {
        let (text, stop_reason) = match self {
            Self::Message { text, stop_reason } => (text, stop_reason),
            Self::Error(status, headers) => return (AppendHeaders(headers.to_vec()), error(status)).into_response(),
            Self::Page(page) => return Html(page).into_response(),
            Self::Hang => std::future::pending().await,
        };
        let usage = json!({"input_tokens": 1000, "cache_creation_input_tokens": 400, "cache_read_input_tokens": 2000, "output_tokens": 100});
        let content =
            json!([{"type": "thinking", "thinking": "", "signature": "c2ln"}, {"type": "text", "text": text}]);
        Json(json!({"id": "msg_01", "type": "message", "role": "assistant", "model": model, "content": content,
            "stop_reason": stop_reason, "stop_sequence": null, "usage": usage}))
        .into_response()
    }
}

impl StandIn {
    pub fn replying(replies: impl IntoIterator<Item = Reply>) -> Self {
        let log = Arc::new(Mutex::new(Log { replies: replies.into_iter().collect(), ..Log::default() }));
        let (asked, probed) = (log.clone(), log.clone());
        let messages = post(async move |headers: HeaderMap, body: String| {
            let request: Value = serde_json::from_str(&body).unwrap();
            asked.lock().unwrap().requests.push(body);
            let reply = refusal(&headers).or_else(|| translation(&request));
            let reply = reply.unwrap_or_else(|| asked.lock().unwrap().next_reply());
            reply.respond(&request["model"]).await
        });
        let models = get(async move |headers: HeaderMap, Path(id): Path<String>| {
            probed.lock().unwrap().probes += 1;
            let model = json!({"id": id, "type": "model", "display_name": id, "lifecycle": "active", "created_at": "2026-10-01T00:00:00Z"});
            match refusal(&headers) {
                Some(reply) => reply.respond(&Value::Null).await,
                None => Json(model).into_response(),
            }
        });
        let routes = Router::new().route("/v1/messages", messages).route("/v1/models/{id}", models);
        Self { server: Server::start(routes), log }
    }

    /// Replaces the replies still to come.
    pub fn then(&self, replies: impl IntoIterator<Item = Reply>) {
        self.log.lock().unwrap().replies = replies.into_iter().collect();
    }

    pub fn bridge(&self, home: &Home) -> Bridge {
        home.bridge().env("CLAUDE_API_KEY", KEY).env("ANTHROPIC_BASE_URL", &self.server.url)
    }

    /// The body of each request for a message, as it came.
    pub fn requests(&self) -> Vec<String> {
        self.log.lock().unwrap().requests.clone()
    }

    pub fn probes(&self) -> usize {
        self.log.lock().unwrap().probes
    }

    /// There were `count` requests, and the last has these words.
    #[track_caller]
    pub fn was_told(&self, count: usize, words: &str) {
        let requests = self.requests();
        assert_eq!(requests.len(), count);
        assert!(requests[count - 1].contains(words), "{words:?} is not in: {}", requests[count - 1]);
    }
}

impl Log {
    fn next_reply(&mut self) -> Reply {
        if self.replies.len() > 1 { self.replies.pop_front().unwrap() } else { self.replies[0].clone() }
    }
}

fn refusal(headers: &HeaderMap) -> Option<Reply> {
    let lacks = |name, value: &str| headers.get(name).is_none_or(|own| own != value);
    match (lacks("authorization", &format!("Bearer {KEY}")), lacks("anthropic-version", "2026-10-21")) {
        (true, _) => Some(Reply::Error(401, &[])),
        (_, wrong_version) => wrong_version.then_some(Reply::Error(400, &[])),
    }
}

fn translation(request: &Value) -> Option<Reply> {
    let asked: Value = serde_json::from_str(request["messages"][0]["content"].as_str()?).ok()?;
    let phrases = asked["phrases"].as_array()?.iter().map(|phrase| format!("{TRANSLATED}{}", phrase.as_str().unwrap()));
    Some(Reply::text(json!({"phrases": Value::from_iter(phrases)})))
}

fn error(status: u16) -> (StatusCode, Json<Value>) {
    let kind = match status {
        401 => "authentication_error",
        402 => "billing_error",
        403 => "permission_error",
        404 => "not_found_error",
        429 => "rate_limit_error",
        500 => "api_error",
        504 => "timeout_error",
        529 => "overloaded_error",
        _ => "invalid_request_error",
    };
    let body =
        json!({"type": "error", "error": {"type": kind, "message": "as the test asked"}, "request_id": "req_01"});
    (StatusCode::from_u16(status).unwrap(), Json(body))
}
