//! whisper.cpp as a back end, for GPUs and for models that are not q8_0. All of whisper-rs's traps are kept here.

use std::ffi::c_void;
use std::io;
use std::path::Path;

use voice_bridge_whisper::{Backend, Clip, Token};
use whisper_rs::{
    FullParams, SamplingStrategy, WhisperContext, WhisperContextParameters, WhisperState, WhisperSysContext,
    WhisperSysState,
};

use super::{cores, ggml, unusable};
use crate::error::{Error, Result};

pub(super) struct Cpp {
    state: WhisperState,
    most_threads: usize,
    /// For the clip at hand.
    threads: usize,
}

impl Cpp {
    pub(super) fn load(path: &Path, use_gpu: bool, threads: usize) -> Result<Self> {
        if let lacking @ [_, ..] = &ggml::lacking()[..] {
            return Err(Error::new(
                format!("this processor lacks {}, which this build of whisper.cpp needs", lacking.join(", ")),
                "build voice-bridge on this machine, with GGML_NATIVE=ON in the environment",
            ));
        }
        if !use_gpu && !ggml::has_llamafile() {
            tracing::warn!(
                "this build runs models that are not q8_0 more slowly than it could; \
                 install it again with GGML_NATIVE=OFF GGML_LLAMAFILE=ON in the environment"
            );
        }
        ggml::forward_warnings();
        let parameters = WhisperContextParameters { use_gpu, flash_attn: false, ..Default::default() };
        let state = WhisperContext::new_with_params(path, parameters).and_then(|model| model.create_state());
        Ok(Self { state: state.map_err(|cause| unusable(path, cause))?, most_threads: threads, threads })
    }
}

impl Backend for Cpp {
    /// Only `full` can set the window, so it is run as far as the encoder and stopped there.
    fn encode(&mut self, clip: &Clip, _: &(dyn Fn() -> bool + Sync)) -> io::Result<()> {
        extern "C" fn stop(_: *mut WhisperSysContext, _: *mut WhisperSysState, _: *mut c_void) -> bool {
            false
        }
        self.threads = cores::free(self.most_threads);
        let mut parameters = FullParams::new(SamplingStrategy::Greedy { best_of: 1 });
        parameters.set_n_threads(self.threads as i32);
        parameters.set_audio_ctx(clip.cut_window() as i32);
        parameters.set_print_progress(false);
        // SAFETY: the callback touches none of its arguments.
        unsafe { parameters.set_start_encoder_callback(Some(stop)) };
        self.state.full(parameters, &clip.samples).map_err(io::Error::other)?;
        self.state.encode(0, self.threads).map_err(io::Error::other)
    }

    fn decode(&mut self, kept: usize, tokens: &[Token]) -> io::Result<()> {
        // The last token goes alone, because whisper-rs reads the first row of logits and a batch fills the last.
        let (earlier, last) = tokens.split_at(tokens.len() - 1);
        if !earlier.is_empty() {
            self.state.decode(earlier, kept, self.threads).map_err(io::Error::other)?;
        }
        self.state.decode(last, kept + earlier.len(), self.threads).map_err(io::Error::other)
    }

    fn logits(&self) -> io::Result<&[f32]> {
        self.state.get_logits().map_err(io::Error::other)
    }
}
