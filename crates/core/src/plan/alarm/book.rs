//! All the alarms, and what each action does to them. Where several might be meant, or only another room's, none is
//! touched.

use std::time::Duration;

use jiff::{Timestamp, ToSpan, ZonedDateTime, tz::TimeZone};

use super::{
    Alarm, AlarmAction, AlarmChoice, AlarmKind, AlarmResult, Deed, Draft, Lack, Lean, Phase, Purpose, Recurrence,
    Repeat, Ring, TimeOfDay, When,
};
use crate::{clock::Now, home::AreaId, plan::Asker};

const SNOOZE: Duration = Duration::from_secs(9 * 60);

#[derive(Debug, Clone, Default, PartialEq)]
pub struct AlarmBook {
    pub alarms: Vec<Alarm>,
    /// No id is given twice.
    pub last_id: i64,
}

/// Who asks, and when.
#[derive(Clone)]
pub struct Asking {
    pub asker: Asker,
    /// Other areas' alarms are then not theirs to hear of or change.
    pub own_area_only: bool,
    pub now: Now,
    pub zone: TimeZone,
}

impl Asking {
    fn local_time(&self) -> ZonedDateTime {
        self.now.wall.to_zoned_datetime(self.zone.clone())
    }

    /// Whether it sounds where they are. Whoever types with no area is everywhere.
    pub fn is_beside(&self, alarm: &Alarm) -> bool {
        let Asker { area, room, device, .. } = &self.asker;
        let is_from_here =
            (room.is_some() && *room == alarm.asker.room) || (device.is_some() && *device == alarm.asker.device);
        (area.is_some() && alarm.area() == area.as_ref())
            || (is_from_here && alarm.elsewhere.is_none())
            || (area.is_none() && room.is_none() && device.is_none())
    }

    fn may_touch(&self, alarm: &Alarm) -> bool {
        !self.own_area_only || self.is_beside(alarm)
    }
}

impl AlarmBook {
    pub fn apply(&mut self, action: &AlarmAction, asking: &Asking) -> AlarmResult {
        self.follow_clock(&asking.now);
        let result = match action {
            AlarmAction::Set(draft) => self.set(draft, asking),
            AlarmAction::List(choice) => AlarmResult::Listed(choice.clone(), self.fitting(choice, asking), Vec::new()),
            AlarmAction::Dismiss => self.answer(None, asking),
            AlarmAction::Snooze(length) => self.answer(Some(length.unwrap_or(SNOOZE)), asking),
            AlarmAction::MoreTime(length) => self.answer(Some(*length), asking),
            AlarmAction::Restore(ids, alarms) => {
                let is_replaced = |own: &&Alarm| ids.contains(&own.id) || alarms.iter().any(|alarm| alarm.id == own.id);
                let before = self.alarms.iter().filter(is_replaced).cloned().collect();
                changed(if alarms.is_empty() { Deed::Cancelled } else { Deed::Restored }, before, alarms.clone())
            }
            AlarmAction::Cancel(choice)
            | AlarmAction::Skip(choice)
            | AlarmAction::Move(choice, _)
            | AlarmAction::Shift(choice, _) => self.change(action, choice, asking),
        };
        if let AlarmResult::Changed { before, after, .. } = &result {
            self.alarms.retain(|own| before.iter().all(|alarm| alarm.id != own.id));
            self.alarms.extend(after.iter().cloned());
            self.alarms.sort_by_key(|alarm| alarm.id);
        }
        result
    }

    /// When an alarm clock next sounds in this area, or in the room of this name.
    pub fn next_alarm(&self, area: Option<&AreaId>, room: Option<&str>, zone: &TimeZone) -> Option<Timestamp> {
        let is_there = |alarm: &&Alarm| {
            (area.is_some() && alarm.area() == area)
                || (room.is_some() && alarm.elsewhere.is_none() && alarm.asker.room.as_deref() == room)
        };
        let clocks = self.alarms.iter().filter(|alarm| alarm.kind() == AlarmKind::Clock);
        clocks.filter(is_there).filter_map(|alarm| alarm.due(zone)).min()
    }

