//! Turns the `whisper.model` setting into a ggml file, downloading and converting if it must.
//! It never returns a file that `verify` has not passed, and never changes the user's own.

use std::fs::File;
use std::io;
use std::os::unix::{ffi::OsStrExt, fs::MetadataExt};
use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};

use super::catalogue::{Kind, Model, hex};
use super::checkpoint::{CONFIG, Checkpoint, TOKENIZER, VOCABULARY, WEIGHTS};
use super::folder::{self, Folder};
use super::{Found, Store, convert::convert, damaged, ggml::verify, progress};
use crate::error::{Error, Result};

/// Where a model comes from.
enum Origin<'a> {
    Catalogue(&'a Model),
    /// The user's folder in Hugging Face's format.
    Checkpoint(PathBuf),
    /// The user's ggml file.
    Ggml(PathBuf),
}

impl Store {
    /// A built-in size, a ggml file, or a folder in Hugging Face's format.
    pub(crate) fn whisper(&self, name_or_path: &str) -> Result<PathBuf> {
        let origin = self.origin(name_or_path);
        let path = self.path_of(&origin);
        let find = || find(&path, &origin);
        match &origin {
            Origin::Catalogue(model) => self.obtain(find, |folder| self.download(model, folder)),
            Origin::Checkpoint(dir) => self.obtain(find, |folder| convert_own(dir, folder)),
            Origin::Ggml(_) => find().unwrap_or_else(|| Err(self.no_such_whisper(name_or_path))),
        }?;
        Ok(path)
    }

    /// Whether there is nothing to download or convert. It may still be damaged.
    pub(crate) fn has_whisper(&self, name_or_path: &str) -> bool {
        self.path_of(&self.origin(name_or_path)).exists()
    }

    pub(super) fn inspect_whisper(&self, name_or_path: &str) -> (PathBuf, Found<()>) {
        let origin = self.origin(name_or_path);
        let path = self.path_of(&origin);
        let found = find(&path, &origin);
        (path, found)
    }

    fn origin(&self, name: &str) -> Origin<'_> {
        // whisper.cpp's own name for a model that is not quantised.
        let unquantised = |name: &str| self.dir.join(format!("ggml-{name}.bin"));
        if let Some(model) = self.catalogue.find(Kind::Whisper, name) {
            let own = unquantised(&model.name);
            let only_own = own.exists() && !self.dir.join(file_name(&model.name)).exists();
            return if only_own { Origin::Ggml(own) } else { Origin::Catalogue(model) };
        }
        let candidates = [name.into(), self.dir.join(name), self.dir.join(file_name(name)), unquantised(name)];
        match candidates.into_iter().find(|path| !name.is_empty() && path.exists()) {
            Some(dir) if dir.is_dir() => Origin::Checkpoint(dir),
            file => Origin::Ggml(file.unwrap_or_else(|| name.into())),
        }
    }

    fn path_of(&self, origin: &Origin) -> PathBuf {
        match origin {
            Origin::Catalogue(model) => self.dir.join(file_name(&model.name)),
            Origin::Checkpoint(dir) => self.dir.join(own_file_name(dir)),
            Origin::Ggml(path) => path.clone(),
        }
    }

    fn download(&self, model: &Model, folder: &Folder) -> Result<()> {
        let megabytes = model.files.iter().map(|file| file.bytes).sum::<u64>() / 1_000_000;
        progress::announce(&format!("Fetching {} ({megabytes} MB) from Hugging Face", model.source));
        let download = |name: &str| {
            let pinned = model.files.iter().find(|file| file.path == name);
            self.hub.download(&model.source, pinned.expect("the catalogue pins a whole checkpoint"), folder)
        };
        let files = [download(CONFIG)?, download(VOCABULARY)?, download(WEIGHTS)?];
        convert_into(folder, &file_name(&model.name), files, &model.source)
    }

    fn no_such_whisper(&self, name: &str) -> Error {
        Error::usage(
            format!("there is no Whisper model or file called \"{name}\""),
            format!(
                "set whisper.model to `auto`, to one of {}, or to the path of a ggml file or a Hugging Face folder",
                self.catalogue.names(Kind::Whisper)
            ),
        )
    }
}

fn find(path: &Path, origin: &Origin) -> Found<()> {
    path.exists().then(|| {
        verify(folder::open(path)?).map_err(|why| {
            let mut error = damaged(path, &why.to_string());
            if let Origin::Ggml(_) = origin {
                error.help = "replace it with a good copy, or set whisper.model to another model".into();
            }
            error
        })
    })
}

fn convert_own(dir: &Path, folder: &Folder) -> Result<()> {
    let open = |name| {
        folder::open(&dir.join(name)).map_err(|error| {
            Error::new(
                error.what,
                format!("a Whisper folder needs {CONFIG}, {WEIGHTS}, and {VOCABULARY} or {TOKENIZER}"),
            )
        })
    };
    let files = [open(CONFIG)?, open(VOCABULARY).or_else(|_| open(TOKENIZER))?, open(WEIGHTS)?];
    convert_into(folder, &own_file_name(dir), files, &dir.display().to_string())
}

fn convert_into(folder: &Folder, name: &str, [config, vocabulary, weights]: [File; 3], source: &str) -> Result<()> {
    progress::announce(&format!("Converting {source} to {name}"));
    let mut ggml = folder.scratch()?;
    let converted =
        Checkpoint::open(config, vocabulary, weights).and_then(|checkpoint| convert(&checkpoint, &mut ggml));
    converted.map_err(|cause| match cause.kind() {
        io::ErrorKind::InvalidData => Error::new(
            format!("cannot convert {source}: {cause}"),
            "download that model again, or set whisper.model to base",
        ),
        _ => folder.error(&cause),
    })?;
    folder.keep(ggml, name)
}

/// whisper.cpp's own naming, so that its ready-made files can be dropped into the folder.
fn file_name(model: &str) -> String {
    format!("ggml-{model}-q8_0.bin")
}

/// Changes when the weights do, so that a retrained model is converted again.
fn own_file_name(dir: &Path) -> String {
    let dir = dir.canonicalize().unwrap_or_else(|_| dir.to_owned());
    let mut identity = Sha256::new_with_prefix(dir.as_os_str().as_bytes());
    if let Ok(weights) = dir.join(WEIGHTS).metadata() {
        identity.update(format!("{} {}.{}", weights.len(), weights.mtime(), weights.mtime_nsec()));
    }
    file_name(&format!("own-{}", hex(&identity.finalize()[..6])))
}
