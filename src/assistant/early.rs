//! A turn taken at a pause, and the turn that puts it right if the speaker goes on.
//! Each ends in an outcome of its own, and only the last is answered aloud.

use tokio::time::Instant;

use super::{
    Assistant, Recognition, Turn,
    correction::{Correction, correction},
    slot::in_time,
    speculation::Harmless,
};
use crate::{
    language::Focus,
    plan::{Amendment, CheckedPlan, Ending, Outcome, Plan, Rejection},
    turn::{CallRecord, Context, Record, UnderstoodBy},
};

/// A turn that has ended, but whose reply is held back while the sentence may go on.
pub(crate) struct Acted {
    pub(crate) record: Record,
    outcome: Outcome,
    /// What "it" meant before.
    earlier: Vec<Focus>,
}

impl Assistant {
    pub(crate) async fn act_early(
        &self,
        Harmless { text, heard_in, last_word, plan, focus }: Harmless,
        context: &Context,
    ) -> Acted {
        let (began, earlier) = (Instant::now(), self.0.conversations.focus(&context.conversation));
        let slot = self.0.slots.enter(&context.conversation, last_word).await;
        let mut turn = self.resumed_turn(&text, context, slot.ends).await;
        turn.conversation.attend_to(focus);
        let outcome = in_time(slot.ends, turn.execute(&plan)).await;
        match &outcome {
            Some(outcome) => turn.report(outcome, None),
            None => turn.time_out(),
        }
        Acted { record: turn.finish(context, heard_in, began).await, outcome: outcome.unwrap_or_default(), earlier }
    }

    /// `whole` is the utterance from its start. Returns the turn to answer, with all that is still to be said.
    pub(crate) async fn go_on(&self, acted: Acted, whole: Recognition, context: &Context) -> Record {
        let words = whole.words.as_ref().inspect_err(|error| tracing::error!("{error}"));
        let (Ok(Some(text)), began) = (words, Instant::now()) else { return acted.record };
        let is_own = self.may_be_own(text, context).await;
        let home = self.hass().home().clone();
        let policy = self.0.policy(context, &home);
        let read = |text: &str, home: &_| self.guess(text, &acted.earlier, home, context);
        let correction = match correction((&acted.record.text, &acted.outcome), text, home, &policy, read) {
            _ if is_own => Correction::StartOver,
            Correction::Stand => return acted.record,
            Correction::Add(rest) => {
                let record = self.answer(Recognition { words: Ok(Some(rest)), ..whole }, context).await;
                return Record { reply: format!("{} {}", acted.record.reply, record.reply), ..record };
            }
            correction => correction,
        };
        let slot = self.0.slots.enter(&context.conversation, whole.last_word).await;
        let mut turn = self.resumed_turn(text, context, slot.ends).await;
        turn.speech = Some(whole.speech);
        if in_time(slot.ends, turn.put_right(correction, &acted.outcome, text)).await.is_none() {
            turn.time_out();
        }
        turn.finish(context, whole.took, began).await
    }

    async fn resumed_turn(&self, text: &str, context: &Context, ends: Instant) -> Turn<'_> {
        let mut turn = self.0.turn(text, context, ends).await;
        turn.record.understood_by = Some(UnderstoodBy::Rules);
        turn.locate();
        turn
    }
}

impl Turn<'_> {
    /// `early` is what came of the words before the pause.
    async fn put_right(&mut self, correction: Correction, early: &Outcome, whole: &str) {
        let wrong = if let Correction::Amend(amendment, _) = &correction { &amendment.contradicted } else { early };
        let undone = self.take_back(wrong).await;
        match correction {
            Correction::Amend(amendment, focus) => {
                self.conversation.attend_to(focus);
                self.complete(amendment, early).await;
            }
            Correction::TakeBack => self.record.end(Ending::Cancelled, "Okay."),
            _ => self.run(whole).await,
        }
        self.own_up(undone);
    }

    async fn execute(&mut self, plan: &CheckedPlan) -> Outcome {
        let (began, origin) = (Instant::now(), self.origin(None));
        self.plans.push(plan.plan().clone());
        let outcome = self.parts.executor.run(plan, &origin, self.ends).await;
        self.record.timings_ms.execute += began.elapsed();
        outcome
    }

    /// `None` if it is refused, or needs a yes.
    fn ready(&self, plan: Plan) -> Option<CheckedPlan> {
        self.with_home(|home| plan.check(home, &self.parts.policy(&self.context, home))).ok()?.given_yes(None).ok()
    }

    /// `None` if something was changed that may no longer be touched.
    async fn take_back(&mut self, wrong: &Outcome) -> Option<Outcome> {
        self.conversation.can_undo(Some(Err(Rejection::Because("There is nothing to undo."))));
        match self.with_home(|home| wrong.undo(home)) {
            Some(Ok(plan)) => Some(self.execute(&self.ready(plan)?).await),
            _ => Some(Outcome::default()),
        }
    }

    /// The reply covers the whole sentence, and the record's calls only what this turn sent.
    async fn complete(&mut self, Amendment { mut kept, left, .. }: Amendment, early: &Outcome) {
        self.conversation.can_undo(self.with_home(|home| kept.undo(home)));
        self.parts.executor.hass.inspect(left.calls().flat_map(|call| call.entities.clone()).collect()).await;
        let Some(plan) = self.ready(left.clone()) else { return self.carry_out(left, None, None).await };
        let mut outcome = self.execute(&plan).await;
        let sent = CallRecord::all(&outcome);
        outcome.start_from(early);
        kept.steps.extend(outcome.steps);
        self.report(&kept, None);
        self.record.calls = sent;
    }

    /// Adds the undoing to the record. It is only worth words if it failed.
    fn own_up(&mut self, undone: Option<Outcome>) {
        self.record.calls.splice(..0, undone.iter().flat_map(CallRecord::all));
        if !undone.is_some_and(|undone| undone.ending().is_success()) {
            let ending = if self.record.outcome.awaits_answer() { self.record.outcome } else { Ending::Partial };
            self.record.end(ending, format!("I acted too soon, and couldn't put that back. {}", self.record.reply));
        }
    }
}
