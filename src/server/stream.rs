//! The event stream, as server-sent events. A slow client loses events and is told so; nothing waits for it.

use std::time::{Duration, Instant};

use axum::{
    extract::{Query, State},
    response::{
        IntoResponse, Sse,
        sse::{self, KeepAlive},
    },
};
use futures_util::{StreamExt, stream};
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::{
    sync::{
        Semaphore, SemaphorePermit,
        broadcast::{Receiver, error::RecvError},
    },
    time::{Interval, MissedTickBehavior},
};

use super::{
    Api, health,
    problem::{Answer, Problem},
    rooms,
};
use crate::{
    room::Rooms,
    turn::{Event, Events},
};

const LEVELS_EVERY: Duration = Duration::from_millis(200);

static FOLLOWERS: Semaphore = Semaphore::const_new(64);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Wanted {
    #[serde(default)]
    levels: bool,
}

struct Follower {
    events: Receiver<(Instant, Event)>,
    rooms: Option<(Rooms, Events)>,
    ticks: Interval,
    _place: SemaphorePermit<'static>,
}

pub(super) async fn follow(State(api): State<Api>, Query(wanted): Query<Wanted>) -> Answer<impl IntoResponse> {
    let _place = FOLLOWERS.try_acquire().map_err(|_| Problem::busy("too many clients follow the events"))?;
    let mut ticks = tokio::time::interval(LEVELS_EVERY);
    ticks.set_missed_tick_behavior(MissedTickBehavior::Skip);
    let rooms = wanted.levels.then(|| (api.rooms.clone(), api.events.clone()));
    let follower = Follower { events: api.events.subscribe(), rooms, ticks, _place };
    let events = stream::unfold(follower, |mut follower| async {
        let (name, data) = follower.next().await?;
        Some((sse::Event::default().event(name).json_data(data), follower))
    });
    // Some clients and proxies pass nothing on until the body has begun.
    let opening = stream::iter([Ok(sse::Event::default().comment("open"))]);
    Ok(([("x-accel-buffering", "no")], Sse::new(opening.chain(events)).keep_alive(KeepAlive::new())))
}

impl Follower {
    async fn next(&mut self) -> Option<(&'static str, Value)> {
        loop {
            let told = tokio::select! {
                _ = self.ticks.tick(), if self.rooms.is_some() => {
                    self.rooms.as_ref().map(|(all, events)| ("levels", rooms::describe(all, events)))
                }
                event = self.events.recv() => match event {
                    Ok((_, event)) => describe(event),
                    Err(RecvError::Lagged(missed)) => Some(("lagged", json!({"missed": missed}))),
                    Err(RecvError::Closed) => return None,
                },
            };
            if told.is_some() {
                return told;
            }
        }
    }
}

fn describe(event: Event) -> Option<(&'static str, Value)> {
    Some(match event {
        Event::Woke { room, score, .. } => ("wake", json!({"room": room, "score": score})),
        Event::Room { room, state } => ("room", json!({"room": room, "state": state})),
        Event::Health { part, fault } => ("health", health::describe(part, fault.as_ref())),
        Event::TurnEnded(record) => ("turn", json!(*record)),
        Event::Erased => ("erased", json!({})),
        Event::AlarmDue { kind, text, room } => ("alarm", json!({"kind": kind, "text": text, "room": room})),
        Event::TimerFinished { text, .. } => ("timer", json!({"text": text})),
        Event::Announce { text, room } | Event::Tell { text, room, .. } => {
            ("announcement", json!({"text": text, "room": room}))
        }
        Event::Missed { record, reason } => {
            ("missed", json!({"id": record.id, "reason": reason, "text": record.reply}))
        }
        Event::Corrected { turn, reason, entities, text, .. } => {
            ("correction", json!({"id": turn, "reason": reason, "entities": entities, "text": text}))
        }
        _ => return None,
    })
}
