//! The recordings that wait for Whisper. Each room has a lane, and the lanes take turns.
//! One busy caller must never shut out another, and work that nobody waits for must take no place.

use std::collections::VecDeque;

use parking_lot::{Condvar, Mutex, MutexGuard};

use super::Job;

pub(super) const MOST_IN_A_LANE: usize = 8;
const MOST_LANES: usize = 32;

#[derive(Default)]
pub(super) struct Queue {
    waiting: Mutex<Waiting>,
    changed: Condvar,
}

#[derive(Default)]
struct Waiting {
    /// The next to be served comes first.
    lanes: VecDeque<(u64, VecDeque<Job>)>,
    closed: bool,
}

pub(super) enum Refusal {
    Full,
    Closed,
}

impl Queue {
    pub(super) fn push(&self, lane: u64, job: Job) -> Result<(), Refusal> {
        let Waiting { lanes, closed } = &mut *self.lock();
        lanes.retain_mut(|(_, jobs)| {
            jobs.retain(|job| !job.answer.is_closed());
            !jobs.is_empty()
        });
        match lanes.iter().position(|(own, _)| *own == lane) {
            _ if *closed => return Err(Refusal::Closed),
            Some(at) if lanes[at].1.len() < MOST_IN_A_LANE => lanes[at].1.push_back(job),
            None if lanes.len() < MOST_LANES => lanes.push_back((lane, [job].into())),
            _ => return Err(Refusal::Full),
        }
        self.changed.notify_one();
        Ok(())
    }

    /// Blocks until there is a job, or the queue is closed.
    pub(super) fn pop(&self) -> Option<Job> {
        let mut waiting = self.lock();
        self.changed.wait_while(&mut waiting, |waiting| waiting.lanes.is_empty() && !waiting.closed);
        let lanes = &mut waiting.lanes;
        let (lane, mut jobs) = lanes.pop_front()?;
        let job = jobs.pop_front();
        lanes.extend((!jobs.is_empty()).then_some((lane, jobs)));
        job
    }

    pub(super) fn is_closed(&self) -> bool {
        self.lock().closed
    }

    pub(super) fn close(&self) {
        *self.lock() = Waiting { closed: true, ..Waiting::default() };
        self.changed.notify_one();
    }

    fn lock(&self) -> MutexGuard<'_, Waiting> {
        self.waiting.lock()
    }
}

#[cfg(test)]
mod tests {
    use tokio::sync::oneshot;

    use super::*;
    use crate::transcribe::Expected;

    #[test]
    fn lanes_take_turns_and_only_wanted_work_fills_one() {
        let queue = Queue::default();
        let push = |lane: u64| {
            let (answer, answered) = oneshot::channel();
            let job = Job { samples: vec![lane as f32], expected: Expected::YesOrNo, answer };
            queue.push(lane, job).ok().map(|()| answered)
        };
        assert!((0..100).all(|_| push(0).is_some()));
        let flood: Vec<_> = std::iter::from_fn(|| push(0)).collect();
        let others: Vec<_> = (1..).map_while(push).collect();
        assert_eq!((flood.len(), others.len()), (MOST_IN_A_LANE, MOST_LANES - 1));
        let served: Vec<_> = (0..=MOST_LANES).map(|_| queue.pop().unwrap().samples[0] as usize).collect();
        assert_eq!(served, Vec::from_iter((0..MOST_LANES).chain([0])));
        queue.close();
        assert!(queue.pop().is_none() && push(1).is_none());
    }
}
