//! After repeated failures Claude is left alone for a while, so that nobody waits for it in vain.

use std::time::Duration;

use jiff::Timestamp;

use crate::store::Outage;

const FAILURES_BEFORE_A_REST: u32 = 2;
const FIRST_REST: Duration = Duration::from_secs(15);
const LONGEST_REST: Duration = Duration::from_secs(300);

#[derive(Debug, PartialEq)]
pub(super) enum Gate {
    Open,
    Shut,
    /// The rest is over, and a free request should show first that Claude is back.
    Probe,
}

pub(super) fn gate(outage: &Outage, now: Timestamp) -> Gate {
    match outage.resting_until {
        None => Gate::Open,
        // A rest that seems longer than any was set before the clock was put back.
        Some(until) if now < until && until <= now + LONGEST_REST => Gate::Shut,
        Some(_) => Gate::Probe,
    }
}

/// With `told`, Claude itself said how long to stay away, or trying again at once cannot help.
pub(super) fn after_failure(outage: &Outage, now: Timestamp, told: Option<Duration>) -> Outage {
    let failures = outage.failures.saturating_add(1);
    let earned = failures.checked_sub(FAILURES_BEFORE_A_REST).map(|more| FIRST_REST * (1 << more.min(8)));
    Outage { failures, resting_until: earned.max(told).map(|rest| now + rest.min(LONGEST_REST)) }
}

pub(super) const LASTING_REST: Duration = Duration::from_secs(60);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rests_begin_with_the_second_failure_and_double() {
        let at = |second| Timestamp::from_second(second).unwrap();
        let mut outage = Outage::default();
        for rest in [None, Some(15), Some(30), Some(60), Some(120), Some(240), Some(300), Some(300)] {
            outage = after_failure(&outage, at(0), None);
            assert_eq!(outage.resting_until, rest.map(at));
        }
        assert_eq!([299, 300, -1].map(|second| gate(&outage, at(second))), [Gate::Shut, Gate::Probe, Gate::Probe]);
        let told = after_failure(&Outage::default(), at(0), Some(Duration::from_secs(40)));
        assert_eq!((gate(&told, at(39)), gate(&Outage::default(), at(0))), (Gate::Shut, Gate::Open));
    }
}
