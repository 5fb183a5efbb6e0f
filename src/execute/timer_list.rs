//! The timers of one of Home Assistant's own satellites, which rings only for those in its `timer_list` entity.

use std::time::Duration;

use serde::Deserialize;
use serde_json::Value;

use crate::{
    error::{Error, Result},
    hass::Client,
    home::EntityId,
    plan::{Call, Timer, TimerAction},
};

const WAIT: Duration = Duration::from_secs(5);

pub(super) struct TimerList<'a> {
    hass: &'a Client,
    entity: EntityId,
}

#[derive(Deserialize)]
struct Listed {
    timer_id: String,
    name: Option<String>,
    status: String,
    created_duration: f64,
    remaining: f64,
}

impl<'a> TimerList<'a> {
    /// `None` unless the device has one.
    pub(super) fn of(hass: &'a Client, device: &str) -> Option<Self> {
        let home = hass.home();
        let mut entries = home.layout.entries.iter();
        let (entity, _) =
            entries.find(|(id, entry)| id.domain() == "timer_list" && entry.device.as_deref() == Some(device))?;
        Some(Self { hass, entity: entity.clone() })
    }

    /// The devices that have one.
    pub(super) fn devices(hass: &Client) -> Vec<String> {
        let home = hass.home();
        let lists = home.layout.entries.iter().filter(|(id, _)| id.domain() == "timer_list");
        lists.filter_map(|(_, entry)| entry.device.clone()).collect()
    }

    pub(super) async fn start(&self, timer: &Timer) -> Result<()> {
        let call = Call::on(&self.entity, "create_timer").with("duration", timer.length.as_secs_f64());
        let call = timer.name.iter().fold(call, |call, name| call.with("name", name.as_str()));
        // An unavailable entity is passed over without an error, so only an id shows that there is a timer.
        self.send(&call, true).await?["timer_id"].as_str().map(drop).ok_or_else(refused)
    }

    pub(super) async fn timers(&self) -> Result<Vec<Timer>> {
        Ok(self.with_ids().await?.1)
    }

    /// Home Assistant's id for each timer, and the timers.
    async fn with_ids(&self) -> Result<(Vec<String>, Vec<Timer>)> {
        let answer = self.send(&Call::on(&self.entity, "get_timers"), true).await?;
        let mut listed = Vec::<Listed>::deserialize(&answer["timers"]).map_err(|_| refused())?;
        listed.retain(|timer| matches!(timer.status.as_str(), "active" | "paused"));
        let ids = listed.iter().map(|timer| timer.timer_id.clone()).collect();
        let seconds = |seconds| Duration::try_from_secs_f64(seconds).unwrap_or_default();
        let timers = listed.into_iter().zip(0..).map(|(timer, id)| Timer {
            id,
            name: timer.name,
            length: seconds(timer.created_duration),
            left: seconds(timer.remaining),
            on_device: true,
            paused: timer.status == "paused",
            ..Timer::default()
        });
        Ok((ids, timers.collect()))
    }

    /// `timer` is as it was before.
    pub(super) async fn change(&self, timer: &Timer, action: &TimerAction) -> Result<()> {
        let (ids, timers) = self.with_ids().await?;
        let id = &ids[timer.twin_among(&timers).ok_or_else(refused)?];
        let call = |name| Call::on(&self.entity, name).with("timer_id", id.as_str());
        let call = match action {
            TimerAction::Pause(_) => call("pause_timer"),
            TimerAction::Resume(_) => call("unpause_timer"),
            TimerAction::Add(_, more) => call("add_time").with("duration", more.as_secs_f64()),
            TimerAction::Subtract(_, less) => {
                let most = timer.left.saturating_sub(Duration::from_secs(1));
                call("subtract_time").with("duration", most.min(*less).as_secs_f64())
            }
            _ => call("cancel_timer"),
        };
        self.send(&call, false).await.map(drop)
    }

    async fn send(&self, call: &Call, respond: bool) -> Result<Value> {
        let mut answer = self.hass.call(call, respond, WAIT).await.map_err(|_| refused())?;
        Ok(answer.get_mut(self.entity.as_str()).map(Value::take).unwrap_or_default())
    }
}

pub(super) fn refused() -> Error {
    Error::new(
        "a satellite's timer list did not answer",
        "this device's timers did not answer, so check it in Home Assistant",
    )
}
