//! The `[node]` and `[[satellites]]` settings. No address here is ever dialled outside the local network.

use std::{fmt, io, time::Duration};

use secrecy::SecretString;
use serde::Deserialize;
use tokio::net::{TcpStream, lookup_host};
use url::Url;

use crate::{room::Name, transcribe::only_local};

const CONNECT_WAIT: Duration = Duration::from_secs(5);

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct NodeSettings {
    pub(crate) bridge: Option<BridgeAddress>,
    pub(crate) name: Option<Name>,
    /// What a node shows, and what a bridge admits nodes by.
    pub(crate) token: Option<SecretString>,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Satellite {
    pub(super) address: SatelliteAddress,
    /// These two take the place of what the satellite says of itself.
    pub(super) name: Option<Name>,
    pub(super) area: Option<String>,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct BridgeAddress {
    pub(super) place: HostAndPort,
    pub(super) secure: bool,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(try_from = "String")]
pub(super) struct SatelliteAddress(pub(super) HostAndPort);

#[derive(Debug, Clone)]
pub(super) struct HostAndPort {
    host: String,
    port: u16,
}

impl TryFrom<String> for BridgeAddress {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let ports = [("", 8080), ("http", 80), ("ws", 80), ("https", 443), ("wss", 443)];
        let (scheme, place) =
            HostAndPort::parse(&text, &ports).ok_or("it is not an address such as http://pi.local:8080")?;
        Ok(Self { place, secure: matches!(scheme, "https" | "wss") })
    }
}

impl TryFrom<String> for SatelliteAddress {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let place = HostAndPort::parse(&text, &[("", 10700), ("tcp", 10700)]);
        Ok(Self(place.ok_or("it is not an address such as tcp://kitchen.local:10700")?.1))
    }
}

impl HostAndPort {
    /// `ports` has each scheme that is allowed, with its usual port.
    fn parse<'a>(text: &str, ports: &[(&'a str, u16)]) -> Option<(&'a str, Self)> {
        let (scheme, rest) = text.trim().split_once("://").unwrap_or(("", text.trim()));
        let &(scheme, usual) = ports.iter().find(|(known, _)| known.eq_ignore_ascii_case(scheme))?;
        // An unknown scheme keeps the port even when it is 80 or 443.
        let url = Url::parse(&format!("x://{rest}")).ok()?;
        Some((scheme, Self { host: url.host_str()?.into(), port: url.port().unwrap_or(usual) }))
    }

    pub(super) async fn dial(&self) -> io::Result<TcpStream> {
        let dial = async {
            let places = only_local(lookup_host(self.to_string()).await?).map_err(io::Error::other)?;
            TcpStream::connect(&places[..]).await
        };
        let stream = tokio::time::timeout(CONNECT_WAIT, dial).await??;
        stream.set_nodelay(true)?;
        Ok(stream)
    }
}

impl fmt::Display for HostAndPort {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.host, self.port)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_works_as_pasted() {
        let bridge = |text: &str| BridgeAddress::try_from(text.to_owned()).map(|a| format!("{} {}", a.place, a.secure));
        assert_eq!(bridge(" pi.local ").unwrap(), "pi.local:8080 false");
        assert_eq!(bridge("HTTP://me:secret@[::1]:81/#rooms").unwrap(), "[::1]:81 false");
        assert_eq!(bridge("https://pi.lan").unwrap(), "pi.lan:443 true");
        assert!(["tcp://pi", "http://", "pi:99999", "a b"].iter().all(|text| bridge(text).is_err()));
        assert_eq!(SatelliteAddress::try_from("tcp://hall".to_owned()).unwrap().0.to_string(), "hall:10700");
    }
}
