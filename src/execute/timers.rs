//! Starts, changes and lists timers and delayed commands. Where several might be meant, none is touched.

use std::time::Duration;

use super::{Executor, Origin, keepers::Keeper};
use crate::{
    clock::Now,
    error::Result,
    home::{EntityId, words},
    plan::{Asker, Job, Limits, StepOutcome, Timer, TimerAction, TimerChoice, TimerOutcome},
};

pub(super) async fn run(executor: &Executor, action: &TimerAction, origin: &Origin, now: Now) -> Result<StepOutcome> {
    let (name, length) = match action {
        TimerAction::Start { length, name } => (name, *length),
        _ => match (manage(executor, action, origin, now).await?, action) {
            // One that has rung and been stopped is gone, and is simply set again.
            (
                TimerOutcome::NoSuchTimer,
                TimerAction::Restart(choice, Some(length)) | TimerAction::Resize(choice, length),
            ) => (&choice.name, *length),
            (
                TimerOutcome::NoSuchTimer,
                TimerAction::Restart(TimerChoice { name, length: Some(length), .. }, None)
                | TimerAction::StartAgain(TimerChoice { name, length: Some(length), .. }),
            ) => (name, *length),
            (outcome, _) => return Ok(StepOutcome::Timer(outcome)),
        },
    };
    let Asker { area, room, device, .. } = origin.asker.clone();
    let timer = Timer { name: name.clone(), area, room, device, length, left: length, ..Timer::default() };
    if !start_on_device(executor, &timer, now).await? {
        if !would_be_heard(executor, &origin.asker).await {
            return Ok(StepOutcome::Unheard);
        }
        executor.store.add_timer(timer.clone(), now).await?;
    }
    Ok(StepOutcome::Timer(TimerOutcome::Started(timer)))
}

/// Whether the device that it is for keeps it. A device counts only from the beginning, so it is given what is left.
async fn start_on_device(executor: &Executor, timer: &Timer, now: Now) -> Result<bool> {
    let length = Duration::from_secs(timer.left.as_secs_f64().round() as u64);
    let timer = Timer { length, on_device: true, ..timer.clone() };
    let is_kept = Keeper::of(executor, timer.device.as_deref()).start(&timer).await?;
    if is_kept {
        // It rings without its spare copy too, and the store reports its own faults.
        let _ = executor.store.add_timer(timer, now).await;
    }
    Ok(is_kept)
}

/// Whether one of the bridge's own timers can reach someone who speaks through Assist. A room rings for itself, and
/// whoever types has the console and the events.
async fn would_be_heard(executor: &Executor, asker: &Asker) -> bool {
    let is_through_assist = asker.room.is_none() && matches!(asker.limits, Limits::Room(_));
    let area = asker.area.as_ref().map(std::slice::from_ref);
    if !is_through_assist || !executor.events.roster.audible(area, &executor.hass.home()).is_empty() {
        return true;
    }
    match &asker.device {
        Some(device) => executor.hass.voice_of(device).await.is_some(),
        None => false,
    }
}

async fn manage(executor: &Executor, action: &TimerAction, origin: &Origin, now: Now) -> Result<TimerOutcome> {
    let (store, asker) = (&executor.store, &origin.asker);
    let choice = match action {
        TimerAction::Start { .. } => return Ok(TimerOutcome::NoSuchTimer),
        TimerAction::Withdraw(stored) => {
            return Ok(TimerOutcome::DelayedCancelled(Vec::from_iter(store.withdraw_job(stored.clone()).await?)));
        }
        TimerAction::ListDelayed => return Ok(TimerOutcome::Delayed(store.jobs().await?)),
        TimerAction::CancelDelayed { entities, all } => {
            let touches = |job: &Job| job.plan.calls().flat_map(|call| &call.entities).any(|id| entities.contains(id));
            let mut jobs = store.jobs().await?;
            let is_here =
                |id: &EntityId| executor.hass.home().entity(id).is_some_and(|entity| entity.area == asker.area);
            jobs.retain(|job| entities.is_empty() || touches(job));
            let stays = |job: &Job| {
                job.plan.calls().flat_map(|call| call.entities.clone()).all(|id| entities.contains(&id) || is_here(&id))
            };
            jobs.retain(|job| !origin.own_area_only || stays(job));
            if jobs.len() > 1 && entities.is_empty() && !all {
                return Ok(TimerOutcome::WhichDelayed(jobs));
            }
            return Ok(TimerOutcome::DelayedCancelled(store.cancel_jobs(jobs).await?));
        }
        other => other.choice().cloned().unwrap_or_default(),
    };
    let mut all = executor.timers_on_devices(asker).await?;
    all.extend(store.timers(now).await?);
    all.retain(|timer| !origin.own_area_only || timer.area == asker.area);
    let timers = meant(all.clone(), action, &choice, asker);
    match (action, timers.len()) {
        (TimerAction::Status(_), 0) if !all.is_empty() => Ok(TimerOutcome::Others(all)),
        (TimerAction::Status(_), _) => Ok(TimerOutcome::Status(timers)),
        (_, 0) => Ok(TimerOutcome::NoSuchTimer),
        (_, 2..) if !choice.all => Ok(TimerOutcome::WhichTimer(timers)),
        (TimerAction::StartAgain(_), _) if timers.iter().any(|timer| timer.paused) => {
            change(executor, timers, &TimerAction::Resume(choice), now).await
        }
        (
            TimerAction::Restart(..) | TimerAction::StartAgain(_) | TimerAction::Resize(..) | TimerAction::Rename(..),
            _,
        ) => replace(executor, timers, action, now).await,
        _ => change(executor, timers, action, now).await,
    }
}

