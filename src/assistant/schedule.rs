//! A delayed command's turn. It is checked again when it is due, and history shows it like any other.

use tokio::time::Instant;

use super::{Assistant, Slot, Task, Turn};
use crate::{
    execute::Origin,
    home::EntityId,
    plan::{Ending, Job, Miss, Outcome, Rejection, StepOutcome},
    reply::{self, Wording},
    store::Traced,
    turn::{CallRecord, CallResult, Context, Event, Record, UnderstoodBy},
};

/// One try of a job.
pub(crate) struct JobRun {
    pub(crate) outcome: Result<Outcome, Rejection>,
    /// It is late, and nothing shows whether someone has used its device meanwhile. So they are told what was done.
    pub(crate) may_overrule: bool,
    record: Record,
}

impl Assistant {
    pub(crate) async fn wording(&self) -> Wording {
        self.0.understander.wording().await
    }

    /// `context` has the asker's limits as they are now. With `is_repeat`, a device that is right already is spared.
    pub(crate) async fn run_job(&self, job: &Job, context: &Context, is_repeat: bool) -> JobRun {
        let turn = self.take_turn(Task::RunJob { job, is_repeat }, None, context, Slot::alone()).await;
        // The turn is not finished here, since a try that will be made again leaves no trace in history.
        let Turn { result, record: Record { id, mut timings_ms, reply, .. }, .. } = turn;
        let outcome = result.unwrap_or_else(|| Ok(Outcome { steps: vec![StepOutcome::Broke(reply)] }));
        timings_ms.total = timings_ms.execute;
        JobRun { outcome, may_overrule: false, record: Record { id, timings_ms, ..self.record_of(job) } }
    }

    /// Says nothing yet of the entities that will be tried `again`.
    pub(crate) async fn report_job(&self, job: &Job, run: JobRun, again: &[EntityId]) {
        let JobRun { outcome, may_overrule, mut record } = run;
        let wording = self.wording().await;
        let mut outcome = match outcome {
            Ok(outcome) => outcome,
            Err(rejection) => {
                let cause = wording.rejection(&rejection, &self.hass().home());
                return self.report_miss(job, Miss::Refused, Some(cause)).await;
            }
        };
        if !again.is_empty() {
            let open: Vec<_> = again.iter().flat_map(|id| self.hass().home().devices(id)).collect();
            outcome = outcome.only(|_, device| !open.contains(device));
        }
        if !outcome.steps.is_empty() {
            record.end_in(&wording, outcome.ending(), wording.outcome(&outcome, &self.hass().home()));
            record.calls = CallRecord::all(&outcome);
            let missed = (!record.outcome.is_success()).then_some(Miss::Failed);
            if may_overrule && missed.is_none() {
                record.reply = wording.done_late(&record.reply);
                self.0.executor.tell(&job.promise.asker, record.reply.clone());
            }
            self.end_job(&job.only(|id| !again.contains(id)), record, missed).await;
        }
    }

    /// `cause` is what the last try came to.
    pub(crate) async fn report_miss(&self, job: &Job, why: Miss, cause: Option<String>) {
        let (wording, mut record) = (self.wording().await, self.record_of(job));
        let (ending, result) = match why {
            Miss::Changed => (Ending::Cancelled, CallResult::Skipped),
            Miss::Refused => (Ending::Refused, CallResult::Skipped),
            Miss::TooLate => (Ending::Failed, CallResult::Skipped),
            Miss::Interrupted => (Ending::Failed, CallResult::Unconfirmed),
            Miss::StillTrying => (Ending::Timeout, CallResult::Unconfirmed),
            Miss::Failed => (Ending::Failed, CallResult::Failed),
        };
        let said = cause.as_deref().filter(|_| why != Miss::StillTrying);
        record.end_in(&wording, ending, wording.missed(&job.plan, why, said, &self.hass().home()));
        let sent = match (why, cause.is_some() || job.claimed) {
            (Miss::Failed | Miss::StillTrying, false) => Some(false),
            (Miss::TooLate, true) => Some(true),
            _ => None,
        };
        record.calls = job.plan.calls().map(|call| CallRecord { sent, ..CallRecord::new(call, result) }).collect();
        self.end_job(job, record, Some(why)).await;
    }

    fn record_of(&self, job: &Job) -> Record {
        let (home, asker) = (self.hass().home(), &job.promise.asker);
        let area = asker.area.as_ref().and_then(|id| home.area(id)).map(|area| area.name.clone());
        let context = Context {
            area,
            room: asker.room.clone(),
            id: job.promise.turn.clone(),
            is_due: true,
            ..Context::default()
        };
        Record { understood_by: Some(UnderstoodBy::Rules), ..Record::of(&reply::purpose(&job.plan, &home), &context) }
    }

    async fn end_job(&self, job: &Job, record: Record, missed: Option<Miss>) {
        let (executor, plan) = (&self.0.executor, Some(reply::tree(&job.plan, &self.hass().home())));
        let record = self.0.close(Traced { plan, ..self.0.untraced(record) }, false, Instant::now()).await;
        if let Some(reason) = missed {
            // Otherwise the process that stored it is waiting, and says so itself.
            if job.promise.turn.is_none() {
                executor.tell(&job.promise.asker, record.reply.clone());
            }
            executor.events.emit(Event::Missed { record: record.into(), reason });
        }
    }
}

impl Turn<'_> {
    pub(super) async fn run_job(&mut self, job: &Job, is_repeat: bool) {
        let (asker, confirmed) = (job.promise.asker.clone(), job.confirmed.clone());
        self.area.clone_from(&asker.area);
        if let Some(id) = &job.promise.turn {
            self.record.id.clone_from(id);
        }
        self.parts.executor.hass.inspect(job.plan.named()).await;
        let checked = self.check_now(job.plan.clone()).and_then(|checked| {
            checked.given_yes(confirmed.as_ref()).map_err(|_| Rejection::Because("That would now open the house."))
        });
        self.result = Some(match checked {
            Ok(plan) => Ok(self.execute(&plan, Origin { asker, is_repeat, ..self.origin(confirmed) }).await),
            Err(rejection) => Err(rejection),
        });
    }
}
