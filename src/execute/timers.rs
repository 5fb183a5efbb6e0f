//! Starts, changes and lists timers and delayed commands. Where several might be meant, none is touched.

use std::time::Duration;

use jiff::Timestamp;

use super::{Executor, Origin, timer_list::TimerList};
use crate::{
    error::Result,
    home::{EntityId, words},
    plan::{Job, Timer, TimerAction, TimerChoice, TimerOutcome},
};

pub(super) async fn run(
    executor: &Executor,
    action: &TimerAction,
    origin: &Origin,
    now: Timestamp,
) -> Result<TimerOutcome> {
    let (store, mut on_device) = (&executor.store, TimerList::of(&executor.hass, origin));
    let choice = match action {
        TimerAction::Start { length, name } => {
            let timer = Timer {
                id: 0,
                name: name.clone(),
                area: origin.area.clone(),
                room: origin.room.clone(),
                length: *length,
                left: *length,
                paused: false,
            };
            match &on_device {
                Some(list) => list.start(&timer).await?,
                None => store.add_timer(timer.clone(), now).await?,
            }
            return Ok(TimerOutcome::Started(timer));
        }
        TimerAction::ListDelayed => return Ok(TimerOutcome::Delayed(store.jobs().await?)),
        TimerAction::CancelDelayed { entities, all } => {
            let touches = |job: &Job| job.plan.calls().flat_map(|call| &call.entities).any(|id| entities.contains(id));
            let mut jobs = store.jobs().await?;
            let is_here =
                |id: &EntityId| executor.hass.home().entity(id).is_some_and(|entity| entity.area == origin.area);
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
        TimerAction::Cancel(choice)
        | TimerAction::Pause(choice)
        | TimerAction::Resume(choice)
        | TimerAction::Add(choice, _)
        | TimerAction::Subtract(choice, _)
        | TimerAction::Status(choice) => choice,
    };
    let mut timers = match &mut on_device {
        Some(list) => list.timers(origin).await?,
        None => store.timers(now).await?,
    };
    timers.retain(|timer| fits(timer, choice) && (!origin.own_area_only || timer.area == origin.area));
    if origin.room.is_some() {
        // Another room's timers are meant only where this one has none that fit.
        prefer(&mut timers, |timer| timer.room.is_none() || timer.room == origin.room);
    }
    if let TimerAction::Status(_) = action {
        return Ok(TimerOutcome::Status(timers));
    }
    if !choice.all {
        prefer(&mut timers, |timer| timer.paused == matches!(action, TimerAction::Resume(_)));
        prefer(&mut timers, |timer| timer.area == origin.area);
        // Twins cannot be told apart by asking, so the newest is meant.
        if timers.windows(2).all(|pair| (&pair[0].name, pair[0].length) == (&pair[1].name, pair[1].length)) {
            timers = timers.into_iter().max_by_key(|timer| timer.id).into_iter().collect();
        }
    }
    match timers.len() {
        0 => return Ok(TimerOutcome::NoSuchTimer),
        2.. if !choice.all => return Ok(TimerOutcome::WhichTimer(timers)),
        _ => {}
    }
    if let Some(list) = &on_device {
        list.change(&timers, action).await?;
    }
    for timer in &mut timers {
        match action {
            TimerAction::Pause(_) => timer.paused = true,
            TimerAction::Resume(_) => timer.paused = false,
            TimerAction::Add(_, more) => timer.left += *more,
            TimerAction::Subtract(_, less) => timer.left = timer.left.saturating_sub(*less).max(Duration::from_secs(1)),
            _ if on_device.is_some() => return Ok(TimerOutcome::Cancelled(timers)),
            _ => return Ok(TimerOutcome::Cancelled(store.remove_timers(timers).await?)),
        }
    }
    if on_device.is_none() {
        store.update_timers(timers.clone(), now).await?;
    }
    Ok(TimerOutcome::Changed(timers))
}

fn fits(timer: &Timer, choice: &TimerChoice) -> bool {
    let named = choice.name.as_ref().map(|name| {
        let own = words::stems(timer.name.as_deref().unwrap_or_default());
        words::stems(name).iter().all(|word| own.contains(word))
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
