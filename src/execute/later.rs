//! Stores a plan's delayed steps. The end of "for ten minutes" is stored before its start is sent, and is held back
//! until that has had its time, so that it can never overtake it.

use std::time::Duration;

use super::{Executor, Origin, PLAN_WAIT};
use crate::{
    clock::Now,
    error::Result,
    home::EntityId,
    plan::{Failure, Job, Plan, Promise, StepOutcome, Stored, Verdict},
};

const HOLD: Duration = PLAN_WAIT.saturating_add(Duration::from_secs(5));

impl Executor {
    /// Fits a plan's spans to those that are under way. It is checked after this.
    pub(crate) async fn continuing(&self, plan: Plan) -> Plan {
        if !plan.may_have_span() {
            return plan;
        }
        let now = crate::clock::now();
        plan.continuing(&self.store.all_jobs(now).await.unwrap_or_default(), now.wall)
    }

    /// The job for the step at `at` and those that wait for it.
    pub(super) fn job(&self, plan: &Plan, at: usize, origin: &Origin, now: &Now) -> Job {
        let mut steps: Vec<_> = plan.family(at).into_iter().map(|at| plan.steps[at].clone()).collect();
        let delay = steps[0].delay.take().unwrap_or_default();
        steps[0].after.clear();
        let starts = plan.starts_of(at).into_iter().map(|start| plan.steps[start].delay.unwrap_or_default());
        let span = starts.max().map(|start| delay - start);
        let (plan, home) = (Plan { steps }, self.hass.home());
        let devices = plan.calls().flat_map(|call| &call.entities).flat_map(|id| home.devices(id));
        let changed = devices.filter_map(|id| Some(home.entity(&id)?.state.updated)).max().unwrap_or_default();
        Job {
            due: now.wall + delay,
            // A wait that is not a whole number of seconds was said as a time of day.
            countdown: now.countdown(delay).filter(|_| delay.subsec_nanos() == 0),
            confirmed: origin.confirmed.clone(),
            promise: Promise {
                asker: origin.asker.clone(),
                span,
                changed_ms: changed.as_millisecond() + 1,
                turn: None,
            },
            plan,
            ..Job::default()
        }
    }

    pub(super) async fn defer(&self, plan: &Plan, at: usize, origin: &Origin, now: &Now) -> Result<StepOutcome> {
        let mut job = self.job(plan, at, origin, now);
        let due = job.due;
        if job.promise.span.is_some() && due < now.wall + HOLD {
            (job.due, job.countdown) = (now.wall + HOLD, now.countdown(HOLD));
        }
        let stored = Some(Stored { job: self.store.add_job(job).await?, replaced: Vec::new() });
        Ok(StepOutcome::Scheduled { step: plan.steps[at].clone(), due, stored })
    }

    /// Gives a stored end its real time, now that its starts have an outcome. `None` leaves it as it was stored.
    pub(super) async fn release(
        &self,
        plan: &Plan,
        at: usize,
        outcomes: &[Option<StepOutcome>],
        (origin, now): (&Origin, &Now),
    ) -> Option<StepOutcome> {
        let id_of = |outcome: &Option<StepOutcome>| match outcome {
            Some(StepOutcome::Scheduled { stored: Some(stored), .. }) => Some(stored.job),
            _ => None,
        };
        let whole = Job { id: id_of(&outcomes[at])?, ..self.job(plan, at, origin, now) };
        let (mut begun, mut to_come) = (Vec::new(), Vec::new());
        for outcome in plan.starts_of(at).into_iter().filter_map(|start| outcomes[start].as_ref()) {
            match outcome {
                StepOutcome::Called(called) => {
                    let unsent =
                        |verdict: &Verdict| matches!(verdict, Verdict::Failed(Failure::Unavailable | Failure::Offline));
                    let was_away =
                        |id: &EntityId| called.before.iter().any(|(own, was)| own == id && was.is_unavailable());
                    let never = |(id, verdict): &&(EntityId, Verdict)| {
                        matches!(verdict, Verdict::Failed(Failure::Offline | Failure::NotFound))
                            || (unsent(verdict) && was_away(id))
                    };
                    let untouched: Vec<_> = called.devices.iter().filter(never).map(|(id, _)| id).collect();
                    let is_touched =
                        |id: &&EntityId| self.hass.home().devices(id).iter().any(|id| !untouched.contains(&id));
                    begun.extend(called.call.entities.iter().filter(is_touched).cloned());
                }
                StepOutcome::Scheduled { step, .. } => {
                    to_come.extend(step.call().iter().flat_map(|call| call.entities.clone()))
                }
                _ => {}
            }
        }
        let starts = plan.starts_of(at).into_iter().filter_map(|start| plan.steps[start].call());
        let mut unstarted: Vec<_> = starts.flat_map(|call| &call.entities).collect();
        unstarted.retain(|id| !begun.contains(id) && !to_come.contains(id));
        let end = whole.only(|id| !unstarted.contains(&id));
        let root = plan.steps[at].call()?;
        if root.entities.iter().all(|id| unstarted.contains(&id)) {
            return self.store.cancel_jobs(vec![whole]).await.ok().map(|_| StepOutcome::Needless);
        }
        let end = if whole.is_divisible() { end } else { whole };
        let mut step = plan.steps[at].clone();
        step.action = end.plan.steps[0].action.clone();
        begun.retain(|id| root.entities.contains(id));
        let (job, due) = (end.id, end.due);
        let replaced = self.store.begin_span(end, begun, outcomes.iter().filter_map(id_of).collect()).await.ok()?;
        Some(StepOutcome::Scheduled { step, due, stored: Some(Stored { job, replaced }) })
    }
}
