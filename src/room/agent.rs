//! What listening needs from recognition and from the assistant, so that a room can be tested with neither.

use tokio::sync::watch;

use super::Words;
use crate::{
    assistant::{Acted, Assistant, Harmless, Interjection, Recognition, Speculation},
    home::Controls,
    listen::Fingerprint,
    transcribe::Transcriber,
    turn::{Context, Record},
    utterance::Guess,
};

pub(crate) trait Agent: Clone + Send + Sync + 'static {
    type Recognition: Send + Sync;
    /// One that may run before its utterance has ended.
    type Command: Send;
    /// The turn that such a command took.
    type Acted: Send;

    fn controls(&self) -> watch::Receiver<Controls>;

    /// Someone has begun to speak.
    fn expect_a_sentence(&self);

    /// This and `speculate` change nothing, and may be dropped at any point.
    fn recognise(&self, speech: Vec<f32>) -> impl Future<Output = Self::Recognition> + Send;

    fn speculate(&self, heard: Self::Recognition) -> impl Future<Output = AgentGuess<Self>> + Send;

    /// For comparing with what other rooms heard.
    fn words(&self, heard: &Self::Recognition) -> Words;

    fn act_early(&self, command: Self::Command) -> impl Future<Output = Self::Acted> + Send;

    fn record(acted: &Self::Acted) -> &Record;

    /// Takes the turn for a whole utterance, which puts its early action right if need be.
    fn answer(&self, heard: Self::Recognition, acted: Option<Self::Acted>) -> impl Future<Output = Record> + Send;

    /// What a few words mean to a reply or a ringing timer. They are no turn, and change nothing.
    fn overhear(&self, speech: Vec<f32>) -> impl Future<Output = Option<Interjection>> + Send;

    /// Whether a part of `reply` would stop it.
    fn mentions_stop(&self, reply: &str) -> bool;

    fn drop_question(&self);

    /// Takes the turn for a no.
    fn decline(&self) -> impl Future<Output = Record> + Send;
}

pub(crate) type AgentGuess<A> = Guess<<A as Agent>::Recognition, <A as Agent>::Command>;

/// The assistant, as one room or one pipeline speaks to it.
#[derive(Clone)]
pub(crate) struct AssistantAgent {
    pub(crate) assistant: Assistant,
    pub(crate) transcriber: Transcriber,
    pub(crate) context: Context,
}

impl Agent for AssistantAgent {
    type Recognition = Recognition;
    type Command = Harmless;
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
        let Speculation { unfinished, likely_reply, harmless } = self.assistant.speculate(&heard, &self.context).await;
        Guess { words: heard, unfinished, likely_reply, harmless }
    }

    fn words(&self, heard: &Recognition) -> Words {
        match &heard.words {
            Ok(Some(text)) => Words::new(text, self.assistant.makes_sense(text, &self.context)),
            _ => Words::default(),
        }
    }

    async fn act_early(&self, command: Harmless) -> Acted {
        self.assistant.act_early(command, &self.context).await
    }

    fn record(acted: &Acted) -> &Record {
        &acted.record
    }

    async fn answer(&self, heard: Recognition, acted: Option<Acted>) -> Record {
        match acted {
            Some(acted) => self.assistant.go_on(acted, heard, &self.context).await,
            None => self.assistant.answer(heard, &self.context).await,
        }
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
}

/// Takes the fingerprint while Whisper works, so that it adds no delay.
pub(crate) async fn recognise_with_fingerprint<A: Agent>(agent: &A, speech: Vec<f32>) -> (A::Recognition, Fingerprint) {
    tokio::join!(biased; agent.recognise(speech.clone()), async { Fingerprint::of(&speech) })
}
