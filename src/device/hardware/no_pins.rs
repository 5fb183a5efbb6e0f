//! What `pins` is where there is no Linux, and so no GPIO or SPI.

use std::time::Duration;

use super::settings::{Button, Leds};
use crate::error::{Error, Result};

pub(super) enum ButtonPin {}

pub(super) enum Strip {}

impl ButtonPin {
    pub(super) fn open(_: Button) -> Result<Self> {
        Err(Error::new("a button needs a Raspberry Pi", "set hardware.button to \"none\""))
    }

    pub(super) fn is_down(&self) -> bool {
        match *self {}
    }

    pub(super) fn wait(&mut self, _: Option<Duration>) -> Result<()> {
        match *self {}
    }
}

impl Strip {
    pub(super) fn open(_: Leds) -> Result<Self> {
        Err(Error::new("LEDs need a Raspberry Pi", "set hardware.leds to 0"))
    }

    pub(super) fn write(&mut self, _: &[u8]) -> Result<()> {
        match *self {}
    }
}
