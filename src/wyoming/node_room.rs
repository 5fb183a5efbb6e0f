//! The bridge's end of a node: it joins a room's channels to the listener and the speaker over there.
//! It must never wait for the room, which may be waiting for it.

use std::{convert::Infallible, io};

use serde_json::json;
use tokio::sync::broadcast::error::RecvError;

use super::{
    Host,
    dialect::{self, Gatherer},
    errands,
    link::{HEARTBEAT, Link, every, fault},
};
use crate::{
    room::{Drum, Ear, Input},
    turn::Event,
    wire::Frame,
};

pub(super) async fn serve(host: &Host, mut link: Link, peer: &str) {
    let mut title = format!("a node at {peer}");
    let Err(reason) = attend(host, &mut link, &mut title).await;
    tracing::warn!("dropped {title}: {reason}");
    let _ = link.send(Frame::new("error", json!({"text": reason.to_string()}))).await;
}

async fn attend(host: &Host, link: &mut Link, title: &mut String) -> io::Result<Infallible> {
    let identity = link.identify().await?;
    let (ear, Drum { mut inputs, tell, meter }) = Ear::remote();
    let mut news = host.house.events.subscribe();
    let (own, mut sounds) = host.open(identity.name.map_err(fault)?, identity.area, ear)?;
    tracing::info!("{title} is now the room {}", own.name);
    *title = format!("the node {}", own.name);
    link.signal("run-satellite").await?;

    let (mut gatherer, mut heartbeat, mut playing) = (Gatherer::default(), every(HEARTBEAT), None);
    let mut errands = errands::Sender::default();
    let state = |state| Frame::new("room-state", json!({"state": state}));
    loop {
        tokio::select! {
            // The node must be deaf before its reply arrives.
            biased;
            Some(input) = inputs.recv() => {
                if matches!(input, Input::Deafen | Input::Resume(..)) {
                    gatherer = Gatherer::default();
                }
                if let Some(frame) = dialect::from_input(&input) {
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
            Some(request) = errands.next() => link.send(request).await?,
            _ = heartbeat.tick() => {
                gatherer.check_time()?;
                // For the sounds that a node makes by itself.
                link.send(Frame::new("ping", json!({"gain": host.house.gain(&own, false)}))).await?;
            }
            frame = link.next() => {
                let frame = frame?;
                errands.take(&frame, &own, &host.house.assistant)?;
                if let Some(done) = playing.take_if(|_| frame.kind == "played") {
                    let _ = done.send(());
                } else if let Some(heard) = gatherer.take(&frame, &meter)? {
                    tell.try_send(heard).map_err(|_| fault("it sends far more events than a listener does"))?;
                }
            }
        }
    }
}
