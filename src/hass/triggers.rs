//! What sets an automation off, read from its config. It does no I/O, and errs towards yes.

use std::collections::BTreeSet;

use serde_json::Value;

use super::steps::texts;
use crate::home::{Entity, EntityId, Home, Reaction};

/// What is known of one automation.
pub(super) enum Known {
    Triggers(Vec<Trigger>),
    /// Every entity that it names, in a trigger, a condition or a step alike. Anyone may ask for these.
    Names(Vec<EntityId>),
}

pub(super) struct Trigger {
    /// Everything in it that looks like an id, in a template too.
    ids: BTreeSet<String>,
    /// The only domain that it looks at, among what it finds in a place.
    domain: Option<String>,
    when_on: Option<bool>,
    sentences: Vec<String>,
}

impl Known {
    pub(super) fn of(config: &Value) -> Self {
        match config.get("use_blueprint") {
            Some(blueprint) => Self::Names(ids(&blueprint["input"]).into_iter().map(Into::into).collect()),
            None => Self::Triggers(triggers(config).into_iter().map(Trigger::of).collect()),
        }
    }

    /// `None` if its triggers cannot be read.
    pub(super) fn sentences(&self) -> Option<Vec<String>> {
        let Self::Triggers(triggers) = self else { return None };
        Some(triggers.iter().flat_map(|trigger| trigger.sentences.clone()).collect())
    }

    /// How a change to this entity sets the automation off. `groups` are those that hold the entity.
    pub(super) fn reactions(
        &self,
        own: &EntityId,
        entity: &Entity,
        groups: &[&EntityId],
        home: &Home,
    ) -> Vec<Reaction> {
        let reaction = |when_on| Reaction { automation: own.clone(), when_on };
        match self {
            Self::Triggers(triggers) => {
                let set_off = triggers.iter().filter(|trigger| trigger.watches(entity, groups, home));
                set_off.map(|trigger| reaction(trigger.when_on)).collect()
            }
            Self::Names(names) => {
                Vec::from_iter(pairs_with_an_opener(names, entity, groups, home).then(|| reaction(None)))
            }
        }
    }
}

impl Trigger {
    fn of(trigger: &Value) -> Self {
        let kind = trigger["trigger"].as_str().or(trigger["platform"].as_str()).unwrap_or_default();
        let (domain, event) = match kind.split_once('.') {
            Some((domain, event)) => (Some(domain), event),
            None if kind == "device" => (trigger["domain"].as_str(), trigger["type"].as_str().unwrap_or_default()),
            None if kind == "state" && trigger["attribute"].is_null() => {
                (None, trigger["to"].as_str().unwrap_or_default())
            }
            None => (None, ""),
        };
        let when_on = match event {
            "on" | "turned_on" => Some(true),
            "off" | "turned_off" => Some(false),
            _ => None,
        };
        let sentences = texts(&trigger["command"]).filter(|_| kind == "conversation").map(str::to_owned).collect();
        Self { ids: ids(trigger), domain: domain.map(str::to_owned), when_on, sentences }
    }

    fn watches(&self, entity: &Entity, groups: &[&EntityId], home: &Home) -> bool {
        let names = |id: &str| self.ids.contains(id);
        let is_in_its_place = || {
            let floor = entity.area.as_ref().and_then(|id| home.area(id)?.floor_id.clone());
            let labels = home.layout.entries.get(&entity.id).into_iter().flat_map(|entry| entry.labels.clone());
            let places = [entity.device.clone(), entity.area.clone().map(String::from), floor];
            places.into_iter().flatten().chain(labels).any(|id| names(&id))
        };
        names(entity.id.as_str())
            || groups.iter().any(|group| names(group.as_str()))
            || (self.domain.as_deref() == Some(entity.domain()) && is_in_its_place())
    }
}

/// Whether an automation names an opener and this device alone, so that the device may well be what sets it off.
/// One that names several, such as a routine for the night, is taken to be switching them.
fn pairs_with_an_opener(names: &[EntityId], entity: &Entity, groups: &[&EntityId], home: &Home) -> bool {
    let is_own = |id: &EntityId| *id == entity.id || groups.contains(&id);
    if !names.iter().any(is_own) {
        return false;
    }
    let others = || names.iter().filter(|id| !is_own(id)).filter_map(|id| home.entity(id));
    let is_switched =
        |other: &Entity| matches!(other.domain(), "light" | "switch" | "fan" | "climate" | "media_player");
    others().any(|other| home.opener(other).is_some())
        && !others().any(|other| is_switched(other) && home.opener(other).is_none())
}

