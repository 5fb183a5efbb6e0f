//! The bridge's end of a node: it joins a room's channels to the listener and the speaker over there.
//! It must never wait for the room, which may be waiting for it.

use std::{convert::Infallible, io};

use tokio::sync::broadcast::error::RecvError;

use super::{
    events::{self, UtteranceAssembler},
    remote_apps,
};
use crate::{
    room::{Input, ListenerHandle, ListenerPorts},
    turn,
    wyoming::{
        Host,
        link::{HEARTBEAT, Link, every, fault},
        protocol::{Event, Reply},
        reply::ReplySender,
    },
};

pub(super) async fn serve(host: &Host, mut link: Link, peer: &str) {
    let mut title = format!("a node at {peer}");
    let Err(reason) = relay(host, &mut link, &mut title).await;
    tracing::warn!("dropped {title}: {reason}");
    let _ = link.send(Event::Error { text: Some(reason.to_string()) }).await;
}

async fn relay(host: &Host, link: &mut Link, title: &mut String) -> io::Result<Infallible> {
    let identity = link.identify().await?;
    let (listener, ListenerPorts { mut inputs, sender, candidates, meter }) = ListenerHandle::remote();
    let mut news = host.services.events.subscribe();
    let (own, mut sounds) = host.open(identity.name.map_err(fault)?, identity.area, listener)?;
    tracing::info!("{title} is now the room {}", own.name);
    *title = format!("the node {}", own.name);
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