/// Of all the timers in the house, those that the words may mean.
fn meant(mut timers: Vec<Timer>, action: &TimerAction, choice: &TimerChoice, asker: &Asker) -> Vec<Timer> {
    let is_asked = matches!(action, TimerAction::Status(_));
    if matches!(action, TimerAction::Pause(_) | TimerAction::Resume(_) | TimerAction::Subtract(..)) {
        timers.retain(|timer| !timer.is_finished());
    }
    // "How long on the pasta" is about the only timer there is, if that was given no name.
    let is_nameless = matches!(&timers[..], [only] if only.name.is_none()) && choice.area.is_none();
    let may_be_it = is_nameless && choice.length.is_none() && (is_asked || matches!(action, TimerAction::Add(..)));
    timers.retain(|timer| may_be_it || fits(timer, choice));
    if is_asked && choice.all {
        return timers;
    }
    // Another room's or device's timers are meant only where this one has none that fit.
    match (&asker.device, &asker.room) {
        (Some(_), _) => prefer(&mut timers, |timer| timer.device == asker.device),
        (_, Some(_)) => {
            prefer(&mut timers, |timer| timer.room == asker.room || (timer.room.is_none() && timer.device.is_none()))
        }
        _ => {}
    }
    if !is_asked && !choice.all {
        // One that is ringing comes first, and one that rang long ago last.
        let resumes = matches!(action, TimerAction::Resume(_) | TimerAction::StartAgain(_));
        prefer(&mut timers, |timer| !timer.unanswered);
        prefer(&mut timers, Timer::is_finished);
        prefer(&mut timers, |timer| timer.paused == resumes);
        prefer(&mut timers, |timer| timer.area == asker.area);
        // Twins cannot be told apart by asking, so the newest is meant.
        if timers.windows(2).all(|pair| (&pair[0].name, pair[0].length) == (&pair[1].name, pair[1].length)) {
            timers = timers.into_iter().max_by_key(|timer| timer.id).into_iter().collect();
        }
    }
    timers
}

async fn change(executor: &Executor, mut timers: Vec<Timer>, action: &TimerAction, now: Now) -> Result<TimerOutcome> {
    for timer in &mut timers {
        if timer.on_device {
            executor.change_on_device(timer, action).await?;
        }
        match action {
            TimerAction::Pause(_) => timer.paused = true,
            TimerAction::Resume(_) => timer.paused = false,
            TimerAction::Add(_, more) => timer.left += *more,
            TimerAction::Subtract(_, less) => timer.left = timer.left.saturating_sub(*less).max(Duration::from_secs(1)),
            _ if timer.on_device => drop_spare(executor, timer, now).await,
            _ => {}
        }
    }
    let own = timers.iter().filter(|timer| !timer.on_device).cloned().collect();
    match action {
        TimerAction::Cancel(_) => executor.store.remove_timers(own).await.map(|_| TimerOutcome::Cancelled(timers)),
        _ => executor.store.update_timers(own, now).await.map(|()| TimerOutcome::Changed(timers)),
    }
}

