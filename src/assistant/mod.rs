//! One turn, from an utterance or typed words to its reply. Every way in joins here, and ends in one outcome.

mod away;
mod consent;
mod conversation;
mod correction;
mod early;
mod guess;
mod hear;
mod history;
mod judge;
mod origin;
mod replan;
mod review;
mod schedule;
mod slot;
mod speculation;
mod teach;

use std::{sync::Arc, time::Duration};

use tokio::time::Instant;

use crate::{
    claude::Brief,
    execute::Executor,
    home::{AreaId, EntityId, Home},
    language::{Control, Focus, Meaning, Reading},
    plan::{CONTROLS_REFUSAL, Checked, Ending, Outcome, Plan, Policy, Rejection, Unconfirmed},
    reply::{self, Wording},
    store::Traced,
    turn::{CallRecord, Context, Record, Tongue, UnderstoodBy},
    understand::{Inquiry, Request, Understander, Understanding},
};
use consent::{Question, Speech};
use conversation::{Conversation, Conversations, Pending};
pub(crate) use early::Acted;
use guess::Guess;
pub(crate) use hear::Recognition;
pub(crate) use schedule::JobRun;
use slot::{Slot, Slots};
pub(crate) use speculation::{Harmless, Speculation};

pub(crate) const MAX_TEXT_CHARS: usize = 2000;
/// Leaves time to speak within 30 seconds of the last word.
const TURN_WAIT: Duration = Duration::from_secs(27);
/// Of a turn's time, this much is kept from Claude for carrying out its plan.
const TIME_TO_ACT: Duration = Duration::from_secs(4);

const SWITCHED_OFF: &str = "Voice control is switched off in Home Assistant.";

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

/// A turn while it runs.
struct Turn<'a> {
    parts: &'a Parts,
    record: Record,
    conversation: Conversation,
    area: Option<AreaId>,
    context: Context,
    /// `None` if the words were typed.
    speech: Option<Speech>,
    ends: Instant,
    wording: Wording,
    inquiry: Inquiry,
    /// Those that passed their check, for history.
    plans: Vec<Plan>,
    /// The rules could only guess at the words, so they are worth a lesson.
    is_guess: bool,
}

/// What came of a plan.
enum Attempt {
    Rejected(Rejection),
    NeedsYes(Box<Unconfirmed>),
    /// With the plan as it was checked.
    Ran(Plan, Outcome),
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
        let began = Instant::now();
        self.take_turn(text, context, self.0.slots.enter(&context.conversation, began).await, None, began).await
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

    /// Someone has begun to speak.
    pub(crate) fn expect_a_sentence(&self) {
        self.0.understander.expect_a_sentence();
    }

    /// `heard` is what the words came from, unless they were typed.
    async fn take_turn(
        &self,
        text: &str,
        context: &Context,
        slot: Slot,
        heard: Option<&Recognition>,
        began: Instant,
    ) -> Record {
        let mut turn = self.0.turn(text, context, slot.ends).await;
        turn.speech = heard.map(|heard| heard.speech);
        if slot::in_time(slot.ends, turn.run(text)).await.is_none() {
            turn.time_out();
        }
        turn.finish(context, heard.map_or(Duration::ZERO, |heard| heard.took), began).await
    }
}

impl Parts {
    /// With the limits of the room that asks.
    fn policy(&self, context: &Context, home: &Home) -> Policy {
        self.policy.in_room(context.access.clone(), context.area_in(home))
    }

    async fn turn(&self, text: &str, context: &Context, ends: Instant) -> Turn<'_> {
        let wording = slot::in_time(ends, self.understander.wording()).await.unwrap_or(Wording::Missing);
        Turn {
            parts: self,
            record: Record::of(&text.chars().take(MAX_TEXT_CHARS).collect::<String>(), context),
            conversation: self.conversations.take(&context.conversation),
            area: None,
            context: context.clone(),
            speech: None,
            ends,
            wording,
            inquiry: self.understander.inquiry(ends - TIME_TO_ACT),
            plans: Vec::new(),
            is_guess: false,
        }
    }
}

