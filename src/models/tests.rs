//! The store against a local stand-in for Hugging Face that serves a miniature Whisper.

use std::collections::HashMap;
use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, LazyLock, Mutex};

use serde_json::json;
use sha2::{Digest, Sha256};
use tempfile::TempDir;

use super::catalogue::{Model, Pinned, hex};
use super::checkpoint::{CONFIG, TOKENIZER, VOCABULARY, WEIGHTS};
use super::layout::{FILE_TYPE_Q8_0, Header};
use super::*;

const CONVERTED: &str = "ggml-mini-q8_0.bin";

pub(super) static MINIATURE: LazyLock<HashMap<&str, Vec<u8>>> = LazyLock::new(|| {
    let config = json!({
        "vocab_size": 51865, "num_mel_bins": 80, "d_model": 64,
        "max_source_positions": 1500, "encoder_attention_heads": 1, "encoder_layers": 1,
        "max_target_positions": 448, "decoder_attention_heads": 1, "decoder_layers": 1,
    });
    let vocabulary: HashMap<_, _> = (0..50257).map(|id| (format!("Ġ{id}"), id)).collect();
    let vocabulary = serde_json::to_vec(&vocabulary).unwrap();
    HashMap::from([(CONFIG, config.to_string().into()), (VOCABULARY, vocabulary), (WEIGHTS, miniature_weights())])
});

fn miniature_weights() -> Vec<u8> {
    let header = Header::new([51865, 1500, 64, 1, 1, 448, 64, 1, 1, 80, FILE_TYPE_Q8_0]).unwrap();
    let (mut index, mut end) = (serde_json::Map::new(), 0);
    for tensor in header.tensors() {
        let shape: Vec<_> = tensor.shape.iter().rev().filter(|&&length| length != 1).collect();
        let offsets = [end, end + tensor.numbers() * 2];
        end = offsets[1];
        index.insert(tensor.hugging_face_name, json!({"dtype": "F16", "shape": shape, "data_offsets": offsets}));
    }
    let index = serde_json::to_vec(&index).unwrap();
    // Small numbers, in a pattern whose length is prime, so that neighbouring blocks differ.
    let weights = (0..251).map(|byte| byte % 0x30).collect::<Vec<u8>>().repeat(end.div_ceil(251) as usize);
    [&(index.len() as u64).to_le_bytes()[..], &index, &weights[..end as usize]].concat()
}

pub(super) fn pin(path: &str, content: &[u8]) -> Pinned {
    Pinned { path: path.into(), bytes: content.len() as u64, sha256: hex(&Sha256::digest(content)) }
}

/// What the server does when it is asked for the weights.
#[derive(Clone, Copy, PartialEq)]
enum Serves {
    Faithfully,
    /// It breaks off after each fifth.
    InPieces,
    Nothing,
    OtherBytes,
    TooMuch,
    NotFound,
}

struct Rig {
    store: Store,
    dir: TempDir,
    /// The byte at which each request for the weights asked to start.
    requests: Arc<Mutex<Vec<usize>>>,
}

impl Rig {
    fn new(serves: Serves) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let hub = Hub::at(&format!("http://{}/", listener.local_addr().unwrap()));
        let requests = Arc::new(Mutex::new(Vec::new()));
        let log = requests.clone();
        std::thread::spawn(move || listener.incoming().flatten().for_each(|client| answer(client, serves, &log)));

        let files = MINIATURE.iter().map(|(path, content)| pin(path, content)).collect();
        let (name, licence, source) = ("mini".into(), "MIT".into(), "test/mini".into());
        let dir = TempDir::new().unwrap();
        let mut store = Store { hub, ..Store::new(dir.path()) };
        store.catalogue.models.push(Model { name, kind: Kind::Whisper, licence, source, eager: false, files });
        Self { store, dir, requests }
    }

    fn files(&self) -> Vec<String> {
        fs::read_dir(&self.dir).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect()
    }

    fn requests(&self) -> Vec<usize> {
        self.requests.lock().unwrap().clone()
    }

    fn put(&self, name: &str, content: &[u8]) -> String {
        let path = self.dir.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, content).unwrap();
        path.display().to_string()
    }
}

