//! Runs a `CheckedPlan`, and finds out what really happened. Nothing else in the program changes a device.

mod aftermath;
mod alarms;
mod announce;
mod assist_timers;
mod calendar;
mod call;
mod controls;
mod desks;
mod hand_over;
mod intercom;
mod keepers;
mod later;
mod lists;
mod music;
mod play;
mod query;
mod script;
mod timer_list;
mod timers;
mod volume;

use std::{collections::HashMap, time::Duration};

use futures_util::future::join_all;
use tokio::time::Instant;

use crate::{
    clock::Now,
    error::Error,
    hass::{Client, Voice},
    home::EntityId,
    plan::{Action, Asker, CheckedPlan, Outcome, Plan, Step, StepOutcome},
    reply::Wording,
    store::Store,
    turn::Events,
};

pub(crate) use desks::Offer;

/// With the time for hearing and for Claude, this keeps a turn under 30 seconds.
const PLAN_WAIT: Duration = Duration::from_secs(15);

#[derive(Clone)]
pub(crate) struct Executor {
    pub(crate) hass: Client,
    pub(crate) store: Store,
    pub(crate) events: Events,
    /// For what is said on Home Assistant's satellites.
    speech: Voice,
    commands: aftermath::Commands,
    desks: desks::Desks,
    intercom: intercom::Intercom,
    music: music::Music,
    volumes: volume::Volumes,
}

/// Who asked for a plan.
#[derive(Clone)]
pub(crate) struct Origin {
    pub(crate) asker: Asker,
    /// Other areas' timers and delayed commands are then not theirs to change.
    pub(crate) own_area_only: bool,
    /// The entity that they agreed to open.
    pub(crate) confirmed: Option<EntityId>,
    /// The turn's id and language, in case it has to be corrected.
    pub(crate) turn: String,
    pub(crate) wording: Wording,
    /// The plan may have been sent before, so a device that is right already is left in peace.
    pub(crate) is_repeat: bool,
}

impl Executor {
    pub(crate) fn new(hass: Client, store: Store, events: Events, speech: Voice) -> Self {
        let (commands, desks, intercom, music, volumes) = Default::default();
        Self { hass, store, events, speech, commands, desks, intercom, music, volumes }
    }

    pub(crate) async fn run(&self, plan: &CheckedPlan, origin: &Origin, turn_ends: Instant) -> Outcome {
        let (plan, now) = (plan.plan(), crate::clock::now());
        let steps = &plan.steps;
        self.make_way_for(plan).await;
        self.watch_controls(plan, origin);
        let deadline = turn_ends.min(Instant::now() + PLAN_WAIT);
        let mut outcomes: Vec<Option<StepOutcome>> = vec![None; steps.len()];
        // Conditions speak of the home as it was when they were said, so all are judged before anything changes,
        // except those of a step that waits.
        let holds = |step: &Step| step.conditions.iter().all(|c| c.holds(&self.hass.home()) == Some(true));
        let held: Vec<_> = steps.iter().map(holds).collect();
        let ends: Vec<_> = (0..steps.len()).filter(|&at| !plan.starts_of(at).is_empty()).collect();
        for &end in &ends {
            let stored = self.step(plan, end, origin, &now, deadline).await;
            if !matches!(stored, StepOutcome::Scheduled { .. }) {
                let unstarted = plan.starts_of(end).into_iter().filter(|start| !ends.contains(start));
                unstarted
                    .for_each(|start| settle(plan, start, StepOutcome::Skipped(steps[start].clone()), &mut outcomes));
            }
            settle(plan, end, stored, &mut outcomes);
        }
        for wave in self.waves(steps) {
            let mut due = Vec::new();
            for at in wave.into_iter().filter(|&at| outcomes[at].is_none()).collect::<Vec<_>>() {
                let step = &steps[at];
                let ended = || steps.iter().zip(&outcomes).filter_map(|(step, ended)| Some((step, ended.as_ref()?)));
                let met = step.after.iter().all(|link| link.is_met(ended()));
                match met && (step.delay.is_some() || if step.after.is_empty() { held[at] } else { holds(step) }) {
                    true => due.push(at),
                    false => settle(plan, at, StepOutcome::Skipped(step.clone()), &mut outcomes),
                }
            }
            let running = due.iter().map(|&at| self.step(plan, at, origin, &now, deadline));
            for (&at, outcome) in due.iter().zip(join_all(running).await) {
                settle(plan, at, outcome, &mut outcomes);
            }
        }
        for end in ends {
            if let Some(released) = self.release(plan, end, &outcomes, (origin, &now)).await {
                settle(plan, end, released, &mut outcomes);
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

    /// Groups the steps so that those in one wave share no device and wait for none of the others.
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
            let awaited = waves.iter().rposition(|wave| wave.iter().any(|&earlier| step.waits_for(&steps[earlier])));
            let busy = touched.iter().filter_map(|id| free_from.get(id).copied());
            let wave = busy.chain(awaited.map(|wave| wave + 1)).max().unwrap_or(0);
            free_from.extend(touched.into_iter().map(|id| (id, wave + 1)));
            waves.resize(waves.len().max(wave + 1), Vec::new());
            waves[wave].push(at);
        }
        waves
    }

    async fn step(&self, plan: &Plan, at: usize, origin: &Origin, now: &Now, deadline: Instant) -> StepOutcome {
        let step = &plan.steps[at];
        if Instant::now() >= deadline {
            return StepOutcome::Broke("I ran out of time before the rest.".into());
        }
        let stored = match (&step.action, step.delay) {
            (_, Some(_)) => self.defer(plan, at, origin, now).await,
            (Action::Call(call), None) if step.wants_result => {
                return StepOutcome::Called(script::run(&self.hass, call, deadline).await);
            }
            (Action::Call(call), None) => return StepOutcome::Called(call::run(self, call, origin, deadline).await),
            (Action::Query(query), None) => return query::answer(&self.hass, query).await,
            (Action::HandOver(sentence), None) => return hand_over::run(&self.hass, sentence, origin, deadline).await,
            (Action::Application(asked), None) => {
                return StepOutcome::Application(asked.clone(), self.desks.run(asked, deadline).await);
            }
            (Action::Volume(change), None) => return self.change_volume(*change, origin).await,
            (Action::Alarm(action), None) => self.run_alarm(action, origin, *now).await,
            (Action::Timer(action), None) => self.run_timer(action, origin, *now).await,
            (Action::Announce(_) | Action::AnnounceIn(..) | Action::Reply(_), None) => {
                self.pass_on(plan, at, origin, now).await
            }
        };
        stored.unwrap_or_else(|error: Error| {
            tracing::error!("{error}");
            StepOutcome::Broke(format!("I couldn't use my schedule: {}.", error.help))
        })
    }
}

/// Steps that wait for a delayed one are scheduled with it, or not at all.
fn settle(plan: &Plan, at: usize, outcome: StepOutcome, outcomes: &mut [Option<StepOutcome>]) {
    let family = if plan.steps[at].delay.is_some() { plan.family(at) } else { Vec::new() };
    for member in family.into_iter().skip(1) {
        let step = plan.steps[member].clone();
        outcomes[member] = Some(match outcome {
            StepOutcome::Scheduled { due, .. } => {
                StepOutcome::Scheduled { due: due + step.delay.unwrap_or_default(), step, stored: None }
            }
            _ => StepOutcome::Skipped(step),
        });
    }
    outcomes[at] = Some(outcome);
}
