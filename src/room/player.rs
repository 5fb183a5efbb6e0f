//! What a room says: Home Assistant's speech, or a chime when there is none.
//! A failure here is reported, and never changes a turn's outcome.

use std::{sync::Arc, time::Duration};

use tokio::{
    sync::{mpsc, oneshot},
    time::timeout,
};

use super::{RoomServices, Settings};
use crate::{
    device::audio::{self, Chime, Parts, Sound, Speaker},
    error::{Error, Result},
    hass::{Spoken, Voice},
    listen::Echo,
    turn::{Part, Record},
};

/// The room is deaf meanwhile, and a reply any later than this would be a surprise.
const SPEECH_WAIT: Duration = Duration::from_secs(12);

/// A ring does not wait long for its words.
const RING_SPEECH_WAIT: Duration = Duration::from_secs(4);

/// How much longer than its sound another machine may take.
const REMOTE_GRACE: Duration = Duration::from_secs(10);

/// A sound, and whom to tell when it has been played.
pub(crate) type Playing = (Parts, oneshot::Sender<()>);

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

    /// Whether replies go to the room's own speaker, and not to a media player.
    fn speaks_in_the_room(&self) -> bool;

    /// Whether a chime says enough about this turn.
    fn only_chimes(&self, record: &Record) -> bool;

    /// A ring has its sound first, and then its words if they can be had.
    fn say(&self, text: &str, or_else: Chime, is_ring: bool) -> impl Future<Output = Echo> + Send;

    /// On the room's own speaker.
    fn play_recording(&self, sound: Sound) -> impl Future<Output = Echo> + Send;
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
            let (player, gain) = (self.clone(), self.services.gain(&self.room, &self.settings, false));
            tokio::spawn(async move { player.play(Chime::Wake.sound(), &[], gain).await });
        }
    }

    fn prepare(&self, text: &str) {
        self.voice.prepare(text);
    }

    fn speaks_in_the_room(&self) -> bool {
        !self.voice.has_player()
    }

    fn only_chimes(&self, record: &Record) -> bool {
        self.settings.only_chimes(record, &self.services.assistant.hass().home())
    }

    async fn say(&self, text: &str, or_else: Chime, is_ring: bool) -> Echo {
        let gain = match or_else {
            Chime::Alarm(_) => self.settings.alarm_gain(),
            _ => self.services.gain(&self.room, &self.settings, is_ring),
        };
        let parts = self.voice.parts(text);
        let Some((first, rest)) = parts.split_first().filter(|_| !text.is_empty()) else {
            return self.play(or_else.sound(), &[], gain).await;
        };
        if is_ring {
            return self.ring(or_else.sound(), first, rest, gain).await;
        }
        match self.speech(first).await {
            Some(Speech::Sound(sound)) => self.play(sound.without_leading_silence(), rest, gain).await,
            Some(Speech::OnPlayer { lasts }) => Echo::Coming { lasts },
            None => self.play(or_else.sound(), &[], gain).await,
        }
    }

    async fn play_recording(&self, sound: Sound) -> Echo {
        self.play(sound, &[], self.services.gain(&self.room, &self.settings, false)).await
    }
}

enum Speech {
    Sound(Sound),
    OnPlayer { lasts: Duration },
}

impl ReplyPlayer {
    async fn ring(&self, bell: Sound, first: &str, rest: &[&str], gain: f32) -> Echo {
        match timeout(RING_SPEECH_WAIT, self.speech(first)).await.ok().flatten() {
            Some(Speech::Sound(words)) => {
                let samples = [bell.samples_at(words.rate).unwrap_or_default(), words.samples].concat();
                self.play(Sound { samples, rate: words.rate }, rest, gain).await
            }
            Some(Speech::OnPlayer { lasts }) => {
                self.play(bell, &[], gain).await;
                Echo::Coming { lasts }
            }
            None => self.play(bell, &[], gain).await,
        }
    }

    /// `None` once the fault has been reported.
    async fn speech(&self, text: &str) -> Option<Speech> {
        let late = Error::new("Home Assistant's speech did not come in time", "check its TTS engine");
        let spoken = timeout(SPEECH_WAIT, self.voice.say(text)).await.unwrap_or(Err(late));
        let was_ready = matches!(spoken, Ok(Spoken::Ready(_)));
        let speech: Result<_> = spoken.and_then(|spoken| match spoken {
            Spoken::Audio(file) | Spoken::Ready(file) => audio::decode(file).map(Speech::Sound),
            Spoken::OnPlayer { lasts } => Ok(Speech::OnPlayer { lasts }),
        });
        if speech.is_err() || !was_ready {
            self.services.events.report(Part::Speech, speech.as_ref().err().cloned());
        }
        speech.ok()
    }

    /// The speech of the `rest` is fetched while `first` sounds.
    async fn play(&self, first: Sound, rest: &[&str], gain: f32) -> Echo {
        let (rate, lasts) = (first.rate, first.lasts());
        let (parts, more) = Parts::beginning_with(first.times(gain));
        let fetching = self.fetch_into(more, rest, rate, gain);
        match &self.speaker {
            SpeakerLink::Local(speaker) => {
                let (_, played) = tokio::join!(biased; fetching, speaker.play(parts));
                self.services.events.report(Part::Speaker, played.err());
            }
            SpeakerLink::Remote(sounds) => {
                let (done, played) = oneshot::channel();
                let (longer_by, _) = tokio::join!(biased; fetching, timeout(REMOTE_GRACE, sounds.send((parts, done))));
                // Whoever keeps the connection logs its faults.
                let _ = timeout(lasts + longer_by + REMOTE_GRACE, played).await;
            }
        }
        Echo::Fading
    }

    /// Gives how long they last. If one cannot be had, the failure chime tells that the reply was not whole.
    async fn fetch_into(&self, more: mpsc::Sender<Sound>, texts: &[&str], rate: u32, gain: f32) -> Duration {
        let mut lasts = Duration::ZERO;
        for text in texts {
            let (sound, is_lost) = match self.speech(text).await {
                Some(Speech::Sound(sound)) => (sound, false),
                _ => (Chime::Failure.sound(), true),
            };
            lasts += sound.lasts();
            // Another engine may have stood in.
            let sound = Sound { samples: sound.samples_at(rate).unwrap_or_default(), rate };
            if more.try_send(sound.times(gain)).is_err() || is_lost {
                break;
            }
        }
        lasts
    }
}