/// No keeper can change a timer's name or length, so another takes its place.
async fn replace(executor: &Executor, old: Vec<Timer>, action: &TimerAction, now: Now) -> Result<TimerOutcome> {
    let timers: Vec<_> = old.iter().map(|timer| successor(timer, action)).collect();
    let cancel = TimerAction::Cancel(TimerChoice::default());
    for (old, new) in old.into_iter().zip(&timers) {
        if !old.on_device {
            executor.store.add_timer(new.clone(), now).await?;
            executor.store.remove_timers(vec![old]).await?;
            continue;
        }
        // Assist could not single the old one out beside its twin, so it goes first.
        change(executor, vec![old], &cancel, now).await?;
        if new.paused || !start_on_device(executor, new, now).await.unwrap_or(false) {
            executor.store.add_timer(Timer { on_device: false, ..new.clone() }, now).await?;
        }
    }
    Ok(match action {
        TimerAction::Rename(..) => TimerOutcome::Changed(timers),
        _ => TimerOutcome::Reset { timers, is_restart: !matches!(action, TimerAction::Resize(..)) },
    })
}

fn successor(old: &Timer, action: &TimerAction) -> Timer {
    let (length, left) = match action {
        TimerAction::Rename(_, name) => return Timer { name: Some(name.clone()), ..old.clone() },
        // If more than the new length has passed, that is meant from now.
        TimerAction::Resize(_, length) if !old.is_finished() => {
            let left = length.saturating_sub(old.length.saturating_sub(old.left));
            (*length, if left.is_zero() { *length } else { left })
        }
        TimerAction::Resize(_, length) | TimerAction::Restart(_, Some(length)) => (*length, *length),
        _ => (old.length, old.length),
    };
    Timer { length, left, paused: false, over: Duration::ZERO, unanswered: false, ..old.clone() }
}

/// Otherwise a restart of Home Assistant just after it was cancelled would bring it back.
async fn drop_spare(executor: &Executor, cancelled: &Timer, now: Now) {
    // The store reports its own faults.
    let mut spares = executor.store.spare_timers(now).await.unwrap_or_default();
    spares.retain(|spare| spare.device == cancelled.device);
    let twin = cancelled.twin_among(&spares).map(|at| spares.remove(at));
    let _ = executor.store.remove_timers(Vec::from_iter(twin)).await;
}

fn fits(timer: &Timer, choice: &TimerChoice) -> bool {
    let named = choice.name.as_ref().map(|name| {
        let own = words::stems(timer.name.as_deref().unwrap_or_default());
        let is_it = |name: &str| words::stems(name).iter().all(|word| own.contains(word));
        // "The pasta and rice timers"
        is_it(name) || (choice.all && name.split(" and ").any(is_it))
    });
    let there = choice.area.as_ref().map(|area| timer.area.as_ref() == Some(area));
    // "The kitchen timer" may be either, so a name and an area are alternatives.
    named.max(there).unwrap_or(true) && choice.length.is_none_or(|length| length == timer.length)
}

fn prefer(timers: &mut Vec<Timer>, better: impl Fn(&Timer) -> bool) {
    if timers.iter().any(&better) {
        timers.retain(better);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn timer(name: Option<&str>, room: &str, minutes: u64, left: u64) -> Timer {
        let (length, left) = (Duration::from_mins(minutes), Duration::from_mins(left));
        Timer { name: name.map(Into::into), room: Some(room.into()), length, left, ..Timer::default() }
    }

    #[test]
    fn a_new_length_counts_what_has_passed_unless_that_is_more() {
        let left = |action| successor(&timer(None, "hob", 10, 6), &action).left.as_secs() / 60;
        let resize = |minutes| TimerAction::Resize(TimerChoice::default(), Duration::from_mins(minutes));
        assert_eq!([resize(15), resize(3), TimerAction::Restart(TimerChoice::default(), None)].map(left), [11, 3, 10]);
    }

    #[test]
    fn a_room_means_its_own_timers_first_and_any_by_name() {
        let asker = Asker { room: Some("den".into()), ..Asker::default() };
        let count = |timers: &[Timer], name: Option<&str>, all, make: fn(TimerChoice) -> TimerAction| {
            let choice = TimerChoice { name: name.map(Into::into), all, ..TimerChoice::default() };
            meant(timers.to_vec(), &make(choice.clone()), &choice, &asker).len()
        };
        let timers = [timer(Some("pasta"), "hob", 9, 5), timer(None, "den", 30, 20)];
        assert_eq!(count(&timers, None, false, TimerAction::Status), 1);
        assert_eq!(count(&timers, None, true, TimerAction::Status), 2);
        assert_eq!(count(&timers, Some("pasta"), false, TimerAction::Cancel), 1);
        assert_eq!(count(&timers[1..], Some("rice"), false, TimerAction::Status), 1);
        assert_eq!(count(&timers[1..], Some("rice"), false, TimerAction::Cancel), 0);
    }
}
