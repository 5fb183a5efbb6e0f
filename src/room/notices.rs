//! Takes each announcement, piece of news and ringing to the rooms that it is for, where it waits for the turn
//! in progress. News and ringing must be heard somewhere, even if their own room is gone.

use std::time::Duration;

use tokio::{
    sync::{broadcast::error::RecvError, oneshot},
    time::{sleep, timeout},
};

use super::{Announcement, Handle, LOCAL_ROOM, Ringing, RoomServices, announcement::Audience};
use crate::{
    device::audio::Speaker,
    home::AreaId,
    turn::{Event, Part},
};

/// After a restart, the nodes take a few seconds to come back.
const RETURN_WAIT: Duration = Duration::from_secs(8);
const MOST_TRIES: usize = 5;
const PROBE_EVERY: Duration = Duration::from_secs(15);

pub(super) enum Notice {
    Say(String),
    Play(Announcement, Audience),
    /// The room answers with whether someone stopped it, and does not if it went away first. It rings only for as
    /// long as the answer is waited for.
    Ring(Ringing, oneshot::Sender<bool>),
}

impl Handle {
    /// Whether the room had a place for it.
    pub(crate) fn say(&self, text: String) -> bool {
        self.notices.try_send(Notice::Say(text)).is_ok()
    }
}

impl RoomServices {
    /// It misses nothing from the moment of this call.
    pub(crate) fn deliver_notices(&self) -> impl Future<Output = ()> + use<> {
        let (services, mut news) = (self.clone(), self.events.subscribe());
        async move {
            loop {
                match news.recv().await {
                    Ok((_, Event::Announce { text, room: Some(room) })) => {
                        services.say(&text, services.rooms.named(&room))
                    }
                    Ok((_, Event::Announce { text, room: None })) => services.say(&text, services.rooms.all()),
                    Ok((_, Event::Tell { text, room, area })) => {
                        let services = services.clone();
                        tokio::spawn(async move {
                            services.say(&text, services.nearest(room.as_deref(), area.as_ref()).await)
                        });
                    }
                    Ok(_) | Err(RecvError::Lagged(_)) => {}
                    Err(RecvError::Closed) => return,
                }
            }
        }
    }

    /// Keeps the roster true about the bridge's own speaker, by playing silence on it at the start and while it fails.
    pub(crate) async fn probe_speaker(&self, speaker: Speaker) {
        let mut is_audible = false;
        loop {
            if !is_audible || self.events.fault(Part::Speaker).is_some() {
                is_audible = speaker.probe().await.is_ok();
            }
            self.events.roster.set_audible(LOCAL_ROOM, is_audible);
            sleep(PROBE_EVERY).await;
        }
    }

    fn say(&self, text: &str, rooms: impl IntoIterator<Item = Handle>) {
        for room in rooms {
            if !room.say(text.into()) {
                tracing::warn!("{} has too many announcements waiting, so it skips one", room.name);
            }
        }
    }

    /// Whether someone stopped it.
    pub(crate) async fn ring(&self, ringing: Ringing, own: Option<String>, area: Option<AreaId>) -> bool {
        for _ in 0..MOST_TRIES {
            let Some(room) = self.nearest(own.as_deref(), area.as_ref()).await else { continue };
            let (done, rung) = oneshot::channel();
            if room.notices.send(Notice::Ring(ringing.clone(), done)).await.is_ok()
                && let Ok(was_stopped) = rung.await
            {
                return was_stopped;
            }
        }
        tracing::warn!("a timer or an alarm is due, and no room stayed up to ring it");
        false
    }

    async fn nearest(&self, own: Option<&str>, area: Option<&AreaId>) -> Option<Handle> {
        let back = match own {
            Some(name) => timeout(RETURN_WAIT, self.rooms.wait_for(name)).await.ok(),
            None => None,
        };
        let audible = self.events.roster.audible(None, &self.assistant.hass().home());
        back.filter(|room| audible.contains(&room.name)).or_else(|| self.stand_in(area))
    }

    /// A room in the same area, or else the bridge's own. A bridge with no microphone is in a cupboard.
    fn stand_in(&self, area: Option<&AreaId>) -> Option<Handle> {
        let shut_away = self.events.fault(Part::Microphone).is_some();
        let home = self.assistant.hass().home();
        let audible = self.events.roster.audible(None, &home);
        self.rooms.all().into_iter().min_by_key(|room| {
            let is_local = room.name == LOCAL_ROOM;
            let is_there = area.is_some() && room.area.as_ref().and_then(|name| home.area_named(name)).as_ref() == area;
            (!audible.contains(&room.name), is_local && shut_away, !is_there, !is_local)
        })
    }
}
