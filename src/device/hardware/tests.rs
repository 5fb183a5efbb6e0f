//! Which wiring comes of which cards and settings, and which pins are refused.

use super::settings::{Settings, Wiring};

fn wiring(cards: &[&str], settings: &str) -> Wiring {
    let folder = tempfile::tempdir().unwrap();
    for (number, id) in cards.iter().enumerate() {
        let card = folder.path().join(format!("card{number}"));
        std::fs::create_dir(&card).unwrap();
        std::fs::write(card.join("id"), format!("{id}\n")).unwrap();
    }
    toml::from_str::<Settings>(settings).unwrap().wiring_among(folder.path())
}

#[track_caller]
fn check(cards: &[&str], settings: &str, expected: &str) {
    let wiring = wiring(cards, settings);
    let parts = [
        wiring.board.map(|board| board.name.to_owned()),
        wiring.button.map(|button| format!("button {}", button.pin)),
        wiring.leds.map(|leds| format!("{} on {}", leds.count, leds.spi)),
        wiring.leds.and_then(|leds| leds.power).map(|pin| format!("power {pin}")),
    ];
    assert_eq!(parts.into_iter().flatten().collect::<Vec<_>>().join(", "), expected);
}

#[test]
fn each_board_is_found_by_its_card() {
    check(&["Headphones", "seeed2micvoicec"], "", "respeaker-2mic, button 17, 3 on /dev/spidev0.1");
    check(&["Lite", "seeed4micvoicec"], "", "respeaker-4mic, 12 on /dev/spidev0.1, power 5");
    check(&["ArrayUAC10"], "", "respeaker-usb");
    check(&["Lite"], "", "respeaker-lite");
    check(&["Elite", "vc4hdmi0"], "", "");
}

#[test]
fn each_part_of_a_preset_can_be_overridden() {
    check(&["seeed2micvoicec"], "board = 'None'", "");
    check(&["seeed2micvoicec"], "button = 'none'\nleds = 0", "respeaker-2mic");
    check(
        &[],
        "board = 'ReSpeaker 4-Mic'\nbutton = 'GPIO12'\nled_power = false",
        "respeaker-4mic, button 12, 12 on /dev/spidev0.1",
    );
    check(&[], "leds = 8\nled_spi = '/dev/spidev1.0'\nled_power = 6", "8 on /dev/spidev1.0, power 6");
    for bad in ["board = 'respeaker'", "button = -1", "button = true", "led_spi = '/dev/sda'", "led_brightness = 2"] {
        assert!(toml::from_str::<Settings>(bad).is_err(), "{bad}");
    }
}

#[test]
fn a_pin_that_has_another_use_is_refused() {
    let why = |card, settings| {
        let wiring = wiring(&[card], settings);
        wiring.check_button().and(wiring.check_leds()).err().map(|error| error.what).unwrap_or_default()
    };
    assert!(why("seeed2micvoicec", "button = 18").ends_with("the ReSpeaker 2-Mic HAT's I2S clock"));
    assert!(why("seeed2micvoicec", "button = 10").ends_with("SPI bus"));
    assert!(why("seeed4micvoicec", "button = 5").ends_with("powers the LEDs"));
    assert!(why("seeed4micvoicec", "led_power = 3").ends_with("I2C bus"));
    assert!(why("Lite", "button = 40").contains("GPIO 0 to 27"));
    assert_eq!([why("Lite", "button = 18"), why("seeed2micvoicec", ""), why("seeed4micvoicec", "")], [""; 3]);
}
