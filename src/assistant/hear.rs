//! A turn that starts from sound. Silence and noise never reach the rules.

use std::{sync::Arc, time::Duration};

use tokio::time::Instant;

use super::{
    Assistant, TIME_TO_ACT, TURN_WAIT, Task, Turn,
    consent::{Evidence, Speech},
    slot::{Slot, in_time},
};
use crate::{
    decide::{self, Decision, Transcript, Weights},
    error::{Error, Result},
    language::{self, Proposals},
    listen,
    phrase::Phrase,
    plan::Ending,
    transcribe::{Pass, Propose, Transcriber},
    turn::{Context, Record},
    understand::Request,
};

/// What an utterance was recognised as.
#[derive(Clone)]
pub(crate) struct Recognition {
    /// `None` if nobody spoke, or it is not clear what they said.
    pub(crate) words: Result<Option<String>>,
    /// A command that was probably said. It is kept apart from `words`, so that nothing takes it for them.
    pub(crate) guess: Option<String>,
    /// From 0 to 1, how much the last word sounded as if more were coming.
    pub(crate) goes_on: f32,
    pub(crate) took: Duration,
    /// A turn's deadline counts from here.
    pub(crate) last_word: Instant,
    pub(crate) speech: Speech,
}

pub(super) enum Hearing {
    Words(Transcript),
    Guess(String),
    /// Words that are in doubt, and stop where no sentence can.
    Unfinished,
    Nothing,
}

impl From<Option<Transcript>> for Hearing {
    fn from(transcript: Option<Transcript>) -> Self {
        transcript.map_or(Self::Nothing, Self::Words)
    }
}

impl Recognition {
    pub(crate) fn nothing() -> Self {
        let (last_word, evidence) = (Instant::now(), Evidence::Transcript);
        Self {
            words: Ok(None),
            guess: None,
            goes_on: 0.0,
            took: Duration::ZERO,
            last_word,
            speech: Speech { evidence, began: last_word },
        }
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
                self.hear_answer_to_guess(transcriber, &utterance, context).await
            } else {
                self.hear_command(transcriber, &utterance, context).await
            }
        };
        let Some(heard) = in_time(last_word + TURN_WAIT - TIME_TO_ACT, hearing).await else {
            return Recognition::too_late(last_word);
        };
        let is_yes = matches!(&heard, Ok(Hearing::Words(heard)) if heard.begins_with_clear_yes);
        let speech = Speech { evidence: if is_yes { Evidence::ClearYes } else { Evidence::Transcript }, began };
        let goes_on = match &heard {
            Ok(Hearing::Words(heard)) => heard.goes_on,
            Ok(Hearing::Unfinished) => 1.0,
            _ => 0.0,
        };
        let (words, guess) = match heard {
            Ok(Hearing::Words(heard)) => (Ok(Some(heard.text().into())), None),
            Ok(Hearing::Guess(text)) => (Ok(None), Some(text)),
            Ok(Hearing::Nothing | Hearing::Unfinished) => (Ok(None), None),
            Err(error) => (Err(error), None),
        };
        Recognition { words, guess, goes_on, took: last_word.elapsed(), last_word, speech }
    }

    /// Transcribes and decides, and does both again while the decision is to listen again.
    pub(super) async fn hear_command(
        &self,
        transcriber: &Transcriber,
        utterance: &[f32],
        context: &Context,
    ) -> Result<Hearing> {
        let (understander, focus) = (&self.0.understander, self.0.conversations.focus(&context.conversation));
        let area = context.area_in(&self.hass().home());
        let (mut evidence, mut pass) = (decide::Evidence::default(), Pass::First);
        loop {
            let Some(transcript) = self.transcribe(transcriber, utterance, pass).await? else {
                return Ok(Hearing::Nothing);
            };
            tracing::debug!("heard {transcript:?}");
            let sentences = understander.sentences();
            let can_weigh = understander.is_english() || sentences.is_some();
            if transcript.has_words() && (!can_weigh || understander.has_pattern(transcript.text())) {
                return Ok(Hearing::Words(transcript));
            }
            let request = Request { text: transcript.text(), area: area.as_ref(), focus: &focus, ..Request::default() };
            match &sentences {
                Some(sentences) => understander.weigh(transcript.clone(), sentences, request, &mut evidence).await,
                None => understander.in_situation(request, |situation| evidence.add(transcript.clone(), situation)),
            }
            let weights = if sentences.is_some() { Weights::outside_english() } else { Weights::default() };
            let decision = decide::decide(&evidence, &weights);
            // The rules know nothing of the user's own sentences in Home Assistant, and must not mend one away.
            let is_kept =
                matches!(decision, Decision::Act(own) | Decision::PassOn(own) if own.text == transcript.text());
            if is_kept || (transcript.has_words() && understander.may_be_own(request).await) {
                return Ok(Hearing::Words(transcript));
            }
            match decision {
                Decision::Act(own) | Decision::PassOn(own) => {
                    return Ok(Hearing::Words(Transcript { goes_on: transcript.goes_on, ..own.text.clone().into() }));
                }
                Decision::Ask(_) | Decision::Reject if sentences.is_none() && language::dangles(transcript.text()) => {
                    return Ok(Hearing::Unfinished);
                }
                Decision::Ask(own) => return Ok(Hearing::Guess(own.text.clone())),
                Decision::Reject => return Ok(Hearing::Nothing),
                Decision::ListenAgain => pass = Pass::after(&transcript, understander.is_english(), transcriber).await,
            }
        }
    }

    /// One pass over an utterance, with this home's sentences in mind.
    pub(crate) async fn transcribe(
        &self,
        transcriber: &Transcriber,
        utterance: &[f32],
        pass: Pass,
    ) -> Result<Option<Transcript>> {
        let hass = self.hass().clone();
        let propose = move |heard: &str| {
            let usual = Proposals::usual(&hass.home());
            if usual.has(heard) { usual } else { Proposals::near(heard, &hass.home()) }
        };
        let propose = self.0.understander.sentences().map_or(Propose::English(Box::new(propose)), Propose::Foreign);
        transcriber.score(utterance.into(), self.names(), pass, propose).await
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
        self.take_heard_turn(&heard, context, slot).await.finish().await
    }

    pub(super) async fn take_heard_turn(&self, heard: &Recognition, context: &Context, slot: Slot) -> Turn<'_> {
        let task = match (&heard.words, &heard.guess) {
            (Ok(Some(text)), _) => Task::Understand(text),
            // A sound that holds no clear words is an unclear answer too.
            (Ok(None), _) if self.awaits_yes(heard, context) => Task::Understand(""),
            (Ok(None), Some(text)) => Task::Offer(text),
            (words, _) => Task::Unheard(words.as_ref().err()),
        };
        self.take_turn(task, Some(heard), context, slot).await
    }

    /// The names that Whisper should lean towards.
    fn names(&self) -> Arc<[String]> {
        self.hass().home().names.written.clone()
    }
}

impl Turn<'_> {
    pub(super) fn say_unheard(&mut self, error: Option<&Error>) {
        match error {
            Some(error) => {
                tracing::error!("{error}");
                self.record.end(Ending::Failed, format!("I couldn't make that out: {error}."));
            }
            None if !self.parts.executor.hass.controls().enabled => {
                self.record.end_with(Ending::Refused, Phrase::SwitchedOff)
            }
            None => self.record.end_with(Ending::NotUnderstood, Phrase::NotCaught),
        }
    }
}
