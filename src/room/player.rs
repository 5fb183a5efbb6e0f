//! What a room says: Home Assistant's speech, or a chime when there is none.
//! A failure here is reported, and never changes a turn's outcome.

use std::time::Duration;

use tokio::sync::{mpsc, oneshot};

use crate::{
    device::audio::{self, Chime, Sound, Speaker},
    error::{Error, Result},
    hass::{Spoken, Voice},
    listen::Echo,
    turn::{Events, Part},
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

pub(crate) struct ReplyPlayer {
    pub(crate) voice: Voice,
    pub(crate) speaker: SpeakerLink,
    pub(crate) events: Events,
}

impl ReplyPlayer {
    /// Returns at once, so that a slow speaker cannot hold up a command.
    pub(super) fn acknowledge(&self, gain: f32) {
        if let SpeakerLink::Local(_) = self.speaker {
            tokio::spawn(self.play(Chime::Wake.sound(), gain));
        }
    }

    pub(super) async fn say(&self, text: &str, or_else: Chime, gain: f32) -> Echo {
        if text.is_empty() {
            return self.play(or_else.sound(), gain).await;
        }
        let spoken = self.speak(text, gain).await;
        self.events.report(Part::Speech, spoken.as_ref().err().cloned());
        match spoken {
            Ok(echo) => echo,
            Err(_) => self.play(or_else.sound(), gain).await,
        }
    }

    async fn speak(&self, text: &str, gain: f32) -> Result<Echo> {
        let late = |_| Error::new("Home Assistant's speech did not come in time", "check its TTS engine");
        match tokio::time::timeout(SPEECH_WAIT, self.voice.say(text)).await.map_err(late)?? {
            Spoken::Audio(file) => Ok(self.play(audio::decode(file)?, gain).await),
            Spoken::OnPlayer { lasts } => Ok(Echo::Coming { lasts }),
        }
    }

    fn play(&self, sound: Sound, gain: f32) -> impl Future<Output = Echo> + use<> {
        let sound = sound.times(gain);
        let (speaker, events) = (self.speaker.clone(), self.events.clone());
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
