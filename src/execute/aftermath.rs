//! Watches devices after their turn has ended. One that goes back, or sets off and never arrives, is corrected where
//! the reply was given, and in history. A later command to the device, from anywhere, ends the watch.

use std::{collections::HashMap, sync::Arc, time::Duration};

use jiff::Timestamp;
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use tokio::time::{Instant, sleep};

use super::{Executor, Origin};
use crate::{
    home::{EntityId, State},
    plan::{Asker, Call, CallOutcome, Progress, Setback, Verdict},
    reply::Wording,
    turn::Event,
};

const LOOK_EVERY: Duration = Duration::from_millis(500);
/// After this, a device that is as it was has more likely been switched by hand.
const REVERSAL_WAIT: Duration = Duration::from_secs(12);
/// A device may pass through a wrong state on its way to the right one.
const SETTLE: Duration = Duration::from_millis(1400);
/// The turn may still be waiting for another device.
const TURN_WAIT: Duration = Duration::from_secs(35);

/// How often this process has sent a command to each device.
#[derive(Clone, Default)]
pub(super) struct Commands(Arc<Mutex<HashMap<EntityId, u64>>>);

impl Commands {
    pub(super) fn note<'a>(&self, devices: impl Iterator<Item = &'a EntityId>) {
        let mut counts = self.0.lock();
        devices.for_each(|id| *counts.entry(id.clone()).or_default() += 1);
    }

    fn count(&self, id: &EntityId) -> u64 {
        self.0.lock().get(id).copied().unwrap_or_default()
    }
}

/// The devices of one call, and who is to hear of them.
#[derive(Clone, Serialize, Deserialize)]
struct Watched {
    call: Call,
    watches: Vec<Watch>,
    asker: Asker,
    turn: String,
}

/// One device, from when it was seen to obey.
#[derive(Clone, Serialize, Deserialize)]
struct Watch {
    id: EntityId,
    before: State,
    last: State,
    /// A command that was given after this is a later one.
    obeyed_ms: i64,
    commands: u64,
    is_travelling: bool,
    /// These two count from when the watch began.
    moved: Duration,
    wrong_since: Option<Duration>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Finding {
    Open,
    Fine,
    Wrong(Setback),
}

impl Watch {
    fn judge(&mut self, call: &Call, now: &State, elapsed: Duration) -> Finding {
        if std::mem::replace(&mut self.last, now.clone()) != *now {
            self.moved = elapsed;
        }
        let progress = call.progress(&self.before, now);
        let is_wrong = match progress {
            Progress::Reached | Progress::Moving | Progress::Working | Progress::Unobservable => false,
            _ if self.is_travelling => now.is_known(),
            _ => now.value == self.before.value,
        };
        self.wrong_since = is_wrong.then(|| self.wrong_since.unwrap_or(elapsed));
        let is_still = elapsed - self.moved > longest_stillness(call);
        match (self.wrong_since.map(|since| elapsed - since >= SETTLE), self.is_travelling) {
            (Some(true), true) => Finding::Wrong(Setback::NeverArrived),
            (Some(true), false) => Finding::Wrong(Setback::WentBack),
            (Some(false), _) => Finding::Open,
            (None, true) if progress == Progress::Reached => Finding::Fine,
            (None, true) if is_still => Finding::Wrong(Setback::NeverArrived),
            (None, false) if elapsed >= REVERSAL_WAIT => Finding::Fine,
            (None, _) => Finding::Open,
        }
    }
}

/// How long something on its way may show no change. Many doors and shutters report only their two ends.
fn longest_stillness(call: &Call) -> Duration {
    Duration::from_secs(match call.domain() {
        "cover" | "valve" => 90,
        "alarm_control_panel" => 300,
        _ => 1800,
    })
}

impl Executor {
    /// Does not wait for the watch. A process such as `ask` exits too soon for it, and leaves it to `run`.
    pub(super) async fn watch_over(&self, called: &CallOutcome, origin: &Origin) {
        let Some(watched) = self.to_watch(called, origin) else { return };
        let is_for_run = !self.store.owns_schedule() && self.store.is_attended();
        if !is_for_run || self.store.leave_watch(watched.clone()).await.is_err() {
            tokio::spawn(self.clone().watch(watched, origin.wording.clone()));
        }
    }

    /// Begins the watches that other processes have left.
    pub(crate) async fn adopt_watches(&self, wording: &Wording) {
        // The store reports its own faults.
        for mut watched in self.store.take_watches::<Watched>().await.unwrap_or_default() {
            self.commands.note(watched.watches.iter().map(|watch| &watch.id));
            watched.watches.iter_mut().for_each(|watch| watch.commands = self.commands.count(&watch.id));
            tokio::spawn(self.clone().watch(watched, wording.clone()));
        }
    }

    fn to_watch(&self, called: &CallOutcome, origin: &Origin) -> Option<Watched> {
        let (call, home) = (&called.call, self.hass.home());
        // The relay of an opener lets go by itself.
        let is_pulse = origin.confirmed.is_some() && call.name() == "turn_on";
        let watch = |(id, verdict): &(EntityId, Verdict)| {
            let is_travelling = *verdict == Verdict::InProgress;
            let before = called.before.iter().find(|(own, _)| own == id)?.1.clone();
            let last = home.entity(id).filter(|_| is_travelling || *verdict == Verdict::Verified)?.state.clone();
            // Home Assistant's own clock, if the state has shown it.
            let obeyed = if last.changed > before.changed { last.changed } else { Timestamp::now() };
            let commands = self.commands.count(id);
            Some(Watch {
                id: id.clone(),
                before,
                last,
                obeyed_ms: obeyed.as_millisecond(),
                commands,
                is_travelling,
                moved: Duration::ZERO,
                wrong_since: None,
            })
        };
        let watches: Vec<_> = called.devices.iter().filter_map(watch).collect();
        let (asker, turn) = (origin.asker.clone(), origin.turn.clone());
        (call.is_absolute() && !is_pulse && !watches.is_empty()).then(|| Watched {
            call: call.clone(),
            watches,
            asker,
            turn,
        })
    }

