//! Turns down steady noise, such as a fan's, with a Wiener filter. It learns the noise from the clip's quietest moments.

use std::f32::consts::PI;

use realfft::{RealFftPlanner, num_complex::Complex32};

const LENGTH: usize = 512;
const STEP: usize = 128;
/// The share of the frames that is taken to be noise alone.
const QUIETEST: f32 = 0.15;
/// The noise is averaged over this many bins on either side.
const NEIGHBOURS: usize = 3;
/// How much of a bin's estimate comes from the frame before. With less, the noise that is left twitters.
const MEMORY: f32 = 0.9;
/// 12 dB. Whisper minds a damaged voice more than it minds noise.
const LEAST_GAIN: f32 = 0.25;

pub(crate) fn denoised(samples: &[f32]) -> Vec<f32> {
    let mut planner = RealFftPlanner::new();
    let (forward, inverse) = (planner.plan_fft_forward(LENGTH), planner.plan_fft_inverse(LENGTH));
    let window: Vec<_> = (0..LENGTH).map(|at| (PI * at as f32 / LENGTH as f32).sin()).collect();
    let padded = [&[0.0; LENGTH], samples, &[0.0; LENGTH]].concat();
    let spectrum = |frame: &[f32]| {
        let mut frame: Vec<_> = frame.iter().zip(&window).map(|(sample, weight)| sample * weight).collect();
        let mut spectrum = forward.make_output_vec();
        forward.process(&mut frame, &mut spectrum).expect("both have the transform's length");
        spectrum
    };
    let spectra: Vec<_> = padded.windows(LENGTH).step_by(STEP).map(spectrum).collect();
    // A frame that reaches into padding is quieter than the room.
    let is_whole = |frame: &[f32]| frame[0] != 0.0 && frame[LENGTH - 1] != 0.0;
    let whole = padded.windows(LENGTH).step_by(STEP).zip(&spectra).filter(|(frame, _)| is_whole(frame));
    let Some(noise) = noise(whole.map(|(_, spectrum)| spectrum.as_slice())) else { return samples.into() };

    // The windows, squared, add up to 2, and the transforms multiply by their length.
    let (mut output, scale) = (vec![0.0; padded.len()], 0.5 / LENGTH as f32);
    let (mut before, mut frame) = (vec![0.0; noise.len()], inverse.make_output_vec());
    for (start, mut spectrum) in (0..).step_by(STEP).zip(spectra) {
        for ((bin, noise), before) in spectrum.iter_mut().zip(&noise).zip(&mut before) {
            let level = bin.norm_sqr() / noise;
            let voice = MEMORY * *before + (1.0 - MEMORY) * (level - 1.0).max(0.0);
            let gain = (voice / (1.0 + voice)).max(LEAST_GAIN);
            *before = gain * gain * level;
            *bin *= gain;
        }
        inverse.process(&mut spectrum, &mut frame).expect("a real gain leaves it the spectrum of real samples");
        for ((output, sample), weight) in output[start..].iter_mut().zip(&frame).zip(&window) {
            *output += sample * weight * scale;
        }
    }
    output[LENGTH..][..samples.len()].into()
}

/// The power in each bin.
fn noise<'a>(spectra: impl Iterator<Item = &'a [Complex32]>) -> Option<Vec<f32>> {
    let power = |bins: &[Complex32]| bins.iter().map(Complex32::norm_sqr).sum::<f32>();
    let mut frames: Vec<_> = spectra.map(|spectrum| (power(spectrum), spectrum)).collect();
    frames.sort_by(|a, b| a.0.total_cmp(&b.0));
    frames.truncate((frames.len() as f32 * QUIETEST).ceil() as usize);
    let bins = frames.first()?.1.len();
    let around = |bin: usize| {
        let near = bin.saturating_sub(NEIGHBOURS)..bins.min(bin + NEIGHBOURS + 1);
        let total: f32 = frames.iter().map(|(_, spectrum)| power(&spectrum[near.clone()])).sum();
        (total / (frames.len() * near.len()) as f32).max(1e-12)
    };
    Some((0..bins).map(around).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn power(samples: impl Iterator<Item = f32>) -> f32 {
        samples.map(|sample| sample * sample).sum()
    }

    #[test]
    fn steady_noise_goes_down_and_a_passing_sound_stays() {
        let mut random = fastrand::Rng::with_seed(1);
        let tone: Vec<_> =
            (0..16_000).map(|at| if (4_000..12_000).contains(&at) { (at as f32 / 5.0).sin() } else { 0.0 }).collect();
        let noisy: Vec<_> = tone.iter().map(|sample| sample + random.f32() - 0.5).collect();
        let error = |sound: &[f32]| power(sound.iter().zip(&tone).map(|(heard, meant)| heard - meant));
        assert!(error(&denoised(&noisy)) < error(&noisy) / 8.0);
    }

    #[test]
    fn with_no_noise_to_learn_from_nothing_changes() {
        for sound in [vec![], vec![0.5; 100], vec![0.0; 2_000]] {
            assert_eq!(denoised(&sound), sound);
        }
    }
}
