//! A Raspberry Pi's button and LEDs, and the presets of the boards that have them.
//! Nothing here may stop voice control: a part that cannot work says why, and is left out.

mod board;
mod settings;

pub(crate) use board::{BOARDS, Board};
pub(crate) use settings::{Settings, Wiring};
