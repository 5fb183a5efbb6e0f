//! What a room says: Home Assistant's speech, or a chime when there is none.
//! A failure here is logged, and never changes a turn's outcome.

use std::time::Duration;

use crate::{
    audio::{self, Chime, Sound, Speaker},
    error::{Error, Result},
    hass::{Spoken, Voice},
    listen::Echo,
};

/// The room is deaf meanwhile, and a reply any later than this would be a surprise.
const SPEECH_WAIT: Duration = Duration::from_secs(12);

pub(crate) struct Mouth {
    pub(crate) voice: Voice,
    pub(crate) speaker: Speaker,
}

impl Mouth {
    /// Returns at once, so that a slow speaker cannot hold up a command.
    pub(super) fn acknowledge(&self) {
        tokio::spawn(play(self.speaker.clone(), Chime::Wake.sound()));
    }

    pub(super) async fn say(&self, text: &str, or_else: Chime) -> Echo {
        match self.speak(text).await {
            Ok(echo) => echo,
            Err(error) => {
                tracing::warn!("{error}");
                play(self.speaker.clone(), or_else.sound()).await
            }
        }
    }

    async fn speak(&self, text: &str) -> Result<Echo> {
        let late = |_| Error::new("Home Assistant's speech did not come in time", "check its TTS engine");
        match tokio::time::timeout(SPEECH_WAIT, self.voice.say(text)).await.map_err(late)?? {
            Spoken::Audio(file) => Ok(play(self.speaker.clone(), audio::decode(file)?).await),
            Spoken::OnPlayer { lasts } => Ok(Echo::Coming { lasts }),
        }
    }
}

async fn play(speaker: Speaker, sound: Sound) -> Echo {
    if let Err(error) = speaker.play(sound).await {
        tracing::warn!("{error}");
    }
    Echo::Fading
}
