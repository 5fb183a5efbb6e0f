//! A turn that starts from sound. Silence and noise never reach the rules.

use std::{sync::Arc, time::Duration};

use tokio::time::Instant;

use super::{
    Assistant, SWITCHED_OFF, TIME_TO_ACT, TURN_WAIT,
    consent::{Evidence, Speech},
    review::Reviewer,
    slot::{Slot, in_time},
};
use crate::{
    error::{Error, Result},
    listen,
    plan::Ending,
    reply::Wording,
    transcribe::Transcriber,
    turn::{Context, Record, Transcript},
};

/// What an utterance was recognised as.
pub(crate) struct Recognition {
    /// `None` if nobody spoke.
    pub(crate) words: Result<Option<String>>,
    pub(crate) took: Duration,
    /// A turn's deadline counts from here.
    pub(crate) last_word: Instant,
    pub(crate) speech: Speech,
}

impl Recognition {
    pub(crate) fn nothing() -> Self {
        let (last_word, evidence) = (Instant::now(), Evidence::Transcript);
        Self { words: Ok(None), took: Duration::ZERO, last_word, speech: Speech { evidence, began: last_word } }
    }

    /// Words that another program has heard, or had typed.
    pub(crate) fn relayed(text: &str) -> Self {
        let speech = Speech { evidence: Evidence::Relayed, began: Instant::now() };
        Self { words: Ok(Some(text.into())), speech, ..Self::nothing() }
    }

    /// For an utterance that has waited for Whisper `since` then.
    pub(crate) fn too_late(since: Instant) -> Self {
        let error = Error::new("Whisper did not get to the recording in time", "send it again");
        Self { words: Err(error), took: since.elapsed(), last_word: since, ..Self::nothing() }
    }
}

impl Assistant {
    /// Takes the turn for a recording. `recognition` starts once the conversation's earlier turns have ended,
    /// since one of them may ask the question that it answers.
    pub(crate) async fn hear(&self, recognition: impl Future<Output = Recognition>, context: &Context) -> Record {
        let arrived = Instant::now();
        let slot = self.0.slots.enter(&context.conversation, arrived).await;
        let heard = in_time(slot.ends, recognition).await.unwrap_or_else(|| Recognition::too_late(arrived));
        self.answer_in(slot, heard, context).await
    }

    /// It changes nothing, so it may run on a guess, and be dropped at any point.
    pub(crate) async fn recognise(
        &self,
        transcriber: &Transcriber,
        utterance: Vec<f32>,
        context: &Context,
    ) -> Recognition {
        if !self.hass().controls().enabled {
            return Recognition::nothing();
        }
        let last_word = Instant::now();
        let began = last_word.checked_sub(listen::duration(utterance.len())).unwrap_or(last_word);
        let hearing = async {
            if self.0.conversations.awaits_yes(&context.conversation, began) {
                self.hear_answer(transcriber, &utterance, context).await
            } else if self.0.conversations.has_guessed(&context.conversation, began) {
                self.hear_answer_to_guess(transcriber, utterance, context).await
            } else {
                self.hear_command(transcriber, utterance, context).await
            }
        };
        let Some(heard) = in_time(last_word + TURN_WAIT - TIME_TO_ACT, hearing).await else {
            return Recognition::too_late(last_word);
        };
        let is_yes = matches!(&heard, Ok(Some(heard)) if heard.begins_with_clear_yes);
        let speech = Speech { evidence: if is_yes { Evidence::ClearYes } else { Evidence::Transcript }, began };
        Recognition {
            words: heard.map(|heard| heard.map(|heard| heard.text)),
            took: last_word.elapsed(),
            last_word,
            speech,
        }
    }

    pub(super) async fn hear_command(
        &self,
        transcriber: &Transcriber,
        utterance: Vec<f32>,
        context: &Context,
    ) -> Result<Option<Transcript>> {
        let reviewer = Reviewer {
            assistant: self.clone(),
            area: context.area_in(&self.hass().home()),
            focus: self.0.conversations.focus(&context.conversation),
        };
        transcriber.reviewed(utterance, self.names(), Some(Box::new(move |scorer| reviewer.review(scorer)))).await
    }

    /// Whether what was heard is the answer to a question that opens the house.
    pub(crate) fn awaits_yes(&self, heard: &Recognition, context: &Context) -> bool {
        self.0.conversations.awaits_yes(&context.conversation, heard.speech.began)
    }

    /// Takes the turn for what was heard.
    pub(crate) async fn answer(&self, heard: Recognition, context: &Context) -> Record {
        self.answer_in(self.0.slots.enter(&context.conversation, heard.last_word).await, heard, context).await
    }

    async fn answer_in(&self, slot: Slot, heard: Recognition, context: &Context) -> Record {
        let mut record = match &heard.words {
            Ok(Some(text)) => return self.take_turn(text, context, slot, Some(&heard), Instant::now()).await,
            // A sound that holds no words is an unclear answer too.
            Ok(None) if self.awaits_yes(&heard, context) => {
                return self.take_turn("", context, slot, Some(&heard), Instant::now()).await;
            }
            Ok(None) if !self.hass().controls().enabled => {
                Record { outcome: Ending::Refused, reply: SWITCHED_OFF.into(), ..Record::unheard(context) }
            }
            Ok(None) => Record::unheard(context),
            Err(error) => {
                tracing::error!("{error}");
                let mut record = Record::unheard(context);
                record.end(Ending::Failed, format!("I couldn't make that out: {error}."));
                record
            }
        };
        record.translate(&in_time(slot.ends, self.0.understander.wording()).await.unwrap_or(Wording::Missing));
        (record.timings_ms.transcribe, record.timings_ms.total) = (heard.took, heard.took);
        self.end_unheard(record, slot.ends).await
    }

    /// Whether the utterance tells a ringing timer to stop. It is no turn, and changes nothing.
    pub(crate) async fn hears_stop(&self, transcriber: &Transcriber, utterance: Vec<f32>) -> bool {
        matches!(transcriber.transcribe(utterance, self.names()).await, Ok(Some(heard)) if self.0.understander.is_stop(&heard.text))
    }

    /// The names that Whisper should lean towards.
    fn names(&self) -> Arc<[String]> {
        self.hass().home().names.written.clone()
    }
}
