//! A Raspberry Pi's button and LEDs, and the presets of the boards that have them.
//! Nothing here may stop voice control: a part that cannot work says why, and is left out.

mod board;
mod button;
mod debounce;
mod lights;
pub(crate) mod mixer;
mod pattern;
#[cfg_attr(not(target_os = "linux"), path = "no_pins.rs")]
mod pins;
mod settings;
#[cfg(test)]
mod tests;

use crate::turn::{Events, Part};
pub(crate) use board::{BOARDS, Board};
pub(crate) use button::ButtonEvent;
use lights::Lights;
pub(crate) use settings::Settings;

/// The LEDs go dark when this is dropped.
#[must_use]
pub(crate) struct Hardware {
    _lights: Option<Lights>,
}

impl Hardware {
    /// Passes on the button, from a thread of its own, and shows the `Room` and `Answered` events of `room`.
    pub(crate) fn start(
        settings: &Settings,
        room: &str,
        events: &Events,
        tell: impl FnMut(ButtonEvent) + Send + 'static,
    ) -> Self {
        let wiring = settings.wiring();
        wiring.board.iter().for_each(|board| tracing::info!("using the preset of the {}", board.title));
        if let Err(fault) = button::start(&wiring, events, tell) {
            events.report(Part::Button, Some(fault));
        }
        let lights = Lights::start(&wiring, room, events).map_err(|fault| events.report(Part::Leds, Some(fault)));
        Self { _lights: lights.ok().flatten() }
    }
}
