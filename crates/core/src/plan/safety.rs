//! Which steps open the house. The test is by effect, through groups, scenes, scripts, automations and wrapped relays.
//! What cannot be seen counts as opening, in a home that has anything to open.

use std::{cell::OnceCell, collections::HashSet, sync::Arc};

use serde::Deserialize;

use super::{Access, Call, HandOver, access::Bounds, values};
use crate::home::{AreaId, Entity, EntityId, EntityPattern, Home, Opener, Touch};

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Policy {
    /// Entities that need a yes for anything but locking, closing or arming.
    confirm: Vec<EntityPattern>,
    /// Entities that never need one.
    exempt: Vec<EntityPattern>,
    /// Of the room that asks, and where that is.
    #[serde(skip)]
    room: (Arc<Access>, Option<AreaId>),
}

/// Why a step needs a yes.
#[derive(Debug, Clone, PartialEq)]
pub enum Risk {
    Opens(EntityId),
    Disarms(EntityId),
    /// It changes an entity for which the settings want a yes.
    Listed(EntityId),
    Unseen,
    /// It opens nothing, and takes every item off a list.
    Empties,
}

impl Policy {
    pub fn in_room(&self, access: Arc<Access>, area: Option<AreaId>) -> Self {
        Self {
            confirm: [&self.confirm[..], &access.confirm].concat(),
            exempt: self.exempt.clone(),
            room: (access, area),
        }
    }

    pub(super) fn bounds<'a>(&'a self, home: &'a Home) -> Bounds<'a> {
        Bounds { access: &self.room.0, area: self.room.1.as_ref(), home }
    }

    /// `Some` if the call on this entity needs a yes.
    pub fn opens(&self, call: &Call, entity: &EntityId, home: &Home) -> Option<Risk> {
        let closes = call.domain() == "cover" && call.number("position") == Some(0.0);
        let goes_dark = call.service == "light.turn_on" && call.is_ending();
        let service = match (closes, goes_dark) {
            (true, _) => "cover.close_cover",
            (_, true) => "light.turn_off",
            _ => &call.service,
        };
        let mut search = Search::new(self, home);
        let own = search.entity(Some(service), entity);
        // A script may do anything to an entity that it is handed.
        let handed = values::handed(call).map(EntityId::from).filter(|id| home.entity(id).is_some());
        clearest(
            own.into_iter().chain(handed.filter(|_| !self.exempts(entity)).filter_map(|id| search.entity(None, &id))),
        )
    }

    /// `Some` if one of the user's own sentences needs a yes.
    pub(super) fn opens_by_sentence(&self, sentence: &HandOver, home: &Home) -> Option<Risk> {
        let id = sentence.id().filter(|id| !self.exempts(id))?;
        let risk = Search::new(self, home).touches(&sentence.contents(home));
        risk.or_else(|| listed(&self.confirm, &id).then_some(Risk::Listed(id)))
    }

    /// Each id that matches nothing, with its setting. A mistyped one guards nothing, and nothing else would show it.
    pub fn unmatched(&self, home: &Home) -> Vec<String> {
        let ids = || home.entities().iter().map(|entity| &entity.id).chain(home.layout.entries.keys());
        let is_idle = |pattern: &&EntityPattern| {
            !EntityId::from(pattern.to_string()).is_sentence() && !ids().any(|id| pattern.matches(id))
        };
        let lists = [("safety.confirm", &self.confirm), ("safety.exempt", &self.exempt)].into_iter();
        lists
            .flat_map(|(setting, list)| list.iter().filter(is_idle).map(move |id| format!("{id} in {setting}")))
            .collect()
    }

    fn exempts(&self, id: &EntityId) -> bool {
        listed(&self.exempt, id) && !listed(&self.room.0.confirm, id)
    }
}

/// One search for what a step opens, which visits nothing twice.
struct Search<'a> {
    policy: &'a Policy,
    home: &'a Home,
    visited: HashSet<(Option<String>, EntityId, bool)>,
    /// Within what a lamp or the like sets off, only what is seen to open counts.
    minds_unseen: bool,
    has_openers: OnceCell<bool>,
}

