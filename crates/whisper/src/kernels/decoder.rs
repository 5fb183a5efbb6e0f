//! Tokens and the encoder's features to the next token's logits. It remembers both, so a step costs one row.

use std::io;

use super::attention::{Attention, Memory, Sight};
use super::floats::{Norm, add};
use super::layer::Perceptron;
use super::product::{Inputs, Linear};
use super::weights::Weights;
use super::window::Window;

const POSITIONS: usize = 448;

pub(crate) struct Decoder {
    /// Both turns a token into a row, and a row into logits.
    embedding: Linear,
    positions: Vec<f32>,
    layers: Vec<Layer>,
    norm: Norm,
}

struct Layer {
    text: (Attention, Memory),
    sound: (Attention, Memory),
    perceptron: Perceptron,
}

impl Decoder {
    pub(crate) fn load(weights: &mut Weights) -> io::Result<Self> {
        let shape = weights.shape;
        let layer = |layer| {
            let name = format!("decoder.blocks.{layer}");
            Ok(Layer {
                text: (Attention::load(weights, &format!("{name}.attn"))?, Memory::default()),
                sound: (Attention::load(weights, &format!("{name}.cross_attn"))?, Memory::default()),
                perceptron: Perceptron::load(weights, &name)?,
            })
        };
        Ok(Self {
            layers: (0..shape.decoder_layers).map(layer).collect::<io::Result<_>>()?,
            embedding: weights.unbiased("decoder.token_embedding", shape.width, shape.vocabulary)?,
            positions: weights.floats("decoder.positional_embedding", POSITIONS * shape.width)?,
            norm: weights.norm("decoder.ln")?,
        })
    }

    pub(crate) fn listen(&mut self, features: &[f32], window: &Window) {
        for Layer { sound: (attention, memory), .. } in &mut self.layers {
            *memory = Memory::weighted(window.log_weights());
            attention.remember(features, memory);
        }
    }

    pub(crate) fn decode(&mut self, kept: usize, tokens: &[i32]) -> Vec<f32> {
        let width = self.norm.gain.len();
        let mut rows: Vec<_> = tokens.iter().flat_map(|&token| self.embedding.weights_of(token as usize)).collect();
        add(&mut rows, &self.positions[kept * width..]);
        for Layer { text, sound, perceptron } in &mut self.layers {
            text.0.attend_to_self(&mut rows, &mut text.1, kept, Sight::Past);
            sound.0.attend_to(&mut rows, &sound.1);
            perceptron.apply(&mut rows);
        }
        self.embedding.apply(&Inputs::new(&self.norm.apply(&rows[rows.len() - width..])))
    }
}
