//! Conversions, in any word order. Of two units, the one with an amount is given and the other is wanted.

use super::{Said, WORDS, amount, longest, named};
use crate::{
    home::{Scale, words::Word},
    language::english::{self, EN},
    reckon::{Conversion, Dial, Kind, Oven, Reckoning, Unit},
};

const CELSIUS: &str = "degrees Celsius";
const FAHRENHEIT: &str = "degrees Fahrenheit";
/// An oven that is set above this is in Fahrenheit.
const HOTTEST_IN_CELSIUS: f64 = 260.0;
/// No unknown ingredient has more words.
const LONGEST_INGREDIENT: usize = 2;

/// An amount, a unit, or both. An oven may be named too, or instead.
#[derive(Clone, Copy, Default)]
struct Quantity {
    amount: Option<f64>,
    unit: Option<&'static str>,
    oven: Option<Heat>,
}

#[derive(Clone, Copy, PartialEq)]
enum Heat {
    Gas,
    Fan,
    Plain,
}

#[derive(Default)]
struct Slots {
    quantities: Vec<Quantity>,
    of: Option<&'static str>,
    of_something_else: bool,
    american: Option<bool>,
}

pub(super) fn read(said: Said) -> Option<Reckoning> {
    let words = amount::with_symbols(said);
    let mut slots = Slots::read(&words)?;
    let is_asked = EN.measures.asks.within(&words);
    let has_amount = |quantity: &Quantity| quantity.amount.is_some();
    let (from, to) = match (&slots.quantities[..], said.reckoning()) {
        (&[first, second], _) if has_amount(&first) != has_amount(&second) => {
            if has_amount(&first) {
                (first, second)
            } else {
                (second, first)
            }
        }
        (&[first, second], _) if !has_amount(&first) && first.oven.or(second.oven).is_none() => {
            let (from, to) = if EN.measures.how_many.within(&words) { (second, first) } else { (first, second) };
            (Quantity { amount: Some(1.0), ..from }, to)
        }
        (&[to], _) if !has_amount(&to) => {
            let (from, of) = last_given(said)?;
            slots.of = slots.of.or(of);
            (from, to)
        }
        (&[from], Some(Reckoning::Conversion(earlier))) if said.follows => {
            slots.of = slots.of.or(key(&WORDS.ingredients, earlier.of.as_deref()));
            let unit = from.unit.or(key(&WORDS.units, Some(&earlier.from)));
            (Quantity { unit, ..from }, Quantity { unit: key(&WORDS.units, Some(&earlier.to)), ..Quantity::default() })
        }
        (&[from], Some(Reckoning::Oven(earlier))) if said.follows && from.unit.is_none() && from.oven.is_none() => {
            return Some(Reckoning::Oven(Oven { setting: from.amount?, ..earlier.clone() }));
        }
        ([], Some(Reckoning::Conversion(earlier))) if slots.of.is_some() && said.follows => {
            return Some(Reckoning::Conversion(Conversion { of: slots.of.map(Into::into), ..earlier.clone() }));
        }
        (&[from], _) if is_asked && !slots.of_something_else => (from, Quantity::default()),
        _ => return None,
    };
    match from.oven.or(to.oven) {
        Some(_) => oven(from, to, said.situation.home.locale.scale).map(Reckoning::Oven),
        None => conversion(from, to.unit, &slots, &words).map(Reckoning::Conversion),
    }
}

fn key<T>(table: &'static std::collections::BTreeMap<String, T>, name: Option<&str>) -> Option<&'static str> {
    table.get_key_value(name?).map(|(key, _)| key.as_str())
}

fn degrees(scale: Scale) -> &'static str {
    if scale == Scale::Celsius { CELSIUS } else { FAHRENHEIT }
}

