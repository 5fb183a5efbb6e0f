//! Asks a running bridge, through its API, for its rooms and the state of each part.
//! The token goes only to what has first answered as a bridge does.

use std::{
    net::{Ipv4Addr, Ipv6Addr, SocketAddr},
    time::Duration,
};

use secrecy::{ExposeSecret, SecretString};
use serde_json::Value;

use super::{Diagnostics, Finding, wait};
use crate::{
    error::{Error, Result, root_cause},
    room::LOCAL_ROOM,
};

const DEADLINE: Duration = Duration::from_secs(10);
const MAX_BYTES: usize = 1 << 20;

pub(super) fn bridge(diagnostics: &Diagnostics) -> Result<Vec<Finding>> {
    let address = address(diagnostics);
    let Some((health, token)) = health(diagnostics)? else {
        let message = format!("none answers at {address}");
        return Ok(vec![match diagnostics.service {
            Some(_) => Finding::warning(
                message,
                "run `sudo systemctl restart voice-bridge`; `journalctl -u voice-bridge` has its log",
            ),
            None => Finding::skipped(message),
        }]);
    };
    let mut findings = vec![Finding::ok(format!("version {} answers at {address}", text(&health["version"])))];
    for part in rows(&health["parts"]) {
        let name = text(&part["part"]).replace('_', " ");
        findings.extend(match text(&part["state"]) {
            "ok" => None,
            "starting" => Some(Finding::warning(format!("{name}: still starting"), "wait, as it may be downloading")),
            _ => Some(Finding::failed(format!("{name}: {}", text(&part["fault"])), text(&part["fix"]))),
        });
    }
    let rooms = wait(get(address, "/api/v1/rooms", Some(&token)))?.unwrap_or_default();
    findings.extend(rows(&rooms["rooms"]).map(|room| self::room(diagnostics, room)));
    findings.extend(absent_rooms(diagnostics, rows(&rooms["rooms"]).map(|room| text(&room["name"]))));
    Ok(findings)
}

/// A room whose name is misspelt in the settings would go without its limits.
fn absent_rooms<'a>(diagnostics: &Diagnostics, connected: impl Iterator<Item = &'a str>) -> Vec<Finding> {
    // Home Assistant's own satellites go by their areas.
    let areas = match diagnostics.connect() {
        Ok(client) if diagnostics.config.wyoming.listen.is_some() => super::home::areas(&client.home()),
        _ => Vec::new(),
    };
    let names: Vec<_> = connected.filter(|name| *name != LOCAL_ROOM).map(String::from).chain(areas).collect();
    let absent = |name| {
        Finding::warning(
            format!("[rooms.{name}] applies to nothing, as no node or satellite of that name is connected"),
            "start it, or correct the name; the bridge's own microphone is set under [room]",
        )
    };
    diagnostics.config.rooms.besides(names.iter().map(String::as_str)).map(absent).collect()
}

fn room(diagnostics: &Diagnostics, room: &Value) -> Finding {
    let (name, state) = (text(&room["name"]), text(&room["state"]));
    let is_known =
        |area| diagnostics.connect().as_ref().map_or(true, |client| client.home().area_named(area).is_some());
    let fix = "set its area to one of Home Assistant's, and restart the bridge";
    match room["area"].as_str() {
        Some(area) if is_known(area) => Finding::ok(format!("room {name}, in {area}, is {state}")),
        Some(area) => Finding::failed(format!("room {name} is in \"{area}\", which is no area"), fix),
        None => Finding::warning(format!("room {name} is {state}, and in no area"), fix),
    }
}

/// Whether a running bridge gets sound from this machine's microphone.
pub(super) fn is_listening(diagnostics: &Diagnostics) -> bool {
    let Ok(Some((health, _))) = health(diagnostics) else { return false };
    rows(&health["parts"]).any(|part| part["part"] == "microphone" && part["state"] == "ok")
}

fn health(diagnostics: &Diagnostics) -> Result<Option<(Value, SecretString)>> {
    let address = address(diagnostics);
    let Some(anonymous) = wait(get(address, "/health", None))? else { return Ok(None) };
    if !matches!(text(&anonymous["status"]), "ok" | "degraded" | "unavailable") {
        return Err(taken(address, "it does not answer as a bridge does"));
    }
    let token = diagnostics.config.server.token(diagnostics.config.data_dir())?;
    match wait(get(address, "/health", Some(&token)))?.filter(|health| health["parts"].is_array()) {
        Some(health) => Ok(Some((health, token))),
        None => Err(Error::new(
            format!("the bridge at {address} does not take this API token"),
            "run doctor as its user and with its settings, or restart it if it is older than they are",
        )),
    }
}

fn address(diagnostics: &Diagnostics) -> SocketAddr {
    let mut address = diagnostics.config.server.listen;
    if address.ip().is_unspecified() {
        address.set_ip(if address.is_ipv4() { Ipv4Addr::LOCALHOST.into() } else { Ipv6Addr::LOCALHOST.into() });
    }
    address
}

/// `None` if nothing listens there, and null if the answer is not JSON.
async fn get(address: SocketAddr, path: &str, token: Option<&SecretString>) -> Result<Option<Value>> {
    let exchange = async {
        let http = reqwest::Client::builder().no_proxy().redirect(reqwest::redirect::Policy::none()).timeout(DEADLINE);
        let request = http.build()?.get(format!("http://{address}{path}"));
        let mut response = token.iter().fold(request, |it, token| it.bearer_auth(token.expose_secret())).send().await?;
        let mut body = Vec::new();
        while let Some(chunk) = response.chunk().await?.filter(|_| body.len() < MAX_BYTES) {
            body.extend_from_slice(&chunk);
        }
        reqwest::Result::Ok(serde_json::from_slice(&body).unwrap_or_default())
    };
    match exchange.await {
        Err(error) if error.is_connect() => Ok(None),
        answer => answer.map(Some).map_err(|error| taken(address, &root_cause(&error))),
    }
}

fn taken(address: SocketAddr, how: &str) -> Error {
    Error::new(
        format!("something listens at {address}, but {how}"),
        "restart it if it is the bridge, or else set server.listen to a free port",
    )
}

fn rows(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}
