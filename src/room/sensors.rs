//! Keeps each room's sensor in Home Assistant true. No room waits for it.
//! Home Assistant holds such a state for ever, so a sensor must be made unavailable once its room or the bridge goes.

use std::{collections::BTreeMap, time::Duration};

use futures_util::future::join_all;
use parking_lot::Mutex;
use tokio::{sync::broadcast::error::RecvError, time::timeout};

use super::RoomServices;
use crate::{
    assistant::Assistant,
    turn::{Event, Part, RoomState},
};

/// The rooms that have a sensor, for the start after a crash.
const FILE: &str = "rooms.json";
/// A room may vanish without a word.
const CHECK_EVERY: Duration = Duration::from_secs(2);
const WITHDRAW_WAIT: Duration = Duration::from_secs(2);

pub(crate) struct RoomSensors {
    assistant: Assistant,
    shown: Mutex<Shown>,
}

/// Each room whose sensor may be available, with the state that it is known to have.
#[derive(Default)]
struct Shown(BTreeMap<String, Option<RoomState>>);

impl RoomSensors {
    pub(crate) fn new(assistant: Assistant) -> Self {
        Self { assistant, shown: Mutex::default() }
    }

    /// It must be dropped before [`Self::withdraw`].
    pub(crate) async fn follow(&self, services: &RoomServices) {
        let (hass, mut events) = (self.assistant.hass(), services.events.subscribe());
        let mut saved: Vec<String> = self.assistant.store().recall(FILE);
        self.shown.lock().0.extend(saved.iter().map(|room| (room.clone(), None)));
        loop {
            match timeout(CHECK_EVERY, events.recv()).await {
                // Each step is shown, however short, since an automation may wait for it.
                Ok(Ok((at, Event::Room { room, state }))) if at.elapsed() < CHECK_EVERY && self.is_known(&room) => {
                    self.show(&room, Some(state)).await;
                }
                // It forgets such states when it restarts, and keeps them when only the link was down.
                Ok(Ok((_, Event::Health { part: Part::HomeAssistant, .. }))) => self.shown.lock().doubt(),
                Ok(Err(RecvError::Closed)) => return,
                _ => {}
            }
            if !hass.synced() || !events.is_empty() {
                continue;
            }
            let rooms = services.rooms.all().into_iter().map(|room| (room.name.clone(), room.state())).collect();
            let (changes, names) = {
                let mut shown = self.shown.lock();
                (shown.changes(&rooms), shown.names())
            };
            if names != saved {
                // If it cannot be saved, only a crash leaves a sensor behind.
                let _ = self.assistant.store().remember(FILE, &names).await;
                saved = names;
            }
            for (room, state) in changes {
                if state.is_some() && !self.is_known(&room) {
                    hass.offer_room_volume(&room, self.assistant.executor().volume(&room)).await;
                    self.assistant.executor().refresh_volume(&room).await;
                }
                self.show(&room, state).await;
            }
        }
    }

    /// For when the bridge stops.
    pub(crate) async fn withdraw(&self) {
        let rooms = self.shown.lock().names();
        let _ = timeout(WITHDRAW_WAIT, join_all(rooms.iter().map(|room| self.show(room, None)))).await;
    }

    fn is_known(&self, room: &str) -> bool {
        matches!(self.shown.lock().0.get(room), Some(Some(_)))
    }

    async fn show(&self, room: &str, state: Option<RoomState>) {
        let arrived = self.assistant.hass().show_room(room, state).await;
        self.shown.lock().sent(room, state, arrived);
    }
}

impl Shown {
    /// What to send so that just these rooms are shown. No state makes a sensor unavailable, and those come first,
    /// since two names may share a sensor.
    fn changes(&mut self, rooms: &BTreeMap<String, RoomState>) -> Vec<(String, Option<RoomState>)> {
        let gone = self.0.keys().filter(|room| !rooms.contains_key(*room));
        let mut changes: Vec<_> = gone.map(|room| (room.clone(), None)).collect();
        for (room, &state) in rooms {
            if *self.0.entry(room.clone()).or_default() != Some(state) {
                changes.push((room.clone(), Some(state)));
            }
        }
        changes
    }

    fn sent(&mut self, room: &str, state: Option<RoomState>, arrived: bool) {
        match state {
            None if arrived => self.0.remove(room),
            _ => self.0.insert(room.into(), state.filter(|_| arrived)),
        };
    }

    fn doubt(&mut self) {
        self.0.values_mut().for_each(|state| *state = None);
    }

    fn names(&self) -> Vec<String> {
        self.0.keys().cloned().collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Sends what is due for these idle rooms, and lists it.
    fn send(shown: &mut Shown, rooms: &[&str], arrives: bool) -> String {
        let changes = shown.changes(&rooms.iter().map(|room| (room.to_string(), RoomState::Idle)).collect());
        changes.iter().for_each(|(room, state)| shown.sent(room, *state, arrives));
        Vec::from_iter(changes.iter().map(|(room, state)| format!("{room} {state:?}"))).join(", ")
    }

    #[test]
    fn a_room_that_goes_while_the_link_is_down_is_withdrawn_until_that_arrives() {
        let shown = &mut Shown::default();
        assert_eq!(send(shown, &["den", "hall"], true), "den Some(Idle), hall Some(Idle)");
        assert_eq!(send(shown, &["den", "hall"], true), "");
        shown.doubt();
        assert_eq!(send(shown, &["den"], false), "hall None, den Some(Idle)");
        assert_eq!(send(shown, &["den"], true), "hall None, den Some(Idle)");
        assert_eq!(send(shown, &["den"], true), "");
    }
}
