//! Tries a microphone or a speaker before it is saved. Of a microphone's sound, only the level leaves here.

use std::{sync::Arc, time::Duration};

use serde_json::Value;
use tokio::{sync::mpsc, time::timeout};

use super::{Editor, blocking, check};
use crate::{
    config::Changes,
    device::audio::{self, Captured, Chime, Speaker},
    error::{Error, Result},
    hass::Client,
    room::Meter,
};

const OPEN_WAIT: Duration = Duration::from_secs(10);

impl Editor {
    /// The `[audio]` settings with this device, or else as they are.
    pub(crate) async fn audio(&self, setting: &str, device: Option<String>, hass: &Client) -> Result<audio::Settings> {
        let changes = Changes::from_iter(device.map(|device| (setting.into(), Value::from(device))));
        let (sources, wanted) = (self.sources.clone(), changes.clone());
        let config = blocking(move || sources.read()?.changed(&wanted)?.config()).await?;
        for (name, value) in &changes {
            check::exists(name, value, hass).await?;
        }
        Ok(config.audio)
    }
}

pub(crate) async fn chime(settings: &audio::Settings) -> Result<()> {
    Speaker::start(settings, drop)?.play(Chime::Bell.sound().times(0.5)).await
}

/// The microphone stays open for as long as its meter is kept.
pub(crate) async fn meter(settings: audio::Settings) -> Result<Arc<Meter>> {
    let (meter, (news, mut opened)) = (Arc::<Meter>::default(), mpsc::channel(1));
    let watched = Arc::downgrade(&meter);
    audio::capture(settings, move |captured| match captured {
        Captured::Opened(_) => news.try_send(Ok(())).is_ok(),
        Captured::Sound(sound) => watched.upgrade().inspect(|meter| meter.note(&sound, 0.0)).is_some(),
        Captured::Lost(error) => {
            let _ = news.try_send(Err(error));
            false
        }
    })?;
    let opened = timeout(OPEN_WAIT, opened.recv()).await.ok().flatten();
    opened.unwrap_or_else(|| Err(Error::new("the microphone did not open", "choose another"))).map(|()| meter)
}
