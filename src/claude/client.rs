//! The Messages API over HTTP: errors, retries and stop reasons. Nothing here waits past its deadline,
//! and the key goes only to the configured address.

use std::time::Duration;

use jiff::Timestamp;
use reqwest::{
    RequestBuilder,
    header::{AUTHORIZATION, CONTENT_TYPE, HeaderMap, HeaderValue},
};
use secrecy::{ExposeSecret, SecretString};
use serde::Deserialize;
use serde_json::Value;
use tokio::time::{Instant, sleep, timeout_at};

use super::{Settings, model::Tokens};
use crate::error::{Error, Result, root_cause};

const API_VERSION: &str = "2026-10-21";
const CONNECT_WAIT: Duration = Duration::from_secs(3);
const MAX_REPLY_BYTES: usize = 512 << 10;
/// Shorter than the official SDK's, because someone is standing there.
const BACKOFFS: [Duration; 2] = [Duration::from_millis(250), Duration::from_millis(750)];
/// A retry with less time than this left would not finish.
const SHORTEST_TRY: Duration = Duration::from_secs(1);

pub(super) struct Client {
    http: reqwest::Client,
    pub(super) base: String,
    key: SecretString,
}

/// Why a request brought no usable message.
#[derive(Debug)]
pub(super) struct Fault {
    pub(super) error: Error,
    /// It will not pass by itself: someone has to mend the key, the model or the account.
    pub(super) lasting: bool,
    retry: bool,
    pub(super) wait: Option<Duration>,
}

#[derive(Deserialize)]
pub(super) struct Message {
    content: Vec<Value>,
    stop_reason: String,
    #[serde(default)]
    pub(super) usage: Tokens,
}

impl Fault {
    pub(super) fn passing(what: impl Into<String>, help: &str) -> Self {
        Self { error: Error::new(what, help), lasting: false, retry: false, wait: None }
    }

    pub(super) fn garbled(how: &str) -> Self {
        Self::passing(format!("Claude's reply {how}"), "if this goes on, check claude.base_url and claude.model")
    }
}

impl Message {
    /// `None` if Claude refuses.
    pub(super) fn text(&self) -> std::result::Result<Option<String>, Fault> {
        let texts = self.content.iter().filter(|block| block["type"] == "text");
        match self.stop_reason.as_str() {
            "end_turn" => Ok(Some(texts.filter_map(|block| block["text"].as_str()).collect())),
            "refusal" => Ok(None),
            "max_tokens" | "model_context_window_exceeded" => Err(Fault::garbled("was cut off")),
            "schema_enforcement_failed" => Err(Fault::garbled("does not fit the schema")),
            // `stop_sequence`, `tool_use` and `pause_turn` need stop sequences or tools, and none are sent.
            _ => Err(Fault::garbled("stopped for a reason that was not asked for")),
        }
    }
}

impl Client {
    pub(super) fn new(settings: &Settings, key: &SecretString) -> Result<Self> {
        let mut header = HeaderValue::from_str(&format!("Bearer {}", key.expose_secret())).map_err(|_| {
            Error::usage("the Claude key has stray characters in it", "copy it again into CLAUDE_API_KEY")
        })?;
        header.set_sensitive(true);
        let mut headers = HeaderMap::new();
        headers.insert(AUTHORIZATION, header);
        headers.insert("anthropic-version", HeaderValue::from_static(API_VERSION));
        if let Some(workspace) = &settings.workspace_id {
            headers.insert("anthropic-workspace-id", workspace.0.clone());
        }
        let http = reqwest::Client::builder()
            .default_headers(headers)
            .user_agent(concat!("voice-bridge/", env!("CARGO_PKG_VERSION")))
            .connect_timeout(CONNECT_WAIT)
            .redirect(reqwest::redirect::Policy::none())
            .build()
            .map_err(|e| Error::new(format!("cannot set up HTTPS: {}", root_cause(&e)), "install ca-certificates"))?;
        Ok(Self { http, base: settings.base_url.0.as_str().trim_end_matches('/').into(), key: key.clone() })
    }