fn triggers(automation: &Value) -> Vec<&Value> {
    match automation.get("triggers").or(automation.get("trigger").filter(|inner| !inner.is_string())) {
        Some(Value::Array(list)) => list.iter().flat_map(triggers).collect(),
        Some(one) => triggers(one),
        None if automation["enabled"] == false => Vec::new(),
        None => vec![automation],
    }
}

/// Each word, and each two that a dot joins, as in `states.light.porch.state`.
fn ids(value: &Value) -> BTreeSet<String> {
    match value {
        Value::Array(values) => values.iter().flat_map(ids).collect(),
        Value::Object(values) => values.values().flat_map(ids).collect(),
        Value::String(text) => {
            let (text, mut found) = (text.to_lowercase(), BTreeSet::new());
            for path in text.split(|c: char| !c.is_ascii_alphanumeric() && !"_.".contains(c)) {
                let words: Vec<_> = path.split('.').collect();
                found.extend(words.windows(2).map(|pair| pair.join(".")));
                found.extend((words.len() == 1).then(|| path.to_owned()));
            }
            found
        }
        _ => BTreeSet::new(),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::home::fixture;

    /// When a change to the red lamp, which is in the bedroom and in `light.all`, sets the automation off.
    fn when(known: Known) -> Vec<Option<bool>> {
        let mut home = fixture::home();
        home.layout.entries.get_mut(&"light.red_lamp".into()).unwrap().labels = vec!["cosy".into()];
        let lamp = home.entity(&"light.red_lamp".into()).unwrap();
        let reactions = known.reactions(&"automation.it".into(), lamp, &[&"light.all".into()], &home);
        reactions.into_iter().map(|reaction| reaction.when_on).collect()
    }

    #[test]
    fn sentences_are_read_in_each_of_their_forms() {
        let spoken = json!({"trigger": "conversation", "command": ["let me in", "open up"]});
        let old = json!({"platform": "conversation", "command": "hello"});
        let sentences = |config| Known::of(&config).sentences().unwrap();
        assert_eq!(sentences(json!({"triggers": [spoken, {"triggers": [old]}]})), ["let me in", "open up", "hello"]);
        assert_eq!(sentences(json!({"trigger": old})), ["hello"]);
    }

    #[test]
    fn a_device_is_watched_by_its_id_a_template_a_group_or_its_place() {
        let check = |trigger: Value, expected: &[Option<bool>]| {
            let config = json!({"triggers": [trigger], "conditions": [{"entity_id": "light.red_lamp"}]});
            assert_eq!(when(Known::of(&config)), expected, "{config}");
        };
        check(json!({"trigger": "state", "entity_id": ["light.red_lamp"], "to": "on"}), &[Some(true)]);
        check(json!({"platform": "state", "entity_id": "light.a, light.red_lamp"}), &[None]);
        check(json!({"trigger": "state", "entity_id": "light.all", "to": "off"}), &[Some(false)]);
        check(json!({"trigger": "template", "value_template": "{{ states.light.red_lamp.state }}"}), &[None]);
        check(json!({"trigger": "light.turned_on", "target": {"area_id": "bedroom"}}), &[Some(true)]);
        check(json!({"trigger": "light.turned_off", "target": {"label_id": ["cosy"]}}), &[Some(false)]);
        check(json!({"trigger": "fan.turned_on", "target": {"area_id": "bedroom"}}), &[]);
        check(json!({"trigger": "state", "entity_id": "light.red_lamp_2"}), &[]);
        check(json!({"trigger": "state", "entity_id": "light.red_lamp", "enabled": false}), &[]);
    }

    #[test]
    fn with_only_its_names_an_automation_counts_if_it_pairs_the_device_with_an_opener() {
        let counts = |names: &str| !when(Known::Names(names.split(' ').map(Into::into).collect())).is_empty();
        assert!(counts("light.all lock.front") && counts("light.red_lamp person.ada cover.garage"));
        assert!(!counts("light.red_lamp binary_sensor.bedroom_motion") && !counts("light.zoe lock.front"));
        assert!(!counts("light.red_lamp light.zoe lock.front"));
    }
}
