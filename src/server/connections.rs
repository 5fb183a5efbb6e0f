//! Accepts connections, with a bound on their number and a deadline on each wait for a client.
//! A client that is slow, or has no token, must never keep another out.

use std::{
    io,
    net::SocketAddr,
    pin::Pin,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    task::{Context, Poll, ready},
    time::Duration,
};

use axum::{Router, extract::ConnectInfo};
use hyper::{
    server::conn::http1,
    service::{Service, service_fn},
};
use hyper_util::{
    rt::{TokioIo, TokioTimer},
    service::TowerToHyperService,
};
use tokio::{
    io::{AsyncRead, AsyncWrite, ReadBuf},
    net::{TcpListener, TcpStream},
    task::JoinHandle,
    time::{Sleep, sleep},
};

/// Well under the usual limit of 1,024 open files.
const MOST: usize = 256;
const MAX_HEADER_BYTES: usize = 32 * 1024;
/// Also how long an idle connection is kept.
const HEADER_WAIT: Duration = Duration::from_secs(10);
const WRITE_WAIT: Duration = Duration::from_secs(20);
const LINGER: Duration = Duration::from_secs(2);

/// Whether a connection has carried a request that was admitted.
#[derive(Clone, Default)]
pub(super) struct Standing(Arc<AtomicBool>);

impl Standing {
    pub(super) fn trust(&self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

pub(super) async fn accept(listener: Arc<TcpListener>, routes: Router) {
    let mut open: Vec<(Standing, JoinHandle<()>)> = Vec::new();
    loop {
        let Ok((stream, peer)) = listener.accept().await else {
            // Most likely there is no file descriptor to spare, and trying again at once would only spin.
            sleep(Duration::from_millis(100)).await;
            continue;
        };
        open.retain(|(_, task)| !task.is_finished());
        if open.len() >= MOST {
            // The oldest stranger makes way, or else the oldest of all. A turn outlives its connection.
            let stranger = open.iter().position(|(standing, _)| !standing.0.load(Ordering::Relaxed));
            open.remove(stranger.unwrap_or(0)).1.abort();
        }
        let standing = Standing::default();
        open.push((standing.clone(), tokio::spawn(converse(stream, peer, standing, routes.clone()))));
    }
}

async fn converse(stream: TcpStream, peer: SocketAddr, standing: Standing, routes: Router) {
    let _ = stream.set_nodelay(true);
    let routes = TowerToHyperService::new(routes);
    let service = service_fn(move |mut request: hyper::Request<hyper::body::Incoming>| {
        request.extensions_mut().insert(ConnectInfo(peer));
        request.extensions_mut().insert(standing.clone());
        routes.call(request)
    });
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(HEADER_WAIT).max_buf_size(MAX_HEADER_BYTES);
    let socket = TokioIo::new(Socket { stream, stalled: None, lingering: None });
    // A client that breaks off is no fault of ours.
    let _ = http.serve_connection(socket, service).with_upgrades().await;
}

/// A stream that gives up on a client that has stopped reading.
struct Socket<S> {
    stream: S,
    stalled: Option<Pin<Box<Sleep>>>,
    lingering: Option<Pin<Box<Sleep>>>,
}

impl<S: AsyncRead + Unpin> AsyncRead for Socket<S> {
    fn poll_read(mut self: Pin<&mut Self>, cx: &mut Context, buffer: &mut ReadBuf) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_read(cx, buffer)
    }
}

impl<S: AsyncRead + AsyncWrite + Unpin> AsyncWrite for Socket<S> {
    fn poll_write(mut self: Pin<&mut Self>, cx: &mut Context, bytes: &[u8]) -> Poll<io::Result<usize>> {
        if let Poll::Ready(written) = Pin::new(&mut self.stream).poll_write(cx, bytes) {
            self.stalled = None;
            return Poll::Ready(written);
        }
        ready!(self.stalled.get_or_insert_with(|| Box::pin(sleep(WRITE_WAIT))).as_mut().poll(cx));
        Poll::Ready(Err(io::ErrorKind::TimedOut.into()))
    }

    fn poll_flush(mut self: Pin<&mut Self>, cx: &mut Context) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_flush(cx)
    }

    /// Closing with a refused body unread would reset the connection, and the client would never see the reason.
    fn poll_shutdown(self: Pin<&mut Self>, cx: &mut Context) -> Poll<io::Result<()>> {
        let Self { stream, lingering, .. } = self.get_mut();
        if lingering.is_none() {
            ready!(Pin::new(&mut *stream).poll_shutdown(cx))?;
        }
        let lingering = lingering.get_or_insert_with(|| Box::pin(sleep(LINGER)));
        let mut unwanted = [0; 8192];
        while lingering.as_mut().poll(cx).is_pending() {
            let mut buffer = ReadBuf::new(&mut unwanted);
            if ready!(Pin::new(&mut *stream).poll_read(cx, &mut buffer)).is_err() || buffer.filled().is_empty() {
                break;
            }
        }
        Poll::Ready(Ok(()))
    }
}

#[cfg(test)]
mod tests {
    use tokio::io::{AsyncWriteExt, duplex};

    use super::*;

    #[tokio::test(start_paused = true)]
    async fn a_client_that_neither_reads_nor_closes_is_given_up_on() {
        let (stream, _client) = duplex(64);
        let mut socket = Socket { stream, stalled: None, lingering: None };
        let began = tokio::time::Instant::now();
        assert_eq!(socket.write_all(&[0; 65]).await.unwrap_err().kind(), io::ErrorKind::TimedOut);
        socket.shutdown().await.unwrap();
        assert_eq!(began.elapsed().as_secs(), (WRITE_WAIT + LINGER).as_secs());
    }
}
