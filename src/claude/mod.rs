//! Text and the home to a `Plan`, through one request to the Messages API.
//! Only words and exposed entities leave the house, and what comes back is trusted no further than any plan.

mod answer;
mod prompt;

use std::time::Duration;

use reqwest::header::HeaderValue;
use secrecy::{ExposeSecret, SecretString};
use serde::Deserialize;
use serde_json::Value;

use crate::error::{Error, Result, root_cause};
pub(crate) use answer::Answer;
pub(crate) use prompt::Question;

const API_VERSION: &str = "2026-10-21";
const DEADLINE: Duration = Duration::from_secs(10);
const MAX_REPLY_BYTES: usize = 1 << 20;

#[derive(Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Settings {
    api_key: Option<SecretString>,
    base_url: url::Url,
    model: String,
}

impl Default for Settings {
    fn default() -> Self {
        let base_url = "https://api.anthropic.com".parse().expect("a valid address");
        Self { api_key: None, base_url, model: "claude-haiku-5-5".into() }
    }
}

pub(crate) struct Claude {
    http: reqwest::Client,
    url: String,
    key: HeaderValue,
    model: String,
}

impl Claude {
    /// `None` without a key.
    pub(crate) fn new(settings: &Settings) -> Result<Option<Self>> {
        let Some(key) = &settings.api_key else { return Ok(None) };
        let mut key = HeaderValue::from_str(key.expose_secret()).map_err(|_| {
            Error::usage("the Claude key has stray characters in it", "copy it again into CLAUDE_API_KEY")
        })?;
        key.set_sensitive(true);
        let http = reqwest::Client::builder().timeout(DEADLINE).redirect(reqwest::redirect::Policy::none()).build();
        let http = http
            .map_err(|e| Error::new(format!("cannot set up HTTPS: {}", root_cause(&e)), "install ca-certificates"))?;
        let url = format!("{}/v1/messages", settings.base_url.as_str().trim_end_matches('/'));
        Ok(Some(Self { http, url, key, model: settings.model.clone() }))
    }

    /// The request is built apart from sending it, so that the home is not held while Claude thinks.
    pub(crate) fn request(&self, question: &Question) -> Value {
        prompt::request(&self.model, question)
    }

    pub(crate) async fn send(&self, request: &Value) -> Result<Answer> {
        let unreachable =
            |e: reqwest::Error| Error::new(format!("cannot reach Claude: {}", root_cause(&e)), "check the network");
        let request = self
            .http
            .post(&self.url)
            .header("x-api-key", &self.key)
            .header("anthropic-version", API_VERSION)
            .json(request);
        let mut response = request.send().await.map_err(unreachable)?;
        match response.status().as_u16() {
            200 => {}
            401 | 403 => return Err(Error::new("Claude refused the key", "check CLAUDE_API_KEY")),
            404 => return Err(Error::new(format!("Claude has no model {}", self.model), "check claude.model")),
            status => {
                return Err(Error::new(format!("Claude answered with status {status}"), "check your account's limits"));
            }
        }
        let mut body = Vec::new();
        while let Some(chunk) = response.chunk().await.map_err(unreachable)?.filter(|_| body.len() <= MAX_REPLY_BYTES) {
            body.extend_from_slice(&chunk);
        }
        answer::read(&body).ok_or_else(|| Error::new("Claude's reply is not a whole plan", "say it again, more simply"))
    }
}
