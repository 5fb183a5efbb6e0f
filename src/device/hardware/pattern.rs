//! What the LEDs show for a room, as colours and as the bytes of an APA102 frame.
//! It does no I/O and reads no clock. Only a turn may move: a pattern that can last for hours stands still.

use std::time::Duration;

use crate::turn::RoomState;

type Colour = [u8; 3];

const BLUE: Colour = [0, 0, 255];
const ORANGE: Colour = [255, 80, 0];
const GREEN: Colour = [0, 255, 0];
const RED: Colour = [255, 0, 0];
const WHITE: Colour = [96, 96, 96];
const VIOLET: Colour = [128, 0, 128];
const YELLOW: Colour = [160, 128, 0];

const PULSE: Duration = Duration::from_millis(1_200);
const SPIN: Duration = Duration::from_millis(900);

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Pattern {
    Off,
    Listening,
    Thinking,
    Speaking,
    Done,
    Failed,
    Muted,
    Offline,
}

impl Pattern {
    /// `succeeded` is of a turn that is being answered, or just was.
    pub(super) fn of(state: RoomState, succeeded: Option<bool>, offline: bool) -> Self {
        match (state, succeeded) {
            (RoomState::Listening, _) => Self::Listening,
            (RoomState::Thinking, None) => Self::Thinking,
            (_, Some(true)) => Self::Done,
            (_, Some(false)) => Self::Failed,
            (RoomState::Speaking, None) => Self::Speaking,
            (RoomState::Muted, None) => Self::Muted,
            (RoomState::Idle, None) if offline => Self::Offline,
            (RoomState::Idle, None) => Self::Off,
        }
    }

    pub(super) fn moves(self) -> bool {
        matches!(self, Self::Listening | Self::Thinking)
    }

    /// The frame for `count` LEDs, this long after the pattern came on.
    pub(super) fn frame(self, count: u8, brightness: f32, age: Duration) -> Vec<u8> {
        apa102((0..count).map(|led| dimmed(self.colour(led, count, age), brightness)).collect())
    }

    fn colour(self, led: u8, count: u8, age: Duration) -> Colour {
        let turns = |period: Duration| age.div_duration_f32(period);
        match self {
            Self::Listening => dimmed(BLUE, 0.6 + 0.4 * (std::f32::consts::TAU * turns(PULSE)).cos()),
            Self::Thinking => {
                let behind = (turns(SPIN) - f32::from(led) / f32::from(count)).rem_euclid(1.0);
                dimmed(ORANGE, (1.0 - behind).powi(3))
            }
            Self::Speaking => WHITE,
            Self::Done => GREEN,
            Self::Failed => RED,
            Self::Muted => VIOLET,
            // Its shape tells it from the other signs too, for those who cannot by its colour.
            Self::Offline if led == 0 => YELLOW,
            Self::Offline | Self::Off => [0; 3],
        }
    }
}

fn dimmed(colour: Colour, share: f32) -> Colour {
    colour.map(|channel| (f32::from(channel) * share).round() as u8)
}

fn apa102(colours: Vec<Colour>) -> Vec<u8> {
    // The chip's own five bits of brightness stay full, as dimming with them flickers.
    let leds = colours.iter().flat_map(|&[red, green, blue]| [0xFF, blue, green, red]);
    // Each LED delays the data by half a clock, so the datasheet's 32 closing bits are enough for only 64.
    let end = vec![0xFF; colours.len().div_ceil(16).max(4)];
    [0; 4].into_iter().chain(leds).chain(end).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// 32 zero bits; for each LED `111`, five bits of brightness, blue, green and red; then 32 one bits.
    #[test]
    fn a_frame_is_as_in_the_datasheet() {
        let frame = [[0, 0, 0, 0], [0b111_11111, 3, 2, 1], [0b111_11111, 6, 5, 4], [0xFF; 4]];
        assert_eq!(apa102(vec![[1, 2, 3], [4, 5, 6]]), frame.concat());
        assert_eq!(Pattern::Failed.frame(1, 0.2, Duration::ZERO), [0, 0, 0, 0, 0xFF, 0, 0, 51, 0xFF, 0xFF, 0xFF, 0xFF]);
        assert_eq!(apa102(vec![RED; 144]).len(), 4 + 4 * 144 + 9);
    }

    #[test]
    fn listening_pulses_and_thinking_goes_round() {
        let at = Duration::from_millis;
        assert_eq!([0, 600, 1200].map(|ms| Pattern::Listening.colour(1, 3, at(ms))), [BLUE, [0, 0, 51], BLUE]);
        let brightest = |ms| (0..12).max_by_key(|&led| Pattern::Thinking.colour(led, 12, at(ms))).unwrap();
        assert_eq!([10, 85, 460, 835, 910].map(brightest), [0, 1, 6, 11, 0]);
    }

    #[test]
    fn a_turn_shows_over_muted_which_shows_over_offline() {
        assert_eq!(Pattern::of(RoomState::Listening, Some(true), true), Pattern::Listening);
        assert_eq!(Pattern::of(RoomState::Idle, Some(false), true), Pattern::Failed);
        assert_eq!(Pattern::of(RoomState::Muted, None, true), Pattern::Muted);
        assert_eq!(Pattern::of(RoomState::Idle, None, true), Pattern::Offline);
    }
}
