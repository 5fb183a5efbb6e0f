//! Reads a Whisper model in Hugging Face's format: its dimensions, vocabulary and weights.
//! It never holds more than a slice of the weights, which may be larger than the machine's memory.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, BufReader, Read};
use std::os::unix::fs::FileExt;

use half::{bf16, f16};
use safetensors::{Dtype, tensor::Metadata};
use serde::{Deserialize, de::DeserializeOwned};

use super::layout::{FILE_TYPE_Q8_0, Header, Tensor};

pub(super) const CONFIG: &str = "config.json";
pub(super) const VOCABULARY: &str = "vocab.json";
/// Holds the vocabulary too, and is all that some folders have.
pub(super) const TOKENIZER: &str = "tokenizer.json";
pub(super) const WEIGHTS: &str = "model.safetensors";

const JSON_LIMIT: u64 = 16 << 20;

pub(super) struct Checkpoint {
    pub(super) header: Header,
    /// The bytes of each text token, by id.
    pub(super) tokens: Vec<Vec<u8>>,
    weights: File,
    index: Metadata,
    data_start: u64,
}

#[derive(Deserialize)]
struct Config {
    vocab_size: u32,
    num_mel_bins: u32,
    d_model: u32,
    max_source_positions: u32,
    encoder_attention_heads: u32,
    encoder_layers: u32,
    max_target_positions: u32,
    decoder_attention_heads: u32,
    decoder_layers: u32,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Vocabulary {
    Plain(HashMap<String, u32>),
    Tokenizer { model: TokenizerModel },
}

#[derive(Deserialize)]
struct TokenizerModel {
    vocab: HashMap<String, u32>,
}

impl Checkpoint {
    pub(super) fn open(config: File, vocabulary: File, mut weights: File) -> io::Result<Self> {
        let header = parse::<Config>(config, CONFIG)?.header();
        let header = header.ok_or_else(|| invalid(format!("{CONFIG} does not describe a Whisper model")))?;
        let tokens = parse::<Vocabulary>(vocabulary, "the vocabulary")?.tokens(header.text_tokens());
        let tokens = tokens.ok_or_else(|| invalid("the vocabulary is not Whisper's".into()))?;

        let mut index_bytes = [0; 8];
        weights.read_exact(&mut index_bytes).map_err(|_| invalid(format!("{WEIGHTS} is cut short")))?;
        let index_bytes = u64::from_le_bytes(index_bytes).min(JSON_LIMIT);
        let index: Metadata = parse((&weights).take(index_bytes), WEIGHTS)?;
        let data_start = 8 + index_bytes;
        if weights.metadata()?.len().saturating_sub(data_start) < index.data_len() as u64 {
            return Err(invalid(format!("{WEIGHTS} is cut short")));
        }
        Ok(Self { header, tokens, weights, index, data_start })
    }

    /// `count` numbers of a tensor, from its `first`.
    pub(super) fn read(&self, tensor: &Tensor, first: u64, count: usize) -> io::Result<Vec<f32>> {
        let name = &tensor.hugging_face_name;
        let info = self.index.info(name).ok_or_else(|| invalid(format!("{WEIGHTS} has no {name}")))?;
        let expected = tensor.shape.iter().rev().map(|&length| length as usize).filter(|&length| length != 1);
        if !expected.eq(info.shape.iter().copied()) {
            return Err(invalid(format!("the shape of {name} does not fit {CONFIG}")));
        }
        let width = info.dtype.bitsize() / 8;
        let mut bytes = vec![0; count * width];
        self.weights.read_exact_at(&mut bytes, self.data_start + info.data_offsets.0 as u64 + first * width as u64)?;
        Ok(match info.dtype {
            Dtype::F32 => bytes.as_chunks().0.iter().map(|&number| f32::from_le_bytes(number)).collect(),
            Dtype::F16 => bytes.as_chunks().0.iter().map(|&number| f16::from_le_bytes(number).to_f32()).collect(),
            Dtype::BF16 => bytes.as_chunks().0.iter().map(|&number| bf16::from_le_bytes(number).to_f32()).collect(),
            other => return Err(invalid(format!("{name} is {other:?}, and only floating-point weights convert"))),
        })
    }
}

impl Config {
    fn header(&self) -> Option<Header> {
        Header::new([
            self.vocab_size,
            self.max_source_positions,
            self.d_model,
            self.encoder_attention_heads,
            self.encoder_layers,
            self.max_target_positions,
            self.d_model,
            self.decoder_attention_heads,
            self.decoder_layers,
            self.num_mel_bins,
            FILE_TYPE_Q8_0,
        ])
    }
}

impl Vocabulary {
    fn tokens(self, count: u32) -> Option<Vec<Vec<u8>>> {
        let (Self::Plain(ids) | Self::Tokenizer { model: TokenizerModel { vocab: ids } }) = self;
        let alphabet = byte_alphabet();
        let spellings: HashMap<_, _> = ids.into_iter().map(|(spelling, id)| (id, spelling)).collect();
        (0..count)
            .map(|id| spellings.get(&id)?.chars().map(|letter| alphabet.get(&letter).copied()).collect())
            .collect()
    }
}

/// GPT-2 spells a printable byte as itself, and the others as the characters from U+0100 on.
fn byte_alphabet() -> HashMap<char, u8> {
    let (printable, others): (Vec<u8>, Vec<u8>) =
        (0..=u8::MAX).partition(|byte| matches!(byte, b'!'..=b'~' | 0xa1..=0xac | 0xae..));
    printable.into_iter().map(|byte| (char::from(byte), byte)).chain(('\u{100}'..).zip(others)).collect()
}

fn parse<T: DeserializeOwned>(json: impl Read, name: &str) -> io::Result<T> {
    serde_json::from_reader(BufReader::new(json.take(JSON_LIMIT)))
        .map_err(|cause| invalid(format!("{name} is not valid: {cause}")))
}

fn invalid(what: String) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, what)
}
