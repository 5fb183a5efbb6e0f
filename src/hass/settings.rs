//! Where Home Assistant is, taken as people paste it.

use std::path::PathBuf;

use secrecy::SecretString;
use serde::Deserialize;
use url::{Host, Url};

use super::{Supervisor, rest::Rest};
use crate::home::EntityPattern;

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Settings {
    pub(super) url: Option<Address>,
    pub(super) token: Option<SecretString>,
    pub(super) transport: Transport,
    /// A private certificate authority, trusted besides the system's.
    pub(super) ca_file: Option<PathBuf>,
    /// Entities to use although they are not exposed to Assist.
    pub(super) expose: Vec<EntityPattern>,
    /// In an app.
    #[serde(skip)]
    pub(super) supervisor: Option<Supervisor>,
}

impl Settings {
    pub(crate) fn has_address(&self) -> bool {
        self.url.is_some()
    }

    pub(crate) fn is_on_loopback(&self) -> bool {
        let url = self.url.as_ref().and_then(|address| Url::parse(&address.0).ok());
        url.as_ref().and_then(Url::host).is_some_and(|host| match host {
            Host::Domain(name) => name == "localhost",
            Host::Ipv4(address) => address.is_loopback(),
            Host::Ipv6(address) => address.is_loopback(),
        })
    }

    /// Whether Home Assistant answers there and takes the token. It asks once.
    pub(crate) async fn probe(&self) -> crate::error::Result<()> {
        let rest = Rest::new(self)?;
        rest.get("/api/").await.map(drop).map_err(|fault| rest.explain(fault))
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Transport {
    #[default]
    Auto,
    Websocket,
    Rest,
}

/// Scheme, host and port, with no trailing slash and no credentials. Only the way through the Supervisor has a path.
#[derive(Debug, Clone, Deserialize)]
#[serde(try_from = "String")]
pub(super) struct Address(pub(super) String);

impl TryFrom<String> for Address {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        const WRONG: &str = "it is not an address such as http://homeassistant.local:8123";
        let text = text.trim_matches(|c: char| c.is_whitespace() || "\"'<>`\u{feff}".contains(c));
        let (scheme, rest) = text.split_once("://").map_or((None, text), |(s, rest)| (Some(s.to_lowercase()), rest));
        // An unknown scheme keeps the port even when it is 80 or 443.
        let bare = Url::parse(&format!("x://{rest}")).map_err(|_| WRONG)?;
        let host = Host::parse(bare.host_str().ok_or(WRONG)?).map_err(|_| WRONG)?;
        let public = match &host {
            Host::Domain(name) => {
                name.contains('.')
                    && ![".local", ".lan", ".home", ".internal", ".arpa"].iter().any(|end| name.ends_with(end))
            }
            _ => false,
        };
        let (scheme, port) = match (scheme.as_deref(), bare.port()) {
            (Some("http" | "ws"), port) => ("http", port),
            (Some("https" | "wss"), port) | (None, port @ Some(443)) => ("https", port),
            (None, None) if public => ("https", None),
            (None, port) => ("http", port.or(Some(8123))),
            (Some(_), _) => return Err(WRONG),
        };
        // Home Assistant cannot be served under a path, so a path is a page that was open in the browser.
        Ok(Self(format!("{scheme}://{host}{}", port.map(|port| format!(":{port}")).unwrap_or_default())))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_works_as_pasted() {
        let check = |text: &str, url| assert_eq!(Address::try_from(text.to_owned()).ok().map(|a| a.0).as_deref(), url);
        check("http://ha.local:8123/", Some("http://ha.local:8123"));
        check(" \"HTTP://HA.local:8123/lovelace/0?edit=1\" ", Some("http://ha.local:8123"));
        check("homeassistant.local", Some("http://homeassistant.local:8123"));
        check("localhost:80/api", Some("http://localhost:80"));
        check("[::1]", Some("http://[::1]:8123"));
        check("home.example.org", Some("https://home.example.org"));
        check("wss://me:secret@home.example.org/api/websocket", Some("https://home.example.org"));
        check("ftp://ha.local", None);
        check("not a url", None);
        check("http://", None);
    }
}
