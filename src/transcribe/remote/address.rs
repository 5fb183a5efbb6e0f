//! Where a remote engine is, and whether that is inside the LAN.
//! It never hands on an address outside, whatever a name resolves to.

use std::fmt;
use std::net::{IpAddr, SocketAddr};

use serde::Deserialize;
use url::{Host, Url};

const WYOMING_PORT: u16 = 10300;
const OUTSIDE: &str = "it is outside the local network, which audio never leaves";

#[derive(Debug, Clone, Deserialize)]
#[serde(try_from = "String")]
pub(in crate::transcribe) struct Address {
    pub(super) protocol: Protocol,
    pub(super) url: Url,
    host: Host,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Protocol {
    Webservice,
    Wyoming,
}

impl TryFrom<String> for Address {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let expected = "it must be http://HOST:PORT for whisper-asr-webservice, or tcp://HOST:PORT for Wyoming";
        let url = Url::parse(&text).map_err(|_| expected)?;
        let protocol = match url.scheme() {
            "http" => Protocol::Webservice,
            "tcp" => Protocol::Wyoming,
            _ => return Err(expected),
        };
        // Under a scheme that it does not know, `Url` takes an IPv4 address for a name.
        let host = url.host_str().and_then(|host| Host::parse(host).ok()).ok_or(expected)?;
        match host {
            Host::Ipv4(ip) if !is_local(ip.into()) => Err(OUTSIDE),
            Host::Ipv6(ip) if !is_local(ip.into()) => Err(OUTSIDE),
            _ => Ok(Self { protocol, url, host }),
        }
    }
}

impl Address {
    /// The only places that may be connected to. A name is looked up every time, since it may move.
    pub(super) async fn resolve(&self) -> Result<Vec<SocketAddr>, String> {
        let found = tokio::net::lookup_host(format!("{}:{}", self.host, self.port())).await;
        only_local(found.map_err(|cause| cause.to_string())?)
    }

    fn port(&self) -> u16 {
        self.url.port_or_known_default().unwrap_or(WYOMING_PORT)
    }
}

/// Without the password that it may hold.
impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}://{}:{}", self.url.scheme(), self.host, self.port())
    }
}

/// A machine at home often has a global IPv6 address too, so one outside does not spoil the others.
pub(crate) fn only_local(found: impl Iterator<Item = SocketAddr>) -> Result<Vec<SocketAddr>, String> {
    let local: Vec<_> = found.filter(|address| is_local(address.ip())).collect();
    if local.is_empty() { Err(OUTSIDE.into()) } else { Ok(local) }
}

fn is_local(ip: IpAddr) -> bool {
    match ip.to_canonical() {
        IpAddr::V4(ip) => ip.is_loopback() || ip.is_private() || ip.is_link_local(),
        IpAddr::V6(ip) => ip.is_loopback() || ip.is_unique_local() || ip.is_unicast_link_local(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Result<String, &'static str> {
        Address::try_from(text.to_owned()).map(|address| address.to_string())
    }

    #[test]
    fn addresses_are_read_and_shown_without_their_password() {
        assert_eq!(read("tcp://nas.local").unwrap(), "tcp://nas.local:10300");
        assert_eq!(read("HTTP://me:secret@NAS:9000/asr").unwrap(), "http://nas:9000");
        for bad in ["nas:9000", "https://nas", "tcp://", "tcp:nas", "http://nas:99999"] {
            assert!(read(bad).unwrap_err().starts_with("it must be"), "{bad}");
        }
    }

    #[test]
    fn an_address_outside_is_refused_however_it_is_written() {
        let inside = ["127.0.0.1", "10.1.2.3", "172.31.0.1", "192.168.1.2", "[::1]", "[fd00::2]", "[::ffff:10.0.0.1]"];
        let outside = [
            "203.0.113.5",
            "3405803781",
            "0xcb.0.113.5",
            "172.32.0.1",
            "100.64.0.1",
            "[2001:db8::1]",
            "[::ffff:cb00:7105]",
        ];
        for scheme in ["http", "tcp"] {
            for host in inside {
                assert!(read(&format!("{scheme}://{host}:1")).is_ok(), "{host}");
            }
            for host in outside {
                assert_eq!(read(&format!("{scheme}://{host}:1")), Err(OUTSIDE), "{host}");
            }
        }
    }

    #[test]
    fn of_a_names_addresses_only_the_local_ones_are_kept() {
        let kept = |found: &[&str]| only_local(found.iter().map(|address| address.parse().unwrap()));
        assert_eq!(kept(&["[2001:db8::1]:1", "192.168.1.2:1"]).unwrap(), ["192.168.1.2:1".parse().unwrap()]);
        assert_eq!(kept(&["[2001:db8::1]:1", "203.0.113.5:1"]).unwrap_err(), OUTSIDE);
    }
}
