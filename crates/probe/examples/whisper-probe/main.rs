//! Runs one implementation of Whisper step by step, so that a script can time it or compare it with another.
//! It is never installed, and trusts its input.
//!
//! `whisper-probe own|whisper.cpp MODEL THREADS` prints what it runs on, and then answers each line that it reads:
//!
//! - `encode POSITIONS FILE`, of 16 kHz samples as 32-bit floats: the seconds that it took
//! - `decode KEPT TOKEN...`: the seconds that it took
//! - `logits`: one number for each token

#[cfg(feature = "whisper-cpp")]
mod cpp;
mod own;

use std::time::{Duration, Instant};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

trait Network {
    fn runs_on(&self) -> &'static str;
    /// How long it took from the samples to the decoder's keys and values.
    fn encode(&mut self, samples: &[f32], positions: usize) -> Result<Duration>;
    fn decode(&mut self, kept: usize, tokens: &[i32]) -> Result<()>;
    fn logits(&self) -> Result<&[f32]>;
}

fn main() -> Result<()> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let mut network: Box<dyn Network> = match &arguments[..] {
        [side, model, threads] if side == "own" => Box::new(own::load(model, threads.parse()?)?),
        #[cfg(feature = "whisper-cpp")]
        [side, model, threads] if side == "whisper.cpp" => Box::new(cpp::load(model, threads.parse()?)?),
        _ => return Err("usage: whisper-probe own|whisper.cpp MODEL THREADS".into()),
    };
    println!("{}", network.runs_on());
    for line in std::io::stdin().lines() {
        println!("{}", answer(network.as_mut(), &line?)?);
    }
    Ok(())
}

fn answer(network: &mut dyn Network, line: &str) -> Result<String> {
    match line.splitn(3, ' ').collect::<Vec<_>>()[..] {
        ["encode", positions, file] => {
            let samples: Vec<_> = std::fs::read(file)?.as_chunks().0.iter().copied().map(f32::from_le_bytes).collect();
            Ok(network.encode(&samples, positions.parse()?)?.as_secs_f64().to_string())
        }
        ["decode", kept, tokens] => {
            let tokens = tokens.split(' ').map(str::parse).collect::<std::result::Result<Vec<_>, _>>()?;
            let began = Instant::now();
            network.decode(kept.parse()?, &tokens)?;
            Ok(began.elapsed().as_secs_f64().to_string())
        }
        ["logits"] => Ok(network.logits()?.iter().map(f32::to_string).collect::<Vec<_>>().join(" ")),
        _ => Err(format!("\"{line}\" is not encode, decode or logits").into()),
    }
}
