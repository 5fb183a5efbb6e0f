//! Writes a Hugging Face checkpoint as a q8_0 ggml file, sealed with its own checksum.
//! It works a slice at a time, so its memory never grows with the model.

use std::io::{self, BufWriter, Write};

use sha2::{Digest, Sha256};

use super::checkpoint::Checkpoint;
use super::layout::{FFT_BINS, MAGIC, SEAL_DIGEST_BYTES, SEAL_MARK, Tensor};
use super::storage::{SLICE, Storage};

/// Fails with `InvalidData` if the checkpoint is at fault.
pub(super) fn convert(checkpoint: &Checkpoint, to: impl Write) -> io::Result<()> {
    let header = &checkpoint.header;
    let mut out = Writer { to: BufWriter::new(to), digest: Sha256::new() };
    out.numbers(&[MAGIC])?;
    out.numbers(&header.fields)?;
    out.numbers(&[header.mel_bands, FFT_BINS])?;
    out.bytes(&Storage::F32.encode(&mel_filters(header.mel_bands)))?;
    out.numbers(&[header.text_tokens()])?;
    for token in &checkpoint.tokens {
        out.numbers(&[token.len() as u32])?;
        out.bytes(token)?;
    }
    for tensor in header.tensors() {
        out.tensor(&tensor, checkpoint)?;
    }
    out.seal()
}

struct Writer<W: Write> {
    to: BufWriter<W>,
    digest: Sha256,
}

impl<W: Write> Writer<W> {
    fn bytes(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.digest.update(bytes);
        self.to.write_all(bytes)
    }

    fn numbers(&mut self, numbers: &[u32]) -> io::Result<()> {
        numbers.iter().try_for_each(|number| self.bytes(&number.to_le_bytes()))
    }

    fn tensor(&mut self, tensor: &Tensor, checkpoint: &Checkpoint) -> io::Result<()> {
        self.numbers(&[tensor.shape.len() as u32, tensor.name.len() as u32, tensor.storage.0])?;
        self.numbers(&tensor.shape)?;
        self.bytes(tensor.name.as_bytes())?;
        for first in (0..tensor.numbers()).step_by(SLICE as usize) {
            let values = checkpoint.read(tensor, first, SLICE.min(tensor.numbers() - first) as usize)?;
            self.bytes(&tensor.storage.encode(&values))?;
        }
        Ok(())
    }

    fn seal(mut self) -> io::Result<()> {
        self.to.write_all(SEAL_MARK)?;
        self.to.write_all(&self.digest.finalize()[..SEAL_DIGEST_BYTES])?;
        self.to.flush()
    }
}

/// Slaney's triangular filters of equal area from 0 to 8 kHz, which Whisper was trained on.
/// They are computed because newer checkpoints do not carry them.
fn mel_filters(bands: u32) -> Vec<f32> {
    const NYQUIST: f64 = 8000.0;
    // The scale is linear up to 1 kHz, which is mel 15, and logarithmic from there.
    let log_step = 6.4_f64.ln() / 27.0;
    let top = 15.0 + (NYQUIST / 1000.0).ln() / log_step;
    let edge = |index: u32| match top * f64::from(index) / f64::from(bands + 1) {
        mel if mel < 15.0 => mel * 1000.0 / 15.0,
        mel => 1000.0 * ((mel - 15.0) * log_step).exp(),
    };
    let filter = |band| {
        let (low, centre, high) = (edge(band), edge(band + 1), edge(band + 2));
        (0..FFT_BINS).map(move |bin| {
            let hertz = NYQUIST * f64::from(bin) / f64::from(FFT_BINS - 1);
            let height = ((hertz - low) / (centre - low)).min((high - hertz) / (high - centre));
            (height.max(0.0) * 2.0 / (high - low)) as f32
        })
    };
    (0..bands).flat_map(filter).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn mel_filters_are_the_published_ones() {
        let filters = mel_filters(80);
        // From preprocessor_config.json of openai/whisper-base.
        for (band, bin, published) in [(0, 1, 0.0248626), (40, 43, 0.0147356), (79, 192, 0.0031647), (40, 0, 0.0)] {
            let computed = filters[band * FFT_BINS as usize + bin];
            assert!((computed - published).abs() < 1e-7, "band {band}, bin {bin}: {computed}");
        }
    }
}
