//! "For ten minutes": a start, and a delayed step that ends it. A device is in one span at a time.

use std::{collections::BTreeMap, time::Duration};

use jiff::Timestamp;

use super::{Action, Call, Job, Plan, Step};
use crate::home::EntityId;

impl Plan {
    /// The steps that start what the step at `end` ends. If there are any, it must be stored before they are sent.
    pub fn starts_of(&self, end: usize) -> Vec<usize> {
        let end = &self.steps[end];
        let ending = end.call().filter(|_| end.delay.is_some() && !end.is_fallback() && !self.follows_a_delay(end));
        let Some(ending) = ending else { return Vec::new() };
        let starts = |step: &Step| {
            step.call().is_some_and(|call| {
                step.delay < end.delay
                    && call.entities.iter().any(|id| ending.entities.contains(id))
                    && (step.lasts.is_some() || ending.is_ending() || call.service == ending.service)
            })
        };
        (0..self.steps.len()).filter(|&at| starts(&self.steps[at])).collect()
    }

    pub fn may_have_span(&self) -> bool {
        self.steps.iter().any(|step| step.lasts.is_some() || step.delay.is_some())
    }

    /// Fits its spans to those of `jobs` that they replace. One that would put a setting back ends as the earlier one
    /// was to, since that setting was itself only for a while. So does one that found nothing to change.
    pub fn continuing(mut self, jobs: &[Job], now: Timestamp) -> Self {
        let mut taken_over = BTreeMap::<Duration, Vec<Call>>::new();
        for start in 0..self.steps.len() {
            let Step { action: Action::Call(call), delay: None, lasts, .. } = self.steps[start].clone() else {
                continue;
            };
            for id in &call.entities {
                let earlier = under_way(jobs, std::slice::from_ref(id), now);
                if earlier.is_empty() {
                    continue;
                }
                let is_on_it = |at: usize| self.steps[at].call().is_some_and(|call| call.entities.contains(id));
                let ends = (0..self.steps.len()).filter(|&at| is_on_it(at) && self.starts_of(at).contains(&start));
                let ends: Vec<_> = ends.collect();
                let restores = |step: &Step| step.name.is_none() && step.call().is_some_and(|end| !end.data.is_empty());
                let length = ends.first().map_or(lasts, |&at| self.steps[at].delay);
                let Some(length) = length.filter(|_| ends.iter().all(|&at| restores(&self.steps[at]))) else {
                    continue;
                };
                for at in ends {
                    if let Action::Call(end) = &mut self.steps[at].action {
                        end.entities.retain(|own| own != id);
                    }
                }
                taken_over.entry(length).or_default().extend(earlier.iter().flat_map(|job| job.plan.calls().cloned()));
                self.steps[start].lasts = Some(length);
            }
        }
        if !taken_over.is_empty() {
            self.steps.retain(|step| step.delay.is_none() || step.call().is_none_or(|call| !call.entities.is_empty()));
        }
        for (length, calls) in taken_over {
            let later = |call| Step { delay: Some(length), ..Action::Call(call).into() };
            self.steps.extend(Call::merge(calls).into_iter().map(later));
        }
        self
    }
}

/// The ends of the spans that these entities are in now, each cut down to them.
pub fn under_way(jobs: &[Job], entities: &[EntityId], now: Timestamp) -> Vec<Job> {
    let has_begun = |job: &&Job| job.promise.span.is_some_and(|length| job.due <= now + length) && job.is_divisible();
    let parts = jobs.iter().filter(has_begun).map(|job| job.only(|id| entities.contains(id)));
    parts.filter(|part| !part.plan.steps.is_empty()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        home::{Home, fixture},
        language::{self, Meaning, Situation},
        plan::Promise,
    };

    fn read(text: &str, home: &Home) -> Plan {
        let situation = Situation { home, area: None, now: &home.now(), focus: &[], chosen: &[] };
        let Ok(Meaning::Do { plan, .. }) = language::read(text, &situation) else { panic!("{text} is no command") };
        plan
    }

    /// The delayed steps of `second`, said a minute after `first` has left the floor lamp in `state`.
    #[track_caller]
    fn check(first: &str, state: &str, second: &str, expected: &str) {
        let mut home = fixture::home();
        let lamp = "light.floor_lamp".into();
        home.state_mut(&lamp).unwrap().value = if state == "on" { "off" } else { "on" }.into();
        let plan = read(first, &home);
        let end = plan.steps.len() - 1;
        let (start, at) = (&plan.steps[plan.starts_of(end)[0]], Timestamp::UNIX_EPOCH);
        let length = plan.steps[end].delay.unwrap();
        let job = Job {
            due: at + length,
            plan: Plan::of([plan.steps[end].action.clone()]),
            promise: Promise { span: Some(length - start.delay.unwrap_or_default()), ..Promise::default() },
            ..Job::default()
        };
        home.state_mut(&lamp).unwrap().value = state.into();
        home.state_mut(&lamp).unwrap().attributes.insert("brightness".into(), 128.into());
        let plan = read(second, &home).continuing(&[job], at + Duration::from_secs(60));
        let later = (0..plan.steps.len()).filter(|&at| !plan.starts_of(at).is_empty()).map(|at| &plan.steps[at]);
        let later = later.map(|step| format!("{} {}", step.call().unwrap().name(), step.delay.unwrap().as_secs() / 60));
        assert_eq!(later.collect::<Vec<_>>().join(", "), expected);
    }

    #[test]
    fn a_second_span_ends_the_device_once_and_as_it_was_before_both() {
        let (on, off) = ("turn on the floor lamp for 10 minutes", "turn off the floor lamp for 10 minutes");
        check(on, "on", "turn on the floor lamp for 20 minutes", "turn_off 20");
        check(on, "on", "turn off the floor lamp for 5 minutes", "turn_on 5");
        check(on, "on", "set the floor lamp to 30 percent for 20 minutes", "turn_off 20");
        check(off, "off", "turn off the floor lamp for 20 minutes", "turn_on 20");
    }

    #[test]
    fn a_span_that_has_not_begun_is_left_alone() {
        check("turn off the floor lamp in 2 hours for 10 minutes", "off", "turn off the floor lamp for 5 minutes", "");
    }
}
