//! Whisper's network on the processor, for 8-bit (q8_0) weights: encode a clip, then ask what token comes next.
//! It chooses no tokens.

mod attention;
mod decoder;
mod encoder;
mod floats;
mod layer;
mod matrix;
mod product;
mod softmax;
mod spectrogram;
#[cfg(test)]
mod tests;
mod tree;
mod weights;
mod window;

use std::io;

use rayon::{ThreadPool, ThreadPoolBuilder};

use decoder::Decoder;
use encoder::Encoder;
use product::Kernel;
pub(crate) use softmax::largest;
pub use softmax::log_sum_exp;
pub use weights::Source;
use weights::Weights;
pub use window::Window;

#[derive(Debug, Clone, Copy)]
pub struct Shape {
    pub vocabulary: usize,
    pub mel_bands: usize,
    /// A multiple of 64.
    pub width: usize,
    pub encoder_layers: usize,
    pub decoder_layers: usize,
}

pub struct Whisper {
    encoder: Encoder,
    decoder: Decoder,
    /// The tokens that `logits` follow.
    tokens: Vec<i32>,
    rows_at_once: usize,
    threads: ThreadPool,
    sinks: Option<&'static [usize]>,
}

/// The vector instructions that are used on this processor, if it has any that will do.
pub fn instructions() -> Option<&'static str> {
    Kernel::available().next().map(|kernel| kernel.name)
}

impl Whisper {
    pub fn load(shape: Shape, source: &mut dyn Source, threads: usize) -> io::Result<Self> {
        let kernel = Kernel::available().next().ok_or(io::ErrorKind::Unsupported)?;
        let mut weights = Weights { shape, source, kernel };
        let threads = ThreadPoolBuilder::new().num_threads(threads).thread_name(|_| "whisper".into());
        let (encoder, threads) = (Encoder::load(&mut weights)?, threads.build().map_err(io::Error::other)?);
        let sinks = window::sinks(shape).filter(|sinks| threads.install(|| encoder.has_sink(sinks)));
        let decoder = Decoder::load(&mut weights)?;
        Ok(Self { encoder, decoder, tokens: Vec::new(), rows_at_once: kernel.rows_at_once, threads, sinks })
    }

    /// So many `whole` positions, and `count` for the silence after them. `None` if this model's sinks are not known.
    pub fn sampled_window(&self, whole: usize, count: usize) -> Option<Window> {
        self.sinks.map(|sinks| Window::sampled(whole, count, sinks))
    }

    /// Hears 16 kHz `samples`, and forgets all tokens. `None` if it was `unwanted` before it was done.
    pub fn encode(&mut self, samples: &[f32], window: &Window, unwanted: &(dyn Fn() -> bool + Sync)) -> Option<()> {
        let Self { encoder, decoder, threads, .. } = self;
        threads.install(|| encoder.encode(samples, window, unwanted).map(|rows| decoder.listen(&rows, window)))
    }

    /// Keeps the first `kept` tokens and adds at least one, up to 448 in all.
    pub fn decode(&mut self, kept: usize, tokens: &[i32]) {
        self.tokens.truncate(kept);
        self.tokens.extend(tokens);
        self.prepare(self.tokens.clone(), &mut std::iter::empty());
    }

    /// Decodes `tokens` unless that has been done, and with them as many of the `guesses` as cost little more, since
    /// a step spends most of its time fetching weights. `decode` then has them ready, the same to the last bit.
    pub fn prepare(&mut self, tokens: Vec<i32>, guesses: &mut dyn Iterator<Item = Vec<i32>>) {
        let is_new = |tokens: &Vec<i32>| self.decoder.logits(tokens).is_none();
        if is_new(&tokens) {
            let mut all = vec![tokens];
            for guess in guesses.filter(|guess| self.decoder.can_take(guess) && is_new(guess)) {
                if all.len() >= self.rows_at_once {
                    break;
                }
                all.push(guess);
            }
            self.threads.install(|| self.decoder.decode(&all));
        }
    }

    /// For each token, how well it would follow.
    pub fn logits(&self) -> &[f32] {
        self.decoder.logits(&self.tokens).unwrap_or_default()
    }
}
