//! Fires events in Home Assistant for automations. Its recorder keeps them beyond the bridge's reach, so a turn's
//! words go only at the `minimal` level. No turn waits for this. An event that would come late is dropped, unless it tells
//! of a promise that was not kept.

use std::{
    collections::{BTreeMap, VecDeque},
    time::{Duration, Instant},
};

use serde_json::{Value, json};
use tokio::sync::broadcast::{Receiver, error::RecvError};

use super::{Client, rest::REQUEST_WAIT};
use crate::{
    error::Error,
    home::Privacy,
    turn::{Event, Events, Part},
};

const TOO_LATE: Duration = Duration::from_secs(10);
/// Home Assistant's recorder refuses data over 32 KB.
const MOST_ENTITIES: usize = 100;
const MOST_OWED: usize = 200;

impl Client {
    /// Never returns.
    pub(crate) async fn fire_events(self, events: Events, mut stream: Receiver<(Instant, Event)>) {
        let (mut status, mut told) = (self.0.status.subscribe(), BTreeMap::new());
        let mut owed = VecDeque::new();
        loop {
            // Automations do not listen yet while Home Assistant starts.
            while self.is_settled()
                && let Some(event) = owed.pop_front()
            {
                if let Some((name, data)) = describe(&event, self.controls().privacy) {
                    self.fire(name, data).await;
                }
            }
            // From the whole health, so that a fault from before the link was up is told too.
            if self.synced() {
                let health = events.health();
                told.retain(|part, fault| health.get(part) == Some(fault));
                for (part, fault) in health.into_iter().filter(|(part, _)| *part != Part::HomeAssistant) {
                    if let Some(Error { what, help, .. }) = &fault
                        && told.insert(part, fault.clone()).is_none()
                    {
                        self.fire("unhealthy", json!({"part": part, "fault": what, "fix": help})).await;
                    }
                }
                events.report(Part::Automations, (!self.0.rest.may_be_admin()).then(not_allowed));
            }
            tokio::select! {
                _ = status.changed() => {}
                next = stream.recv() => match next {
                    Ok((_, event @ (Event::Missed { .. } | Event::Corrected { .. }))) => {
                        owed.drain(..owed.len().saturating_sub(MOST_OWED - 1));
                        owed.push_back(event);
                    }
                    Ok((at, event)) if at.elapsed() < TOO_LATE && self.synced() => {
                        if let Some((name, data)) = describe(&event, self.controls().privacy) {
                            self.fire(name, data).await;
                        }
                    }
                    Ok(_) | Err(RecvError::Lagged(_)) => {}
                    Err(RecvError::Closed) => return,
                },
            }
        }
    }

    /// It is never sent again, as an automation would then run twice.
    async fn fire(&self, name: &str, data: Value) {
        let (rest, name) = (&self.0.rest, format!("voice_bridge_{name}"));
        let request = async {
            match self.socket() {
                Some(socket) => {
                    socket.request(json!({"type": "fire_event", "event_type": name, "event_data": data})).await
                }
                None => rest.post(&format!("/api/events/{name}"), &data, REQUEST_WAIT).await,
            }
        };
        rest.as_admin(request).await;
    }
}

fn not_allowed() -> Error {
    Error::new(
        "only an admin's token can fire events, so automations get none from the bridge",
        "if you want them, set HA_TOKEN to an admin's token",
    )
}

fn describe(event: &Event, privacy: Privacy) -> Option<(&'static str, Value)> {
    Some(match event {
        Event::Woke { room, score, .. } => ("wake", json!({"room": room, "score": score})),
        Event::TurnEnded(turn) => {
            let entities: Vec<_> = turn.calls.iter().flat_map(|call| &call.entities).take(MOST_ENTITIES).collect();
            let (text, reply) = (privacy == Privacy::Minimal).then_some((&turn.text, &turn.reply)).unzip();
            let data = json!({"id": turn.id, "room": turn.room, "area": turn.area, "outcome": turn.outcome,
                "understood_by": turn.understood_by, "entities": entities, "text": text, "reply": reply});
            ("turn_ended", data)
        }
        Event::AlarmDue { kind, text, room } => {
            ("alarm_due", json!({"kind": kind, "room": room, "text": (privacy == Privacy::Minimal).then_some(text)}))
        }
        Event::TimerFinished { text, room, .. } => {
            ("timer_finished", json!({"room": room, "text": (privacy != Privacy::Enhanced).then_some(text)}))
        }
        Event::Missed { record, reason } => {
            let entities: Vec<_> = record.calls.iter().flat_map(|call| &call.entities).take(MOST_ENTITIES).collect();
            let data = json!({"id": record.id, "room": record.room, "area": record.area, "reason": reason,
                "entities": entities, "text": (privacy == Privacy::Minimal).then_some(&record.reply)});
            ("command_missed", data)
        }
        Event::Corrected { turn, room, reason, entities, text } => {
            let data = json!({"id": turn, "room": room, "reason": reason,
                "entities": entities.iter().take(MOST_ENTITIES).collect::<Vec<_>>(),
                "text": (privacy == Privacy::Minimal).then_some(text)});
            ("turn_corrected", data)
        }
        _ => return None,
    })
}