    pub(super) async fn create(&self, body: &str, deadline: Instant) -> std::result::Result<Message, Fault> {
        let mut backoffs = BACKOFFS.iter();
        loop {
            let request = self.http.post(format!("{}/v1/messages", self.base)).header(CONTENT_TYPE, "application/json");
            let fault = match self.send(request.body(body.to_owned()), deadline).await {
                Ok(reply) => return serde_json::from_slice(&reply).map_err(|_| Fault::garbled("is not a message")),
                Err(fault) => fault,
            };
            let backoff =
                backoffs.next().filter(|_| fault.retry).map(|backoff| backoff.mul_f32(1.0 - fastrand::f32() / 4.0));
            match backoff.map(|backoff| fault.wait.unwrap_or(backoff)) {
                Some(wait) if Instant::now() + wait + SHORTEST_TRY <= deadline => sleep(wait).await,
                _ => return Err(fault),
            }
        }
    }

    /// Costs nothing, and leaves a connection open for the next request.
    pub(super) async fn probe(&self, model: &str, deadline: Instant) -> std::result::Result<(), Fault> {
        self.send(self.http.get(format!("{}/v1/models/{model}", self.base)), deadline).await.map(drop)
    }

    async fn send(&self, request: RequestBuilder, deadline: Instant) -> std::result::Result<Vec<u8>, Fault> {
        let lost = |e: reqwest::Error| Fault {
            retry: true,
            ..Fault::passing(format!("cannot reach Claude: {}", root_cause(&e.without_url())), "check the network")
        };
        let exchange = async {
            let mut response = request.send().await.map_err(lost)?;
            let allowed = response.headers().get("x-should-retry").is_none_or(|told| told != "false");
            let mut body = Vec::new();
            while let Some(chunk) = response.chunk().await.map_err(|e| Fault { retry: allowed, ..lost(e) })? {
                body.extend_from_slice(&chunk);
                if body.len() > MAX_REPLY_BYTES {
                    return Err(Fault::garbled("is too long"));
                }
            }
            match response.status().as_u16() {
                200 => Ok(body),
                status => Err(refusal(status, response.headers(), &self.detail(&body))),
            }
        };
        let late = |_| Fault::passing("Claude did not answer in time", "check the network");
        timeout_at(deadline, exchange).await.map_err(late)?
    }

    /// The error's code, type and message, fit for a log.
    fn detail(&self, body: &[u8]) -> String {
        let body: Value = serde_json::from_slice(body).unwrap_or_default();
        let error = &body["error"];
        let parts = [&error["details"]["error_code"], &error["type"], &error["message"]];
        let parts: Vec<_> = parts.into_iter().filter_map(Value::as_str).collect();
        let text = parts.join(": ").replace(self.key.expose_secret(), "[key]");
        text.chars().filter(|c| !c.is_control()).take(300).collect()
    }
}

fn refusal(status: u16, headers: &HeaderMap, detail: &str) -> Fault {
    let is_spent = status == 429 && detail.starts_with("enforced_spend_limit_reached");
    let (what, help) = match status {
        _ if is_spent => {
            ("Claude's account has reached its spend limit", "raise it in the Claude Console, or wait for next month")
        }
        400 if detail.to_lowercase().contains("workspace") && !detail.contains("limit") => {
            ("Claude needs to be told the key's workspace", "set claude.workspace_id to its id from the Claude Console")
        }
        401 => (
            "Claude refused the key",
            "it may have expired, so create one in the Claude Console, then set CLAUDE_API_KEY",
        ),
        402 => ("Claude's account cannot pay", "check its billing in the Claude Console"),
        403 => ("Claude does not let this key use the model", "check the key's workspace, and claude.model"),
        404 => ("Claude does not know the model", "check claude.model and claude.base_url"),
        429 => ("Claude is limiting requests", "if this goes on, check the account's limits"),
        408 | 409 | 500.. => ("Claude is overloaded or failing", "it is tried again later"),
        _ => ("Claude refused the request", "check the account's spend limit, claude.model and claude.base_url"),
    };
    let passing = !is_spent && matches!(status, 408 | 409 | 429 | 500..);
    let header = |name: &str| headers.get(name).and_then(|value| value.to_str().ok());
    Fault {
        error: Error::new(format!("{what} ({})", format!("{status} {detail}").trim_end()), help),
        lasting: !passing,
        retry: !is_spent && header("x-should-retry").and_then(|told| told.parse().ok()).unwrap_or(passing),
        wait: retry_after(header("retry-after-ms"), header("retry-after"), Timestamp::now()),
    }
}

