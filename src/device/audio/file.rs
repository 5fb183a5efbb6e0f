//! Reads WAV, FLAC, MP3, Ogg Vorbis and M4A, which it tells apart by their content.
//! It must never pass off part of a file as the whole: half a command can mean something else.

use std::{
    fs::File,
    io::{Cursor, Read},
    panic::{AssertUnwindSafe, catch_unwind},
    path::Path,
};

use symphonia::core::{
    codecs::audio::{AudioDecoder, well_known::CODEC_ID_MP3},
    errors::Error as Fault,
    formats::{FormatReader, TrackType, probe::Hint},
    io::MediaSourceStream,
};

use super::{
    RATE, Sound,
    resample::{RATES, Resampler},
};
use crate::error::{Error, Result};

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
        const FORMATS: &str = "use WAV, FLAC, MP3, Ogg Vorbis or M4A";
        const SHORTEN: &str = "cut it down to the part that matters";
        let (what, help) = match self {
            Self::Empty => ("is empty".into(), "record it again"),
            Self::TooLarge => (format!("is larger than {} MB", MAX_BYTES / 1_000_000), SHORTEN),
            Self::TooLong { minutes } => (format!("is longer than {minutes} minutes"), SHORTEN),
            Self::NotAudio => ("is not audio in a known format".into(), FORMATS),
            Self::Codec => ("uses an unsupported codec, such as Opus".into(), FORMATS),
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
    // Symphonia asserts on some values that a damaged header can hold.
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

struct Track {
    reader: Box<dyn FormatReader>,
    decoder: Box<dyn AudioDecoder>,
    id: u32,
    promised_frames: u64,
}

impl Track {
    fn open(bytes: Vec<u8>) -> std::result::Result<Self, Flaw> {
        let looks_like_audio = [&b"RIFF"[..], b"fLaC", b"OggS", b"ID3"].iter().any(|magic| bytes.starts_with(magic))
            || bytes.get(4..8) == Some(b"ftyp");
        let source = MediaSourceStream::new(Box::new(Cursor::new(bytes)), Default::default());
        let reader = symphonia::default::get_probe()
            .probe(&Hint::new(), source, Default::default(), Default::default())
            .map_err(|_| if looks_like_audio { Flaw::CutOff } else { Flaw::NotAudio })?;
        let track = reader.default_track(TrackType::Audio).ok_or(Flaw::NotAudio)?;
        let codec = track.codec_params.as_ref().and_then(|codec| codec.audio()).ok_or(Flaw::Codec)?;
        let decoder =
            symphonia::default::get_codecs().make_audio_decoder(codec, &Default::default()).map_err(|_| Flaw::Codec)?;
        // The length of an MP3 with no encoder's tag is only a guess from its first frames.
        let guessed = codec.codec == CODEC_ID_MP3 && track.delay.is_none();
        let promised_frames = track.num_frames.filter(|_| !guessed).unwrap_or(0);
        Ok(Self { id: track.id, reader, decoder, promised_frames })
    }

    fn read_to_end(mut self, wanted_rate: Option<u32>, minutes: u64) -> std::result::Result<Sound, Flaw> {
        let mut piece = self.next_piece()?.ok_or(if self.promised_frames > 0 { Flaw::CutOff } else { Flaw::Empty })?;
        let own_rate = piece.rate;
        let rate = wanted_rate.unwrap_or(own_rate);
        let mut resampler = Resampler::new(own_rate, rate).ok_or(Flaw::Rate(own_rate))?;
        let (mut samples, mut frames) = (Vec::new(), 0);
        loop {
            frames += piece.samples.len() as u64;
            if frames > minutes * 60 * u64::from(own_rate) {
                return Err(Flaw::TooLong { minutes });
            }
            resampler.push(&piece.samples, &mut samples);
            let Some(next) = self.next_piece()? else { break };
            piece = next;
        }
        // Encoders pad, and do not all count the padding.
        if frames + u64::from(own_rate / 4) < self.promised_frames {
            return Err(Flaw::CutOff);
        }
        resampler.finish(&mut samples);
        Ok(Sound { samples, rate })
    }

    fn next_piece(&mut self) -> std::result::Result<Option<Sound>, Flaw> {
        loop {
            let packet = match self.reader.next_packet() {
                Ok(Some(packet)) if packet.track_id == self.id => packet,
                Ok(Some(_)) => continue,
                Ok(None) => return Ok(None),
                Err(_) => return Err(Flaw::CutOff),
            };
            let decoded = match self.decoder.decode(&packet) {
                Ok(decoded) => decoded,
                // One bad packet is a click. Many leave the sound shorter than promised.
                Err(Fault::DecodeError(_)) => continue,
                Err(_) => return Err(Flaw::CutOff),
            };
            let (rate, channels) = (decoded.spec().rate(), decoded.num_planes().max(1));
            if !RATES.contains(&rate) {
                return Err(Flaw::Rate(rate));
            }
            let mut interleaved = Vec::<f32>::new();
            decoded.copy_to_vec_interleaved(&mut interleaved);
            let mix = |frame: &[f32]| super::bounded(frame.iter().sum::<f32>() / channels as f32);
            return Ok(Some(Sound { samples: interleaved.chunks_exact(channels).map(mix).collect(), rate }));
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    /// 16-bit, with every sample at half of full scale.
    fn wav(rate: u32, channels: u16, frames: u32, stated: Option<u32>) -> Vec<u8> {
        let length = frames * 2 * u32::from(channels);
        let header: [&[u8]; 10] = [
            b"RIFF",
            &stated.unwrap_or(length + 36).to_le_bytes(),
            b"WAVEfmt \x10\0\0\0\x01\0",
            &channels.to_le_bytes(),
            &rate.to_le_bytes(),
            &(rate * 2 * u32::from(channels)).to_le_bytes(),
            &(2 * channels).to_le_bytes(),
            b"\x10\0data",
            &stated.unwrap_or(length).to_le_bytes(),
            &[0, 0x40].repeat(length as usize / 2),
        ];
        header.concat()
    }

    fn flaw(bytes: Vec<u8>) -> Flaw {
        read(bytes, Some(RATE), 1).unwrap_err()
    }

    #[test]
    fn any_rate_and_channel_count_becomes_16_khz_mono() {
        let file = tempfile::Builder::new().suffix(".mp3").tempfile().unwrap();
        std::fs::write(&file, wav(44_100, 2, 44_100, None)).unwrap();
        let samples = read_file(file.path()).unwrap();
        assert_eq!(samples.len(), 16_000);
        assert!((samples[8_000] - 0.5).abs() < 0.01);
    }

    #[test]
    fn a_streamed_wav_is_read_to_its_end() {
        for stated in [0, 0x7FFF_F000, u32::MAX] {
            let sound = decode(wav(22_050, 1, 5_000, Some(stated))).unwrap();
            assert_eq!((sound.samples.len(), sound.rate), (5_000, 22_050));
        }
    }

    #[test]
    fn each_kind_of_bad_file_is_named() {
        assert_eq!(flaw(Vec::new()), Flaw::Empty);
        assert_eq!(flaw(wav(16_000, 1, 0, None)), Flaw::Empty);
        assert_eq!(flaw(b"turn on the light".repeat(100)), Flaw::NotAudio);
        assert_eq!(flaw(wav(16_000, 1, 16_000, None)[..20].to_vec()), Flaw::CutOff);
        assert_eq!(flaw(wav(16_000, 1, 16_000, None)[..20_000].to_vec()), Flaw::CutOff);
        assert_eq!(flaw(wav(7, 1, 100, None)), Flaw::Rate(7));
        assert_eq!(flaw(wav(4_000, 1, 4_000 * 61, None)), Flaw::TooLong { minutes: 1 });
    }

    #[test]
    fn a_large_file_is_refused() {
        let file = tempfile::NamedTempFile::new().unwrap();
        file.as_file().set_len(MAX_BYTES + 1).unwrap();
        assert!(read_file(file.path()).unwrap_err().what.ends_with("is larger than 25 MB"));
    }

    proptest! {
        #[test]
        fn a_damaged_header_gives_an_error_or_sane_sound(at in 0..44_usize, byte: u8) {
            let mut bytes = wav(16_000, 1, 400, None);
            bytes[at] = byte;
            if let Ok(sound) = decode(bytes) {
                prop_assert!(sound.samples.iter().all(|sample| sample.abs() <= 1.0));
            }
        }
    }
}
