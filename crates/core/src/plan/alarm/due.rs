//! What the passing of time does to the alarms: each rings in rounds until it is answered, and one that gives up, or
//! is too late to ring, waits for someone to be told.

use std::time::Duration;

use jiff::{Timestamp, tz::TimeZone};

use super::{Alarm, AlarmBook, AlarmKind, Phase, Purpose, Ring};
use crate::{
    clock::Now,
    home::Home,
    plan::{Job, Promise},
};

/// After a power cut, waking late is better than not at all.
const TOO_LATE: Duration = Duration::from_secs(30 * 60);
const BETWEEN_ROUNDS: Duration = Duration::from_secs(5 * 60);
const A_DAY: Duration = Duration::from_secs(24 * 3600);
/// Less is only the jitter between reading two clocks.
const A_STEP_MS: u64 = 1000;

impl AlarmKind {
    /// How long one round of ringing lasts.
    pub fn round(self) -> Duration {
        Duration::from_secs(if self == Self::Clock { 600 } else { 30 })
    }

    fn most_rounds(self) -> u8 {
        if self == Self::Clock { 3 } else { 6 }
    }

    /// How long one that was missed waits for someone to speak.
    fn kept_for(self) -> Duration {
        if self == Self::Clock { A_DAY } else { 7 * A_DAY }
    }
}

impl Ring {
    pub(super) fn after(wait: Duration, phase: Phase, now: &Now) -> Self {
        let due_ms = now.wall.as_millisecond() + wait.as_millis() as i64;
        Self { phase, due_ms, countdown: now.countdown(wait), rounds: 0 }
    }
}

impl AlarmBook {
    /// Brings each alarm up to now. Gives the repeating commands that have fallen due.
    pub fn look(&mut self, now: &Now, zone: &TimeZone) -> Vec<Job> {
        self.follow_clock(now);
        let jobs = self.alarms.iter_mut().filter_map(|alarm| alarm.look(now, zone)).collect();
        self.alarms.retain(|alarm| !alarm.is_over());
        jobs
    }

    /// A round of ringing has ended. It counts only if nobody has snoozed or changed the alarm meanwhile.
    pub fn rung(&mut self, id: i64, was_answered: bool, now: &Now) {
        let Some(alarm) = self.alarms.iter_mut().find(|alarm| alarm.id == id && alarm.is_sounding(now.wall)) else {
            return;
        };
        let most = alarm.kind().most_rounds();
        alarm.ring = alarm.ring.take().filter(|_| !was_answered).map(|ring| match ring.rounds + 1 {
            rounds if rounds < most => Ring { rounds, ..Ring::after(BETWEEN_ROUNDS, Phase::Calling, now) },
            _ => Ring { phase: Phase::Missed, ..ring },
        });
        self.alarms.retain(|alarm| !alarm.is_over());
    }

    /// Gives those that were missed, for someone who is about to be told.
    pub fn take_missed(&mut self) -> Vec<Alarm> {
        let missed = self.alarms.iter_mut().filter(|alarm| alarm.phase() == Some(Phase::Missed));
        let missed = missed.map(|alarm| Alarm { ring: alarm.ring.take(), ..alarm.clone() }).collect();
        self.alarms.retain(|alarm| !alarm.is_over());
        missed
    }

    /// Drops the words of those that will not sound again.
    pub fn forget_spent_words(&mut self) {
        let is_spent = |alarm: &&mut Alarm| alarm.recurrence.is_none() && alarm.phase() == Some(Phase::Missed);
        for alarm in self.alarms.iter_mut().filter(is_spent) {
            if let Purpose::Wake { name: one, music: other } | Purpose::Remind { words: one, person: other } =
                &mut alarm.purpose
            {
                (*one, *other) = (None, None);
            }
        }
    }

    /// Moves those that are for sunset or the like to its next time.
    pub fn follow_sun(&mut self, home: &Home) {
        for times in self.alarms.iter_mut().filter_map(|alarm| alarm.recurrence.as_mut()) {
            let event = |name| home.entity(&"sun.sun".into())?.state.text(name)?.parse::<Timestamp>().ok();
            if let Some(event) = times.sun.as_deref().and_then(event) {
                times.follow_sun(event, &home.locale.time_zone);
            }
        }
    }

    /// A length of time outlasts a step of the clock. After a reboot there is only the clock to go by.
    pub(super) fn follow_clock(&mut self, now: &Now) {
        for ring in self.alarms.iter_mut().filter_map(|alarm| alarm.ring.as_mut()) {
            let Some(mut countdown) = ring.countdown.clone().filter(|countdown| countdown.is_of(now)) else { continue };
            let mut due_ms = ring.due_ms;
            countdown.follow(&mut due_ms, now);
            if due_ms.abs_diff(ring.due_ms) > A_STEP_MS {
                (ring.due_ms, ring.countdown) = (due_ms, Some(countdown));
            }
        }
    }
}

impl Alarm {
    fn look(&mut self, now: &Now, zone: &TimeZone) -> Option<Job> {
        if let Some(mut times) = self.recurrence.take() {
            times.rewind(now.wall, zone);
            let came;
            (came, self.recurrence) = times.passing(now.wall, zone);
            match (came, &self.purpose) {
                (None, _) => {}
                (Some(due), Purpose::Run(plan)) => {
                    let promise = Promise { asker: self.asker.clone(), ..Promise::default() };
                    return Some(Job { due, plan: plan.clone(), promise, ..Job::default() });
                }
                (Some(due), _) => {
                    self.ring =
                        Some(Ring { due_ms: due.as_millisecond(), ..Ring::after(Duration::ZERO, Phase::Calling, now) });
                }
            }
        }
        let kept_for = self.kind().kept_for();
        let ring = self.ring.as_mut().filter(|ring| ring.due() <= now.wall)?;
        let late = now.since(ring.due());
        match ring.phase {
            Phase::Missed if late > kept_for => self.ring = None,
            Phase::Missed => {}
            _ if late > TOO_LATE => ring.phase = Phase::Missed,
            _ => ring.phase = Phase::Calling,
        }
        None
    }
}
