//! What a conversation remembers: its last turns, its open question and how to undo. It lives in memory and expires.

use std::{collections::HashMap, time::Duration};

use parking_lot::Mutex;
use tokio::time::Instant;

use super::{Parts, consent::Question, guess::Guess, repeat::Said};
use crate::{
    home::{AreaId, EntityId, Home},
    language::{self, Focus, Meaning, Situation},
    phrase::Phrase,
    plan::{Action, AlarmResult, Outcome, Plan, Rejection, StepOutcome, Timer, TimerAction, TimerOutcome, Undo},
    turn::{Record, UnderstoodBy},
    understand::{Inquiry, Request, Understanding},
};

const REMEMBERED_TURNS: usize = 10;
const EXPIRES_AFTER: Duration = Duration::from_secs(300);
const YES_WAIT: Duration = Duration::from_secs(15);
const ANSWER_WAIT: Duration = Duration::from_secs(60);
const MOST_CONVERSATIONS: usize = 256;

/// What the bridge's last question is waiting for.
pub(super) enum Pending {
    Yes(Question),
    Guess(Guess),
    Choice(Vec<EntityId>),
    Timer(Vec<Timer>),
    Delayed(Vec<EntityId>),
    Alarm(Box<AlarmResult>),
    /// The missing end of the sentence.
    Rest,
    /// Claude asked, so it gets the answer.
    ForClaude,
}

impl Pending {
    pub(super) fn after(outcome: &Outcome) -> Option<Self> {
        outcome.steps.iter().find_map(|step| match step {
            StepOutcome::Alarm(outcome) if outcome.is_a_question() => Some(Self::Alarm(outcome.result.clone().into())),
            StepOutcome::Timer(TimerOutcome::WhichTimer(timers)) => Some(Self::Timer(timers.clone())),
            StepOutcome::Timer(TimerOutcome::WhichDelayed(jobs)) => Some(Self::Delayed(
                jobs.iter().flat_map(|job| job.plan.calls()).flat_map(|call| call.entities.clone()).collect(),
            )),
            _ => None,
        })
    }
}

#[derive(Default)]
pub(super) struct Conversation {
    earlier: Vec<(String, String)>,
    /// Newest first.
    focus: Vec<Focus>,
    pending: Option<(Instant, Pending)>,
    /// The sentence that the open question is about, and what has been picked for it so far.
    sentence: String,
    chosen: Vec<EntityId>,
    answers_claude: bool,
    answering: bool,
    /// What Claude is told in place of this turn's reply.
    pub(super) discreet_reply: Option<&'static str>,
    pub(super) last_said: Option<Said>,
    undo: Option<Undo>,
    /// The newest focus is this turn's, and its outcome is still to come.
    is_unsettled: bool,
}

impl Conversation {
    /// Reads the text as the answer to the open question if it can be one, and else as a sentence of its own.
    pub(super) async fn understand(
        &mut self,
        text: &str,
        pending: Option<&Pending>,
        area: Option<&AreaId>,
        parts: &Parts,
        inquiry: &mut Inquiry,
    ) -> Understanding {
        self.answers_claude = matches!(pending, Some(Pending::ForClaude));
        self.answering = pending.is_some();
        let picked = |choices| parts.understander.pick(text, choices);
        let mut answered = false;
        match pending {
            Some(Pending::Choice(choices)) => {
                let picked = picked(choices);
                answered = picked.is_some();
                self.chosen.extend(picked.into_iter().flatten());
            }
            Some(Pending::Rest) => {
                let read = |text: &str| parts.understander.rules(self.request(text, area));
                let (alone, asked) = (read(text), read(&self.sentence).err());
                // An event may lack its day, and then its hour.
                let fits = |whole: &String| match read(whole) {
                    Err(next @ Rejection::Missing(_)) => Some(next) != asked && alone.is_err(),
                    meaning => matches!(meaning, Ok(Meaning::Do { .. })),
                };
                let whole = Some(format!("{} {text}", self.sentence))
                    .filter(|whole| !matches!(alone, Ok(Meaning::Control(_))) && fits(whole));
                answered = whole.is_some();
                self.sentence = whole.unwrap_or_default();
            }
            Some(Pending::Timer(timers)) => {
                if let (Some(choice), Ok(Meaning::Do { mut plan, .. })) =
                    (language::pick_timer(text, timers), parts.understander.rules(self.request(&self.sentence, area)))
                {
                    plan.steps.retain_mut(|step| step.action.timer_choice().map(|own| *own = choice.clone()).is_some());
                    return Understanding::of(UnderstoodBy::Rules, Ok(Meaning::plan(plan)));
                }
            }
            Some(Pending::Alarm(question)) => {
                let answer = |situation: &Situation| language::answer_about_alarms(question, text, situation);
                if let Some(meaning) = parts.understander.in_situation(self.request(text, area), answer) {
                    return Understanding::of(UnderstoodBy::Rules, Ok(meaning));
                }
            }
            Some(Pending::Delayed(entities)) => {
                if let Some(entities) = picked(entities) {
                    let plan = Plan::of([Action::Timer(TimerAction::CancelDelayed { entities, all: true })]);
                    return Understanding::of(UnderstoodBy::Rules, Ok(Meaning::plan(plan)));
                }
            }
            Some(Pending::Yes(_) | Pending::Guess(_) | Pending::ForClaude) | None => {}
        }
        if !answered {
            (self.sentence, self.chosen) = (text.into(), Vec::new());
        }
        parts.understander.understand(self.current(area), inquiry).await
    }

