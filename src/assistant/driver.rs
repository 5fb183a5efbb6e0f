//! The one way in which a turn is taken, whether it was typed, spoken, begun at a pause or promised for later:
//! it begins, does its task under the deadline, and is finished. It never ends without an outcome.

use std::time::Duration;

use tokio::time::Instant;

use super::{
    Assistant, Conversation, MAX_TEXT_CHARS, Parts, Recognition, TIME_TO_ACT,
    consent::Speech,
    slot::{self, Slot, in_time},
};
use crate::{
    decide::Correction,
    error::Error,
    home::{AreaId, Home},
    phrase::Phrase,
    plan::{Ending, Job, Outcome, Plan, Rejection},
    reply::{self, Wording},
    store::Traced,
    turn::{Context, Part, Record},
    understand::Inquiry,
};

/// What a turn is for.
pub(super) enum Task<'a> {
    /// Words that were typed or heard.
    Understand(&'a str),
    /// Words that were only probably said.
    Offer(&'a str),
    /// A sound with no words in it, or one that could not be transcribed.
    Unheard(Option<&'a Error>),
    /// A sentence that went on after `early` had come of its beginning.
    PutRight { whole: &'a str, correction: Box<Correction>, early: &'a Outcome },
    /// A delayed command that is due. With `is_repeat`, a device that is right already is spared.
    RunJob { job: &'a Job, is_repeat: bool },
}

/// A turn while it runs.
pub(super) struct Turn<'a> {
    pub(super) parts: &'a Parts,
    pub(super) record: Record,
    pub(super) conversation: Conversation,
    pub(super) area: Option<AreaId>,
    pub(super) context: Context,
    /// `None` if the words were typed.
    pub(super) speech: Option<Speech>,
    pub(super) ends: Instant,
    pub(super) wording: Wording,
    pub(super) inquiry: Inquiry,
    /// Those that passed their check, for history.
    pub(super) plans: Vec<Plan>,
    /// What came of the last plan, for whoever has more to do with it.
    pub(super) result: Option<Result<Outcome, Rejection>>,
    /// The rules could only guess at the words, so they are worth a lesson.
    pub(super) is_guess: bool,
    /// Whether it has taken its conversation out, and must put it back.
    converses: bool,
    began: Instant,
    /// The conversation's next turn waits until this one is finished.
    _slot: Slot,
}

impl Assistant {
    /// `heard` is what the task came from, unless it was typed or promised.
    pub(super) async fn take_turn(
        &self,
        task: Task<'_>,
        heard: Option<&Recognition>,
        context: &Context,
        slot: Slot,
    ) -> Turn<'_> {
        let mut turn = Turn::begin(&self.0, &task, heard, context, slot).await;
        // Boxed, or every future that holds a turn would be as large as all that a turn can do.
        if in_time(turn.ends, Box::pin(turn.perform(task))).await.is_none() {
            turn.time_out();
        }
        turn
    }
}

impl<'a> Turn<'a> {
    async fn begin(
        parts: &'a Parts,
        task: &Task<'_>,
        heard: Option<&Recognition>,
        context: &Context,
        slot: Slot,
    ) -> Self {
        let words = match task {
            Task::Understand(text) | Task::Offer(text) | Task::PutRight { whole: text, .. } => {
                Some(text.chars().take(MAX_TEXT_CHARS).collect::<String>())
            }
            Task::Unheard(_) | Task::RunJob { .. } => None,
        };
        let (began, ends, converses) = (Instant::now(), slot.ends, words.is_some());
        let wording = in_time(ends, parts.understander.wording()).await.unwrap_or(Wording::Missing);
        let mut record = Record::of(&words.unwrap_or_default(), context);
        record.timings_ms.transcribe = heard.map_or(Duration::ZERO, |heard| heard.took);
        Self {
            parts,
            record,
            conversation: if converses { parts.conversations.take(&context.conversation) } else { Default::default() },
            area: None,
            context: context.clone(),
            speech: heard.map(|heard| heard.speech),
            ends,
            wording,
            inquiry: parts.understander.inquiry(ends - TIME_TO_ACT),
            plans: Vec::new(),
            result: None,
            is_guess: false,
            converses,
            began,
            _slot: slot,
        }
    }

    async fn perform(&mut self, task: Task<'_>) {
        match task {
            Task::Understand(text) => self.understand_and_act(text).await,
            Task::Offer(text) => self.offer_misheard(text).await,
            Task::Unheard(error) => self.say_unheard(error),
            Task::PutRight { whole, correction, early } => self.put_right(*correction, early, whole).await,
            Task::RunJob { job, is_repeat } => self.run_job(job, is_repeat).await,
        }
    }

    /// Hands the conversation back, and stores the turn.
    pub(super) async fn finish(self) -> Record {
        let (plan, sent_to_claude) = (self.drawn(), self.inquiry.sent_to_claude());
        let Turn { parts, mut record, mut conversation, context, wording, inquiry, .. } = self;
        record.translate(&wording);
        if inquiry.went_unanswered {
            let fault = parts.executor.events.fault(Part::Claude);
            record.claude_error =
                Some(fault.map_or_else(
                    || "Claude was not asked, for lack of time or after failing".into(),
                    |fault| fault.what,
                ));
        }
        record.claude = parts.understander.settle(inquiry, record.outcome).await;
        conversation.remember(&record);
        if !parts.keeps_words() {
            conversation.forget_words();
        }
        if parts.executor.store.was_erased_since(record.at()) {
            parts.understander.forget();
        } else if self.converses {
            parts.conversations.put(&context.conversation, conversation);
        }
        record.timings_ms.total = record.timings_ms.transcribe + self.began.elapsed();
        let is_missed = self.is_guess || record.outcome == Ending::NotUnderstood;
        // A stalled disk holds up "I didn't catch that" no longer than it must.
        let ends = if self.converses { self.ends } else { Instant::now() };
        parts.close(Traced { plan, sent_to_claude, ..parts.untraced(record) }, is_missed, ends).await
    }

    fn time_out(&mut self) {
        let begun = if self.context.dry_run { &[] } else { self.plans.as_slice() };
        slot::time_out(&mut self.record, begun);
        // Otherwise "undo" would take back the command before this one.
        if begun.iter().any(Plan::has_effect) {
            self.conversation.can_undo(Some(Err(Rejection::Fixed(Phrase::NothingToUndo))));
        }
    }

    fn drawn(&self) -> Option<String> {
        let trees = self.plans.iter().map(|plan| self.with_home(|home| reply::tree(plan, home)));
        trees.reduce(|all, next| format!("{all}\n{next}"))
    }

    /// Ends the turn with words from its wording.
    pub(super) fn say(&mut self, ending: Ending, reply: String) {
        self.record.end_in(&self.wording, ending, reply);
    }

    /// Finds the speaker's area, and gives it the name that Home Assistant has for it.
    pub(super) fn locate(&mut self) {
        let Some(name) = &self.record.area else { return };
        let home = self.parts.executor.hass.home();
        self.area = home.area_named(name);
        match self.area.as_ref().and_then(|id| home.area(id)) {
            Some(area) => self.record.area = Some(area.name.clone()),
            None => tracing::warn!("Home Assistant has no area called {name}; check --area or room.area"),
        }
    }

    pub(super) fn with_home<T>(&self, read: impl FnOnce(&Home) -> T) -> T {
        read(&self.parts.executor.hass.home())
    }
}
