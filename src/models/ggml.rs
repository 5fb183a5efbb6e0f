//! Reads a ggml Whisper file, and checks it from end to end. whisper.cpp trusts every length in it, and aborts or
//! reads rubbish if one is wrong, so no file may reach whisper.cpp without passing here.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Read, Seek, SeekFrom};

use sha2::{Digest, Sha256};
use voice_bridge_whisper::{Shape, Source};

use super::layout::{FFT_BINS, Header, MAGIC, SEAL_DIGEST_BYTES, SEAL_MARK};
use super::storage::{SLICE, Storage};

const LONGEST_TOKEN: u32 = 1024;
const LONGEST_NAME: u32 = 128;

pub(crate) struct WhisperFile {
    reader: Reader,
    header: Header,
    /// The bytes of each token that is text.
    pub(crate) tokens: Vec<Vec<u8>>,
    /// Where their numbers start.
    mel_filters: u64,
    tensors: HashMap<String, Stored>,
    /// The tensor last asked for, if it had to be converted.
    converted: Cursor<Vec<u8>>,
}

#[derive(Clone, Copy)]
struct Stored {
    start: u64,
    numbers: u64,
    storage: Storage,
    /// How a q8_0 file would store it.
    wanted: Storage,
}

/// The error's text completes "the file is damaged: …".
pub(super) fn verify(file: File) -> io::Result<()> {
    let checked = WhisperFile::open(file).and_then(|mut file| file.reader.seal());
    checked.map_err(|cause| match cause.kind() {
        io::ErrorKind::UnexpectedEof => io::Error::other("it is cut short"),
        _ => cause,
    })
}

fn require(condition: bool, otherwise: &str) -> io::Result<()> {
    if condition { Ok(()) } else { Err(io::Error::other(otherwise)) }
}

impl WhisperFile {
    /// Checks its structure, but not its checksum.
    pub(crate) fn open(file: File) -> io::Result<Self> {
        let mut reader = Reader(BufReader::with_capacity(1 << 16, file));
        require(reader.number().is_ok_and(|magic| magic == MAGIC), "it is not a ggml Whisper model")?;
        let header = Header::new(reader.numbers()?).ok_or(io::Error::other("its header is not that of Whisper"))?;
        require(reader.numbers()? == [header.mel_bands, FFT_BINS], "its mel filters have the wrong size")?;
        Ok(Self {
            mel_filters: reader.skip(u64::from(header.mel_bands * FFT_BINS) * 4)?,
            tokens: reader.vocabulary(&header)?,
            tensors: reader.tensors(&header)?,
            converted: Cursor::default(),
            reader,
            header,
        })
    }

    pub(crate) fn shape(&self) -> Shape {
        self.header.shape()
    }

    pub(crate) fn is_q8_0(&self) -> bool {
        self.header.is_q8_0()
    }

    fn at(&mut self, start: u64) -> io::Result<&mut dyn Read> {
        self.reader.0.seek(SeekFrom::Start(start))?;
        Ok(&mut self.reader.0)
    }
}

/// A file of any type reads as if it were q8_0.
impl Source for WhisperFile {
    fn mel_filters(&mut self) -> io::Result<&mut dyn Read> {
        self.at(self.mel_filters)
    }

    fn tensor(&mut self, name: &str) -> io::Result<&mut dyn Read> {
        let Stored { start, numbers, storage, wanted } =
            *self.tensors.get(name).ok_or_else(|| io::Error::other(format!("it lacks {name}")))?;
        if storage == wanted {
            return self.at(start);
        }
        let (from, mut bytes) = (self.at(start)?, Vec::new());
        for first in (0..numbers).step_by(SLICE as usize) {
            bytes.extend(wanted.encode(&storage.decode(from, SLICE.min(numbers - first) as usize)?));
        }
        self.converted = Cursor::new(bytes);
        Ok(&mut self.converted)
    }
}

struct Reader(BufReader<File>);

