//! Lowers the music in an area while a room there is in a turn or rings, and restores it. No room waits for this.

use std::time::Duration;

use tokio::time::sleep;

use super::{Handle, RoomServices};
use crate::{
    home::AreaId,
    turn::{Event, RoomState},
};

/// A room may vanish without a word, and Home Assistant or a player may be away.
const RETRY_EVERY: Duration = Duration::from_secs(2);

impl RoomServices {
    pub(crate) async fn duck_music(self) {
        let (executor, mut events) = (self.assistant.executor(), self.events.subscribe());
        executor.recall_music().await;
        loop {
            let is_owed = executor.restore_music(&self.busy_areas()).await;
            let event = tokio::select! {
                event = events.recv() => event,
                () = sleep(RETRY_EVERY), if is_owed => continue,
            };
            let Ok((_, Event::Woke { room, .. } | Event::Rings { room })) = event else { continue };
            let Some(room) = self.rooms.named(&room) else { continue };
            if let Some(area) = self.area_of(&room) {
                executor.lower_music(&area, f64::from(room.settings.music_volume.0) / 100.0).await;
            }
        }
    }

    fn busy_areas(&self) -> Vec<AreaId> {
        let is_busy = |room: &Handle| match room.state() {
            RoomState::Listening | RoomState::Thinking => true,
            // A reply on a player would be lowered too.
            RoomState::Speaking => room.settings.media_player.is_none(),
            _ => false,
        };
        self.rooms.all().into_iter().filter(is_busy).filter_map(|room| self.area_of(&room)).collect()
    }

    fn area_of(&self, room: &Handle) -> Option<AreaId> {
        self.assistant.hass().home().area_named(room.area.as_ref()?)
    }
}
