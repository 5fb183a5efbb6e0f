//! A frame to the steps of a plan: its operation, on the devices that its phrase means, less those that are spared.

use super::{
    operate::Hints,
    resolve::{self, Wanted, resolve},
    steps::steps,
    targets::{self, DEVICES, targets},
};
use crate::{
    home::EntityId,
    language::{
        Read, Situation,
        frame::Frame,
        parse::description::{Description, Phrase},
    },
    plan::{Rejection, Step},
};

/// With the devices that the steps are about.
pub(crate) fn ground(frame: &Frame, spared: &[&Phrase], situation: &Situation) -> Read<(Vec<Step>, Vec<EntityId>)> {
    let (operation, home) = (&frame.operation, situation.home);
    let described = Description::new(&frame.phrase, home);
    let (mut entities, besides) = targets(operation, frame, &described, situation)?;
    let spared = targets::spared(spared, operation, described.kind, situation)?;
    if !spared.is_empty() {
        if entities.iter().any(|entity| entity.domain() == "vacuum")
            && described.kind.is_none_or(|kind| kind.plural() == "vacuums")
        {
            return Err(Rejection::Because("I can't leave a room out. Tell me which rooms to clean."));
        }
        let devices: Vec<_> = entities.iter().flat_map(|entity| home.devices(&entity.id)).collect();
        entities = devices.iter().filter(|id| !spared.contains(id)).filter_map(|id| home.entity(id)).collect();
    }
    let hints = Hints { kind: described.kind, arming: frame.arming };
    Ok((steps(operation, frame, &entities, besides, hints, situation)?, resolve::ids(&entities)))
}

/// The devices that a phrase means, whatever is to be done with them.
pub(crate) fn entities_of(phrase: &Phrase, situation: &Situation) -> Option<Vec<EntityId>> {
    resolve(phrase, Wanted::any_of(&*DEVICES), situation).ok().map(|entities| resolve::ids(&entities))
}
