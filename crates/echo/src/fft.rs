//! The Fourier transform of real sound, scaled so that there and back changes nothing.

use std::sync::Arc;

use realfft::{ComplexToReal, RealFftPlanner, RealToComplex, num_complex::Complex32};

use crate::{BINS, BLOCK, Block, Spectrum};

pub(crate) struct Fft {
    forward: Arc<dyn RealToComplex<f32>>,
    inverse: Arc<dyn ComplexToReal<f32>>,
    scratch: Vec<Complex32>,
}

impl Fft {
    pub(crate) fn new(length: usize) -> Self {
        let mut planner = RealFftPlanner::new();
        let (forward, inverse) = (planner.plan_fft_forward(length), planner.plan_fft_inverse(length));
        let scratch = vec![Complex32::ZERO; forward.get_scratch_len().max(inverse.get_scratch_len())];
        Self { forward, inverse, scratch }
    }

    /// `sound` is padded with silence.
    pub(crate) fn spectrum(&mut self, mut sound: Vec<f32>) -> Vec<Complex32> {
        sound.resize(self.forward.len(), 0.0);
        let mut spectrum = self.forward.make_output_vec();
        // It fails only on a wrong length.
        let _ = self.forward.process_with_scratch(&mut sound, &mut spectrum, &mut self.scratch);
        spectrum
    }

    pub(crate) fn sound(&mut self, spectrum: &mut [Complex32]) -> Vec<f32> {
        let mut sound = self.inverse.make_output_vec();
        self.invert(spectrum, &mut sound);
        sound
    }

    /// For a transform of two blocks.
    pub(crate) fn of_blocks(&mut self, mut blocks: [Block; 2]) -> Spectrum {
        let mut spectrum = [Complex32::ZERO; BINS];
        let _ = self.forward.process_with_scratch(blocks.as_flattened_mut(), &mut spectrum, &mut self.scratch);
        spectrum
    }

    pub(crate) fn blocks(&mut self, mut spectrum: Spectrum) -> [Block; 2] {
        let mut blocks = [[0.0; BLOCK]; 2];
        self.invert(&mut spectrum, blocks.as_flattened_mut());
        blocks
    }

    fn invert(&mut self, spectrum: &mut [Complex32], sound: &mut [f32]) {
        // It also reports rounding errors in the outer bins, which it ignores.
        let _ = self.inverse.process_with_scratch(spectrum, sound, &mut self.scratch);
        let scale = 1.0 / sound.len() as f32;
        sound.iter_mut().for_each(|sample| *sample *= scale);
    }
}
