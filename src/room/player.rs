//! What a room says: Home Assistant's speech, or a chime when there is none.
//! A failure here is reported, and never changes a turn's outcome.

use std::{sync::Arc, time::Duration};

use tokio::sync::{mpsc, oneshot};

use super::{RoomServices, Settings};
use crate::{
    device::audio::{self, Chime, Sound, Speaker},
    error::{Error, Result},
    hass::{Spoken, Voice},
    listen::Echo,
    turn::{Part, Record},
};

/// The room is deaf meanwhile, and a reply any later than this would be a surprise.
const SPEECH_WAIT: Duration = Duration::from_secs(12);

/// How much longer than its sound another machine may take.
const REMOTE_GRACE: Duration = Duration::from_secs(10);

/// A sound, and whom to tell when it has been played.
pub(crate) type Playing = (Sound, oneshot::Sender<()>);

#[derive(Clone)]
pub(crate) enum SpeakerLink {
    Local(Speaker),
    /// A node or a satellite, which makes its own sound at a wake.
    Remote(mpsc::Sender<Playing>),
}

/// A room's way to make a sound, so that a room can be tested with no speaker and no Home Assistant.
pub(crate) trait Player: Clone + Send + Sync + 'static {
    /// Answers a wake. Returns at once, so that a slow speaker cannot hold up a command.
    fn acknowledge(&self);

    /// Starts to fetch words that may soon be said.
    fn prepare(&self, text: &str);

    fn refresh_volume(&self) -> impl Future<Output = ()> + Send;

    /// Whether replies go to the room's own speaker, and not to a media player.
    fn speaks_in_the_room(&self) -> bool;

    /// Whether a chime says enough about this turn.
    fn only_chimes(&self, record: &Record) -> bool;

    fn say(&self, text: &str, or_else: Chime, is_timer: bool) -> impl Future<Output = Echo> + Send;
}

#[derive(Clone)]
pub(crate) struct ReplyPlayer {
    pub(super) room: String,
    pub(super) settings: Arc<Settings>,
    pub(super) services: RoomServices,
    pub(super) voice: Voice,
    pub(super) speaker: SpeakerLink,
}

impl Player for ReplyPlayer {
    fn acknowledge(&self) {
        if let SpeakerLink::Local(_) = self.speaker {
            tokio::spawn(self.play(Chime::Wake.sound(), self.services.gain(&self.room, &self.settings, false)));
        }
        let player = self.clone();
        tokio::spawn(async move { player.refresh_volume().await });
    }

    fn prepare(&self, text: &str) {
        self.voice.prepare(text);
    }

    async fn refresh_volume(&self) {
        self.services.assistant.executor().refresh_volume(&self.room).await;
    }

    fn speaks_in_the_room(&self) -> bool {
        !self.voice.has_player()
    }

    fn only_chimes(&self, record: &Record) -> bool {
        self.settings.only_chimes(record, &self.services.assistant.hass().home())
    }

    async fn say(&self, text: &str, or_else: Chime, is_timer: bool) -> Echo {
        let gain = self.services.gain(&self.room, &self.settings, is_timer);
        if text.is_empty() {
            return self.play(or_else.sound(), gain).await;
        }
        let spoken = self.speak(text, gain).await;
        self.services.events.report(Part::Speech, spoken.as_ref().err().cloned());
        match spoken {
            Ok(echo) => echo,
            Err(_) => self.play(or_else.sound(), gain).await,
        }
    }
}

impl ReplyPlayer {
    async fn speak(&self, text: &str, gain: f32) -> Result<Echo> {
        let late = |_| Error::new("Home Assistant's speech did not come in time", "check its TTS engine");
        match tokio::time::timeout(SPEECH_WAIT, self.voice.say(text)).await.map_err(late)?? {
            Spoken::Audio(file) => Ok(self.play(audio::decode(file)?, gain).await),
            Spoken::OnPlayer { lasts } => Ok(Echo::Coming { lasts }),
        }
    }

    fn play(&self, sound: Sound, gain: f32) -> impl Future<Output = Echo> + use<> {
        let sound = sound.times(gain);
        let (speaker, events) = (self.speaker.clone(), self.services.events.clone());
        async move {
            match speaker {
                SpeakerLink::Local(speaker) => events.report(Part::Speaker, speaker.play(sound).await.err()),
                SpeakerLink::Remote(sounds) => {
                    let (limit, (done, played)) = (sound.lasts() + REMOTE_GRACE, oneshot::channel());
                    // Whoever keeps the connection logs its faults.
                    let _ =
                        tokio::time::timeout(limit, async { (sounds.send((sound, done)).await, played.await) }).await;
                }
            }
            Echo::Fading
        }
    }
}
