//! Stores each turn before it is acknowledged, and forgets: on request, at the button, and with age.
//! A turn that cannot be stored still gets its outcome.

use std::time::Duration;

use jiff::Timestamp;
use tokio::time::{Instant, timeout, timeout_at};

use super::{Assistant, MAX_TEXT_CHARS, Parts};
use crate::{
    error::Result,
    home::Privacy,
    store::{Admission, Idempotency, Store, Traced},
    tasks,
    turn::{Context, Event, Record},
};

/// How long past a turn's own time a stalled disk may hold up its reply.
const STORE_WAIT: Duration = Duration::from_secs(2);
/// Other processes teach and take turns too, so the store is looked at rather than waited on.
const LOOK_EVERY: Duration = Duration::from_secs(30);

impl Assistant {
    /// For reading: `turn`, `turns`, `missed` and `lessons`.
    pub(crate) fn store(&self) -> &Store {
        &self.0.executor.store
    }

    /// Gives a turn its id in `context`, and stores it as running. If it is `New`, take it with that context.
    /// `text` is empty for a recording.
    pub(crate) async fn admit(
        &self,
        text: &str,
        context: &mut Context,
        retry: Option<Idempotency>,
    ) -> Result<Admission> {
        let record = Record::of(&text.chars().take(MAX_TEXT_CHARS).collect::<String>(), context);
        context.id = Some(record.id.clone());
        self.store().begin_turn(self.0.untraced(record), retry).await
    }

    /// Erases all history, from the files and from memory.
    pub(crate) async fn erase(&self) -> Result<()> {
        self.0.forget();
        let erased = self.store().erase().await;
        // Again, for the turns that ended meanwhile.
        self.0.forget();
        self.0.executor.events.emit(Event::Erased);
        self.hass().clear_speech_cache().await;
        erased
    }

    /// Starts what only `run` does. With `dry_run`, nothing is created or fired in Home Assistant.
    pub(crate) async fn start_background_tasks(&self, dry_run: bool) {
        let (hass, events) = (self.hass().clone(), self.0.executor.events.clone());
        if !dry_run {
            let (hass, events) = (hass.clone(), events.clone());
            tasks::keep("the firing of events", move || hass.clone().fire_events(events.clone(), events.subscribe()));
        }
        tasks::keep("the watch on the controls", move || hass.clone().keep_controls(events.clone(), !dry_run));
        // While another `run` is up, the running turns are its own. The store reports its own faults.
        if !self.store().is_attended() {
            let _ = self.store().end_interrupted_turns().await;
        }
        self.keep_house().await;
    }

    /// Returns once the lessons are in force and the button is obeyed, and keeps it so in the background.
    pub(crate) async fn keep_house(&self) {
        let (assistant, controls, mut obeyed) = (self.clone(), self.hass().follow_controls(), None);
        self.tidy(&mut obeyed).await;
        tasks::keep("the erasing of history", move || {
            let (assistant, mut controls) = (assistant.clone(), controls.clone());
            async move {
                loop {
                    let _ = timeout(LOOK_EVERY, controls.changed()).await;
                    assistant.tidy(&mut obeyed).await;
                }
            }
        });
    }

    /// `obeyed` is the last press of the button that this process has dealt with.
    async fn tidy(&self, obeyed: &mut Option<i64>) {
        let controls = self.hass().controls();
        if controls.privacy == Privacy::Enhanced {
            self.0.understander.forget();
            self.0.conversations.forget_words();
        }
        if Some(controls.cleared_ms) != *obeyed {
            self.0.forget();
            let erased = self.store().erase_for_press(controls.cleared_ms).await;
            self.0.forget();
            match erased {
                Ok(is_new) => {
                    if obeyed.replace(controls.cleared_ms).is_some() {
                        self.0.executor.events.emit(Event::Erased);
                    }
                    if is_new {
                        self.hass().clear_speech_cache().await;
                    }
                }
                Err(error) => tracing::warn!("history is not erased yet: {error}"),
            }
        }
        if self.recall_lessons().await.is_ok()
            && let Err(error) = self.store().expire(Timestamp::now()).await
        {
            tracing::warn!("old history is not erased yet: {error}");
        }
    }
}

impl Parts {
    pub(super) fn untraced(&self, record: Record) -> Traced {
        Traced { record, plan: None, sent_to_claude: Vec::new(), keeps_words: self.keeps_words() }
    }

    pub(super) fn keeps_words(&self) -> bool {
        self.executor.hass.controls().privacy != Privacy::Enhanced
    }

    /// The one way in which a turn ends. `ends` is when its time is up, and a missed sentence is kept for teaching.
    pub(super) async fn close(&self, turn: Traced, is_missed: bool, ends: Instant) -> Record {
        let (record, store) = (turn.record.clone(), self.executor.store.clone());
        let missed =
            is_missed && self.executor.hass.controls().learning && self.understander.could_be_taught(&record.text);
        // On a task of its own, so that it is stored even if the wait runs out. The store reports its own faults.
        let _ = timeout_at(ends + STORE_WAIT, tokio::spawn(async move { store.keep_turn(turn, missed).await })).await;
        self.executor.events.emit(Event::TurnEnded(record.clone().into()));
        record
    }

    pub(super) fn forget(&self) {
        self.understander.forget();
        self.conversations.forget();
    }
}
