//! Sound as Wyoming's `audio-*` events hold it: signed, little-endian and interleaved.

use std::io;

use serde_json::json;

use super::link::fault;
use crate::{device::audio::Sound, wyoming::protocol::Frame};

const CHUNK_SAMPLES: usize = 4_096;

pub(super) fn start(rate: u32) -> Frame {
    Frame::new("audio-start", json!({"rate": rate, "width": 2, "channels": 1}))
}

pub(super) fn chunks(samples: &[f32], rate: u32) -> impl Iterator<Item = Frame> {
    samples.chunks(CHUNK_SAMPLES).map(move |chunk| {
        let payload = chunk.iter().flat_map(|sample| ((sample * 32_768.0).round() as i16).to_le_bytes()).collect();
        Frame { kind: "audio-chunk".into(), payload, ..start(rate) }
    })
}

/// The sound of an `audio-chunk`, mixed to mono.
pub(super) fn read(chunk: &Frame) -> io::Result<Sound> {
    let number = |name: &str| chunk.data[name].as_u64().unwrap_or(0);
    // An odd rate would need an enormous filter.
    let (rate @ 8_000..=96_000, 0, width @ 1..=4, channels @ 1..=8) =
        (number("rate"), number("rate") % 25, number("width"), number("channels"))
    else {
        return Err(fault("its sound has an unusable rate, width or number of channels"));
    };
    let (width, channels) = (width as usize, channels as usize);
    if !chunk.payload.len().is_multiple_of(width * channels) {
        return Err(fault("its sound ends in the middle of a sample"));
    }
    let level = |sample: &[u8]| {
        let mut bytes = [0; 4];
        bytes[4 - width..].copy_from_slice(sample);
        i32::from_le_bytes(bytes) as f32 / -(i32::MIN as f32)
    };
    let mixed = |moment: &[u8]| moment.chunks(width).map(level).sum::<f32>() / channels as f32;
    Ok(Sound { samples: chunk.payload.chunks(width * channels).map(mixed).collect(), rate: rate as u32 })
}
