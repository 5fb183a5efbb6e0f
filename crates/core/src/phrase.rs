//! The keys of the phrases that every language has. Their words are in `reply/languages/`, under `[phrases]`.

use serde::{Deserialize, Serialize};

macro_rules! phrases {
    ($($name:ident,)*) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
        #[serde(rename_all = "snake_case")]
        pub enum Phrase { $($name,)* }

        impl Phrase {
            pub const ALL: &[Self] = &[$(Self::$name,)*];
        }
    };
}

phrases! {
    On, Off, Open, Closed, Opening, Closing, Locked, Unlocked, Armed, Disarmed, Playing, Paused, Idle, Cleaning, Docked,
    Heating, Cooling, AtHome, Away, Jammed, Unavailable, SetTo, Added, Obeyed, Moving, Started, Sent, Unconfirmed,
    Failed, Unanswered, Skipped, Scheduled, Planned, Announced, Broke, Empty, And, More, Hours, Minutes, Seconds,
    Degrees, AHalf, Time, Date, Months, Clear, PartlyCloudy, Cloudy, Fog, Rain, Snow, Hail, Thunder, Wind, OddWeather,
    TimerSet, TimerLeft, TimerPaused, TimerDone, Cancelled, NoTimer, Which, AskUnlock, AskOpen, AskDisarm, AskUnseen,
    AskListed, AskUse, SayYes, SayPhrase, Later, NotUnderstood, NotFound, NotExposed, Cannot, OutOfRange, OneAtATime,
    Refused, WentBack, NeverArrived, Unheard, ControlsChanged, Missed, RanOut, Okay, WillNot, NotCaught, Unchanged,
    BeforeAnything, ResultIs, NoYesAwaited, NothingToUndo, NothingPlaying, SwitchedOff, NotAQuestion, Unreachable,
    OutOfTime, OutOfTimeUnsure, NotAnswering, NoClearYes, DidYouSay,
}
