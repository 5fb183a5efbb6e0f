//! Keeps a Wyoming satellite connected as a room, whose listener runs here on the sound that it streams.

mod session;

use std::{convert::Infallible, io, sync::Arc, time::Duration};

use tokio::{
    sync::mpsc,
    time::{Instant, sleep, sleep_until},
};

use super::{
    Host, Satellite,
    link::{HEARTBEAT, Link, every, fault},
    protocol::Event,
    reply::ReplySender,
};
use crate::{
    error::Result,
    room::{Input, ListenerHandle},
    turn::RemoteRoom,
};
use session::Session;

const RETRY: Duration = Duration::from_secs(2);
const TICK: Duration = Duration::from_millis(100);
/// A satellite need not say when it has played a sound, and takes a moment to start its player.
const PLAYER_LAG: Duration = Duration::from_millis(400);

type MakeListener = Arc<dyn Fn() -> Result<ListenerHandle> + Send + Sync>;

impl Host {
    /// `make` may block.
    pub(crate) fn dial(
        &self,
        satellites: &[Satellite],
        make: impl Fn() -> Result<ListenerHandle> + Send + Sync + 'static,
    ) {
        let make: MakeListener = Arc::new(make);
        for satellite in satellites {
            let (host, satellite, make) = (self.clone(), satellite.clone(), make.clone());
            crate::tasks::keep("the link to a satellite", move || {
                host.clone().keep_connected(satellite.clone(), make.clone())
            });
        }
    }

    async fn keep_connected(self, satellite: Satellite, make: MakeListener) {
        let mut logged = None;
        loop {
            let Err(reason) = self.connect(&satellite, make.clone(), &mut logged).await;
            let address = satellite.address.0.to_string();
            self.services.events.report_room(&address, |room| {
                if room.name.is_empty() {
                    room.name = satellite.name.clone().map_or(address.clone(), |name| name.0);
                    room.area.clone_from(&satellite.area);
                }
                (room.is_satellite, room.offline) = (true, Some(reason.to_string()));
            });
            if logged.replace(reason.to_string()) != logged {
                tracing::warn!("no connection to the satellite at {}: {reason}; trying again", satellite.address.0);
            }
            sleep(RETRY).await;
        }
    }

    async fn connect(
        &self,
        settings: &Satellite,
        make: MakeListener,
        logged: &mut Option<String>,
    ) -> io::Result<Infallible> {
        let mut link = Link::over_tcp(settings.address.0.dial().await?);
        let identity = link.identify().await?;
        let name = settings.name.clone().map_or(identity.name, Ok).map_err(fault)?;
        let listener = tokio::task::spawn_blocking(move || make()).await?.map_err(io::Error::other)?;
        let input = listener.input.clone();
        // The room holds its listener's channel open, so it must be told when the satellite has gone.
        let _closing = CloseOnDrop(input.clone());
        let (room, mut sounds) = self.open(name, settings.area.clone().or(identity.area), listener)?;
        link.send(Event::RunSatellite).await?;
        tracing::info!("the satellite at {} is now the room {}", settings.address.0, room.name);
        *logged = None;
        let joined = RemoteRoom {
            name: room.name.clone(),
            area: room.area.clone(),
            is_satellite: true,
            ..RemoteRoom::default()
        };
        self.services.events.report_room(&settings.address.0.to_string(), |room| *room = joined);

        let (mut states, mut heartbeat, mut ticks) = (room.states(), every(HEARTBEAT), every(TICK));
        let (mut session, mut playing, mut played_at) = (Session::new(link, input), None, Instant::now());
        let mut reply = ReplySender::default();
        loop {
            tokio::select! {
                biased;
                changed = states.changed() => {
                    changed.map_err(|_| fault("its listener has stopped"))?;
                    session.enter(room.state()).await?;
                }
                Some((parts, done)) = sounds.recv(), if reply.is_over() => {
                    (playing, played_at) = (Some(done), Instant::now() + parts.first.lasts() + PLAYER_LAG);
                    reply.start(&mut session.link, parts).await?;
                }
                part = reply.next() => {
                    if let Some(part) = &part {
                        played_at = played_at.max(Instant::now() + PLAYER_LAG) + part.lasts();
                    }
                    reply.send(&mut session.link, part).await?;
                }
                () = sleep_until(played_at), if playing.is_some() && reply.is_over() => {
                    let _ = playing.take().map(|done| done.send(()));
                }
                // Older satellites ignore a `ping`, and all of them answer this.
                _ = heartbeat.tick() => session.link.send(Event::Describe).await?,
                event = session.link.next() => session.take(event?).await?,
                _ = ticks.tick(), if session.needs_ticks() => session.tick().await?,
            }
        }
    }
}

struct CloseOnDrop(mpsc::Sender<Input>);

impl Drop for CloseOnDrop {
    fn drop(&mut self) {
        let input = self.0.clone();
        tokio::spawn(async move { input.send(Input::Close).await.is_ok() });
    }
}
