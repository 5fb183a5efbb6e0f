//! The whole network, on a small model of random weights.

use std::io::{Cursor, Read};

use fastrand::Rng;
use half::f16;

use super::*;

const SHAPE: Shape = Shape { vocabulary: 100, mel_bands: 80, width: 128, encoder_layers: 2, decoder_layers: 2 };

/// Each tensor is as long as it needs to be, and the same on every processor.
struct RandomWeights(Rng, Cursor<Vec<u8>>);

impl RandomWeights {
    fn fill(&mut self, count: usize, mut bytes: impl FnMut(&mut Rng) -> Vec<u8>) -> io::Result<&mut dyn Read> {
        self.1 = Cursor::new((0..count).flat_map(|_| bytes(&mut self.0)).collect());
        Ok(&mut self.1)
    }
}

impl Source for RandomWeights {
    fn mel_filters(&mut self) -> io::Result<&mut dyn Read> {
        self.fill(80 * 201, |random| random.f32().powi(40).to_le_bytes().into())
    }

    fn tensor(&mut self, name: &str) -> io::Result<&mut dyn Read> {
        let small = |random: &mut Rng| (random.f32() - 0.5) / 4.0;
        let block = |random: &mut Rng| {
            f16::from_f32(0.0015).to_le_bytes().into_iter().chain((0..32).map(|_| random.u8(..))).collect()
        };
        match name {
            _ if name.ends_with("positional_embedding") => self.fill(1500 * 128, |it| small(it).to_le_bytes().into()),
            _ if name.ends_with("bias") => self.fill(512, |it| small(it).to_le_bytes().into()),
            _ if name.contains("ln") => self.fill(128, |it| (1.0 + small(it)).to_le_bytes().into()),
            _ if name.contains("conv") => self.fill(3 * 128 * 128, |it| f16::from_f32(small(it)).to_le_bytes().into()),
            _ => self.fill(4 * 128 * 128 / 32, block),
        }
    }
}

fn listening(threads: usize) -> Whisper {
    let mut whisper = Whisper::load(SHAPE, &mut RandomWeights(Rng::with_seed(1), Cursor::default()), threads).unwrap();
    let chirp: Vec<_> = (0..16_000).map(|at| ((at * at / 1000 % 64) as f32 - 32.0) / 100.0).collect();
    whisper.encode(&chirp, &Window::sampled(56, 7, &[1000]), &|| false).unwrap();
    whisper
}

#[test]
fn guesses_and_threads_change_no_bit() {
    let (mut plain, mut guessing, mut random) = (listening(1), listening(3), Rng::with_seed(2));
    guessing.rows_at_once = 8;
    let mut sentence = || Vec::from_iter((0..random.usize(1..9)).map(|_| random.i32(0..4)));
    // So many that the decoder has to forget, and each second one has been guessed.
    let sentences: Vec<_> = (0..60).map(|_| sentence()).collect();
    for (at, tokens) in sentences.iter().enumerate() {
        let impossible = [vec![], vec![100], vec![-1], vec![0; 449]];
        let others = sentences[at + 1..].iter().take(1).cloned().chain((0..9).map(|_| sentence()));
        guessing.prepare(tokens.clone(), &mut impossible.into_iter().chain(others));
        guessing.decode(0, tokens);
        (0..).zip(tokens).for_each(|(kept, &token)| plain.decode(kept, &[token]));
        assert_eq!((guessing.logits().len(), guessing.logits()), (SHAPE.vocabulary, plain.logits()), "{tokens:?}");
    }
}

#[test]
fn a_guess_is_ready_until_the_next_clip() {
    let mut whisper = listening(1);
    whisper.rows_at_once = 2;
    whisper.prepare(vec![1], &mut [vec![1, 2], vec![1, 3]].into_iter());
    assert_eq!([2, 3].map(|token| whisper.decoder.logits(&[1, token]).is_some()), [true, false]);
    whisper.encode(&[], &Window::cut(8), &|| false).unwrap();
    assert_eq!(whisper.decoder.logits(&[1, 2]), None);
}

/// The numbers are from x86-64, where the binary's tests hold these kernels to whisper.cpp on a real model.
#[test]
fn every_processor_gives_the_same_logits() {
    let mut whisper = listening(2);
    whisper.decode(0, &[5, 17, 99, 3, 42]);
    let expected = [-0.18, -1.54, -0.52, 2.06, 0.52, -0.87, 0.65, -1.29];
    let found = &whisper.logits()[..expected.len()];
    assert!(found.iter().zip(expected).all(|(found, expected)| (found - expected).abs() < 0.06), "{found:.2?}");
}
