//! The bridge's end of a node: it joins a room's channels to the listener and the speaker over there.
//! It must never wait for the room, which may be waiting for it.

use std::{convert::Infallible, io};

use serde_json::json;
use tokio::sync::broadcast::error::RecvError;

use super::{
    Host,
    link::{HEARTBEAT, Link, every, fault},
    node_events::{self, UtteranceAssembler},
    remote_apps,
};
use crate::{
    room::{Input, ListenerHandle, ListenerPorts},
    turn::Event,
    wyoming::protocol::Frame,
};

pub(super) async fn serve(host: &Host, mut link: Link, peer: &str) {
    let mut title = format!("a node at {peer}");
    let Err(reason) = attend(host, &mut link, &mut title).await;
    tracing::warn!("dropped {title}: {reason}");
    let _ = link.send(Frame::new("error", json!({"text": reason.to_string()}))).await;
}

async fn attend(host: &Host, link: &mut Link, title: &mut String) -> io::Result<Infallible> {
    let identity = link.identify().await?;
    let (listener, ListenerPorts { mut inputs, sender, meter }) = ListenerHandle::remote();
    let mut news = host.services.events.subscribe();
    let (own, mut sounds) = host.open(identity.name.map_err(fault)?, identity.area, listener)?;
    tracing::info!("{title} is now the room {}", own.name);
    *title = format!("the node {}", own.name);
    link.signal("run-satellite").await?;

    let (mut assembler, mut heartbeat, mut playing) = (UtteranceAssembler::default(), every(HEARTBEAT), None);
    let mut remote_apps = remote_apps::Sender::default();
    let state = |state| Frame::new("room-state", json!({"state": state}));
    loop {
        tokio::select! {
            // The node must be deaf before its reply arrives.
            biased;
            Some(input) = inputs.recv() => {
                if matches!(input, Input::Deafen | Input::Resume(..)) {
                    assembler = UtteranceAssembler::default();
                }
                if let Some(frame) = node_events::from_input(&input) {
                    link.send(frame).await?;
                }
            }
            event = news.recv() => match event {
                Ok((_, Event::Room { room, state: entered })) if room == own.name => link.send(state(entered)).await?,
                Ok((_, Event::Answered { room, succeeded })) if room == own.name => {
                    link.send(Frame::new(if succeeded { "handled" } else { "not-handled" }, json!({}))).await?;
                }
                Err(RecvError::Lagged(_)) => link.send(state(own.state())).await?,
                _ => {}
            },
            Some((sound, done)) = sounds.recv() => {
                if !done.is_closed() {
                    link.play(&sound).await?;
                    playing = Some(done);
                }
            }
            Some(request) = remote_apps.next() => link.send(request).await?,
            _ = heartbeat.tick() => {
                assembler.check_time()?;
                // For the sounds that a node makes by itself.
                link.send(Frame::new("ping", json!({"gain": host.services.gain(&own, false)}))).await?;
            }
            frame = link.next() => {
                let frame = frame?;
                remote_apps.take(&frame, &own, &host.services.assistant)?;
                if let Some(done) = playing.take_if(|_| frame.kind == "played") {
                    let _ = done.send(());
                } else if let Some(heard) = assembler.take(&frame, &meter)? {
                    sender.try_send(heard).map_err(|_| fault("it sends far more events than a listener does"))?;
                }
            }
        }
    }
}