    async fn watch(self, mut watched: Watched, wording: Wording) {
        let (call, mut watches) = (watched.call.clone(), std::mem::take(&mut watched.watches));
        let (began, mut all_wrong) = (Instant::now(), Vec::new());
        while !watches.is_empty() {
            sleep(LOOK_EVERY).await;
            watches.retain(|watch| self.commands.count(&watch.id) == watch.commands);
            self.hass.refresh(&watches.iter().map(|watch| watch.id.clone()).collect::<Vec<_>>()).await;
            let mut wrong = Vec::new();
            watches.retain_mut(|watch| {
                let state = self.hass.home().entity(&watch.id).map(|entity| entity.state.clone());
                let finding = state.map_or(Finding::Fine, |state| watch.judge(&call, &state, began.elapsed()));
                if let Finding::Wrong(setback) = finding {
                    wrong.push((
                        setback,
                        watch.id.clone(),
                        Timestamp::from_millisecond(watch.obeyed_ms).unwrap_or_default(),
                    ));
                }
                finding == Finding::Open
            });
            // What a dead link shows is not news.
            if wrong.is_empty() || !self.hass.synced() || self.hass.ready().await.is_err() {
                continue;
            }
            for setback in [Setback::WentBack, Setback::NeverArrived] {
                let mut entities = Vec::new();
                for (_, id, obeyed) in wrong.iter().filter(|(own, ..)| *own == setback) {
                    if !self.hass.was_commanded(id, *obeyed).await {
                        entities.push(id.clone());
                    }
                }
                if !entities.is_empty() {
                    all_wrong.extend(entities.iter().cloned());
                    let mut spent = call.clone();
                    spent.entities.retain(|id| self.hass.home().devices(id).iter().all(|id| all_wrong.contains(id)));
                    self.correct(Call { entities, ..call.clone() }, spent, setback, &watched, &wording).await;
                }
            }
        }
    }

    async fn correct(&self, failed: Call, spent: Call, reason: Setback, watched: &Watched, wording: &Wording) {
        let (asker, text) = (&watched.asker, wording.correction(&failed, reason, &self.hass.home()));
        let how = if reason == Setback::WentBack { "went back to how it was" } else { "never arrived" };
        failed.entities.iter().for_each(|entity| tracing::warn!("{entity} {how} after {}", failed.service));
        // Words that were typed are answered aloud only where they are known to have come from.
        let has_room =
            |area| !self.events.roster.audible(Some(std::slice::from_ref(area)), &self.hass.home()).is_empty();
        if asker.room.is_some() || asker.device.is_some() || asker.area.iter().any(has_room) {
            self.tell(asker, text.clone());
        }
        let began = Instant::now();
        let amend = || self.store.correct_turn(watched.turn.clone(), failed.clone(), spent.clone(), text.clone());
        // The store reports its own faults.
        while amend().await == Ok(false) && began.elapsed() < TURN_WAIT {
            sleep(LOOK_EVERY).await;
        }
        let (turn, room) = (watched.turn.clone(), asker.room.clone());
        self.events.emit(Event::Corrected { turn, room, reason, entities: failed.entities, text });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `states` are the state before the call, the one that the turn saw, and then one a second.
    #[track_caller]
    fn check(service: &str, states: &str, expected: Finding) {
        let (domain, name) = service.split_once('.').unwrap();
        let id = EntityId::from(format!("{domain}.it"));
        let mut states = states.split(' ').map(|value| State { value: value.into(), ..State::default() });
        let (before, last) = (states.next().unwrap(), states.next().unwrap());
        let mut watch = Watch {
            id: id.clone(),
            is_travelling: last.value.ends_with("ing"),
            before,
            last,
            obeyed_ms: 0,
            commands: 0,
            moved: Duration::ZERO,
            wrong_since: None,
        };
        let states: Vec<_> = states.collect();
        let mut findings = (0..200).map(|second| {
            watch.judge(&Call::on(&id, name), &states[second.min(states.len() - 1)], Duration::from_secs(second as u64))
        });
        assert_eq!(findings.find(|finding| *finding != Finding::Open), Some(expected));
    }

    #[test]
    fn a_device_that_goes_back_and_stays_so_is_wrong() {
        check("light.turn_on", "off on on on off", Finding::Wrong(Setback::WentBack));
        check("lock.lock", "unlocked locked locked unlocked", Finding::Wrong(Setback::WentBack));
        check("light.turn_on", "off on off on", Finding::Fine);
        check("light.turn_on", "off on unavailable", Finding::Fine);
        check("light.turn_on", &format!("off {}off", "on ".repeat(15)), Finding::Fine);
    }

    #[test]
    fn a_door_that_turns_round_sticks_or_vanishes_never_arrived() {
        for way in ["closing opening open", "closing", "closing unavailable"] {
            check("cover.close_cover", &format!("open closing {way}"), Finding::Wrong(Setback::NeverArrived));
        }
        check("cover.close_cover", &format!("open {}closed open", "closing ".repeat(40)), Finding::Fine);
    }
}
