//! Gives one sentence one turn, however many microphones heard it. Rooms that woke together compare what they heard.
//! The loudest must never wait, and a different command must never be dropped.

#[cfg(test)]
mod tests;
mod words;

use std::{
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering},
    },
    time::Duration,
};

use tokio::{sync::watch, time::Instant};

use super::Meter;
use crate::{listen::Fingerprint, utterance::Rivals};
pub(crate) use words::Words;

/// Wakes further apart than this are different sayings of the wake word.
const TOGETHER: Duration = Duration::from_millis(1_500);
/// But a room's check of the wake word may wait for Whisper, so the same sound is looked for this far back.
const SLOW_WAKE: Duration = Duration::from_secs(3);
/// Words from outside the rooms come with no wake, and after another program's wait for silence.
const AT_ONCE: Duration = Duration::from_secs(3);
/// A pipeline's speech-to-text may take this much longer than a room.
const SLOW_PIPELINE: Duration = Duration::from_secs(15);
/// A louder room that has no words by now is listening to something else.
const LOUDER_WAIT: Duration = Duration::from_secs(4);
const KEPT_FOR: Duration = Duration::from_secs(60);

#[derive(Clone, Default)]
pub(crate) struct Arbiter(watch::Sender<Vec<Entry>>);

/// A room's claim to the sentence after one wake word. The default has no rivals, as for the answer to a question.
#[derive(Default)]
pub(super) struct Bid(Option<(Arbiter, u64)>);

/// What is known of speech from outside the rooms, which is nothing if another program transcribed it.
#[derive(Default)]
pub(crate) struct OutsideSpeech {
    pub(crate) sound: Fingerprint,
    pub(crate) began: Option<Instant>,
}

struct Entry {
    id: u64,
    source: String,
    began: Instant,
    /// When the speech began, for words from outside the rooms.
    spoken_from: Option<Instant>,
    /// With the room's bias. Words from outside the rooms have none.
    meter: Option<(Arc<Meter>, f32)>,
    words: Words,
    /// Whether nothing has been said since those words.
    current: bool,
    granted: Option<Instant>,
    lost: bool,
}

impl Arbiter {
    /// For words that come from outside the rooms. `false` if a room or another `source` has just taken a turn for
    /// the same ones. After `true`, it is they who stay quiet.
    pub(crate) fn is_first(&self, source: &str, text: &str, OutsideSpeech { sound, began }: OutsideSpeech) -> bool {
        let bid = self.enter(source, None);
        bid.change(|entry| entry.spoken_from = began);
        bid.heard(Words::new(text, true).with_sound(sound));
        let won = bid.decide(false) == Some(true);
        bid.change(|entry| entry.lost = !won);
        won
    }

    pub(super) fn enter(&self, source: &str, meter: Option<(Arc<Meter>, f32)>) -> Bid {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        let (id, source, began) = (NEXT.fetch_add(1, Ordering::Relaxed), source.into(), Instant::now());
        let (words, spoken_from) = (Words::default(), None);
        let entry = Entry { id, source, began, spoken_from, meter, words, current: false, granted: None, lost: false };
        self.0.send_modify(|entries| {
            entries.retain(|entry| entry.began.elapsed() < KEPT_FOR);
            entries.push(entry);
        });
        Bid(Some((self.clone(), id)))
    }
}

impl Bid {
    pub(super) fn heard(&self, words: Words) {
        self.change(|entry| (entry.words, entry.current) = (words, true));
    }

    pub(super) fn resumed(&self) {
        self.change(|entry| entry.current = false);
    }

    /// Whether a louder room woke with this one.
    pub(super) fn is_outdone(&self) -> bool {
        self.look(|own, all| all.iter().any(|other| own.is_rival(other) && other.is_louder(own))).unwrap_or(false)
    }

    /// Whether the turn would be this room's, on what is known now.
    fn is_clear(&self) -> bool {
        self.look(|own, all| own.verdict(all, true) == Some(true)).unwrap_or(true)
    }

    /// Takes the turn if that needs no waiting.
    pub(super) fn take_now(&self) -> bool {
        self.decide(true) == Some(true)
    }

    /// Whether the turn is this room's.
    pub(super) async fn take(&self) -> bool {
        let Some((arbiter, _)) = &self.0 else { return true };
        let (mut changes, until) = (arbiter.0.subscribe(), Instant::now() + LOUDER_WAIT);
        loop {
            if let Some(won) = self.decide(Instant::now() < until) {
                self.change(|entry| entry.lost = !won);
                return won;
            }
            let _ = tokio::time::timeout_at(until, changes.changed()).await;
        }
    }

