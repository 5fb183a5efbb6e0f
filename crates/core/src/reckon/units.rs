//! From one unit to another. Pints, cups and spoons have the sizes of the home's country, and a cup is weighed only
//! where it is known what is in it.

use std::{collections::HashMap, sync::LazyLock};

use serde::{Deserialize, Serialize};

use super::{calculator::evaluate, within_limits};
use crate::{home::Locale, plan::Rejection};

static TABLE: LazyLock<Table> = LazyLock::new(|| toml::from_str(include_str!("units.toml")).expect("a test reads it"));

#[derive(Deserialize)]
struct Table {
    units: HashMap<String, Unit>,
    grams_per_cup: HashMap<String, f64>,
}

/// `units.toml` says what each field is.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Unit {
    pub one: String,
    pub kind: Kind,
    size: String,
    british: Option<String>,
    australian: Option<String>,
    #[serde(default)]
    pub scoop: bool,
    pub usual: Option<String>,
    pub parts: Option<(f64, String)>,
}

#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Length,
    Area,
    Weight,
    Volume,
    Temperature,
    Speed,
    Time,
    Energy,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Conversion {
    pub amount: f64,
    /// These two are keys of `units.toml`.
    pub from: String,
    pub to: String,
    /// The ingredient.
    pub of: Option<String>,
    /// Whether American measures were asked for, or British ones. With neither, they are the home's.
    pub american: Option<bool>,
}

impl Unit {
    pub fn named(plural: &str) -> Option<&'static Self> {
        TABLE.units.get(plural)
    }
}

impl Conversion {
    fn units(&self) -> Result<(&'static Unit, &'static Unit), Rejection> {
        Unit::named(&self.from).zip(Unit::named(&self.to)).ok_or(Rejection::Because("I don't know that unit."))
    }

    /// Whether it is between a weight and a volume.
    pub fn weighs(&self) -> bool {
        let kinds = self.units().map(|(from, to)| (from.kind, to.kind));
        matches!(kinds, Ok((Kind::Weight, Kind::Volume) | (Kind::Volume, Kind::Weight)))
    }

    pub fn is_american(&self, locale: &Locale) -> bool {
        // Whoever weighs a cup, or counts its spoons, has an American recipe.
        let is_of_a_recipe =
            |(from, to): (&Unit, &Unit)| (from.scoop && to.scoop) || (self.weighs() && (from.scoop || to.scoop));
        self.american.unwrap_or_else(|| locale.country() == "US" || self.units().is_ok_and(is_of_a_recipe))
    }

    /// With no ingredient, it is water that is weighed.
    pub fn value(&self, locale: &Locale) -> Result<f64, Rejection> {
        let (amount, (from, to)) = (within_limits(self.amount)?, self.units()?);
        let size = |unit: &'static Unit| {
            let australian = unit.australian.as_ref().filter(|_| locale.country() == "AU");
            australian.or(unit.british.as_ref()).filter(|_| !self.is_american(locale)).unwrap_or(&unit.size)
        };
        let density = || {
            let grams = TABLE.grams_per_cup.get(self.of.as_deref().unwrap_or("water"));
            grams
                .map(|grams| format!("({grams} g / (1 cup))"))
                .ok_or(Rejection::Because("I don't know what that weighs."))
        };
        let (given, wanted) = (size(from), size(to));
        evaluate(&match (from.kind, to.kind) {
            (Kind::Temperature, Kind::Temperature) => format!("({amount}) {given} to {wanted}"),
            (Kind::Volume, Kind::Weight) => format!("({amount}) * ({given}) * {} / ({wanted}) to unitless", density()?),
            (Kind::Weight, Kind::Volume) => format!("({amount}) * ({given}) / {} / ({wanted}) to unitless", density()?),
            (one, other) if one == other => format!("({amount}) * ({given}) / ({wanted}) to unitless"),
            _ => return Err(Rejection::Because("Those measure different things, so I can't convert them.")),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_unit_converts_to_those_that_it_names() {
        for (name, unit) in &TABLE.units {
            let to = |other: &str, american| {
                let conversion = Conversion {
                    amount: 1.0,
                    from: name.clone(),
                    to: other.into(),
                    of: None,
                    american: Some(american),
                };
                conversion.value(&Locale::default()).unwrap_or_else(|why| panic!("{name} to {other}: {why:?}"))
            };
            assert_eq!([to(name, true), to(name, false)], [1.0; 2], "{name}");
            unit.usual.iter().for_each(|usual| assert_ne!(to(usual, false), 0.0, "{name}"));
            unit.parts.iter().for_each(|(count, part)| assert_eq!(to(part, false), *count, "{name}"));
        }
    }
}
