//! The `[whisper]` settings.

use serde::Deserialize;

use super::remote::Address;

#[derive(Debug, Clone, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Settings {
    /// `auto`, or what `models::Store::whisper` takes.
    pub(crate) model: String,
    /// `auto`, `off`, or a model as above.
    pub(crate) second_opinion: String,
    pub(super) threads: Threads,
    pub(super) url: Option<Address>,
}

impl Settings {
    pub(crate) fn is_auto(&self) -> bool {
        self.model.eq_ignore_ascii_case("auto")
    }

    pub(crate) fn is_remote(&self) -> bool {
        self.url.is_some()
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self { model: "base".into(), second_opinion: "auto".into(), threads: Threads(4), url: None }
    }
}

#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(try_from = "i64")]
pub(super) struct Threads(usize);

impl Threads {
    /// More threads than cores gain nothing, and whisper.cpp's then spin and are many times slower.
    pub(super) fn usable(self) -> usize {
        self.0.min(std::thread::available_parallelism().map_or(1, usize::from))
    }
}

impl TryFrom<i64> for Threads {
    type Error = &'static str;

    fn try_from(count: i64) -> Result<Self, Self::Error> {
        if (1..=64).contains(&count) { Ok(Self(count as usize)) } else { Err("must be from 1 to 64") }
    }
}
