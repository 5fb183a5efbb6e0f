//! Makes a room of each node and satellite that is connected. Two must never share a name, and with it a conversation.

use std::{collections::HashSet, io, sync::Arc};

use parking_lot::Mutex;
use tokio::sync::mpsc;

use super::link::fault;
use crate::{
    hass::Voice,
    room::{self, Handle, ListenerHandle, Name, Named, Playing, RoomServices, SpeakerLink},
};

const MOST_ROOMS: usize = 128;

#[derive(Clone)]
pub(crate) struct Host {
    pub(super) services: RoomServices,
    voice: Voice,
    pub(super) settings: Arc<Named>,
    taken: Arc<Mutex<HashSet<String>>>,
}

impl Host {
    pub(crate) fn new(services: RoomServices, voice: Voice, settings: Named) -> Self {
        Self { services, voice, settings: settings.into(), taken: Arc::default() }
    }

    /// The room runs apart from its connection, so that a turn is never broken off. It ends after its listener.
    pub(super) fn open(
        &self,
        Name(name): Name,
        area: Option<String>,
        listener: ListenerHandle,
    ) -> io::Result<(Handle, mpsc::Receiver<Playing>)> {
        let (key, mut taken) = (room::key(&name), self.taken.lock());
        if taken.len() >= MOST_ROOMS {
            return Err(fault(format!("the bridge has {MOST_ROOMS} rooms already")));
        }
        if !taken.insert(key.clone()) {
            return Err(fault(format!("there is a room called {name} already, so give each a name of its own")));
        }
        let mut settings = self.settings.of(&name);
        settings.area = settings.area.or(area);
        let (speaker, sounds) = mpsc::channel(1);
        let (room, handle) =
            self.services.open_room(&name, &settings, listener, self.voice.clone(), SpeakerLink::Remote(speaker));
        let taken = self.taken.clone();
        tokio::spawn(async move {
            // The inner task keeps even a panic from holding the name for ever.
            let _ = tokio::spawn(room.run()).await;
            taken.lock().remove(&key);
        });
        Ok((handle, sounds))
    }
}