    /// Those that wait for an answer, and that this asker may give one to.
    pub fn calling(&self, asking: &Asking) -> Vec<&Alarm> {
        self.alarms.iter().filter(|alarm| alarm.phase() == Some(Phase::Calling) && asking.may_touch(alarm)).collect()
    }

    fn next_touch(&self) -> i64 {
        self.alarms.iter().map(|alarm| alarm.touched).max().unwrap_or(0) + 1
    }

    fn set(&mut self, draft: &Draft, asking: &Asking) -> AlarmResult {
        let asks = |lack| AlarmResult::Asks(AlarmAction::Set(draft.clone()), lack);
        let times = times(&draft.when, draft.lean, asking);
        let (recurrence, ring) = match times {
            Ok(_) | Err(Lack::Time) if draft.lacks_words() => return asks(Lack::Words),
            Ok(times) => times,
            Err(lack) => return asks(lack),
        };
        let elsewhere = draft.area.clone().filter(|area| asking.asker.area.as_ref() != Some(area));
        let (purpose, asker, touched) = (draft.purpose.clone(), asking.asker.clone(), self.next_touch());
        let new = Alarm { id: self.last_id + 1, purpose, asker, elsewhere, recurrence, ring, touched };
        let deed = if draft.when.is_after_midnight { Deed::SetForToday } else { Deed::Set };
        let is_twin = |own: &&Alarm| {
            (&own.purpose, own.area(), &own.asker.room, own.repeat())
                == (&new.purpose, new.area(), &new.asker.room, new.repeat())
                && own.recurrence.as_ref().zip(new.recurrence.as_ref()).is_some_and(|(own, new)| {
                    own.next() == new.next() || (own.repeat.is_some() && own.next().time() == new.next().time())
                })
        };
        if let Some(twin) = self.alarms.iter().find(is_twin) {
            return changed(deed, vec![twin.clone()], vec![Alarm { id: twin.id, ..new }]);
        }
        if self.is_full(new.kind()) {
            return AlarmResult::Full(new.kind());
        }
        self.last_id = new.id;
        changed(deed, Vec::new(), vec![new])
    }

    fn is_full(&self, kind: AlarmKind) -> bool {
        self.alarms.iter().filter(|alarm| alarm.kind() == kind).count() >= kind.most()
    }

    /// Stops what rings, or snoozes it. One that is snoozed already is meant only where it would sound.
    fn answer(&self, snooze: Option<Duration>, asking: &Asking) -> AlarmResult {
        let mut before: Vec<_> = self.calling(asking).into_iter().cloned().collect();
        let is_snoozed_here = |alarm: &&Alarm| alarm.phase() == Some(Phase::Snoozed) && asking.is_beside(alarm);
        before.extend(self.alarms.iter().filter(is_snoozed_here).cloned());
        prefer(&mut before, |alarm| alarm.is_sounding(asking.now.wall));
        prefer(&mut before, |alarm| asking.is_beside(alarm));
        let ring = snooze.map(|length| Ring::after(length, Phase::Snoozed, &asking.now));
        let after = before.iter().map(|alarm| Alarm { ring: ring.clone(), ..alarm.clone() }).collect();
        match (before.is_empty(), snooze) {
            (true, _) => AlarmResult::NothingRings,
            (false, Some(_)) => changed(Deed::Snoozed, before, after),
            (false, None) => changed(Deed::Stopped, before, after),
        }
    }

    /// The soonest first.
    fn fitting(&self, choice: &AlarmChoice, asking: &Asking) -> Vec<Alarm> {
        let fits = |alarm: &&Alarm| choice.fits(alarm, &asking.zone) && asking.may_touch(alarm);
        let mut alarms: Vec<_> = self.alarms.iter().filter(fits).cloned().collect();
        if choice.latest && choice.ids.is_empty() {
            alarms = Vec::from_iter(alarms.into_iter().max_by_key(|alarm| alarm.touched));
        }
        if choice.kind == AlarmKind::Clock && !choice.everywhere {
            prefer(&mut alarms, |alarm| asking.is_beside(alarm));
        }
        alarms.sort_by_key(|alarm| alarm.due(&asking.zone).unwrap_or(Timestamp::MAX));
        alarms.truncate(if choice.soonest { 1 } else { alarms.len() });
        alarms
    }

