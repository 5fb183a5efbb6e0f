//! Runs microWakeWord's streaming 8-bit TensorFlow Lite models, as a list of steps over one block of memory.
//! Every index is checked when a model is loaded, so no file can make a run panic or take long.

mod compile;
mod flat;
mod schema;

use std::ops::Range;

pub(super) use compile::Unusable;

pub(super) struct Model {
    steps: Vec<Step>,
    /// Every tensor. 16 bits hold both signed and unsigned bytes, and multiply fastest.
    memory: Vec<i16>,
    fresh_memory: Vec<i16>,
    input: Range<usize>,
    input_coding: Coding,
    output: usize,
    output_coding: Coding,
    /// What the last logistic function was given.
    log_odds: Option<(usize, Coding)>,
}

enum Step {
    Copy {
        from: Range<usize>,
        to: usize,
    },
    /// Each output weighs the whole input.
    Dense(Layer),
    /// Each output weighs its own channel of each row of the input.
    Depthwise(Layer),
    Map {
        from: Range<usize>,
        to: usize,
        input: Coding,
        output: Coding,
        function: fn(f32) -> f32,
    },
}

struct Layer {
    from: Range<usize>,
    to: usize,
    /// Those of each output lie together.
    weights: Vec<i16>,
    /// The bias, which includes the input's zero, and the scale of each output.
    outputs: Vec<(f32, f32)>,
    coding: Coding,
}

/// How bytes stand for real numbers.
#[derive(Clone, Copy)]
struct Coding {
    scale: f32,
    zero: i16,
    least: i16,
    most: i16,
}

impl Coding {
    fn encode(self, real: f32) -> i16 {
        // Adding a half to what is positive rounds it, without `round`, which is a library call on x86-64.
        let above_least = (real / self.scale + f32::from(self.zero - self.least) + 0.5) as i16;
        above_least.max(0).min(self.most - self.least) + self.least
    }

    fn decode(self, value: i16) -> f32 {
        f32::from(value - self.zero) * self.scale
    }
}

impl Model {
    pub(super) fn load(bytes: &[u8]) -> Result<Self, Unusable> {
        compile::compile(bytes)
    }

    pub(super) fn input_len(&self) -> usize {
        self.input.len()
    }

    /// Forgets all earlier input.
    pub(super) fn reset(&mut self) {
        self.memory.copy_from_slice(&self.fresh_memory);
    }

    pub(super) fn run(&mut self, input: &[f32]) -> f32 {
        for (slot, &real) in self.memory[self.input.clone()].iter_mut().zip(input) {
            *slot = self.input_coding.encode(real);
        }
        self.steps.iter().for_each(|step| step.run(&mut self.memory));
        self.output_coding.decode(self.memory[self.output])
    }

    /// Of the last run. Its probability is 0 for all under 1 in 512, and these still tell one such from another.
    pub(super) fn log_odds(&self) -> f32 {
        let Some((place, coding)) = self.log_odds else {
            let probability = self.output_coding.decode(self.memory[self.output]).clamp(1e-4, 1.0 - 1e-4);
            return (probability / (1.0 - probability)).ln();
        };
        coding.decode(self.memory[place])
    }
}

impl Step {
    fn run(&self, memory: &mut [i16]) {
        match self {
            Self::Copy { from, to } => memory.copy_within(from.clone(), *to),
            Self::Dense(layer) => layer.run(memory, |input, weights, _| dot(input.iter(), weights)),
            Self::Depthwise(layer) => layer.run(memory, |input, weights, channel| {
                dot(input[channel..].iter().step_by(layer.outputs.len()), weights)
            }),
            Self::Map { from, to, input, output, function } => {
                for (from, to) in from.clone().zip(*to..) {
                    memory[to] = output.encode(function(input.decode(memory[from])));
                }
            }
        }
    }
}

impl Layer {
    fn run(&self, memory: &mut [i16], weigh: impl Fn(&[i16], &[i16], usize) -> i32) {
        let weights = self.weights.chunks_exact(self.weights.len() / self.outputs.len());
        for (channel, (weights, (bias, scale))) in weights.zip(&self.outputs).enumerate() {
            let sum = weigh(&memory[self.from.clone()], weights, channel);
            memory[self.to + channel] = self.coding.encode((sum as f32 + bias) * scale);
        }
    }
}

fn dot<'a>(input: impl Iterator<Item = &'a i16>, weights: &[i16]) -> i32 {
    input.zip(weights).fold(0, |sum, (&value, &weight)| sum.wrapping_add(i32::from(value).wrapping_mul(weight.into())))
}
