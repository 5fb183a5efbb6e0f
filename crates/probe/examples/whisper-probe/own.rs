//! The bridge's own kernels, on a q8_0 file that `voice-bridge models pull` has checked.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::time::{Duration, Instant};

use voice_bridge_whisper::{Shape, Source, Whisper, Window, instructions};

use crate::{Network, Result};

const MEL_FILTERS: &str = "mel filters";
const TENSORS_OUTSIDE_LAYERS: usize = 11;

pub(crate) fn load(path: &str, threads: usize) -> Result<Whisper> {
    let mut model = Model { file: BufReader::new(File::open(path)?), starts: HashMap::new() };
    Ok(Whisper::load(model.index()?, &mut model, threads)?)
}

impl Network for Whisper {
    fn runs_on(&self) -> &'static str {
        instructions().unwrap_or_default()
    }

    fn encode(&mut self, samples: &[f32], positions: usize) -> Result<Duration> {
        let began = Instant::now();
        Whisper::encode(self, samples, &Window::cut(positions), &|| false);
        Ok(began.elapsed())
    }

    fn decode(&mut self, kept: usize, tokens: &[i32]) -> Result<()> {
        Whisper::decode(self, kept, tokens);
        Ok(())
    }

    fn logits(&self) -> Result<&[f32]> {
        Ok(Whisper::logits(self))
    }
}

struct Model {
    file: BufReader<File>,
    starts: HashMap<String, u64>,
}

impl Model {
    fn index(&mut self) -> io::Result<Shape> {
        let [_, vocabulary, _, width, _, encoder_layers, _, _, _, decoder_layers, mel_bands, _] = self.numbers()?;
        let [bands, bins] = self.numbers()?;
        self.note(MEL_FILTERS.into(), bands * bins * 4)?;
        for _ in 0..self.numbers::<1>()?[0] {
            let [length] = self.numbers()?;
            self.file.seek_relative(length as i64)?;
        }
        for _ in 0..TENSORS_OUTSIDE_LAYERS + 15 * encoder_layers + 24 * decoder_layers {
            let [dimensions, name_length, storage] = self.numbers()?;
            let count: usize = (0..dimensions).map(|_| Ok(self.numbers::<1>()?[0])).product::<io::Result<_>>()?;
            let name = io::read_to_string((&mut self.file).take(name_length as u64))?;
            let bytes = match storage {
                0 => count * 4,
                1 => count * 2,
                8 => count / 32 * 34,
                _ => return Err(io::Error::other("the model is not in q8_0")),
            };
            self.note(name, bytes)?;
        }
        Ok(Shape { vocabulary, mel_bands, width, encoder_layers, decoder_layers })
    }

    fn note(&mut self, name: String, bytes: usize) -> io::Result<()> {
        self.starts.insert(name, self.file.stream_position()?);
        self.file.seek_relative(bytes as i64)
    }

    fn numbers<const N: usize>(&mut self) -> io::Result<[usize; N]> {
        let mut bytes = [[0; 4]; N];
        self.file.read_exact(bytes.as_flattened_mut())?;
        Ok(bytes.map(|number| u32::from_le_bytes(number) as usize))
    }
}

impl Source for Model {
    fn mel_filters(&mut self) -> io::Result<&mut dyn Read> {
        self.tensor(MEL_FILTERS)
    }

    fn tensor(&mut self, name: &str) -> io::Result<&mut dyn Read> {
        self.file.seek(SeekFrom::Start(*self.starts.get(name).ok_or(io::ErrorKind::NotFound)?))?;
        Ok(&mut self.file)
    }
}
