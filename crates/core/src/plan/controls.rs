//! Keeps voice away from the bridge's own controls, through groups, scenes, scripts, helpers and the user's own
//! sentences, as far as they can be seen. No setting and no yes lifts this.

use std::collections::HashSet;

use super::{Call, HandOver, Rejection, values};
use crate::home::{EntityId, Home, Touch, controls};

pub const REFUSAL: Rejection =
    Rejection::Because("That would touch my own controls, which can only be changed in Home Assistant.");

pub(super) fn are_touched(call: &Call, home: &Home) -> bool {
    let touch = |service, id: EntityId| Touch { service, entity: Some(id) };
    let mut pending: Vec<_> = call.entities.iter().map(|id| touch(Some(call.service.clone()), id.clone())).collect();
    // A script may do anything to what it is handed, and may put the domain in front itself.
    for text in values::handed(call).map(str::to_lowercase) {
        let named = controls::ALL.into_iter().map(EntityId::from).filter(|id| text.contains(id.object()));
        pending.extend(named.chain([text.as_str().into()]).map(|id| touch(None, id)));
    }
    are_reached(pending, home)
}

pub(super) fn are_touched_by_sentence(sentence: &HandOver, home: &Home) -> bool {
    are_reached(sentence.contents(home), home)
}

fn are_reached(mut pending: Vec<Touch>, home: &Home) -> bool {
    let touch = |service, id: EntityId| Touch { service, entity: Some(id) };
    let mut seen = HashSet::new();
    while let Some(Touch { service, entity }) = pending.pop() {
        let Some(id) = entity.filter(|id| seen.insert((service.clone(), id.clone()))) else { continue };
        // An area's lights may be switched off without harm to a control that is in that area.
        let domain = service.as_deref().and_then(|service| service.split_once('.')).map(|(domain, _)| domain);
        let applies = domain.is_none_or(|domain| domain == id.domain() || domain == "homeassistant");
        if id.is_control() && applies {
            return true;
        }
        if id.is_helper() && applies {
            pending.extend(home.layout.contents.get(&id).into_iter().flatten().cloned());
        }
        let members = home.entity(&id).map(|entity| entity.members()).unwrap_or_default();
        if !matches!(id.domain(), "scene" | "script") && service.as_deref() != Some("automation.trigger") {
            pending.extend(members.into_iter().map(|member| touch(service.clone(), member)));
        } else if applies && service.as_deref() != Some("script.turn_off") {
            pending.extend(members.into_iter().map(|member| touch(None, member)));
            pending.extend(home.layout.contents.get(&id).into_iter().flatten().cloned());
        }
    }
    false
}
