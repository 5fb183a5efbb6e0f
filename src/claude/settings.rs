//! The `[claude]` settings, each checked as it is read.

use std::time::Duration;

use reqwest::header::HeaderValue;
use secrecy::SecretString;
use serde::Deserialize;
use url::Url;

use super::{
    client::Client,
    model::Model,
    prompt::{Brief, MAX_PREFERENCES_BYTES},
};

const PROBE_WAIT: Duration = Duration::from_secs(10);

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Settings {
    pub(super) api_key: Option<SecretString>,
    pub(super) base_url: Address,
    /// For a key that is not scoped to a workspace.
    pub(super) workspace_id: Option<Workspace>,
    model: Model,
    preferences: Preferences,
    pub(super) daily_cap_usd: Dollars,
}

impl Settings {
    /// The model's name if the key may use it, or `None` without a key. Asking costs nothing.
    pub(crate) async fn probe(&self) -> crate::error::Result<Option<&str>> {
        let Some(key) = &self.api_key else { return Ok(None) };
        let deadline = tokio::time::Instant::now() + PROBE_WAIT;
        Client::new(self, key)?.probe(&self.model.name, deadline).await.map_err(|fault| fault.error)?;
        Ok(Some(&self.model.name))
    }

    pub(crate) fn brief(&self, language: &str) -> Brief {
        Brief { model: self.model.clone(), language: language.into(), preferences: self.preferences.0.clone() }
    }
}

#[derive(Debug, Deserialize)]
#[serde(try_from = "Url")]
pub(super) struct Address(pub(super) Url);

impl Default for Address {
    fn default() -> Self {
        Self("https://api.anthropic.com".parse().expect("a valid address"))
    }
}

impl TryFrom<Url> for Address {
    type Error = &'static str;

    fn try_from(url: Url) -> Result<Self, Self::Error> {
        matches!(url.scheme(), "http" | "https").then_some(Self(url)).ok_or("it must start with https:// or http://")
    }
}

#[derive(Debug, Deserialize)]
#[serde(try_from = "String")]
pub(super) struct Workspace(pub(super) HeaderValue);

impl TryFrom<String> for Workspace {
    type Error = &'static str;

    fn try_from(id: String) -> Result<Self, Self::Error> {
        let is_id = id.len() <= 100 && id.bytes().all(|byte| byte.is_ascii_graphic());
        HeaderValue::from_str(&id).ok().filter(|_| is_id).map(Self).ok_or("it is not an id such as wrkspc_01AbC")
    }
}

#[derive(Debug, Default, Deserialize)]
#[serde(try_from = "String")]
struct Preferences(String);

impl TryFrom<String> for Preferences {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        (text.len() <= MAX_PREFERENCES_BYTES).then_some(Self(text)).ok_or("it is longer than 2,000 bytes")
    }
}

#[derive(Debug, Deserialize)]
#[serde(try_from = "f64")]
pub(super) struct Dollars(pub(super) f64);

impl Default for Dollars {
    fn default() -> Self {
        Self(1.0)
    }
}

impl TryFrom<f64> for Dollars {
    type Error = &'static str;

    fn try_from(dollars: f64) -> Result<Self, Self::Error> {
        (dollars >= 0.0).then_some(Self(dollars)).ok_or("it must be 0 or more")
    }
}
