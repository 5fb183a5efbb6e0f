//! One turn, from an utterance or typed words to its reply. `hear` makes words of the sound, `driver` takes every kind
//! of turn to its one outcome, this file goes from words to a meaning, and `act` from a plan to the reply.

mod act;
mod away;
mod consent;
mod conversation;
mod driver;
mod early;
mod examples;
mod guess;
mod hear;
mod history;
mod interjection;
mod repeat;
mod replan;
mod ringing;
mod schedule;
mod slot;
mod speculation;
mod teach;
#[cfg(test)]
mod tests;

use std::{sync::Arc, time::Duration};

use tokio::time::Instant;

use crate::{
    claude::Brief,
    execute::Executor,
    home::Home,
    language::{Control, Focus, Meaning, Reading, Sentences},
    phrase::Phrase,
    plan::{Ending, Policy, Rejection},
    turn::{Context, Record, UnderstoodBy},
    understand::{Request, Understander, Understanding},
};
use act::Attempt;
use consent::Question;
use conversation::{Conversation, Conversations, Pending};
use driver::{Task, Turn};
pub(crate) use early::{Acted, Sequel};
use guess::Guess;
pub(crate) use hear::Recognition;
pub(crate) use interjection::Interjection;
pub(crate) use schedule::JobRun;
use slot::{Slot, Slots};

pub(crate) const MAX_TEXT_CHARS: usize = 2000;
/// Leaves time to speak within 30 seconds of the last word.
const TURN_WAIT: Duration = Duration::from_secs(27);
/// Of a turn's time, this much is kept from Claude for carrying out its plan.
const TIME_TO_ACT: Duration = Duration::from_secs(4);

#[derive(Clone)]
pub(crate) struct Assistant(Arc<Parts>);

struct Parts {
    understander: Understander,
    policy: Policy,
    executor: Executor,
    conversations: Conversations,
    slots: Slots,
    /// Held while lessons are changed or put in force, so that an older list never replaces a newer.
    teaching: tokio::sync::Mutex<()>,
}

impl Assistant {
    pub(crate) fn new(understander: Understander, policy: Policy, executor: Executor) -> Self {
        let (conversations, slots, teaching) = Default::default();
        Self(Arc::new(Parts { understander, policy, executor, conversations, slots, teaching }))
    }

    pub(crate) fn executor(&self) -> &Executor {
        &self.0.executor
    }

    pub(crate) fn hass(&self) -> &crate::hass::Client {
        &self.0.executor.hass
    }

    pub(crate) async fn ask(&self, text: &str, context: &Context) -> Record {
        let slot = self.0.slots.enter(&context.conversation, Instant::now()).await;
        self.take_turn(Task::Understand(text), None, context, slot).await.finish().await
    }

    /// The request that Claude would get for this sentence, and whether it would be asked. Nothing is sent.
    pub(crate) fn prompt(&self, brief: &Brief, text: &str, context: &Context) -> (String, bool) {
        let area = context.area_in(&self.hass().home());
        let request = Request { text, area: area.as_ref(), ..Request::default() };
        (self.0.understander.prompt(brief, request), self.0.understander.would_send(request))
    }

    /// Whether the next words in this conversation are the answer to a question.
    pub(crate) fn is_asking(&self, context: &Context) -> bool {
        self.0.conversations.is_asking(&context.conversation)
    }

    pub(crate) fn listen_for(&self, sentences: Sentences) {
        self.0.understander.listen_for(sentences);
    }

    /// Someone has begun to speak.
    pub(crate) fn expect_a_sentence(&self) {
        self.0.understander.expect_a_sentence();
    }
}

impl Parts {
    /// With the limits of the room that asks.
    fn policy(&self, context: &Context, home: &Home) -> Policy {
        self.policy.in_room(context.access.clone(), context.area_in(home))
    }
}

