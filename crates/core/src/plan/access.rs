//! What one room may change. It is judged by effect, through groups, scenes and scripts, and what cannot be seen to
//! stay within the limits is refused.

use std::collections::HashSet;

use serde::Deserialize;

use super::{Action, AlarmAction, Call, Plan, Rejection, TimerAction, values};
use crate::home::{AreaId, EntityId, EntityPattern, Home};

pub const REFUSAL: Rejection = Rejection::Because("I can't do that from this room.");

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Access {
    /// Only these, and with `own_area_only` the room's own too.
    allow: Vec<EntityPattern>,
    pub(super) confirm: Vec<EntityPattern>,
    deny: Vec<EntityPattern>,
    pub own_area_only: bool,
    /// Lets a limited room run the user's own sentences, whatever they do.
    own_sentences: bool,
}

/// An `Access` where it holds.
pub(super) struct Bounds<'a> {
    pub(super) access: &'a Access,
    pub(super) area: Option<&'a AreaId>,
    pub(super) home: &'a Home,
}

impl Bounds<'_> {
    pub(super) fn check(&self, plan: &Plan) -> Result<(), Rejection> {
        let is_limited = self.is_fenced() || !self.access.deny.is_empty();
        (!is_limited || plan.steps.iter().all(|step| self.admits(&step.action))).then_some(()).ok_or(REFUSAL)
    }

    /// Whether what is not let in is kept out.
    fn is_fenced(&self) -> bool {
        self.access.own_area_only || !self.access.allow.is_empty()
    }

    fn admits(&self, action: &Action) -> bool {
        let is_own = |area: &AreaId| !self.access.own_area_only || self.area == Some(area);
        let may_change = |id: &EntityId| self.may_change(id, false, &mut HashSet::new());
        match action {
            Action::Call(call) => {
                let cleaned = call
                    .data
                    .get("cleaning_area_id")
                    .map(|ids| ids.as_array().map_or(std::slice::from_ref(ids), Vec::as_slice));
                let stays = cleaned.into_iter().flatten().all(|id| is_own(&id.as_str().unwrap_or_default().into()));
                let changed = call.entities.iter().cloned().chain(values::players(call)).all(|id| may_change(&id));
                stays && changed && self.may_hand(call)
            }
            Action::Alarm(AlarmAction::Set(draft)) => draft.area.iter().all(is_own),
            // A repeating command may lock a door that this room must leave alone.
            Action::Alarm(action) => {
                action.changed_commands().is_none_or(|entities| !entities.is_empty() && entities.iter().all(may_change))
            }
            Action::HandOver(_) => self.access.own_sentences,
            Action::Timer(TimerAction::CancelDelayed { entities, .. }) => {
                !entities.is_empty() && entities.iter().all(may_change)
            }
            // It only goes where a message has just come from, or has been let go to.
            Action::Reply(_) => true,
            Action::Announce(_) => !self.access.own_area_only,
            Action::AnnounceIn(areas, _) => areas.iter().all(is_own),
            Action::Application(step) => {
                let desk = self.home.desks.iter().find(|desk| desk.room == step.room);
                !self.access.own_area_only
                    || desk.and_then(|desk| self.home.area_named(desk.area.as_ref()?)).is_some_and(|area| is_own(&area))
            }
            Action::Query(_) | Action::Timer(_) | Action::Volume(_) => true,
        }
    }

    /// A script may do anything to an entity that it is handed.
    fn may_hand(&self, call: &Call) -> bool {
        let mut handed = values::handed(call).map(EntityId::from).filter(|id| self.home.entity(id).is_some());
        handed.all(|id| self.may_change(&id, false, &mut HashSet::new()))
    }

    /// A group, scene or script that is listed in `allow` has `vouched` for all that it holds but the denied.
    fn may_change(&self, id: &EntityId, vouched: bool, seen: &mut HashSet<(EntityId, bool)>) -> bool {
        let listed = |patterns: &[EntityPattern]| patterns.iter().any(|pattern| pattern.matches(id));
        if listed(&self.access.deny) {
            return false;
        }
        let (vouched, entity) = (vouched || listed(&self.access.allow), self.home.entity(id));
        if !seen.insert((id.clone(), vouched)) {
            return true;
        }
        let Some(entity) = entity else { return vouched || !id.is_program() && !self.is_fenced() };
        let contents = self.home.contents(entity);
        let is_here = self.access.own_area_only && self.area.is_some() && entity.area.as_ref() == self.area;
        // A group, scene or script is where its members are.
        let has_members = entity.is_group() || (id.is_program() && !contents.is_empty());
        let members = entity.members().into_iter().filter(|_| entity.is_group());
        let mut held = members.map(Some).chain(contents.into_iter().map(|touch| touch.entity));
        (vouched || has_members || is_here || !self.is_fenced())
            && held.all(|held| held.map_or(vouched, |held| self.may_change(&held, vouched, seen)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{home::fixture, plan::Policy};

    /// The room is the bedroom. Each entity is turned on, or opened.
    #[track_caller]
    fn check(access: &str, entities: &str, expected: &str) {
        let policy =
            Policy::default().in_room(toml::from_str::<Access>(access).unwrap().into(), Some("bedroom".into()));
        for id in entities.split(' ').map(EntityId::from) {
            let plan =
                Plan::of([Action::Call(Call::on(&id, if id.domain() == "cover" { "close_cover" } else { "turn_on" }))]);
            let seen = plan.check(&fixture::home(), &policy).map(|checked| checked.given_yes(None).is_ok());
            assert_eq!(seen.map_or("refused", |ready| if ready { "runs" } else { "asks" }), expected, "{id}");
        }
    }

    #[test]
    fn a_room_limited_to_its_area_reaches_nothing_beyond_it() {
        check("own_area_only = true", "light.red_lamp fan.bedroom", "runs");
        check("own_area_only = true", "light.porch_light scene.movie cover.everything script.night", "refused");
        check(
            "own_area_only = true\nallow = ['scene.movie', 'light.porch_*']",
            "light.porch_light scene.movie light.zoe",
            "runs",
        );
    }

    #[test]
    fn what_is_denied_is_denied_through_a_scene_too() {
        check(
            "deny = ['light.floor_lamp']\nallow = ['scene.*', 'light.*']",
            "light.floor_lamp scene.movie fan.bedroom",
            "refused",
        );
        check("deny = ['light.floor_lamp']", "light.porch_light", "runs");
        check("confirm = ['light.floor_lamp']", "light.floor_lamp scene.movie", "asks");
    }
}
