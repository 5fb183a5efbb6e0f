//! A connection that carries Wyoming events: a TCP stream, or a WebSocket with one event in each message.
//! It must never wait for a silent peer without a deadline.

use std::{io, pin::Pin, time::Duration};

use futures_util::{
    Sink, SinkExt, Stream, StreamExt, sink,
    stream::{self, BoxStream},
};
use tokio::{
    io::{AsyncWriteExt, BufReader},
    net::TcpStream,
    time::{Instant, Interval, MissedTickBehavior, timeout, timeout_at},
};

use super::protocol::{Event, Info};
use crate::{error::root_cause, room::Name};

pub(super) const MOST_MESSAGE_BYTES: usize = 256 << 10;
pub(super) const READ_BUFFER_BYTES: usize = 8 << 10;
/// The bridge asks for a sign of life this often.
pub(super) const HEARTBEAT: Duration = Duration::from_secs(3);
const SILENCE: Duration = Duration::from_secs(10);
/// Less than a node's microphone can wait before it loses sound.
const SEND_WAIT: Duration = Duration::from_secs(5);
const MOST_QUOTED_CHARS: usize = 200;

pub(super) struct Link {
    events: BoxStream<'static, io::Result<Event>>,
    sink: Pin<Box<dyn Sink<Vec<u8>, Error = io::Error> + Send>>,
    last_heard: Instant,
}

/// What a node or a satellite says of itself.
pub(super) struct Identity {
    pub(super) name: Result<Name, &'static str>,
    pub(super) area: Option<String>,
}

impl Link {
    pub(super) fn over_tcp(stream: TcpStream) -> Self {
        let (reader, writer) = stream.into_split();
        let events = stream::try_unfold(BufReader::new(reader), async |mut reader| {
            Event::read(&mut reader).await.map(|event| event.map(|event| (event, reader)))
        });
        let sink =
            sink::unfold(writer, async |mut writer, bytes: Vec<u8>| writer.write_all(&bytes).await.map(|()| writer));
        Self { events: events.boxed(), sink: Box::pin(sink), last_heard: Instant::now() }
    }

    /// `content` gives a message's bytes, unless it is the WebSocket's own.
    pub(super) fn over_websocket<M, E, B>(
        socket: impl Stream<Item = Result<M, E>> + Sink<M, Error = E> + Send + 'static,
        content: fn(M) -> Option<B>,
    ) -> Self
    where
        M: From<Vec<u8>> + Send + 'static,
        E: std::error::Error + Send + 'static,
        B: AsRef<[u8]> + 'static,
    {
        let (sink, messages) = socket.split();
        let failed = |cause: E| io::Error::other(root_cause(&cause));
        let events = messages.filter_map(move |message| {
            let bytes = message.map_err(failed).map(content).transpose();
            std::future::ready(bytes.map(|bytes| Event::from_bytes(bytes?.as_ref())))
        });
        let sink = sink.sink_map_err(failed).with(|bytes: Vec<u8>| std::future::ready(Ok(M::from(bytes))));
        Self { events: events.boxed(), sink: Box::pin(sink), last_heard: Instant::now() }
    }

    /// Nothing is lost if this is dropped while it waits.
    pub(super) async fn next(&mut self) -> io::Result<Event> {
        let event = timeout_at(self.last_heard + SILENCE, self.events.next()).await;
        let event = event.map_err(|_| fault(format!("it sent nothing for {} seconds", SILENCE.as_secs())))?;
        self.last_heard = Instant::now();
        event.unwrap_or_else(|| Err(fault("it hung up")))
    }

    pub(super) async fn send(&mut self, event: Event) -> io::Result<()> {
        timeout(SEND_WAIT, self.sink.send(event.to_bytes())).await.map_err(|_| fault("it stopped reading"))?
    }

    pub(super) async fn identify(&mut self) -> io::Result<Identity> {
        self.send(Event::Describe).await?;
        let Event::Info(Info { satellite: Some(satellite), .. }) = self.next().await? else {
            return Err(fault("it does not describe itself as a satellite"));
        };
        let area = satellite.area.as_deref().map(quoted).filter(|area| !area.trim().is_empty());
        Ok(Identity { name: satellite.name.unwrap_or_default().try_into(), area })
    }
}

pub(super) fn every(period: Duration) -> Interval {
    let mut interval = tokio::time::interval(period);
    interval.set_missed_tick_behavior(MissedTickBehavior::Delay);
    interval
}

/// Why a connection ends.
pub(super) fn fault(reason: impl Into<String>) -> io::Error {
    io::Error::other(reason.into())
}

/// A peer's words, fit for one line of a log.
pub(super) fn quoted(text: &str) -> String {
    text.chars().filter(|c| !c.is_control()).take(MOST_QUOTED_CHARS).collect()
}