impl Reader {
    fn vocabulary(&mut self, header: &Header) -> io::Result<Vec<Vec<u8>>> {
        let count = self.number()?;
        require((header.text_tokens()..=header.vocabulary).contains(&count), "its vocabulary has the wrong size")?;
        let token = |_| {
            let length = self.number()?;
            require(length <= LONGEST_TOKEN, "its vocabulary is garbled")?;
            self.bytes(length)
        };
        let mut tokens = (0..count).map(token).collect::<io::Result<Vec<_>>>()?;
        tokens.truncate(header.text_tokens() as usize);
        Ok(tokens)
    }

    fn tensors(&mut self, header: &Header) -> io::Result<HashMap<String, Stored>> {
        let tensors = header.tensors();
        let with_q8_0 = tensors.iter().zip(header.as_q8_0().tensors());
        let mut unseen: HashMap<_, _> =
            with_q8_0.map(|(tensor, q8_0)| (tensor.name.as_bytes(), (tensor, q8_0.storage))).collect();
        let mut stored = HashMap::new();
        while !unseen.is_empty() {
            let [dimensions, name_length, storage] = self.numbers()?;
            require(dimensions <= 3 && name_length <= LONGEST_NAME, "a tensor is garbled")?;
            let shape = (0..dimensions).map(|_| self.number()).collect::<io::Result<Vec<_>>>()?;
            let name = self.bytes(name_length)?;
            let (tensor, wanted) =
                unseen.remove(name.as_slice()).ok_or(io::Error::other("it has an unknown tensor"))?;
            require(shape == tensor.shape && storage == tensor.storage.0, "a tensor has the wrong shape or type")?;
            let (numbers, storage) = (tensor.numbers(), tensor.storage);
            let start = self.skip(storage.bytes(numbers))?;
            stored.insert(tensor.name.clone(), Stored { start, numbers, storage, wanted });
        }
        Ok(stored)
    }

    /// Files from other converters have no seal, so their weights are taken on trust.
    fn seal(&mut self) -> io::Result<()> {
        let sealed_bytes = self.0.stream_position()?;
        match self.0.get_ref().metadata()?.len().checked_sub(sealed_bytes) {
            None => return Err(io::ErrorKind::UnexpectedEof.into()),
            Some(0) => return Ok(()),
            Some(rest) => require(rest == (SEAL_MARK.len() + SEAL_DIGEST_BYTES) as u64, "it has the wrong length")?,
        }
        let mut seal = Vec::new();
        self.0.read_to_end(&mut seal)?;
        let digest = self.digest_of_first(sealed_bytes)?;
        require(seal == [SEAL_MARK, &digest[..SEAL_DIGEST_BYTES]].concat(), "its checksum does not match")
    }

    fn digest_of_first(&mut self, bytes: u64) -> io::Result<Vec<u8>> {
        self.0.rewind()?;
        let mut content = (&mut self.0).take(bytes);
        let mut digest = Sha256::new();
        while let chunk @ [_, ..] = content.fill_buf()? {
            digest.update(chunk);
            let length = chunk.len();
            content.consume(length);
        }
        Ok(digest.finalize().to_vec())
    }

    fn number(&mut self) -> io::Result<u32> {
        let mut bytes = [0; 4];
        self.0.read_exact(&mut bytes)?;
        Ok(u32::from_le_bytes(bytes))
    }

    fn numbers<const N: usize>(&mut self) -> io::Result<[u32; N]> {
        let mut numbers = [0; N];
        for number in &mut numbers {
            *number = self.number()?;
        }
        Ok(numbers)
    }

    fn bytes(&mut self, length: u32) -> io::Result<Vec<u8>> {
        let mut bytes = vec![0; length as usize];
        self.0.read_exact(&mut bytes)?;
        Ok(bytes)
    }

    /// Returns where they start.
    fn skip(&mut self, bytes: u64) -> io::Result<u64> {
        let start = self.0.stream_position()?;
        self.0.seek_relative(bytes as i64)?;
        Ok(start)
    }
}
