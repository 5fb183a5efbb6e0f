//! An engine on another machine of the LAN, for a device too weak to run Whisper well.
//! Its failure is never a turn's: the caller then uses the local engine.

mod address;
mod webservice;
mod wyoming;

use std::time::Duration;

use parking_lot::Mutex;
use tokio::time::{Instant, timeout};
use voice_bridge_whisper::{Clip, spoken};

pub(super) use address::Address;
use address::Protocol;
pub(crate) use address::only_local;

use crate::decide::Transcript;

/// Leaves the local engine time to stand in.
const DEADLINE: Duration = Duration::from_secs(8);
const CONNECT_DEADLINE: Duration = Duration::from_secs(1);
/// How long an engine that failed is left alone, so that not every command waits for it.
const REST: Duration = Duration::from_secs(30);
const LONGEST_TEXT_BYTES: usize = 4096;

pub(super) struct Remote {
    address: Address,
    language: String,
    failed_at: Mutex<Option<Instant>>,
}

/// The engine gave no answer, and the log says why.
pub(super) struct Unavailable;

impl Remote {
    pub(super) fn new(address: Address, language: &str) -> Self {
        // Whisper knows languages, not their regions.
        let language = language.trim().split(['-', '_']).next().unwrap_or_default().to_lowercase();
        Self { address, language, failed_at: Mutex::default() }
    }

    pub(super) async fn transcribe(&self, samples: &[f32]) -> Result<Option<Transcript>, Unavailable> {
        let failed_at = || self.failed_at.lock();
        if failed_at().is_some_and(|at| at.elapsed() < REST) {
            return Err(Unavailable);
        }
        // Whisper makes up words for silence.
        let sound = pcm(&Clip::cut(samples.to_vec()));
        if sound.is_empty() {
            return Ok(None);
        }
        let late = |_| Err(format!("it did not answer within {} seconds", DEADLINE.as_secs()));
        match timeout(DEADLINE, self.ask(&sound)).await.unwrap_or_else(late) {
            Ok(words) => Ok(spoken(&[words]).map(Transcript::from)),
            Err(cause) => {
                tracing::warn!("cannot use Whisper at {}: {cause}; using the local model instead", self.address);
                *failed_at() = Some(Instant::now());
                Err(Unavailable)
            }
        }
    }

    async fn ask(&self, sound: &[u8]) -> Result<String, String> {
        let places = self.address.resolve().await?;
        let words = match self.address.protocol {
            Protocol::Webservice => webservice::transcribe(&self.address.url, &places, sound, &self.language).await?,
            Protocol::Wyoming => {
                wyoming::transcribe(&places, sound, &self.language).await.map_err(|e| e.to_string())?
            }
        };
        if words.len() > LONGEST_TEXT_BYTES {
            return Err("its transcript is too long".into());
        }
        Ok(words.replace(char::is_control, " "))
    }
}

/// 16-bit little-endian.
fn pcm(clips: &[Clip]) -> Vec<u8> {
    let samples = clips.iter().flat_map(|clip| &clip.samples);
    samples.flat_map(|sample| ((sample * f32::from(i16::MAX)) as i16).to_le_bytes()).collect()
}
