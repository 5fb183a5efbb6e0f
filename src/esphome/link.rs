//! One encrypted connection: its frames, the Noise handshake, and the packets inside.
//! Until a client has shown that it has the key, it learns only the device's name and id.

use std::{io, time::Duration};

use snow::{Builder, TransportState};
use tokio::{
    io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt},
    time::timeout,
};

use super::{
    messages::{HELLO_REQUEST, Packet},
    settings::Key,
};

pub(super) const PROTOCOL: &str = "Noise_NNpsk0_25519_ChaChaPoly_SHA256";
const PROLOGUE: &[u8] = b"NoiseAPIInit";
/// The first byte of each frame, and the way of encrypting that the server chooses.
const NOISE: u8 = 1;
/// The first byte of a handshake's frame.
const ACCEPTED: u8 = 0;
const REJECTED: u8 = 1;
/// The client goes by these very words to ask its user for another key.
const WRONG_KEY: &[u8] = b"Handshake MAC failure";
const TAG_BYTES: usize = 16;

const MOST_HANDSHAKE_BYTES: usize = 128;
const MOST_FRAME_BYTES: usize = 32 << 10;
const HANDSHAKE_WAIT: Duration = Duration::from_secs(10);
const SEND_WAIT: Duration = Duration::from_secs(10);

pub(super) struct Link<S> {
    frames: Frames<S>,
    cipher: TransportState,
}

struct Frames<S> {
    stream: S,
    unread: Vec<u8>,
}

impl<S: AsyncRead + AsyncWrite + Unpin> Link<S> {
    /// Reads up to the client's hello, which proves that the handshake was no replay.
    pub(super) async fn accept(stream: S, key: &Key, name: &str, mac_address: &str) -> io::Result<Self> {
        let accepting = async {
            let mut link = Self::shake_hands(Frames { stream, unread: Vec::new() }, key, name, mac_address).await?;
            match link.next().await?.number {
                HELLO_REQUEST => Ok(link),
                _ => Err(io::Error::other("it did not begin with a hello")),
            }
        };
        timeout(HANDSHAKE_WAIT, accepting).await.map_err(|_| io::Error::other("it never finished its handshake"))?
    }

    async fn shake_hands(mut frames: Frames<S>, key: &Key, name: &str, mac_address: &str) -> io::Result<Self> {
        let hello = match frames.next(MOST_HANDSHAKE_BYTES).await {
            // A frame of ours tells a client without a key that it needs one.
            Err(fault) if fault.kind() == io::ErrorKind::InvalidData => {
                frames.send(&[REJECTED]).await?;
                return Err(fault);
            }
            hello => hello?,
        };
        frames.send(&[&[NOISE], name.as_bytes(), b"\0", mac_address.as_bytes(), b"\0"].concat()).await?;

        let prologue = [PROLOGUE, &(hello.len() as u16).to_be_bytes(), &hello].concat();
        let build = || Builder::new(PROTOCOL.parse()?).prologue(&prologue)?.psk(0, key.bytes())?.build_responder();
        let (mut handshake, mut message) = (build().map_err(broken)?, [0; MOST_HANDSHAKE_BYTES]);
        let offer = frames.next(MOST_HANDSHAKE_BYTES).await?;
        if offer.strip_prefix(&[ACCEPTED]).is_none_or(|offer| handshake.read_message(offer, &mut message).is_err()) {
            frames.send(&[&[REJECTED], WRONG_KEY].concat()).await?;
            return Err(io::Error::other("it has the wrong key; give it this bridge's esphome.key"));
        }
        let length = handshake.write_message(&[], &mut message).map_err(broken)?;
        frames.send(&[&[ACCEPTED], &message[..length]].concat()).await?;
        Ok(Self { frames, cipher: handshake.into_transport_mode().map_err(broken)? })
    }

    /// It loses nothing if it is dropped. The caller sets the deadline.
    pub(super) async fn next(&mut self) -> io::Result<Packet> {
        let frame = self.frames.next(MOST_FRAME_BYTES).await?;
        let mut plain = vec![0; frame.len()];
        let length = self.cipher.read_message(&frame, &mut plain).map_err(broken)?;
        match &plain[..length] {
            [high, low, _, _, body @ ..] => Ok(Packet { number: u16::from_be_bytes([*high, *low]), body: body.into() }),
            _ => Err(io::Error::other("its message has no header")),
        }
    }

    pub(super) async fn send(&mut self, packet: impl Into<Packet>) -> io::Result<()> {
        let Packet { number, body } = packet.into();
        let length = u16::try_from(body.len()).map_err(io::Error::other)?;
        let plain = [&number.to_be_bytes()[..], &length.to_be_bytes(), &body].concat();
        let mut frame = vec![0; plain.len() + TAG_BYTES];
        self.cipher.write_message(&plain, &mut frame).map_err(broken)?;
        self.frames.send(&frame).await
    }
}

impl<S: AsyncRead + AsyncWrite + Unpin> Frames<S> {
    async fn next(&mut self, most_bytes: usize) -> io::Result<Vec<u8>> {
        loop {
            match self.unread[..] {
                [NOISE, high, low, ..] => {
                    let length = usize::from(u16::from_be_bytes([high, low]));
                    if length > most_bytes {
                        return Err(io::Error::other(format!("its frame of {length} bytes is too large")));
                    }
                    if self.unread.len() >= 3 + length {
                        return Ok(self.unread.drain(..3 + length).skip(3).collect());
                    }
                }
                [] | [NOISE, ..] => {}
                _ => return Err(io::Error::new(io::ErrorKind::InvalidData, "what it sends is not encrypted")),
            }
            self.unread.reserve(MOST_HANDSHAKE_BYTES);
            if self.stream.read_buf(&mut self.unread).await? == 0 {
                return Err(io::ErrorKind::UnexpectedEof.into());
            }
        }
    }

    async fn send(&mut self, frame: &[u8]) -> io::Result<()> {
        let length = u16::try_from(frame.len()).map_err(io::Error::other)?;
        let bytes = [&[NOISE][..], &length.to_be_bytes(), frame].concat();
        timeout(SEND_WAIT, self.stream.write_all(&bytes)).await.map_err(|_| io::Error::other("it reads nothing"))?
    }
}

fn broken(cause: snow::Error) -> io::Error {
    io::Error::other(format!("its encryption is broken: {cause}"))
}

#[cfg(test)]
mod tests;