/// What "that" is in "what's that in ounces?", with its ingredient.
fn last_given(said: Said) -> Option<(Quantity, Option<&'static str>)> {
    let home = said.situation.home;
    let given = |amount, unit, oven| Quantity { amount: Some(amount), unit, oven };
    Some(match said.reckoning() {
        Some(Reckoning::Conversion(Conversion { amount, from, of, .. })) => {
            (given(*amount, key(&WORDS.units, Some(from)), None), key(&WORDS.ingredients, of.as_deref()))
        }
        Some(Reckoning::Sum(sum)) => (given(sum.value().ok()?, key(&WORDS.units, sum.unit.as_deref()), None), None),
        Some(Reckoning::Oven(Oven { setting, from, .. })) => match *from {
            Dial::GasMark => (given(*setting, None, Some(Heat::Gas)), None),
            Dial::Plain(scale) => (given(*setting, Some(degrees(scale)), Some(Heat::Plain)), None),
            Dial::Fan(scale) => (given(*setting, Some(degrees(scale)), Some(Heat::Fan)), None),
        },
        _ => {
            let [id] = &said.situation.focus.first()?.entities[..] else { return None };
            let entity = home.entity(id)?;
            let own = entity.state.value.parse().ok().filter(|_| entity.class() == Some("temperature"));
            (given(own?, Some(degrees(home.locale.scale)), None), None)
        }
    })
}

fn conversion(from: Quantity, to: Option<&'static str>, slots: &Slots, words: &[Word]) -> Option<Conversion> {
    // "What's 350 in Celsius?"
    let other_scale = || [(CELSIUS, FAHRENHEIT), (FAHRENHEIT, CELSIUS)].into_iter().find(|(own, _)| to == Some(own));
    let given = from.unit.or_else(|| Some(other_scale()?.1))?;
    let unit = Unit::named(given)?;
    let is_weighed = EN.measures.weighing.within(words) || (unit.scoop && slots.of.is_some());
    let wanted = to.or((is_weighed && unit.kind == Kind::Volume).then_some("grams")).or(unit.usual.as_deref())?;
    let of = slots.of.or([given, wanted].contains(&"sticks").then_some("butter"));
    // The ounces in a pint are fluid ones.
    let is_liquid = of.is_none_or(|of| ["water", "milk"].contains(&of));
    let fluid = |own: &'static str, other: &str| {
        let is_poured = Unit::named(other).is_some_and(|other| other.kind == Kind::Volume);
        if own == "ounces" && is_poured && is_liquid { "fluid ounces" } else { own }
    };
    let (from_unit, to_unit) = (fluid(given, wanted).into(), fluid(wanted, given).into());
    let conversion = Conversion {
        amount: from.amount?,
        from: from_unit,
        to: to_unit,
        of: of.map(Into::into),
        american: slots.american,
    };
    // Claude may know what a cup of it weighs.
    (!(conversion.weighs() && slots.of_something_else)).then_some(conversion)
}

fn oven(from: Quantity, to: Quantity, home: Scale) -> Option<Oven> {
    let setting = from.amount?;
    let scale = |quantity: Quantity| match quantity.unit {
        Some(CELSIUS) => Some(Some(Scale::Celsius)),
        Some(FAHRENHEIT) => Some(Some(Scale::Fahrenheit)),
        other => other.is_none().then_some(None),
    };
    let (given, wanted) = (scale(from)?, scale(to)?);
    let likely = if setting > HOTTEST_IN_CELSIUS { Scale::Fahrenheit } else { home };
    let from = match from.oven {
        Some(Heat::Gas) => Dial::GasMark,
        Some(Heat::Fan) => Dial::Fan(given.unwrap_or(likely)),
        _ => Dial::Plain(given.unwrap_or(likely)),
    };
    let own = wanted.unwrap_or(home);
    let mut dials = match (to.oven, wanted) {
        (Some(Heat::Gas), _) => vec![Dial::GasMark],
        (Some(Heat::Fan), _) => vec![Dial::Fan(own)],
        (Some(Heat::Plain), _) | (None, Some(Scale::Fahrenheit)) => vec![Dial::Plain(own)],
        (None, Some(Scale::Celsius)) => vec![Dial::Plain(own), Dial::Fan(own)],
        (None, None) => vec![Dial::Plain(Scale::Celsius), Dial::Fan(Scale::Celsius), Dial::Plain(Scale::Fahrenheit)],
    };
    dials.retain(|dial| *dial != from);
    Some(Oven { setting, from, to: dials })
}