    /// Judges and grants under one lock, so that two rooms can never both be granted the same words.
    fn decide(&self, patient: bool) -> Option<bool> {
        let mut verdict = Some(true);
        if let Some((arbiter, id)) = &self.0 {
            arbiter.0.send_if_modified(|all| {
                let Some(at) = all.iter().position(|entry| entry.id == *id) else { return false };
                verdict = all[at].verdict(all, patient);
                all[at].granted = (verdict == Some(true)).then(Instant::now);
                verdict.is_some()
            });
        }
        verdict
    }

    fn look<T>(&self, read: impl FnOnce(&Entry, &[Entry]) -> T) -> Option<T> {
        let (arbiter, id) = self.0.as_ref()?;
        let all = arbiter.0.borrow();
        Some(read(all.iter().find(|entry| entry.id == *id)?, &all))
    }

    fn change(&self, change: impl FnOnce(&mut Entry)) {
        if let Some((arbiter, id)) = &self.0 {
            arbiter.0.send_modify(|all| all.iter_mut().find(|entry| entry.id == *id).map(change).unwrap_or(()));
        }
    }
}

impl Rivals for Bid {
    fn are_listening(&self) -> bool {
        let is_listening = |other: &Entry| other.meter.is_some() && !other.lost && other.granted.is_none();
        self.look(|own, all| all.iter().any(|other| own.is_rival(other) && is_listening(other))).unwrap_or(false)
    }

    fn claim(&self) -> bool {
        self.is_clear() && self.take_now()
    }
}

/// A room that gives up leaves the sentence to the others.
impl Drop for Bid {
    fn drop(&mut self) {
        self.change(|entry| entry.current = true);
        if let Some((arbiter, id)) = &self.0 {
            arbiter.0.send_modify(|all| all.retain(|entry| entry.id != *id || entry.granted.is_some() || entry.lost));
        }
    }
}

impl Entry {
    /// `None` while a room with a better claim has no words yet.
    fn verdict(&self, all: &[Self], patient: bool) -> Option<bool> {
        if self.granted.is_some() {
            return Some(true);
        }
        let has_acted = |other: &&Self| {
            other.source != self.source
                && other.granted.is_some()
                && self.apart(other) <= SLOW_WAKE
                && !self.is_rival(other)
        };
        if all.iter().filter(has_acted).any(|other| self.words.sounds_like(&other.words)) {
            return Some(false);
        }
        if self.meter.is_none() && all.iter().any(|room| self.is_late_hearing_of(room, all)) {
            return Some(false);
        }
        let mut verdict = Some(true);
        for rival in all.iter().filter(|other| self.is_rival(other)) {
            let (taken, louder) = (rival.granted.is_some(), rival.is_louder(self));
            // "I didn't catch that" is worth saying only if nobody did.
            let beaten = match self.words.is_empty() {
                true => taken || !rival.words.is_empty() || (louder && rival.current),
                false => (taken || (louder && rival.current)) && self.words.repeat(&rival.words),
            };
            if beaten {
                return Some(false);
            }
            if patient && !rival.current && (louder || self.words.is_empty()) {
                verdict = None;
            }
        }
        verdict
    }

    /// Whether these words from outside are what a room last acted on. Each source hears that only once, so someone
    /// who does mean to repeat it is obeyed the next time.
    fn is_late_hearing_of(&self, room: &Self, all: &[Self]) -> bool {
        let Some(acted) = room.granted.filter(|at| room.meter.is_some() && at.elapsed() <= SLOW_PIPELINE) else {
            return false;
        };
        let has_moved_on = |other: &Self| {
            (other.source == room.source && other.granted > Some(acted))
                || (other.source == self.source && other.id != self.id && other.began >= acted)
        };
        let is_said_since = self.spoken_from.is_some_and(|began| began > acted);
        !is_said_since && !all.iter().any(has_moved_on) && self.words.may_be_one_saying(&room.words)
    }

    fn is_rival(&self, other: &Self) -> bool {
        self.source != other.source
            && match self.meter.is_some() && other.meter.is_some() {
                true => self.apart(other) <= TOGETHER,
                // A room may wait for Whisper for longer than that, so whatever ran since its wake counts too.
                false => other.granted.is_some_and(|at| at.elapsed() <= AT_ONCE || at >= self.began),
            }
    }

    fn apart(&self, other: &Self) -> Duration {
        self.began.max(other.began) - self.began.min(other.began)
    }

    fn is_louder(&self, other: &Self) -> bool {
        let decibels = |entry: &Self| entry.meter.as_ref().map(|(meter, bias)| meter.wake_decibels() + bias);
        (decibels(self), other.id) > (decibels(other), self.id)
    }
}
