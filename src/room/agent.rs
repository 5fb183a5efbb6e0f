//! What listening needs from recognition and from the assistant, so that a room can be tested with neither.

use std::time::Duration;

use tokio::sync::watch;

use super::Words;
use crate::{
    assistant::{Acted, Assistant, Interjection, Recognition, Sequel},
    decide::AtPause,
    home::Controls,
    listen::Fingerprint,
    transcribe::Transcriber,
    turn::{Context, Record},
    utterance::{Guess, Prospect},
};

pub(crate) trait Agent: Clone + Send + Sync + 'static {
    type Recognition: Clone + Send + Sync;
    /// A turn that was taken before its utterance had ended.
    type Acted: Send + Sync;

    fn controls(&self) -> watch::Receiver<Controls>;

    /// Someone has begun to speak.
    fn expect_a_sentence(&self);

    /// This and `speculate` change nothing, and may be dropped at any point.
    fn recognise(&self, speech: Vec<f32>) -> impl Future<Output = Self::Recognition> + Send;

    fn speculate(&self, heard: Self::Recognition) -> impl Future<Output = AgentGuess<Self>> + Send;

    /// For comparing with what other rooms heard.
    fn words(&self, heard: &Self::Recognition) -> Words;

    fn act_early(&self, heard: Self::Recognition) -> impl Future<Output = Self::Acted> + Send;

    fn record(acted: &Self::Acted) -> &Record;

    fn answer(&self, heard: Self::Recognition) -> impl Future<Output = Record> + Send;

    /// Puts an early turn right by the `whole` utterance. `None` if it stands.
    fn go_on(
        &self,
        acted: Self::Acted,
        whole: Self::Recognition,
        sequel: Sequel,
    ) -> impl Future<Output = Option<Record>> + Send;

    /// What a few words mean to a reply or something that rings. They are no turn, and change nothing.
    fn overhear(&self, speech: Vec<f32>) -> impl Future<Output = Option<Interjection>> + Send;

    /// Whether a part of `reply` would stop it.
    fn mentions_stop(&self, reply: &str) -> bool;

    fn drop_question(&self);

    /// Takes the turn for a no.
    fn decline(&self) -> impl Future<Output = Record> + Send;

    /// Takes the turn that puts off what rings.
    fn snooze(&self, length: Option<Duration>) -> impl Future<Output = Record> + Send;
}

pub(crate) type AgentGuess<A> = Guess<<A as Agent>::Recognition>;

/// The assistant, as one room or one pipeline speaks to it.
#[derive(Clone)]
pub(crate) struct AssistantAgent {
    pub(crate) assistant: Assistant,
    pub(crate) transcriber: Transcriber,
    pub(crate) context: Context,
}

impl Agent for AssistantAgent {
    type Recognition = Recognition;
    type Acted = Acted;

    fn controls(&self) -> watch::Receiver<Controls> {
        self.assistant.hass().follow_controls()
    }

    fn expect_a_sentence(&self) {
        self.assistant.expect_a_sentence();
    }

    async fn recognise(&self, speech: Vec<f32>) -> Recognition {
        self.assistant.recognise(&self.transcriber, speech, &self.context).await
    }

    async fn speculate(&self, heard: Recognition) -> AgentGuess<Self> {
        let AtPause { words, likely_reply } = self.assistant.speculate(&heard, &self.context).await;
        Guess { prospect: Prospect { words, goes_on: heard.goes_on }, words: heard, likely_reply }
    }

    fn words(&self, heard: &Recognition) -> Words {
        match &heard.words {
            Ok(Some(text)) => Words::new(text, self.assistant.makes_sense(text, &self.context)),
            _ => Words::default(),
        }
    }

    async fn act_early(&self, heard: Recognition) -> Acted {
        self.assistant.act_early(heard, &self.context).await
    }

    fn record(acted: &Acted) -> &Record {
        &acted.record
    }

    async fn answer(&self, heard: Recognition) -> Record {
        self.assistant.answer(heard, &self.context).await
    }

    async fn go_on(&self, acted: Acted, whole: Recognition, sequel: Sequel) -> Option<Record> {
        self.assistant.go_on(acted, whole, sequel, &self.context).await
    }

    async fn overhear(&self, speech: Vec<f32>) -> Option<Interjection> {
        self.assistant.overhear(&self.transcriber, speech, &self.context).await
    }

    fn mentions_stop(&self, reply: &str) -> bool {
        self.assistant.mentions_stop(reply)
    }

    fn drop_question(&self) {
        self.assistant.drop_question(&self.context);
    }

    async fn decline(&self) -> Record {
        self.assistant.answer(Recognition::relayed("No."), &self.context).await
    }

    async fn snooze(&self, length: Option<Duration>) -> Record {
        let text = match length.map(|length| length.as_secs()) {
            None => "Snooze.".into(),
            Some(seconds) if seconds % 60 == 0 => format!("Snooze for {} minutes.", seconds / 60),
            Some(seconds) => format!("Snooze for {seconds} seconds."),
        };
        self.assistant.answer(Recognition::relayed(&text), &self.context).await
    }
}

/// Takes the fingerprint while Whisper works, so that it adds no delay.
pub(crate) async fn recognise_with_fingerprint<A: Agent>(agent: &A, speech: Vec<f32>) -> (A::Recognition, Fingerprint) {
    tokio::join!(biased; agent.recognise(speech.clone()), async { Fingerprint::of(&speech) })
}
