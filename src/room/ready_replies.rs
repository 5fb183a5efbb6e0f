//! Has the speech of the home's usual replies made while nobody is talking, one at a time.
//! It must give way to every turn, since the engine may share this machine's cores.

use std::time::Duration;

use tokio::time::{Instant, sleep};

use super::{Handle, LOCAL_ROOM, RoomServices};
use crate::{
    hass::{Stocked, Voice},
    reply,
    turn::{Part, RoomState},
};

const LOOK_EVERY: Duration = Duration::from_millis(250);
/// A pipeline's reply is synthesised after its words have been heard, and one command often follows another.
const AFTER_A_TURN: Duration = Duration::from_secs(2);
/// The home's names change, and an engine that was away comes back.
const ROUND_EVERY: Duration = Duration::from_secs(120);

impl RoomServices {
    pub(crate) async fn keep_replies_ready(self, voice: Voice) {
        let (hass, most) = (self.assistant.hass(), voice.most_ready());
        loop {
            // No speaker has been tried yet at the start.
            sleep(4 * LOOK_EVERY).await;
            if most == 0 || !hass.synced() || !hass.controls().enabled {
                continue;
            }
            let wording = self.assistant.wording().await;
            let wanted = {
                let home = hass.home();
                let (audible, mut rooms) = (self.events.roster.audible(None, &home), self.rooms.all());
                // A media player gets its speech from Home Assistant.
                let has_player = |room: &Handle| {
                    room.settings.media_player.is_some() || (room.name == LOCAL_ROOM && voice.has_player())
                };
                rooms.retain(|room| audible.contains(&room.name) && !has_player(room));
                if rooms.is_empty() {
                    continue;
                }
                let near: Vec<_> = rooms.iter().filter_map(|room| home.area_named(room.area.as_ref()?)).collect();
                reply::usual(&home, &wording, &near, most)
            };
            self.make_ready(&voice, &wanted).await;
            sleep(ROUND_EVERY).await;
        }
    }

    async fn make_ready(&self, voice: &Voice, wanted: &[String]) {
        for made in 0.. {
            self.until_nobody_talks().await;
            match voice.stock_one_of(wanted).await {
                Stocked::One => self.events.report(Part::Speech, None),
                Stocked::All if made > 0 => return tracing::info!("the usual replies are ready; {made} were made"),
                Stocked::All | Stocked::Nothing => return,
            }
        }
    }

    async fn until_nobody_talks(&self) {
        let mut free_at = Instant::now();
        loop {
            let is_busy = |state| !matches!(state, RoomState::Idle | RoomState::Muted);
            if self.rooms.is_listening_elsewhere() || self.rooms.all().iter().any(|room| is_busy(room.state())) {
                free_at = Instant::now() + AFTER_A_TURN;
            } else if Instant::now() >= free_at {
                return;
            }
            sleep(LOOK_EVERY).await;
        }
    }
}
