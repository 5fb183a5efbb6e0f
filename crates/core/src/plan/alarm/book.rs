//! All the alarms, and what each action does to them. Where several might be meant, or only another room's, none is
//! touched.

use std::time::Duration;

use jiff::{Timestamp, ZonedDateTime, tz::TimeZone};

use super::{
    Alarm, AlarmAction, AlarmChoice, AlarmKind, AlarmResult, Deed, Draft, Lack, Lean, Phase, Purpose, Recurrence, Ring,
    When,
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
            | AlarmAction::Resume(choice)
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

    pub(super) fn next_touch(&self) -> i64 {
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

    pub(super) fn is_full(&self, kind: AlarmKind) -> bool {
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
        if choice.when.repeat.is_some() && !choice.all {
            prefer(&mut alarms, |alarm| alarm.repeat() == choice.when.repeat);
        }
        alarms.sort_by_key(|alarm| alarm.due(&asking.zone).unwrap_or(Timestamp::MAX));
        alarms.truncate(if choice.soonest { 1 } else { alarms.len() });
        alarms
    }

    fn change(&mut self, action: &AlarmAction, choice: &AlarmChoice, asking: &Asking) -> AlarmResult {
        let (mut before, days) = (self.fitting(choice, asking), choice.when.days());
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
        if before.is_empty() && !ends && choice.kind == AlarmKind::Clock && !choice.is_specific() {
            let when = if let AlarmAction::Move(_, when) = action { when.clone() } else { When::default() };
            let purpose = Purpose::Wake { name: None, music: None };
            return self.set(&Draft { purpose, when, lean: Lean::Waking, area: None }, asking);
        }
        match before.len() {
            0 => return AlarmResult::NoSuch(choice.clone()),
            count if choice.ids.is_empty() && (is_anothers || (count > 1 && !means_several)) => {
                return AlarmResult::Which(action.clone(), before);
            }
            _ => {}
        }
        if !ends {
            return self.retime(action, choice, before, asking);
        }
        // "Don't wake me on Fridays" leaves the other days.
        let other_days = |alarm: &Alarm| {
            let recurrence =
                Some(alarm.recurrence.as_ref()?.without_weekdays(choice.when.repeat.filter(|_| days.is_empty())?)?);
            Some(Alarm { recurrence, ..alarm.clone() })
        };
        if let after @ [_, ..] = &Vec::from_iter(before.iter().filter_map(other_days))[..] {
            return changed(Deed::Moved, before, after.to_vec());
        }
        let skips = matches!(action, AlarmAction::Skip(_));
        let left = |alarm: &Alarm| {
            let times = alarm.recurrence.clone().filter(|_| skips || !days.is_empty())?;
            let days = if days.is_empty() { vec![times.next().date()] } else { days.clone() };
            Some(Alarm { recurrence: Some(times.without(&days)?), ring: None, ..alarm.clone() })
        };
        let after: Vec<_> = before.iter().filter_map(left).collect();
        changed(
            if after.is_empty() {
                Deed::Cancelled
            } else {
                Deed::Skipped(days.first().copied().zip(days.last().copied()))
            },
            before,
            after,
        )
    }
}

pub(super) fn changed(deed: Deed, before: Vec<Alarm>, mut after: Vec<Alarm>) -> AlarmResult {
    after.retain(|alarm| !alarm.is_over());
    AlarmResult::Changed { deed, before, after }
}

pub(super) fn times(when: &When, lean: Lean, asking: &Asking) -> Result<(Option<Recurrence>, Option<Ring>), Lack> {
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

fn prefer(alarms: &mut Vec<Alarm>, better: impl Fn(&Alarm) -> bool) {
    if alarms.iter().any(&better) {
        alarms.retain(better);
    }
}
