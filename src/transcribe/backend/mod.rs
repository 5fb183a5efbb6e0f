//! Opens a model file, and puts it on the fastest back end that can run it here.

mod cores;
mod cpp;
mod ggml;
#[cfg(test)]
mod tests;

use std::{fmt::Display, fs::File, io, path::Path};

use voice_bridge_whisper::{Backend, Engine, Task, Vocabulary, Whisper, instructions};

use crate::error::{Error, Result};
use crate::models::WhisperFile;
use cpp::Cpp;

/// With what it runs on, such as "AVX2" or the name of a GPU.
pub(super) fn load(path: &Path, threads: usize, language: &str) -> Result<(Engine, &'static str)> {
    if let Some(gpu) = ggml::gpu() {
        match load_on(Some(gpu), path, threads, language) {
            Ok(loaded) => return Ok(loaded),
            Err(error) => tracing::warn!("{}; trying without the GPU", error.what),
        }
    }
    load_on(None, path, threads, language)
}

fn load_on(gpu: Option<&'static str>, path: &Path, threads: usize, language: &str) -> Result<(Engine, &'static str)> {
    let mut file = File::open(path).and_then(WhisperFile::open).map_err(|cause| unusable(path, cause))?;
    let vocabulary = Vocabulary::new(std::mem::take(&mut file.tokens), file.shape().vocabulary);
    let task = task(&vocabulary, language)?;
    // Our kernels would round another kind of file to q8_0, so whisper.cpp gets it wherever it can run.
    let is_for_cpp = gpu.is_some() || (!file.is_q8_0() && ggml::lacking().is_empty());
    let (backend, runs_on): (Box<dyn Backend>, _) = match instructions() {
        Some(instructions) if !is_for_cpp => {
            let whisper = Whisper::load(file.shape(), &mut file, threads);
            (Box::new(whisper.map_err(|cause| unusable(path, cause))?), instructions)
        }
        _ => (Box::new(Cpp::load(path, gpu.is_some(), threads)?), gpu.unwrap_or("whisper.cpp")),
    };
    Ok((Engine::new(backend, vocabulary, task).map_err(|cause| unusable(path, cause))?, runs_on))
}

fn task(vocabulary: &Vocabulary, language: &str) -> Result<Task> {
    // Whisper knows languages, not their regions.
    let code = language.trim().split(['-', '_']).next().unwrap_or_default().to_lowercase();
    let id = code.chars().all(char::is_alphabetic).then(|| whisper_rs::get_lang_id(&code)).flatten();
    id.and_then(|id| vocabulary.transcribing(id)).ok_or_else(|| {
        Error::usage(
            format!("this Whisper model does not know the language \"{language}\""),
            "set understand.language to a code such as en or de; a model named .en knows only English",
        )
    })
}

fn unusable(path: &Path, cause: impl Display) -> Error {
    Error::new(
        format!("cannot load the Whisper model {}: {cause}", path.display()),
        "check that there is enough memory for it, or delete it and run `voice-bridge models pull`",
    )
}

pub(super) fn failed(cause: io::Error) -> Error {
    Error::new(format!("Whisper failed: {cause}"), "check that there is enough free memory, then try again")
}
