//! Checks a ggml Whisper file from end to end. whisper.cpp trusts every length in it, and aborts or
//! reads rubbish if one is wrong, so no file may reach whisper.cpp without passing here.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek};

use sha2::{Digest, Sha256};

use super::layout::{FFT_BINS, Header, MAGIC, SEAL_DIGEST_BYTES, SEAL_MARK};

const LONGEST_TOKEN: u32 = 1024;
const LONGEST_NAME: u32 = 128;

/// The error's text completes "the file is damaged: …".
pub(super) fn verify(file: File) -> io::Result<()> {
    let mut reader = Reader(BufReader::with_capacity(1 << 16, file));
    reader.whole_file().map_err(|cause| match cause.kind() {
        io::ErrorKind::UnexpectedEof => io::Error::other("it is cut short"),
        _ => cause,
    })
}

fn require(condition: bool, otherwise: &str) -> io::Result<()> {
    if condition { Ok(()) } else { Err(io::Error::other(otherwise)) }
}

struct Reader(BufReader<File>);

impl Reader {
    fn whole_file(&mut self) -> io::Result<()> {
        require(self.number().is_ok_and(|magic| magic == MAGIC), "it is not a ggml Whisper model")?;
        let header = Header::new(self.numbers()?).ok_or(io::Error::other("its header is not that of Whisper"))?;
        require(self.numbers()? == [header.mel_bands, FFT_BINS], "its mel filters have the wrong size")?;
        self.skip(u64::from(header.mel_bands * FFT_BINS) * 4)?;
        self.vocabulary(&header)?;
        self.tensors(&header)?;
        self.seal()
    }

    fn vocabulary(&mut self, header: &Header) -> io::Result<()> {
        let tokens = self.number()?;
        require((header.text_tokens()..=header.vocabulary).contains(&tokens), "its vocabulary has the wrong size")?;
        for _ in 0..tokens {
            let length = self.number()?;
            require(length <= LONGEST_TOKEN, "its vocabulary is garbled")?;
            self.skip(length.into())?;
        }
        Ok(())
    }

    fn tensors(&mut self, header: &Header) -> io::Result<()> {
        let tensors = header.tensors();
        let mut unseen: HashMap<_, _> = tensors.iter().map(|tensor| (tensor.name.as_bytes(), tensor)).collect();
        while !unseen.is_empty() {
            let [dimensions, name_length, storage] = self.numbers()?;
            require(dimensions <= 3 && name_length <= LONGEST_NAME, "a tensor is garbled")?;
            let shape = (0..dimensions).map(|_| self.number()).collect::<io::Result<Vec<_>>>()?;
            let mut name = vec![0; name_length as usize];
            self.0.read_exact(&mut name)?;
            let tensor = unseen.remove(name.as_slice()).ok_or(io::Error::other("it has an unknown tensor"))?;
            require(shape == tensor.shape && storage == tensor.storage.0, "a tensor has the wrong shape or type")?;
            self.skip(tensor.storage.bytes(tensor.numbers()))?;
        }
        Ok(())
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

    fn skip(&mut self, bytes: u64) -> io::Result<()> {
        self.0.seek_relative(bytes as i64)
    }
}
