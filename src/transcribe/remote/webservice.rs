//! whisper-asr-webservice's `POST /asr`.
//! It connects only to the places that it is given: no proxy, no redirect, and no look-up of its own.

use std::net::SocketAddr;

use reqwest::{Client, header::CONTENT_TYPE, redirect::Policy};
use serde::Deserialize;
use url::Url;

use super::CONNECT_DEADLINE;
use crate::error::root_cause;
use voice_bridge_whisper::SAMPLE_RATE;

const MOST_ANSWER_BYTES: usize = 1 << 20;

#[derive(Deserialize)]
struct Answer {
    text: String,
}

pub(super) async fn transcribe(url: &Url, places: &[SocketAddr], pcm: &[u8], language: &str) -> Result<String, String> {
    let cause = |error: reqwest::Error| root_cause(&error.without_url());
    let client = Client::builder()
        .no_proxy()
        .redirect(Policy::none())
        .resolve_to_addrs(url.host_str().unwrap_or_default(), places)
        .connect_timeout(CONNECT_DEADLINE)
        // Plain HTTP needs no roots, and reading the system's would slow every command.
        .tls_certs_only([])
        .build()
        .map_err(cause)?;
    let (content_type, form) = form(pcm);
    let request = client.post(endpoint(url, language)).header(CONTENT_TYPE, content_type).body(form);
    let mut response = request.send().await.map_err(cause)?;
    if !response.status().is_success() {
        return Err(format!("it answered {}", response.status()));
    }
    let mut body = Vec::new();
    while let Some(chunk) = response.chunk().await.map_err(cause)? {
        body.extend(chunk);
        if body.len() > MOST_ANSWER_BYTES {
            return Err("its answer is too long".into());
        }
    }
    let answer = serde_json::from_slice::<Answer>(&body);
    answer.map(|answer| answer.text).map_err(|_| "its answer is not whisper-asr-webservice's".into())
}

/// People give the address with and without `/asr`.
fn endpoint(url: &Url, language: &str) -> Url {
    let mut endpoint = url.clone();
    endpoint.set_path(&format!("{}/asr", url.path().trim_end_matches('/').trim_end_matches("/asr")));
    endpoint.query_pairs_mut().extend_pairs([("task", "transcribe"), ("language", language), ("output", "json")]);
    endpoint
}

fn form(pcm: &[u8]) -> (String, Vec<u8>) {
    let boundary = format!("{:032x}", fastrand::u128(..));
    let head = format!(
        "--{boundary}\r\nContent-Disposition: form-data; name=\"audio_file\"; filename=\"command.wav\"\r\n\
         Content-Type: audio/wav\r\n\r\n"
    );
    let body = [head.as_bytes(), &wav(pcm), format!("\r\n--{boundary}--\r\n").as_bytes()].concat();
    (format!("multipart/form-data; boundary={boundary}"), body)
}

fn wav(pcm: &[u8]) -> Vec<u8> {
    const PCM_IN_ONE_CHANNEL: u32 = 0x0001_0001;
    const TWO_BYTES_OF_16_BITS: u32 = 0x0010_0002;
    let (length, rate) = (pcm.len() as u32, SAMPLE_RATE as u32);
    let format = [16, PCM_IN_ONE_CHANNEL, rate, 2 * rate, TWO_BYTES_OF_16_BITS].map(u32::to_le_bytes).concat();
    [b"RIFF", &(36 + length).to_le_bytes()[..], b"WAVEfmt ", &format, b"data", &length.to_le_bytes(), pcm].concat()
}
