//! A simulated Raspberry Pi 4 with a button on GPIO 17. Its registers and its SPI bus are files; see `pi.c`.

use std::{
    fs::{self, File},
    io::Write,
    os::unix::fs::FileExt,
    path::PathBuf,
    process::Command,
    time::Duration,
};

use tempfile::TempDir;

use crate::rig::{Bridge, Process, wait_until};

/// Offsets of the BCM2711's GPIO registers.
pub const GPFSEL1: u64 = 0x04;
pub const GPSET0: u64 = 0x1C;
const GPLEV0: u64 = 0x34;
/// The size of the kernel's `gpio_v2_line_event`.
const EDGE: usize = 48;

/// Red, green and blue of each LED.
pub type Frame = Vec<[u8; 3]>;

pub struct Pi {
    root: TempDir,
    leds: usize,
}

impl Pi {
    pub fn with(card: &str, leds: usize) -> Self {
        let pi = Self { root: tempfile::tempdir().unwrap(), leds };
        let files: [(_, &[u8]); 5] = [
            ("proc/cpuinfo", b"Revision\t: c03111\n"),
            ("sys/class/sound/card1/id", card.as_bytes()),
            ("dev/gpiomem", &[0; 4096]),
            ("dev/gpiochip0", b""),
            ("dev/spidev0.1", b""),
        ];
        for (name, content) in files {
            fs::create_dir_all(pi.path(name).parent().unwrap()).unwrap();
            fs::write(pi.path(name), content).unwrap();
        }
        Process::run(Command::new("mkfifo").arg(pi.path("dev/gpio-edges-17")));
        super::compile("pi.c", &[], &pi.path("pi.so"));
        pi.set_register(GPLEV0, u32::MAX);
        pi
    }

    pub fn under(&self, bridge: Bridge) -> Bridge {
        bridge.env("LD_PRELOAD", self.path("pi.so")).env("PI_ROOT", self.root.path())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.root.path().join(name)
    }

    /// With contacts that bounce.
    pub fn button(&self, down: bool) {
        for down in [down, !down, down] {
            self.set_register(GPLEV0, !(u32::from(down) << 17));
            self.open("dev/gpio-edges-17").write_all(&[0; EDGE]).unwrap();
        }
    }

    pub fn tap(&self) {
        self.button(true);
        std::thread::sleep(Duration::from_millis(200));
        self.button(false);
    }

    pub fn register(&self, offset: u64) -> u32 {
        let mut bytes = [0; 4];
        self.open("dev/gpiomem").read_exact_at(&mut bytes, offset).unwrap();
        u32::from_ne_bytes(bytes)
    }

    pub fn set_register(&self, offset: u64, value: u32) {
        self.open("dev/gpiomem").write_all_at(&value.to_ne_bytes(), offset).unwrap();
    }

    /// All that was sent to the LEDs, read as the APA102 datasheet says.
    pub fn frames(&self) -> Vec<Frame> {
        let frame = |words: &[[u8; 4]]| {
            assert_eq!((words[0], words[self.leds + 1]), ([0; 4], [0xFF; 4]), "the start and end frames");
            assert!(words[1..=self.leds].iter().all(|led| led[0] >> 5 == 0b111));
            words[1..=self.leds].iter().map(|&[_, blue, green, red]| [red, green, blue]).collect()
        };
        fs::read(self.path("dev/spidev0.1")).unwrap().as_chunks().0.chunks_exact(self.leds + 2).map(frame).collect()
    }

    /// The signs so far, in order.
    pub fn signs(&self) -> Vec<&'static str> {
        let mut signs: Vec<_> = self.frames().iter().map(sign).collect();
        signs.dedup();
        signs
    }

    #[track_caller]
    pub fn shows(&self, sign: &str) {
        wait_until(&format!("the LEDs are {sign}"), || self.signs().last() == Some(&sign));
    }

    fn open(&self, name: &str) -> File {
        File::options().read(true).write(true).open(self.path(name)).unwrap()
    }
}

fn sign(frame: &Frame) -> &'static str {
    match *frame.iter().max().unwrap() {
        [0, 0, 0] => "dark",
        [0, 0, _] => "blue",
        [0, _, 0] => "green",
        [_, 0, 0] => "red",
        [_, 0, _] => "violet",
        [red, green, 0] if green < red / 2 => "orange",
        [_, _, 0] => "yellow",
        _ => "white",
    }
}
