//! A node without a microphone, which says what a test tells it to over the real protocol.

use std::{
    io::ErrorKind,
    net::TcpStream,
    sync::{
        Arc, Mutex,
        mpsc::{self, Sender, TryRecvError},
    },
    time::Duration,
};

use serde_json::{Value, json};
use tokio_tungstenite::tungstenite::{self, ClientRequestBuilder, WebSocket};

use super::TOKEN;
use crate::rig::{Bridge, audible, speech, wait_until};

pub fn event(kind: &str, data: Value, payload: &[u8]) -> Vec<u8> {
    [format!("{}\n", json!({"type": kind, "data": data, "payload_length": payload.len()})).as_bytes(), payload].concat()
}

pub fn chunk(pcm: &[u8]) -> Vec<u8> {
    event("audio-chunk", json!({"rate": 16_000, "width": 2, "channels": 1}), pcm)
}

pub fn hello(name: &str) -> Vec<u8> {
    event("info", json!({"satellite": {"name": name, "area": name}}), &[])
}

/// `None` if it is turned away.
pub fn dial(bridge: &Bridge, token: &str) -> Option<WebSocket<TcpStream>> {
    let url = bridge.url().replace("http", "ws") + "/api/v1/node";
    let request =
        ClientRequestBuilder::new(url.parse().unwrap()).with_header("Authorization", format!("Bearer {token}"));
    let stream = TcpStream::connect(bridge.url().replace("http://", "")).unwrap();
    tungstenite::client(request, stream).ok().map(|(socket, _)| socket)
}

/// It hangs up when it is dropped.
pub struct Scripted {
    outbox: Sender<Vec<u8>>,
    /// The type of each event that it has been sent.
    got: Arc<Mutex<Vec<String>>>,
}

impl Scripted {
    pub fn join(bridge: &Bridge, name: &str) -> Self {
        let mut socket = dial(bridge, TOKEN).unwrap();
        socket.get_ref().set_read_timeout(Some(Duration::from_millis(20))).unwrap();
        let (outbox, waiting) = mpsc::channel::<Vec<u8>>();
        let node = Self { outbox, got: Arc::default() };
        let got = node.got.clone();
        std::thread::spawn(move || {
            loop {
                let answer = match waiting.try_recv() {
                    Ok(bytes) => bytes,
                    Err(TryRecvError::Disconnected) => return,
                    Err(TryRecvError::Empty) => match socket.read() {
                        Ok(message) => {
                            let header = message.into_data().split(|&byte| byte == b'\n').next().unwrap().to_vec();
                            let kind = serde_json::from_slice::<Value>(&header).unwrap_or_default()["type"].take();
                            got.lock().unwrap().extend(kind.as_str().map(String::from));
                            match kind.as_str() {
                                Some("ping") => event("pong", json!({}), &[]),
                                Some("audio-stop") => event("played", json!({}), &[]),
                                _ => continue,
                            }
                        }
                        Err(tungstenite::Error::Io(error)) if error.kind() == ErrorKind::WouldBlock => continue,
                        Err(_) => return,
                    },
                };
                let _ = socket.send(answer.into());
            }
        });
        node.send(hello(name));
        wait_until("the node is let in or dropped", || node.count("run-satellite") + node.count("error") > 0);
        node
    }

    pub fn send(&self, bytes: Vec<u8>) {
        let _ = self.outbox.send(bytes);
    }

    pub fn wake(&self) {
        self.send(event("detection", json!({"score": 1, "decibels": -20}), &[]));
    }

    pub fn speak(&self, text: &str) {
        let samples = [vec![0; 4_000], audible(&speech(text)), vec![0; 4_000]].concat();
        let pcm: Vec<_> = samples.into_iter().flat_map(i16::to_le_bytes).collect();
        pcm.chunks(32_000).for_each(|pcm| self.send(chunk(pcm)));
    }

    pub fn finish(&self, text: &str) {
        self.speak(text);
        self.send(event("audio-stop", json!({"spoken": true}), &[]));
    }

    pub fn command(&self, text: &str) {
        speech(text);
        self.wake();
        self.finish(text);
    }

    pub fn count(&self, kind: &str) -> usize {
        self.got.lock().unwrap().iter().filter(|got| *got == kind).count()
    }

    #[track_caller]
    pub fn gets(&self, count: usize, kind: &str) {
        wait_until(&format!("the node has had {count} of {kind}"), || self.count(kind) >= count);
        assert_eq!(self.count(kind), count, "{kind}");
    }
}
