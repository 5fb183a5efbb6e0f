//! Whisper's network on the processor, for 8-bit (q8_0) weights: encode a clip, then ask what token comes next.
//! It chooses no tokens.

mod attention;
mod decoder;
mod encoder;
mod floats;
mod layer;
mod product;
mod spectrogram;
mod weights;
mod window;

use std::io;

use rayon::{ThreadPool, ThreadPoolBuilder};

use decoder::Decoder;
use encoder::Encoder;
pub use floats::log_sum_exp;
use product::Kernel;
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
    logits: Vec<f32>,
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
        Ok(Self { encoder, decoder: Decoder::load(&mut weights)?, logits: Vec::new(), threads, sinks })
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
        self.logits = self.threads.install(|| self.decoder.decode(kept, tokens));
    }

    /// For each token, how well it would follow.
    pub fn logits(&self) -> &[f32] {
        &self.logits
    }
}
