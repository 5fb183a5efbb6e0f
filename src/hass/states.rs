//! Home Assistant's two shapes of a state: whole, and the compressed changes of `subscribe_entities`.

use jiff::Timestamp;
use serde::Deserialize;
use serde_json::{Map, Value};

use super::Fault;
use crate::home::{EntityId, Home, State};

/// Attributes that the name index or the set of watched entities depends on.
const SHAPE: [&str; 4] = ["friendly_name", "device_class", "entity_id", "group_entities"];

#[derive(Deserialize)]
struct Whole {
    entity_id: EntityId,
    state: String,
    attributes: Map<String, Value>,
    last_changed: String,
    #[serde(default)]
    last_updated: String,
}

pub(super) fn whole(list: Value) -> Result<Vec<(EntityId, State)>, Fault> {
    let list: Vec<Whole> =
        serde_json::from_value(list).map_err(|_| Fault::Rejected("its states are unreadable".into()))?;
    let convert = |Whole { entity_id, state, attributes, last_changed, last_updated }| {
        let changed = last_changed.parse().unwrap_or_default();
        (entity_id, State { value: state, attributes, changed, updated: last_updated.parse().unwrap_or(changed) })
    };
    Ok(list.into_iter().map(convert).collect())
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Changes {
    #[serde(rename = "a")]
    added: std::collections::HashMap<EntityId, Fields>,
    #[serde(rename = "c")]
    changed: std::collections::HashMap<EntityId, Change>,
    #[serde(rename = "r")]
    removed: Vec<EntityId>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Change {
    #[serde(rename = "+")]
    set: Fields,
    #[serde(rename = "-")]
    unset: Unset,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Fields {
    s: Option<String>,
    a: Map<String, Value>,
    lc: Option<f64>,
    /// Left out where it is the same as `lc`.
    lu: Option<f64>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Unset {
    a: Vec<String>,
}

/// Returns whether the home's shape changed, so that it must be synced afresh.
pub(super) fn apply(event: Value, home: &mut Home) -> bool {
    let Ok(changes) = serde_json::from_value::<Changes>(event) else { return false };
    let mut reshaped = !changes.removed.is_empty();
    for id in changes.removed {
        update(home, &id, |state| state.value = "unavailable".into());
    }
    for (id, fields) in changes.added {
        reshaped |= update(home, &id, |state| {
            state.attributes.clear();
            fields.write(state);
        });
    }
    for (id, Change { set, unset }) in changes.changed {
        reshaped |= update(home, &id, |state| {
            state.attributes.retain(|key, _| !unset.a.contains(key));
            set.write(state);
        });
    }
    reshaped
}

/// Returns whether the home's shape changed.
pub(super) fn update(home: &mut Home, id: &EntityId, change: impl FnOnce(&mut State)) -> bool {
    let lowered = home.lowered.get(id).copied();
    let Some(state) = home.state_mut(id) else { return true };
    let shape = |state: &State| SHAPE.map(|key| state.attributes.get(key).cloned());
    let before = shape(state);
    change(state);
    lowered.into_iter().for_each(|lowered| lowered.hide_in(state));
    before != shape(state)
}

impl Fields {
    fn write(self, state: &mut State) {
        state.attributes.extend(self.a);
        if let Some(value) = self.s {
            state.value = value;
        }
        let time = |seconds: Option<f64>| Timestamp::from_millisecond((seconds? * 1e3) as i64).ok();
        state.changed = time(self.lc).unwrap_or(state.changed);
        state.updated = time(self.lu.or(self.lc)).unwrap_or(state.updated);
    }
}
