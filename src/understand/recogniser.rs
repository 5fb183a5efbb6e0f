//! Asks Home Assistant what it makes of a sentence. A turn waits for the answer however slow it is, since the
//! sentence may be the user's own. Where there is no recognition, the triggers that have been read stand in.

use std::{pin::pin, sync::Arc, time::Duration};

use futures_util::StreamExt;
use tokio::{runtime::Handle, time::timeout};

use super::Language;
use crate::{
    error::Result,
    hass::{Client, Recognised},
    home::AreaId,
    plan::{HandOver, Handler},
    turn::{Events, Part},
};

/// A command that takes one turn is gone by then, and would only have been slowed by the warming.
const WARM_AFTER: Duration = Duration::from_millis(500);

#[derive(Clone)]
pub(super) struct Recogniser {
    hass: Client,
    events: Events,
    language: Arc<str>,
    /// English has the rules, so a link that cannot recognise is no fault there.
    is_optional: bool,
    /// How long an action at a pause waits for the answer, before it is left to the end of the sentence.
    short_wait: Duration,
    runtime: Handle,
}

impl Recogniser {
    pub(super) fn start(hass: Client, events: Events, language: &Language, short_wait: Duration) -> Self {
        let (is_optional, language) = (language.is_english(), language.1.as_str().into());
        let this = Self { hass, events, language, is_optional, short_wait, runtime: Handle::current() };
        let warmer = this.clone();
        let warm_after_each_sync = async |warmer: Self| {
            let mut syncs = pin!(warmer.hass.syncs());
            while syncs.next().await.is_some() {
                tokio::time::sleep(WARM_AFTER).await;
                warmer.clone().warm().await;
            }
        };
        crate::tasks::keep("the warming of recognition", move || warm_after_each_sync(warmer.clone()));
        this
    }

    pub(super) fn expect_a_sentence(&self) {
        if self.hass.recognises() {
            self.runtime.spawn(self.clone().warm());
        }
    }

    pub(super) async fn recognise(&self, text: &str, area: Option<&AreaId>) -> Recognised {
        if text.chars().nth(HandOver::MAX_CHARS).is_some() {
            return Recognised::Nothing;
        }
        if self.is_optional && !self.hass.recognises() {
            return self.hass.recognise_by_triggers(text).await;
        }
        let answer = self.hass.recognise(text, &self.language, area).await;
        self.note(answer.as_ref().map_err(Clone::clone).and_then(Recognised::answered));
        match answer {
            Ok(recognised) => recognised,
            Err(_) => self.hass.recognise_by_triggers(text).await,
        }
    }

    pub(super) async fn is_soon_ruled_out_as_own(&self, text: &str, area: Option<&AreaId>) -> bool {
        timeout(self.short_wait, self.recognise(text, area)).await.is_ok_and(|recognised| !recognised.may_be_own())
    }

    pub(super) fn hand_over(&self, text: &str, handler: Handler) -> HandOver {
        HandOver { text: text.into(), language: self.language.to_string(), handler }
    }

    async fn warm(self) {
        self.note(self.hass.warm_recognition(&self.language).await);
    }

    fn note(&self, answer: Result<()>) {
        // An outage is reported as that.
        if self.hass.synced() {
            self.events.report(Part::Recognition, answer.err());
        }
    }
}
