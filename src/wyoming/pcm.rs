//! Sound as Wyoming's `audio-*` events hold it: signed, little-endian and interleaved.

use std::io;

use super::{
    link::fault,
    protocol::{AudioFormat, Event},
};
use crate::{device::audio::Sound, listen::RATE};

const CHUNK_SAMPLES: usize = 4_096;

pub(super) fn start(rate: u32) -> Event {
    Event::AudioStart(AudioFormat::mono(rate))
}

pub(super) fn chunks(samples: &[f32], rate: u32) -> impl Iterator<Item = Event> {
    samples
        .chunks(CHUNK_SAMPLES)
        .map(move |chunk| Event::AudioChunk { format: AudioFormat::mono(rate), pcm: write(chunk) })
}

pub(crate) fn write(samples: &[f32]) -> Vec<u8> {
    samples.iter().flat_map(|sample| ((sample * 32_768.0).round() as i16).to_le_bytes()).collect()
}

/// The sound of an `audio-chunk`, mixed to mono.
pub(super) fn read(format: AudioFormat, pcm: &[u8]) -> io::Result<Sound> {
    // An odd rate would need an enormous filter.
    let (AudioFormat { rate: rate @ 8_000..=96_000, width: width @ 1..=4, channels: channels @ 1..=8 }, 0) =
        (format, format.rate % 25)
    else {
        return Err(fault("its sound has an unusable rate, width or number of channels"));
    };
    if !pcm.len().is_multiple_of(width * channels) {
        return Err(fault("its sound ends in the middle of a sample"));
    }
    let level = |sample: &[u8]| {
        let mut bytes = [0; 4];
        bytes[4 - width..].copy_from_slice(sample);
        i32::from_le_bytes(bytes) as f32 / -(i32::MIN as f32)
    };
    let mixed = |moment: &[u8]| moment.chunks(width).map(level).sum::<f32>() / channels as f32;
    Ok(Sound { samples: pcm.chunks(width * channels).map(mixed).collect(), rate })
}

/// The same, from a peer that must send it at the listener's rate.
pub(super) fn read_speech(format: AudioFormat, pcm: &[u8]) -> io::Result<Vec<f32>> {
    let sound = read(format, pcm)?;
    if sound.rate as usize == RATE { Ok(sound.samples) } else { Err(fault("its sound is not at 16,000 Hz")) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sound_of_any_width_is_mixed_to_mono_and_nonsense_is_refused() {
        let read = |rate, width, channels, pcm: &[u8]| {
            read(AudioFormat { rate, width, channels }, pcm).map(|sound| sound.samples).ok()
        };
        assert_eq!(read(44_100, 2, 2, &[0, 0x40, 0, 0]), Some(vec![0.25]));
        assert_eq!(read(16_000, 3, 1, &[0, 0, 0x80]), Some(vec![-1.0]));
        for (rate, width, channels) in [(0, 2, 1), (95_999, 2, 1), (16_000, 0, 1), (16_000, 2, 0), (16_000, 3, 1)] {
            assert_eq!(read(rate, width, channels, &[0; 4]), None);
        }
        assert_eq!(read(16_000, usize::MAX, 2, &[0; 4]), None);
    }
}
