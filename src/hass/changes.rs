//! Who has changed a device, and when. A state's own time cannot tell, since a restart or a lost radio renews it too.

use jiff::{SignedDuration, Timestamp};
use serde_json::Value;

use super::Client;
use crate::home::EntityId;

/// States that a device passes through, or falls into, with nobody's doing.
const PASSING: [&str; 11] = [
    "unavailable",
    "unknown",
    "opening",
    "closing",
    "locking",
    "unlocking",
    "jammed",
    "arming",
    "pending",
    "buffering",
    "returning",
];
const BASE_32: &str = "0123456789ABCDEFGHJKMNPQRSTVWXYZ";

impl Client {
    /// Whether its state comes of a command that a user, this bridge included, gave after `since`.
    pub(crate) async fn was_commanded(&self, id: &EntityId, since: Timestamp) -> bool {
        self.0.rest.get(&format!("/api/states/{id}")).await.is_ok_and(|state| is_caused(&state, &["user_id"], since))
    }

    /// Also by an automation, or on the device itself, which only Home Assistant's history shows. In doubt, no.
    pub(crate) async fn was_changed(&self, id: &EntityId, since: Timestamp) -> bool {
        let until = since + SignedDuration::from_hours(366 * 24);
        let query = format!("filter_entity_id={id}&end_time={until}&minimal_response&no_attributes");
        let (history, state) = (format!("/api/history/period/{since}?{query}"), format!("/api/states/{id}"));
        let (history, state) = tokio::join!(self.0.rest.get(&history), self.0.rest.get(&state));
        state.is_ok_and(|state| {
            let is_passing = PASSING.iter().any(|passing| state["state"] == *passing);
            (!is_passing && is_caused(&state, &["user_id", "parent_id"], since))
                || history.is_ok_and(|history| has_changed(history[0].as_array().into_iter().flatten().chain([&state])))
        })
    }
}

fn is_caused(state: &Value, by: &[&str], since: Timestamp) -> bool {
    let context = &state["context"];
    // A context's id is a ULID, whose first ten digits are the millisecond in which the command was given.
    let digits = context["id"].as_str().and_then(|id| id.get(..10)).unwrap_or_default();
    let given = digits.chars().try_fold(0, |ms, digit| Some(ms * 32 + BASE_32.find(digit)? as i64));
    by.iter().any(|cause| context[cause].is_string()) && given.is_some_and(|ms| ms > since.as_millisecond())
}

fn has_changed<'a>(states: impl Iterator<Item = &'a Value>) -> bool {
    let mut values = states.filter_map(|state| state["state"].as_str()).filter(|value| !PASSING.contains(value));
    values.next().is_some_and(|first| values.any(|value| value != first))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_restart_or_a_jam_is_no_change_and_off_and_on_again_is_one() {
        let changed = |values: &str| has_changed(Vec::from_iter(values.split(' ').map(|v| json!({"state": v}))).iter());
        assert!(
            !["on unavailable unknown on", "unlocked locking jammed unlocked", "opening open"].into_iter().any(changed)
        );
        assert!(["on off on", "unavailable on unavailable off on"].into_iter().all(changed));
    }

    #[test]
    fn a_command_counts_from_when_it_was_given() {
        let at = |ms| Timestamp::from_millisecond(ms).unwrap();
        let state = |user| json!({"context": {"id": "01ARYZ6S41TSV4RRFFQ69G5FAV", "user_id": user}});
        assert!(is_caused(&state(Some("a")), &["user_id"], at(1_469_918_176_384)));
        assert!(!is_caused(&state(Some("a")), &["user_id"], at(1_469_918_176_385)));
        assert!(!is_caused(&state(None), &["user_id"], at(0)));
    }
}
