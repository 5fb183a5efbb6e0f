//! The demo home on which sentences are tried. It is put back between them by the cheapest means that works:
//! nothing if nothing changed, else restoring the devices, else loading it again.

use std::rc::Rc;

use serde_json::{Value, json};

use super::case::{RunningTimer, Snapshot, items};
use crate::{
    error::{Error, Result},
    hass::{Client, Fault},
};

const START_ONE: &str = "run `scripts/eval DIR`, or start one with `eval \"$(scripts/demo-home start)\"`";

pub(crate) struct Stage {
    pub(super) hass: Client,
    loaded: Option<Loaded>,
    /// The last look at the home.
    seen: Snapshot,
}

struct Loaded {
    description: Rc<Value>,
    /// Home Assistant's ids for the described areas and devices.
    ids: Value,
    fresh: Snapshot,
}

impl Stage {
    /// Changes nothing, so it is safe to try on a real home.
    pub(crate) async fn open(hass: Client) -> Result<Self> {
        hass.ready().await?;
        match hass.demo("snapshot", &json!({})).await {
            Ok(_) => Ok(Self { hass, loaded: None, seen: Snapshot::default() }),
            Err(Fault::Rejected(_)) => {
                Err(Error::usage("this Home Assistant is not a demo home, and eval replaces the whole home", START_ONE))
            }
            Err(fault) => Err(explain(fault)),
        }
    }

    /// The inner error is Home Assistant's reason for refusing this description.
    pub(super) async fn set_up(&mut self, description: &Rc<Value>) -> Result<std::result::Result<(), String>> {
        if let Some(loaded) = self.loaded.take().filter(|loaded| loaded.description == *description) {
            if self.seen != loaded.fresh {
                self.call("restore", &json!({})).await?;
            }
            if self.seen == loaded.fresh {
                self.loaded = Some(loaded);
                return Ok(Ok(()));
            }
        }
        let ids = match self.hass.demo("load", description).await {
            Err(Fault::Rejected(reason)) => return Ok(Err(reason)),
            other => other.map_err(explain)?,
        };
        let fresh = self.call("restore", &json!({})).await?;
        self.loaded = Some(Loaded { description: description.clone(), ids, fresh });
        Ok(Ok(()))
    }

    pub(super) fn seen(&self) -> Snapshot {
        self.seen.clone()
    }

    pub(super) async fn look(&mut self) -> Result<Snapshot> {
        self.call("snapshot", &json!({})).await
    }

    /// Gives Assist these timers.
    pub(super) async fn start_timers(&mut self, timers: &[RunningTimer]) -> Result<Snapshot> {
        self.call("restore", &json!({"timers": timers})).await
    }

    pub(super) fn device_id(&self, described: &str) -> Option<&str> {
        self.loaded.as_ref()?.ids["devices"][described].as_str()
    }

    /// The id and the name of the area that a described device is in.
    pub(super) fn area_of(&self, device: &str) -> Option<(&str, &str)> {
        let Loaded { description, ids, .. } = self.loaded.as_ref()?;
        let described = items(&description["devices"]).iter().find(|own| own["id"] == device)?["area"].as_str()?;
        let id = ids["areas"][described].as_str()?;
        let is_it = |area: &&Value| match area["id"].as_str() {
            Some(own) => own == described,
            None => area["name"].as_str().is_some_and(|name| super::case::slug(name) == described),
        };
        Some((id, items(&description["areas"]).iter().find(is_it)?["name"].as_str()?))
    }

    async fn call(&mut self, service: &str, data: &Value) -> Result<Snapshot> {
        let response = self.hass.demo(service, data).await.map_err(explain)?;
        self.seen = serde_json::from_value(response).map_err(|cause| explain(Fault::Rejected(cause.to_string())))?;
        Ok(self.seen())
    }
}

pub(super) fn explain(fault: Fault) -> Error {
    let cause = match fault {
        Fault::NotSent(cause) | Fault::Rejected(cause) => cause,
        Fault::Unauthorized => "the token may not do this".into(),
        Fault::NoAnswer => "it did not answer".into(),
    };
    Error::new(format!("cannot use the demo home: {cause}"), START_ONE)
}
