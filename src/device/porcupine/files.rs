//! Finds this machine's library, the model and the keyword in the folder of the `pvporcupine` package.
//! It only looks at names, and loads nothing.

use std::path::{Path, PathBuf};

use secrecy::ExposeSecret;
use serde::{Deserialize, Serialize};

use crate::{
    error::{Error, Result},
    listen::Settings,
};

/// As Picovoice ends the names of keyword files, after an underscore.
const PLATFORMS: [&str; 9] =
    ["linux", "raspberry-pi", "mac", "windows", "android", "ios", "wasm", "jetson", "beaglebone"];

/// This machine's platform, and its folder under `lib`. What is built for the Pi 3 runs on every later Pi.
const OWN: (&str, &str) = if cfg!(target_os = "macos") {
    ("mac", if cfg!(target_arch = "aarch64") { "arm64" } else { "x86_64" })
} else if cfg!(target_arch = "aarch64") {
    ("raspberry-pi", "cortex-a53-aarch64")
} else if cfg!(target_arch = "arm") {
    ("raspberry-pi", "cortex-a53")
} else {
    ("linux", "x86_64")
};

/// All that it takes to start the engine. It holds the key, so it has no `Debug`.
#[derive(Serialize, Deserialize)]
pub(super) struct Recipe {
    pub(super) library: PathBuf,
    pub(super) model: PathBuf,
    pub(super) keyword: PathBuf,
    pub(super) sensitivity: f32,
    pub(super) key: Option<String>,
}

impl Recipe {
    pub(super) fn find(word: &str, settings: &Settings, models_dir: &Path) -> Result<Self> {
        let dir = settings.porcupine_dir.clone().unwrap_or_else(|| models_dir.join("pvporcupine"));
        let file = |set: &Option<PathBuf>, usual: &str| {
            let path = set.clone().unwrap_or_else(|| dir.join(usual));
            // A bare name would send the loader to the system's folders.
            path.canonicalize().map_err(|cause| {
                let install = format!("pip install --no-deps --target {} pvporcupine==1.9.5", models_dir.display());
                Error::new(
                    format!("cannot read {}: {cause}", path.display()),
                    format!("run `{install}`, or check wake.porcupine_dir"),
                )
            })
        };
        let library = format!("lib/{}/{}/libpv_porcupine{}", OWN.0, OWN.1, std::env::consts::DLL_SUFFIX);
        Ok(Self {
            library: file(&settings.porcupine_library, &library)?,
            model: file(&settings.porcupine_model, "lib/common/porcupine_params.pv")?,
            keyword: keyword(word, &dir.join("resources/keyword_files").join(OWN.0))?,
            sensitivity: settings.sensitivity.value(),
            key: settings.porcupine_key.as_ref().map(|key| key.expose_secret().into()),
        })
    }
}

fn keyword(word: &str, built_in: &Path) -> Result<PathBuf> {
    if word.to_lowercase().ends_with(".ppn") {
        return own_keyword(Path::new(word));
    }
    let files = std::fs::read_dir(built_in).into_iter().flatten().flatten();
    let mut keywords: Vec<_> = files
        .filter_map(|file| Some((file.file_name().to_str()?.split_once('_')?.0.to_owned(), file.path())))
        .collect();
    keywords.sort();
    let wanted = word.to_lowercase().replace(['_', '-'], " ");
    keywords.iter().find(|(name, _)| *name == wanted).map(|(_, path)| path.clone()).ok_or_else(|| {
        let names: Vec<_> = keywords.iter().map(|(name, _)| name.as_str()).collect();
        let help = format!("set wake.word to the path of a .ppn file, or to one of: {}", names.join(", "));
        Error::new(format!("it has no keyword called \"{word}\""), help)
    })
}

fn own_keyword(path: &Path) -> Result<PathBuf> {
    let name = path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
    // The last, as the keyword itself may be "mac".
    match name.split('_').skip(1).filter(|part| PLATFORMS.contains(part)).last() {
        Some(platform) if platform != OWN.0 => Err(Error::new(
            format!("the keyword file {} is for {platform}, and this machine needs one for {}", path.display(), OWN.0),
            format!("get the same keyword for {} from Picovoice", OWN.0),
        )),
        _ => path.canonicalize().map_err(|cause| Error::file("read", path, &cause)),
    }
}
