//! whisper.cpp as a back end, for GPUs and for what the bridge's own kernels cannot run. All of whisper-rs's traps are kept here.

use std::ffi::c_void;
use std::io;
use std::path::Path;

use voice_bridge_whisper::{Backend, Clip, Token};
use whisper_rs::{
    FullParams, SamplingStrategy, WhisperContext, WhisperContextParameters, WhisperState, WhisperSysContext,
    WhisperSysState,
};

use super::{cores, unusable};
use crate::error::{Error, Result};

pub(super) struct Cpp {
    state: WhisperState,
    most_threads: usize,
    /// For the clip at hand.
    threads: usize,
}

/// Whether this build was made for a GPU, and the machine has one.
pub(super) fn has_gpu() -> bool {
    use whisper_rs::whisper_rs_sys as sys;
    whisper_rs::install_logging_hooks();
    let kinds = [
        sys::ggml_backend_dev_type_GGML_BACKEND_DEVICE_TYPE_GPU,
        sys::ggml_backend_dev_type_GGML_BACKEND_DEVICE_TYPE_IGPU,
    ];
    // SAFETY: a look-up in ggml's list of devices, which it makes on first use with its vector instructions.
    cfg!(any(feature = "cuda", feature = "vulkan"))
        && require_vector_instructions().is_ok()
        && kinds.into_iter().any(|kind| !unsafe { sys::ggml_backend_dev_by_type(kind) }.is_null())
}

impl Cpp {
    pub(super) fn load(path: &Path, use_gpu: bool, threads: usize) -> Result<Self> {
        require_vector_instructions()?;
        // With no logging feature of whisper-rs on, its hooks discard everything.
        whisper_rs::install_logging_hooks();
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

/// The instructions that `.cargo/config.toml` has ggml built with. On Arm it uses only the baseline.
/// `cargo install --git` ignores that file, and ggml is then built for whichever processor compiles it.
fn require_vector_instructions() -> Result<()> {
    if option_env!("GGML_LLAMAFILE").is_none() {
        tracing::warn!(
            "this build of Whisper is slower than it need be, and may not run on another machine; \
             install it again with GGML_NATIVE=OFF GGML_LLAMAFILE=ON in the environment"
        );
    }
    #[cfg(target_arch = "x86_64")]
    {
        use std::arch::is_x86_feature_detected as has;
        let needs_them = option_env!("GGML_NATIVE") == Some("OFF") && option_env!("GGML_AVX2") != Some("OFF");
        if needs_them && !(has!("avx2") && has!("fma") && has!("f16c") && has!("bmi2")) {
            return Err(Error::new(
                "this processor lacks AVX2, FMA, F16C or BMI2, which this build of Whisper needs",
                "in a virtual machine, set the CPU type to \"host\"; otherwise see docs/reference/models.md",
            ));
        }
    }
    Ok(())
}
