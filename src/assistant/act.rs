//! From a plan to its reply: check, ask for a yes if it opens the house, execute, and report.
//! Every plan of every kind of turn reaches the executor through `execute`.

use tokio::time::Instant;

use super::{Pending, Turn};
use crate::{
    execute::Origin,
    home::EntityId,
    plan::{Asker, CONTROLS_REFUSAL, Checked, CheckedPlan, Ending, Outcome, Plan, Rejection, Risk, Unconfirmed},
    reply,
    turn::{CallRecord, Tongue},
};

/// What came of a plan.
pub(super) enum Attempt {
    Rejected(Rejection),
    NeedsYes(Box<Unconfirmed>),
    /// With the plan as it was checked.
    Ran(Plan, Outcome),
}

impl Turn<'_> {
    /// Checks a plan, asks for a yes if it opens more than `confirmed`, runs it, and says what happened.
    pub(super) async fn carry_out(&mut self, plan: Plan, confirmed: Option<EntityId>, own_reply: Option<String>) {
        let attempt = self.attempt(plan, confirmed).await;
        self.conclude(attempt, own_reply);
    }

    pub(super) async fn check(&self, plan: Plan) -> Result<Checked, Rejection> {
        let executor = &self.parts.executor;
        let plan = executor.continuing(plan).await;
        executor.hass.inspect(plan.named()).await;
        self.check_now(plan)
    }

    /// Against the home as it is known, with the limits of the room that asks.
    pub(super) fn check_now(&self, plan: Plan) -> Result<Checked, Rejection> {
        let policy = self.parts.policy.in_room(self.context.access.clone(), self.area.clone());
        self.with_home(|home| plan.check(home, &policy))
    }

    pub(super) async fn attempt(&mut self, plan: Plan, confirmed: Option<EntityId>) -> Attempt {
        let checked = match self.check(plan).await {
            Ok(checked) => checked,
            Err(rejection) => return Attempt::Rejected(rejection),
        };
        let plan = checked.plan().clone();
        if self.context.dry_run {
            let outcome = self.preview(&plan).await;
            return Attempt::Ran(plan, outcome);
        }
        match checked.given_yes(confirmed.as_ref()) {
            Ok(ready) => Attempt::Ran(plan, self.execute(&ready, self.origin(confirmed)).await),
            Err(unconfirmed) => {
                self.plans.push(plan);
                Attempt::NeedsYes(unconfirmed)
            }
        }
    }

    pub(super) async fn execute(&mut self, plan: &CheckedPlan, origin: Origin) -> Outcome {
        let began = Instant::now();
        self.plans.push(plan.plan().clone());
        let outcome = Box::pin(self.parts.executor.run(plan, &origin, self.ends)).await;
        self.record.timings_ms.execute += began.elapsed();
        outcome
    }

    async fn preview(&mut self, plan: &Plan) -> Outcome {
        let began = Instant::now();
        self.plans.push(plan.clone());
        self.record.tree = plan.has_effect().then(|| self.with_home(|home| reply::tree(plan, home)));
        let outcome = self.parts.executor.preview(plan).await;
        self.record.timings_ms.execute += began.elapsed();
        outcome
    }

    /// Who asked, as the executor needs to know it.
    pub(super) fn origin(&self, confirmed: Option<EntityId>) -> Origin {
        let (room, device, limits) =
            (self.context.room.clone(), self.context.device.clone(), self.context.limits.clone());
        Origin {
            asker: Asker { area: self.area.clone(), room, device, limits },
            own_area_only: self.context.access.own_area_only,
            confirmed,
            turn: self.record.id.clone(),
            wording: self.wording.clone(),
            is_repeat: false,
        }
    }

    pub(super) fn conclude(&mut self, attempt: Attempt, own_reply: Option<String>) {
        match attempt {
            Attempt::Ran(_, outcome) => self.report(&outcome, own_reply),
            Attempt::Rejected(rejection) => self.reject(rejection),
            Attempt::NeedsYes(unconfirmed) if unconfirmed.risk == Risk::Empties => {
                self.ask_before_clearing(&unconfirmed)
            }
            Attempt::NeedsYes(unconfirmed) => self.ask_for_a_yes(&unconfirmed, own_reply),
        }
    }

    pub(super) fn report(&mut self, outcome: &Outcome, own_reply: Option<String>) {
        let home = self.parts.executor.hass.home();
        let ending = outcome.ending();
        // The user's own wording may claim anything, so it is kept for when all went well.
        let own_reply = own_reply.filter(|_| ending == Ending::Done);
        let is_own = own_reply.is_some() || outcome.has_own_reply();
        self.say(ending, own_reply.unwrap_or_else(|| self.wording.outcome(outcome, &home)));
        if is_own {
            self.record.tongue = Tongue::Listeners;
        }
        self.record.calls = CallRecord::all(outcome);
        self.conversation.settle(outcome, &home);
        self.conversation.can_undo(outcome.undo(&home));
        self.result = Some(Ok(outcome.clone()));
        if let Some(pending) = Pending::after(outcome) {
            self.conversation.wait_for(pending);
        }
    }

    pub(super) fn reject(&mut self, rejection: Rejection) {
        // Exposing one would not help.
        let is_control = matches!(&rejection, Rejection::NotExposed { entity } if entity.is_control());
        let rejection = if is_control { CONTROLS_REFUSAL } else { rejection };
        self.say(rejection.ending(), self.with_home(|home| self.wording.rejection(&rejection, home)));
        match rejection {
            Rejection::Ambiguous { choices } => self.conversation.wait_for(Pending::Choice(choices)),
            Rejection::NotExposed { .. } => self.conversation.discreet_reply = Some("That device is not listed."),
            Rejection::Missing(_) => self.conversation.wait_for(Pending::Rest),
            _ => {}
        }
    }
}