    /// The sentence that was last understood.
    pub(super) fn current<'a>(&'a self, area: Option<&'a AreaId>) -> Request<'a> {
        self.request(&self.sentence, area)
    }

    fn request<'a>(&'a self, text: &'a str, area: Option<&'a AreaId>) -> Request<'a> {
        Request {
            text,
            area,
            focus: &self.focus,
            chosen: &self.chosen,
            earlier: &self.earlier,
            answers_claude: self.answers_claude,
            answering: self.answering,
        }
    }

    pub(super) fn wait_for(&mut self, pending: Pending) {
        let wait = if matches!(pending, Pending::Yes(_)) { YES_WAIT } else { ANSWER_WAIT };
        self.pending = Some((Instant::now() + wait, pending));
    }

    /// The question that was open `at` the time when the words began.
    pub(super) fn take_pending(&mut self, at: Instant) -> Option<Pending> {
        self.pending.take().filter(|(until, _)| at <= *until).map(|(_, pending)| pending)
    }

    pub(super) fn attend_to(&mut self, focus: Option<Focus>) {
        self.is_unsettled = focus.is_some();
        self.focus.splice(..0, focus);
        self.focus.truncate(REMEMBERED_TURNS);
    }

    pub(super) fn settle(&mut self, outcome: &Outcome, home: &Home) {
        if let Some(focus) = self.focus.first_mut().filter(|_| self.is_unsettled) {
            focus.settle(outcome, home);
        }
    }

    pub(super) fn undone(&mut self) {
        self.focus.iter_mut().for_each(Focus::undone);
    }

    pub(super) fn can_undo(&mut self, undo: Option<Undo>) {
        self.undo = undo.or(self.undo.take());
    }

    pub(super) fn undo(&self) -> Undo {
        self.undo.clone().unwrap_or(Err(Rejection::Fixed(Phrase::NothingToUndo)))
    }

    /// An open question still needs the sentence that it is about.
    pub(super) fn forget_words(&mut self) {
        self.earlier.clear();
        self.focus.iter_mut().for_each(Focus::forget_words);
        if self.pending.is_none() {
            self.last_said = None;
            self.sentence.clear();
        }
    }

    pub(super) fn remember(&mut self, record: &Record) {
        (self.last_said, self.is_unsettled) = (Some(Said::of(record)), false);
        let reply = self.discreet_reply.take().unwrap_or(&record.reply);
        self.earlier.push((record.text.clone(), reply.into()));
        self.earlier.drain(..self.earlier.len().saturating_sub(REMEMBERED_TURNS));
    }
}

#[derive(Default)]
pub(super) struct Conversations(Mutex<HashMap<String, (Instant, Conversation)>>);

impl Conversations {
    /// A turn takes its conversation out, so that two turns at once can never both use one yes.
    pub(super) fn take(&self, name: &str) -> Conversation {
        let mut all = self.0.lock();
        all.retain(|_, (last, _)| last.elapsed() < EXPIRES_AFTER);
        all.remove(name).map(|(_, conversation)| conversation).unwrap_or_default()
    }

