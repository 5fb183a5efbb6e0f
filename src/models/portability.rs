//! Every kind of ggml file loads, even on the oldest x86-64 processor, which cannot run whisper.cpp.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use tempfile::TempDir;
use voice_bridge_whisper::Source;

use super::WhisperFile;
use super::checkpoint::{CONFIG, Checkpoint, VOCABULARY, WEIGHTS};
use super::convert::convert;
use super::layout::{FILE_TYPE_Q8_0, Header};
use super::tests::MINIATURE;
use crate::transcribe::{Settings, Transcriber};

const F32: u32 = 0;
const F16: u32 = 1;
const Q5_1: u32 = 2009;

/// The miniature Whisper as a ggml file.
fn miniature(dir: &Path, file_type: u32) -> PathBuf {
    let [config, vocabulary, weights] = [CONFIG, VOCABULARY, WEIGHTS].map(|name| {
        fs::write(dir.join(name), &MINIATURE[name]).unwrap();
        File::open(dir.join(name)).unwrap()
    });
    let mut checkpoint = Checkpoint::open(config, vocabulary, weights).unwrap();
    let mut fields = checkpoint.header.fields;
    fields[10] = file_type;
    checkpoint.header = Header::new(fields).unwrap();
    let path = dir.join(format!("{file_type}.bin"));
    convert(&checkpoint, File::create(&path).unwrap()).unwrap();
    path
}

#[test]
fn an_unquantised_file_reads_as_the_q8_0_one() {
    let dir = TempDir::new().unwrap();
    let [mut q8_0, mut others @ ..] = [FILE_TYPE_Q8_0, F16, F32]
        .map(|file_type| WhisperFile::open(File::open(miniature(dir.path(), file_type)).unwrap()).unwrap());
    for tensor in Header::new([51865, 1500, 64, 1, 1, 448, 64, 1, 1, 80, FILE_TYPE_Q8_0]).unwrap().tensors() {
        let read = |file: &mut WhisperFile| {
            let mut bytes = vec![0; tensor.storage.bytes(tensor.numbers()) as usize];
            Read::read_exact(file.tensor(&tensor.name).unwrap(), &mut bytes).unwrap();
            bytes
        };
        let expected = read(&mut q8_0);
        assert!(others.iter_mut().all(|other| read(other) == expected), "{}", tensor.name);
    }
}

#[test]
fn a_q5_1_file_is_written_loaded_and_warmed_up() {
    let dir = TempDir::new().unwrap();
    assert_eq!(Transcriber::start(&miniature(dir.path(), Q5_1), &Settings::default(), "en").err(), None);
}

#[test]
#[cfg(all(target_arch = "x86_64", target_os = "linux"))]
fn a_processor_with_no_avx_does_that_too() {
    let ran = std::process::Command::new("qemu-x86_64")
        .args(["-cpu", "qemu64"])
        .arg(std::env::current_exe().unwrap())
        .arg("a_q5_1_file_is_written_loaded_and_warmed_up")
        .output()
        .expect("install qemu-user");
    assert!(ran.status.success() && String::from_utf8_lossy(&ran.stdout).contains(" 1 passed"), "{ran:?}");
}
