//! Gives alarms a new time. What was not said of it stays as it was.

use std::time::Duration;

use jiff::{SignedDuration, ToSpan, civil::Time};

use super::{
    Alarm, AlarmAction, AlarmBook, AlarmChoice, AlarmResult, Asking, Deed, Lack, Lean, Recurrence, Repeat, Ring,
    TimeOfDay, When,
    book::{changed, times},
};

impl AlarmBook {
    /// One that repeats, and is changed for only some of its days, leaves those to a new one.
    pub(super) fn retime(
        &mut self,
        action: &AlarmAction,
        choice: &AlarmChoice,
        before: Vec<Alarm>,
        asking: &Asking,
    ) -> AlarmResult {
        let (mut after, touched) = (Vec::new(), self.next_touch());
        for alarm in &before {
            let (mut old, lean) = as_said(alarm, asking);
            let apart = alarm.recurrence.as_ref().and_then(|times| set_apart(times, action, choice, &mut old));
            let new = match action {
                AlarmAction::Move(_, new) if *new == When::default() => Err(Lack::Time),
                AlarmAction::Move(_, new) => Ok(moved(&old, new)),
                AlarmAction::Shift(_, minutes) => shifted(&old, alarm, *minutes, asking).ok_or(Lack::Future),
                _ if alarm.recurrence.is_none() => shifted(&old, alarm, 0, asking).ok_or(Lack::Future),
                _ => Ok(old),
            };
            let (recurrence, ring) = match new.and_then(|new| times(&new, lean, asking)) {
                Ok(times) => times,
                Err(lack) => return AlarmResult::Asks(action.clone(), lack),
            };
            match (apart, alarm.recurrence.clone()) {
                (Some(_), _) if self.is_full(alarm.kind()) => return AlarmResult::Full(alarm.kind()),
                (Some(left), _) => {
                    self.last_id += 1;
                    after.push(Alarm { id: self.last_id, recurrence, ring, touched, ..alarm.clone() });
                    after.push(Alarm { recurrence: left, ..alarm.clone() });
                }
                (_, old) => {
                    let recurrence = match (recurrence, old) {
                        (Some(new), Some(old)) if new.repeat.is_some() && !matches!(action, AlarmAction::Resume(_)) => {
                            new.skipping_as(&old)
                        }
                        (new, _) => new,
                    };
                    after.push(Alarm { recurrence, ring, touched, ..alarm.clone() });
                }
            }
        }
        changed(Deed::Moved, before, after)
    }
}

/// If only some of its days are to change, narrows `old` to those, and gives the times that are left.
fn set_apart(
    times: &Recurrence,
    action: &AlarmAction,
    choice: &AlarmChoice,
    old: &mut When,
) -> Option<Option<Recurrence>> {
    times.repeat?;
    let new = if let AlarmAction::Move(_, new) = action { new } else { &When::default() };
    if let Some(first) = new.date.filter(|_| new.is_onward) {
        old.date = Some(first);
        return Some(times.clone().ending_before(first));
    }
    if let Some(days) = [choice.when.days(), new.days()].into_iter().find(|days| !days.is_empty()) {
        let last = days.last().copied().filter(|_| days.len() > 1);
        (old.date, old.repeat, old.last) = (Some(days[0]), last.and(choice.when.repeat.or(old.repeat)), last);
        return Some(times.clone().without(&days));
    }
    // With no other time, "make it Fridays" says which days it is to have.
    let is_another_time =
        new.time.zip(old.time).is_some_and(|(new, old)| (new.hour % 12, new.minute) != (old.hour % 12, old.minute));
    let some = choice.when.repeat.or(new.repeat.filter(|_| is_another_time && !new.is_a_correction))?;
    let left = times.without_weekdays(some)?;
    old.repeat = Some(some);
    Some(Some(left))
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
    let by = SignedDuration::from_mins(minutes.into());
    let Some(times) = &alarm.recurrence else {
        let left = Duration::try_from(due.checked_add(by).ok()?.duration_since(asking.now.wall)).ok()?;
        return Some(When { delay: Some(left), ..When::default() });
    };
    let day = old.date.unwrap_or(times.next().date());
    let at = day.to_datetime(times.next().time()).checked_add(by).ok()?;
    // Midnight on a day is its end.
    let day = if at.time() == Time::midnight() { at.date().checked_sub(1.day()).ok()? } else { at.date() };
    let date = if old.repeat.is_some() { old.date } else { Some(day) };
    Some(When { time: Some(TimeOfDay::exact(at.hour(), at.minute())), date, ..old.clone() })
}
