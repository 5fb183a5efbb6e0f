//! Turns down what the filter has left of the echo, since Whisper would write down even a faint one.
//! It spares whatever is louder than that, so that a person is not suppressed with it.

use std::{array::from_fn, f32::consts::PI};

use crate::{BLOCK, Block, energy, fft::Fft, history::History};

/// How many times its expected power the leak is taken to have.
const MARGIN: f32 = 2.0;
const LEAST_GAIN: f32 = 0.03;
/// From 7 kHz up, each resampler on the way leaves its own aliases, which no filter can predict.
const ALIASED: usize = BLOCK * 7 / 8;

pub(crate) struct Suppressor {
    fft: Fft,
    window: [Block; 2],
}

impl Suppressor {
    pub(crate) fn new() -> Self {
        let window = from_fn(|half| from_fn(|at| (PI * (half * BLOCK + at) as f32 / (2 * BLOCK) as f32).sin()));
        Self { fft: Fft::new(2 * BLOCK), window }
    }

    /// Makes the clean sound of a block, which needs the one after it.
    pub(crate) fn clean(&mut self, history: &mut History, number: usize) -> Option<()> {
        let [_, fading] = self.pair(history, number.checked_sub(1)?)?;
        let [rising, _] = self.pair(history, number)?;
        let moment = history.get_mut(number)?;
        moment.clean = from_fn(|at| fading[at] + rising[at]);
        moment.power = energy(&moment.clean);
        Some(())
    }

    fn pair(&mut self, history: &History, first: usize) -> Option<[Block; 2]> {
        let (first, second) = (history.get(first)?, history.get(first + 1)?);
        let mut spectrum = self.fft.of_blocks(self.windowed([first.residual, second.residual]));
        for (bin, value) in spectrum.iter_mut().enumerate() {
            let leak = MARGIN * (first.leak[bin] + second.leak[bin]) / 2.0;
            let is_aliased = bin >= ALIASED && leak > 0.0;
            let own = if is_aliased { 0.0 } else { 1.0 - leak / (value.norm_sqr() + f32::MIN_POSITIVE) };
            *value *= own.max(LEAST_GAIN);
        }
        let blocks = self.fft.blocks(spectrum);
        Some(self.windowed(blocks))
    }

    fn windowed(&self, blocks: [Block; 2]) -> [Block; 2] {
        from_fn(|half| from_fn(|at| blocks[half][at] * self.window[half][at]))
    }
}
