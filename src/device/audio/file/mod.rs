//! Reads WAV, FLAC, MP3, M4A, Ogg and WebM, which it tells apart by their content.
//! It must never pass off part of a file as the whole: half a command can mean something else.

mod codec;
#[cfg(test)]
mod tests;
mod track;

use std::{
    fs::File,
    io::Read,
    panic::{AssertUnwindSafe, catch_unwind},
    path::Path,
};

use super::{RATE, Sound};
use crate::error::{Error, Result};
use track::Track;

const MAX_BYTES: u64 = 25_000_000;
/// Silence compresses to almost nothing, so the size alone does not bound the memory.
const MAX_FILE_MINUTES: u64 = 60;
const MAX_REPLY_MINUTES: u64 = 5;
const MAX_COMMAND_SECONDS: usize = 30;

/// A recording as 16 kHz mono.
pub(crate) fn read_file(path: &Path) -> Result<Vec<f32>> {
    let unreadable = |cause| Error::file("read", path, &cause);
    let refuse = |flaw: Flaw| flaw.error(&path.display().to_string());
    let file = File::open(path).map_err(unreadable)?;
    if file.metadata().map_err(unreadable)?.len() > MAX_BYTES {
        return Err(refuse(Flaw::TooLarge));
    }
    // A pipe has no length to check beforehand.
    let mut bytes = Vec::new();
    file.take(MAX_BYTES + 1).read_to_end(&mut bytes).map_err(unreadable)?;
    Ok(read(bytes, Some(RATE), MAX_FILE_MINUTES).map_err(refuse)?.samples)
}

/// A spoken reply as mono, at its own rate.
pub(crate) fn decode(bytes: Vec<u8>) -> Result<Sound> {
    read(bytes, None, MAX_REPLY_MINUTES).map_err(|flaw| flaw.error("the spoken reply"))
}

/// An uploaded command as 16 kHz mono.
pub(crate) fn decode_command(bytes: Vec<u8>) -> Result<Vec<f32>> {
    match read(bytes, Some(RATE), 1) {
        Ok(sound) if sound.samples.len() <= MAX_COMMAND_SECONDS * RATE as usize => Ok(sound.samples),
        Ok(_) | Err(Flaw::TooLong { .. }) => Err(Error::new(
            format!("the recording is longer than {MAX_COMMAND_SECONDS} seconds"),
            "cut it to one command",
        )),
        Err(flaw) => Err(flaw.error("the recording")),
    }
}

#[derive(Debug, PartialEq)]
enum Flaw {
    Empty,
    TooLarge,
    TooLong { minutes: u64 },
    NotAudio,
    Codec,
    Rate(u32),
    CutOff,
}

impl Flaw {
    fn error(&self, name: &str) -> Error {
        const FORMATS: &str = "use WAV, FLAC, MP3, M4A, or Opus or Vorbis in Ogg or WebM";
        const SHORTEN: &str = "cut it down to the part that matters";
        let (what, help) = match self {
            Self::Empty => ("is empty".into(), "record it again"),
            Self::TooLarge => (format!("is larger than {} MB", MAX_BYTES / 1_000_000), SHORTEN),
            Self::TooLong { minutes } => (format!("is longer than {minutes} minutes"), SHORTEN),
            Self::NotAudio => ("is not audio in a known format".into(), FORMATS),
            Self::Codec => ("uses an unsupported codec, or Opus with over two channels".into(), FORMATS),
            Self::Rate(rate) => (format!("has a sample rate of {rate} Hz"), "convert it to 16,000 Hz"),
            Self::CutOff => ("is cut off or damaged".into(), "copy or record it again"),
        };
        Error::new(format!("{name} {what}"), help)
    }
}

fn read(mut bytes: Vec<u8>, rate: Option<u32>, minutes: u64) -> std::result::Result<Sound, Flaw> {
    if bytes.is_empty() {
        return Err(Flaw::Empty);
    }
    if bytes.len() as u64 > MAX_BYTES {
        return Err(Flaw::TooLarge);
    }
    settle_wav_lengths(&mut bytes);
    // The decoders assert on some values that a damaged file can hold.
    catch_unwind(AssertUnwindSafe(|| Track::open(bytes)?.read_to_end(rate, minutes))).unwrap_or(Err(Flaw::CutOff))
}

/// A WAV written to a pipe cannot know its length, and gives 0 or a number of 2 GB or more.
fn settle_wav_lengths(bytes: &mut [u8]) -> Option<()> {
    if !bytes.starts_with(b"RIFF") || bytes.get(8..12)? != b"WAVE" {
        return None;
    }
    let total = bytes.len();
    bytes[4..8].copy_from_slice(&(total as u32 - 8).to_le_bytes());
    let mut at = 12_usize;
    loop {
        let (tag, length) = bytes.get_mut(at..)?.get_mut(..8)?.split_at_mut(4);
        let stated = u32::from_le_bytes((&*length).try_into().ok()?) as usize;
        if tag == b"data" {
            if stated == 0 || stated >= 0x7FFF_0000 {
                length.copy_from_slice(&((total - at - 8) as u32).to_le_bytes());
            }
            return Some(());
        }
        at = at.checked_add(stated)?.checked_add(8 + stated % 2)?;
    }
}
