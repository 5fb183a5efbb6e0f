//! The mixer of the ReSpeaker 2-Mic HAT v1, whose WM8960 starts deaf and mute.
//! A mixer that passes sound both ways is left as its owner has set it.

use super::{BOARDS, Board};
use crate::error::Result;

/// With any of these off, a microphone or the output is cut off.
const SWITCHES: [&str; 5] = [
    "Left Input Mixer Boost Switch",
    "Right Input Mixer Boost Switch",
    "Capture Switch",
    "Left Output Mixer PCM Playback Switch",
    "Right Output Mixer PCM Playback Switch",
];
const GAINS: [(&str, i32); 3] = [
    ("Capture Volume", 39),
    ("Left Input Boost Mixer LINPUT1 Volume", 3),
    ("Right Input Boost Mixer RINPUT1 Volume", 3),
];
const OUTPUTS: [&str; 2] = ["Speaker Playback Volume", "Headphone Playback Volume"];
/// On the outputs' scale, of one decibel a step.
const MUTE: i32 = 47;
const ZERO_DECIBELS: i32 = 121;

/// A sound card's controls, by name. A switch is 0 or 1.
pub(crate) trait Controls {
    /// One value for each channel. `None` if there is no such control.
    fn get(&self, name: &str) -> Option<Vec<i32>>;

    fn set(&mut self, name: &str, value: i32) -> Result<()>;
}

/// `None` without that HAT. Its v2 has the same card with another codec, and so other controls.
pub(crate) fn open() -> Result<Option<Box<dyn Controls>>> {
    let hat: &Board = &BOARDS[0];
    let controls = hat.has_card().then(|| card::open(hat.card)).transpose()?;
    Ok(controls.filter(|controls| controls.get(SWITCHES[0]).is_some()))
}

/// The controls that keep it from hearing or from being heard.
pub(crate) fn closed(controls: &dyn Controls) -> Vec<&'static str> {
    let is_at_most = |name: &str, most| controls.get(name).is_some_and(|values| values.iter().any(|&own| own <= most));
    let is_mute = OUTPUTS.iter().all(|name| is_at_most(name, MUTE));
    SWITCHES.into_iter().filter(|name| is_at_most(name, 0)).chain(OUTPUTS.into_iter().filter(|_| is_mute)).collect()
}

/// Whether there was anything to do.
pub(crate) fn set_up(controls: &mut dyn Controls) -> Result<bool> {
    if closed(controls).is_empty() {
        return Ok(false);
    }
    let switches = SWITCHES.map(|name| (name, 1));
    for (name, value) in switches.into_iter().chain(GAINS).chain(OUTPUTS.map(|name| (name, ZERO_DECIBELS))) {
        controls.set(name, value)?;
    }
    Ok(true)
}

#[cfg(target_os = "linux")]
mod card {
    use alsa::hctl::{Elem, HCtl};

    use super::Controls;
    use crate::error::{Error, Result};

    const HELP: &str = "run this with sudo, or join the group audio; `alsamixer` can set it too";

    pub(super) fn open(id: &str) -> Result<Box<dyn Controls>> {
        let card = HCtl::new(&format!("hw:{id}"), false).and_then(|card| card.load().map(|()| card));
        Ok(Box::new(card.map_err(|cause| Error::new(format!("cannot open the HAT's mixer: {cause}"), HELP))?))
    }

    fn find<'a>(card: &'a HCtl, name: &str) -> Option<Elem<'a>> {
        card.elem_iter().find(|control| control.get_id().is_ok_and(|id| id.get_name().is_ok_and(|own| own == name)))
    }

    impl Controls for HCtl {
        fn get(&self, name: &str) -> Option<Vec<i32>> {
            let values = find(self, name)?.read().ok()?;
            Some((0..).map_while(|at| values.get_integer(at).or(values.get_boolean(at).map(i32::from))).collect())
        }

        fn set(&mut self, name: &str, value: i32) -> Result<()> {
            let write = || {
                let control = find(self, name)?;
                let mut values = control.read().ok()?;
                for at in 0..control.info().ok()?.get_count() {
                    values.set_integer(at, value).or_else(|| values.set_boolean(at, value != 0))?;
                }
                control.write(&values).ok().map(drop)
            };
            write().ok_or_else(|| Error::new(format!("cannot set the HAT's {name}"), HELP))
        }
    }
}

#[cfg(not(target_os = "linux"))]
mod card {
    pub(super) fn open(_: &str) -> crate::error::Result<Box<dyn super::Controls>> {
        Err(crate::error::Error::new("the HAT's mixer needs Linux", "set hardware.board to \"none\""))
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use super::*;

    /// As at power-on, each control is 0 until it is set.
    impl Controls for HashMap<String, i32> {
        fn get(&self, name: &str) -> Option<Vec<i32>> {
            Some(vec![HashMap::get(self, name).copied().unwrap_or(0); 2])
        }

        fn set(&mut self, name: &str, value: i32) -> Result<()> {
            self.insert(name.into(), value);
            Ok(())
        }
    }

    #[test]
    fn a_new_hat_is_opened_up_and_an_owners_own_levels_stay() {
        let mut hat = HashMap::<String, i32>::new();
        assert_eq!((closed(&hat).len(), set_up(&mut hat)), (7, Ok(true)));
        assert_eq!((closed(&hat), hat["Capture Volume"]), (vec![], 39));
        hat.extend([("Capture Volume".into(), 20), ("Speaker Playback Volume".into(), 0)]);
        assert_eq!((set_up(&mut hat), hat["Capture Volume"]), (Ok(false), 20));
        hat.insert("Capture Switch".into(), 0);
        assert_eq!(closed(&hat), ["Capture Switch"]);
    }
}
