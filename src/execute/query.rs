//! Fetches what states do not hold: forecasts, list items, calendar events and media. It changes nothing.

use std::time::Duration;

use jiff::ZonedDateTime;
use serde_json::Value;

use crate::{
    hass::{Client, Fault},
    plan::{Answer, Call, Outlook, Query, StepOutcome, Stretch, items::Item},
};

const QUERY_WAIT: Duration = Duration::from_secs(4);

pub(super) async fn answer(hass: &Client, query: &Query) -> StepOutcome {
    let now = hass.home().now();
    let (answer, subject) = match query {
        Query::Forecast(outlook) => (forecast(hass, outlook, &now).await, "a forecast for then"),
        Query::Reckon(asked) => (Some(Answer::Drawn(asked.draws().into_iter().map(fastrand::i64).collect())), ""),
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

async fn forecast(hass: &Client, outlook: &Outlook, now: &ZonedDateTime) -> Option<Answer> {
    if outlook.stretch == Stretch::Now {
        return Some(Answer::Forecast(Vec::new()));
    }
    let types = outlook.types(hass.home().entity(&outlook.entity)?);
    for kind in types {
        let rows = rows(hass, Call::on(&outlook.entity, "get_forecasts").with("type", kind), "forecast").await.ok()?;
        let periods = outlook.periods(kind, &rows, now);
        if !periods.is_empty() {
            return Some(Answer::Forecast(periods));
        }
    }
    None
}
