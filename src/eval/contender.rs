//! The two that are scored. Each is given the same timers, hears the same sentence in the same room,
//! and has its timers and announcements read back in the same form.

use std::time::Duration;

use serde_json::{Value, json};

use super::{
    case::{Case, Reply, Snapshot},
    expect::{Expect, SECONDS_LEFT},
    stage::{Stage, explain},
};
use crate::{
    assistant::Assistant,
    error::Result,
    hass::Fault,
    plan::{Action, Ending, Job, Timer},
    store::Store,
    turn::Context,
};

pub(crate) enum Contender {
    Bridge(Bridge),
    Assist,
}

pub(crate) struct Bridge {
    pub(crate) assistant: Assistant,
    /// It holds the schedule's lock and runs nothing, so whatever the assistant stores stays to be read.
    pub(crate) store: Store,
}

impl Contender {
    pub(super) fn name(&self) -> &'static str {
        match self {
            Self::Bridge(_) => "voice-bridge",
            Self::Assist => "Assist",
        }
    }

    /// Starts the case's timers, and gives the home as it is before the sentence.
    pub(super) async fn prepare(&self, case: &Case, stage: &mut Stage) -> Result<Snapshot> {
        match self {
            Self::Bridge(bridge) => {
                bridge.reset_schedule(case, stage).await?;
                bridge.with_schedule(stage.seen(), case, stage).await
            }
            Self::Assist if case.timers.is_empty() => Ok(stage.seen()),
            Self::Assist => stage.start_timers(&case.timers).await,
        }
    }

    pub(super) async fn say(&self, case: &Case, stage: &Stage) -> Result<Reply> {
        match self {
            Self::Bridge(Bridge { assistant, .. }) => {
                let context = fresh_context(case, stage);
                for text in &case.earlier {
                    assistant.ask(text, &context).await;
                }
                let mut record = assistant.ask(&case.text, &context).await;
                let (claude, is_question) = (record.claude, record.outcome == Ending::Clarify);
                let took_a_yes = is_question && !record.calls.is_empty() && case.expect.expects_a_change();
                if took_a_yes {
                    record = assistant.ask("yes", &context).await;
                }
                // A conversation has its own yes.
                if record.outcome == Ending::Confirm && !matches!(case.expect, Expect::Patterns(_)) {
                    record = assistant.ask("yes", &context).await;
                }
                let is_error = !record.outcome.is_success() || record.outcome.awaits_answer();
                Ok(Reply {
                    text: record.reply,
                    is_error,
                    outcome: Some(record.outcome),
                    is_question,
                    took_a_yes,
                    claude,
                })
            }
            Self::Assist => {
                let device = case.speaker.as_ref().and_then(|device| stage.device_id(device));
                for text in &case.earlier {
                    let _ = stage.hass.ask_assist(text, device).await;
                }
                match stage.hass.ask_assist(&case.text, device).await {
                    Ok(result) => Ok(Reply {
                        text: result["response"]["speech"]["plain"]["speech"].as_str().unwrap_or_default().into(),
                        is_error: result["response"]["response_type"] == "error",
                        ..Reply::default()
                    }),
                    Err(Fault::Rejected(text)) => Ok(Reply { text, is_error: true, ..Reply::default() }),
                    Err(fault) => Err(explain(fault)),
                }
            }
        }
    }

    pub(super) async fn observe(&self, case: &Case, stage: &mut Stage) -> Result<Snapshot> {
        let snapshot = stage.look().await?;
        match self {
            Self::Bridge(bridge) => bridge.with_schedule(snapshot, case, stage).await,
            Self::Assist => Ok(snapshot),
        }
    }
}

impl Bridge {
    async fn reset_schedule(&self, case: &Case, stage: &Stage) -> Result<()> {
        let now = crate::clock::now();
        self.store.remove_timers(self.store.timers(now).await?).await?;
        self.store.cancel_jobs(self.store.jobs().await?).await?;
        self.store.change_alarms(|book| book.alarms.clear()).await?;
        for running in &case.timers {
            let timer = Timer {
                name: running.name.clone(),
                area: stage.area_of(&running.device).map(|(id, _)| id.to_owned().into()),
                length: Duration::from_secs(running.seconds.into()),
                left: Duration::from_secs(running.seconds_left.into()),
                paused: running.paused,
                ..Timer::default()
            };
            self.store.add_timer(timer, now).await?;
        }
        Ok(())
    }

    /// Adds what is in the store, under the names that `demo_home.snapshot` gives to Assist's.
    async fn with_schedule(&self, mut snapshot: Snapshot, case: &Case, stage: &Stage) -> Result<Snapshot> {
        let now = crate::clock::now();
        let mut add = |mut name: String, fields: Value| {
            while snapshot.hidden.contains_key(&name) {
                name += " again";
            }
            snapshot.hidden.insert(name, fields.as_object().cloned().unwrap_or_default());
        };
        for Timer { name, length, left, paused, .. } in self.store.timers(now).await? {
            let state = if paused { "paused" } else { "running" };
            add(timer_name(length.as_secs()), json!({"state": state, "name": name, SECONDS_LEFT: left.as_secs()}));
        }
        for job in self.store.jobs().await? {
            match job.plan.steps.first().map(|step| &step.action) {
                Some(Action::Announce(text) | Action::AnnounceIn(_, text)) => {
                    add(ANNOUNCEMENT.into(), json!({"state": text}))
                }
                _ => {
                    let (state, left) =
                        (self.command(&job, case, stage).await, job.due.as_second() - now.wall.as_second());
                    add(DELAYED_COMMAND.into(), json!({"state": state, SECONDS_LEFT: left}));
                }
            }
        }
        Ok(snapshot)
    }

    /// A job holds calls and no words. It is the labelled command if that, said alone, plans the same calls.
    async fn command(&self, job: &Job, case: &Case, stage: &Stage) -> String {
        let stored: Vec<_> = job.plan.calls().map(|call| json!([call.service, call.entities, call.data])).collect();
        if let Some(command) = &case.delayed {
            let alone = self.assistant.ask(command, &Context { dry_run: true, ..fresh_context(case, stage) }).await;
            let planned = alone.calls.iter().map(|call| json!([call.service, call.entities, call.data]));
            if !stored.is_empty() && planned.eq(stored.iter().cloned()) {
                return command.clone();
            }
        }
        Value::from(stored).to_string()
    }
}

pub(super) const ANNOUNCEMENT: &str = "announcement";
pub(super) const DELAYED_COMMAND: &str = "delayed command";

pub(super) fn timer_name(seconds: u64) -> String {
    format!("timer of {seconds} s")
}

fn fresh_context(case: &Case, stage: &Stage) -> Context {
    let area = case.speaker.as_ref().and_then(|device| stage.area_of(device)).map(|(_, name)| name.into());
    Context { area, conversation: format!("{:x}", fastrand::u128(..)), ..Context::default() }
}
