//! A player that is turned down while someone speaks. The home shows the volume that it will go back to, so that
//! "louder" and "undo" start from what the listener chose.

use serde::{Deserialize, Serialize};

use super::State;

const VOLUME: &str = "volume_level";
/// Players round to steps of their own, which may be as coarse as tenths.
const STEP: f64 = 0.06;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Lowered {
    pub from: f64,
    pub to: f64,
}

impl Lowered {
    /// `None` if it is not playing, or is too quiet for a change to be told from rounding.
    pub fn of(state: &State, share: f64) -> Option<Self> {
        let from = state.number(VOLUME).filter(|_| state.value == "playing" && !state.flag("is_volume_muted"))?;
        Some(Self { from, to: (from * share * 100.0).round() / 100.0 }).filter(|lowered| from - lowered.to > STEP)
    }

    pub fn hide_in(self, state: &mut State) {
        if state.number(VOLUME).is_some_and(|now| (now - self.to).abs() <= STEP) {
            state.attributes.insert(VOLUME.into(), self.from.into());
        }
    }

    /// Whether someone has chosen another volume since.
    pub fn is_overruled(self, state: &State) -> bool {
        state.number(VOLUME).is_some_and(|now| (now - self.to).abs() > STEP && now != self.from)
    }
}
