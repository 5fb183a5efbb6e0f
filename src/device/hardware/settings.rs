//! The `[hardware]` settings, and the wiring that comes of laying them over a board's preset.
//! A pin that cannot be used is never a bad setting: it costs its own part, and voice control carries on.

use std::{
    fmt,
    path::{Path, PathBuf},
};

use serde::Deserialize;

use super::board::{BOARDS, Board, SOUND_CARDS};
use crate::error::{Error, Result};

const LAST_PIN: u8 = 27;

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Settings {
    board: Choice,
    button: Option<Pin>,
    button_pressed: Level,
    leds: Option<u8>,
    led_spi: Option<SpiDevice>,
    led_power: Option<Pin>,
    led_brightness: Option<Brightness>,
}

/// What is fitted, and where.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Wiring {
    pub(crate) board: Option<&'static Board>,
    pub(crate) button: Option<Button>,
    pub(crate) leds: Option<Leds>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Button {
    pub(crate) pin: u8,
    pub(super) pressed: Level,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Leds {
    pub(crate) count: u8,
    pub(crate) spi: SpiDevice,
    pub(crate) power: Option<u8>,
    pub(super) brightness: f32,
}

impl Settings {
    pub(crate) fn wiring(&self) -> Wiring {
        self.wiring_among(Path::new(SOUND_CARDS))
    }

    /// The sound cards to listen to in place of the default. A USB board may be plugged in at any time.
    pub(crate) fn cards(&self) -> Vec<&'static str> {
        match self.board {
            Choice::Auto => BOARDS.iter().map(|board| board.card).collect(),
            Choice::Named(board) => Vec::from_iter(board.map(|board| board.card)),
        }
    }

    pub(super) fn wiring_among(&self, sound_cards: &Path) -> Wiring {
        let board = match self.board {
            Choice::Auto => Board::found_in(sound_cards),
            Choice::Named(board) => board,
        };
        let pin = |set: Option<Pin>, preset: fn(&Board) -> Option<u8>| set.map_or(board.and_then(preset), |pin| pin.0);
        let button = pin(self.button, |board| board.button).map(|pin| Button { pin, pressed: self.button_pressed });
        let leds = self.leds.or(board.map(|board| board.leds)).filter(|&count| count > 0).map(|count| Leds {
            count,
            spi: self.led_spi.unwrap_or(SpiDevice { bus: 0, select: 1 }),
            power: pin(self.led_power, |board| board.led_power),
            brightness: self.led_brightness.map_or(0.3, |brightness| brightness.0),
        });
        Wiring { board, button, leds }
    }
}

impl Wiring {
    /// The groups that the user must be in, on Raspberry Pi OS.
    pub(crate) fn groups(&self) -> Vec<&'static str> {
        let has_pins = self.button.is_some() || self.leds.is_some_and(|leds| leds.power.is_some());
        let groups = [("audio", true), ("gpio", has_pins), ("spi", self.leds.is_some())];
        groups.into_iter().filter_map(|(group, needed)| needed.then_some(group)).collect()
    }

    /// Whether the button's pin is free for it.
    pub(crate) fn check_button(&self) -> Result<()> {
        let Some(Button { pin, .. }) = self.button else { return Ok(()) };
        let power = self.leds.filter(|leds| leds.power == Some(pin)).map(|_| "it powers the LEDs".into());
        refuse(pin, "hardware.button", self.use_of(pin).or(power))
    }

    /// Whether the pin that powers the LEDs is free for that.
    pub(crate) fn check_leds(&self) -> Result<()> {
        let Some(pin) = self.leds.and_then(|leds| leds.power) else { return Ok(()) };
        refuse(pin, "hardware.led_power", self.use_of(pin))
    }

    fn use_of(&self, pin: u8) -> Option<String> {
        if pin > LAST_PIN {
            Some(format!("the header has GPIO 0 to {LAST_PIN}, which are not the numbers of its 40 pins"))
        } else if (7..=11).contains(&pin) && self.leds.is_some_and(|leds| leds.spi.bus == 0) {
            Some("it is part of the LEDs' SPI bus".into())
        } else {
            self.board.and_then(|board| Some(format!("it is the {}'s {}", board.title, board.use_of(pin)?)))
        }
    }
}

pub(super) fn refuse(pin: u8, setting: &str, why: Option<String>) -> Result<()> {
    let Some(why) = why else { return Ok(()) };
    let help = format!("set {setting} to a free GPIO, such as 17 or 12, or to \"none\"");
    Err(Error::new(format!("GPIO {pin} cannot be {setting}: {why}"), help))
}

#[derive(Debug, Clone, Copy, Default, Deserialize)]
#[serde(try_from = "String")]
enum Choice {
    #[default]
    Auto,
    Named(Option<&'static Board>),
}

impl TryFrom<String> for Choice {
    type Error = String;

    fn try_from(name: String) -> std::result::Result<Self, String> {
        let letters = |name: &str| name.to_lowercase().replace(|letter: char| !letter.is_alphanumeric(), "");
        let is_named = |board: &&Board| [board.name, board.title, board.card].map(letters).contains(&letters(&name));
        match (letters(&name).as_str(), BOARDS.iter().find(is_named)) {
            ("auto", _) => Ok(Self::Auto),
            ("none", board) | (_, board @ Some(_)) => Ok(Self::Named(board)),
            _ => Err(format!("it must be auto, none, {}", BOARDS.each_ref().map(|board| board.name).join(", "))),
        }
    }
}

/// A GPIO number, or none.
#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(try_from = "toml::Value")]
struct Pin(Option<u8>);

impl TryFrom<toml::Value> for Pin {
    type Error = &'static str;

    fn try_from(value: toml::Value) -> std::result::Result<Self, Self::Error> {
        match value.as_str().map_or_else(|| value.to_string(), str::to_lowercase).as_str() {
            "none" | "off" | "false" => Ok(Self(None)),
            text => match text.trim_start_matches("gpio").trim().parse() {
                Ok(pin) => Ok(Self(Some(pin))),
                Err(_) => Err("it must be a GPIO number, or \"none\""),
            },
        }
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Level {
    #[default]
    Low,
    High,
}

#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct SpiDevice {
    pub(super) bus: u8,
    pub(super) select: u8,
}

impl SpiDevice {
    pub(crate) fn path(self) -> PathBuf {
        self.to_string().into()
    }
}

impl fmt::Display for SpiDevice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "/dev/spidev{}.{}", self.bus, self.select)
    }
}

impl TryFrom<String> for SpiDevice {
    type Error = &'static str;

    fn try_from(path: String) -> std::result::Result<Self, Self::Error> {
        match path.trim_start_matches("/dev/").trim_start_matches("spidev").as_bytes() {
            &[bus @ b'0'..=b'6', b'.', select @ b'0'..=b'2'] => Ok(Self { bus: bus - b'0', select: select - b'0' }),
            _ => Err("it must be from \"/dev/spidev0.0\" to \"/dev/spidev6.2\""),
        }
    }
}

#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(try_from = "f32")]
struct Brightness(f32);

impl TryFrom<f32> for Brightness {
    type Error = &'static str;

    fn try_from(value: f32) -> std::result::Result<Self, Self::Error> {
        (0.0..=1.0).contains(&value).then_some(Self(value)).ok_or("it must be from 0 to 1")
    }
}
