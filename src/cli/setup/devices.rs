//! Makes the rooms devices in Home Assistant, and shows the key that Home Assistant will ask for.

use std::net::{IpAddr, Ipv4Addr, SocketAddr};

use crate::{
    cli::{doctor::Diagnostics, terminal},
    error::Result,
    esphome,
};

const USUAL_PORT: u16 = 6053;

/// A key with no address means that the owner has turned it off.
pub(super) fn turn_on(diagnostics: &mut Diagnostics) -> Result<()> {
    if diagnostics.is_node || diagnostics.draft.value("esphome.key").is_some() {
        return Ok(());
    }
    if diagnostics.config.esphome.listen.is_none() {
        let ip = if diagnostics.config.home_assistant.is_on_loopback() {
            Ipv4Addr::LOCALHOST
        } else {
            Ipv4Addr::UNSPECIFIED
        };
        let address = SocketAddr::new(IpAddr::V4(ip), USUAL_PORT).to_string();
        diagnostics.set(
            "esphome.listen",
            &address,
            "Each room is a device in Home Assistant. Empty turns that off.",
        )?;
    }
    diagnostics.set("esphome.key", &esphome::new_key()?, "The encryption key that Home Assistant asks for.")
}

/// The key is shown only to a person, since a script's output may be kept in a log.
pub(super) fn show(diagnostics: &Diagnostics) {
    if diagnostics.is_node {
        return terminal::say("To add this room to Home Assistant as a device, use the bridge's encryption key.");
    }
    let (Some(address), Some(key)) = (diagnostics.config.esphome.listen, diagnostics.draft.value("esphome.key")) else {
        return;
    };
    let how = match address.ip().is_loopback() {
        true => format!("add the ESPHome integration, with the host {} and the port {}", address.ip(), address.port()),
        false => "add \"Voice local\", which it will have discovered".into(),
    };
    let key = if diagnostics.attended { key } else { "esphome.key in the settings".into() };
    terminal::say(&format!("Once it runs, open Settings > Devices & services in Home Assistant, and {how}."));
    terminal::reveal(&format!("Its encryption key is {key}"));
}
