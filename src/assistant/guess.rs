//! A guess is put as a question, and runs only after a yes. That yes says what was meant and no more:
//! a plan that opens the house still needs its own confirmation.

use tokio::time::Instant;

use super::{Assistant, Pending, Turn, hear::Hearing};
use crate::{
    decide::Transcript,
    error::Result,
    language::{Control, Focus, Meaning},
    plan::{Checked, Ending, Plan, Risk, Unconfirmed},
    transcribe::Transcriber,
    turn::{CallRecord, CallResult, Context},
    understand::{Request, Understanding},
};

pub(super) struct Guess {
    pub(super) plan: Plan,
    pub(super) focus: Option<Focus>,
}

impl Assistant {
    /// The hint for commands makes one of a short answer, so the utterance is first heard without it.
    pub(super) async fn hear_answer_to_guess(
        &self,
        transcriber: &Transcriber,
        utterance: &[f32],
        context: &Context,
    ) -> Result<Hearing> {
        if let Some(heard) = transcriber.remotely(utterance).await {
            return Ok(heard.into());
        }
        let is_answer = |heard: &Transcript| {
            let meaning = self.0.understander.rules(Request { text: heard.text(), ..Request::default() });
            heard.begins_with_clear_yes || matches!(meaning, Ok(Meaning::Control(Control::Yes | Control::No)))
        };
        match transcriber.answer(utterance.into()).await?.filter(is_answer) {
            Some(answer) => Ok(Hearing::Words(answer)),
            None => self.hear_command(transcriber, utterance, context).await,
        }
    }
}

impl Turn<'_> {
    /// A guess that could not run is refused at once, since a yes would be wasted on it.
    pub(super) async fn offer(&mut self, guess: Guess, text: &str) {
        let checked = match self.check(guess.plan.clone()).await {
            Ok(checked) => checked,
            Err(rejection) => return self.reject(rejection),
        };
        self.record.calls = checked.plan().calls().map(|call| CallRecord::new(call, CallResult::Planned)).collect();
        let question = match self.parts.understander.is_english() {
            true => self.with_home(|home| self.wording.guess(checked.plan(), home)),
            false => self.wording.did_you_say(text),
        };
        self.say(Ending::Clarify, question);
        self.conversation.wait_for(Pending::Guess(guess));
    }

    /// For words that were probably said. They have been read in the house already, so Claude is not asked.
    pub(super) async fn offer_misheard(&mut self, text: &str) {
        self.conversation.take_pending(Instant::now());
        self.locate();
        let request = Request { text, chosen: &[], ..self.conversation.current(self.area.as_ref()) };
        let understander = &self.parts.understander;
        let Understanding { by, reading } = match understander.is_english() {
            true => understander.by_rules(request),
            false => understander.locally(request).await.understanding,
        };
        let Ok(Meaning::Do { plan, focus, .. }) = reading.meaning else {
            return self.say_unheard(None);
        };
        self.record.understood_by = Some(by);
        self.offer(Guess { plan, focus }, text).await;
    }

    /// Clearing a list opens nothing and can be undone, so it takes the same yes as a guess.
    pub(super) fn ask_before_clearing(&mut self, asked: &Unconfirmed) {
        let plan = asked.plan().clone();
        self.record.calls = plan.calls().map(|call| CallRecord::new(call, CallResult::Planned)).collect();
        let question = self.with_home(|home| match self.parts.understander.is_english() {
            true => self.wording.guess(&plan, home),
            false => self.wording.confirmation(asked, home),
        });
        self.say(Ending::Clarify, question);
        self.conversation.wait_for(Pending::Guess(Guess { plan, focus: None }));
    }

    pub(super) async fn accept(&mut self, Guess { plan, focus }: Guess) {
        self.conversation.attend_to(focus);
        let emptied = match self.check_now(plan.clone()) {
            Ok(Checked::NeedsYes(asked)) if asked.risk == Risk::Empties => asked.subject().cloned(),
            _ => None,
        };
        self.carry_out(plan, emptied, None).await;
    }
}