impl<'a> Search<'a> {
    fn new(policy: &'a Policy, home: &'a Home) -> Self {
        Self { policy, home, visited: HashSet::new(), minds_unseen: true, has_openers: OnceCell::new() }
    }

    /// With no `service`, anything may be done to it.
    fn entity(&mut self, service: Option<&str>, id: &EntityId) -> Option<Risk> {
        if self.policy.exempts(id)
            || secures(service, id)
            || !self.visited.insert((service.map(Into::into), id.clone(), self.minds_unseen))
        {
            return None;
        }
        let Some(entity) = self.home.entity(id) else {
            // It may be loaded by the time that it is called.
            return match id.domain() {
                "lock" | "cover" | "alarm_control_panel" => Some(Risk::Unseen),
                domain if id.is_program() || domain == "group" => self.unseen(),
                _ => None,
            };
        };
        let contents = self.home.contents(entity);
        let mut risks = Vec::from_iter(self.own_risk(service, entity, &contents));
        if entity.is_group() {
            risks.splice(..0, entity.members().iter().filter_map(|member| self.entity(service, member)));
        }
        // A relay may be wired either way round, so any call on it counts.
        if let Some(wrapper) = self.home.layout.entries.get(id).and_then(|entry| entry.wrapped_as.as_ref()) {
            risks.extend(self.entity(None, wrapper));
        }
        risks.extend(self.touches(&contents));
        risks.extend(self.reactions(service, entity));
        risks.extend(listed(&self.policy.confirm, id).then(|| Risk::Listed(id.clone())));
        clearest(risks)
    }

    /// What the automations do that a change to this device sets off.
    fn reactions(&mut self, service: Option<&str>, entity: &Entity) -> Option<Risk> {
        let turns_on = match service.and_then(|service| service.split_once('.')) {
            Some((_, "turn_off")) => Some(false),
            Some((_, "turn_on")) => Some(true),
            _ => None,
        };
        let reactions = self.home.layout.reactions.get(&entity.id)?.iter();
        let set_off = reactions.filter(|reaction| reaction.when_on.zip(turns_on).is_none_or(|(own, now)| own == now));
        let touches: Vec<_> = set_off.map(|it| Touch::new("automation.trigger", it.automation.clone())).collect();
        let may_be_a_relay = matches!(entity.domain(), "switch" | "button") && !entity.is_named_as_a_fitting();
        let minded = self.minds_unseen;
        self.minds_unseen &= may_be_a_relay;
        let risk = self.touches(&touches);
        self.minds_unseen = minded;
        risk
    }

    fn own_risk(&self, service: Option<&str>, entity: &Entity, contents: &[Touch]) -> Option<Risk> {
        let id = entity.id.clone();
        match self.home.opener(entity)? {
            Opener::Alarm if service.is_some_and(|service| service.ends_with(".turn_on")) => None,
            Opener::Alarm => Some(Risk::Disarms(id)),
            _ if id.domain() == "alarm_control_panel" => Some(Risk::Disarms(id)),
            // A script called "Open Gate" may work a relay whose own name says nothing.
            _ if id.is_program() && !contents.iter().any(may_work_a_relay) => None,
            _ => Some(Risk::Opens(id)),
        }
    }

    fn touches(&mut self, touches: &[Touch]) -> Option<Risk> {
        clearest(touches.iter().filter_map(|touch| match (touch.service.as_deref(), &touch.entity) {
            (None, None) => self.unseen(),
            (Some(service), Some(id)) => self.entity(Some(service), id),
            // It may as well lock the door as unlock it.
            (None, Some(id)) => self.entity(None, id).map(|_| Risk::Unseen),
            (Some(service), None) => self.hidden_target(service),
        }))
    }