fn answer(mut client: TcpStream, serves: Serves, log: &Mutex<Vec<usize>>) {
    let head: Vec<_> = BufReader::new(&client).lines().map_while(|line| line.ok().filter(|l| !l.is_empty())).collect();
    let name = head[0].split(' ').nth(1).unwrap().strip_prefix("/test/mini/resolve/main/").unwrap();
    let range = head.iter().find_map(|line| line.strip_prefix("range: bytes=")?.strip_suffix('-')?.parse().ok());
    let mut body = MINIATURE[name][range.unwrap_or(0)..].to_vec();
    let (mut status, mut length) = (if range.is_some() { 206 } else { 200 }, body.len());
    if name == WEIGHTS {
        log.lock().unwrap().push(range.unwrap_or(0));
        match serves {
            Serves::InPieces => body.truncate(MINIATURE[name].len() / 5 + 1),
            Serves::Nothing => body.clear(),
            Serves::OtherBytes => body[length / 2] ^= 1,
            Serves::TooMuch => (body, length) = (body.repeat(2), length * 2),
            Serves::NotFound => status = 404,
            Serves::Faithfully => {}
        }
    }
    let head = format!("HTTP/1.1 {status} -\r\nContent-Length: {length}\r\nConnection: close\r\n\r\n");
    let _ = client.write_all(&[head.as_bytes(), &body].concat());
}

#[track_caller]
fn assert_fails<T: std::fmt::Debug>(result: Result<T>, saying: &str) {
    let error = result.unwrap_err().to_string();
    assert!(error.contains(saying), "expected \"{saying}\" in: {error}");
}

#[test]
fn two_pulls_at_once_download_once_and_whisper_cpp_opens_the_result() {
    let rig = Rig::new(Serves::Faithfully);
    let path = std::thread::scope(|scope| {
        scope.spawn(|| rig.store.whisper("mini").unwrap());
        rig.store.whisper("Mini").unwrap()
    });
    assert_eq!(rig.files(), [CONVERTED]);
    assert_eq!(rig.requests(), [0]);

    whisper_rs::install_logging_hooks();
    let model = whisper_rs::WhisperContext::new_with_params(path, Default::default()).unwrap();
    assert_eq!(model.token_to_str(42).unwrap(), " 42");
}

#[test]
fn the_converted_format_stays_as_released() {
    let rig = Rig::new(Serves::Faithfully);
    let converted = fs::read(rig.store.whisper("mini").unwrap()).unwrap();
    let (content, seal) = converted.split_at(converted.len() - 11);
    assert_eq!(seal, [b"vb1", &Sha256::digest(content)[..8]].concat());
    assert_eq!(rig.files(), ["ggml-mini-q8_0.bin"]);
}

#[test]
fn a_broken_download_carries_on_where_it_stopped() {
    let rig = Rig::new(Serves::InPieces);
    rig.store.whisper("mini").unwrap();
    assert!(rig.requests().len() >= 5 && rig.requests().is_sorted(), "{:?}", rig.requests());
}

#[test]
fn a_bad_download_leaves_nothing() {
    let check = |serves, saying| {
        let rig = Rig::new(serves);
        assert_fails(rig.store.whisper("mini"), saying);
        assert_eq!(rig.files(), [""; 0]);
    };
    check(Serves::Nothing, "cannot download");
    check(Serves::OtherBytes, "pinned checksum");
    check(Serves::TooMuch, "pinned checksum");
    check(Serves::NotFound, "404");
}

#[test]
fn damage_is_reported_and_a_pull_repairs_it() {
    let rig = Rig::new(Serves::Faithfully);
    let path = rig.store.whisper("mini").unwrap();
    let good = fs::read(&path).unwrap();
    let flipped = |at: usize| [&good[..at], &[good[at] ^ 0x10], &good[at + 1..]].concat();
    let check = |content: &[u8], saying| {
        rig.put(CONVERTED, content);
        assert_fails(rig.store.whisper("mini"), &format!("{saying}; run `voice-bridge models pull`"));
    };
    check(b"", "not a ggml Whisper model");
    check(b"<html>Sign in to this network</html>", "not a ggml Whisper model");
    check(&good[..good.len() / 2], "cut short");
    check(&good[..good.len() - 20], "cut short");
    check(&good[..good.len() - 1], "wrong length");
    check(&flipped(12), "header is not that of Whisper");
    check(&flipped(good.len() / 2), "checksum does not match");
    assert_eq!(rig.store.listing(Kind::Whisper, "mini").state, State::Damaged);

    rig.store.clone().repairing().whisper("mini").unwrap();
    assert!(fs::read(&path).unwrap() == good);
}

