//! What a microWakeWord model hears: 40 mel bands every 10 ms, less steady noise, at an even level, as logarithms.
//! The models were trained on TensorFlow's integer front end, so its units and its rounding down must be kept.

use std::{f32::consts::TAU, sync::Arc};

use realfft::{RealFftPlanner, RealToComplex, num_complex::Complex};

use super::RATE;

pub(super) const BANDS: usize = 40;
pub(super) const STEP: usize = 160;
const WINDOW: usize = 480;
const FFT: usize = 512;
const LOWEST_HZ: f32 = 125.0;
const HIGHEST_HZ: f32 = 7_500.0;

/// How fast the noise estimates of even and odd bands follow the sound.
const NOISE_SMOOTHING: [f32; 2] = [0.025, 0.06];
const LEAST_KEPT: f32 = 0.05;
const GAIN_STRENGTH: f32 = 0.95;
const GAIN_OFFSET: f32 = 80.0;
/// The integer front end carries magnitudes at an eighth of their size.
const UNIT: f32 = 8.0;

pub(super) struct Features {
    recent: [f32; WINDOW],
    steps_to_fill: usize,
    taper: [f32; WINDOW],
    fft: Arc<dyn RealToComplex<f32>>,
    spectrum: Vec<Complex<f32>>,
    scratch: Vec<Complex<f32>>,
    /// Each bin in range, the band whose rising side it is on, and its share there. The band below gets the rest.
    shares: Vec<(usize, usize, f32)>,
    noise: [f32; BANDS],
}

impl Default for Features {
    fn default() -> Self {
        let fft = RealFftPlanner::new().plan_fft_forward(FFT);
        let mel = |hertz: f32| (hertz / 700.0).ln_1p();
        let spacing = (mel(HIGHEST_HZ) - mel(LOWEST_HZ)) / (BANDS + 1) as f32;
        let shares = (0..FFT / 2).filter_map(|bin| {
            let hertz = (bin * RATE) as f32 / FFT as f32;
            let position = (mel(hertz) - mel(LOWEST_HZ)) / spacing;
            (hertz > LOWEST_HZ && hertz < HIGHEST_HZ).then_some((bin, position as usize, position.fract()))
        });
        Self {
            recent: [0.0; WINDOW],
            steps_to_fill: WINDOW / STEP,
            taper: std::array::from_fn(|n| 32_768.0 * (0.5 - 0.5 * (TAU * (n as f32 + 0.5) / WINDOW as f32).cos())),
            spectrum: fft.make_output_vec(),
            scratch: fft.make_scratch_vec(),
            fft,
            shares: shares.collect(),
            noise: [0.0; BANDS],
        }
    }
}

impl Features {
    /// `None` until a whole window has arrived.
    pub(super) fn push(&mut self, step: &[f32; STEP]) -> Option<[f32; BANDS]> {
        self.recent.copy_within(STEP.., 0);
        self.recent[WINDOW - STEP..].copy_from_slice(step);
        self.steps_to_fill = self.steps_to_fill.saturating_sub(1);
        if self.steps_to_fill > 0 {
            return None;
        }
        let energies = self.energies()?;
        Some(std::array::from_fn(|band| self.feature(band, (energies[band + 1].sqrt() / UNIT).floor())))
    }

    /// The energy of each band, with a spare at each end.
    fn energies(&mut self) -> Option<[f32; BANDS + 2]> {
        let mut tapered = [0.0; FFT];
        for ((tapered, sample), taper) in tapered.iter_mut().zip(&self.recent).zip(&self.taper) {
            *tapered = sample * taper;
        }
        self.fft.process_with_scratch(&mut tapered, &mut self.spectrum, &mut self.scratch).ok()?;
        let mut energies = [0.0; BANDS + 2];
        for &(bin, band, share) in &self.shares {
            let energy = self.spectrum[bin].norm_sqr();
            energies[band + 1] += energy * share;
            energies[band] += energy * (1.0 - share);
        }
        Some(energies)
    }

    fn feature(&mut self, band: usize, magnitude: f32) -> f32 {
        let noise = &mut self.noise[band];
        *noise += (magnitude - *noise) * NOISE_SMOOTHING[band % 2];
        // In digital silence it would decay into subnormal numbers, which are slow.
        *noise = noise.max(1e-3);
        let signal = (magnitude - *noise).max(magnitude * LEAST_KEPT).floor();
        let ratio = UNIT * signal / (UNIT * *noise + GAIN_OFFSET).powf(GAIN_STRENGTH);
        let shrunk = if ratio < 2.0 { ratio * ratio / 4.0 } else { ratio - 1.0 };
        let level = UNIT * (64.0 * shrunk).floor();
        if level > 1.0 { 2.5 * level.ln() } else { 0.0 }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn of_tone(hertz: f32, amplitude: f32) -> Vec<[f32; BANDS]> {
        let tone: Vec<_> = (0..2 * RATE).map(|n| amplitude * (TAU * hertz * n as f32 / RATE as f32).sin()).collect();
        let mut features = Features::default();
        tone.as_chunks().0.iter().filter_map(|step| features.push(step)).collect()
    }

    #[test]
    fn silence_is_zero_from_the_first_whole_window() {
        assert_eq!(of_tone(1_000.0, 0.0), vec![[0.0; BANDS]; 198]);
    }

    #[test]
    fn a_tone_shows_in_its_band_and_fades_as_it_becomes_noise() {
        let rows = of_tone(1_000.0, 0.1);
        assert!(rows[0][12] > 20.0 && rows[0][30] == 0.0, "{:?}", rows[0]);
        assert!(rows[197][12] < 5.0, "{:?}", rows[197]);
    }
}
