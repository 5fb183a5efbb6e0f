//! Reading and erasing the stored turns. No turn may be shown as running for ever.

use std::time::Duration;

use axum::{
    Json,
    extract::{Path, Query, State},
    http::StatusCode,
};
use jiff::Timestamp;
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::time::{Instant, sleep};

use super::{
    Api, body,
    problem::{Answer, Problem},
    search::Search,
};
use crate::{plan::Ending, turn::Record};

const LIMITS: std::ops::RangeInclusive<usize> = 1..=200;
const MAX_SEARCH_CHARS: usize = 200;
/// Well past a turn's 30 seconds. One that is still stored as running then has ended, and the disk refused its end.
const OVERDUE: Duration = Duration::from_secs(45);
const LOOK_EVERY: Duration = Duration::from_millis(200);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Wanted {
    limit: Option<usize>,
    before: Option<String>,
    search: Option<String>,
    outcome: Option<String>,
    room: Option<String>,
    day: Option<String>,
}

pub(super) async fn list(
    State(api): State<Api>,
    Query(Wanted { limit, before, search, outcome, room, day }): Query<Wanted>,
) -> Answer<Json<Value>> {
    let limit = limit.unwrap_or(50);
    if !LIMITS.contains(&limit) {
        let help = format!("use {} to {}", LIMITS.start(), LIMITS.end());
        return Err(Problem::bad("`limit` is out of range", help));
    }
    if !before.as_deref().is_none_or(is_id) {
        return Err(Problem::bad("`before` is not a turn's id", "use the `next` of the last page"));
    }
    for (field, text) in [("search", &search), ("room", &room)] {
        body::within(field, text.as_deref().unwrap_or_default(), MAX_SEARCH_CHARS)?;
    }
    let mut search = Search::new(search.as_deref(), outcome.as_deref(), room.as_deref())?;
    if let Some(day) = day {
        search = search.on(&day, &api.assistant.hass().home().locale.time_zone)?;
    }
    let erased_ms = api.assistant.store().erased_ms().max(api.assistant.hass().controls().cleared_ms);
    let page = search.run(api.assistant.store(), before, limit).await?;
    Ok(Json(json!({"turns": page.turns, "next": page.next, "erased_ms": erased_ms})))
}

pub(super) async fn one(State(api): State<Api>, Path(id): Path<String>) -> Answer<Json<Value>> {
    find(&api, id).await.map(Json)
}

pub(super) async fn erase(State(api): State<Api>) -> Answer<StatusCode> {
    api.assistant.erase().await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Waits for a turn that another request began.
pub(super) async fn once_ended(api: &Api, mut turn: Value) -> Answer<Value> {
    let began = Instant::now();
    while turn["outcome"].is_null() && began.elapsed() < OVERDUE {
        sleep(LOOK_EVERY).await;
        turn = find(api, turn["id"].as_str().unwrap_or_default().into()).await?;
    }
    Ok(turn)
}

/// A stored turn, with an honest end if it is overdue.
pub(super) fn settled(turn: Value) -> Value {
    if !turn["outcome"].is_null() {
        return turn;
    }
    let text = |field: &str| turn[field].as_str().map(str::to_owned);
    let record = Record::new(&text("text").unwrap_or_default(), text("area"));
    let mut record = Record { id: text("id").unwrap_or_default(), ..record };
    if record.at() > Timestamp::now() - OVERDUE {
        return turn;
    }
    record.end(Ending::Failed, "I couldn't store how that ended, so I don't know if I managed to do it.");
    let mut ended = json!(record);
    (ended["at"], ended["interrupted"]) = (turn["at"].clone(), true.into());
    ended
}

async fn find(api: &Api, id: String) -> Answer<Value> {
    let missing = || Problem::missing("there is no such turn", "check its id; it may have expired or been erased");
    api.assistant.store().turn(id).await?.map(settled).ok_or_else(missing)
}

fn is_id(text: &str) -> bool {
    text.len() == 24 && text.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_turn_whose_end_was_never_stored_does_not_run_for_ever() {
        let outcome = |id: &str| settled(json!({"id": id, "outcome": null, "text": "lights"}))["outcome"].clone();
        assert_eq!(outcome(&Record::new("", None).id), Value::Null);
        assert_eq!(outcome("019000000000000000000000"), "failed");
    }
}
