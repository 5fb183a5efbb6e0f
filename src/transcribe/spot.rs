//! Whether a second or two of sound holds a given phrase, such as a wake word. Nobody may have been speaking to the
//! bridge, so the sound goes to no other machine, and no words are made of it.

use std::io;

use tokio::time::Instant;
use voice_bridge_whisper::{Clip, Engine};

use super::{DEADLINE, Expected, Transcriber};
use crate::decide::Transcript;

impl Transcriber {
    /// With a remote engine, no model is kept loaded here.
    pub(crate) fn can_spot(&self) -> bool {
        self.remote.is_none()
    }

    /// The log-probability that one of the English `spellings` is said at or near the start, or `floor` if that is
    /// less. `None` if there is no telling.
    pub(crate) async fn spot(&self, samples: Vec<f32>, spellings: Vec<String>, floor: f32) -> Option<f32> {
        if !self.can_spot() {
            return None;
        }
        let heard = self.locally(samples, Expected::Phrase { spellings, floor }, Instant::now() + DEADLINE).await;
        Some(heard.ok()?.map_or(floor, |heard| heard.confidence))
    }
}

/// A transcript with no words, whose confidence is in the phrase. `None` for silence.
pub(super) fn hear(
    engine: &mut Engine,
    samples: Vec<f32>,
    spellings: &[String],
    floor: f32,
) -> io::Result<Option<Transcript>> {
    let [clip] = &Clip::cut(samples)[..] else { return Ok(None) };
    let confidence =
        voice_bridge_whisper::spot(&mut engine.encode_as_english(&clip.for_spotting())?, spellings, floor)?;
    Ok(Some(Transcript { confidence, ..Transcript::default() }))
}