    fn change(&mut self, action: &AlarmAction, choice: &AlarmChoice, asking: &Asking) -> AlarmResult {
        let (mut before, days) = (self.fitting(choice, asking), choice.days());
        let ends = matches!(action, AlarmAction::Cancel(_) | AlarmAction::Skip(_));
        let is_up = |alarm: &Alarm| matches!(alarm.phase(), Some(Phase::Calling | Phase::Snoozed));
        if ends && !choice.all && !choice.is_specific() && before.iter().any(is_up) {
            before.retain(is_up);
            let after = before.iter().map(|alarm| Alarm { ring: None, ..alarm.clone() }).collect();
            return changed(Deed::Stopped, before, after);
        }
        if !choice.all {
            prefer(&mut before, |alarm| alarm.due(&asking.zone).is_some());
        }
        let is_named = choice.area.is_some() || choice.words.is_some() || choice.latest || choice.everywhere;
        let is_anothers =
            choice.kind == AlarmKind::Clock && !is_named && !before.iter().any(|own| asking.is_beside(own));
        if matches!(action, AlarmAction::Skip(_)) && days.is_empty() && !choice.all {
            before.truncate(1);
        }
        let means_several = choice.all || (ends && !days.is_empty() && choice.kind == AlarmKind::Clock);
        // "Change my alarm to 7" sets one where there is none.
        if let (AlarmAction::Move(_, when), [], AlarmKind::Clock) = (action, &before[..], choice.kind)
            && !choice.is_specific()
        {
            let purpose = Purpose::Wake { name: None, music: None };
            return self.set(&Draft { purpose, when: when.clone(), lean: Lean::Waking, area: None }, asking);
        }
        match before.len() {
            0 => return AlarmResult::NoSuch(choice.clone()),
            count if choice.ids.is_empty() && (is_anothers || (count > 1 && !means_several)) => {
                return AlarmResult::Which(action.clone(), before);
            }
            _ => {}
        }
        if !ends {
            return self.retime(action, before, &days, asking);
        }
        let skips = matches!(action, AlarmAction::Skip(_));
        let left = |alarm: &Alarm| {
            let times = alarm.recurrence.clone().filter(|_| skips || !days.is_empty())?;
            let days = if days.is_empty() { vec![times.next().date()] } else { days.clone() };
            Some(Alarm { recurrence: Some(times.without(&days)?), ring: None, ..alarm.clone() })
        };
        let after: Vec<_> = before.iter().filter_map(left).collect();
        changed(if after.is_empty() { Deed::Cancelled } else { Deed::Skipped }, before, after)
    }

    /// One that repeats, and is changed for one day, skips that day and gets a stand-in.
    fn retime(
        &mut self,
        action: &AlarmAction,
        before: Vec<Alarm>,
        days: &[jiff::civil::Date],
        asking: &Asking,
    ) -> AlarmResult {
        let (mut after, touched) = (Vec::new(), self.next_touch());
        for alarm in &before {
            let (mut old, lean) = as_said(alarm, asking);
            let said_day =
                if let AlarmAction::Move(_, new) = action { new.date.filter(|_| new.repeat.is_none()) } else { None };
            let one_day = days.first().copied().or(said_day).filter(|_| alarm.repeat().is_some());
            if one_day.is_some() {
                old = When { date: one_day, repeat: None, last: None, ..old };
            }
            let new = match action {
                AlarmAction::Move(_, new) if *new == When::default() => Err(Lack::Time),
                AlarmAction::Move(_, new) => Ok(moved(&old, new)),
                AlarmAction::Shift(_, minutes) => shifted(&old, alarm, *minutes, asking).ok_or(Lack::Future),
                _ => Ok(old),
            };
            let (recurrence, ring) = match new.and_then(|new| times(&new, lean, asking)) {
                Ok(times) => times,
                Err(lack) => return AlarmResult::Asks(action.clone(), lack),
            };
            match (one_day, alarm.recurrence.clone()) {
                (Some(_), _) if self.is_full(alarm.kind()) => return AlarmResult::Full(alarm.kind()),
                (Some(day), Some(times)) => {
                    self.last_id += 1;
                    after.push(Alarm { id: self.last_id, recurrence, ring, touched, ..alarm.clone() });
                    after.push(Alarm { recurrence: times.without(&[day]), ..alarm.clone() });
                }
                (_, old) => {
                    let recurrence = match (recurrence, old) {
                        (Some(new), Some(old)) if new.repeat.is_some() => new.skipping_as(&old),
                        (new, _) => new,
                    };
                    after.push(Alarm { recurrence, ring, touched, ..alarm.clone() });
                }
            }
        }
        changed(Deed::Moved, before, after)
    }
}