fn retry_after(milliseconds: Option<&str>, seconds_or_date: Option<&str>, now: Timestamp) -> Option<Duration> {
    let number = |text: Option<&str>| text?.trim().parse::<f64>().ok();
    let date = || jiff::fmt::rfc2822::DateTimeParser::new().parse_timestamp(seconds_or_date?).ok();
    let seconds = (number(milliseconds).map(|ms| ms / 1e3))
        .or(number(seconds_or_date))
        .or_else(|| Some(date()?.duration_since(now).as_secs_f64()));
    seconds.filter(|&seconds| seconds > 0.0).map(|seconds| Duration::from_secs_f64(seconds.min(3600.0)))
}

#[cfg(test)]
mod tests {
    use std::sync::{
        Arc,
        atomic::{AtomicUsize, Ordering},
    };

    use axum::serve::ListenerExt;

    use super::*;

    #[test]
    fn every_form_of_retry_after_is_read() {
        let now = "2026-12-25T09:00:00Z".parse().unwrap();
        let read = |ms, other| retry_after(ms, Some(other), now).map(|wait| wait.as_millis());
        assert_eq!(read(Some("250"), "9"), Some(250));
        assert_eq!(read(Some("soon"), "1.5"), Some(1500));
        assert_eq!(read(None, "Fri, 25 Dec 2026 09:00:07 GMT"), Some(7000));
        assert_eq!(read(None, "inf"), Some(3_600_000));
        assert_eq!(["-1", "NaN", "later"].map(|text| read(None, text)), [None; 3]);
    }

    fn at(listener: &tokio::net::TcpListener, more: &str) -> Settings {
        toml::from_str(&format!("base_url = 'http://{}'\n{more}", listener.local_addr().unwrap())).unwrap()
    }

    #[tokio::test]
    async fn the_workspace_is_named_and_a_spend_limit_is_not_tried_again() {
        crate::install_crypto();
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let all = ["", "workspace_id = 'wrkspc_1'"].map(|more| at(&listener, more));
        let refuse = async |headers: HeaderMap| {
            let (status, error) = match headers.get("anthropic-workspace-id").is_some_and(|id| id == "wrkspc_1") {
                true => (429, r#"{"error": {"details": {"error_code": "enforced_spend_limit_reached"}}}"#),
                false => (400, r#"{"error": {"message": "anthropic-workspace-id is required"}}"#),
            };
            (axum::http::StatusCode::from_u16(status).unwrap(), error)
        };
        tokio::spawn(axum::serve(listener, axum::Router::new().fallback(refuse)).into_future());
        for (settings, help) in all.iter().zip(["claude.workspace_id", "next month"]) {
            let (client, deadline) =
                (Client::new(settings, &"key".into()).unwrap(), Instant::now() + Duration::from_secs(90));
            let fault = client.create("{}", deadline).await.err().unwrap();
            assert!(fault.error.help.contains(help) && fault.lasting && !fault.retry, "{fault:?}");
        }
    }

    #[tokio::test]
    async fn a_message_uses_the_connection_that_a_probe_opened() {
        crate::install_crypto();
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let settings = at(&listener, "");
        let connections = Arc::new(AtomicUsize::new(0));
        let counter = connections.clone();
        let listener = listener.tap_io(move |_| _ = counter.fetch_add(1, Ordering::Relaxed));
        let routes = axum::Router::new().fallback(async || r#"{"content": [], "stop_reason": "refusal"}"#);
        tokio::spawn(axum::serve(listener, routes).into_future());

        let (client, deadline) =
            (Client::new(&settings, &"key".into()).unwrap(), Instant::now() + Duration::from_secs(90));
        client.probe("model", deadline).await.unwrap();
        assert_eq!(client.create("{}", deadline).await.unwrap().text().unwrap(), None);
        assert_eq!(connections.load(Ordering::Relaxed), 1);
    }
}
