//! What all rooms share, and how a room is wired to it.

use std::sync::Arc;

use super::{AssistantAgent, Handle, LOCAL_ROOM, ListenerHandle, ReplyPlayer, Room, Rooms, Settings, SpeakerLink};
use crate::{
    assistant::Assistant,
    hass::Voice,
    transcribe::Transcriber,
    turn::{Context, Events},
};

#[derive(Clone)]
pub(crate) struct RoomServices {
    pub(crate) assistant: Assistant,
    pub(crate) transcriber: Transcriber,
    pub(crate) events: Events,
    pub(crate) rooms: Rooms,
    pub(crate) dry_run: bool,
}

impl RoomServices {
    pub(crate) fn open_room(
        &self,
        name: &str,
        settings: &Settings,
        mut listener: ListenerHandle,
        mut voice: Voice,
        speaker: SpeakerLink,
    ) -> (Room<AssistantAgent, ReplyPlayer>, Handle) {
        // `speech.media_player` is for the bridge's own room.
        if settings.media_player.is_some() || name != LOCAL_ROOM {
            voice = voice.on_player(settings.media_player.clone());
        }
        let agent = self.agent(settings.context_in(name, self.dry_run));
        listener.check_wakes_with(agent.transcriber.clone().in_own_lane());
        let settings = Arc::new(settings.clone());
        let player =
            ReplyPlayer { room: name.into(), settings: settings.clone(), services: self.clone(), voice, speaker };
        let (room, handle) = Room::open(name, settings, listener, agent, player, &self.rooms, &self.events);
        tokio::spawn(self.rooms.adjustments.clone().follow(handle.clone()));
        (room, handle)
    }

    /// It has its own place in Whisper's queue.
    pub(crate) fn agent(&self, context: Context) -> AssistantAgent {
        let transcriber = self.transcriber.clone().in_own_lane();
        AssistantAgent { assistant: self.assistant.clone(), transcriber, context }
    }

    /// What to multiply a room's sounds by now.
    pub(crate) fn gain(&self, room: &str, settings: &Settings, is_timer: bool) -> f32 {
        let now = self.assistant.hass().home().now().time();
        let mut settings = settings.clone();
        settings.quiet_hours = self.rooms.adjustments.quiet_hours(room, &settings);
        settings.gain(self.assistant.executor().volume(room), now, is_timer)
    }
}
