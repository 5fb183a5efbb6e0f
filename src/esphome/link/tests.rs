//! A link against a client in the same process, on a paused clock.

use tokio::io::{DuplexStream, duplex};

use super::*;
use crate::esphome::{messages::AnnounceRequest, new_key};

type End = io::Result<Link<DuplexStream>>;

fn key() -> Key {
    new_key().unwrap().try_into().unwrap()
}

async fn dial(stream: DuplexStream, key: &Key) -> End {
    let mut frames = Frames { stream, unread: Vec::new() };
    let builder = Builder::new(PROTOCOL.parse().unwrap()).prologue(b"NoiseAPIInit\0\0").unwrap();
    let (mut handshake, mut message) = (builder.psk(0, key.bytes()).unwrap().build_initiator().unwrap(), [0; 128]);
    let length = handshake.write_message(&[], &mut message).unwrap();
    frames.send(&[]).await?;
    frames.send(&[&[ACCEPTED], &message[..length]].concat()).await?;
    assert_eq!(frames.next(128).await?, b"\x01hall\0id\0");
    let answer = frames.next(128).await?;
    if answer[0] == REJECTED {
        return Err(io::Error::other(String::from_utf8_lossy(&answer[1..])));
    }
    handshake.read_message(&answer[1..], &mut message).unwrap();
    let mut link = Link { frames, cipher: handshake.into_transport_mode().unwrap() };
    link.send(Packet::empty(HELLO_REQUEST)).await?;
    Ok(link)
}

/// The server's end, and the client's.
async fn connect(own: &Key, offered: &Key) -> (End, End) {
    let (near, far) = duplex(1 << 16);
    tokio::join!(Link::accept(near, own, "hall", "id"), dial(far, offered))
}

async fn connected() -> (Link<DuplexStream>, Link<DuplexStream>) {
    let key = key();
    let (server, client) = connect(&key, &key).await;
    (server.unwrap(), client.unwrap())
}

#[track_caller]
fn ends<T>(result: io::Result<T>, words: &str) {
    let reason = result.err().map(|reason| reason.to_string()).unwrap_or_default();
    assert!(reason.contains(words), "expected {words:?} in {reason:?}");
}

#[tokio::test(start_paused = true)]
async fn only_the_key_opens_a_link() {
    let (mut server, mut client) = connected().await;
    let request = AnnounceRequest { text: "Dinner".into(), ..Default::default() };
    client.send(request.clone()).await.unwrap();
    assert_eq!(server.next().await.unwrap().read::<AnnounceRequest>().unwrap(), request);

    let (server, client) = connect(&key(), &key()).await;
    ends(server, "wrong key");
    ends(client, "Handshake MAC failure");
}

#[tokio::test(start_paused = true)]
async fn a_bad_or_stalled_handshake_ends_it() {
    for (bytes, words) in [
        (&b"\0\0\x01"[..], "not encrypted"),
        (b"GET / HTTP/1.1\r\n\r\n", "not encrypted"),
        (b"\x01\xff\xff", "too large"),
        (b"\x01\0\0\x01\0\0", "wrong key"),
        (b"\x01\0\0\x01\0\x02\0a", "wrong key"),
        (b"\x01\0\0\x01\0\x31\0a", "never finished"),
        (b"", "never finished"),
    ] {
        let (near, mut far) = duplex(1 << 16);
        far.write_all(bytes).await.unwrap();
        ends(Link::accept(near, &key(), "hall", "id").await, words);
    }
}

#[tokio::test(start_paused = true)]
async fn a_bad_frame_ends_an_open_link() {
    let forged = [&b"\x01\0\x20"[..], &[7; 32]].concat();
    for (bytes, words) in [(&forged[..], "broken"), (b"\x01\0\0", "broken"), (b"\x01\x80\x01", "too large")] {
        let (mut server, mut client) = connected().await;
        client.frames.stream.write_all(bytes).await.unwrap();
        ends(server.next().await, words);
    }
    ends(Packet { number: AnnounceRequest::NUMBER, body: vec![0x0a, 0x7f] }.read::<AnnounceRequest>(), "malformed");
}

#[tokio::test(start_paused = true)]
async fn a_client_that_reads_nothing_ends_it() {
    let (mut server, _client) = connected().await;
    let large = Packet { number: 1, body: vec![0; 40_000] };
    server.send(large.clone()).await.unwrap();
    ends(server.send(large).await, "reads nothing");
}