impl Turn<'_> {
    async fn understand_and_act(&mut self, text: &str) {
        // Whatever is said next closes the question, unless it is asked again.
        let pending = self.conversation.take_pending(self.speech.map_or_else(Instant::now, |speech| speech.began));
        if text.chars().nth(MAX_TEXT_CHARS).is_some() {
            return self.record.end(Ending::Refused, "That is too long. Keep it under 2,000 characters.");
        }
        if pending.is_none() && self.answer_ringing(text).await {
            return;
        }
        if !self.has_what_it_needs(text, pending.as_ref()).await {
            return self.record.end_with(Ending::Failed, Phrase::Unreachable);
        }
        if !self.parts.executor.hass.controls().enabled {
            return self.record.end_with(Ending::Refused, Phrase::SwitchedOff);
        }
        self.locate();
        let std::ops::ControlFlow::Continue(pending) = self.repeat(text, pending).await else { return };
        let pending = match (pending, self.speech) {
            (Some(Pending::Yes(question)), Some(speech)) => {
                if self.take_answer(text, speech, question).await.is_break() {
                    return;
                }
                None
            }
            (pending, _) => pending,
        };

        let began = Instant::now();
        let understanding = self
            .conversation
            .understand(text, pending.as_ref(), self.area.as_ref(), self.parts, &mut self.inquiry)
            .await;
        let Understanding { by, reading: Reading { meaning, is_guess, .. } } =
            match (&understanding.reading.meaning, &self.context.default_player) {
                (Err(Rejection::Ambiguous { choices }), Some(player)) if choices.contains(player) => {
                    let request = Request {
                        chosen: std::slice::from_ref(player),
                        ..self.conversation.current(self.area.as_ref())
                    };
                    self.parts.understander.understand(request, &mut self.inquiry).await
                }
                _ => understanding,
            };
        self.wording = self.parts.understander.wording().await;
        let by_claude = matches!(by, UnderstoodBy::Claude | UnderstoodBy::Cache);
        self.record.timings_ms.understand = began.elapsed();
        self.record.understood_by =
            Some(by).filter(|_| by_claude || !meaning.as_ref().is_err_and(|r| r.ending() == Ending::NotUnderstood));
        self.is_guess = is_guess;

        match meaning {
            Ok(Meaning::Do { plan, focus, .. }) if is_guess => self.offer(Guess { plan, focus }, text).await,
            Ok(Meaning::Do { plan, focus, reply }) => {
                self.conversation.attend_to(focus);
                match by_claude {
                    true => self.follow_claude(Ok(plan)).await,
                    false => self.carry_out(plan, None, reply).await,
                }
            }
            Ok(Meaning::Control(control)) => self.obey(control, pending).await,
            Ok(Meaning::Say(ending, words)) if by_claude => self.relay(ending, words),
            Ok(Meaning::Say(ending, words)) => self.record.end(ending, words),
            Err(rejection) if by_claude => self.follow_claude(Err(rejection)).await,
            Err(rejection) => {
                self.conversation.attend_to(Focus::after(&rejection));
                self.reject(rejection);
            }
        }
    }

    async fn obey(&mut self, control: Control, pending: Option<Pending>) {
        match (control, pending) {
            (Control::Yes, Some(Pending::Yes(Question { plan, subject, own_reply, .. }))) => {
                self.carry_out(plan, subject, own_reply).await
            }
            (Control::Yes, Some(Pending::Guess(guess))) => self.accept(guess).await,
            (Control::Yes, _) => {
                self.record.end_with(Ending::NotUnderstood, Phrase::NoYesAwaited);
            }
            (Control::Undo, None) => match self.conversation.undo() {
                Ok(plan) => {
                    self.conversation.undone();
                    self.carry_out(plan, None, None).await
                }
                Err(rejection) => self.reject(rejection),
            },
            (Control::Stop(Some(plan)), None) => self.carry_out(plan, None, None).await,
            (_, Some(_)) => self.record.end_with(Ending::Cancelled, Phrase::WillNot),
            (_, None) => self.record.end_with(Ending::Cancelled, Phrase::Okay),
        }
    }
}
