//! Who asked for a plan, as the executor needs to know it.

use super::Turn;
use crate::{execute::Origin, home::EntityId, plan::Asker};

impl Turn<'_> {
    pub(super) fn origin(&self, confirmed: Option<EntityId>) -> Origin {
        let (room, device, limits) =
            (self.context.room.clone(), self.context.device.clone(), self.context.limits.clone());
        Origin {
            asker: Asker { area: self.area.clone(), room, device, limits },
            own_area_only: self.context.access.own_area_only,
            confirmed,
            turn: self.record.id.clone(),
            wording: self.wording.clone(),
            is_repeat: false,
        }
    }
}