fn changed(deed: Deed, before: Vec<Alarm>, mut after: Vec<Alarm>) -> AlarmResult {
    after.retain(|alarm| !alarm.is_over());
    AlarmResult::Changed { deed, before, after }
}

fn times(when: &When, lean: Lean, asking: &Asking) -> Result<(Option<Recurrence>, Option<Ring>), Lack> {
    let now = asking.local_time();
    match (when.delay, when.repeat) {
        (Some(delay), None) => Ok((None, Some(Ring::after(delay, Phase::Counting, &asking.now)))),
        (Some(delay), repeat) => {
            let first = now.checked_add(delay).map_err(|_| Lack::Nearer)?.datetime();
            Ok((Some(Recurrence::new(first, repeat.map(|own| own.beginning(first.date())), when.last)), None))
        }
        (None, _) => Ok((Some(when.recurrence(lean, &now)?), None)),
    }
}

/// What would set it as it is, and how to read a new hour for it.
fn as_said(alarm: &Alarm, asking: &Asking) -> (When, Lean) {
    let rings = alarm.ring.as_ref().map_or(asking.now.wall, Ring::due);
    let times = alarm.recurrence.as_ref();
    let at = times.map_or(asking.zone.to_datetime(rings), Recurrence::next);
    let keeps_its_day = |times: &&Recurrence| match times.repeat {
        None => times.is_dated,
        Some(Repeat::Minutes(_) | Repeat::Days(1) | Repeat::Weeks { every: 1, .. }) => false,
        Some(_) => true,
    };
    let when = When {
        time: Some(TimeOfDay::exact(at.hour(), at.minute())),
        date: times.filter(keeps_its_day).map(|_| at.date()),
        last: times.and_then(Recurrence::last),
        repeat: alarm.repeat(),
        ..When::default()
    };
    (when, Lean::Near(at.hour()))
}

fn moved(old: &When, new: &When) -> When {
    let mut when = old.corrected_by(new);
    // "No, in the evening"
    if let Some(time) = when.time.as_mut().filter(|_| new.time.is_none() && new.part.is_some()) {
        (time.hour, time.is_exact) = ((time.hour + 11) % 12 + 1, false);
    }
    When { date: if new.repeat.is_some() { new.date } else { when.date }, ..when }
}

fn shifted(old: &When, alarm: &Alarm, minutes: i32, asking: &Asking) -> Option<When> {
    let due = alarm.due(&asking.zone)?;
    let by = jiff::SignedDuration::from_mins(minutes.into());
    let Some(times) = &alarm.recurrence else {
        let left = Duration::try_from(due.checked_add(by).ok()?.duration_since(asking.now.wall)).ok()?;
        return Some(When { delay: Some(left), ..When::default() });
    };
    let day = old.date.unwrap_or(times.next().date());
    let at = day.to_datetime(times.next().time()).checked_add(by).ok()?;
    // Midnight on a day is its end.
    let day = if at.time() == jiff::civil::Time::midnight() { at.date().checked_sub(1.day()).ok()? } else { at.date() };
    let date = if old.repeat.is_some() { old.date } else { Some(day) };
    Some(When { time: Some(TimeOfDay::exact(at.hour(), at.minute())), date, ..old.clone() })
}

fn prefer(alarms: &mut Vec<Alarm>, better: impl Fn(&Alarm) -> bool) {
    if alarms.iter().any(&better) {
        alarms.retain(better);
    }
}
