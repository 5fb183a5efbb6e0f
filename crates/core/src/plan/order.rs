//! Steps that wait for other steps, and for how they end. A plan whose steps can never all be due is refused.

use serde::{Deserialize, Serialize};

use super::{Ending, Outcome, Plan, Rejection, Step, StepOutcome};

/// Waits for every step of this name. The check may split a step, and its parts keep the name.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Link {
    pub step: String,
    pub result: Awaited,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Awaited {
    Ended,
    Succeeded,
    /// The waiting step stands in for the other.
    Failed,
    Skipped,
}

impl Link {
    pub fn names(&self, step: &Step) -> bool {
        step.name.as_ref() == Some(&self.step)
    }

    /// `ended` are the steps that have ended so far.
    pub fn is_met<'a>(&self, ended: impl Iterator<Item = (&'a Step, &'a StepOutcome)>) -> bool {
        let results: Vec<_> = ended.filter(|(step, _)| self.names(step)).map(|(_, outcome)| outcome.result()).collect();
        match self.result {
            Awaited::Ended => true,
            Awaited::Failed => results.contains(&Awaited::Failed),
            wanted => results.iter().all(|result| *result == wanted),
        }
    }
}

impl StepOutcome {
    pub fn result(&self) -> Awaited {
        let bad = |ending: &Ending| !ending.is_success();
        match self {
            Self::Skipped(_) | Self::Needless => Awaited::Skipped,
            _ if self.endings().iter().any(bad) => Awaited::Failed,
            _ => Awaited::Succeeded,
        }
    }
}

impl Step {
    pub fn waits_for(&self, other: &Self) -> bool {
        self.after.iter().any(|link| link.names(other))
    }

    /// Whether it runs only when another step does not succeed.
    pub fn is_fallback(&self) -> bool {
        self.after.iter().any(|link| matches!(link.result, Awaited::Failed | Awaited::Skipped))
    }

    fn stands_in_for(&self, other: &Self) -> bool {
        self.after.iter().any(|link| link.result == Awaited::Failed && link.names(other))
    }
}

impl Plan {
    /// A step, and then all that wait for it at any remove. The steps must be sorted.
    pub fn family(&self, root: usize) -> Vec<usize> {
        let mut family = vec![root];
        for (at, step) in self.steps.iter().enumerate().skip(root + 1) {
            if family.iter().any(|&member| step.waits_for(&self.steps[member])) {
                family.push(at);
            }
        }
        family
    }

    pub(super) fn follows_a_delay(&self, step: &Step) -> bool {
        let delayed = (0..self.steps.len()).filter(|&at| self.steps[at].delay.is_some());
        delayed.flat_map(|root| self.family(root)).any(|at| step.waits_for(&self.steps[at]))
    }

    /// Whether a step failed for which no stand-in ran. `outcome` must be this plan's.
    pub fn has_unforeseen_failure(&self, outcome: &Outcome) -> bool {
        let ran = || self.steps.iter().zip(outcome.steps.iter().map(StepOutcome::result));
        let foreseen = |failed| ran().any(|(step, result)| step.stands_in_for(failed) && result != Awaited::Skipped);
        ran().any(|(step, result)| result == Awaited::Failed && !foreseen(step))
    }

    /// Puts each step after those that it waits for, and otherwise keeps the order.
    pub(super) fn sorted(self) -> Result<Self, Rejection> {
        let (mut rest, mut steps) = (self.steps, Vec::new());
        if rest.iter().flat_map(|step| &step.after).any(|link| !rest.iter().any(|step| link.names(step))) {
            return Err(Rejection::Because("That plan waits for a step that it does not have."));
        }
        while !rest.is_empty() {
            let free = rest.iter().position(|step| !rest.iter().any(|other| step.waits_for(other)));
            steps.push(
                rest.remove(free.ok_or(Rejection::Because("That plan's steps wait for each other in a circle."))?),
            );
        }
        let plan = Self { steps };
        plan.check_delays()?;
        plan.check_stand_ins()?;
        Ok(plan)
    }

    /// What waits for a delayed step is stored with it, so it can know of no step outside.
    fn check_delays(&self) -> Result<(), Rejection> {
        for root in (0..self.steps.len()).filter(|&at| self.steps[at].delay.is_some()) {
            let family = self.family(root);
            let mut outside = self.steps.iter().enumerate().filter(|(at, _)| !family.contains(at));
            if outside.any(|(_, other)| family[1..].iter().any(|&at| self.steps[at].waits_for(other))) {
                return Err(Rejection::Because("A step that waits for a delayed one can wait for nothing else."));
            }
        }
        Ok(())
    }

    /// A call that seems to have failed may still have happened.
    fn check_stand_ins(&self) -> Result<(), Rejection> {
        let repeats =
            |step: &Step| self.steps.iter().any(|other| step.stands_in_for(other) && step.action == other.action);
        match self.steps.iter().any(|step| step.call().is_some_and(|call| !call.is_absolute()) && repeats(step)) {
            true => Err(Rejection::Because("That plan could do the same thing twice.")),
            false => Ok(()),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::plan::{Action, Call};

    /// "b<a" is a step b that stands in for a, and "+" delays a step.
    #[track_caller]
    fn check(written: &str, expected: &str) {
        let step = |text: &str| {
            let mut names = text.trim_start_matches('+').split('<');
            let name = names.next().unwrap();
            let entity = format!("button.{}", name.trim_end_matches('2'));
            Step {
                name: Some(name.into()),
                after: names.map(|step| Link { step: step.into(), result: Awaited::Failed }).collect(),
                delay: text.starts_with('+').then_some(Duration::from_secs(60)),
                ..Action::Call(Call::on(&entity.into(), "press")).into()
            }
        };
        let found = match (Plan { steps: written.split(' ').map(step).collect() }).sorted() {
            Ok(plan) => plan.steps.into_iter().filter_map(|step| step.name).collect::<Vec<_>>().join(" "),
            Err(rejection) => format!("{rejection:?}"),
        };
        assert!(found.contains(expected), "{found}");
    }

    #[test]
    fn steps_are_sorted_or_refused() {
        check("c<b b<a a d", "a b c d");
        check("+a b<a c<b<a", "a b c");
        check("a<a", "circle");
        check("d a<c b<a c<b", "circle");
        check("a<z", "does not have");
        check("+a b c<a<b", "nothing else");
        check("a a2<a", "twice");
    }
}
