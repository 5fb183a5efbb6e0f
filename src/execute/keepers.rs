//! Where timers are kept: by the bridge, or by Home Assistant for one of its own satellites or a phone.

use std::collections::BTreeSet;

use futures_util::future::join_all;

use super::{Executor, assist_timers::AssistTimers, timer_list::TimerList};
use crate::{
    error::Result,
    plan::{Asker, Timer, TimerAction},
};

/// The timers of no more devices are asked for.
const MOST_DEVICES: usize = 32;

pub(super) enum Keeper<'a> {
    Bridge,
    List(TimerList<'a>),
    Assist(AssistTimers<'a>),
}

impl<'a> Keeper<'a> {
    pub(super) fn of(executor: &'a Executor, device: Option<&'a str>) -> Self {
        let Some(device) = device else { return Self::Bridge };
        TimerList::of(&executor.hass, device)
            .map_or(Self::Assist(AssistTimers { hass: &executor.hass, device }), Self::List)
    }

    /// Whether the device has taken it.
    pub(super) async fn start(&self, timer: &Timer) -> Result<bool> {
        match self {
            Self::List(list) => list.start(timer).await.map(|()| true),
            Self::Assist(assist) => assist.start(timer).await,
            Self::Bridge => Ok(false),
        }
    }

    async fn timers(&self) -> Result<Vec<Timer>> {
        match self {
            Self::List(list) => list.timers().await,
            Self::Assist(assist) => assist.timers().await,
            Self::Bridge => Ok(Vec::new()),
        }
    }
}

impl Executor {
    /// Those that Home Assistant keeps for this device.
    pub(crate) async fn timers_on(&self, device: &str) -> Result<Vec<Timer>> {
        let timers = Keeper::of(self, Some(device)).timers().await?;
        let area = self.hass.home().layout.devices.get(device).cloned();
        Ok(timers.into_iter().map(|timer| Timer { area: area.clone(), device: Some(device.into()), ..timer }).collect())
    }

    /// Those that it keeps for any device. Only the asker's own must answer.
    pub(super) async fn timers_on_devices(&self, asker: &Asker) -> Result<Vec<Timer>> {
        let mut timers = match &asker.device {
            Some(device) => self.timers_on(device).await?,
            None => Vec::new(),
        };
        timers.iter_mut().for_each(|timer| timer.area.clone_from(&asker.area));
        if self.hass.synced() {
            let mut devices = BTreeSet::from_iter(AssistTimers::devices(&self.hass).await);
            devices.extend(TimerList::devices(&self.hass));
            let others = devices.iter().filter(|&device| Some(device) != asker.device.as_ref()).take(MOST_DEVICES);
            timers.extend(join_all(others.map(|device| self.timers_on(device))).await.into_iter().flatten().flatten());
        }
        Ok(timers)
    }

    /// `timer` is as it was before.
    pub(super) async fn change_on_device(&self, timer: &Timer, action: &TimerAction) -> Result<()> {
        match Keeper::of(self, timer.device.as_deref()) {
            Keeper::List(list) => list.change(timer, action).await,
            Keeper::Assist(assist) => assist.change(timer, action).await,
            Keeper::Bridge => Ok(()),
        }
    }
}
