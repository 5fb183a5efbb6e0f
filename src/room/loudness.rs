//! How loud the last words were, which tells the nearest of several microphones. It keeps no sound.

use std::collections::VecDeque;

use crate::listen::RATE;

pub(super) const SILENT_DB: f32 = -100.0;
/// Louder than any sound, since whoever presses a button means that room.
pub(super) const PRESSED_DB: f32 = 100.0;
const MOMENT: usize = RATE / 50;
/// The wake word lies somewhere in these 1.2 seconds, so only their loudest quarter counts.
const MOMENTS: usize = 60;

#[derive(Default)]
pub(super) struct Loudness {
    energies: VecDeque<f32>,
    energy: f32,
    samples: usize,
}

impl Loudness {
    pub(super) fn push(&mut self, sound: &[f32]) {
        for sample in sound {
            (self.energy, self.samples) = (self.energy + sample * sample, self.samples + 1);
            if self.samples == MOMENT {
                self.energies.truncate(MOMENTS - 1);
                self.energies.push_front(self.energy);
                (self.energy, self.samples) = (0.0, 0);
            }
        }
    }

    /// Relative to full scale.
    pub(super) fn decibels(&self) -> f32 {
        let mut energies = Vec::from(self.energies.clone());
        energies.sort_by(|a, b| b.total_cmp(a));
        let power = energies.iter().take(MOMENTS / 4).sum::<f32>() / (MOMENTS / 4 * MOMENT) as f32;
        (10.0 * power.log10()).max(SILENT_DB)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_follows_the_level_of_the_word_and_not_when_the_model_fired() {
        let heard = |level: f32, late_ms: usize| {
            let mut loudness = Loudness::default();
            loudness.push(&[vec![1.0; RATE], vec![0.0; RATE], vec![level; RATE / 2], vec![0.0; late_ms * 16]].concat());
            loudness.decibels().round()
        };
        assert_eq!([heard(0.1, 0), heard(0.1, 500), heard(0.01, 0), heard(0.0, 0)], [-20.0, -20.0, -40.0, SILENT_DB]);
    }
}
