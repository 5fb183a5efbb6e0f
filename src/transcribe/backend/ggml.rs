//! What ggml, the library under whisper.cpp, can use on this machine.
//! Its processor back end is compiled for one set of instructions, so nothing may reach that unless [`lacking`] is
//! empty. Even its list of devices runs that code. The rest of ggml and whisper.cpp runs on any processor.

use std::ffi::{CStr, c_char, c_int, c_void};
use std::sync::{LazyLock, Once};

use whisper_rs::whisper_rs_sys as sys;

/// A function of ggml's that says whether it was compiled to use something.
type Uses = unsafe extern "C" fn() -> c_int;

/// The instructions that ggml was compiled with and this processor does not have.
/// ggml itself is asked, since `cargo install --git` ignores `.cargo/config.toml` and compiles it for its own machine.
pub(super) fn lacking() -> Vec<&'static str> {
    // SAFETY: each only returns a constant.
    let is_lacking = |&(_, uses, is_here): &(_, Uses, bool)| !is_here && unsafe { uses() } != 0;
    instruction_sets().into_iter().filter(is_lacking).map(|(name, ..)| name).collect()
}

#[cfg(target_arch = "x86_64")]
fn instruction_sets() -> Vec<(&'static str, Uses, bool)> {
    use std::arch::is_x86_feature_detected as has;
    vec![
        ("SSSE3", sys::ggml_cpu_has_ssse3, has!("ssse3")),
        ("AVX", sys::ggml_cpu_has_avx, has!("avx")),
        ("AVX2", sys::ggml_cpu_has_avx2, has!("avx2")),
        ("FMA", sys::ggml_cpu_has_fma, has!("fma")),
        ("F16C", sys::ggml_cpu_has_f16c, has!("f16c")),
        ("BMI2", sys::ggml_cpu_has_bmi2, has!("bmi2")),
        ("AVX-VNNI", sys::ggml_cpu_has_avx_vnni, has!("avxvnni")),
        ("AVX-512", sys::ggml_cpu_has_avx512, has!("avx512bw")),
        ("AVX-512 VBMI", sys::ggml_cpu_has_avx512_vbmi, has!("avx512vbmi")),
        ("AVX-512 VNNI", sys::ggml_cpu_has_avx512_vnni, has!("avx512vnni")),
        ("AVX-512 BF16", sys::ggml_cpu_has_avx512_bf16, has!("avx512bf16")),
    ]
}

#[cfg(target_arch = "aarch64")]
fn instruction_sets() -> Vec<(&'static str, Uses, bool)> {
    use std::arch::is_aarch64_feature_detected as has;
    vec![
        ("dot products", sys::ggml_cpu_has_dotprod, has!("dotprod")),
        ("FP16", sys::ggml_cpu_has_fp16_va, has!("fp16")),
        ("I8MM", sys::ggml_cpu_has_matmul_int8, has!("i8mm")),
        ("SVE", sys::ggml_cpu_has_sve, has!("sve")),
    ]
}

#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
fn instruction_sets() -> Vec<(&'static str, Uses, bool)> {
    Vec::new()
}

/// Whether it has its faster matrix products, which `.cargo/config.toml` asks for.
pub(super) fn has_llamafile() -> bool {
    // SAFETY: it only returns a constant.
    unsafe { sys::ggml_cpu_has_llamafile() != 0 }
}

/// The name of the GPU that whisper.cpp would take. In a build for GPUs, the first call logs it, or why there is none.
pub(super) fn gpu() -> Option<&'static str> {
    static GPU: LazyLock<Option<String>> = LazyLock::new(|| match first_gpu() {
        Ok(name) => {
            tracing::info!("Whisper runs on {name}");
            Some(name)
        }
        Err(reason) => {
            tracing::warn!("Whisper runs on the processor, because {reason}");
            None
        }
    });
    if cfg!(any(feature = "cuda", feature = "vulkan")) { GPU.as_deref() } else { None }
}

fn first_gpu() -> Result<String, String> {
    const GPUS: [sys::ggml_backend_dev_type; 2] = [
        sys::ggml_backend_dev_type_GGML_BACKEND_DEVICE_TYPE_GPU,
        sys::ggml_backend_dev_type_GGML_BACKEND_DEVICE_TYPE_IGPU,
    ];
    if let lacking @ [_, ..] = &lacking()[..] {
        return Err(format!(
            "this build needs {} to use a GPU; build it on this machine with GGML_NATIVE=ON, \
             or in a virtual machine set the CPU type to \"host\"",
            lacking.join(", ")
        ));
    }
    forward_warnings();
    // SAFETY: this processor can make ggml's list of devices, which lasts as long as the process, as do their names.
    let found = unsafe {
        let mut devices = (0..sys::ggml_backend_dev_count()).map(|index| sys::ggml_backend_dev_get(index));
        devices.find(|&device| GPUS.contains(&sys::ggml_backend_dev_type(device))).map(|device| {
            [sys::ggml_backend_dev_name(device), sys::ggml_backend_dev_description(device)]
                .map(|text| CStr::from_ptr(text).to_string_lossy())
        })
    };
    let [name, description] = found.ok_or("no GPU was found; check its driver, and that this user may open it")?;
    Ok(format!("{name} ({description})"))
}

/// Puts ggml's warnings in our log, since only they say why a GPU failed, and drops all else that would be printed.
pub(super) fn forward_warnings() {
    unsafe extern "C" fn forward(level: sys::ggml_log_level, text: *const c_char, _: *mut c_void) {
        if matches!(level, sys::ggml_log_level_GGML_LOG_LEVEL_WARN | sys::ggml_log_level_GGML_LOG_LEVEL_ERROR) {
            // SAFETY: ggml passes a string that it has just formatted.
            let text = unsafe { CStr::from_ptr(text) }.to_string_lossy();
            // whisper.cpp's own failures come back as errors, and it calls each stop before the encoder one.
            if !text.starts_with("whisper_") {
                tracing::warn!("{}", text.trim());
            }
        }
    }
    static ONCE: Once = Once::new();
    // SAFETY: `forward` may be called from any thread. This sets ggml's callback too.
    ONCE.call_once(|| unsafe { sys::whisper_log_set(Some(forward), std::ptr::null_mut()) });
}
