//! Which calls open the house. The test is by effect, through groups, scenes, scripts and wrapped relays.
//! What cannot be seen to be harmless is never assumed to be.

use std::{collections::HashSet, sync::Arc};

use serde::Deserialize;

use super::{Access, Call, abroad, access::Bounds, values};
use crate::home::{AreaId, Entity, EntityId, EntityPattern, Home, Touch};

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Policy {
    /// Entities that need a yes for anything but locking, closing or arming.
    confirm: Vec<EntityPattern>,
    /// Entities that never need one.
    exempt: Vec<EntityPattern>,
    /// Of the room that asks, and where that is.
    #[serde(skip)]
    room: (Arc<Access>, Option<AreaId>),
}

const WAYS_IN: &[&str] =
    &["door", "gate", "opener", "lock", "unlock", "disarm", "deadbolt", "latch", "buzzer", "garagedoor", "doorlock"];
/// Things that are named after the door by which they stand.
#[rustfmt::skip]
const BESIDE_DOORS: &[&str] = &[
    "light", "lighting", "lamp", "lantern", "led", "spot", "floodlight", "camera", "cam", "bell", "doorbell", "chime", "fan", "heater",
    "sensor", "motion", "detection", "recording", "notification", "alert", "sound", "speaker", "identify", "restart", "reboot",
];
const SHADES: &[&str] =
    &["blind", "curtain", "shade", "shutter", "drape", "awning", "sheer", "screen", "damper", "vent"];
/// Words that say nothing about what a switch drives, so that the word before them decides.
const NEUTRAL: &[&str] = &[
    "channel",
    "close",
    "impulse",
    "north",
    "south",
    "east",
    "west",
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
    pub(crate) fn in_room(&self, access: Arc<Access>, area: Option<AreaId>) -> Self {
        Self {
            confirm: [&self.confirm[..], &access.confirm].concat(),
            exempt: self.exempt.clone(),
            room: (access, area),
        }
    }

    pub(super) fn bounds<'a>(&'a self, home: &'a Home) -> Bounds<'a> {
        Bounds { access: &self.room.0, area: self.room.1.as_ref(), home }
    }

    /// `Some` if the call on this entity opens the house, with what it opens where that can be seen.
    pub(crate) fn opens(&self, call: &Call, entity: &EntityId, home: &Home) -> Option<Option<EntityId>> {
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
        let is_exempt = listed(&self.exempt) && !listed(&self.room.0.confirm);
        if !seen.insert((service.map(str::to_owned), id.clone())) || is_exempt || secures(service, id) {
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
                // A hidden scene or script may do anything at all.
                let service =
                    service.filter(|name| !matches!(domain, Some("scene" | "script")) || name.ends_with("turn_off"));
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
        // "Patio Door Blinds" are blinds, but "Screen Door" and "Garage Shutter" are ways in.
        ("cover", None) => {
            !(says(SHADES) || entity.spoken.iter().any(|name| abroad::names_a_shade(name)))
                || entity.spoken.iter().any(|name| names_an_opener(name))
                || (says(&["garage", "gate"]) && says(&["shutter"]))
        }
        ("switch" | "button" | "input_button" | "input_boolean", _) => {
            entity.spoken.iter().any(|name| names_an_opener(name))
        }
        _ => false,
    }
}

/// "Garage Door North" and "Open Garage" name openers. "Garage Light" and "Front Door Camera" do not.
fn names_an_opener(name: &[String]) -> bool {
    let has = |words: &[&str]| name.iter().any(|word| words.contains(&word.as_str()));
    // Much else is kept in a garage, so that word counts only if nothing after it says what.
    let is_filler = |word: &&String| NEUTRAL.contains(&word.as_str()) || word.len() == 1 || word.parse::<u32>().is_ok();
    let is_garage = has(&["garage"])
        && (has(&["open"]) || name.iter().rfind(|word| !is_filler(word)).is_some_and(|word| word == "garage"));
    let last = |words: &[&str]| name.iter().rposition(|word| words.contains(&word.as_str()));
    let is_other = last(BESIDE_DOORS).max(last(SHADES)) > last(WAYS_IN) || has(&["child"]);
    ((has(WAYS_IN) || is_garage) && !is_other) || abroad::names_an_opener(name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_room_may_ask_for_what_is_exempt_elsewhere() {
        let policy: Policy = toml::from_str("exempt = ['lock.front']").unwrap();
        let porch = policy.in_room(Arc::new(toml::from_str::<Access>("confirm = ['lock.*']").unwrap()), None);
        let (id, home) = (EntityId::from("lock.front"), crate::home::fixture::home());
        let asks = |policy: &Policy| policy.opens(&Call::on(&id, "unlock"), &id, &home).is_some();
        assert!(!asks(&policy) && asks(&porch));
    }

    #[test]
    fn an_opener_is_known_by_its_name() {
        let is_opener = |name: &&str| names_an_opener(&crate::home::words::stems(name));
        let openers = [
            "Garage",
            "Garage Door Opener Channel 1",
            "Gate Pedestrian",
            "Open Garage Now",
            "Screen Door",
            "Unlock Car",
        ];
        let others = [
            "Garage Light",
            "Garage Freezer",
            "Front Door Camera",
            "Patio Door Blinds",
            "Dryer Child Lock",
            "Outdoor Plug",
        ];
        assert_eq!(openers.into_iter().chain(others).filter(is_opener).collect::<Vec<_>>(), openers);
    }
}
