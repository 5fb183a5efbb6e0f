//! A turn that starts from sound. Silence and noise never reach the rules.

use std::{sync::Arc, time::Duration};

use tokio::time::Instant;

use super::{Assistant, SWITCHED_OFF, review::Reviewer};
use crate::{
    error::Result,
    plan::Ending,
    transcribe::{Hint, Review, Transcriber},
    turn::{Context, Record},
};

/// What an utterance was recognised as.
pub(crate) struct Heard {
    /// `None` if nobody spoke.
    pub(crate) words: Result<Option<String>>,
    pub(crate) took: Duration,
}

impl Heard {
    pub(crate) fn nothing() -> Self {
        Self { words: Ok(None), took: Duration::ZERO }
    }
}

impl Assistant {
    pub(crate) async fn hear(&self, transcriber: &Transcriber, utterance: Vec<f32>, context: &Context) -> Record {
        self.answer(self.recognise(transcriber, utterance, context).await, context).await
    }

    /// It changes nothing, so it may run on a guess, and be dropped at any point.
    pub(crate) async fn recognise(&self, transcriber: &Transcriber, utterance: Vec<f32>, context: &Context) -> Heard {
        let began = Instant::now();
        if !self.hass().controls().enabled {
            return Heard::nothing();
        }
        let reviewer = Reviewer {
            assistant: self.clone(),
            area: context.area_in(&self.hass().home()),
            focus: self.0.conversations.focus(&context.conversation),
            awaits_yes: self.0.conversations.awaits_yes(&context.conversation),
        };
        let hint = if reviewer.awaits_yes { Hint::Answer } else { Hint::Command };
        let review = Review { hint, choose: Box::new(move |scorer| reviewer.review(scorer)) };
        let heard = transcriber.reviewed(utterance, self.names(), Some(review)).await;
        Heard { words: heard.map(|heard| heard.map(|heard| heard.text)), took: began.elapsed() }
    }

    /// Takes the turn for what was heard.
    pub(crate) async fn answer(&self, heard: Heard, context: &Context) -> Record {
        let mut record = match heard.words {
            Ok(Some(text)) => return self.take_turn(&text, context, heard.took).await,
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
        record.translate(&self.0.understander.wording().await);
        (record.timings_ms.transcribe, record.timings_ms.total) = (heard.took, heard.took);
        self.end_unheard(record).await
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
