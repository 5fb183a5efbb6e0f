//! Tokens and the encoder's features to the next token's logits. It remembers every token that it has decoded for a
//! clip, so each new one costs one row, and it takes the new tokens of several sentences at once.

use std::collections::VecDeque;
use std::io;

use super::attention::{CrossAttention, Head, SelfAttention};
use super::floats::{Norm, add};
use super::layer::{Perceptron, pieces};
use super::product::{Inputs, Linear};
use super::tree::Tree;
use super::weights::Weights;
use super::window::Window;

const POSITIONS: usize = 448;
/// With more, all are forgotten. Each takes 27 kB in `base` and 77 kB in `small`.
const MOST_NODES: usize = POSITIONS;
/// Each takes 207 kB.
const MOST_LOGITS: usize = 32;

pub(crate) struct Decoder {
    /// Both turns a token into a row, and a row into logits.
    embedding: Linear,
    positions: Vec<f32>,
    layers: Vec<Layer>,
    norm: Norm,
    /// For each layer, what it has heard of the clip.
    sound: Vec<Vec<Head>>,
    log_weights: Vec<f32>,
    decoded: Decoded,
}

struct Layer {
    text: SelfAttention,
    sound: CrossAttention,
    perceptron: Perceptron,
}

#[derive(Default)]
struct Decoded {
    tree: Tree,
    /// For each layer, each node's key and value.
    histories: Vec<Vec<f32>>,
    /// Each node's row after the last layer.
    rows: Vec<f32>,
    /// Of the latest nodes that they were wanted for.
    logits: VecDeque<(usize, Vec<f32>)>,
}

impl Decoder {
    pub(crate) fn load(weights: &mut Weights) -> io::Result<Self> {
        let shape = weights.shape;
        let layer = |layer| {
            let name = format!("decoder.blocks.{layer}");
            Ok(Layer {
                text: SelfAttention::load(weights, &format!("{name}.attn"))?,
                sound: CrossAttention::load(weights, &format!("{name}.cross_attn"))?,
                perceptron: Perceptron::load(weights, &name)?,
            })
        };
        Ok(Self {
            layers: (0..shape.decoder_layers).map(layer).collect::<io::Result<_>>()?,
            embedding: weights.unbiased("decoder.token_embedding", shape.width, shape.vocabulary)?,
            positions: weights.floats("decoder.positional_embedding", POSITIONS * shape.width)?,
            norm: weights.norm("decoder.ln")?,
            sound: Vec::new(),
            log_weights: Vec::new(),
            decoded: Decoded::default(),
        })
    }

    pub(crate) fn listen(&mut self, features: &[f32], window: &Window) {
        (self.decoded, self.log_weights) = (Decoded::default(), window.log_weights());
        let features = pieces(features, self.norm.gain.len(), Inputs::new);
        self.sound.clear();
        self.sound.extend(self.layers.iter().map(|layer| layer.sound.heads(&features)));
    }

    /// A guess may come from another model, with other tokens.
    pub(crate) fn can_take(&self, tokens: &[i32]) -> bool {
        (1..=POSITIONS).contains(&tokens.len())
            && tokens.iter().all(|&token| (token as usize) < self.embedding.outputs())
    }

    /// What follows `tokens`, if they were among the latest to be decoded.
    pub(crate) fn logits(&self, tokens: &[i32]) -> Option<&[f32]> {
        let node = self.decoded.tree.find(tokens)?;
        self.decoded.logits.iter().find(|(own, _)| *own == node).map(|(_, logits)| &logits[..])
    }

    pub(crate) fn decode(&mut self, sequences: &[Vec<i32>]) {
        if self.decoded.tree.len() > MOST_NODES {
            self.decoded = Decoded::default();
        }
        let (width, ends) = (self.norm.gain.len(), self.grow(sequences));
        let Decoded { rows, logits, .. } = &mut self.decoded;
        let last: Vec<_> = ends.iter().flat_map(|node| &rows[node * width..][..width]).copied().collect();
        let all = self.embedding.apply(&Inputs::new(&self.norm.apply(&last)));
        for (&node, row) in ends.iter().zip(all.chunks(all.len() / ends.len())).rev() {
            logits.truncate(MOST_LOGITS - 1);
            logits.push_front((node, row[..self.embedding.outputs()].into()));
        }
    }

    /// Takes the tokens that are new through the layers, and gives the node at which each sequence ends.
    fn grow(&mut self, sequences: &[Vec<i32>]) -> Vec<usize> {
        let (width, decoded) = (self.norm.gain.len(), &mut self.decoded);
        let (mut rows, mut paths, mut ends) = (Vec::new(), Vec::new(), Vec::new());
        for tokens in sequences {
            let (known, path) = (decoded.tree.len(), decoded.tree.path(tokens));
            for position in (0..path.len()).filter(|&position| path[position] >= known) {
                let start = rows.len();
                rows.extend(self.embedding.weights_of(tokens[position] as usize));
                add(&mut rows[start..], &self.positions[position * width..]);
                paths.push(path[..=position].to_vec());
            }
            ends.extend(path.last());
        }
        if !rows.is_empty() {
            decoded.histories.resize(self.layers.len(), Vec::new());
            for ((layer, heads), history) in self.layers.iter().zip(&self.sound).zip(&mut decoded.histories) {
                layer.text.along(&mut rows, &paths, history);
                layer.sound.apply(&mut rows, heads, &self.log_weights);
                layer.perceptron.apply(&mut rows);
            }
            decoded.rows.extend(rows);
        }
        ends
    }
}
