//! Sums as people say them. Other word orders are reworded first, by `sums` in `en.toml`, and then every word must be
//! a number, an operator or a thing that is counted.

use super::{Said, WORDS, amount, lookup, named};
use crate::{
    home::words::Word,
    language::{
        english::{EN, Phrases},
        parse::paraphrase,
    },
    reckon::{Reckoning, Sum, Term},
};

/// A sum in words or symbols, with nothing around it.
pub fn sum(text: &str) -> Option<Sum> {
    terms(&amount::spelt_out(text))
}

pub(super) fn read(said: Said) -> Option<Reckoning> {
    let last = said.reckoning().and_then(|earlier| result(earlier, said));
    let all = amount::with_symbols(said);
    if last.is_none() && !(0..all.len()).any(|at| amount::read(&all[at..]).is_some()) {
        return None;
    }
    let words = EN.sums.endings.strip_all_from_end(EN.sums.starts.strip_all(&all));
    // "3/4" and "half" are only values, unless they are asked about.
    if let Some((Term::Fraction(above, below), [])) = amount::read(words) {
        let is_division = EN.sums.decimal.within(&all) || (EN.sums.fraction_bar.within(words) && above > below);
        let terms = vec![Term::Number(above), Term::DividedBy, Term::Number(below)];
        return is_division.then_some(Reckoning::Sum(Sum { terms, unit: None }));
    }
    // "Minus 5" goes on from the last result, if there is one.
    let further = last.and_then(|last| {
        let number = amount::spelt_out(&last.to_string());
        let reworded = paraphrase::all(&WORDS.further_sums, words).next();
        let rest = EN.sums.that.strip_all(reworded.as_deref().unwrap_or(words));
        lookup(rest, &WORDS.operators).and_then(|_| whole(&[&number, rest].concat()))
    });
    further.or_else(|| whole(words)).or_else(|| {
        let is_asked = words.len() < all.len();
        let reworded = || paraphrase::all(&WORDS.sums, words).find_map(|words| whole(&words));
        reworded().or_else(|| plain_addition(words).filter(|_| is_asked))
    })
}

fn result(earlier: &Reckoning, said: Said) -> Option<f64> {
    let value = match earlier {
        Reckoning::Sum(sum) => sum.value().ok()?,
        Reckoning::Conversion(conversion) => conversion.value(&said.situation.home.locale).ok()?,
        Reckoning::Tip { percent, bill } => bill * (1.0 + percent / 100.0),
        _ => return None,
    };
    Some((value * 1e4).round() / 1e4)
}

/// "What's 5 and 7?"
fn plain_addition(words: &[Word]) -> Option<Reckoning> {
    let (first, second) = EN.common.and.splits(words).next()?;
    let terms = vec![Term::Number(only_number(first)?), Term::Plus, Term::Number(only_number(second)?)];
    Some(Reckoning::Sum(Sum { terms, unit: None }))
}

fn only_number(words: &[Word]) -> Option<f64> {
    amount::read(words).filter(|(_, rest)| EN.sums.counted.strip_all(rest).is_empty())?.0.value()
}

fn whole(words: &[Word]) -> Option<Reckoning> {
    let around = |marker: &Phrases| {
        let (first, second) = marker.splits(words).next()?;
        Some((only_number(first)?, only_number(second)?))
    };
    if let Some((percent, bill)) = around(&EN.sums.tip) {
        return Some(Reckoning::Tip { percent, bill });
    }
    if let Some((part, whole)) = around(&EN.sums.share) {
        return Some(Reckoning::Share { part, whole });
    }
    if let Some(number) = EN.sums.table.strip_end(words).and_then(only_number) {
        return number.to_string().parse().ok().map(Reckoning::TimesTable);
    }
    terms(words).map(Reckoning::Sum)
}

fn terms(mut words: &[Word]) -> Option<Sum> {
    let mut sum = Sum { terms: Vec::new(), unit: None };
    while !words.is_empty() {
        let after_number = sum.terms.last().is_some_and(|term| term.value().is_some());
        let unit = named(EN.sums.of_a.strip(words).unwrap_or(words), &WORDS.units).filter(|_| after_number);
        words = if let Some(rest) = EN.sums.counted.strip(words).filter(|_| after_number) {
            rest
        } else if let Some((unit, rest)) = unit {
            // Grams cannot be added to ounces as they stand.
            if sum.unit.replace(unit.into()).is_some_and(|other| other != unit) {
                return None;
            }
            let ingredient = named(EN.common.of.strip(rest).unwrap_or(rest), &WORDS.ingredients);
            ingredient.map_or(rest, |(_, rest)| rest)
        } else {
            let (term, rest) = amount::read(words).or_else(|| lookup(words, &WORDS.operators))?;
            sum.terms.push(term);
            rest
        };
    }
    let only_a_value =
        matches!(sum.terms[..], [_] | [Term::Minus, _] | [_, Term::Percent] | [Term::Minus, _, Term::Percent]);
    Some(sum).filter(|sum| !only_a_value && sum.is_well_formed())
}
