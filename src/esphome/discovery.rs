//! Announces each device by mDNS, on the networks from which it can be reached. On loopback that is none.
//! A device that cannot be announced is served all the same, and can be added by its address.

use std::net::{IpAddr, SocketAddr};

use mdns_sd::{IfKind, ServiceDaemon, ServiceInfo};

use super::{
    identity::{Identity, friendly_name},
    link::PROTOCOL,
};

const SERVICE: &str = "_esphomelib._tcp.local.";

pub(super) struct Discovery(Option<ServiceDaemon>);

/// The announcement is withdrawn when this is dropped.
pub(super) struct Announced {
    daemon: ServiceDaemon,
    name: String,
}

impl Discovery {
    pub(super) fn start(address: IpAddr) -> Self {
        if address.is_loopback() {
            return Self(None);
        }
        let start = || -> mdns_sd::Result<_> {
            let daemon = ServiceDaemon::new()?;
            daemon.disable_interface(IfKind::All)?;
            daemon.enable_interface(match address {
                _ if !address.is_unspecified() => IfKind::Addr(address),
                IpAddr::V4(_) => IfKind::IPv4,
                IpAddr::V6(_) => IfKind::All,
            })?;
            daemon.disable_interface(vec![IfKind::LoopbackV4, IfKind::LoopbackV6])?;
            Ok(daemon)
        };
        Self(start().inspect_err(warn).ok())
    }

    pub(super) fn announce(&self, identity: &Identity, room: &str, address: SocketAddr) -> Option<Announced> {
        let daemon = self.0.clone()?;
        let service = service(identity, room, address).inspect_err(warn).ok()?;
        let name = service.get_fullname().into();
        daemon.register(service).inspect_err(warn).ok()?;
        Some(Announced { daemon, name })
    }
}

fn service(identity: &Identity, room: &str, address: SocketAddr) -> mdns_sd::Result<ServiceInfo> {
    let name = identity.host_name(room);
    let (host, mac, friendly_name) = (format!("{name}.local."), identity.bare_mac_address(), friendly_name(room));
    let properties = [("mac", mac.as_str()), ("friendly_name", friendly_name.as_str()), ("api_encryption", PROTOCOL)];
    if address.ip().is_unspecified() {
        Ok(ServiceInfo::new(SERVICE, &name, &host, (), address.port(), &properties[..])?.enable_addr_auto())
    } else {
        ServiceInfo::new(SERVICE, &name, &host, address.ip(), address.port(), &properties[..])
    }
}

fn warn(cause: &mdns_sd::Error) {
    tracing::warn!("Home Assistant cannot discover a room: {cause}; add it to the ESPHome integration by its address");
}

impl Drop for Announced {
    fn drop(&mut self) {
        let _ = self.daemon.unregister(&self.name);
    }
}

impl Drop for Discovery {
    fn drop(&mut self) {
        let _ = self.0.as_ref().map(ServiceDaemon::shutdown);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_announcement_has_what_home_assistants_discovery_reads() {
        let identity = Identity::new(1);
        let service = service(&identity, "Sam's room", "0.0.0.0:6054".parse().unwrap()).unwrap();
        assert_eq!(service.get_hostname(), format!("{}.local.", identity.host_name("Sam's room")));
        assert_eq!((service.get_port(), service.is_addr_auto()), (6054, true));
        let read = ["mac", "friendly_name", "api_encryption"].map(|name| service.get_property_val_str(name).unwrap());
        assert_eq!(read, [&identity.bare_mac_address(), "Voice Sam's room", PROTOCOL]);
    }
}
