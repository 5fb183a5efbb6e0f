//! Which Home Assistant this is, and what the bridge cannot do with one of its age. None of that is a fault.

use std::fmt;

use serde_json::{Value, json};

use super::Client;

/// A year and a month.
#[derive(Debug, Clone, Copy, PartialEq, PartialOrd)]
pub(crate) struct Version(u16, u8);

/// `scripts/check-oldest` runs the main job against it.
const OLDEST: Version = Version(2025, 1);
/// From which a source of speech can hold a token in place of its words.
pub(super) const SPEECH_STREAMS: Version = Version(2025, 6);

/// Each with the first version that does not lack it.
const LACKS: [(Version, &str); 8] = [
    (SPEECH_STREAMS, "replies cannot play on a media player, so they come from the room's own speaker"),
    (Version(2025, 7), "an automation cannot ask a question in a room"),
    (Version(2026, 5), "a timer cannot be started on one of its satellites"),
    (Version(2026, 6), "an Assist pipeline does not tell which satellite spoke, so \"the lights\" has no room there"),
    (Version(2026, 10), "an Assist pipeline ends the speech itself, more slowly"),
    (Version(2026, 11), "any of its users can open the app's console"),
    (Version(2026, 12), "a satellite does not listen again after a question"),
    (Version(2026, 12), "a satellite has no list of timers that the bridge can use"),
];

impl Version {
    /// From the like of "2026.12.0b3".
    pub(super) fn parse(text: &str) -> Option<Self> {
        let mut numbers = text.split('.');
        Some(Self(numbers.next()?.parse().ok()?, numbers.next()?.parse().ok()?))
    }

    /// What does not work, each with the version from which it does.
    pub(crate) fn lacks(self) -> impl Iterator<Item = (Self, &'static str)> {
        let untried = (OLDEST, "the bridge has never been tried with one so old");
        [untried].into_iter().chain(LACKS).filter(move |(since, _)| self < *since)
    }

    /// As `/health` shows it.
    pub(crate) fn describe(self) -> Value {
        let lacks = self.lacks().map(|(since, what)| json!({"what": what, "until": since.to_string()}));
        json!({"version": self.to_string(), "lacks": Value::from_iter(lacks)})
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.0, self.1)
    }
}

impl Client {
    /// `None` until it has been reached.
    pub(crate) fn version(&self) -> Option<Version> {
        *self.0.version.borrow()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_older_one_lacks_what_came_later() {
        let lacks = |text| Version::parse(text).map(|version| version.lacks().count());
        assert_eq!(["2027.1.0.dev0", "2026.12.0b3", "2026.11.2", "2026.9.4"].map(lacks), [0, 0, 2, 4].map(Some));
        assert_eq!(["2025.1.4", "2024.12.5", "dev", ""].map(lacks), [Some(8), Some(9), None, None]);
    }
}
