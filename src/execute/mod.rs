//! Runs a `CheckedPlan`, and finds out what really happened. Nothing else in the program changes a device.

mod call;
mod query;
mod timers;

use std::{collections::HashMap, time::Duration};

use futures_util::future::join_all;
use jiff::Timestamp;
use tokio::time::Instant;

use crate::{
    error::Error,
    hass::Client,
    home::{AreaId, EntityId},
    plan::{Action, CheckedPlan, Outcome, Plan, Step, StepOutcome},
    store::Store,
    turn::{Event, Events},
};

/// With the time for hearing and for Claude, this keeps a turn under 30 seconds.
const PLAN_WAIT: Duration = Duration::from_secs(15);

#[derive(Clone)]
pub(crate) struct Executor {
    pub(crate) hass: Client,
    pub(crate) store: Store,
    pub(crate) events: Events,
}

/// Who asked for a plan.
pub(crate) struct Origin {
    pub(crate) area: Option<AreaId>,
    /// The entity that they agreed to open.
    pub(crate) confirmed: Option<EntityId>,
}

impl Executor {
    pub(crate) async fn run(&self, plan: &CheckedPlan, origin: &Origin, turn_ends: Instant) -> Outcome {
        let (steps, now) = (&plan.plan().steps, Timestamp::now());
        let deadline = turn_ends.min(Instant::now() + PLAN_WAIT);
        let mut outcomes = vec![None; steps.len()];
        // Conditions speak of the home as it was when they were said, so all are judged before anything changes.
        let holds = |step: &Step| step.conditions.iter().all(|c| c.holds(&self.hass.home()) == Some(true));
        for (step, outcome) in steps.iter().zip(&mut outcomes).filter(|(step, _)| step.delay.is_none() && !holds(step))
        {
            *outcome = Some(StepOutcome::Skipped(step.clone()));
        }
        for wave in self.waves(steps) {
            let due: Vec<_> = wave.into_iter().filter(|&at| outcomes[at].is_none()).collect();
            let running = due.iter().map(|&at| self.step(&steps[at], origin, now, deadline));
            for (&at, outcome) in due.iter().zip(join_all(running).await) {
                outcomes[at] = Some(outcome);
            }
        }
        Outcome { steps: outcomes.into_iter().flatten().collect() }
    }

    /// A dry run: questions are answered, and nothing is changed.
    pub(crate) async fn preview(&self, plan: &Plan) -> Outcome {
        let mut steps = Vec::new();
        for step in &plan.steps {
            steps.push(match &step.action {
                Action::Query(query) => query::answer(&self.hass, query).await,
                _ => StepOutcome::Planned(step.clone()),
            });
        }
        Outcome { steps }
    }

    /// Groups the steps so that those in one wave share no device, and can run together.
    fn waves(&self, steps: &[Step]) -> Vec<Vec<usize>> {
        let home = self.hass.home();
        let mut waves: Vec<Vec<usize>> = Vec::new();
        let mut free_from = HashMap::new();
        for (at, step) in steps.iter().enumerate() {
            // `None` stands for the store, whose steps also keep their order.
            let touched: Vec<_> = match &step.action {
                Action::Call(call) if step.delay.is_none() => {
                    let members = call.entities.iter().filter_map(|id| home.entity(id)).flat_map(|e| e.members());
                    call.entities.iter().flat_map(|id| home.devices(id)).chain(members).map(Some).collect()
                }
                Action::Query(query) => query.entities().into_iter().cloned().map(Some).collect(),
                _ => vec![None],
            };
            let wave = touched.iter().filter_map(|id| free_from.get(id).copied()).max().unwrap_or(0);
            free_from.extend(touched.into_iter().map(|id| (id, wave + 1)));
            waves.resize(waves.len().max(wave + 1), Vec::new());
            waves[wave].push(at);
        }
        waves
    }

    async fn step(&self, step: &Step, origin: &Origin, now: Timestamp, deadline: Instant) -> StepOutcome {
        if Instant::now() >= deadline {
            return StepOutcome::Broke("I ran out of time before the rest.".into());
        }
        let stored = match (&step.action, step.delay) {
            (_, Some(delay)) => {
                let due = now + delay;
                self.defer(step, due, origin).await.map(|()| StepOutcome::Scheduled { step: step.clone(), due })
            }
            (Action::Call(call), None) => return StepOutcome::Called(call::run(self, call, deadline).await),
            (Action::Query(query), None) => return query::answer(&self.hass, query).await,
            (Action::Timer(action), None) => {
                timers::run(&self.store, action, origin, now).await.map(StepOutcome::Timer)
            }
            (Action::Announce(text), None) if self.store.owns_schedule() => {
                self.events.emit(Event::Announce { text: text.clone() });
                Ok(StepOutcome::Announced)
            }
            (Action::Announce(_), None) if self.store.is_attended() => {
                self.defer(step, now, origin).await.map(|()| StepOutcome::Announced)
            }
            (Action::Announce(_), None) => {
                Ok(StepOutcome::Broke("No bridge is running that could announce it.".into()))
            }
        };
        stored.unwrap_or_else(|error: Error| {
            tracing::error!("{error}");
            StepOutcome::Broke(format!("I couldn't use my schedule: {}.", error.help))
        })
    }

    async fn defer(&self, step: &Step, due: Timestamp, origin: &Origin) -> Result<(), Error> {
        let plan = Plan { steps: vec![Step { delay: None, ..step.clone() }] };
        self.store.add_job(due, plan, origin.confirmed.clone()).await
    }
}
