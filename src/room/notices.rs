//! Takes each announcement and finished timer to the rooms that it is for, where it waits for the turn in progress.
//! A timer must ring somewhere, even if its own room is gone.

use std::time::Duration;

use tokio::sync::{broadcast::error::RecvError, oneshot};

use super::{Handle, House, LOCAL_ROOM};
use crate::{
    home::AreaId,
    turn::{Event, Part},
};

/// After a restart, the nodes take a few seconds to come back.
const RETURN_WAIT: Duration = Duration::from_secs(8);
const MOST_TRIES: usize = 5;

pub(super) enum Notice {
    Say(String),
    /// The room answers once it has rung, and does not if it went away first.
    Ring(String, oneshot::Sender<()>),
}

impl Handle {
    /// Whether the room had a place for it.
    pub(crate) fn say(&self, text: String) -> bool {
        self.notices.try_send(Notice::Say(text)).is_ok()
    }
}

impl House {
    /// It misses nothing from the moment of this call.
    pub(crate) fn deliver_notices(&self) -> impl Future<Output = ()> + use<> {
        let (house, mut news) = (self.clone(), self.events.subscribe());
        async move {
            loop {
                match news.recv().await {
                    Ok((_, Event::Announce { text, room: Some(room) })) => house.say(&text, house.rooms.named(&room)),
                    Ok((_, Event::Announce { text, room: None })) => house.say(&text, house.rooms.all()),
                    Ok((_, Event::TimerFinished { text, room, area })) => {
                        tokio::spawn(house.clone().ring(text, room, area));
                    }
                    Ok(_) | Err(RecvError::Lagged(_)) => {}
                    Err(RecvError::Closed) => return,
                }
            }
        }
    }

    fn say(&self, text: &str, rooms: impl IntoIterator<Item = Handle>) {
        for room in rooms {
            if !room.say(text.into()) {
                tracing::warn!("{} has too many announcements waiting, so it skips one", room.name);
            }
        }
    }

    async fn ring(self, text: String, own: Option<String>, area: Option<AreaId>) {
        for _ in 0..MOST_TRIES {
            let back = match &own {
                Some(name) => tokio::time::timeout(RETURN_WAIT, self.rooms.wait_for(name)).await.ok(),
                None => None,
            };
            let Some(room) = back.or_else(|| self.stand_in(area.as_ref())) else { continue };
            let (done, rung) = oneshot::channel();
            if room.notices.send(Notice::Ring(text.clone(), done)).await.is_ok() && rung.await.is_ok() {
                return;
            }
        }
        tracing::warn!("a timer ran out, and no room stayed up to ring it");
    }

    /// A room in the same area, or else the bridge's own. A bridge with no microphone is in a cupboard.
    fn stand_in(&self, area: Option<&AreaId>) -> Option<Handle> {
        let shut_away = matches!(self.events.health().get(&Part::Microphone), Some(Some(_)));
        let home = self.assistant.hass().home();
        self.rooms.all().into_iter().min_by_key(|room| {
            let is_local = room.name == LOCAL_ROOM;
            let is_there = area.is_some() && room.area.as_ref().and_then(|name| home.area_named(name)).as_ref() == area;
            (is_local && shut_away, !is_there, !is_local)
        })
    }
}
