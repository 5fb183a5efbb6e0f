//! The `[wyoming]` settings. With none, nothing listens.

use std::net::{IpAddr, SocketAddr};

use ipnet::IpNet;
use serde::Deserialize;

use crate::utterance::Early;

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct ServiceSettings {
    pub(crate) listen: Option<SocketAddr>,
    /// Besides loopback.
    pub(crate) allow: Vec<Allowed>,
    /// Whether a complete command ends after a shorter silence, as it does by default. The pipeline stops listening
    /// then, so a late "in ten minutes" is lost.
    early_end: Option<bool>,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct Allowed(IpNet);

impl TryFrom<String> for Allowed {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let network = text.trim().parse().or_else(|_| text.trim().parse::<IpAddr>().map(IpNet::from));
        network.map(Self).map_err(|_| "it is not an address such as 192.168.1.10, or a network such as 192.168.1.0/24")
    }
}

impl ServiceSettings {
    pub(super) fn early(&self) -> Early {
        if self.early_end.unwrap_or(true) { Early::End } else { Early::Wait }
    }

    pub(super) fn admits(&self, peer: IpAddr) -> bool {
        let peer = peer.to_canonical();
        peer.is_loopback() || self.allow.iter().any(|Allowed(network)| network.contains(&peer))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_command_ends_early_unless_that_is_switched_off() {
        let early = |text| toml::from_str::<ServiceSettings>(text).unwrap().early();
        assert_eq!(["", "early_end = false"].map(early), [Early::End, Early::Wait]);
    }

    #[test]
    fn only_loopback_and_the_listed_addresses_are_admitted() {
        let settings: ServiceSettings = toml::from_str("allow = ['192.168.1.10', '10.0.0.0/24']").unwrap();
        let admits = |peer: &str| settings.admits(peer.parse().unwrap());
        assert!(["127.0.0.1", "::1", "192.168.1.10", "::ffff:192.168.1.10", "10.0.0.7"].into_iter().all(admits));
        assert!(!["192.168.1.11", "10.0.1.7", "fe80::1"].into_iter().any(admits));
        assert!(toml::from_str::<ServiceSettings>("allow = ['homeassistant.local']").is_err());
    }
}
