//! How readily the wake word fires, as a shift of a model's cutoffs.

use serde::Deserialize;

/// From 0 to 1. At a half, a model's cutoffs follow from the one that its makers chose.
#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(try_from = "f32")]
pub struct Sensitivity(f32);

impl Default for Sensitivity {
    fn default() -> Self {
        Self(0.5)
    }
}

impl TryFrom<f32> for Sensitivity {
    type Error = &'static str;

    fn try_from(value: f32) -> Result<Self, Self::Error> {
        (0.0..=1.0).contains(&value).then_some(Self(value)).ok_or("it must be from 0 to 1")
    }
}

impl Sensitivity {
    pub fn value(self) -> f32 {
        self.0
    }

    /// From -1 to 1.
    pub(super) fn shift(self) -> f32 {
        2.0 * self.0 - 1.0
    }

    pub(super) fn cutoff(self, usual: f32) -> f32 {
        // A model's highest score is 255/256.
        let extreme = if self.0 < 0.5 { usual.max(0.99) } else { usual / 3.0 };
        usual + (extreme - usual) * self.shift().abs()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn more_sensitivity_lowers_the_cutoff() {
        let percent = |value| (100.0 * Sensitivity::try_from(value).unwrap().cutoff(0.9)).round();
        assert_eq!([0.0, 0.5, 0.75, 1.0].map(percent), [99.0, 90.0, 60.0, 30.0]);
    }

    #[test]
    fn sensitivity_has_a_range() {
        assert!([-0.1, 1.1, f32::NAN].into_iter().all(|value| Sensitivity::try_from(value).is_err()));
    }
}
