//! Who asked for a plan, as the executor needs to know it.

use super::Turn;
use crate::{execute::Origin, home::EntityId};

impl Turn<'_> {
    pub(super) fn origin(&self, confirmed: Option<EntityId>) -> Origin {
        Origin {
            area: self.area.clone(),
            room: self.context.room.clone(),
            device: self.context.device.clone(),
            own_area_only: self.context.access.own_area_only,
            confirmed,
        }
    }
}
