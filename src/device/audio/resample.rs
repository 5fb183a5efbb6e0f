//! Changes the rate of mono sound that arrives in pieces of any size.
//! It must never shift the sound in time or change its length.

use std::ops::RangeInclusive;

use rubato::{Fft, FixedSync, Resampler as _, audioadapter_buffers::direct::InterleavedSlice};

/// Outside these, a rate is a corrupt header, and its filter could take gigabytes.
pub(super) const RATES: RangeInclusive<u32> = 4_000..=384_000;

pub(crate) struct Resampler {
    /// `None` when the rates are equal.
    filter: Option<Fft<f32>>,
    waiting: Vec<f32>,
    block: Vec<f32>,
    delay_left: usize,
    taken: usize,
    given: usize,
}

impl Resampler {
    /// `None` if either rate is outside [`RATES`].
    pub(crate) fn new(from: u32, to: u32) -> Option<Self> {
        if !RATES.contains(&from) || !RATES.contains(&to) {
            return None;
        }
        let (from, to) = (from as usize, to as usize);
        let filter = if from == to { None } else { Some(Fft::new(from, to, from / 50, 1, FixedSync::Both).ok()?) };
        let block = vec![0.0; filter.as_ref().map_or(0, |filter| filter.output_frames_max())];
        let delay_left = filter.as_ref().map_or(0, |filter| filter.output_delay());
        Some(Self { filter, waiting: Vec::new(), block, delay_left, taken: 0, given: 0 })
    }

    /// Appends to `output` as much as `input` completes.
    pub(crate) fn push(&mut self, input: &[f32], output: &mut Vec<f32>) {
        let Some(filter) = &mut self.filter else { return output.extend_from_slice(input) };
        self.taken += input.len();
        self.waiting.extend_from_slice(input);
        let pieces = self.waiting.chunks_exact(filter.input_frames_next());
        let used = self.waiting.len() - pieces.remainder().len();
        for piece in pieces {
            let made = convert(filter, piece, &mut self.block).unwrap_or(0);
            let skipped = self.delay_left.min(made);
            self.delay_left -= skipped;
            self.given += made - skipped;
            output.extend_from_slice(&self.block[skipped..made]);
        }
        self.waiting.drain(..used);
    }

    /// Appends what the filter still holds.
    pub(super) fn finish(mut self, output: &mut Vec<f32>) {
        let Some(filter) = &self.filter else { return };
        let owed = ((self.taken as f64 * filter.resample_ratio()).round() as usize).saturating_sub(self.given);
        let length = output.len() + owed;
        self.push(&vec![0.0; 2 * filter.input_frames_next()], output);
        output.truncate(length);
    }
}

fn convert(filter: &mut Fft<f32>, piece: &[f32], block: &mut [f32]) -> Option<usize> {
    let room = block.len();
    let input = InterleavedSlice::new(piece, 1, piece.len()).ok()?;
    let mut output = InterleavedSlice::new_mut(block, 1, room).ok()?;
    Some(filter.process_into_buffer(&input, &mut output, None).ok()?.1)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tone(hertz: f32, rate: u32) -> Vec<f32> {
        (0..rate / 2).map(|n| (std::f32::consts::TAU * hertz * n as f32 / rate as f32).sin()).collect()
    }

    fn in_pieces(input: &[f32], from: u32) -> Vec<f32> {
        let (mut resampler, mut output) = (Resampler::new(from, 16_000).unwrap(), Vec::new());
        input.chunks(333).for_each(|piece| resampler.push(piece, &mut output));
        resampler.finish(&mut output);
        output
    }

    #[test]
    fn a_tone_keeps_its_pitch_timing_and_length() {
        for rate in [8_000, 16_000, 22_050, 44_100, 48_000, 96_000] {
            let (output, expected) = (in_pieces(&tone(200.0, rate), rate), tone(200.0, 16_000));
            assert_eq!(output.len(), expected.len(), "{rate}");
            assert!((500..7500).all(|n| (output[n] - expected[n]).abs() < 0.1), "{rate}");
        }
    }

    #[test]
    fn what_is_too_high_does_not_fold_into_speech() {
        assert!(in_pieces(&tone(14_000.0, 48_000), 48_000)[500..7500].iter().all(|sample| sample.abs() < 0.01));
    }

    #[test]
    fn absurd_rates_are_refused() {
        assert!(Resampler::new(0, 16_000).is_none() && Resampler::new(u32::MAX, 16_000).is_none());
    }
}
