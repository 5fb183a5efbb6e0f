//! Reads a request's body, within a size and a deadline. What it does not know, it refuses rather than ignores.

use std::time::Duration;

use axum::{
    body::{Body, HttpBody},
    extract::{FromRequest, Request},
    http::{HeaderMap, StatusCode, header},
};
use futures_util::StreamExt;
use serde::de::DeserializeOwned;
use tokio::sync::{Semaphore, SemaphorePermit};

use super::problem::{Answer, Problem, SEE_DESCRIPTION};

const MAX_JSON_BYTES: usize = 64_000;
const JSON_WAIT: Duration = Duration::from_secs(10);
/// Thirty seconds of 16-bit stereo at 48 kHz.
const MAX_AUDIO_BYTES: usize = 6_000_000;
const AUDIO_WAIT: Duration = Duration::from_secs(30);

/// The bytes that all recordings together may hold. They are counted as they come, so a slow upload takes few.
static AUDIO_BYTES: Semaphore = Semaphore::const_new(5 * MAX_AUDIO_BYTES);

/// A JSON object.
pub(super) struct Object<T>(pub(super) T);

/// An audio file, still encoded.
pub(super) struct Upload {
    pub(super) bytes: Vec<u8>,
    _shares: Vec<SemaphorePermit<'static>>,
}

impl<S: Sync, T: DeserializeOwned> FromRequest<S> for Object<T> {
    type Rejection = Problem;

    async fn from_request(request: Request, _: &S) -> Answer<Self> {
        if media_type(request.headers()) != "application/json" {
            let help =
                "send `Content-Type: application/json`, or for a turn's recording an audio type such as audio/wav";
            return Err(Problem::new(StatusCode::UNSUPPORTED_MEDIA_TYPE, "the body's type is not known here", help));
        }
        parse(&read(request.into_body(), MAX_JSON_BYTES, JSON_WAIT, |_| Ok(())).await?).map(Self)
    }
}

impl Upload {
    pub(super) fn is_in(request: &Request) -> bool {
        let kind = media_type(request.headers());
        // A browser gives every .webm file the type of a video.
        kind.starts_with("audio/")
            || matches!(kind.as_str(), "application/octet-stream" | "application/ogg" | "video/webm")
    }

    pub(super) async fn read(request: Request) -> Answer<Self> {
        let mut shares: Vec<SemaphorePermit> = Vec::new();
        let reserve = |bytes| {
            let more = AUDIO_BYTES.try_acquire_many(bytes as u32);
            let more = more.map_err(|_| Problem::busy("too many recordings are being sent"))?;
            match shares.first_mut() {
                Some(share) => share.merge(more),
                None => shares.push(more),
            }
            Ok(())
        };
        Ok(Self { bytes: read(request.into_body(), MAX_AUDIO_BYTES, AUDIO_WAIT, reserve).await?, _shares: shares })
    }

    /// Its share is given back once `decode` is done with the bytes.
    pub(super) fn decode<T>(self, decode: impl FnOnce(Vec<u8>) -> T) -> T {
        decode(self.bytes)
    }
}

/// Refuses a field that is too long.
pub(super) fn within(field: &str, text: &str, most: usize) -> Answer<()> {
    match text.chars().nth(most) {
        Some(_) => Err(Problem::bad(format!("`{field}` is longer than {most} characters"), "shorten it")),
        None => Ok(()),
    }
}

/// Refuses a field that is too long, or blank.
pub(super) fn words(field: &str, text: &str, most: usize) -> Answer<()> {
    if text.chars().all(|c| c.is_whitespace() || c.is_control()) {
        return Err(Problem::bad(format!("`{field}` is empty"), "put some words in it"));
    }
    within(field, text, most)
}

pub(super) fn media_type(headers: &HeaderMap) -> String {
    let value = headers.get(header::CONTENT_TYPE).and_then(|value| value.to_str().ok()).unwrap_or_default();
    value.split(';').next().unwrap_or_default().trim().to_ascii_lowercase()
}

pub(super) async fn read(
    body: Body,
    most: usize,
    wait: Duration,
    mut reserve: impl FnMut(usize) -> Answer<()>,
) -> Answer<Vec<u8>> {
    let too_large =
        || Problem::new(StatusCode::PAYLOAD_TOO_LARGE, format!("the body is larger than {most} bytes"), "send less");
    if body.size_hint().lower() > most as u64 {
        return Err(too_large());
    }
    let gather = async {
        let (mut bytes, mut pieces) = (Vec::new(), body.into_data_stream());
        while let Some(piece) = pieces.next().await {
            let piece = piece.map_err(|_| Problem::bad("the body was cut off", "send it again"))?;
            if bytes.len() + piece.len() > most {
                return Err(too_large());
            }
            reserve(piece.len())?;
            bytes.extend_from_slice(&piece);
        }
        Ok(bytes)
    };
    tokio::time::timeout(wait, gather).await.map_err(|_| {
        let what = format!("the body did not arrive within {} seconds", wait.as_secs());
        Problem::new(StatusCode::REQUEST_TIMEOUT, what, "send it again")
    })?
}

fn parse<T: DeserializeOwned>(bytes: &[u8]) -> Answer<T> {
    let (text, _, false) = encoding_rs::UTF_8.decode(bytes) else {
        return Err(Problem::bad("the body is not UTF-8 text", SEE_DESCRIPTION));
    };
    // serde would take an array for a struct's fields in order.
    if !text.trim_ascii_start().starts_with('{') {
        return Err(Problem::bad("the body is not a JSON object", SEE_DESCRIPTION));
    }
    let refuse = |cause: String| Problem::bad(format!("the JSON is not valid: {cause}"), SEE_DESCRIPTION);
    let mut json = serde_json::Deserializer::from_str(&text);
    let value = serde_path_to_error::deserialize(&mut json).map_err(|cause| refuse(cause.to_string()))?;
    json.end().map(|()| value).map_err(|cause| refuse(cause.to_string()))
}

#[cfg(test)]
mod tests {
    use futures_util::stream;

    use super::*;

    #[tokio::test(start_paused = true)]
    async fn a_body_of_unknown_length_is_bounded_in_size_and_time() {
        let status = async |body| read(body, 100, JSON_WAIT, |_| Ok(())).await.unwrap_err().0.as_u16();
        assert_eq!(status(Body::from_stream(stream::repeat(Ok::<_, std::fmt::Error>("0123456789")))).await, 413);
        assert_eq!(status(Body::from_stream(stream::pending::<Result<&str, std::fmt::Error>>())).await, 408);
    }
}
