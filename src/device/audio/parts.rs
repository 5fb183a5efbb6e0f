//! A sound whose later parts are still being made, and how they are joined into one unbroken run of samples.
//! Whatever is played, the silence that waits for a late part included, is known beforehand to the sample.

use std::time::Duration;

use tokio::sync::mpsc::{self, error::TryRecvError};

use super::Sound;

/// Each piece lasts a whole number of these, and so has a whole number of samples at every usual rate.
const STEPS_A_SECOND: u32 = 25;
/// With less than this left to play, silence is added. A busy machine must not run out of it.
const LEAST_AHEAD: Duration = Duration::from_millis(240);

pub(crate) struct Parts {
    pub(crate) first: Sound,
    /// It closes after the last.
    pub(crate) rest: mpsc::Receiver<Sound>,
}

impl Parts {
    pub(crate) fn beginning_with(first: Sound) -> (Self, mpsc::Sender<Sound>) {
        let (more, rest) = mpsc::channel(crate::reply::MOST_PARTS);
        (Self { first, rest }, more)
    }
}

impl From<Sound> for Parts {
    fn from(sound: Sound) -> Self {
        Self::beginning_with(sound).0
    }
}

#[derive(Debug, PartialEq)]
pub(super) enum Next {
    Piece(Sound),
    NothingYet,
    End,
}

/// What follows, when the device has `ahead` left to play.
pub(super) fn next(rest: &mut mpsc::Receiver<Sound>, rate: u32, ahead: Duration) -> Next {
    match rest.try_recv() {
        Ok(part) => Next::Piece(in_whole_steps(part)),
        Err(TryRecvError::Empty) if ahead < LEAST_AHEAD => {
            Next::Piece(in_whole_steps(Sound { samples: vec![0.0], rate }))
        }
        Err(TryRecvError::Empty) => Next::NothingYet,
        Err(TryRecvError::Disconnected) => Next::End,
    }
}

pub(super) fn in_whole_steps(mut sound: Sound) -> Sound {
    let step = (sound.rate / STEPS_A_SECOND).max(1) as usize;
    sound.samples.resize(sound.samples.len().next_multiple_of(step), 0.0);
    sound
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn silence_waits_for_a_late_part_and_every_piece_is_whole_at_the_microphones_rate() {
        let sound = |level, length| Sound { samples: vec![level; length], rate: 22_050 };
        let (Parts { mut rest, .. }, more) = Parts::beginning_with(sound(0.5, 1));
        assert_eq!(next(&mut rest, 22_050, LEAST_AHEAD), Next::NothingYet);
        assert_eq!(next(&mut rest, 22_050, LEAST_AHEAD / 2), Next::Piece(sound(0.0, 882)));
        more.try_send(sound(0.5, 1_000)).unwrap();
        drop(more);
        let Next::Piece(part) = next(&mut rest, 22_050, LEAST_AHEAD) else { panic!("the part was lost") };
        assert_eq!((part.samples[999], part.as_heard().unwrap().len()), (0.5, 1_280));
        assert_eq!(next(&mut rest, 22_050, Duration::ZERO), Next::End);
    }
}
