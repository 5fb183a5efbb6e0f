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
/// What a switch, a dial or a remote control changes.
const BY_HAND: [&str; 4] =
    ["/state", "/attributes/temperature", "/attributes/current_position", "/attributes/percentage"];
const BASE_32: &str = "0123456789ABCDEFGHJKMNPQRSTVWXYZ";

impl Client {
    /// Whether its state comes of a command that a user, this bridge included, gave after `since`.
    pub(crate) async fn was_commanded(&self, id: &EntityId, since: Timestamp) -> bool {
        self.0.rest.get(&format!("/api/states/{id}")).await.is_ok_and(|state| is_caused(&state, &["user_id"], since))
    }

    /// Also by an automation, or on the device itself, which only Home Assistant's history shows.
    /// `None` if its state has been renewed since, and there is no history to tell a hand from a restart.
    pub(crate) async fn was_changed(&self, id: &EntityId, since: Timestamp) -> Option<bool> {
        let until = since + SignedDuration::from_hours(366 * 24);
        let query = format!("filter_entity_id={id}&end_time={until}&significant_changes_only=0");
        let (history, state) = (format!("/api/history/period/{since}?{query}"), format!("/api/states/{id}"));
        let (history, state) = tokio::join!(self.0.rest.get(&history), self.0.rest.get(&state));
        judge(&history.unwrap_or_default()[0], &state.ok()?, since)
    }
}

fn judge(history: &Value, state: &Value, since: Timestamp) -> Option<bool> {
    if !is_passing(state) && is_caused(state, &["user_id", "parent_id"], since) {
        return Some(true);
    }
    if let Some(history) = history.as_array().filter(|history| !history.is_empty()) {
        return Some(has_changed(history.iter().chain([state])));
    }
    let renewed = state["last_changed"].as_str()?.parse::<Timestamp>().ok()?;
    (renewed <= since).then_some(false)
}

fn is_passing(state: &Value) -> bool {
    PASSING.iter().any(|passing| state["state"] == *passing)
}

fn is_caused(state: &Value, by: &[&str], since: Timestamp) -> bool {
    let context = &state["context"];
    // A context's id is a ULID, whose first ten digits are the millisecond in which the command was given.
    let digits = context["id"].as_str().and_then(|id| id.get(..10)).unwrap_or_default();
    let given = digits.chars().try_fold(0, |ms, digit| Some(ms * 32 + BASE_32.find(digit)? as i64));
    by.iter().any(|cause| context[cause].is_string()) && given.is_some_and(|ms| ms > since.as_millisecond())
}

fn has_changed<'a>(states: impl Iterator<Item = &'a Value>) -> bool {
    let settled: Vec<_> = states.filter(|state| state["state"].is_string() && !is_passing(state)).collect();
    let varies = |path: &str| {
        let mut values = settled.iter().filter_map(|state| state.pointer(path)).filter(|value| !value.is_null());
        values.next().is_some_and(|first| values.any(|value| value != first))
    };
    BY_HAND.into_iter().any(varies)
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
    fn a_turned_dial_is_a_change_and_with_no_history_a_renewed_state_is_in_doubt() {
        let heat = |degrees| json!({"state": "heat", "attributes": {"temperature": degrees}, "last_changed": "2026-01-01T12:00:00Z"});
        let at = |hour: &str| format!("2026-01-01T{hour}:00:00Z").parse().unwrap();
        assert_eq!(judge(&json!([heat(24)]), &heat(22), at("13")), Some(true));
        assert_eq!(judge(&json!([heat(24)]), &heat(24), at("11")), Some(false));
        assert_eq!(judge(&Value::Null, &heat(24), at("13")), Some(false));
        assert_eq!(judge(&Value::Null, &heat(24), at("11")), None);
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
