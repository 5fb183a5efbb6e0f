//! Runs the delayed commands that the agenda picks, each apart from the others, and tells of those that fail.

use std::time::Duration;

use futures_util::{StreamExt, future::join_all, stream::FuturesUnordered};
use tokio::{
    sync::watch,
    time::{MissedTickBehavior, interval, sleep},
};

use super::{
    LONGEST_LOOK, LOOK_EVERY, TOO_LATE,
    agenda::{Agenda, Move, Tried, Try},
};
use crate::{
    assistant::{Assistant, JobRun},
    error::Error,
    home::EntityId,
    plan::{Job, Miss},
    room::{Named, Settings},
    tasks,
    turn::{Context, Part},
};

/// Over REST nothing is pushed, so a device that is back must be looked for.
const REFRESH_EVERY: Duration = Duration::from_secs(5);
/// Any later, and an ending may come as a surprise to someone who has used the device meanwhile.
const NOTICEABLY_LATE: Duration = Duration::from_secs(60);

pub(super) async fn keep(assistant: &Assistant, local: &Settings, rooms: &Named) {
    let context = |job: &Job| super::context(&job.promise.asker, local, rooms);
    let agenda = watch::Sender::new(Agenda::default());
    let (store, hass) = (assistant.store(), assistant.hass());
    let (mut running, mut looks) = (FuturesUnordered::new(), interval(LOOK_EVERY));
    looks.set_missed_tick_behavior(MissedTickBehavior::Delay);
    let look = async || {
        // The store reports its own faults.
        let unsaved = agenda.borrow().unsaved.clone();
        if !unsaved.is_empty() && store.note_progress(unsaved.clone()).await.is_ok() {
            agenda.send_modify(|agenda| drop(agenda.unsaved.drain(..unsaved.len())));
        }
        let (now, mut moves) = (crate::clock::now(), Vec::new());
        if let Ok(jobs) = store.all_jobs(now).await {
            let is_up = hass.synced();
            agenda.send_modify(|agenda| moves = agenda.look(jobs, is_up.then_some(&*hass.home()), &now));
        }
        assistant.executor().events.report(Part::Schedule, fault(agenda.borrow().stuck()));
        moves
    };
    let (to_run, mut picked) = tokio::sync::mpsc::channel(64);
    let pick = async {
        loop {
            looks.tick().await;
            let _busy = tasks::busy("the schedule", LONGEST_LOOK);
            for next in look().await {
                let _ = to_run.send(next).await;
            }
        }
    };
    let run = async {
        loop {
            tokio::select! {
                Some(next) = picked.recv() => running.push(make(assistant, &agenda, next, &context)),
                Some(()) = running.next() => {}
            }
        }
    };
    let refresh = async {
        loop {
            sleep(REFRESH_EVERY).await;
            if agenda.borrow().waiting() > 0 && hass.synced() {
                let _ = hass.ready().await;
            }
        }
    };
    tokio::join!(pick, run, refresh);
}

fn fault(stuck: usize) -> Option<Error> {
    (stuck > 0).then(|| {
        Error::new(
            "a delayed command is overdue, as its device is away or does not obey",
            "check the device in Home Assistant, or cancel the command in the console",
        )
    })
}

async fn make(assistant: &Assistant, agenda: &watch::Sender<Agenda>, next: Move, context: &impl Fn(&Job) -> Context) {
    let planned = match next {
        Move::Report(job, why, cause) => return assistant.report_miss(&job, why, cause).await,
        Move::Try(planned) => planned,
    };
    let (job, context) = (&planned.job, context(&planned.job));
    let (tried, run) = attempt(assistant, &planned, &context).await;
    let mut entities = Vec::new();
    agenda.send_modify(|agenda| entities = agenda.note(job, &tried, &assistant.hass().home(), &crate::clock::now()));
    match run {
        Some(run) => assistant.report_job(job, run, &entities).await,
        None if entities.is_empty() => {}
        None => assistant.report_miss(&job.only(|id| entities.contains(id)), Miss::Changed, None).await,
    }
}

async fn attempt(assistant: &Assistant, planned: &Try, context: &Context) -> (Tried, Option<JobRun>) {
    let (hass, job) = (assistant.hass(), &planned.job);
    if hass.ready().await.is_err() {
        return (Tried::NotYet, None);
    }
    let asked = planned.unless_changed.iter().map(async |(id, since)| (id, hass.was_changed(id, *since).await));
    let findings = join_all(asked).await;
    let changed: Vec<_> = findings.iter().filter(|(_, changed)| *changed == Some(true)).map(|(id, _)| *id).collect();
    if !changed.is_empty() {
        let has_changed = |id: &EntityId| hass.home().devices(id).iter().any(|device| changed.contains(&device));
        return (Tried::Changed(job.entities().into_iter().filter(has_changed).collect()), None);
    }
    // A disk that takes no claim at all may also have lost the news that this was done.
    let is_repeat = match assistant.store().claim_job(job.id).await {
        Ok(false) => return (Tried::Over, None),
        Ok(true) => planned.is_repeat,
        Err(_) => true,
    };
    // A yes holds for about the time that it was given for.
    let late = crate::clock::now().since(job.due);
    let confirmed = job.confirmed.clone().filter(|_| late <= TOO_LATE || job.keeps_its_yes(&hass.home()));
    let mut run = assistant.run_job(&Job { confirmed, ..job.clone() }, context, is_repeat).await;
    run.may_overrule = late > NOTICEABLY_LATE && findings.iter().any(|(_, changed)| changed.is_none());
    match &run.outcome {
        Ok(outcome) => {
            (Tried::Ran(outcome.clone(), assistant.wording().await.outcome(outcome, &hass.home())), Some(run))
        }
        // While a device is being loaded, whether it is exposed and what it can do may not be known yet.
        Err(_) if !hass.is_settled() || !planned.was_put_off => (Tried::NotYet, None),
        Err(_) => (Tried::Over, Some(run)),
    }
}
