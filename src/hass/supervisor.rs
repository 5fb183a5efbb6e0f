//! The Supervisor of Home Assistant OS, through which an app reaches Core and announces its service.
//! Its being away must never stop the bridge.

use std::{
    net::{IpAddr, Ipv4Addr, SocketAddr},
    time::Duration,
};

use secrecy::SecretString;
use serde_json::json;

use super::{
    Fault, Settings,
    rest::{REQUEST_WAIT, Rest},
    settings::Address,
};
use crate::error::{Error, Result};

const USUAL_NAME: &str = "supervisor";
/// The same on every installation. A name is not looked up for it, so trust does not rest on DNS.
const USUAL_PEER: Ipv4Addr = Ipv4Addr::new(172, 30, 32, 2);
const CORE: &str = "/core";
const FIRST_RETRY: Duration = Duration::from_secs(1);
const LONGEST_RETRY: Duration = Duration::from_secs(60);

#[derive(Debug, Clone)]
pub(crate) struct Supervisor {
    url: String,
    /// Where its connections come from.
    pub(crate) peer: IpAddr,
    token: SecretString,
    /// The name by which Core reaches this app.
    own_name: String,
}

impl Supervisor {
    /// With no address, it is the one of Home Assistant OS.
    pub(crate) fn find(address: Option<SocketAddr>) -> Result<Self> {
        let variable = |name| {
            std::env::var(name).ok().filter(|value| !value.trim().is_empty()).ok_or_else(|| {
                let help = "only Home Assistant's Supervisor starts `app`; anywhere else, use `voice-bridge run`";
                Error::usage(format!("{name} is not set"), help)
            })
        };
        let (host, peer) = address.map_or((USUAL_NAME.into(), USUAL_PEER.into()), |at| (at.to_string(), at.ip()));
        let (token, own_name) = (variable("SUPERVISOR_TOKEN")?.into(), variable("HOSTNAME")?);
        Ok(Self { url: format!("http://{host}"), peer, token, own_name })
    }
}

impl Settings {
    pub(crate) fn go_through(&mut self, supervisor: Supervisor) {
        self.url = Some(Address(format!("{}{CORE}", supervisor.url)));
        self.token = Some(supervisor.token.clone());
        self.supervisor = Some(supervisor);
    }

    pub(crate) fn is_app(&self) -> bool {
        self.supervisor.is_some()
    }

    /// The value of one of the app's options. If it has none, `fresh` is saved there, for its owner to read.
    pub(crate) async fn app_option_or(&self, name: &str, fresh: &str) -> Result<String> {
        let failed = || {
            let help = format!("if this lasts, set {name} on the app's Configuration tab yourself");
            Error::new(format!("the Supervisor has not saved the option {name} yet"), help)
        };
        let supervisor = self.supervisor.as_ref().ok_or_else(failed)?;
        let (url, token) = (Some(Address(supervisor.url.clone())), Some(supervisor.token.clone()));
        let rest = Rest::new(&Self { url, token, ..Self::default() })?;
        let info = rest.get("/addons/self/info").await.map_err(|_| failed())?;
        let mut options = info["data"]["options"].as_object().cloned().ok_or_else(failed)?;
        if let Some(value) = options.get(name).and_then(|value| value.as_str()).filter(|value| !value.is_empty()) {
            return Ok(value.into());
        }
        options.insert(name.into(), fresh.into());
        rest.post("/addons/self/options", &json!({"options": options}), REQUEST_WAIT).await.map_err(|_| failed())?;
        Ok(fresh.into())
    }

    /// In an app, has Home Assistant discover the Wyoming service. It tries in the background until that is accepted.
    pub(crate) fn announce_wyoming(&self, listening: Option<SocketAddr>) -> Result<()> {
        let (Some(supervisor), Some(listening)) = (&self.supervisor, listening) else { return Ok(()) };
        let (url, token) = (Some(Address(supervisor.url.clone())), Some(supervisor.token.clone()));
        let rest = Rest::new(&Self { url, token, ..Self::default() })?;
        tokio::spawn(announce(rest, format!("tcp://{}:{}", supervisor.own_name, listening.port())));
        Ok(())
    }
}

/// `base` has a path only if it is the Supervisor's.
pub(super) fn socket_path(base: &str) -> &'static str {
    let is_proxied = base.split_once("://").is_some_and(|(_, rest)| rest.ends_with(CORE));
    if is_proxied { "/websocket" } else { "/api/websocket" }
}

/// The Supervisor remembers a discovery, and takes a repeat for the same one.
async fn announce(rest: Rest, uri: String) {
    let (message, mut pause) = (json!({"service": "wyoming", "config": {"uri": uri}}), FIRST_RETRY);
    while let Err(fault) = rest.post("/discovery", &message, REQUEST_WAIT).await {
        if pause == FIRST_RETRY {
            let cause = match &fault {
                Fault::NotSent(cause) | Fault::Rejected(cause) => cause.as_str(),
                Fault::Unauthorized => "it refused the token",
                Fault::NoAnswer => "it did not answer",
            };
            tracing::warn!(
                "cannot announce {uri} to the Supervisor yet: {cause}; if this lasts, add that address to Home \
                 Assistant's Wyoming Protocol integration yourself"
            );
        }
        tokio::time::sleep(pause).await;
        pause = (pause * 2).min(LONGEST_RETRY);
    }
    tracing::info!("announced {uri} to Home Assistant");
}
