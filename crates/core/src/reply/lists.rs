//! What is on a list, and what was done to it. An item is said as the list spells it.

use super::phrase::{self, amount, summary};
use crate::{
    home::{EntityId, Home},
    plan::{Call, CallOutcome, Verdict, items},
};

/// A week's shopping is read whole.
pub(super) const MOST_ITEMS: usize = 25;

pub(super) fn contents(id: &EntityId, items: &[String], home: &Home) -> String {
    let list = phrase::name(id, home);
    match items.len() {
        0 => say!("todo.empty", list),
        count => {
            say!(
                "todo.contents",
                list,
                count = amount(count as f64, "items"),
                items = summary(items.into(), MOST_ITEMS)
            )
        }
    }
}

pub(super) fn has(id: &EntityId, wanted: &str, items: &[String], home: &Home) -> String {
    let list = phrase::name(id, home);
    let best = items.iter().filter_map(|item| Some((items::fit(wanted, item)?, item))).min_by_key(|(fit, _)| *fit);
    match best {
        Some((_, item)) => say!("todo.listed", item, list),
        None => say!("todo.not_listed", wanted, list),
    }
}

/// Items that met the same fate on one list become one outcome, and so one sentence.
pub(super) fn joined<'a>(outcomes: impl Iterator<Item = &'a CallOutcome>) -> Vec<CallOutcome> {
    let mut groups: Vec<(CallOutcome, Vec<String>)> = Vec::new();
    for outcome in outcomes {
        let item = outcome.call.text("item").map(str::to_owned);
        let is_alike = |(other, _): &&mut (CallOutcome, _)| {
            (&other.call.service, other.call.text("status"), &other.devices)
                == (&outcome.call.service, outcome.call.text("status"), &outcome.devices)
        };
        match groups.iter_mut().filter(|_| item.is_some()).find(is_alike) {
            Some((_, items)) => items.extend(item),
            None => groups.push((outcome.clone(), Vec::from_iter(item))),
        }
    }
    let join = |(outcome, items): (CallOutcome, Vec<String>)| match items.len() {
        0 | 1 => outcome,
        _ => CallOutcome { call: outcome.call.with("item", summary(items, MOST_ITEMS)), ..outcome },
    };
    groups.into_iter().map(join).collect()
}

pub(super) fn edited(call: &Call, verdict: &Verdict, list: &str) -> String {
    let (item, ticks) = (call.text("item").unwrap_or_default(), call.text("status") == Some("completed"));
    match (call.name(), *verdict == Verdict::Already) {
        (items::REMOVE_ALL, true) => say!("todo.already_empty", list),
        (items::REMOVE_COMPLETED, true) => say!("todo.none_checked_off", list),
        (items::REMOVE_ALL | items::REMOVE_COMPLETED, false) => {
            say!("todo.cleared", list, count = amount(call.removed_items().len() as f64, "items"))
        }
        (_, true) if ticks => say!("todo.already_checked_off", item, list),
        (_, true) => say!("todo.already", item, list),
        ("add_item", _) => say!("todo.added", item, list),
        ("remove_item", _) => say!("todo.removed", item, list),
        _ if ticks => say!("todo.checked_off", item, list),
        _ => say!("todo.put_back", item, list),
    }
}

pub(super) fn several(call: &Call, list: &str) -> String {
    say!("todo.several", list, item = call.text("item").unwrap_or_default())
}
