//! The one call to fend. It is given only expressions that this module's siblings have built from numbers, and never
//! anyone's own text.

use std::sync::atomic::{AtomicU32, Ordering};

use super::{TOO_LARGE, within_limits};
use crate::plan::Rejection;

/// Counted in fend's own steps, since the core has no clock. A cube root takes about a tenth of these.
const MOST_STEPS: u32 = 300_000;

struct Budget(AtomicU32);

impl fend_core::Interrupt for Budget {
    fn should_interrupt(&self) -> bool {
        self.0.fetch_add(1, Ordering::Relaxed) > MOST_STEPS
    }
}

/// The number in the result, whatever its unit.
pub(super) fn evaluate(expression: &str) -> Result<f64, Rejection> {
    let budget = Budget(AtomicU32::new(0));
    let result = fend_core::evaluate_with_interrupt(expression, &mut fend_core::Context::new(), &budget);
    let no_answer = Rejection::Because("That has no answer that I can give.");
    let result = match result {
        Ok(result) => result,
        Err(why) if why.contains("zero") => return Err(super::sum::BY_ZERO),
        Err(_) if budget.0.into_inner() > MOST_STEPS => return Err(TOO_LARGE),
        Err(_) => return Err(no_answer),
    };
    let text = result.get_main_result().trim_start_matches("approx. ");
    // The root of a negative number is "2i", or "1 + 2i".
    let number = text.split(' ').next().filter(|_| !text.ends_with('i')).and_then(|number| number.parse().ok());
    within_limits(number.ok_or(no_answer)?)
}