    /// Whether the service would open anything, on any entity of the home.
    fn hidden_target(&mut self, service: &str) -> Option<Risk> {
        let (domain, name) = service.split_once('.')?;
        let pool = match domain {
            "homeassistant" if name == "update_entity" => return None,
            "script" | "automation" if name == "turn_off" => return None,
            "homeassistant" | "scene" | "script" | "automation" => return self.unseen(),
            _ => self.home.in_domain(domain),
        };
        // What each helper starts has not been read.
        if pool.iter().any(|entity| entity.id.is_helper()) && self.home.automations().next().is_some() {
            return self.unseen();
        }
        pool.iter().any(|entity| self.entity(Some(service), &entity.id).is_some()).then_some(Risk::Unseen)
    }

    fn unseen(&self) -> Option<Risk> {
        let (home, policy) = (self.home, self.policy);
        let has_openers = self.has_openers.get_or_init(|| {
            let loaded = home.entities().iter().filter(|e| home.opener(e).is_some() || listed(&policy.confirm, &e.id));
            // While Home Assistant starts, a lock may be only in its registry.
            let registered =
                home.layout.entries.keys().filter(|id| matches!(id.domain(), "lock" | "alarm_control_panel"));
            loaded.map(|entity| &entity.id).chain(registered).any(|id| !policy.exempts(id))
        });
        (self.minds_unseen && *has_openers).then_some(Risk::Unseen)
    }
}

/// What is seen to open says more than what cannot be seen.
fn clearest(risks: impl IntoIterator<Item = Risk>) -> Option<Risk> {
    risks.into_iter().min_by_key(|risk| match risk {
        Risk::Opens(id) if id.is_program() => 1,
        Risk::Opens(_) | Risk::Disarms(_) => 0,
        Risk::Listed(_) | Risk::Empties => 2,
        Risk::Unseen => 3,
    })
}

fn listed(patterns: &[EntityPattern], id: &EntityId) -> bool {
    patterns.iter().any(|pattern| pattern.matches(id))
}

fn secures(service: Option<&str>, id: &EntityId) -> bool {
    let Some((domain, name)) = service.and_then(|service| service.split_once('.')) else { return false };
    matches!(name, "lock" | "close_cover" | "stop_cover" | "update_entity" | "alarm_trigger")
        || matches!(name, "set_cover_tilt_position" | "close_cover_tilt" | "stop_cover_tilt")
        || name.starts_with("alarm_arm")
        || (name == "turn_off" && matches!(id.domain(), "script" | "automation" | "scene" | "cover"))
        || (domain != id.domain() && domain != "homeassistant" && id.domain() != "group")
}

fn may_work_a_relay(touch: &Touch) -> bool {
    let service = touch.service.as_deref();
    let domain = touch.entity.as_ref().map(EntityId::domain).or(service.and_then(|name| name.split('.').next()));
    !touch.entity.as_ref().is_some_and(|id| secures(service, id))
        && !matches!(domain, Some("media_player" | "notify" | "tts" | "persistent_notification" | "camera"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::home::fixture;

    #[test]
    fn a_room_may_ask_for_what_is_exempt_elsewhere() {
        let policy: Policy = toml::from_str("exempt = ['lock.front']").unwrap();
        let porch = policy.in_room(Arc::new(toml::from_str::<Access>("confirm = ['lock.*']").unwrap()), None);
        let (id, home) = (EntityId::from("lock.front"), fixture::home());
        let asks = |policy: &Policy| policy.opens(&Call::on(&id, "unlock"), &id, &home).is_some();
        assert!(!asks(&policy) && asks(&porch));
    }

    #[test]
    fn an_id_that_matches_nothing_is_reported() {
        let unmatched = |text| toml::from_str::<Policy>(text).unwrap().unmatched(&fixture::home()).join(", ");
        assert_eq!(unmatched("confirm = ['switch.coffee', 'lock.*']\nexempt = ['sentence.party']"), "");
        assert_eq!(
            unmatched("confirm = ['switch.cofee', 'lock.front']\nexempt = ['cover.side_*']"),
            "switch.cofee in safety.confirm, cover.side_* in safety.exempt"
        );
    }
}
