//! One room's loop: wake, listen, take a turn, answer. Sound reaches it over a channel, so its microphone may be
//! anywhere. It must never listen while it speaks.

mod attend;
mod ear;
mod mouth;
mod pace;

use std::time::{Duration, Instant};

use serde::Deserialize;
use tokio::sync::broadcast::{self, error::RecvError};

use crate::{
    assistant::Assistant,
    audio::Chime,
    listen::{Echo, Expect, Heard},
    transcribe::Transcriber,
    turn::{Context, Event, Events, Record},
};
pub(crate) use ear::{Ear, Input};
pub(crate) use mouth::Mouth;

/// Without a limit, a television could keep the bridge asking and listening for ever.
const MOST_QUESTIONS: u32 = 3;
const LONGEST_RINGING: Duration = Duration::from_secs(120);
/// The listener's own limits count samples, so they never run out while there is no microphone.
const LISTENER_WAIT: Duration = Duration::from_secs(30);

#[derive(Debug, Clone, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Settings {
    /// The area in which the speaker stands.
    pub(crate) area: Option<String>,
    /// Whether a harmless command may run before the silence that ends its utterance.
    pub(crate) early_action: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self { area: None, early_action: true }
    }
}

pub(crate) struct Room {
    pub(crate) ear: Ear,
    pub(crate) mouth: Mouth,
    pub(crate) assistant: Assistant,
    pub(crate) transcriber: Transcriber,
    pub(crate) context: Context,
    pub(crate) events: Events,
    pub(crate) early_action: bool,
}

/// What came of listening.
struct Listened {
    utterance: Option<Vec<f32>>,
    woke: bool,
}

impl Room {
    /// Returns only if the listener's thread has died. `news` brings what is to be said unasked.
    pub(crate) async fn run(mut self, mut news: broadcast::Receiver<(Instant, Event)>) {
        loop {
            tokio::select! {
                heard = self.ear.heard.recv() => match heard {
                    Some(Heard::Wake { score }) => {
                        self.wake(score);
                        let turn = self.attend().await;
                        self.converse(turn).await;
                    }
                    Some(_) => {}
                    None => return,
                },
                event = news.recv() => match event {
                    Ok((_, Event::TimerFinished { text })) => self.ring(&text).await,
                    Ok((_, Event::Announce { text })) => self.announce(&text, Chime::Failure, Expect::WakeWord).await,
                    Ok(_) | Err(RecvError::Lagged(_)) => {}
                    Err(RecvError::Closed) => return,
                },
            }
        }
    }

    fn wake(&self, score: f32) {
        self.events.emit(Event::Woke { score });
        self.mouth.acknowledge();
        self.assistant.expect_a_sentence();
    }

    /// Only gathers the utterance, for when its words may not be a command.
    async fn listen(&mut self) -> Listened {
        let mut woke = false;
        while let Ok(Some(heard)) = tokio::time::timeout(LISTENER_WAIT, self.ear.heard.recv()).await {
            match heard {
                Heard::Wake { score } => {
                    woke = true;
                    self.wake(score);
                }
                Heard::Pause(_) | Heard::Lull | Heard::Resumed => {}
                Heard::End(utterance) => return Listened { utterance, woke },
            }
        }
        self.rest().await;
        Listened { utterance: None, woke }
    }

    /// Answers a turn, and takes another for the answer to each question that it leads to.
    async fn converse(&mut self, mut taken: Option<Record>) {
        for turn in 1.. {
            let Some(record) = taken else { return };
            let asking = record.outcome.awaits_answer();
            let chime = if record.outcome.is_success() && !asking { Chime::Success } else { Chime::Failure };
            let echo = self.say(&record.reply, chime).await;
            if !asking || turn > MOST_QUESTIONS {
                return self.tell(Input::Resume(echo, Expect::WakeWord)).await;
            }
            self.tell(Input::Resume(echo, Expect::Answer)).await;
            taken = self.attend().await;
        }
    }

    /// Repeats itself until "stop" or the wake word is heard in a gap. No other words count there.
    async fn ring(&mut self, text: &str) {
        let began = Instant::now();
        while began.elapsed() < LONGEST_RINGING {
            self.announce(text, Chime::Success, Expect::Answer).await;
            let Listened { utterance, woke } = self.listen().await;
            if let Some(utterance) = &utterance
                && self.assistant.hears_stop(&self.transcriber, utterance.clone()).await
            {
                break;
            }
            if woke {
                let Some(utterance) = utterance else { return };
                let turn = self.assistant.hear(&self.transcriber, utterance, &self.context).await;
                return self.converse(Some(turn)).await;
            }
        }
        self.rest().await;
    }

    async fn announce(&mut self, text: &str, or_else: Chime, then: Expect) {
        let echo = self.say(text, or_else).await;
        self.tell(Input::Resume(echo, then)).await;
    }

    async fn say(&mut self, text: &str, or_else: Chime) -> Echo {
        self.tell(Input::Deafen).await;
        let echo = self.mouth.say(text, or_else).await;
        // A wake that came just before the listener went deaf has no utterance to follow it.
        while self.ear.heard.try_recv().is_ok() {}
        echo
    }

    async fn rest(&self) {
        self.tell(Input::Resume(Echo::Fading, Expect::WakeWord)).await;
    }

    async fn tell(&self, input: Input) {
        // A listener that has died ends `run` by closing its other channel.
        let _ = self.ear.input.send(input).await;
    }
}
