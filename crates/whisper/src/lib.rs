//! Whisper, from samples to scored sentences. It opens no file, knows a grammar only as a trait, and never says what
//! a sentence means. It is internal to voice-bridge, and promises nothing to other programs.
#![doc(hidden)]

mod bias;
mod clip;
mod decode;
mod drafts;
mod engine;
mod force;
mod kernels;

mod prefixes;
mod search;
mod spot;
mod text;
mod vocabulary;
mod voice;

pub use bias::Bias;
pub use clip::{Clip, FRAME, SAMPLE_RATE, level};
pub use decode::{Decoded, greedy};
pub use drafts::Drafts;
pub use engine::{Backend, Encoded, Engine, HINT_ECHO, Hint, Token};
pub use force::{Forced, Forcer};
pub use kernels::{Shape, Source, Whisper, Window, instructions, log_sum_exp};
pub use search::{Grammar, NBest, Scored, Scorer};
pub use spot::spot;
pub use text::spoken;
pub use vocabulary::{Task, Vocabulary};
