//! Edits a to-do list. Its state is only a count, so its items are read before and after.
//! An item is never added twice, and words that fit several items change none of them.

use std::time::Duration;

use serde::Deserialize;
use serde_json::json;

use super::query::rows;
use crate::{
    hass::{Client, Fault},
    home::EntityId,
    plan::{
        Call, Failure, Verdict,
        items::{self, Fit, Item},
    },
};

const EDIT_WAIT: Duration = Duration::from_secs(4);
const UPDATE_ITEM: u64 = 4;

pub(super) async fn items(hass: &Client, list: &EntityId) -> Option<Vec<Item>> {
    let call = Call::on(list, "get_items").with("status", ["needs_action", "completed"]);
    Some(rows(hass, call, "items").await.ok()?.into_iter().filter_map(|row| Item::deserialize(row).ok()).collect())
}

/// With the call as it turned out: on the lists that have the item, and with the item as they spell it.
pub(super) async fn edit(hass: &Client, call: &Call) -> (Call, Verdict) {
    let mut lists = Vec::new();
    for list in &call.entities {
        let Some(items) = items(hass, list).await else { return (call.clone(), Verdict::Failed(Failure::Error)) };
        lists.push((list, items));
    }
    let best = |items: &[Item]| candidates(call, items).first().map(|(rank, _)| *rank);
    if let Some(rank) = lists.iter().filter_map(|(_, items)| best(items)).min().filter(|_| call.name() != "add_item") {
        lists.retain(|(_, items)| best(items) == Some(rank));
    }
    let entities: Vec<_> = lists.iter().map(|(list, _)| (*list).clone()).collect();
    let mut ended = (call.clone(), Verdict::Already);
    for (list, items) in lists {
        let call = Call { entities: vec![list.clone()], ..call.clone() };
        let next =
            if call.empties_a_list() { empty(hass, call, items).await } else { change(hass, call, &items).await };
        if ended.1.is_success() && (next.1 != Verdict::Already || ended.1 == Verdict::Already) {
            ended = next;
        }
    }
    (Call { entities, ..ended.0 }, ended.1)
}

/// The items that the call may mean, the likeliest first. A part of one counts last, after a ticked one.
fn candidates<'a>(call: &Call, items: &'a [Item]) -> Vec<((Fit, bool), &'a Item)> {
    let worst = if call.name() == "add_item" { Fit::WithoutAmount } else { Fit::Part };
    let wants_completed = call.text("status") == Some("needs_action");
    let rank = |item: &'a Item| {
        let fit = items::fit(call.text("item")?, &item.summary).filter(|fit| *fit <= worst)?;
        // Last week's "2 pints of milk" is not what "milk" means now.
        let is_stale = item.is_completed() != wants_completed;
        (fit == Fit::Same || !is_stale).then_some(((fit, is_stale), item))
    };
    let mut found: Vec<_> = items.iter().filter_map(rank).collect();
    found.sort_by_key(|((fit, is_stale), _)| (*fit == Fit::Part, *is_stale, *fit));
    found
}

async fn change(hass: &Client, call: Call, before: &[Item]) -> (Call, Verdict) {
    let (list, adds) = (call.entities[0].clone(), call.name() == "add_item");
    let can_update = hass.home().entity(&list).is_some_and(|list| list.supports(UPDATE_ITEM));
    let (done, item) = match candidates(&call, before)[..] {
        [] if adds => (call, None),
        [] => return (call, Verdict::Failed(Failure::NotFound)),
        [(rank, _), (next, _), ..] if !adds && rank == next && rank.0 != Fit::Same => {
            return (call, Verdict::Failed(Failure::Several));
        }
        [(_, item), ..] => {
            let spelt = call.clone().with("item", item.summary.as_str());
            match (adds, item.is_completed()) {
                (true, false) => return (spelt, Verdict::Already),
                (true, true) if !can_update => (call, None),
                (true, true) => {
                    (Call { service: "todo.update_item".into(), ..spelt }.with("status", "needs_action"), Some(item))
                }
                _ if call.text("status") == Some(&item.status) => return (spelt, Verdict::Already),
                _ => (spelt, Some(item)),
            }
        }
    };
    let sent = item.map_or(done.clone(), |item| done.clone().with("item", id(item)));
    let count = |items: &[Item]| {
        let is_it = |own: &&Item| done.text("item").and_then(|said| items::fit(said, &own.summary)) == Some(Fit::Same);
        items.iter().filter(is_it).filter(|own| done.text("status").is_none_or(|status| own.status == status)).count()
    };
    let has_worked = |after: &[Item]| match done.name() {
        "remove_item" => count(after) < count(before),
        _ => count(after) > count(before),
    };
    let verdict = send(hass, &sent, has_worked).await;
    (done, verdict)
}

/// The call that is returned holds what was taken off, for undo.
async fn empty(hass: &Client, call: Call, mut items: Vec<Item>) -> (Call, Verdict) {
    items.retain(|item| call.name() == items::REMOVE_ALL || item.is_completed());
    if items.is_empty() {
        return (call, Verdict::Already);
    }
    let remove = Call::on(&call.entities[0], "remove_item").with("item", Vec::from_iter(items.iter().map(id)));
    let verdict = send(hass, &remove, |after| after.iter().all(|item| !items.contains(item))).await;
    (call.with("items", json!(items)), verdict)
}

fn id(item: &Item) -> &str {
    item.uid.as_deref().unwrap_or(&item.summary)
}

async fn send(hass: &Client, call: &Call, has_worked: impl Fn(&[Item]) -> bool) -> Verdict {
    let sent = hass.call(call, false, EDIT_WAIT).await;
    read_back(sent, items(hass, &call.entities[0]).await.is_some_and(|after| has_worked(&after)))
}

/// The verdict on a call whose effect has been looked for.
pub(super) fn read_back<T>(sent: Result<T, Fault>, is_seen: bool) -> Verdict {
    match sent {
        _ if is_seen => Verdict::Verified,
        Ok(_) | Err(Fault::NoAnswer) => Verdict::Unconfirmed,
        Err(Fault::NotSent(_)) => Verdict::Failed(Failure::Offline),
        Err(_) => Verdict::Failed(Failure::Error),
    }
}
