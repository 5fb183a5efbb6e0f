//! The last few seconds of the microphone's sound, block by block, with what has been made of each.
//! Blocks are numbered from when the reply was handed to the loudspeaker.

use std::{collections::VecDeque, ops::Range};

use crate::{BINS, BLOCK, Block, Powers, RATE, energy};

const KEPT: usize = 6 * RATE / BLOCK;

pub(crate) struct Moment {
    pub(crate) heard: Block,
    pub(crate) predicted: Block,
    /// Without the predicted echo.
    pub(crate) residual: Block,
    /// How much of the echo may still be in that.
    pub(crate) leak: Powers,
    /// With that turned down too. It is made one block later.
    pub(crate) clean: Block,
    /// The energy of the clean sound.
    pub(crate) power: f32,
    /// Where the reply was read, once its echo has been found.
    pub(crate) position: Option<f64>,
}

#[derive(Default)]
pub(crate) struct History {
    first: usize,
    moments: VecDeque<Moment>,
}

impl History {
    pub(crate) fn push(&mut self, heard: Block) {
        if self.moments.len() == KEPT {
            self.moments.pop_front();
            self.first += 1;
        }
        self.moments.push_back(Moment {
            heard,
            predicted: [0.0; BLOCK],
            residual: heard,
            leak: [0.0; BINS],
            clean: heard,
            power: energy(&heard),
            position: None,
        });
    }

    /// The number of the next block.
    pub(crate) fn end(&self) -> usize {
        self.first + self.moments.len()
    }

    /// The last blocks, as far as they are kept.
    pub(crate) fn last(&self, count: usize) -> Range<usize> {
        self.end().saturating_sub(count).max(self.first)..self.end()
    }

    pub(crate) fn get(&self, number: usize) -> Option<&Moment> {
        self.moments.get(number.checked_sub(self.first)?)
    }

    pub(crate) fn get_mut(&mut self, number: usize) -> Option<&mut Moment> {
        self.moments.get_mut(number.checked_sub(self.first)?)
    }

    pub(crate) fn sound(&self, numbers: Range<usize>, which: impl Fn(&Moment) -> Block) -> Vec<f32> {
        numbers.filter_map(|number| self.get(number)).flat_map(which).collect()
    }
}
