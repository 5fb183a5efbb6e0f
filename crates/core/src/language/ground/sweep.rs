//! Keeps openers and appliances out of what a kind, a room or "everything" stands for. One that is named stays.

use super::{description::Description, kinds::Kind, nature, operate::Operation, resolve::prefer, things::THINGS};
use crate::{
    home::{Entity, EntityId, Home, Nature, Opener, Role},
    plan::services::Service,
};

/// The kinds that are openers themselves.
const OPENER_KINDS: [&str; 4] = ["doors", "gates", "locks", "alarms"];

/// What an operation does to the house's doors.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Sweep {
    /// It only reads, or is about locks and alarms.
    All,
    /// It closes, which a garage door may take part in.
    Closing,
    Other,
}

impl Sweep {
    pub(crate) fn leaves_out(self, entity: &Entity, home: &Home) -> bool {
        match (self, home.opener(entity)) {
            (Self::All, _) | (_, None) => false,
            (_, Some(opener)) => opener.is_disguised() || (self == Self::Other && opener == Opener::ByClass),
        }
    }

    /// A group that holds an opener gives way to its other members.
    pub(crate) fn members<'a>(self, entity: &'a Entity, home: &'a Home) -> Vec<&'a Entity> {
        let members: Vec<_> = home.devices(&entity.id).iter().filter_map(|id| home.entity(id)).collect();
        let others: Vec<_> = members.iter().copied().filter(|member| !self.leaves_out(member, home)).collect();
        if others.is_empty() || others.len() == members.len() { vec![entity] } else { others }
    }
}

/// Whether the words are about this very opener, and not only about what it is shown as or where it is.
pub(crate) fn is_spoken_of(entity: &Entity, described: &Description, kind: Option<&'static Kind>) -> bool {
    let is_plural = described.is_plural() || described.phrase.everything;
    let has_kind =
        !described.kind_nouns.is_empty() && described.kind_nouns.iter().all(|noun| entity.has_word(&noun.stem));
    let has_place = described.place_nouns().any(|noun| entity.has_word(&noun.stem));
    match described.kind.or(kind).map(Kind::plural) {
        Some(kind) if OPENER_KINDS.contains(&kind) => true,
        // "Open the garage."
        Some("covers") if described.is_place_only() => has_place || entity.class() == Some("garage"),
        None if !described.phrase.everything => true,
        _ if described.free.is_empty() => has_kind && (!is_plural || has_place),
        _ => has_kind || !is_plural,
    }
}

/// Takes out of "everything" or "the lights" what a person does not mean by it. Returns those of them that the
/// operation would have changed, which the reply owns up to.
pub(crate) fn leave_doubtful(
    found: &mut Vec<&Entity>,
    operation: &Operation,
    everything: bool,
    home: &Home,
) -> Vec<EntityId> {
    let role = |entity: &Entity| nature::of(entity, home).role;
    let has_lights = found.iter().any(|entity| role(entity) == Role::Light);
    let is_meant = |entity: &Entity| match role(entity) {
        Role::Light | Role::Fan | Role::Player => true,
        Role::Ornament => everything || !has_lights,
        Role::WallSwitch => !everything,
        Role::Unknown => entity.domain() == "group" || (!everything && !has_lights),
        Role::Appliance | Role::Setting => false,
    };
    let would_change = |entity: &&&Entity| match operation {
        Operation::On => entity.state.value == "off" && !everything,
        _ => entity.state.value == "on",
    };
    let left = found.iter().filter(|entity| !is_meant(entity)).filter(would_change).map(|entity| entity.id.clone());
    let left = left.collect();
    found.retain(|entity| is_meant(entity));
    left
}

/// The same for "the plugs" and "the fans", which take all but the appliances.
pub(crate) fn leave_appliances(found: &mut Vec<&Entity>, operation: &Operation, home: &Home) -> Vec<EntityId> {
    // A "Monitor Plug" is called a plug, but a "Kombucha Mat" is something else, whatever that is.
    let says_something =
        |word: &String| word.len() > 2 && word.parse::<u32>().is_err() && !THINGS.names.brands.has(word);
    let is_appliance = |entity: &Entity| match nature::of(entity, home) {
        Nature { role: Role::Unknown, core, named_as, .. } => {
            entity.domain() == "switch" && named_as.is_empty() && core.iter().any(says_something)
        }
        nature => nature.role == Role::Appliance,
    };
    let would_change = |entity: &Entity| entity.state.value == if *operation == Operation::On { "off" } else { "on" };
    let left =
        found.iter().filter(|entity| is_appliance(entity) && would_change(entity)).map(|entity| entity.id.clone());
    let left = left.collect();
    found.retain(|entity| !is_appliance(entity));
    left
}

/// Keeps what "everything off" makes a difference to, so that the reply names no more. Lights are always sent to.
pub(crate) fn keep_running(found: &mut Vec<&Entity>) {
    let can_be_off = |entity: &Entity| Service::find(entity.domain(), "turn_off").is_some_and(|own| own.suits(entity));
    prefer(found, |entity| match entity.state.value.as_str() {
        _ if entity.domain() == "light" || entity.state.flag("assumed_state") => true,
        "off" | "standby" => false,
        // A television that is off is often unavailable.
        "unavailable" => entity.domain() != "media_player",
        "idle" | "paused" => entity.domain() == "media_player" && can_be_off(entity),
        _ if entity.domain() == "fan" => can_be_off(entity),
        _ => true,
    });
}
