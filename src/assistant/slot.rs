//! A turn's place among those of its conversation, and its one deadline.
//! A turn must never overtake an earlier one, nor claim that nothing happened once a plan has been let go.

use std::{
    collections::HashMap,
    sync::{Arc, Weak},
    time::Duration,
};

use parking_lot::Mutex;
use tokio::{
    sync::{Mutex as FairMutex, OwnedMutexGuard},
    time::{Instant, timeout_at},
};

use super::TURN_WAIT;
use crate::{
    phrase::Phrase,
    plan::{Ending, Plan, Step},
    restart,
    turn::{CallRecord, CallResult, Record},
};

/// Lets a stage that keeps to the deadline report for itself.
const GRACE: Duration = Duration::from_millis(500);

/// A queue for each conversation that has a turn running.
#[derive(Default)]
pub(super) struct Slots(Mutex<HashMap<String, Weak<FairMutex<()>>>>);

/// The conversation's next turn begins when this is dropped.
pub(super) struct Slot {
    pub(super) ends: Instant,
    _place: Option<OwnedMutexGuard<()>>,
    _restart: restart::Hold,
}

impl Slot {
    /// For a turn that belongs to no conversation, and so waits for none.
    pub(super) fn alone() -> Self {
        Self { ends: Instant::now() + TURN_WAIT, _place: None, _restart: restart::hold() }
    }
}

impl Slots {
    /// Waits for the conversation's earlier turns, whose deadlines all come before this one's.
    pub(super) async fn enter(&self, conversation: &str, last_word: Instant) -> Slot {
        Slot {
            ends: last_word + TURN_WAIT,
            _place: Some(self.queue(conversation).lock_owned().await),
            _restart: restart::hold(),
        }
    }

    fn queue(&self, conversation: &str) -> Arc<FairMutex<()>> {
        let mut queues = self.0.lock();
        queues.retain(|_, queue| queue.strong_count() > 0);
        let queue = queues.get(conversation).and_then(Weak::upgrade).unwrap_or_default();
        queues.insert(conversation.into(), Arc::downgrade(&queue));
        queue
    }
}

/// `None` if the work had to be broken off, because the turn that `ends` then is out of time.
pub(super) async fn in_time<T>(ends: Instant, work: impl Future<Output = T>) -> Option<T> {
    timeout_at(ends + GRACE, work).await.ok()
}

/// Ends a turn that was broken off, after the plans in `begun` had gone to the executor.
pub(super) fn time_out(record: &mut Record, begun: &[Plan]) {
    let result = |step: &Step| if step.delay.is_some() { CallResult::Planned } else { CallResult::Unconfirmed };
    let steps = begun.iter().flat_map(|plan| &plan.steps);
    record.calls = steps.filter_map(|step| Some(CallRecord::new(step.call()?, result(step)))).collect();
    let reply = match begun.iter().any(Plan::has_effect) {
        true => Phrase::OutOfTimeUnsure,
        false => Phrase::OutOfTime,
    };
    record.end_with(Ending::Timeout, reply);
}

#[cfg(test)]
mod tests {
    use futures_util::future::join_all;
    use tokio::time::sleep;

    use super::*;
    use crate::plan::{Action, Call};

    /// Each turn is its conversation, the second at which it arrives, and the seconds that its work takes.
    async fn check(turns: &[(&str, u64, u64)], expected: &str) {
        let (slots, began) = (Slots::default(), Instant::now());
        let ended = join_all(turns.iter().map(async |&(conversation, arrives, takes)| {
            sleep(Duration::from_secs(arrives)).await;
            let slot = slots.enter(conversation, Instant::now()).await;
            let done = in_time(slot.ends, sleep(Duration::from_secs(takes))).await;
            format!("{} at {}", done.map_or("broken off", |()| "done"), began.elapsed().as_secs())
        }));
        assert_eq!(ended.await.join(", "), expected);
        slots.enter("another", began).await;
        assert_eq!(slots.0.lock().len(), 1, "idle conversations are forgotten");
    }

    #[tokio::test(start_paused = true)]
    async fn turns_end_in_the_order_they_came_within_their_own_conversation() {
        check(&[("hall", 0, 9), ("hall", 1, 3), ("hall", 2, 1)], "done at 9, done at 12, done at 13").await;
        check(&[("hall", 0, 9), ("attic", 1, 3)], "done at 9, done at 4").await;
    }

    #[tokio::test(start_paused = true)]
    async fn the_wait_for_an_earlier_turn_counts_towards_the_deadline() {
        check(&[("hall", 0, 99), ("hall", 1, 99), ("hall", 9, 1)], "broken off at 27, broken off at 28, done at 29")
            .await;
    }

    #[test]
    fn a_turn_that_is_broken_off_claims_neither_success_nor_that_nothing_was_sent() {
        let mut record = Record::new("lock the door", None);
        time_out(&mut record, &[]);
        assert!(record.reply.ends_with("I did nothing.") && record.calls.is_empty());
        time_out(&mut record, &[Plan::of([Action::Call(Call::on(&"lock.front".into(), "lock"))])]);
        assert!(record.reply.contains("can't tell"));
        assert_eq!((record.outcome, record.calls[0].result), (Ending::Timeout, CallResult::Unconfirmed));
    }
}