impl Turn<'_> {
    async fn finish(self, context: &Context, heard_in: Duration, began: Instant) -> Record {
        let (plan, sent_to_claude) = (self.drawn(), self.inquiry.sent_to_claude());
        let Turn { parts, mut record, mut conversation, wording, inquiry, ends, is_guess, .. } = self;
        record.translate(&wording);
        record.claude = parts.understander.settle(inquiry, record.outcome).await;
        conversation.remember(&record);
        if !parts.keeps_words() {
            conversation.forget_words();
        }
        match parts.executor.store.was_erased_since(record.at()) {
            true => parts.understander.forget(),
            false => parts.conversations.put(&context.conversation, conversation),
        }
        record.timings_ms.transcribe = heard_in;
        record.timings_ms.total = heard_in + began.elapsed();
        let is_missed = is_guess || record.outcome == Ending::NotUnderstood;
        parts.close(Traced { plan, sent_to_claude, ..parts.untraced(record) }, is_missed, ends).await
    }

    fn time_out(&mut self) {
        let begun = if self.context.dry_run { &[] } else { self.plans.as_slice() };
        slot::time_out(&mut self.record, begun);
        // Otherwise "undo" would take back the command before this one.
        if begun.iter().any(Plan::has_effect) {
            self.conversation.can_undo(Some(Err(Rejection::Because("There is nothing to undo."))));
        }
    }

    fn drawn(&self) -> Option<String> {
        let trees = self.plans.iter().map(|plan| self.with_home(|home| reply::tree(plan, home)));
        trees.reduce(|all, next| format!("{all}\n{next}"))
    }

    async fn run(&mut self, text: &str) {
        // Whatever is said next closes the question, unless it is asked again.
        let pending = self.conversation.take_pending(self.speech.map_or_else(Instant::now, |speech| speech.began));
        if text.chars().nth(MAX_TEXT_CHARS).is_some() {
            return self.record.end(Ending::Refused, "That is too long. Keep it under 2,000 characters.");
        }
        if !self.has_what_it_needs(text, pending.as_ref()).await {
            return self.record.end(Ending::Failed, "I can't reach Home Assistant, so I did nothing.");
        }
        if !self.parts.executor.hass.controls().enabled {
            return self.record.end(Ending::Refused, SWITCHED_OFF);
        }
        self.locate();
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
            Ok(Meaning::Do { plan, focus, .. }) if is_guess => self.offer(Guess { plan, focus }).await,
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

    /// Checks a plan, asks for a yes if it opens more than `confirmed`, runs it, and says what happened.
    async fn carry_out(&mut self, plan: Plan, confirmed: Option<EntityId>, own_reply: Option<String>) {
        let attempt = self.attempt(plan, confirmed).await;
        self.conclude(attempt, own_reply);
    }

    async fn check(&self, plan: Plan) -> Result<Checked, Rejection> {
        let executor = &self.parts.executor;
        let plan = executor.continuing(plan).await;
        executor.hass.inspect(plan.named()).await;
        self.with_home(|home| plan.check(home, &self.parts.policy(&self.context, home)))
    }

    async fn attempt(&mut self, plan: Plan, confirmed: Option<EntityId>) -> Attempt {
        let executor = &self.parts.executor;
        let checked = match self.check(plan).await {
            Ok(checked) => checked,
            Err(rejection) => return Attempt::Rejected(rejection),
        };
        let (plan, began) = (checked.plan().clone(), Instant::now());
        self.plans.push(plan.clone());
        let outcome = if self.context.dry_run {
            self.record.tree = plan.has_effect().then(|| self.with_home(|home| reply::tree(&plan, home)));
            executor.preview(&plan).await
        } else {
            match checked.given_yes(confirmed.as_ref()) {
                Ok(plan) => executor.run(&plan, &self.origin(confirmed), self.ends).await,
                Err(unconfirmed) => return Attempt::NeedsYes(unconfirmed),
            }
        };
        self.record.timings_ms.execute += began.elapsed();
        Attempt::Ran(plan, outcome)
    }

    fn conclude(&mut self, attempt: Attempt, own_reply: Option<String>) {
        match attempt {
            Attempt::Ran(_, outcome) => self.report(&outcome, own_reply),
            Attempt::Rejected(rejection) => self.reject(rejection),
            Attempt::NeedsYes(unconfirmed) => self.ask_for_a_yes(&unconfirmed, own_reply),
        }
    }

    fn report(&mut self, outcome: &Outcome, own_reply: Option<String>) {
        let home = self.parts.executor.hass.home();
        let ending = outcome.ending();
        // The user's own wording may claim anything, so it is kept for when all went well.
        let own_reply = own_reply.filter(|_| ending == Ending::Done);
        let is_own = own_reply.is_some() || outcome.has_own_reply();
        self.say(ending, own_reply.unwrap_or_else(|| self.wording.outcome(outcome, &home)));
        if is_own {
            self.record.tongue = Tongue::Listeners;
        }
        self.record.calls = CallRecord::all(outcome);
        self.conversation.can_undo(outcome.undo(&home));
        if let Some(pending) = Pending::after(outcome) {
            self.conversation.wait_for(pending);
        }
    }

    async fn obey(&mut self, control: Control, pending: Option<Pending>) {
        match (control, pending) {
            (Control::Yes, Some(Pending::Yes(Question { plan, subject, own_reply, .. }))) => {
                self.carry_out(plan, subject, own_reply).await
            }
            (Control::Yes, Some(Pending::Guess(guess))) => self.accept(guess).await,
            (Control::Yes, _) => {
                self.record.end(Ending::NotUnderstood, "Nothing is waiting for a yes. Please say the command again.");
            }
            (Control::Undo, None) => match self.conversation.undo() {
                Ok(plan) => self.carry_out(plan, None, None).await,
                Err(rejection) => self.reject(rejection),
            },
            (Control::Stop(Some(plan)), None) => self.carry_out(plan, None, None).await,
            (_, Some(_)) => self.record.end(Ending::Cancelled, "Okay, I won't."),
            (_, None) => self.record.end(Ending::Cancelled, "Okay."),
        }
    }

    fn reject(&mut self, rejection: Rejection) {
        // Exposing one would not help.
        let is_control = matches!(&rejection, Rejection::NotExposed { entity } if entity.is_control());
        let rejection = if is_control { CONTROLS_REFUSAL } else { rejection };
        self.say(rejection.ending(), self.with_home(|home| self.wording.rejection(&rejection, home)));
        match rejection {
            Rejection::Ambiguous { choices } => self.conversation.wait_for(Pending::Choice(choices)),
            Rejection::NotExposed { .. } => self.conversation.discreet_reply = Some("That device is not listed."),
            Rejection::Missing(_) => self.conversation.wait_for(Pending::Rest),
            _ => {}
        }
    }

    /// Ends the turn with words from its wording.
    fn say(&mut self, ending: Ending, reply: String) {
        self.record.end_in(&self.wording, ending, reply);
    }

    /// Finds the speaker's area, and gives it the name that Home Assistant has for it.
    fn locate(&mut self) {
        let Some(name) = &self.record.area else { return };
        let home = self.parts.executor.hass.home();
        self.area = home.area_named(name);
        match self.area.as_ref().and_then(|id| home.area(id)) {
            Some(area) => self.record.area = Some(area.name.clone()),
            None => tracing::warn!("Home Assistant has no area called {name}; check --area or room.area"),
        }
    }

    fn with_home<T>(&self, read: impl FnOnce(&Home) -> T) -> T {
        read(&self.parts.executor.hass.home())
    }
}
