//! What was promised for later happens, or someone is told. `agenda`, `finished` and the core's `AlarmBook` decide, with
//! the time as an argument. `jobs`, `timers` and `alarms` do what they say.

mod agenda;
mod alarms;
mod finished;
mod jobs;
mod sounding;
mod spares;
#[cfg(test)]
mod tests;
mod timers;

use std::time::{Duration, Instant};

use tokio::{
    sync::broadcast::{Receiver, error::TryRecvError},
    time::sleep,
};

use crate::{
    assistant::Assistant,
    plan::{Asker, Limits},
    room::{Named, RoomServices, Settings},
    store::Store,
    turn::{Context, Event},
};

/// Other processes add to the schedule too, so it is looked at rather than waited on.
const LOOK_EVERY: Duration = Duration::from_millis(250);
const ADOPT_EVERY: Duration = Duration::from_secs(1);
const STAND_BY: Duration = Duration::from_secs(2);
/// A look that takes this long has hung. The store alone may take five minutes, to rewrite its file on a slow card.
const LONGEST_LOOK: Duration = Duration::from_secs(330);
/// Later than this, the moment has passed, and starting something would be a surprise.
const TOO_LATE: Duration = Duration::from_secs(600);

/// Never returns. While another `run` owns the schedule, this one stands by. `local` and `rooms` have the limits.
pub(crate) async fn keep(services: &RoomServices, local: &Settings, rooms: &Named) {
    let store = services.assistant.store();
    let mut logged = None;
    loop {
        match store.take_schedule() {
            Ok(true) => break,
            Err(error) if logged.replace(error.clone()).is_none() => tracing::error!("{error}"),
            _ => {}
        }
        sleep(STAND_BY).await;
    }
    let assistant = &services.assistant;
    tokio::join!(
        timers::keep(services),
        alarms::keep(services, local, rooms),
        spares::keep(assistant),
        jobs::keep(assistant, local, rooms),
        adopt_watches(assistant),
        follow_clock(store)
    );
}

/// With the limits that the asker's room has now.
fn context(asker: &Asker, local: &Settings, rooms: &Named) -> Context {
    match &asker.limits {
        Limits::None => Context::default(),
        Limits::Local => local.context(),
        Limits::Room(name) => rooms.of(name).context(),
    }
}

/// The room in which someone has spoken since the last look.
fn last_speaker(news: &mut Receiver<(Instant, Event)>) -> Option<String> {
    let mut speaker = None;
    loop {
        match news.try_recv() {
            Ok((_, Event::Answered { room, .. })) => speaker = Some(room),
            Ok(_) | Err(TryRecvError::Lagged(_)) => {}
            Err(_) => return speaker,
        }
    }
}

async fn adopt_watches(assistant: &Assistant) {
    loop {
        sleep(ADOPT_EVERY).await;
        assistant.executor().adopt_watches(&assistant.wording().await).await;
    }
}

async fn follow_clock(store: &Store) {
    let mut stored_by = None;
    loop {
        let now = crate::clock::now();
        let has_stepped = stored_by.is_none_or(|booted_ms| now.booted_ms().abs_diff(booted_ms) > 1000);
        // The store reports its own faults.
        if has_stepped && store.follow_clock(now).await.is_ok() {
            stored_by = Some(now.booted_ms());
        }
        sleep(STAND_BY).await;
    }
}