    pub(super) fn awaits_yes(&self, name: &str, at: Instant) -> bool {
        self.awaits(name, at, |pending| matches!(pending, Pending::Yes(_)))
    }

    pub(super) fn has_guessed(&self, name: &str, at: Instant) -> bool {
        self.awaits(name, at, |pending| matches!(pending, Pending::Guess(_)))
    }

    pub(super) fn awaits(&self, name: &str, at: Instant, is_wanted: impl Fn(&Pending) -> bool) -> bool {
        let all = self.0.lock();
        let pending = all.get(name).and_then(|(_, conversation)| conversation.pending.as_ref());
        pending.is_some_and(|(until, pending)| at <= *until && is_wanted(pending))
    }

    /// What the conversation has been about, which stays in it.
    pub(super) fn focus(&self, name: &str) -> Vec<Focus> {
        let all = self.0.lock();
        let live = all.get(name).filter(|(last, _)| last.elapsed() < EXPIRES_AFTER);
        live.map(|(_, conversation)| conversation.focus.clone()).unwrap_or_default()
    }

    pub(super) fn drop_question(&self, name: &str) {
        if let Some((_, conversation)) = self.0.lock().get_mut(name) {
            conversation.pending = None;
        }
    }

    pub(super) fn is_asking(&self, name: &str) -> bool {
        self.awaits(name, Instant::now(), |_| true)
    }

    pub(super) fn forget(&self) {
        self.0.lock().clear();
    }

    pub(super) fn forget_words(&self) {
        let mut all = self.0.lock();
        all.values_mut().for_each(|(_, conversation)| conversation.forget_words());
    }

    pub(super) fn put(&self, name: &str, conversation: Conversation) {
        let mut all = self.0.lock();
        all.insert(name.into(), (Instant::now(), conversation));
        if all.len() > MOST_CONVERSATIONS {
            // However many the API's clients begin, a room keeps its own, and an open question outlasts the rest.
            let least =
                all.iter().min_by_key(|(name, (last, it))| (name.starts_with("room "), it.pending.is_some(), *last));
            if let Some(name) = least.map(|(name, _)| name.clone()) {
                all.remove(&name);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test(start_paused = true)]
    async fn a_yes_counts_once_in_its_own_conversation_for_15_seconds() {
        let all = Conversations::default();
        let ask = || {
            let mut conversation = Conversation::default();
            conversation.wait_for(Pending::Yes(Question {
                plan: Plan::default(),
                subject: None,
                own_reply: None,
                again: None,
            }));
            all.put("hall", conversation);
        };
        ask();
        tokio::time::advance(Duration::from_secs(14)).await;
        assert!(all.take("kitchen").take_pending(Instant::now()).is_none());
        let mut hall = all.take("hall");
        assert!(hall.take_pending(Instant::now()).is_some());
        assert!(hall.take_pending(Instant::now()).is_none());
        ask();
        tokio::time::advance(Duration::from_secs(16)).await;
        assert!(all.awaits_yes("hall", Instant::now() - Duration::from_secs(2)), "an answer that began in time");
        assert!(all.take("hall").take_pending(Instant::now()).is_none());
    }

    #[test]
    fn a_crowd_pushes_out_no_room_and_no_open_question() {
        let all = Conversations::default();
        let asking =
            || Conversation { pending: Some((Instant::now() + ANSWER_WAIT, Pending::Rest)), ..Default::default() };
        all.put("room hall", asking());
        all.put("api phone", asking());
        (0..1000).for_each(|number| all.put(&number.to_string(), Conversation::default()));
        assert!(all.is_asking("api phone"));
        (0..1000).for_each(|number| all.put(&number.to_string(), asking()));
        assert!(all.is_asking("room hall"));
        assert_eq!(all.0.lock().len(), MOST_CONVERSATIONS);
    }

    #[tokio::test(start_paused = true)]
    async fn a_conversation_keeps_ten_turns_for_five_minutes() {
        let all = Conversations::default();
        let mut conversation = Conversation::default();
        (0..12).for_each(|turn| conversation.remember(&Record::new(&turn.to_string(), None)));
        assert_eq!((conversation.earlier.len(), conversation.earlier[0].0.as_str()), (10, "2"));
        all.put("hall", conversation);
        tokio::time::advance(EXPIRES_AFTER).await;
        assert!(all.take("hall").earlier.is_empty());
    }
}
