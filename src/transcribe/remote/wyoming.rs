//! A Wyoming speech-to-text service, such as wyoming-faster-whisper: one connection for each utterance.
//! It connects only to the places that it is given.

use std::io;
use std::net::SocketAddr;

use tokio::io::{AsyncWriteExt, BufReader};
use tokio::net::TcpStream;
use voice_bridge_whisper::SAMPLE_RATE;

use super::CONNECT_DEADLINE;
use crate::wyoming::protocol::{AudioFormat, Event};

/// A second of sound.
const CHUNK_BYTES: usize = 2 * SAMPLE_RATE;

pub(super) async fn transcribe(places: &[SocketAddr], pcm: &[u8], language: &str) -> io::Result<String> {
    let mut stream = tokio::time::timeout(CONNECT_DEADLINE, TcpStream::connect(places)).await??;
    stream.set_nodelay(true)?;
    stream.write_all(&request(pcm, language)).await?;
    let mut answers = BufReader::new(stream);
    // A service that streams sends pieces first, and the whole transcript after them.
    while let Some(event) = Event::read(&mut answers).await? {
        match event {
            Event::Transcript { text, .. } => return Ok(text),
            Event::Error { text } => {
                let text: String = text.unwrap_or_default().chars().take(200).collect();
                return Err(io::Error::other(format!("it reported the error {text:?}")));
            }
            _ => {}
        }
    }
    Err(io::Error::other("it hung up without a transcript"))
}

fn request(pcm: &[u8], language: &str) -> Vec<u8> {
    let format = AudioFormat::mono(SAMPLE_RATE as u32);
    let start = [Event::Transcribe { language: Some(language.into()), echo_ms: None }, Event::AudioStart(format)];
    let chunks = pcm.chunks(CHUNK_BYTES).map(|chunk| Event::AudioChunk { format, pcm: chunk.into() });
    let events = start.into_iter().chain(chunks).chain([Event::AudioStop { spoken: None }]);
    events.flat_map(|event| event.to_bytes()).collect()
}
