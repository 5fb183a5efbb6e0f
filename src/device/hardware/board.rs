//! The microphone boards whose wiring is known, and which of them is fitted.
//! It only reads the kernel's list of sound cards, which takes no permission, and opens no device.

use std::path::Path;

/// Unlike `/proc/asound`, a container has this too.
pub(super) const SOUND_CARDS: &str = "/sys/class/sound";

#[derive(Debug, PartialEq)]
pub(crate) struct Board {
    /// As `hardware.board` gives it.
    pub(crate) name: &'static str,
    pub(crate) title: &'static str,
    /// The id of its ALSA card.
    pub(crate) card: &'static str,
    /// A HAT needs one of these as a `dtoverlay=` in config.txt. A USB board has none.
    pub(crate) overlays: &'static [&'static str],
    pub(super) button: Option<u8>,
    pub(super) leds: u8,
    /// The pin that must be high for the LEDs to light.
    pub(super) led_power: Option<u8>,
}

const USB: Board = Board { name: "", title: "", card: "", overlays: &[], button: None, leds: 0, led_power: None };

pub(crate) static BOARDS: [Board; 4] = [
    Board {
        name: "respeaker-2mic",
        title: "ReSpeaker 2-Mic HAT",
        card: "seeed2micvoicec",
        overlays: &["respeaker-2mic-v1_0", "respeaker-2mic-v2_0"],
        button: Some(17),
        leds: 3,
        led_power: None,
    },
    Board {
        name: "respeaker-4mic",
        title: "ReSpeaker 4-Mic HAT",
        card: "seeed4micvoicec",
        overlays: &["seeed-4mic-voicecard"],
        button: None,
        leds: 12,
        led_power: Some(5),
    },
    Board { name: "respeaker-usb", title: "ReSpeaker USB array", card: "ArrayUAC10", ..USB },
    Board { name: "respeaker-lite", title: "ReSpeaker Lite", card: "Lite", ..USB },
];

impl Board {
    /// A HAT comes before a USB board.
    pub(super) fn found_in(sound_cards: &Path) -> Option<&'static Self> {
        BOARDS.iter().find(|board| board.is_in(sound_cards))
    }

    /// Whether the kernel has its sound card, which a HAT without its overlay does not get.
    pub(crate) fn has_card(&self) -> bool {
        self.is_in(Path::new(SOUND_CARDS))
    }

    fn is_in(&self, sound_cards: &Path) -> bool {
        let cards = std::fs::read_dir(sound_cards).into_iter().flatten().flatten();
        cards.filter_map(|card| std::fs::read_to_string(card.path().join("id")).ok()).any(|id| id.trim() == self.card)
    }

    /// What the board itself does with a pin.
    pub(super) fn use_of(&self, pin: u8) -> Option<&'static str> {
        let purpose = match pin {
            0 | 1 => "identity memory",
            2 | 3 => "I2C bus",
            18 => "I2S clock",
            19..=21 => "I2S sound",
            _ => return None,
        };
        (!self.overlays.is_empty()).then_some(purpose)
    }
}
