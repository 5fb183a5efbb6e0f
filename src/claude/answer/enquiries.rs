//! Claude's steps for the weather and for kitchen help. A sum is read by the rules' own grammar, so nothing that Claude
//! writes reaches the calculator as text.

use crate::{
    home::EntityId,
    language,
    plan::{Call, Outlook, Query, Rejection, Stretch, Wants},
    reckon::{AboutDay, Conversion, Reckoning},
};

const MAX_CHARS: usize = 120;
const INCOMPLETE: Rejection = Rejection::Because("That step lacks a value, or has one that I can't read.");

pub(super) fn forecast(entity: EntityId, day: u8, call: &Call) -> Result<Query, Rejection> {
    let stretch = match (call.number("days"), call.number("hour"), call.text("part")) {
        (Some(days), ..) if days > 1.0 => Stretch::Days(days.min(7.0) as u8),
        (_, Some(hour), _) => Stretch::Hour(hour.min(23.0) as u8),
        (.., Some(part)) => serde_json::from_value(part.to_lowercase().into()).map_err(|_| INCOMPLETE)?,
        _ => Stretch::Day,
    };
    Ok(Query::Forecast(Outlook { entity, day, stretch, about: None, wants: Wants::Facts }))
}

pub(super) fn reckon(call: &Call) -> Result<Query, Rejection> {
    reckoning(call).map(Query::Reckon).ok_or(INCOMPLETE)
}

fn reckoning(call: &Call) -> Option<Reckoning> {
    let text = |key| call.text(key).filter(|text| text.len() <= MAX_CHARS && !text.contains(char::is_control));
    Some(match call.name() {
        "calculate" => Reckoning::Sum(language::sum(text("sum").filter(|sum| !sum.contains(['(', ')']))?)?),
        "convert" => {
            let (from, to) = (text("from")?.into(), text("to")?.into());
            Reckoning::Conversion(Conversion { amount: call.number("amount")?, from, to, of: None, american: None })
        }
        "days_until" => Reckoning::day(text("date")?.parse().ok()?, None, AboutDay::DaysUntil),
        "time_in" => {
            // The place is said back, so it is the zone's own, and never a word of Claude's.
            let zone = text("zone")?;
            Reckoning::TimeIn { zone: zone.into(), place: zone.rsplit('/').next()?.replace('_', " ") }
        }
        _ => Reckoning::Number { low: call.number("low")? as i64, high: call.number("high")? as i64 },
    })
}
