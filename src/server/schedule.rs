//! Timers and delayed commands: listing and cancelling them. New ones come only from a turn, which checks them.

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
    plan::{Job, Timer},
    reply,
};

const OVERDUE_AFTER: std::time::Duration = std::time::Duration::from_secs(2);

pub(super) async fn list(State(api): State<Api>) -> Answer<Json<Value>> {
    let (timers, jobs) =
        (api.assistant.store().timers(crate::clock::now()).await?, api.assistant.store().jobs().await?);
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
    Ok(Json(json!({"timers": timers, "delayed": delayed})))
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
