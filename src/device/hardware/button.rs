//! Watches the button on a thread that sleeps until its pin changes.
//! Every press that it passes on is followed by a release, whatever becomes of the button.

use std::time::Instant;

use super::{
    debounce::{Change, Debouncer},
    pins::ButtonPin,
    settings::{Button, Wiring},
};
use crate::{
    error::{Error, Result},
    turn::{Events, Part},
};

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum ButtonEvent {
    Press,
    Release,
}

pub(super) fn start(
    wiring: &Wiring,
    events: &Events,
    mut tell: impl FnMut(ButtonEvent) + Send + 'static,
) -> Result<()> {
    let Some(button) = wiring.button else { return Ok(()) };
    wiring.check_button()?;
    let (mut pin, events) = (ButtonPin::open(button)?, events.clone());
    events.report(Part::Button, None);
    let watching = crate::tasks::keep_thread("the button", move || {
        let fault = watch(&mut pin, button, &events, &mut tell);
        tell(ButtonEvent::Release);
        events.report(Part::Button, Some(fault));
        Ok(())
    });
    watching.map(drop)
}

fn watch(pin: &mut ButtonPin, button: Button, events: &Events, tell: &mut impl FnMut(ButtonEvent)) -> Error {
    let (began, mut debouncer) = (Instant::now(), Debouncer::new(pin.is_down()));
    loop {
        if let Err(fault) = pin.wait(debouncer.next_look().map(|at| at.saturating_sub(began.elapsed()))) {
            return fault;
        }
        match debouncer.push(pin.is_down(), began.elapsed()) {
            Some(Change::Pressed) => tell(ButtonEvent::Press),
            Some(Change::Released) => tell(ButtonEvent::Release),
            Some(Change::Stuck) => {
                tell(ButtonEvent::Release);
                let what = format!("the button on GPIO {} is stuck down, and is ignored until it comes up", button.pin);
                let help = "check that the case does not press on it, its wiring, and hardware.button_pressed";
                events.report(Part::Button, Some(Error::new(what, help)));
            }
            Some(Change::Freed) => events.report(Part::Button, None),
            None => {}
        }
    }
}
