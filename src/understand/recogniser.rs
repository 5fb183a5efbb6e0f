//! Asks Home Assistant what it makes of a sentence, with a deadline. A turn goes on without a late or unreadable
//! answer, and the fault is reported.

use std::{
    pin::pin,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
        mpsc,
    },
    time::Duration,
};

use futures_util::StreamExt;
use tokio::{runtime::Handle, time::timeout};

use crate::{
    error::{Error, Result},
    hass::{Client, RECOGNITION_WAIT, Recognised},
    home::AreaId,
    plan::HandOver,
    turn::{Events, Part},
};

/// For English words that the rules cannot read, which have little to lose by waiting.
const PATIENT_WAIT: Duration = Duration::from_secs(2);
/// A command that takes one turn is gone by then, and would only have been slowed by the warming.
const WARM_AFTER: Duration = Duration::from_millis(500);

/// How long an answer is worth waiting for.
#[derive(Clone, Copy)]
pub(super) enum Need {
    /// The rules have a reading already.
    Slight,
    Some,
    /// There is no other parser.
    Great,
}

#[derive(Clone)]
pub(super) struct Recogniser {
    hass: Client,
    events: Events,
    language: Arc<str>,
    short_wait: Duration,
    /// The last request brought nothing, so English turns wait for none until one does.
    is_failing: Arc<AtomicBool>,
    runtime: Handle,
}

impl Recogniser {
    pub(super) fn start(hass: Client, events: Events, language: &str, short_wait: Duration) -> Self {
        let (language, runtime) = (language.into(), Handle::current());
        let this = Self { hass, events, language, short_wait, is_failing: Arc::default(), runtime };
        let warmer = this.clone();
        tokio::spawn(async move {
            let mut syncs = pin!(warmer.hass.syncs());
            while syncs.next().await.is_some() {
                tokio::time::sleep(WARM_AFTER).await;
                warmer.clone().warm().await;
            }
        });
        this
    }

    pub(super) fn expect_a_sentence(&self) {
        if self.hass.recognises() {
            self.runtime.spawn(self.clone().warm());
        }
    }

    pub(super) async fn recognise(&self, text: &str, area: Option<&AreaId>, need: Need) -> Recognised {
        let is_optional = !matches!(need, Need::Great);
        if text.chars().nth(HandOver::MAX_CHARS).is_some() || (is_optional && !self.hass.recognises()) {
            return Recognised::Nothing;
        }
        // On a task of its own, so that even an answer that nobody waits for tells whether recognition works.
        let (this, text, area) = (self.clone(), text.to_owned(), area.cloned());
        let asking = self.runtime.spawn(async move {
            let answer = this.hass.recognise(&text, &this.language, area.as_ref()).await;
            this.note(&answer);
            answer
        });
        if is_optional && self.is_failing.load(Relaxed) {
            return Recognised::Nothing;
        }
        let wait = self.wait(need);
        let Ok(answer) = timeout(wait, asking).await else {
            let what = format!("Home Assistant took over {} ms to recognise a sentence", wait.as_millis());
            let help = "the turn went on without it; run `voice-bridge doctor`, or raise understand.sentences_wait_ms";
            self.events.report(Part::Recognition, Some(Error::new(what, help)));
            return Recognised::Nothing;
        };
        let recognised = answer.ok().and_then(Result::ok);
        recognised.inspect(|_| self.events.report(Part::Recognition, None)).unwrap_or_default()
    }

    pub(super) async fn is_own(&self, text: &str, area: Option<&AreaId>, need: Need) -> bool {
        matches!(self.recognise(text, area, need).await, Recognised::Own | Recognised::Extended(_))
    }

    /// For a thread that is not the runtime's.
    pub(super) fn blocking_is_own(&self, text: &str, area: Option<&AreaId>, need: Need) -> bool {
        let (this, text, area, (tell, told)) = (self.clone(), text.to_owned(), area.cloned(), mpsc::channel());
        self.runtime.spawn(async move { tell.send(this.is_own(&text, area.as_ref(), need).await) });
        told.recv_timeout(self.wait(need) + PATIENT_WAIT).unwrap_or(false)
    }

    pub(super) fn hand_over(&self, text: &str) -> HandOver {
        HandOver { text: text.into(), language: self.language.to_string() }
    }

    fn wait(&self, need: Need) -> Duration {
        match need {
            Need::Slight => self.short_wait,
            Need::Some => self.short_wait.max(PATIENT_WAIT),
            Need::Great => RECOGNITION_WAIT + PATIENT_WAIT,
        }
    }

    async fn warm(self) {
        let answer = self.hass.warm_recognition(&self.language).await;
        let is_news = self.is_failing.load(Relaxed) || !self.events.health().contains_key(&Part::Recognition);
        // Home Assistant remembers this answer, so its speed says nothing about a slowness that a turn has met.
        if answer.is_ok() && is_news {
            self.events.report(Part::Recognition, None);
        }
        self.note(&answer);
    }

    fn note<T>(&self, answer: &Result<T>) {
        self.is_failing.store(answer.is_err(), Relaxed);
        // An outage is reported as that.
        if let Some(error) = answer.as_ref().err().filter(|_| self.hass.synced()) {
            self.events.report(Part::Recognition, Some(error.clone()));
        }
    }
}
