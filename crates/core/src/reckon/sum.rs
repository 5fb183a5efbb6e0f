//! A sum as it was said, term by term, and its value. Times and division come before plus and minus, as at school.

use serde::{Deserialize, Serialize};

use super::{calculator, within_limits};
use crate::plan::Rejection;

const MOST_TERMS: usize = 31;
pub(super) const BY_ZERO: Rejection = Rejection::Because("Nothing can be divided by zero.");

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Sum {
    pub terms: Vec<Term>,
    /// What is counted, as in "half of 350 grams".
    pub unit: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Term {
    Number(f64),
    Fraction(f64, f64),
    Plus,
    Minus,
    Times,
    DividedBy,
    Remainder,
    Of,
    Power,
    Squared,
    Cubed,
    Percent,
    SquareRoot,
    CubeRoot,
}

impl Term {
    pub fn value(self) -> Option<f64> {
        match self {
            Self::Number(number) => Some(number),
            Self::Fraction(above, below) => Some(above / below),
            _ => None,
        }
    }
}

impl Sum {
    pub fn is_well_formed(&self) -> bool {
        self.terms.len() <= MOST_TERMS && expression(&self.terms).is_some()
    }

    pub fn value(&self) -> Result<f64, Rejection> {
        for term in &self.terms {
            match *term {
                Term::Number(number) => within_limits(number)?,
                Term::Fraction(above, below) => within_limits(above).and(within_limits(below))?,
                _ => continue,
            };
        }
        let expression = self.is_well_formed().then(|| expression(&self.terms)).flatten();
        calculator::evaluate(&expression.ok_or(Rejection::Because("I can't follow that sum."))?)
    }
}

fn expression(terms: &[Term]) -> Option<String> {
    let (mut text, mut rest) = operand(terms)?;
    while let [operator, after @ ..] = rest {
        let (right, next) = operand(after)?;
        let sign = match operator {
            Term::Plus => "+",
            Term::Minus => "-",
            Term::Times => "*",
            Term::DividedBy => "/",
            Term::Remainder => "mod",
            Term::Power => "^",
            _ => return None,
        };
        // "80 plus 15 percent" is 15 percent more than 80.
        let is_a_change = matches!(sign, "+" | "-")
            && after[..after.len() - next.len()].ends_with(&[Term::Percent])
            && !terms[..terms.len() - rest.len()].ends_with(&[Term::Percent])
            && !next.starts_with(&[Term::Times]);
        text = if is_a_change { format!("({text}) * (1 {sign} {right})") } else { format!("{text} {sign} {right}") };
        rest = next;
    }
    Some(text)
}

/// A number with what is done to it alone, and the terms after that.
fn operand(terms: &[Term]) -> Option<(String, &[Term])> {
    let (first, mut rest) = terms.split_first()?;
    let mut text = match first {
        Term::Number(number) => format!("({number})"),
        Term::Fraction(above, below) => format!("({above} / {below})"),
        Term::Minus | Term::SquareRoot | Term::CubeRoot => {
            let (inner, rest) = operand(rest)?;
            let function = match first {
                Term::SquareRoot => "sqrt",
                Term::CubeRoot => "cbrt",
                _ => "-",
            };
            return Some((format!("({function}({inner}))"), rest));
        }
        _ => return None,
    };
    loop {
        (text, rest) = match rest {
            [Term::Squared, after @ ..] => (format!("({text}^2)"), after),
            [Term::Cubed, after @ ..] => (format!("({text}^3)"), after),
            [Term::Percent, after @ ..] => (format!("({text} / 100)"), after),
            [Term::Of, after @ ..] => operand(after).map(|(whole, after)| (format!("({text} * {whole})"), after))?,
            _ => return Some((text, rest)),
        };
    }
}
