//! What a room says: Home Assistant's speech, or a chime when there is none.
//! A failure here is reported, and never changes a turn's outcome.

use std::time::Duration;

use crate::{
    audio::{self, Chime, Sound, Speaker},
    error::{Error, Result},
    hass::{Spoken, Voice},
    listen::Echo,
    turn::{Events, Part},
};

/// The room is deaf meanwhile, and a reply any later than this would be a surprise.
const SPEECH_WAIT: Duration = Duration::from_secs(12);

pub(crate) struct Mouth {
    pub(crate) voice: Voice,
    pub(crate) speaker: Speaker,
    pub(crate) events: Events,
}

impl Mouth {
    /// Returns at once, so that a slow speaker cannot hold up a command.
    pub(super) fn acknowledge(&self) {
        tokio::spawn(self.play(Chime::Wake.sound()));
    }

    pub(super) async fn say(&self, text: &str, or_else: Chime) -> Echo {
        let spoken = self.speak(text).await;
        self.events.report(Part::Speech, spoken.as_ref().err().cloned());
        match spoken {
            Ok(echo) => echo,
            Err(_) => self.play(or_else.sound()).await,
        }
    }

    async fn speak(&self, text: &str) -> Result<Echo> {
        let late = |_| Error::new("Home Assistant's speech did not come in time", "check its TTS engine");
        match tokio::time::timeout(SPEECH_WAIT, self.voice.say(text)).await.map_err(late)?? {
            Spoken::Audio(file) => Ok(self.play(audio::decode(file)?).await),
            Spoken::OnPlayer { lasts } => Ok(Echo::Coming { lasts }),
        }
    }

    fn play(&self, sound: Sound) -> impl Future<Output = Echo> + use<> {
        let (speaker, events) = (self.speaker.clone(), self.events.clone());
        async move {
            events.report(Part::Speaker, speaker.play(sound).await.err());
            Echo::Fading
        }
    }
}
