//! Which timers that have run out to ring, and when each may go: once someone has stopped it or been told of it.
//! It remembers what the store has not taken yet, so that a full disk makes none ring twice.

use std::{collections::HashSet, time::Duration};

use super::TOO_LATE;
use crate::{plan::Timer, store::Fate};

/// By then nobody wants to hear of it.
const KEPT_FOR: Duration = Duration::from_secs(24 * 3600);

#[derive(Debug, PartialEq)]
pub(super) enum Cue {
    Ring(Timer),
    /// It has been cancelled, or given more time.
    Hush(i64),
    /// It is too old to ring.
    Mention(Timer),
    /// To whoever has just spoken.
    Remind(Timer),
}

#[derive(Default)]
pub(super) struct Finished {
    ringing: HashSet<i64>,
    pub(super) unsaved: Vec<(i64, Fate)>,
}

impl Finished {
    pub(super) fn look(&mut self, mut timers: Vec<Timer>, someone_spoke: bool) -> Vec<Cue> {
        timers.retain(|timer| timer.is_finished() && !self.unsaved.contains(&(timer.id, Fate::Heard)));
        let hushed = self.ringing.extract_if(|id| timers.iter().all(|timer| timer.id != *id));
        let mut cues: Vec<_> = hushed.map(Cue::Hush).collect();
        for timer in timers {
            let unanswered = timer.unanswered || self.unsaved.contains(&(timer.id, Fate::Unanswered));
            if self.ringing.contains(&timer.id) {
                continue;
            } else if unanswered && (someone_spoke || timer.over > KEPT_FOR) {
                self.note(timer.id, Fate::Heard);
                cues.extend(someone_spoke.then_some(Cue::Remind(timer)));
            } else if !unanswered && timer.over > TOO_LATE {
                self.note(timer.id, Fate::Unanswered);
                cues.push(Cue::Mention(timer));
            } else if !unanswered {
                self.ringing.insert(timer.id);
                cues.push(Cue::Ring(timer));
            }
        }
        cues
    }

    pub(super) fn note(&mut self, id: i64, fate: Fate) {
        if fate != Fate::Nameless {
            self.ringing.remove(&id);
        }
        if !self.unsaved.contains(&(id, fate)) {
            self.unsaved.push((id, fate));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn over(seconds: u64) -> Timer {
        Timer { id: 1, over: Duration::from_secs(seconds), ..Timer::default() }
    }

    #[test]
    fn a_timer_rings_once_until_it_is_stopped_and_again_after_a_restart() {
        let mut finished = Finished::default();
        assert_eq!(finished.look(vec![Timer { left: Duration::from_secs(1), ..over(0) }], false), []);
        assert_eq!(finished.look(vec![over(0)], false), [Cue::Ring(over(0))]);
        assert_eq!((finished.look(vec![over(5)], true), finished.unsaved.len()), (vec![], 0));
        assert_eq!(Finished::default().look(vec![over(9)], false), [Cue::Ring(over(9))]);
        finished.note(1, Fate::Heard);
        assert_eq!(finished.look(vec![over(10)], true), [], "although the store has not taken it");
    }

    #[test]
    fn a_timer_that_is_cancelled_falls_silent() {
        let mut finished = Finished::default();
        finished.look(vec![over(0)], false);
        assert_eq!(finished.look(Vec::new(), false), [Cue::Hush(1)]);
    }

    #[test]
    fn a_timer_that_nobody_heard_waits_for_the_next_speaker_or_a_day() {
        let mut finished = Finished::default();
        assert_eq!(finished.look(vec![over(700)], false), [Cue::Mention(over(700))]);
        assert_eq!(finished.look(vec![over(800)], false), []);
        assert_eq!(finished.look(vec![over(900)], true), [Cue::Remind(over(900))]);
        assert_eq!(finished.look(vec![over(901)], true), []);

        let mut finished = Finished::default();
        assert_eq!(finished.look(vec![Timer { unanswered: true, ..over(90_000) }], false), []);
        assert_eq!(finished.unsaved, [(1, Fate::Heard)]);
    }
}
