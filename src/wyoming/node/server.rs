//! The bridge's end of a node: it joins a room's channels to the listener and the speaker over there.
//! It must never wait for the room, which may be waiting for it.

use std::{convert::Infallible, io};

use tokio::sync::broadcast::error::RecvError;

use super::{
    events::{self, UtteranceAssembler},
    remote_apps,
};
use crate::{
    error::Error,
    room::{self, Input, ListenerHandle, ListenerPorts},
    turn::{self, RemoteRoom},
    wyoming::{
        Host,
        link::{HEARTBEAT, Link, every, fault, quoted},
        protocol::{Event, Reply},
        reply::ReplySender,
    },
};

const MOST_FAULTS: usize = 8;

pub(super) async fn serve(host: &Host, mut link: Link, peer: &str) {
    let (mut title, mut joined_as) = (format!("a node at {peer}"), None);
    let Err(reason) = relay(host, &mut link, &mut title, &mut joined_as).await;
    tracing::warn!("dropped {title}: {reason}");
    if let Some(id) = joined_as {
        host.services.events.report_room(&id, |room| room.offline = Some(reason.to_string()));
    }
    let _ = link.send(Event::Error { text: Some(reason.to_string()) }).await;
}

async fn relay(
    host: &Host,
    link: &mut Link,
    title: &mut String,
    joined_as: &mut Option<String>,
) -> io::Result<Infallible> {
    let identity = link.identify().await?;
    let (listener, ListenerPorts { mut inputs, sender, candidates, meter }) = ListenerHandle::remote();
    let mut news = host.services.events.subscribe();
    let (own, mut sounds) = host.open(identity.name.map_err(fault)?, identity.area, listener)?;
    tracing::info!("{title} is now the room {}", own.name);
    *title = format!("the node {}", own.name);
    let id = joined_as.insert(room::key(&own.name));
    let joined = RemoteRoom { name: own.name.clone(), area: own.area.clone(), ..RemoteRoom::default() };
    host.services.events.report_room(id, |room| *room = joined);
    link.send(Event::RunSatellite).await?;
    if host.services.transcriber.can_spot() {
        link.send(Event::CheckWakes).await?;
    }

    let (mut assembler, mut heartbeat, mut playing) = (UtteranceAssembler::default(), every(HEARTBEAT), None);
    let (mut remote_apps, mut reply) = (remote_apps::Requester::default(), ReplySender::default());
    let mut wanted_wake = own.wake.wanted.subscribe();
    let state = |state| Event::RoomState { state: Some(state) };
    loop {
        tokio::select! {
            // The node must be deaf before its reply arrives.
            biased;
            Some(input) = inputs.recv() => {
                if matches!(input, Input::Deafen | Input::Resume(..)) {
                    assembler = UtteranceAssembler::default();
                }
                if let Some(event) = events::from_input(&input) {
                    link.send(event).await?;
                }
            }
            event = news.recv() => match event {
                Ok((_, turn::Event::Room { room, state: entered })) if room == own.name => link.send(state(entered)).await?,
                Ok((_, turn::Event::Answered { room, succeeded })) if room == own.name => {
                    let event = if succeeded { Event::Handled } else { Event::NotHandled };
                    link.send(event(Reply::default())).await?;
                }
                Err(RecvError::Lagged(_)) => link.send(state(own.state())).await?,
                _ => {}
            },
            Ok(()) = wanted_wake.changed() => {
                let wanted = wanted_wake.borrow_and_update().clone();
                if let Some(wake) = wanted {
                    link.send(Event::ChooseWake(wake)).await?;
                }
            }
            part = reply.next() => reply.send(link, part).await?,
            Some((parts, done)) = sounds.recv(), if reply.is_over() => {
                if !done.is_closed() {
                    reply.start(link, parts).await?;
                    playing = Some(done);
                }
            }
            Some(request) = remote_apps.next() => link.send(request).await?,
            _ = heartbeat.tick() => {
                assembler.check_time()?;
                let gain = host.services.gain(&own.name, &own.settings, false);
                link.send(Event::Ping { text: None, gain: Some(gain) }).await?;
            }
            event = link.next() => {
                let event = event?;
                remote_apps.take(&event, &own, &host.services.assistant)?;
                if let Some(done) = playing.take_if(|_| event == Event::Played) {
                    let _ = done.send(());
                } else if let Event::WakeSettings(wake) = event {
                    own.wake.report(wake);
                } else if let Event::Faults { faults } = &event {
                    let faults = faults.iter().take(MOST_FAULTS).map(|(what, help)| Error::new(quoted(what), quoted(help)));
                    host.services.events.report_room(id, |room| room.faults = faults.collect());
                } else if let Some(candidate) = events::to_candidate(&event)? {
                    if let Err(refused) = candidates.try_send(candidate) {
                        link.send(Event::WakeChecked { number: refused.into_inner().number, log_p: None }).await?;
                    }
                } else if let Some(heard) = assembler.take(&event, &meter)? {
                    sender.try_send(heard).map_err(|_| fault("it sends far more events than a listener does"))?;
                }
            }
        }
    }
}
