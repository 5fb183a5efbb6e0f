//! Turns the level of a button's pin into presses and releases, and notices a button that is stuck.
//! It never reads a clock: time is an argument.

use std::time::Duration;

/// Contacts bounce for a few milliseconds, and the quickest tap is about 50.
const SETTLE: Duration = Duration::from_millis(20);
/// Longer than any utterance.
const STUCK: Duration = Duration::from_secs(20);
/// Nobody is talking to a bridge that has only just started.
const STUCK_FROM_START: Duration = Duration::from_secs(2);

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Change {
    Pressed,
    Released,
    /// No release follows: `Freed` does.
    Stuck,
    Freed,
}

#[derive(Clone, Copy)]
enum State {
    Up,
    Down { stuck_at: Duration },
    Stuck,
}

pub(super) struct Debouncer {
    state: State,
    /// Since when the level has been at odds with the state.
    differs_since: Option<Duration>,
}

impl Debouncer {
    /// A button that is down at time 0 has not been pressed.
    pub(super) fn new(down: bool) -> Self {
        Self { state: if down { State::Down { stuck_at: STUCK_FROM_START } } else { State::Up }, differs_since: None }
    }

    /// Takes the level at each edge, and at each [`Self::next_look`].
    pub(super) fn push(&mut self, down: bool, at: Duration) -> Option<Change> {
        let differs = down == matches!(self.state, State::Up);
        self.differs_since = differs.then(|| self.differs_since.unwrap_or(at));
        let settled = self.differs_since.take_if(|since| at >= *since + SETTLE).is_some();
        let (state, change) = match self.state {
            State::Up if settled => (State::Down { stuck_at: at + STUCK }, Change::Pressed),
            State::Down { .. } if settled => (State::Up, Change::Released),
            State::Stuck if settled => (State::Up, Change::Freed),
            State::Down { stuck_at } if down && at >= stuck_at => (State::Stuck, Change::Stuck),
            _ => return None,
        };
        self.state = state;
        Some(change)
    }

    /// When something changes even if no edge comes.
    pub(super) fn next_look(&self) -> Option<Duration> {
        match (self.differs_since, self.state) {
            (Some(since), _) => Some(since + SETTLE),
            (None, State::Down { stuck_at }) => Some(stuck_at),
            (None, State::Up | State::Stuck) => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The level flips at each of these milliseconds. It is looked at only when the real pin would be.
    #[track_caller]
    fn check(mut down: bool, edges: &[u64], expected: &str) {
        let (mut debouncer, mut seen) = (Debouncer::new(down), Vec::new());
        let mut edges = edges.iter().map(|&at| Duration::from_millis(at)).peekable();
        while let Some(at) = edges.peek().copied().into_iter().chain(debouncer.next_look()).min() {
            down ^= edges.next_if_eq(&at).is_some();
            seen.extend(debouncer.push(down, at).map(|change| format!("{change:?}@{}", at.as_millis())));
        }
        assert_eq!(seen.join(" "), expected);
    }

    #[test]
    fn bouncing_contacts_make_one_press_and_one_release() {
        check(false, &[100, 150], "Pressed@120 Released@170");
        check(false, &[100, 101, 103, 104, 108, 3000, 3002, 3005], "Pressed@128 Released@3025");
    }

    #[test]
    fn a_spike_is_no_press_and_does_not_end_a_hold() {
        check(false, &[100, 119], "");
        check(false, &[100, 1000, 1010, 2000], "Pressed@120 Released@2020");
    }

    #[test]
    fn a_stuck_button_is_noticed_and_works_again_once_it_is_free() {
        check(false, &[100], "Pressed@120 Stuck@20120");
        check(true, &[], "Stuck@2000");
        check(true, &[5000, 6000, 6100], "Stuck@2000 Freed@5020 Pressed@6020 Released@6120");
    }
}