#[test]
fn the_users_own_ggml_file_is_checked_but_never_replaced() {
    let source = Rig::new(Serves::Faithfully);
    let sealed = fs::read(source.store.whisper("mini").unwrap()).unwrap();
    let unsealed = &sealed[..sealed.len() - 11];

    let rig = Rig::new(Serves::Faithfully);
    let path = rig.put("ggml-mini.bin", unsealed);
    for name in [path.as_str(), "ggml-mini.bin", "mini"] {
        assert_eq!(rig.store.whisper(name).unwrap(), Path::new(&path));
    }
    rig.put("ggml-mini.bin", &unsealed[..unsealed.len() - 1]);
    assert_fails(rig.store.clone().repairing().whisper(&path), "cut short; replace it");
    assert_eq!(rig.requests(), [0; 0]);
}

#[test]
fn the_users_own_checkpoint_is_converted() {
    let rig = Rig::new(Serves::Faithfully);
    rig.put("tuned/config.json", &MINIATURE[CONFIG]);
    assert_fails(rig.store.whisper("tuned"), "a Whisper folder needs");

    rig.put(&format!("tuned/{TOKENIZER}"), &[br#"{"model":{"vocab":"#, &MINIATURE[VOCABULARY][..], b"}}"].concat());
    rig.put("tuned/model.safetensors", &MINIATURE[WEIGHTS][..100_000]);
    assert_fails(rig.store.whisper("tuned"), "model.safetensors is cut short");

    rig.put("tuned/model.safetensors", &MINIATURE[WEIGHTS]);
    let converted = fs::read(rig.store.whisper("tuned").unwrap()).unwrap();
    assert!(converted == fs::read(rig.store.whisper("mini").unwrap()).unwrap());
}

#[test]
fn the_users_own_wake_word_comes_with_its_json() {
    let rig = Rig::new(Serves::Faithfully);
    let path = rig.put("hey_house.tflite", b"....TFL3");
    assert_eq!(rig.store.wake_word(&path).unwrap().json, None);
    rig.put("hey_house.json", b"{}");
    assert_eq!(rig.store.wake_word("Hey House").unwrap().json.unwrap(), b"{}");
    assert_fails(rig.store.wake_word(&rig.put("notes.tflite", b"some notes")), "not a TensorFlow Lite model");
}

#[test]
fn a_small_model_must_be_the_pinned_one() {
    let rig = Rig::new(Serves::Faithfully);
    let real = installed().vad().unwrap();
    rig.put("silero_vad_16k_sequence.onnx", &real);
    assert!(rig.store.vad().unwrap() == real);
    rig.put("silero_vad_16k_sequence.onnx", &vec![0; real.len()]);
    assert_fails(rig.store.vad(), "pinned checksum; run `voice-bridge models pull`");
}

#[test]
fn an_unknown_name_gets_the_choices() {
    let rig = Rig::new(Serves::Faithfully);
    assert_fails(rig.store.whisper("huge"), "one of tiny, base, small");
    assert_fails(rig.store.whisper(""), "one of tiny, base, small");
    assert_fails(rig.store.wake_word("computer"), "one of okay_nabu, hey_jarvis");
}

#[test]
fn the_list_marks_what_the_settings_need() {
    let rig = Rig::new(Serves::Faithfully);
    let own = rig.put("own.tflite", b"....TFL3");
    let list = rig.store.list("Small", &[&own]);
    let selected: Vec<_> = list.iter().filter(|row| row.selected).map(|row| (row.name.as_str(), row.state)).collect();
    assert_eq!(selected, [("small", State::Missing), ("silero", State::Missing), (&own, State::Ready)]);
}
