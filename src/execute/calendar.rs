//! Reads a calendar's events, and adds one. A calendar's state shows only its next event, so a new one is read back.

use std::time::Duration;

use futures_util::future::join_all;
use jiff::{Timestamp, civil::DateTime};
use serde_json::Value;

use super::{lists::read_back, query::rows};
use crate::{
    hass::Client,
    home::EntityId,
    plan::{CalendarQuery, Call, Event, Failure, Verdict},
};

const ADD_WAIT: Duration = Duration::from_secs(6);

pub(super) async fn answer(hass: &Client, query: &CalendarQuery) -> Option<Vec<Event>> {
    let now = hass.home().now().datetime();
    let each = join_all(query.entities.iter().map(|calendar| events(hass, calendar, query.window(now)))).await;
    // With a calendar missing, "you're free" could be untrue.
    let all = each.into_iter().collect::<Option<Vec<_>>>()?.concat();
    Some(query.select(all, &hass.home(), now))
}

pub(super) async fn add(hass: &Client, call: &Call) -> Verdict {
    let Some(event) = Event::of(call) else { return Verdict::Failed(Failure::Error) };
    let is_there = async |calendar: &EntityId| {
        Some(events(hass, calendar, (event.start, event.end)).await?.iter().any(|own| own.is_same_as(&event)))
    };
    let mut verdict = Verdict::Already;
    for calendar in &call.entities {
        match is_there(calendar).await {
            None => return Verdict::Failed(Failure::Error),
            Some(true) => continue,
            Some(false) => {}
        }
        let sent = hass.call(&Call { entities: vec![calendar.clone()], ..call.clone() }, false, ADD_WAIT).await;
        verdict = read_back(sent, is_there(calendar).await == Some(true));
        if !verdict.is_success() {
            break;
        }
    }
    verdict
}

async fn events(hass: &Client, calendar: &EntityId, (from, until): (DateTime, DateTime)) -> Option<Vec<Event>> {
    let zone = hass.home().now().time_zone().clone();
    let instant = |time: DateTime| Some(time.to_zoned_datetime(zone.clone()).ok()?.timestamp().to_string());
    let call =
        Call::on(calendar, "get_events").with("start_date_time", instant(from)?).with("end_date_time", instant(until)?);
    let local = |time: &Value| match time.as_str()?.parse::<Timestamp>() {
        Ok(instant) => Some(instant.to_zoned_datetime(zone.clone()).datetime()),
        Err(_) => time.as_str()?.parse().ok(),
    };
    let event = |row: &Value| {
        Some(Event {
            calendar: calendar.clone(),
            title: row["summary"].as_str()?.into(),
            start: local(&row["start"])?,
            end: local(&row["end"])?,
            is_all_day: !row["start"].as_str()?.contains('T'),
            // The rest of an address is not worth hearing.
            location: row["location"].as_str().and_then(spoken_place),
        })
    };
    Some(rows(hass, call, "events").await.ok()?.iter().filter_map(event).collect())
}

fn spoken_place(location: &str) -> Option<String> {
    let first = location.split([',', '\n']).next()?.trim();
    (!first.is_empty() && !first.contains("://")).then(|| first.into())
}
