//! Each room as a device of Home Assistant's ESPHome integration, on a port of its own.
//! Nothing is served unencrypted, and whatever a client sends may end its own connection and must disturb no room.

mod announce;
mod device;
mod discovery;
mod entities;
mod identity;
mod link;
mod messages;
mod session;
mod settings;

use std::{
    collections::{BTreeMap, HashMap},
    convert::Infallible,
    net::SocketAddr,
    sync::Arc,
    time::Duration,
};

use parking_lot::Mutex;
use tokio::{net::TcpListener, sync::Semaphore, task::JoinSet, time::sleep};

use crate::{
    error::{Error, Result},
    hass,
    room::{self, Handle, RoomServices},
    turn::Part,
    wyoming::RefusalLog,
};
use device::Device;
use discovery::Discovery;
use identity::Identities;
use settings::Key;
pub(crate) use settings::{Settings, new_key};

/// For each room, with those that have yet to show the key.
const MOST_CONNECTIONS: usize = 16;
const RETRY_AFTER: Duration = Duration::from_secs(5);
const ACCEPT_AGAIN_AFTER: Duration = Duration::from_millis(200);
const APP_OPTION: &str = "esphome_key";

struct Server {
    first_address: SocketAddr,
    key: Key,
    services: RoomServices,
    identities: Identities,
    discovery: Discovery,
    refusals: RefusalLog,
    /// Why a room is not served.
    faults: Mutex<BTreeMap<String, Error>>,
}

/// To be called before any room opens, so that one that was muted never listens.
pub(crate) fn prepare(settings: &Settings, hass: &hass::Settings, services: &RoomServices) -> Result<()> {
    require_key(settings, hass)?;
    if settings.listen.is_some() {
        services.rooms.adjustments.keep_in(services.assistant.store().clone());
    }
    Ok(())
}

/// The app makes its own.
pub(crate) fn require_key(settings: &Settings, hass: &hass::Settings) -> Result<()> {
    if settings.listen.is_some() && settings.key.is_none() && !hass.is_app() {
        return Err(Error::usage(
            "esphome.listen is set without esphome.key, and nothing is served unencrypted",
            "run `voice-bridge setup`, or set esphome.key to what `openssl rand -base64 32` prints",
        ));
    }
    Ok(())
}

/// Serves each room for as long as it is up. Never returns.
pub(crate) async fn serve(settings: &Settings, hass: &hass::Settings, services: &RoomServices) {
    let Some(first_address) = settings.listen else { return std::future::pending().await };
    let key = match &settings.key {
        Some(key) => key.clone(),
        None => key_of_app(hass, services).await,
    };
    let server = Arc::new(Server {
        first_address,
        key,
        services: services.clone(),
        identities: Identities::load(services.assistant.clone()),
        discovery: Discovery::start(first_address.ip()),
        refusals: RefusalLog::default(),
        faults: Mutex::default(),
    });
    let (mut tasks, mut served, mut arrivals) = (JoinSet::new(), HashMap::new(), services.rooms.arrivals());
    loop {
        // A room that is back waits for its earlier self to give up the port.
        for room in services.rooms.all() {
            let key = room::key(&room.name);
            if !served.values().any(|other| *other == key) {
                served.insert(tasks.spawn(server.clone().serve_while_up(room)).id(), key);
            }
        }
        tokio::select! {
            _ = arrivals.changed() => {}
            Some(ended) = tasks.join_next_with_id() => {
                served.remove(&ended.map_or_else(|panicked| panicked.id(), |(id, ())| id));
            }
        }
    }
}

/// The app makes its own key, and keeps it among its options, where its owner can read it.
async fn key_of_app(hass: &hass::Settings, services: &RoomServices) -> Key {
    let kept = async || {
        let text = hass.app_option_or(APP_OPTION, &new_key()?).await?;
        Key::try_from(text).map_err(|why| Error::new(format!("{APP_OPTION} is wrong: {why}"), "clear that option"))
    };
    loop {
        match kept().await {
            Ok(key) => return key,
            Err(error) => services.events.report(Part::Devices, Some(error)),
        }
        sleep(RETRY_AFTER).await;
    }
}

impl Server {
    async fn serve_while_up(self: Arc<Self>, room: Handle) {
        let serving = async {
            loop {
                let Err(error) = self.listen(&room).await;
                self.report(&room, Some(error));
                sleep(RETRY_AFTER).await;
            }
        };
        tokio::select! {
            () = serving => {}
            () = room.gone() => {}
        }
        self.report(&room, None);
    }

    async fn listen(self: &Arc<Self>, room: &Handle) -> Result<Infallible> {
        const HELP: &str =
            "set esphome.listen to an address of this machine, with a free port for each room from there";
        let identity = self.identities.of(&room.name).await?;
        let port = self.first_address.port().checked_add(identity.place);
        let port = port.ok_or_else(|| Error::new(format!("no port is left for the room {}", room.name), HELP))?;
        let address = SocketAddr::new(self.first_address.ip(), port);
        let listener = TcpListener::bind(address)
            .await
            .map_err(|cause| Error::new(format!("cannot serve the room {} on {address}: {cause}", room.name), HELP))?;
        let device = Arc::new(Device { room: room.clone(), identity, server: self.clone() });
        self.services.assistant.hass().note_own_room(device.identity.mac_address(), &room.name);
        room.wake.until_configured().await;
        let _announced = self.discovery.announce(&device.identity, &room.name, address);
        self.report(room, None);
        tracing::info!("the room {} is an ESPHome device on {address}", room.name);

        let (places, mut connections) = (Arc::new(Semaphore::new(MOST_CONNECTIONS)), JoinSet::new());
        loop {
            let Ok((stream, peer)) = listener.accept().await else {
                sleep(ACCEPT_AGAIN_AFTER).await;
                continue;
            };
            while connections.try_join_next().is_some() {}
            let Ok(place) = places.clone().try_acquire_owned() else {
                self.refusals.log(format_args!("ESPHome to {peer}, as {MOST_CONNECTIONS} connections are open"));
                continue;
            };
            let device = device.clone();
            connections.spawn(async move {
                session::serve(device, stream, peer.ip()).await;
                drop(place);
            });
        }
    }

    fn report(&self, room: &Handle, fault: Option<Error>) {
        let mut faults = self.faults.lock();
        match fault {
            Some(fault) => faults.insert(room.name.clone(), fault),
            None => faults.remove(&room.name),
        };
        self.services.events.report(Part::Devices, faults.values().next().cloned());
    }
}
