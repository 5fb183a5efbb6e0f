//! Which calls open the house. The test is by effect, through groups, scenes, scripts and wrapped relays.
//! What cannot be seen to be harmless is never assumed to be.

use std::collections::HashSet;

use serde::Deserialize;

use super::{Call, values};
use crate::home::{Entity, EntityId, EntityPattern, Home, Touch};

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Policy {
    /// Entities that need a yes for anything but locking, closing or arming.
    confirm: Vec<EntityPattern>,
    /// Entities that never need one.
    exempt: Vec<EntityPattern>,
}

const WAYS_IN: &[&str] =
    &["door", "gate", "garage", "opener", "lock", "unlock", "deadbolt", "latch", "buzzer", "garagedoor", "doorlock"];
const SHADES: &[&str] =
    &["blind", "curtain", "shade", "shutter", "drape", "awning", "sheer", "screen", "damper", "vent"];
/// Words that say nothing about what a switch drives, so that the word before them decides.
const NEUTRAL: &[&str] = &[
    "switch",
    "button",
    "relay",
    "control",
    "controller",
    "remote",
    "trigger",
    "toggle",
    "open",
    "release",
    "strike",
    "motor",
    "pulse",
    "left",
    "right",
    "main",
    "front",
    "back",
    "side",
    "rear",
    "up",
    "down",
];

impl Policy {
    /// `Some` if the call on this entity opens the house, with what it opens where that can be seen.
    pub(super) fn opens(&self, call: &Call, entity: &EntityId, home: &Home) -> Option<Option<EntityId>> {
        let closes = call.domain() == "cover" && call.number("position") == Some(0.0);
        let service = if closes { "cover.close_cover" } else { &call.service };
        self.walk(Some(service), entity, home, &mut HashSet::new()).or_else(|| self.opens_by_value(call, entity, home))
    }

    /// A script may do anything to an entity that it is handed, and one that cannot be read may make a target of any text.
    fn opens_by_value(&self, call: &Call, script: &EntityId, home: &Home) -> Option<Option<EntityId>> {
        if self.exempt.iter().any(|pattern| pattern.matches(script)) {
            return None;
        }
        let readable = home.layout.scripts.get(script).is_some_and(|script| script.readable);
        let opens = |entity: &Entity| self.walk(None, &entity.id, home, &mut HashSet::new());
        values::handed(call).find_map(|text| match home.entity(&text.into()) {
            Some(entity) => opens(entity),
            None => (!readable && home.entities().iter().any(|entity| opens(entity).is_some())).then_some(None),
        })
    }

    fn walk(
        &self,
        service: Option<&str>,
        id: &EntityId,
        home: &Home,
        seen: &mut HashSet<(Option<String>, EntityId)>,
    ) -> Option<Option<EntityId>> {
        let listed = |patterns: &[EntityPattern]| patterns.iter().any(|pattern| pattern.matches(id));
        if !seen.insert((service.map(str::to_owned), id.clone())) || listed(&self.exempt) || secures(service, id) {
            return None;
        }
        let Some(entity) = home.entity(id) else {
            return matches!(id.domain(), "lock" | "cover" | "alarm_control_panel" | "script").then_some(None);
        };
        if listed(&self.confirm) {
            return Some(Some(id.clone()));
        }
        if matches!(id.domain(), "scene" | "script") {
            return self.walk_contents(entity, home, seen);
        }
        if entity.is_group() {
            let through = entity.members().iter().find_map(|member| self.walk(service, member, home, seen));
            // A cover group has no class of its own, so its members alone decide.
            return through.or_else(|| (entity.class().is_some() && is_way_in(entity)).then(|| Some(id.clone())));
        }
        // A relay may be wired either way round, so any call on it counts.
        if let Some(wrapper) = home.layout.entries.get(id).and_then(|entry| entry.wrapped_as.as_ref()) {
            return self.walk(None, wrapper, home, seen).or_else(|| is_way_in(entity).then(|| Some(id.clone())));
        }
        is_way_in(entity).then(|| Some(id.clone()))
    }

    fn walk_contents(
        &self,
        entity: &Entity,
        home: &Home,
        seen: &mut HashSet<(Option<String>, EntityId)>,
    ) -> Option<Option<EntityId>> {
        let read = home.layout.contents.get(&entity.id);
        let mut touches = read.cloned().unwrap_or_default();
        let unread = entity.members().into_iter().filter(|id| !touches.iter().any(|t| t.entity.as_ref() == Some(id)));
        touches.extend(unread.map(|id| Touch { service: None, entity: Some(id) }).collect::<Vec<_>>());
        if read.is_none() && entity.domain() == "script" {
            touches.push(Touch { service: None, entity: None });
        }
        touches.iter().find_map(|touch| match (&touch.entity, touch.service.as_deref()) {
            (Some(id), service) => self.walk(service, id, home, seen),
            // The target is hidden, so the question is whether any entity of the home would do.
            (None, service) => {
                let domain = service.and_then(|name| name.split_once('.')).map(|(domain, _)| domain);
                let pool = domain.filter(|d| !matches!(*d, "homeassistant" | "scene" | "script"));
                let pool = pool.map_or(home.entities(), |domain| home.in_domain(domain));
                let mut devices = pool.iter().filter(|other| !matches!(other.domain(), "scene" | "script"));
                devices.any(|other| self.walk(service, &other.id, home, seen).is_some()).then_some(None)
            }
        })
    }
}

fn secures(service: Option<&str>, id: &EntityId) -> bool {
    let Some((domain, name)) = service.and_then(|service| service.split_once('.')) else { return false };
    matches!(name, "lock" | "close_cover" | "stop_cover" | "set_cover_tilt_position" | "update_entity")
        || name.starts_with("alarm_arm")
        || (name == "turn_off" && matches!(id.domain(), "script" | "cover"))
        || (domain != id.domain() && domain != "homeassistant" && id.domain() != "group")
}

fn is_way_in(entity: &Entity) -> bool {
    let says = |words: &[&str]| words.iter().any(|word| entity.has_word(word));
    match (entity.domain(), entity.class()) {
        ("lock" | "alarm_control_panel", _) | ("cover", Some("garage" | "gate" | "door")) => true,
        ("cover", None) => !says(SHADES),
        ("switch" | "button" | "input_button" | "input_boolean", _) => {
            entity.spoken.iter().any(|name| names_an_opener(name))
        }
        _ => false,
    }
}

/// The last word that means something says what a switch drives: "Garage Door Relay", but not "Garage Light".
fn names_an_opener(name: &[String]) -> bool {
    let filler = |word: &&String| NEUTRAL.contains(&word.as_str()) || word.len() == 1 || word.parse::<u32>().is_ok();
    let head = name.iter().rfind(|word| !filler(word));
    let child_lock = name.iter().any(|word| word == "child");
    name.first().is_some_and(|word| word == "unlock" || word == "disarm")
        || (!child_lock && head.is_some_and(|word| WAYS_IN.contains(&word.as_str())))
}
