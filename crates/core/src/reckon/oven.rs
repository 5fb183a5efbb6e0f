//! An oven's settings, by the tables in cookery books, which round to what a dial shows.

use serde::{Deserialize, Serialize};

use crate::{home::Scale, plan::Rejection};

/// Each gas mark, with its degrees Celsius and Fahrenheit in an oven with no fan.
const MARKS: [(f64, f64, f64); 12] = [
    (0.25, 110.0, 225.0),
    (0.5, 120.0, 250.0),
    (1.0, 140.0, 275.0),
    (2.0, 150.0, 300.0),
    (3.0, 170.0, 325.0),
    (4.0, 180.0, 350.0),
    (5.0, 190.0, 375.0),
    (6.0, 200.0, 400.0),
    (7.0, 220.0, 425.0),
    (8.0, 230.0, 450.0),
    (9.0, 240.0, 475.0),
    (10.0, 260.0, 500.0),
];

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Dial {
    GasMark,
    Plain(Scale),
    Fan(Scale),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Oven {
    pub setting: f64,
    pub from: Dial,
    pub to: Vec<Dial>,
}

impl Dial {
    /// How much lower it is set than an oven with no fan.
    fn allowance(self) -> f64 {
        match self {
            Self::Fan(Scale::Celsius) => 20.0,
            Self::Fan(Scale::Fahrenheit) => 25.0,
            _ => 0.0,
        }
    }

    fn scale(self) -> Option<Scale> {
        if let Self::Plain(scale) | Self::Fan(scale) = self { Some(scale) } else { None }
    }

    fn column(self, (mark, celsius, fahrenheit): (f64, f64, f64)) -> f64 {
        let plain = self.scale().map_or(mark, |scale| if scale == Scale::Celsius { celsius } else { fahrenheit });
        plain - self.allowance()
    }
}

impl Oven {
    pub(super) fn check(&self) -> Result<(), Rejection> {
        let range = self.from.column(MARKS[0]) * 0.9..=self.from.column(MARKS[MARKS.len() - 1]) * 1.05;
        match range.contains(&self.setting) && !self.to.is_empty() {
            true => Ok(()),
            false => Err(Rejection::Because("That is no usual setting for an oven.")),
        }
    }

    pub fn on(&self, dial: Dial) -> f64 {
        if dial.scale().is_some() && dial.scale() == self.from.scale() {
            return self.setting + self.from.allowance() - dial.allowance();
        }
        let distance = |row: &(f64, f64, f64)| (self.from.column(*row) - self.setting).abs();
        // Of two that are as near, the hotter: books give 160 degrees as gas mark 3.
        let nearest = MARKS.into_iter().rev().min_by(|a, b| distance(a).total_cmp(&distance(b)));
        dial.column(nearest.unwrap_or(MARKS[0]))
    }
}
