//! Timers, alarms and delayed commands: listing and cancelling them. New ones come only from a turn, which checks them.

use std::time::Duration;

use axum::{
    Json,
    extract::{Path, State},
    http::StatusCode,
};
use serde_json::{Value, json};

use super::{
    Api,
    problem::{Answer, Problem},
    search::Search,
};
use crate::{
    home::Home,
    plan::{Alarm, AlarmKind, Job, Phase, Purpose, Timer},
    reply,
};

const OVERDUE_AFTER: Duration = Duration::from_secs(2);
const MISSED_FOR: Duration = Duration::from_secs(24 * 3600);
const MOST_MISSED: usize = 10;

pub(super) async fn list(State(api): State<Api>) -> Answer<Json<Value>> {
    let (store, now) = (api.assistant.store(), crate::clock::now());
    let (timers, spares, jobs) = (store.timers(now).await?, store.spare_timers(now).await?, store.jobs().await?);
    let mut alarms = store.alarms().await?.alarms;
    let missed = Search::missed_since(now.wall - MISSED_FOR).run(store, None, MOST_MISSED).await?.turns;
    let home = api.assistant.hass().home();
    let timer = |timer: &Timer| {
        let area = timer.area.as_ref().and_then(|id| home.area(id)).map(|area| &area.name);
        json!({"id": timer.id, "name": timer.name, "area": area, "paused": timer.paused, "finished": timer.is_finished(),
            "ringing": timer.is_finished() && !timer.unanswered,
            "due": (!timer.paused).then(|| (now.wall + timer.left - timer.over).to_string()),
            "length_ms": timer.length.as_millis() as u64, "left_ms": timer.left.as_millis() as u64})
    };
    let job = |job: &Job| {
        json!({"id": job.id, "due": job.due.to_string(), "description": reply::purpose(&job.plan, &home),
            "left_ms": (job.due.as_millisecond() - now.wall.as_millisecond()).max(0),
            "conditions": reply::conditions(&job.plan, &home), "overdue": now.since(job.due) > OVERDUE_AFTER})
    };
    let miss =
        |turn: &Value| json!({"id": turn["id"], "at": turn["at"], "description": turn["text"], "reply": turn["reply"]});
    let (timers, delayed) = (Value::from_iter(timers.iter().map(timer)), Value::from_iter(jobs.iter().map(job)));
    let on_devices = Value::from_iter(spares.iter().filter(|spare| !spare.is_finished()).map(timer));
    alarms.sort_by_key(|alarm| alarm.due(&home.locale.time_zone));
    let of_kind =
        |kind| Value::from_iter(alarms.iter().filter(|own| own.kind() == kind).map(|own| describe(own, &home)));
    let [alarms, reminders, repeating] = [AlarmKind::Clock, AlarmKind::Reminder, AlarmKind::Command].map(of_kind);
    Ok(Json(json!({"timers": timers, "device_timers": on_devices, "alarms": alarms, "reminders": reminders,
        "repeating": repeating, "delayed": delayed, "missed": Value::from_iter(missed.iter().map(miss))})))
}

fn describe(alarm: &Alarm, home: &Home) -> Value {
    let (text, music, person) = match &alarm.purpose {
        Purpose::Wake { name, music } => (name.clone(), music.as_ref(), None),
        Purpose::Remind { words, person } => (words.clone(), None, person.as_ref()),
        Purpose::Run(plan) => (Some(reply::command(plan, home)), None, None),
    };
    let state = match alarm.phase() {
        None | Some(Phase::Counting) => "waiting",
        Some(Phase::Calling) => "ringing",
        Some(Phase::Snoozed) => "snoozed",
        Some(Phase::Missed) => "missed",
    };
    let conditions = if let Purpose::Run(plan) = &alarm.purpose { reply::conditions(plan, home) } else { Vec::new() };
    json!({"id": alarm.id, "text": text, "conditions": conditions, "music": music, "person": person, "state": state,
        "due": alarm.due(&home.locale.time_zone).map(|due| due.to_string()), "repeats": alarm.repeat().map(reply::repeat),
        "area": alarm.area().and_then(|id| home.area(id)).map(|area| &area.name),
        "room": alarm.asker.room.as_ref().filter(|_| alarm.elsewhere.is_none())})
}

pub(super) async fn cancel_alarm(State(api): State<Api>, Path(id): Path<i64>) -> Answer<StatusCode> {
    let removed =
        api.assistant.store().change_alarms(move |book| book.alarms.extract_if(.., |own| own.id == id).next());
    api.cancelled.alarms.keep(id, removed.await?, "alarm, reminder or repeating command")
}

/// Its times to come stay.
pub(super) async fn stop_alarm(State(api): State<Api>, Path(id): Path<i64>) -> Answer<StatusCode> {
    let stopped = api.assistant.store().change_alarms(move |book| {
        let alarm = book.alarms.iter_mut().find(|own| own.id == id)?;
        alarm.ring.take_if(|ring| ring.phase != Phase::Counting)?;
        book.alarms.retain(|own| own.id != id || own.recurrence.is_some());
        Some(StatusCode::NO_CONTENT)
    });
    let help = "/api/v1/schedule has the state of each";
    stopped.await?.ok_or_else(|| Problem::missing("no such alarm or reminder is ringing, snoozed or missed", help))
}

pub(super) async fn cancel_timer(State(api): State<Api>, Path(id): Path<i64>) -> Answer<StatusCode> {
    let mut timers = api.assistant.store().timers(crate::clock::now()).await?;
    timers.retain(|timer| timer.id == id);
    api.cancelled.timers.keep(id, api.assistant.store().remove_timers(timers).await?.pop(), "timer")
}

pub(super) async fn cancel_delayed(State(api): State<Api>, Path(id): Path<i64>) -> Answer<StatusCode> {
    let mut jobs = api.assistant.store().jobs().await?;
    jobs.retain(|job| job.id == id);
    api.cancelled.delayed.keep(id, api.assistant.store().cancel_jobs(jobs).await?.pop(), "delayed command")
}
