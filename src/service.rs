//! Life as a service: readiness, status and the watchdog for systemd, and a stop that lets a turn end.
//! It must never ask for a restart that cannot help, as for a missing microphone or Home Assistant.

use std::{
    collections::HashMap,
    time::{Duration, Instant},
};

use tokio::{
    signal::unix::{SignalKind, signal},
    sync::watch,
};

use crate::{
    device::{audio::CaptureHealth, systemd},
    error::{Error, Result},
    output, restart,
    room::Rooms,
    tasks,
    turn::{Event, Events, Part, RoomState},
};

/// A timer rings for two minutes, and nothing else takes as long.
const HUNG_ROOM: Duration = Duration::from_secs(300);
/// The longest utterance, and then the longest turn.
const LONGEST_STOP: Duration = Duration::from_secs(45);
/// Enough for a reply, and not for a timer to ring on.
const LAST_WORDS: Duration = Duration::from_secs(10);
/// For the last turn's record and response to be written.
const LAST_BYTES: Duration = Duration::from_millis(100);
const LOOK_EVERY: Duration = Duration::from_secs(1);

#[derive(Default)]
pub(crate) struct Service {
    pub(crate) events: Events,
    pub(crate) rooms: Rooms,
    watched: watch::Sender<Option<Watched>>,
    has_other_turns: Option<fn() -> bool>,
}

struct Watched {
    room: String,
    microphone: Option<CaptureHealth>,
}

/// Each room's state, and since when.
type States = HashMap<String, (RoomState, Instant)>;

impl Service {
    /// A stop also waits for turns that belong to no room.
    pub(crate) fn waiting_for(has_other_turns: fn() -> bool) -> Self {
        Self { has_other_turns: Some(has_other_turns), ..Self::default() }
    }

    /// The start is over. From now on, the watchdog is fed only while the rooms, this microphone and every task get anywhere.
    pub(crate) fn ready(&self, room: &str, microphone: Option<CaptureHealth>) {
        self.watched.send_replace(Some(Watched { room: room.into(), microphone }));
    }

    /// Runs `work` until it ends, or a signal or a restart comes and no turn is left.
    /// A second signal ends it at once.
    pub(crate) async fn run(&self, work: impl Future<Output = Result<bool>>) -> Result<bool> {
        tokio::select! {
            // First, so that it misses no signal and no event.
            biased;
            stopped = self.attend() => stopped.map(|()| true),
            result = work => result,
        }
    }

    async fn attend(&self) -> Result<()> {
        let failed = |cause| Error::new(format!("cannot watch for signals: {cause}"), "raise the process limits");
        let mut interrupt = signal(SignalKind::interrupt()).map_err(failed)?;
        let mut terminate = signal(SignalKind::terminate()).map_err(failed)?;
        let (mut news, mut readiness, mut states) = (self.events.subscribe(), self.watched.subscribe(), States::new());
        let mut beat = tokio::time::interval(systemd::watchdog_period());
        beat.set_missed_tick_behavior(tokio::time::MissedTickBehavior::Delay);
        let (mut stopping, mut said, mut not_before) = (None::<Instant>, String::new(), Instant::now());
        let (mut has_other_turns, mut last_busy) = (false, Instant::now());
        loop {
            let had = std::mem::replace(&mut has_other_turns, self.has_other_turns.is_some_and(|has| has()));
            if had || has_other_turns || stopping.is_none() {
                not_before = Instant::now() + LAST_BYTES;
            }
            let end = stopping.map(|asked| end_of_stop(asked, &states).max(not_before).min(asked + LONGEST_STOP));
            let (mut signalled, mut beaten) = (false, false);
            tokio::select! {
                _ = interrupt.recv() => signalled = true,
                _ = terminate.recv() => signalled = true,
                _ = beat.tick() => beaten = true,
                () = tokio::time::sleep(LOOK_EVERY) => {}
                _ = readiness.changed() => systemd::ready(),
                news = news.recv() => match news {
                    Ok((at, Event::Room { room, state })) => {
                        states.retain(|_, (state, _)| *state != RoomState::Idle);
                        states.insert(room, (state, at));
                    }
                    Ok(_) => {}
                    // The end of a turn may be among the events that were missed, and it must not count as hung.
                    Err(_) => states.clear(),
                },
                () = tokio::time::sleep_until(end.unwrap_or_else(Instant::now).into()), if end.is_some() => {
                    if !has_other_turns || stopping.is_some_and(|asked| asked.elapsed() >= LONGEST_STOP) {
                        return Ok(());
                    }
                }
            }
            if signalled {
                if stopping.replace(Instant::now()).is_some() {
                    return Ok(());
                }
                systemd::stopping();
            }
            if has_other_turns || restart::is_held() || self.rooms.all().iter().any(|room| is_busy(room.state())) {
                last_busy = Instant::now();
            }
            // systemd is not told, as it would then wait for the process to end.
            if restart::is_due(last_busy) {
                stopping.get_or_insert_with(Instant::now);
            }
            let (is_ready, fault) = (self.watched.borrow().is_some(), self.fault(&states));
            self.events.report(Part::Tasks, fault.clone());
            self.events.report(Part::Output, output::fault());
            let status = self.status(is_ready, stopping.is_some());
            if status != said {
                systemd::status(&status);
                said = status;
            }
            if beaten && fault.is_none() {
                if is_ready { systemd::feed_watchdog() } else { systemd::still_starting() }
            }
        }
    }

