//! How loudly each room speaks, in percent, as it was last set by voice or in Home Assistant.

use std::{collections::BTreeMap, sync::Arc};

use parking_lot::Mutex;

use super::{Executor, Origin};
use crate::{
    file_names::VOLUMES,
    plan::{StepOutcome, Volume},
};

/// Any lower, and nobody would hear that it can be turned up again.
const QUIETEST: u8 = 10;
const STEP: u8 = 15;

#[derive(Clone, Default)]
pub(crate) struct Volumes(Arc<Mutex<Option<BTreeMap<String, u8>>>>);

impl Executor {
    pub(crate) fn volume(&self, room: &str) -> u8 {
        self.with_volumes(|all| all.get(room).map_or(100, |&percent| percent.min(100)))
    }

    pub(super) async fn change_volume(&self, change: Volume, origin: &Origin) -> StepOutcome {
        let Some(room) = &origin.asker.room else {
            return StepOutcome::Broke("I have no speaker of my own here.".into());
        };
        let percent = match change {
            Volume::To(percent) => percent,
            Volume::Up => self.volume(room) + STEP,
            Volume::Down => self.volume(room).saturating_sub(STEP),
        };
        let percent = percent.clamp(QUIETEST, 100);
        self.set_volume(room, percent).await;
        StepOutcome::Volume(percent)
    }

    pub(crate) async fn set_volume(&self, room: &str, percent: u8) {
        let all = self.with_volumes(|all| {
            all.insert(room.into(), percent);
            all.clone()
        });
        if let Err(error) = self.store.remember(VOLUMES, &all).await {
            tracing::warn!("the volume will be forgotten at a restart: {error}");
        }
    }

    fn with_volumes<T>(&self, work: impl FnOnce(&mut BTreeMap<String, u8>) -> T) -> T {
        work(self.volumes.0.lock().get_or_insert_with(|| self.store.recall(VOLUMES)))
    }
}
