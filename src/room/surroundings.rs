//! What follows the rooms in the home: music that makes way, and their entities in Home Assistant.
//! No room waits for any of it.

use std::{collections::BTreeMap, time::Duration};

use tokio::{
    sync::broadcast::error::RecvError,
    time::{sleep, timeout},
};

use super::{Handle, RoomServices};
use crate::{
    home::AreaId,
    turn::{Event, Part, RoomState},
};

/// A room may vanish without a word, and Home Assistant or a player may be away.
const LOOK_EVERY: Duration = Duration::from_secs(2);

impl RoomServices {
    /// A dry run leaves Home Assistant as it is.
    pub(crate) fn follow_rooms(&self) {
        if !self.dry_run {
            let (music, states) = (self.clone(), self.clone());
            crate::tasks::keep("the lowering of music", move || music.clone().make_way());
            crate::tasks::keep("the report of the rooms' states", move || states.clone().show_rooms());
        }
    }

    /// What to multiply a room's sounds by now.
    pub(crate) fn gain(&self, room: &Handle, is_timer: bool) -> f32 {
        let now = self.assistant.hass().home().now().time();
        room.settings.gain(self.assistant.executor().volume(&room.name), now, is_timer)
    }

    async fn make_way(self) {
        let (executor, mut events) = (self.assistant.executor(), self.events.subscribe());
        executor.recall_music().await;
        loop {
            let is_owed = executor.restore_music(&self.busy_areas()).await;
            let event = tokio::select! {
                event = events.recv() => event,
                () = sleep(LOOK_EVERY), if is_owed => continue,
            };
            let Ok((_, Event::Woke { room, .. })) = event else { continue };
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

    async fn show_rooms(self) {
        let (hass, executor, mut events) = (self.assistant.hass(), self.assistant.executor(), self.events.subscribe());
        let mut shown = BTreeMap::new();
        loop {
            match timeout(LOOK_EVERY, events.recv()).await {
                // Each step is shown, however short, since an automation may wait for it.
                Ok(Ok((at, Event::Room { room, state }))) if at.elapsed() < LOOK_EVERY && shown.contains_key(&room) => {
                    hass.show_room(&room, Some(state)).await;
                    shown.insert(room, state);
                }
                // It forgets such states when it restarts.
                Ok(Ok((_, Event::Health { part: Part::HomeAssistant, .. }))) => shown.clear(),
                Ok(Err(RecvError::Closed)) => return,
                _ => {}
            }
            if !hass.synced() || !events.is_empty() {
                continue;
            }
            let rooms: BTreeMap<_, _> =
                self.rooms.all().into_iter().map(|room| (room.name.clone(), room.state())).collect();
            for gone in shown.keys().filter(|room| !rooms.contains_key(*room)) {
                hass.show_room(gone, None).await;
            }
            for (room, &state) in rooms.iter().filter(|&(room, state)| shown.get(room) != Some(state)) {
                if !shown.contains_key(room) {
                    hass.offer_room_volume(room, executor.volume(room)).await;
                    executor.refresh_volume(room).await;
                }
                hass.show_room(room, Some(state)).await;
            }
            shown = rooms;
        }
    }
}
