//! A turn taken at a pause, and the turn that puts it right if the speaker goes on.
//! Each ends in an outcome of its own.

use tokio::time::Instant;

use super::{Assistant, Recognition, Task, Turn};
use crate::{
    decide::{Correction, correction},
    home::{Home, words},
    language::{self, Focus, Situation},
    phrase::Phrase,
    plan::{Amendment, CheckedPlan, Ending, Outcome, Plan, Rejection},
    turn::{CallRecord, Context, Record, UnderstoodBy},
    understand::Request,
};

/// A turn that has ended, though its sentence may go on.
pub(crate) struct Acted {
    pub(crate) record: Record,
    outcome: Outcome,
    /// What "it" meant before.
    earlier: Vec<Focus>,
}

/// How the rest of a sentence came.
#[derive(Clone, Copy)]
pub(crate) struct Sequel {
    /// It may as well be somebody's next remark.
    pub(crate) is_late: bool,
    /// The early turn's reply had begun.
    pub(crate) was_spoken_over: bool,
    /// That reply has been said.
    pub(crate) was_answered: bool,
}

impl Assistant {
    pub(crate) async fn act_early(&self, heard: Recognition, context: &Context) -> Acted {
        let earlier = self.0.conversations.focus(&context.conversation);
        let slot = self.0.slots.enter(&context.conversation, heard.last_word).await;
        let mut turn = self.take_heard_turn(&heard, context, slot).await;
        let outcome = turn.result.take().and_then(Result::ok).unwrap_or_default();
        Acted { record: turn.finish().await, outcome, earlier }
    }

    /// `whole` is the utterance from its start. Gives a turn with all that is still to be said, unless the early one stands.
    pub(crate) async fn go_on(
        &self,
        acted: Acted,
        whole: Recognition,
        sequel: Sequel,
        context: &Context,
    ) -> Option<Record> {
        let text = whole.words.as_ref().inspect_err(|error| tracing::error!("{error}")).ok()?.as_ref()?;
        if sequel.was_spoken_over && language::holds_an_echo(&acted.record.text, text, acted.record.spoken()) {
            return None;
        }
        let rejoined = language::rejoined(&acted.record.text, text).filter(|_| !self.makes_sense(text, context));
        let text = rejoined.as_ref().unwrap_or(text);
        let (understander, area) = (&self.0.understander, context.area_in(&self.hass().home()));
        let is_own = understander.may_be_own(Request { text, area: area.as_ref(), ..Request::default() }).await;
        let home = self.hass().home().clone();
        let policy = self.0.policy(context, &home);
        let read = |text: &str, home: &Home| {
            let situation =
                Situation { home, area: area.as_ref(), now: &home.now(), focus: &acted.earlier, chosen: &[] };
            understander.rules_come_first(text).then(|| language::read(text, &situation))
        };
        let early = (acted.record.text.as_str(), &acted.outcome);
        // Home Assistant reads these, so only starting over tells what they mean. That must run nothing twice.
        let starts_over = (is_own || understander.is_whole_sentence(text))
            && words::letters(text) != words::letters(early.0)
            && acted.outcome.can_be_amended();
        let correction = match correction(early, (text, sequel.is_late), home, &policy, read) {
            _ if starts_over => Correction::StartOver,
            Correction::Stand => return None,
            Correction::Add(rest) => {
                let record = self.answer(Recognition { words: Ok(Some(rest)), ..whole }, context).await;
                let both = format!("{} {}", acted.record.reply, record.reply);
                return Some(if sequel.was_answered { record } else { Record { reply: both, ..record } });
            }
            correction => correction,
        };
        let slot = self.0.slots.enter(&context.conversation, whole.last_word).await;
        let task = Task::PutRight { whole: text, correction: correction.into(), early: &acted.outcome };
        Some(self.take_turn(task, Some(&whole), context, slot).await.finish().await)
    }
}

impl Turn<'_> {
    /// `early` is what came of the words before the pause.
    pub(super) async fn put_right(&mut self, correction: Correction, early: &Outcome, whole: &str) {
        self.locate();
        // The early turn may have asked something, which these words are no answer to.
        self.conversation.take_pending(Instant::now());
        self.record.understood_by = Some(UnderstoodBy::Rules);
        let wrong = if let Correction::Amend(amendment, _) = &correction { &amendment.contradicted } else { early };
        let undone = self.take_back(wrong).await;
        match correction {
            Correction::Amend(amendment, focus) => {
                self.conversation.attend_to(focus);
                self.complete(*amendment, early).await;
            }
            Correction::TakeBack => self.record.end_with(Ending::Cancelled, Phrase::Okay),
            _ => self.understand_and_act(whole).await,
        }
        self.own_up(undone);
    }

    /// `None` if it is refused, or needs a yes.
    fn ready(&self, plan: Plan) -> Option<CheckedPlan> {
        self.check_now(plan).ok()?.given_yes(None).ok()
    }

    /// `None` if something was changed that cannot be put back, or not without a yes.
    async fn take_back(&mut self, wrong: &Outcome) -> Option<Outcome> {
        self.conversation.can_undo(Some(Err(Rejection::Fixed(Phrase::NothingToUndo))));
        match self.with_home(|home| wrong.undo(home)) {
            Some(Ok(plan)) => Some(self.execute(&self.ready(plan)?, self.origin(None)).await),
            Some(Err(_)) if wrong.has_changed_something() => None,
            _ => Some(Outcome::default()),
        }
    }

    /// The reply covers the whole sentence, and the record's calls only what this turn sent.
    async fn complete(&mut self, Amendment { mut kept, left, .. }: Amendment, early: &Outcome) {
        self.conversation.can_undo(self.with_home(|home| kept.undo(home)));
        self.parts.executor.hass.inspect(left.calls().flat_map(|call| call.entities.clone()).collect()).await;
        let Some(plan) = self.ready(left.clone()) else { return self.carry_out(left, None, None).await };
        let mut outcome = self.execute(&plan, self.origin(None)).await;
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