impl Slots {
    fn read(mut words: &[Word]) -> Option<Self> {
        let mut slots = Self::default();
        // Whether the last quantity is still being said, and how many unknown words an "of" allows.
        let (mut is_open, mut unknown) = (false, 0);
        let lists = &EN.measures;
        while let [word, after @ ..] = words {
            let heats = [(&lists.gas, Heat::Gas), (&lists.fan, Heat::Fan), (&lists.no_fan, Heat::Plain)];
            let last = slots.quantities.last_mut().filter(|_| is_open);
            let signed = EN.time.minus.strip(words);
            (words, is_open) = if let Some((of, rest)) = named(words, &WORDS.ingredients) {
                slots.of = Some(of);
                (rest, is_open)
            } else if let Some((heat, rest)) = longest(words, heats) {
                match last.filter(|last| last.oven.is_none()) {
                    Some(last) if heat != Heat::Gas => last.oven = Some(heat),
                    _ => slots.quantities.push(Quantity { oven: Some(heat), ..Quantity::default() }),
                }
                (rest, true)
            } else if let Some((term, rest)) = amount::read(signed.unwrap_or(words)) {
                slots.add_amount(term.value()? * if signed.is_some() { -1.0 } else { 1.0 }, is_open);
                (rest, true)
            } else if let Some((unit, rest)) = named(words, &WORDS.units) {
                match last.filter(|last| last.unit.is_none()) {
                    Some(last) => last.unit = Some(unit),
                    None => slots.quantities.push(Quantity { unit: Some(unit), ..Quantity::default() }),
                }
                (rest, true)
            } else if let Some((american, rest)) = longest(words, [(&lists.american, true), (&lists.british, false)]) {
                slots.american = Some(american);
                (rest, is_open)
            } else if EN.sums.one.has(&word.text) && starts_with_unit(after) {
                if last.is_none_or(|last| last.unit.is_some()) {
                    slots.quantities.push(Quantity { amount: Some(1.0), ..Quantity::default() });
                }
                (after, true)
            } else if let Some((binds, rest)) = longest(words, [(&lists.frame, false), (&lists.within_amount, true)]) {
                unknown = if EN.common.of.has(&word.text) { LONGEST_INGREDIENT } else { 0 };
                (rest, is_open && binds)
            } else if unknown > 0 && !english::is_known(&word.text) {
                (slots.of_something_else, unknown) = (true, unknown - 1);
                (after, false)
            } else {
                return None;
            };
        }
        slots.join_parts();
        // "Almond flour" is not flour.
        slots.of = slots.of.filter(|_| !slots.of_something_else);
        Some(slots)
    }

    fn add_amount(&mut self, amount: f64, is_open: bool) {
        match self.quantities.last_mut().filter(|_| is_open) {
            // "Gas mark 4"
            Some(last) if last.amount.is_none() && last.oven.is_some() => last.amount = Some(amount),
            // "A cup and a half"
            Some(Quantity { amount: Some(whole), unit: Some(_), .. }) if amount < 1.0 => *whole += amount,
            _ => self.quantities.push(Quantity { amount: Some(amount), ..Quantity::default() }),
        }
    }

    /// "5 foot 10" is one amount, and "pounds and ounces" one unit.
    fn join_parts(&mut self) {
        if self.quantities.len() < 3 && !self.quantities.iter().all(|quantity| quantity.amount.is_some()) {
            return;
        }
        self.quantities.dedup_by(|small, large| {
            let Some((count, part)) = large.unit.and_then(|unit| Unit::named(unit)?.parts.as_ref()) else {
                return false;
            };
            let is_its_part =
                small.unit.is_none_or(|unit| unit == part) && small.amount.is_some() == large.amount.is_some();
            if is_its_part {
                large.amount = large.amount.zip(small.amount).map(|(large, small)| large + small / count);
            }
            is_its_part
        });
    }
}

fn starts_with_unit(words: &[Word]) -> bool {
    let lists = &EN.measures;
    let words =
        [&lists.american, &lists.british, &lists.within_amount].iter().fold(words, |words, list| list.strip_all(words));
    named(words, &WORDS.units).is_some()
}