    fn fault(&self, states: &States) -> Option<Error> {
        let watched = self.watched.borrow();
        let Watched { room, microphone } = watched.as_ref()?;
        // A room that has left in the middle of a turn keeps its last state here.
        let is_there = |name: &str| name == room || self.rooms.named(name).is_some_and(|room| is_busy(room.state()));
        let is_stuck = |(state, since): (RoomState, Instant)| is_busy(state) && since.elapsed() > HUNG_ROOM;
        let hung = states.iter().find(|(name, state)| is_stuck(**state) && is_there(name));
        let hung = hung.map(|(name, _)| Error::new(format!("a turn has hung in {name}"), "report this with the log"));
        let now = Instant::now();
        hung.or_else(|| microphone.as_ref()?.fault(now)).or_else(|| tasks::fault(now))
    }

    fn status(&self, is_ready: bool, is_stopping: bool) -> String {
        let faults = self.events.health().into_values().flatten();
        let faults: Vec<_> = faults.map(|fault| fault.what).collect();
        match (is_ready, is_stopping) {
            (_, true) => "Stopping".into(),
            (false, _) => "Loading the models".into(),
            _ if faults.is_empty() => "Running".into(),
            _ => format!("Running, but {}", faults.join("; ")).chars().take(500).collect(),
        }
    }
}

fn is_busy(state: RoomState) -> bool {
    matches!(state, RoomState::Listening | RoomState::Thinking | RoomState::Speaking)
}

/// When to exit, unless a room's state changes first.
fn end_of_stop(asked: Instant, states: &States) -> Instant {
    let busy = states.values().filter(|(state, _)| is_busy(*state));
    let ends = busy.map(|&(state, since)| since + if state == RoomState::Speaking { LAST_WORDS } else { LONGEST_STOP });
    ends.fold(asked, Instant::max).min(asked + LONGEST_STOP)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stop_waits_for_a_turn_and_its_reply_but_not_for_ever() {
        let start = Instant::now();
        let at = |seconds| start + Duration::from_secs(seconds);
        let waits =
            |state, since| (end_of_stop(at(100), &[(String::new(), (state, at(since)))].into()) - at(100)).as_secs();
        assert_eq!(
            [waits(RoomState::Idle, 99), waits(RoomState::Thinking, 99), waits(RoomState::Speaking, 102)],
            [0, 44, 12]
        );
        assert_eq!([waits(RoomState::Speaking, 60), waits(RoomState::Listening, 140)], [0, 45]);
    }
}
