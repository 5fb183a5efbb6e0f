//! Rings timers and runs delayed commands. Each is checked again when it is due, and none is sent twice
//! unless it sets an absolute state.

use std::time::Duration;

use jiff::Timestamp;
use tokio::time::{Instant, sleep};

use super::{Assistant, TURN_WAIT};
use crate::{
    error::Result,
    plan::{Ending, Job},
    reply,
    store::Traced,
    turn::{Context, Event, UnderstoodBy},
};

/// Other processes add to the schedule too, so it is looked at rather than waited on.
const LOOK_EVERY: Duration = Duration::from_millis(500);
const RETRY_AFTER: Duration = Duration::from_secs(30);
/// Later than this, the moment has passed, and acting would be a surprise.
const LONG_OVERDUE: Duration = Duration::from_secs(600);

impl Assistant {
    /// Never returns. While another `run` owns the schedule, this one stands by.
    pub(crate) async fn keep_schedule(&self) {
        let store = &self.0.executor.store;
        while !store.take_schedule().inspect_err(|error| tracing::error!("{error}")).unwrap_or(false) {
            sleep(if store.is_attended() { LOOK_EVERY * 4 } else { RETRY_AFTER }).await;
        }
        // Apart, so that a slow device or a missing Home Assistant never holds up a timer.
        tokio::join!(retrying(|| self.ring_timers()), retrying(|| self.run_jobs()));
    }

    async fn ring_timers(&self) -> Result<()> {
        let executor = &self.0.executor;
        loop {
            for (timer, late) in executor.store.take_finished_timers(Timestamp::now()).await? {
                let late = (late > LONG_OVERDUE).then_some(late);
                let text = self.0.understander.wording().await.timer_finished(&timer, late);
                executor.events.emit(if late.is_some() {
                    Event::Announce { text, room: None }
                } else {
                    Event::TimerFinished { text, room: timer.room, area: timer.area }
                });
            }
            sleep(LOOK_EVERY).await;
        }
    }

    async fn run_jobs(&self) -> Result<()> {
        let store = &self.0.executor.store;
        for job in store.claimed_jobs().await? {
            if job.plan.steps.iter().all(|step| step.call().is_some_and(|call| call.is_absolute())) {
                store.release_job(job.id).await?;
            } else {
                self.run_job(&job, Some("I was interrupted, so I don't know if I managed to")).await?;
            }
        }
        loop {
            // While Home Assistant is away, a job waits for it until it is long overdue.
            let now = Timestamp::now();
            match store.claim_job(if self.hass().synced() { now } else { now - LONG_OVERDUE }).await? {
                Some(job) => {
                    self.run_job(&job, (job.due <= now - LONG_OVERDUE).then_some("It is long overdue, so I didn't"))
                        .await?
                }
                None => sleep(LOOK_EVERY).await,
            }
        }
    }

    /// With an `excuse`, the job is only reported.
    async fn run_job(&self, job: &Job, excuse: Option<&str>) -> Result<()> {
        let executor = &self.0.executor;
        let began = Instant::now();
        let reachable = self.hass().ready().await.is_ok();
        if !reachable && excuse.is_none() {
            sleep(LOOK_EVERY).await;
            return executor.store.release_job(job.id).await;
        }
        let purpose = reply::purpose(&job.plan, &self.hass().home());
        let mut turn = self.0.turn(&purpose, &Context::default(), began + TURN_WAIT).await;
        turn.record.understood_by = Some(UnderstoodBy::Rules);
        match excuse.or(job.plan.steps.is_empty().then_some("I didn't")) {
            Some(excuse) => turn.record.end(Ending::Failed, format!("{excuse} {purpose}.")),
            None => turn.carry_out(job.plan.clone(), job.confirmed.clone(), None).await,
        }
        let (plan, mut record, wording) = (turn.drawn(), turn.record, turn.wording);
        if record.outcome == Ending::Confirm {
            record.end(Ending::Refused, format!("I didn't {purpose}, because that would now open the house."));
        }
        record.timings_ms.total = began.elapsed();
        record.translate(&wording);
        if !record.outcome.is_success() {
            let text = match record.spoken() {
                "" => wording.missed(&job.plan, &self.hass().home()),
                words => words.into(),
            };
            executor.events.emit(Event::Announce { text, room: None });
        }
        self.0.close(Traced { plan, ..self.0.untraced(record) }, began + TURN_WAIT).await;
        executor.store.finish_job(job.id).await
    }
}

async fn retrying<F: Future<Output = Result<()>>>(work: impl Fn() -> F) {
    while let Err(error) = work().await {
        tracing::error!("{error}");
        sleep(RETRY_AFTER).await;
    }
}
