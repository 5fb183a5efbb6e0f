//! A Wyoming speech-to-text service, such as wyoming-faster-whisper: one connection for each utterance.
//! It connects only to the places that it is given.

use std::io;
use std::net::SocketAddr;

use serde_json::json;
use tokio::io::{AsyncWriteExt, BufReader};
use tokio::net::TcpStream;

use super::CONNECT_DEADLINE;
use crate::transcribe::clip::SAMPLE_RATE;
use crate::wyoming::protocol::Frame;

/// A second of sound.
const CHUNK_BYTES: usize = 2 * SAMPLE_RATE;

pub(super) async fn transcribe(places: &[SocketAddr], pcm: &[u8], language: &str) -> io::Result<String> {
    let mut stream = tokio::time::timeout(CONNECT_DEADLINE, TcpStream::connect(places)).await??;
    stream.set_nodelay(true)?;
    stream.write_all(&request(pcm, language)).await?;
    let mut answers = BufReader::new(stream);
    // A service that streams sends pieces first, and the whole transcript after them.
    while let Some(frame) = Frame::read(&mut answers).await? {
        match (frame.kind.as_str(), frame.data["text"].as_str()) {
            ("transcript", Some(text)) => return Ok(text.into()),
            ("error", text) => {
                let text: String = text.unwrap_or_default().chars().take(200).collect();
                return Err(io::Error::other(format!("it reported the error {text:?}")));
            }
            _ => {}
        }
    }
    Err(io::Error::other("it hung up without a transcript"))
}

fn request(pcm: &[u8], language: &str) -> Vec<u8> {
    let audio = |kind| Frame::new(kind, json!({"rate": SAMPLE_RATE, "width": 2, "channels": 1}));
    let start = [Frame::new("transcribe", json!({"language": language})), audio("audio-start")];
    let chunks = pcm.chunks(CHUNK_BYTES).map(|chunk| Frame { payload: chunk.into(), ..audio("audio-chunk") });
    let frames = start.into_iter().chain(chunks).chain([Frame::new("audio-stop", json!({}))]);
    frames.flat_map(|frame| frame.to_bytes()).collect()
}
