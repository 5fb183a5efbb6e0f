//! One room's loop: wake, listen, take a turn, answer. Sound reaches it over a channel, so its microphone may be
//! anywhere. It must never listen while it speaks.

mod ear;
mod mouth;

use std::time::{Duration, Instant};

use serde::Deserialize;
use tokio::sync::broadcast::{self, error::RecvError};

use crate::{
    assistant::Assistant,
    audio::Chime,
    listen::{Echo, Expect, Heard},
    transcribe::Transcriber,
    turn::{Context, Event, Events},
};
pub(crate) use ear::{Ear, Input};
pub(crate) use mouth::Mouth;

/// Without a limit, a television could keep the bridge asking and listening for ever.
const MOST_QUESTIONS: u32 = 3;
const LONGEST_RINGING: Duration = Duration::from_secs(120);
/// The listener's own limits count samples, so they never run out while there is no microphone.
const LISTENER_WAIT: Duration = Duration::from_secs(30);

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Settings {
    /// The area in which the speaker stands.
    pub(crate) area: Option<String>,
}

pub(crate) struct Room {
    pub(crate) ear: Ear,
    pub(crate) mouth: Mouth,
    pub(crate) assistant: Assistant,
    pub(crate) transcriber: Transcriber,
    pub(crate) context: Context,
    pub(crate) events: Events,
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
                        let command = self.listen().await.utterance;
                        self.converse(command).await;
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

    async fn listen(&mut self) -> Listened {
        let mut woke = false;
        while let Ok(Some(heard)) = tokio::time::timeout(LISTENER_WAIT, self.ear.heard.recv()).await {
            match heard {
                Heard::Wake { score } => {
                    woke = true;
                    self.wake(score);
                }
                Heard::Pause(_) | Heard::Resumed => {}
                Heard::End(utterance) => return Listened { utterance, woke },
            }
        }
        self.tell(Input::Resume(Echo::Fading, Expect::WakeWord)).await;
        Listened { utterance: None, woke }
    }

    /// Takes a turn, and another for the answer to each question that it leads to.
    async fn converse(&mut self, mut said: Option<Vec<f32>>) {
        for turn in 1.. {
            let Some(utterance) = said else { return };
            let record = self.assistant.hear(&self.transcriber, utterance, &self.context).await;
            let asking = record.outcome.awaits_answer();
            let chime = if record.outcome.is_success() && !asking { Chime::Success } else { Chime::Failure };
            let echo = self.mouth.say(&record.reply, chime).await;
            if !asking || turn > MOST_QUESTIONS {
                return self.tell(Input::Resume(echo, Expect::WakeWord)).await;
            }
            self.tell(Input::Resume(echo, Expect::Answer)).await;
            said = self.listen().await.utterance;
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
                return self.converse(utterance).await;
            }
        }
        self.tell(Input::Resume(Echo::Fading, Expect::WakeWord)).await;
    }

    async fn announce(&mut self, text: &str, or_else: Chime, then: Expect) {
        self.tell(Input::Deafen).await;
        let echo = self.mouth.say(text, or_else).await;
        // A wake that came just before the listener went deaf has no utterance to follow it.
        while self.ear.heard.try_recv().is_ok() {}
        self.tell(Input::Resume(echo, then)).await;
    }

    async fn tell(&self, input: Input) {
        // A listener that has died ends `run` by closing its other channel.
        let _ = self.ear.input.send(input).await;
    }
}
