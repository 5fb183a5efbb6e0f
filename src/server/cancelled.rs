//! Takes back the cancelling of a timer, an alarm or a delayed command. Each is kept for a minute, in memory alone.

use std::{collections::VecDeque, sync::Arc, time::Duration};

use axum::{
    extract::{Path, State},
    http::StatusCode,
};
use parking_lot::Mutex;
use tokio::time::Instant;

use super::{
    Api,
    problem::{Answer, Problem},
};
use crate::plan::{Alarm, Job, Timer};

const KEPT_FOR: Duration = Duration::from_secs(60);
const MOST_KEPT: usize = 64;

#[derive(Clone, Default)]
pub(super) struct Cancelled {
    pub(super) timers: Kept<Timer>,
    pub(super) alarms: Kept<Alarm>,
    pub(super) delayed: Kept<Job>,
}

/// Each with its id and when it was cancelled, oldest first.
#[derive(Clone)]
pub(super) struct Kept<T>(Arc<Mutex<VecDeque<(i64, Instant, T)>>>);

impl<T> Default for Kept<T> {
    fn default() -> Self {
        Self(Arc::default())
    }
}

impl<T> Kept<T> {
    pub(super) fn keep(&self, id: i64, cancelled: Option<T>, what: &str) -> Answer<StatusCode> {
        let missing =
            || Problem::missing(format!("no such {what} is waiting"), "/api/v1/schedule lists those that are");
        let mut kept = self.0.lock();
        kept.push_back((id, Instant::now(), cancelled.ok_or_else(missing)?));
        if kept.len() > MOST_KEPT {
            kept.pop_front();
        }
        Ok(StatusCode::NO_CONTENT)
    }

    /// With how long ago it was cancelled.
    fn take(&self, id: i64) -> Answer<(T, Duration)> {
        let mut kept = self.0.lock();
        kept.retain(|(_, at, _)| at.elapsed() < KEPT_FOR);
        let found = kept.iter().position(|(own, ..)| *own == id).and_then(|at| kept.remove(at));
        let missing = || Problem::missing("that was not cancelled here within the last minute", "set it again");
        found.map(|(_, at, thing)| (thing, at.elapsed())).ok_or_else(missing)
    }
}

pub(super) async fn restore_timer(State(api): State<Api>, Path(id): Path<i64>) -> Answer<StatusCode> {
    let (timer, ago) = api.cancelled.timers.take(id)?;
    let left = if timer.paused { timer.left } else { timer.left.saturating_sub(ago) };
    api.assistant.store().add_timer(Timer { left, ..timer }, crate::clock::now()).await?;
    Ok(StatusCode::NO_CONTENT)
}

pub(super) async fn restore_alarm(State(api): State<Api>, Path(id): Path<i64>) -> Answer<StatusCode> {
    let (alarm, _) = api.cancelled.alarms.take(id)?;
    api.assistant.store().change_alarms(move |book| book.alarms.push(alarm)).await?;
    Ok(StatusCode::NO_CONTENT)
}

pub(super) async fn restore_delayed(State(api): State<Api>, Path(id): Path<i64>) -> Answer<StatusCode> {
    let (job, _) = api.cancelled.delayed.take(id)?;
    api.assistant.store().add_job(job).await?;
    Ok(StatusCode::NO_CONTENT)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test(start_paused = true)]
    async fn what_was_cancelled_comes_back_once_and_only_within_a_minute() {
        let kept = Kept::default();
        [1, 2].into_iter().for_each(|id| drop(kept.keep(id, Some("pasta"), "timer")));
        tokio::time::advance(KEPT_FOR / 2).await;
        assert_eq!(kept.take(1).unwrap(), ("pasta", KEPT_FOR / 2));
        assert!(kept.take(1).is_err());
        tokio::time::advance(KEPT_FOR / 2).await;
        assert!(kept.take(2).is_err());
    }
}
