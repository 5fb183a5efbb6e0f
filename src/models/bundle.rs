//! The small models that a package installs beside the binary, so that its users need no pip.
//! That folder is the package's, and is never written to.

use std::path::{Path, PathBuf};

/// `/usr/share/voice-bridge/models` for `/usr/bin/voice-bridge`, and likewise under any other prefix.
pub(super) fn folder() -> Option<PathBuf> {
    beside(&std::env::current_exe().ok()?)
}

fn beside(binary: &Path) -> Option<PathBuf> {
    Some(binary.parent()?.parent()?.join("share/voice-bridge/models"))
}

#[cfg(test)]
mod tests {
    use std::fs;

    use tempfile::TempDir;

    use super::super::catalogue::{Kind, Model};
    use super::super::tests::pin;
    use super::super::{State, Store};
    use super::*;

    #[test]
    fn it_is_under_the_binarys_prefix() {
        assert_eq!(beside("/usr/bin/voice-bridge".as_ref()), Some("/usr/share/voice-bridge/models".into()));
        assert_eq!(beside("/voice-bridge".as_ref()), None);
    }

    #[test]
    fn only_a_whole_packaged_model_is_used_and_nothing_is_written() {
        let (own, packaged) = (TempDir::new().unwrap(), TempDir::new().unwrap());
        let mut store = Store { bundle: Some(packaged.path().into()), ..Store::new(own.path()) };
        let built_in = store.catalogue.find(Kind::WakeWord, "okay_nabu").unwrap().clone();
        let files = vec![pin("wheel/word.tflite", b"weights")];
        store.catalogue.models.push(Model { name: "word".into(), files, ..built_in });
        let (own_file, packaged_file) = (own.path().join("word.tflite"), packaged.path().join("word.tflite"));
        let listed = || {
            let listing = store.listing(Kind::WakeWord, "word");
            (listing.state, listing.path)
        };

        fs::write(&packaged_file, b"weights").unwrap();
        assert_eq!(store.wake_word("word").unwrap().tflite, b"weights");
        assert_eq!(listed(), (State::Ready, packaged_file.clone()));
        assert_eq!(fs::read_dir(&own).unwrap().count(), 0);

        fs::write(&packaged_file, b"weighty").unwrap();
        assert_eq!(listed(), (State::Missing, own_file.clone()));
        fs::write(&own_file, b"weights").unwrap();
        assert_eq!(store.wake_word("word").unwrap().tflite, b"weights");
    }
}
