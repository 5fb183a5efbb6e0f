//! Timers, alarms and delayed commands: listing and cancelling them. New ones come only from a turn, which checks them.

use axum::{
    Json,
    extract::{Path, State},
    http::StatusCode,
};
use serde_json::{Value, json};

use super::{
    Api,
    problem::{Answer, Problem},
};
use crate::{
    home::Home,
    plan::{Alarm, AlarmKind, Job, Phase, Purpose, Timer},
    reply,
};

const OVERDUE_AFTER: std::time::Duration = std::time::Duration::from_secs(2);

pub(super) async fn list(State(api): State<Api>) -> Answer<Json<Value>> {
    let (timers, jobs) =
        (api.assistant.store().timers(crate::clock::now()).await?, api.assistant.store().jobs().await?);
    let mut alarms = api.assistant.store().alarms().await?.alarms;
    let home = api.assistant.hass().home();
    let timer = |timer: &Timer| {
        let area = timer.area.as_ref().and_then(|id| home.area(id)).map(|area| &area.name);
        json!({"id": timer.id, "name": timer.name, "area": area, "paused": timer.paused, "finished": timer.is_finished(),
            "length_ms": timer.length.as_millis() as u64, "left_ms": timer.left.as_millis() as u64})
    };
    let job = |job: &Job| {
        json!({"id": job.id, "due": job.due.to_string(), "description": reply::purpose(&job.plan, &home),
            "overdue": crate::clock::now().since(job.due) > OVERDUE_AFTER})
    };
    let (timers, delayed) = (Value::from_iter(timers.iter().map(timer)), Value::from_iter(jobs.iter().map(job)));
    alarms.sort_by_key(|alarm| alarm.due(&home.locale.time_zone));
    let of_kind =
        |kind| Value::from_iter(alarms.iter().filter(|own| own.kind() == kind).map(|own| describe(own, &home)));
    let [alarms, reminders, repeating] = [AlarmKind::Clock, AlarmKind::Reminder, AlarmKind::Command].map(of_kind);
    Ok(Json(
        json!({"timers": timers, "alarms": alarms, "reminders": reminders, "repeating": repeating, "delayed": delayed}),
    ))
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
    json!({"id": alarm.id, "text": text, "music": music, "person": person, "state": state,
        "due": alarm.due(&home.locale.time_zone).map(|due| due.to_string()), "repeats": alarm.repeat().map(reply::repeat),
        "area": alarm.area().and_then(|id| home.area(id)).map(|area| &area.name),
        "room": alarm.asker.room.as_ref().filter(|_| alarm.elsewhere.is_none())})
}

pub(super) async fn cancel_alarm(State(api): State<Api>, Path(id): Path<i64>) -> Answer<StatusCode> {
    let removed =
        api.assistant.store().change_alarms(move |book| book.alarms.extract_if(.., |own| own.id == id).count());
    cancelled(removed.await?, "alarm, reminder or repeating command")
}

pub(super) async fn cancel_timer(State(api): State<Api>, Path(id): Path<i64>) -> Answer<StatusCode> {
    let mut timers = api.assistant.store().timers(crate::clock::now()).await?;
    timers.retain(|timer| timer.id == id);
    cancelled(api.assistant.store().remove_timers(timers).await?.len(), "timer")
}

pub(super) async fn cancel_delayed(State(api): State<Api>, Path(id): Path<i64>) -> Answer<StatusCode> {
    let mut jobs = api.assistant.store().jobs().await?;
    jobs.retain(|job| job.id == id);
    cancelled(api.assistant.store().cancel_jobs(jobs).await?.len(), "delayed command")
}

fn cancelled(how_many: usize, what: &str) -> Answer<StatusCode> {
    match how_many {
        0 => Err(Problem::missing(format!("no such {what} is waiting"), "/api/v1/schedule lists those that are")),
        _ => Ok(StatusCode::NO_CONTENT),
    }
}
