//! whisper.cpp on the processor, as this workspace builds it.

use std::ffi::c_void;
use std::time::{Duration, Instant};

use whisper_rs::{
    FullParams, SamplingStrategy, WhisperContext, WhisperContextParameters, WhisperState, WhisperSysContext,
    WhisperSysState,
};

use crate::{Network, Result};

pub(crate) struct Cpp {
    state: WhisperState,
    threads: usize,
}

pub(crate) fn load(path: &str, threads: usize) -> Result<Cpp> {
    whisper_rs::install_logging_hooks();
    let parameters = WhisperContextParameters { use_gpu: false, flash_attn: false, ..Default::default() };
    Ok(Cpp { state: WhisperContext::new_with_params(path, parameters)?.create_state()?, threads })
}

impl Network for Cpp {
    fn runs_on(&self) -> &'static str {
        whisper_rs::print_system_info().trim()
    }

    /// Only `full` can set the window, so it is run as far as the encoder. That leaves the spectrogram untimed.
    fn encode(&mut self, samples: &[f32], positions: usize) -> Result<Duration> {
        extern "C" fn stop(_: *mut WhisperSysContext, _: *mut WhisperSysState, _: *mut c_void) -> bool {
            false
        }
        let mut parameters = FullParams::new(SamplingStrategy::Greedy { best_of: 1 });
        parameters.set_n_threads(self.threads as i32);
        parameters.set_audio_ctx(positions as i32);
        // SAFETY: the callback touches none of its arguments.
        unsafe { parameters.set_start_encoder_callback(Some(stop)) };
        self.state.full(parameters, samples)?;
        let began = Instant::now();
        self.state.encode(0, self.threads)?;
        Ok(began.elapsed())
    }

    /// One by one, because whisper-rs reads the first row of logits and a batch fills the last.
    fn decode(&mut self, kept: usize, tokens: &[i32]) -> Result<()> {
        Ok((kept..).zip(tokens).try_for_each(|(kept, &token)| self.state.decode(&[token], kept, self.threads))?)
    }

    fn logits(&self) -> Result<&[f32]> {
        Ok(self.state.get_logits()?)
    }
}
