//! Starts, changes and lists timers and delayed commands. Where several might be meant, none is touched.

use std::time::Duration;

use super::{Executor, Origin, assist_timers::AssistTimers, timer_list::TimerList};
use crate::{
    clock::Now,
    error::Result,
    home::{EntityId, words},
    plan::{Asker, Job, Limits, StepOutcome, Timer, TimerAction, TimerChoice, TimerOutcome},
};

/// Where a speaker's timers are kept.
enum Keeper<'a> {
    Bridge,
    List(TimerList<'a>),
    Assist(AssistTimers<'a>),
}

pub(super) async fn run(executor: &Executor, action: &TimerAction, origin: &Origin, now: Now) -> Result<StepOutcome> {
    let TimerAction::Start { length, name } = action else {
        return manage(executor, action, origin, now).await.map(StepOutcome::Timer);
    };
    let Asker { area, room, device, .. } = origin.asker.clone();
    let timer = Timer { name: name.clone(), area, room, device, length: *length, left: *length, ..Timer::default() };
    let on_device = match keeper(executor, &origin.asker) {
        Keeper::List(list) => list.start(&timer).await.map(|()| true)?,
        Keeper::Assist(assist) => assist.start(&timer).await?,
        Keeper::Bridge => false,
    };
    if on_device {
        // It rings without its spare copy too, and the store reports its own faults.
        let _ = executor.store.add_timer(Timer { on_device, ..timer.clone() }, now).await;
    } else {
        if !would_be_heard(executor, &origin.asker).await {
            return Ok(StepOutcome::Unheard);
        }
        executor.store.add_timer(timer.clone(), now).await?;
    }
    Ok(StepOutcome::Timer(TimerOutcome::Started(timer)))
}

impl Executor {
    /// Those that Home Assistant keeps for this device.
    pub(crate) async fn timers_on(&self, device: &str) -> Result<Vec<Timer>> {
        let asker = Asker { device: Some(device.into()), ..Asker::default() };
        keeper(self, &asker).timers(&asker).await
    }
}

impl Keeper<'_> {
    async fn timers(&mut self, asker: &Asker) -> Result<Vec<Timer>> {
        match self {
            Self::List(list) => list.timers(asker).await,
            Self::Assist(assist) => assist.timers(asker).await,
            Self::Bridge => Ok(Vec::new()),
        }
    }
}

fn keeper<'a>(executor: &'a Executor, asker: &'a Asker) -> Keeper<'a> {
    match (TimerList::of(&executor.hass, asker), &asker.device) {
        (Some(list), _) => Keeper::List(list),
        (None, Some(device)) => Keeper::Assist(AssistTimers { hass: &executor.hass, device }),
        (None, None) => Keeper::Bridge,
    }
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
        TimerAction::Cancel(choice)
        | TimerAction::Pause(choice)
        | TimerAction::Resume(choice)
        | TimerAction::Add(choice, _)
        | TimerAction::Subtract(choice, _)
        | TimerAction::Status(choice) => choice,
    };
    let mut keeper = keeper(executor, asker);
    let mut timers = keeper.timers(asker).await?;
    // A device that keeps timers itself means only its own, which include those that the bridge has taken over.
    let means_any = timers.is_empty() && !matches!(keeper, Keeper::List(_));
    timers.extend(store.timers(now).await?.into_iter().filter(|timer| means_any || timer.device == asker.device));
    if matches!(action, TimerAction::Pause(_) | TimerAction::Resume(_) | TimerAction::Subtract(..)) {
        timers.retain(|timer| !timer.is_finished());
    }
    timers.retain(|timer| fits(timer, choice) && (!origin.own_area_only || timer.area == asker.area));
    if asker.room.is_some() {
        // Another room's timers are meant only where this one has none that fit.
        prefer(&mut timers, |timer| timer.room.is_none() || timer.room == asker.room);
    }
    if let TimerAction::Status(_) = action {
        return Ok(TimerOutcome::Status(timers));
    }
    if !choice.all {
        // One that is ringing comes first, and one that rang long ago last.
        prefer(&mut timers, |timer| !timer.unanswered);
        prefer(&mut timers, Timer::is_finished);
        prefer(&mut timers, |timer| timer.paused == matches!(action, TimerAction::Resume(_)));
        prefer(&mut timers, |timer| timer.area == asker.area);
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
    let on_device: Vec<_> = timers.iter().filter(|timer| timer.on_device).cloned().collect();
    match &keeper {
        Keeper::List(list) => list.change(&on_device, action).await?,
        Keeper::Assist(assist) => assist.change(&on_device, action).await?,
        Keeper::Bridge => {}
    }
    if let TimerAction::Cancel(_) = action {
        drop_spares(executor, &on_device, asker, now).await;
    }
    for timer in &mut timers {
        match action {
            TimerAction::Pause(_) => timer.paused = true,
            TimerAction::Resume(_) => timer.paused = false,
            TimerAction::Add(_, more) => timer.left += *more,
            TimerAction::Subtract(_, less) => timer.left = timer.left.saturating_sub(*less).max(Duration::from_secs(1)),
            _ => {}
        }
    }
    let own = timers.iter().filter(|timer| !timer.on_device).cloned().collect();
    match action {
        TimerAction::Cancel(_) => store.remove_timers(own).await.map(|_| TimerOutcome::Cancelled(timers)),
        _ => store.update_timers(own, now).await.map(|()| TimerOutcome::Changed(timers)),
    }
}

/// Otherwise a restart of Home Assistant just after these were cancelled would bring them back.
async fn drop_spares(executor: &Executor, cancelled: &[Timer], asker: &Asker, now: Now) {
    // The store reports its own faults.
    let mut spares = executor.store.spare_timers(now).await.unwrap_or_default();
    spares.retain(|spare| spare.device == asker.device);
    let twin = |timer: &Timer| timer.twin_among(&spares).map(|at| spares.remove(at));
    let twins = cancelled.iter().filter_map(twin).collect();
    let _ = executor.store.remove_timers(twins).await;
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
