//! The question before the house is opened, and its spoken answer. A bare yes counts only if the local Whisper heard
//! it on the sound alone; any other transcript must be the language's confirming phrase. What is unclear runs nothing.

use std::ops::ControlFlow;

use tokio::time::Instant;

use super::{Assistant, Pending, Turn, hear::Hearing};
use crate::{
    decide::Transcript,
    error::Result,
    home::EntityId,
    language::Control,
    phrase::Phrase,
    plan::{Ending, Plan, Unconfirmed},
    transcribe::{Transcriber, foreground},
    turn::{CallRecord, CallResult, Context, UnderstoodBy},
    understand::{Answer, Request},
};

/// How words that were not typed came about.
#[derive(Clone, Copy)]
pub(crate) struct Speech {
    pub(super) evidence: Evidence,
    /// An answer is in time if it began in time, however long a television or Whisper then take.
    pub(super) began: Instant,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Evidence {
    /// Text from another program, which may have heard it with any engine.
    Relayed,
    Transcript,
    /// A transcript whose first word is a yes on the sound alone.
    ClearYes,
}

/// A plan that waits for a yes.
pub(super) struct Question {
    pub(super) plan: Plan,
    pub(super) subject: Option<EntityId>,
    pub(super) own_reply: Option<String>,
    /// The words to ask it with once more, until they have been used.
    pub(super) again: Option<String>,
}

impl Assistant {
    /// Hears an utterance with no hint. A remote engine gives no scores, so a bare yes is left to the local one.
    pub(super) async fn hear_answer(
        &self,
        transcriber: &Transcriber,
        utterance: &[f32],
        context: &Context,
    ) -> Result<Hearing> {
        let remote = transcriber.remotely(utterance).await.flatten();
        if remote.as_ref().is_some_and(|heard| self.settles(heard)) {
            return Ok(remote.into());
        }
        let whole = match transcriber.answer(utterance.into()).await {
            Ok(Some(heard)) if self.settles(&heard) => return Ok(Hearing::Words(heard)),
            Err(error) if remote.is_some() => {
                tracing::warn!("a yes cannot be checked: {error}");
                return Ok(remote.into());
            }
            local => remote.or(local?),
        };
        let text = whole.as_ref().map_or("", Transcript::text);
        let (area, focus) = (context.area_in(&self.hass().home()), self.0.conversations.focus(&context.conversation));
        if self
            .0
            .understander
            .is_command(Request { text, area: area.as_ref(), focus: &focus, ..Request::default() })
            .await
        {
            return self.hear_command(transcriber, utterance, context).await;
        }
        // "Yes, but wait" is one speaker's, however softly it ends.
        let over_talk = foreground(utterance).filter(|_| !self.0.understander.begins_like_a_yes(text));
        let Some(sound) = over_talk else { return Ok(whole.into()) };
        Ok(transcriber.answer(sound).await?.filter(|heard| self.settles(heard)).or(whole).into())
    }

    fn settles(&self, heard: &Transcript) -> bool {
        self.0.understander.spoken_answer(heard.text(), heard.begins_with_clear_yes).is_some()
    }
}

impl Turn<'_> {
    pub(super) fn ask_for_a_yes(&mut self, unconfirmed: &Unconfirmed, own_reply: Option<String>) {
        let words = self.with_home(|home| self.wording.confirmation(unconfirmed, home));
        let can_check = |speech: Speech| speech.evidence != Evidence::Relayed && self.parts.understander.is_english();
        let reply = self.with_how_to_answer(&words, !self.speech.is_none_or(can_check));
        let (plan, subject) = (unconfirmed.plan().clone(), unconfirmed.subject().cloned());
        self.put(Question { plan, subject, own_reply, again: Some(words) }, reply);
    }

    /// Takes spoken words as the answer to `question`. The turn goes on only if they are clearly a command instead.
    pub(super) async fn take_answer(&mut self, text: &str, speech: Speech, mut question: Question) -> ControlFlow<()> {
        let understander = &self.parts.understander;
        if let Some(answer) = understander.spoken_answer(text, speech.evidence == Evidence::ClearYes) {
            self.record.understood_by = Some(UnderstoodBy::Rules);
            let control = if answer == Answer::Yes { Control::Yes } else { Control::No };
            self.obey(control, Some(Pending::Yes(question))).await;
        } else if understander
            .is_command(Request { text, chosen: &[], ..self.conversation.current(self.area.as_ref()) })
            .await
        {
            return ControlFlow::Continue(());
        } else if let Some(words) = question.again.take() {
            let again = self.with_how_to_answer(&words, true);
            self.put(question, format!("{} {again}", self.wording.fixed(Phrase::NotCaught)));
        } else {
            self.record.end_with(Ending::NotUnderstood, Phrase::NoClearYes);
        }
        ControlFlow::Break(())
    }

    fn with_how_to_answer(&self, question: &str, needs_phrase: bool) -> String {
        let phrase = needs_phrase.then(|| self.parts.understander.confirming_phrase());
        self.wording.how_to_answer(phrase).map_or_else(|| question.into(), |how| format!("{question} {how}"))
    }

    fn put(&mut self, question: Question, reply: String) {
        self.record.calls = question.plan.calls().map(|call| CallRecord::new(call, CallResult::Planned)).collect();
        self.say(Ending::Confirm, reply);
        self.conversation.wait_for(Pending::Yes(question));
    }
}
