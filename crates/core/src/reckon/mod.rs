//! Kitchen help: what is worked out, and not read from the home. It needs no Home Assistant, and draws no random
//! number itself.

mod calculator;
mod oven;
mod sum;
mod units;

use std::ops::RangeInclusive;

use jiff::{civil::Date, tz::TimeZone};
use serde::{Deserialize, Serialize};

use crate::{home::Locale, plan::Rejection};
pub use oven::{Dial, Oven};
pub use sum::{Sum, Term};
pub use units::{Conversion, Kind, Unit};

/// No number that is given or worked out is larger.
const LARGEST: f64 = 1e15;
const MOST_DRAWS: u8 = 10;
const MOST_LETTERS: usize = 50;
const TOO_LARGE: Rejection = Rejection::Because("That number is too large for me.");

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reckoning {
    Sum(Sum),
    Tip {
        percent: f64,
        bill: f64,
    },
    /// What percentage one number is of another.
    Share {
        part: f64,
        whole: f64,
    },
    TimesTable(u8),
    Conversion(Conversion),
    Oven(Oven),
    /// `name` is the feast's, if it is one.
    Day {
        date: (i16, i8, i8),
        name: Option<String>,
        asked: AboutDay,
    },
    TimeIn {
        zone: String,
        place: String,
    },
    Spelling(String),
    Coin,
    Dice {
        count: u8,
        sides: u16,
    },
    Number {
        low: i64,
        high: i64,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum AboutDay {
    Date,
    DaysUntil,
    WeeksUntil,
    DaysInMonth,
}

impl Reckoning {
    pub fn day(date: Date, name: Option<String>, asked: AboutDay) -> Self {
        Self::Day { date: (date.year(), date.month(), date.day()), name, asked }
    }

    /// The range of each random number that its answer needs.
    pub fn draws(&self) -> Vec<RangeInclusive<i64>> {
        match *self {
            Self::Coin => vec![0..=1],
            Self::Dice { count, sides } => vec![1..=sides.into(); count.into()],
            Self::Number { low, high } => vec![low..=high],
            _ => Vec::new(),
        }
    }

    /// Whether it has an answer, or else why not.
    pub(crate) fn check(&self, locale: &Locale) -> Result<(), Rejection> {
        let unless = |is_sound: bool, why| if is_sound { Ok(()) } else { Err(Rejection::Because(why)) };
        match self {
            Self::Sum(sum) => sum.value().map(drop),
            Self::Tip { percent, bill } => within_limits(percent * bill).map(drop),
            Self::Share { whole, .. } if *whole == 0.0 => Err(sum::BY_ZERO),
            Self::Share { part, whole } => within_limits(part / whole).map(drop),
            Self::Conversion(conversion) => conversion.value(locale).map(drop),
            Self::Oven(oven) => oven.check(),
            Self::Day { date: (year, month, day), .. } => {
                unless(Date::new(*year, *month, *day).is_ok(), "There is no such date.")
            }
            Self::TimeIn { zone, .. } => unless(TimeZone::get(zone).is_ok(), "I don't know that time zone."),
            Self::Spelling(word) => unless((1..=MOST_LETTERS).contains(&word.len()), "I can spell up to 50 letters."),
            Self::Dice { count, sides } => {
                unless((1..=MOST_DRAWS).contains(count) && *sides > 1, "I can roll up to 10 dice, of 2 sides or more.")
            }
            Self::Number { low, high } => {
                within_limits(*low as f64).and(within_limits(*high as f64))?;
                unless(low <= high, "There is no whole number between those.")
            }
            Self::TimesTable(_) | Self::Coin => Ok(()),
        }
    }
}

fn within_limits(number: f64) -> Result<f64, Rejection> {
    if number.abs() <= LARGEST { Ok(number) } else { Err(TOO_LARGE) }
}
