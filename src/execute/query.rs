//! Fetches what states do not hold: forecasts, list items, calendar events and media. It changes nothing.

use std::time::Duration;

use jiff::{Timestamp, ToSpan, ZonedDateTime};
use serde_json::Value;

use crate::{
    hass::{Client, Fault},
    home::EntityId,
    plan::{Answer, Call, Query, StepOutcome, items::Item},
};

const QUERY_WAIT: Duration = Duration::from_secs(4);

pub(super) async fn answer(hass: &Client, query: &Query) -> StepOutcome {
    let now = hass.home().now();
    let (answer, subject) = match query {
        Query::Forecast { entity, day, .. } => (forecast(hass, entity, &now, *day).await, "the forecast"),
        Query::List(list) | Query::ListHas(list, _) => {
            let open = |items: Vec<Item>| items.into_iter().filter(|i| !i.is_completed()).map(|i| i.summary).collect();
            (super::lists::items(hass, list).await.map(open).map(Answer::Items), "that list")
        }
        Query::Calendar(query) => (super::calendar::answer(hass, query).await.map(Answer::Events), "the calendar"),
        _ => (Some(Answer::FromHome), ""),
    };
    answer.map_or_else(
        || StepOutcome::Broke(format!("I couldn't get {subject}.")),
        |a| StepOutcome::Answered(query.clone(), a),
    )
}

/// The rows under `key` in each entity's response.
pub(super) async fn rows(hass: &Client, call: Call, key: &str) -> Result<Vec<Value>, Fault> {
    let response = hass.call(&call, true, QUERY_WAIT).await?;
    Ok(call.entities.iter().filter_map(|id| response[id.as_str()][key].as_array()).flatten().cloned().collect())
}

async fn forecast(hass: &Client, entity: &EntityId, now: &ZonedDateTime, day: u8) -> Option<Answer> {
    let kinds = [(1, "daily"), (4, "twice_daily"), (2, "hourly")];
    let (_, kind) = kinds.into_iter().find(|(bit, _)| hass.home().entity(entity).is_some_and(|e| e.supports(*bit)))?;
    let date = now.date().checked_add(i64::from(day).days()).ok()?;
    let mut rows = rows(hass, Call::on(entity, "get_forecasts").with("type", kind), "forecast").await.ok()?;
    rows.retain(|row| {
        let text = row["datetime"].as_str().unwrap_or_default();
        // Some services mark a day by midnight UTC, which is the evening before in the Americas.
        let whole_day = kind == "daily" && text.contains("T00:00:00");
        let local = text
            .parse::<Timestamp>()
            .ok()
            .filter(|_| !whole_day)
            .map(|at| at.to_zoned_datetime(now.time_zone().clone()).date());
        local.or_else(|| text.get(..10)?.parse().ok()) == Some(date)
    });
    let numbers = |key: &'static str| rows.iter().filter_map(move |row| row[key].as_f64());
    let low = numbers("templow").chain(numbers("temperature").filter(|_| rows.len() > 1)).reduce(f64::min);
    Some(Answer::Forecast {
        condition: rows.get(rows.len().saturating_sub(1) / 2)?["condition"].as_str()?.into(),
        high: numbers("temperature").reduce(f64::max),
        low,
        rain_chance: numbers("precipitation_probability").reduce(f64::max),
    })
}
