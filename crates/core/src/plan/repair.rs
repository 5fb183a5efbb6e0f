//! A second plan after a first that partly failed. It must never repeat what succeeded,
//! nor what may have happened unless that sets an absolute state.

use super::{Action, Awaited, Call, Failure, Outcome, Plan, Step, StepOutcome, Verdict};
use crate::home::{EntityId, Home};

impl Plan {
    /// Drops what `first`, which came to `outcome`, has dealt with.
    pub fn without_repeats(mut self, first: &Plan, outcome: &Outcome, home: &Home) -> Self {
        let mut dropped = Vec::new();
        self.steps.retain_mut(|step| {
            let gone = step.drop_repeats(first, outcome, home);
            dropped.extend(step.name.clone().zip(gone));
            gone.is_none()
        });
        // What waited for a dropped step goes ahead, or is dropped in turn.
        while let Some((name, result)) = dropped.pop() {
            self.steps.retain_mut(|step| {
                step.after.retain(|link| link.step != name || ![Awaited::Ended, result].contains(&link.result));
                let stranded = step.after.iter().any(|link| link.step == name);
                dropped.extend(step.name.clone().filter(|_| stranded).map(|name| (name, Awaited::Skipped)));
                !stranded
            });
        }
        self
    }
}

impl Step {
    /// How it ended before, if nothing of it is left to do.
    fn drop_repeats(&mut self, first: &Plan, outcome: &Outcome, home: &Home) -> Option<Awaited> {
        let as_before = |(old, ended): (&Step, &StepOutcome)| {
            old.action == self.action && old.delay == self.delay && ended.result() == Awaited::Succeeded
        };
        if first.steps.iter().zip(&outcome.steps).any(as_before) {
            return Some(Awaited::Succeeded);
        }
        let Action::Call(call) = &mut self.action else { return None };
        let (wanted, mut result) = (call.clone(), Awaited::Succeeded);
        call.entities.retain(|id| {
            let verdicts: Vec<_> = home.devices(id).iter().map(|id| outcome.verdict(&wanted, id)).collect();
            if verdicts.iter().all(|verdict| verdict.is_some_and(Verdict::is_success)) {
                return self.delay.is_some();
            }
            let unsent =
                |verdict: &&Verdict| matches!(verdict, Verdict::Failed(Failure::Unavailable | Failure::Offline));
            let safe = wanted.is_absolute() || verdicts.iter().flatten().all(unsent);
            result = if safe { result } else { Awaited::Failed };
            safe
        });
        (call.entities.is_empty() && !wanted.entities.is_empty()).then_some(result)
    }
}

impl Outcome {
    /// What became of this call on this device. A call that is not absolute counts as the same whatever its data,
    /// except on a list or a calendar.
    fn verdict(&self, call: &Call, device: &EntityId) -> Option<&Verdict> {
        let same = |old: &Call| {
            old.service == call.service
                && (old.data == call.data || (!call.is_absolute() && !matches!(call.domain(), "todo" | "calendar")))
        };
        self.steps.iter().rev().find_map(|step| match step {
            StepOutcome::Called(old) if same(&old.call) => {
                old.devices.iter().find(|(id, _)| id == device).map(|(_, verdict)| verdict)
            }
            _ => None,
        })
    }

    /// Both as one. A failure or a skip is forgotten only if `later` tried that very thing again.
    pub fn then(mut self, later: Self) -> Self {
        self.steps.retain_mut(|step| match step {
            StepOutcome::Called(old) => {
                old.devices.retain(|(id, verdict)| verdict.is_success() || later.verdict(&old.call, id).is_none());
                !old.devices.is_empty()
            }
            StepOutcome::Skipped(step) => {
                step.call().is_none_or(|call| call.entities.iter().any(|id| later.verdict(call, id).is_none()))
            }
            _ => true,
        });
        self.steps.extend(later.steps);
        self
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        home::fixture,
        plan::{CallOutcome, Ending, Link},
    };

    fn call(entity: &str, name: &str) -> Call {
        Call::on(&entity.into(), name)
    }

    fn ran(calls: &[(Call, Verdict)]) -> Outcome {
        let called = |(call, verdict): &(Call, Verdict)| {
            let devices = vec![(call.entities[0].clone(), verdict.clone())];
            StepOutcome::Called(CallOutcome::new(call.clone(), devices))
        };
        Outcome { steps: calls.iter().map(called).collect() }
    }

    #[test]
    fn only_what_is_safe_and_still_to_do_is_done_again() {
        let (lamp, counter) = (call("light.red_lamp", "turn_on"), call("light.counter", "turn_on"));
        let press = call("button.feed", "press");
        let tried =
            [(lamp.clone(), Verdict::Verified), (press, Verdict::Unconfirmed), (counter.clone(), Verdict::Unconfirmed)];
        let first = Plan::of(tried.iter().map(|(call, _)| Action::Call(call.clone())));
        let mut second = first.clone();
        second.steps.push(Action::Call(call("switch.coffee", "turn_on")).into());
        for (waits, name, awaited) in [(2, "lamp", 0), (3, "press", 1)] {
            second.steps[awaited].name = Some(name.into());
            second.steps[waits].after = vec![Link { step: name.into(), result: Awaited::Succeeded }];
        }
        let left = second.without_repeats(&first, &ran(&tried), &fixture::home());
        assert_eq!(left, Plan::of([Action::Call(counter.clone())]));

        let failed = || ran(&[(counter.clone(), Verdict::Unconfirmed)]);
        assert_eq!(failed().then(ran(&[(lamp, Verdict::Verified)])).ending(), Ending::Partial);
        assert_eq!(failed().then(ran(&[(counter.clone(), Verdict::Verified)])).ending(), Ending::Done);
    }
}
