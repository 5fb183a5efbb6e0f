//! The timers that Assist keeps for a satellite or a phone with no `timer_list`. Only its intents reach them.

use std::time::Duration;

use serde::Deserialize;
use serde_json::{Value, json};

use super::timer_list::refused;
use crate::{
    error::{Error, Result},
    hass::{Client, Fault},
    plan::{Timer, TimerAction},
};

pub(super) struct AssistTimers<'a> {
    pub(super) hass: &'a Client,
    pub(super) device: &'a str,
}

#[derive(Deserialize)]
struct Listed {
    name: String,
    device_id: String,
    start_hours: u32,
    start_minutes: u32,
    start_seconds: u32,
    total_seconds_left: u64,
    is_active: bool,
}

impl AssistTimers<'_> {
    /// `false` if the device cannot ring for them.
    pub(super) async fn start(&self, timer: &Timer) -> Result<bool> {
        let mut slots = json!({"seconds": timer.length.as_secs().max(1)});
        timer.name.iter().for_each(|name| slots["name"] = name.as_str().into());
        match self.hass.timer_intent("HassStartTimer", slots, Some(self.device)).await {
            Ok(_) => Ok(true),
            Err(Fault::Rejected(_)) => Ok(false),
            Err(_) => Err(refused()),
        }
    }

    /// The devices that have any, as far as Assist says.
    pub(super) async fn devices(hass: &Client) -> Vec<String> {
        let all = listed(hass, None).await.into_iter().flatten();
        all.map(|timer| timer.device_id).filter(|device| !device.is_empty()).collect()
    }

    pub(super) async fn timers(&self) -> Result<Vec<Timer>> {
        let own =
            listed(self.hass, Some(self.device)).await?.into_iter().filter(|timer| timer.device_id == self.device);
        let timers = own.zip(0..).map(|(timer, id)| {
            let [hours, minutes, seconds] =
                [timer.start_hours, timer.start_minutes, timer.start_seconds].map(u64::from);
            Timer {
                id,
                name: Some(timer.name).filter(|name| !name.is_empty()),
                length: Duration::from_secs(hours * 3600 + minutes * 60 + seconds),
                left: Duration::from_secs(timer.total_seconds_left.max(1)),
                on_device: true,
                paused: !timer.is_active,
                ..Timer::default()
            }
        });
        Ok(timers.collect())
    }

    /// `timer` is as it was before.
    pub(super) async fn change(&self, timer: &Timer, action: &TimerAction) -> Result<()> {
        let (intent, by) = match action {
            TimerAction::Pause(_) if timer.paused => return Ok(()),
            TimerAction::Resume(_) if !timer.paused => return Ok(()),
            TimerAction::Pause(_) => ("HassPauseTimer", None),
            TimerAction::Resume(_) => ("HassUnpauseTimer", None),
            TimerAction::Add(_, more) => ("HassIncreaseTimer", Some(*more)),
            TimerAction::Subtract(_, less) => {
                ("HassDecreaseTimer", Some(timer.left.saturating_sub(Duration::from_secs(1)).min(*less)))
            }
            _ => ("HassCancelTimer", None),
        };
        let mut slots: Value = json!({"start_seconds": timer.length.as_secs()});
        timer.name.iter().for_each(|name| slots["name"] = name.as_str().into());
        by.into_iter().for_each(|by| slots["seconds"] = by.as_secs().into());
        self.hass.timer_intent(intent, slots, Some(self.device)).await.map_err(|fault| match fault {
            Fault::Rejected(_) => Error::new(
                "Assist did not change a device's timer",
                "Home Assistant could not single that timer out, so give your timers names",
            ),
            _ => refused(),
        })?;
        Ok(())
    }
}

async fn listed(hass: &Client, device: Option<&str>) -> Result<Vec<Listed>> {
    match hass.timer_intent("HassTimerStatus", json!({}), device).await {
        Err(Fault::Rejected(_)) => Ok(Vec::new()),
        answer => Vec::deserialize(&answer.map_err(|_| refused())?["timers"]).map_err(|_| refused()),
    }
}
