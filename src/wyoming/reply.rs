//! Sends a reply to a node or a satellite, part by part as it is made. Every `audio-start` gets its `audio-stop`.

use std::io;

use tokio::sync::mpsc;

use super::{link::Link, pcm, protocol::Event};
use crate::device::audio::{Parts, Sound};

/// The parts that are still to come.
#[derive(Default)]
pub(super) struct ReplySender(Option<mpsc::Receiver<Sound>>);

impl ReplySender {
    /// The one before must be over.
    pub(super) async fn start(&mut self, link: &mut Link, Parts { first, rest }: Parts) -> io::Result<()> {
        self.0 = Some(rest);
        link.send(pcm::start(first.rate)).await?;
        self.send(link, Some(first)).await
    }

    pub(super) fn is_over(&self) -> bool {
        self.0.is_none()
    }

    /// `None` is the end of a reply. Between replies it never returns.
    pub(super) async fn next(&mut self) -> Option<Sound> {
        match &mut self.0 {
            Some(rest) => rest.recv().await,
            None => std::future::pending().await,
        }
    }

    pub(super) async fn send(&mut self, link: &mut Link, part: Option<Sound>) -> io::Result<()> {
        for chunk in part.iter().flat_map(|part| pcm::chunks(&part.samples, part.rate)) {
            link.send(chunk).await?;
        }
        self.0.take_if(|rest| rest.is_closed() && rest.is_empty());
        link.send(if self.is_over() { Event::AudioStop { spoken: None } } else { Event::AudioPart }).await
    }
}
