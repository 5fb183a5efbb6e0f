//! The Pi's GPIO and SPI, and the only use of rppal.
//! It must never take a pin away from a driver, which could silence a HAT that has no preset.

use std::{io::ErrorKind, time::Duration};

use rppal::{
    gpio::{self, Gpio, InputPin, Mode, OutputPin, Trigger},
    spi::{self, Bus, SlaveSelect, Spi},
};

use super::settings::{Button, Leds, Level, SpiDevice, refuse};
use crate::error::{Error, Result};

/// Slow enough for a strip at the end of some wire. A frame for 12 LEDs still takes under half a millisecond.
const SPI_HERTZ: u32 = 1_000_000;

pub(super) struct ButtonPin {
    pin: InputPin,
    pressed: Level,
}

impl ButtonPin {
    pub(super) fn open(Button { pin, pressed }: Button) -> Result<Self> {
        let pin = take(pin, "hardware.button")?;
        let mut pin = if pressed == Level::Low { pin.into_input_pullup() } else { pin.into_input_pulldown() };
        pin.set_interrupt(Trigger::Both, None).map_err(|cause| gpio_error(pin.pin(), "hardware.button", &cause))?;
        Ok(Self { pin, pressed })
    }

    pub(super) fn is_down(&self) -> bool {
        self.pin.is_high() == (self.pressed == Level::High)
    }

    /// Until the next edge, or at most this long.
    pub(super) fn wait(&mut self, limit: Option<Duration>) -> Result<()> {
        // The wait is cut to whole milliseconds, and a wait of none would spin.
        match self.pin.poll_interrupt(false, limit.map(|limit| limit + Duration::from_millis(1))) {
            Err(gpio::Error::Io(cause)) if cause.kind() == ErrorKind::Interrupted => Ok(()),
            waited => waited.map(drop).map_err(|cause| gpio_error(self.pin.pin(), "hardware.button", &cause)),
        }
    }
}

pub(super) struct Strip {
    spi: Spi,
    device: SpiDevice,
    _power: Option<OutputPin>,
}

impl Strip {
    pub(super) fn open(Leds { spi: device, power, .. }: Leds) -> Result<Self> {
        let bus =
            [Bus::Spi0, Bus::Spi1, Bus::Spi2, Bus::Spi3, Bus::Spi4, Bus::Spi5, Bus::Spi6][usize::from(device.bus)];
        let select = [SlaveSelect::Ss0, SlaveSelect::Ss1, SlaveSelect::Ss2][usize::from(device.select)];
        let spi = Spi::new(bus, select, SPI_HERTZ, spi::Mode::Mode0).map_err(|cause| spi_error(device, &cause))?;
        let power = power.map(|pin| take(pin, "hardware.led_power")).transpose()?;
        Ok(Self { spi, device, _power: power.map(gpio::Pin::into_output_high) })
    }

    pub(super) fn write(&mut self, frame: &[u8]) -> Result<()> {
        self.spi.write(frame).map(drop).map_err(|cause| spi_error(self.device, &cause))
    }
}

fn take(number: u8, setting: &str) -> Result<gpio::Pin> {
    let pin = Gpio::new().and_then(|gpio| gpio.get(number)).map_err(|cause| gpio_error(number, setting, &cause))?;
    let is_free = matches!(pin.mode(), Mode::Input | Mode::Output | Mode::Null);
    refuse(number, setting, (!is_free).then(|| "an overlay or a bus in config.txt has it".into()))?;
    Ok(pin)
}

fn gpio_error(pin: u8, setting: &str, cause: &gpio::Error) -> Error {
    let (why, help) = match cause {
        gpio::Error::UnknownModel => {
            ("this machine is not a Raspberry Pi".into(), format!("set {setting} to \"none\""))
        }
        gpio::Error::PermissionDenied(path) => {
            (format!("this user may not open {path}"), "put the user in the gpio group, and start again".into())
        }
        gpio::Error::Io(cause) if cause.kind() == ErrorKind::ResourceBusy => {
            ("another program has it".into(), format!("stop that program, or change {setting}"))
        }
        cause => {
            (cause.to_string(), "check that /dev/gpiomem* and /dev/gpiochip* are there, in a container too".into())
        }
    };
    Error::new(format!("cannot use GPIO {pin} as {setting}: {why}"), help)
}

fn spi_error(device: SpiDevice, cause: &spi::Error) -> Error {
    let (why, help) = match cause {
        spi::Error::Io(cause) if cause.kind() == ErrorKind::NotFound => (
            "there is no such device".into(),
            "on a Raspberry Pi, put `dtparam=spi=on` in /boot/firmware/config.txt and reboot; else set hardware.leds to 0",
        ),
        spi::Error::Io(cause) if cause.kind() == ErrorKind::PermissionDenied => {
            ("this user may not open it".into(), "put the user in the spi group, and start again")
        }
        cause => (cause.to_string(), "check hardware.led_spi"),
    };
    Error::new(format!("cannot drive the LEDs through {device}: {why}"), help)
}
