//! Sets and changes alarm clocks, reminders and repeating commands, and answers whatever rings, timers too.

use std::time::Duration;

use super::{Executor, Origin, timers};
use crate::{
    clock::Now,
    error::Result,
    hass::Spoken,
    home::{AreaId, Entity, EntityId},
    language::RingAnswer,
    plan::{
        Alarm, AlarmAction, AlarmChoice, AlarmKind, AlarmOutcome, AlarmResult, Asker, Asking, Draft, Limits,
        StepOutcome, Timer, TimerAction, TimerChoice, TimerOutcome,
    },
};

/// What "snooze" gives a timer.
const MORE_TIME: Duration = Duration::from_secs(5 * 60);

/// What waits for an answer, as one speaker finds it.
struct Ringing {
    here: Vec<AlarmKind>,
    elsewhere: Vec<AlarmKind>,
    /// Those of the speaker's area, or else all.
    timers: Vec<Timer>,
}

impl Executor {
    pub(super) async fn run_alarm(&self, action: &AlarmAction, origin: &Origin, now: Now) -> Result<StepOutcome> {
        let outcome = |result| StepOutcome::Alarm(AlarmOutcome { here: origin.asker.area.clone(), result });
        let add = async |more| timers::run(self, &TimerAction::Add(TimerChoice::default(), more), origin, now).await;
        match action {
            AlarmAction::Set(draft) if !self.could_sound(draft, &origin.asker).await => {
                return Ok(StepOutcome::Unheard);
            }
            AlarmAction::Dismiss | AlarmAction::Snooze(_) | AlarmAction::MoreTime(_) => {
                let Ringing { here, timers, .. } = self.ringing(origin, now).await?;
                match action {
                    _ if !here.is_empty() || timers.is_empty() => {}
                    AlarmAction::Snooze(more) => return add(more.unwrap_or(MORE_TIME)).await,
                    AlarmAction::MoreTime(more) => return add(*more).await,
                    _ => return Ok(outcome(AlarmResult::TimersStopped(self.store.remove_timers(timers).await?))),
                }
            }
            _ => {}
        }
        let (own, asking) = (action.clone(), self.asking(origin, now));
        let result = self.store.change_alarms(move |book| book.apply(&own, &asking)).await?;
        match (action, &result) {
            (AlarmAction::MoreTime(more), AlarmResult::NothingRings) if !self.store.timers(now).await?.is_empty() => {
                return add(*more).await;
            }
            (AlarmAction::Set(_), AlarmResult::Changed { .. }) if !self.store.is_attended() => {
                tracing::warn!("no `voice-bridge run` is up, and this will happen only while one is");
            }
            _ => {}
        }
        Ok(outcome(result))
    }

    /// "What is scheduled" and "cancel the porch light" are about repeating commands too.
    pub(super) async fn run_timer(&self, action: &TimerAction, origin: &Origin, now: Now) -> Result<StepOutcome> {
        let (outcome, commands) = (timers::run(self, action, origin, now).await?, AlarmChoice::of(AlarmKind::Command));
        let (action, delayed) = match (action, &outcome) {
            (TimerAction::ListDelayed, StepOutcome::Timer(TimerOutcome::Delayed(jobs))) => {
                (AlarmAction::List(commands), jobs.clone())
            }
            (
                TimerAction::CancelDelayed { entities, all },
                StepOutcome::Timer(TimerOutcome::DelayedCancelled(jobs)),
            ) if jobs.is_empty() => {
                (AlarmAction::Cancel(AlarmChoice { entities: entities.clone(), all: *all, ..commands }), Vec::new())
            }
            _ => return Ok(outcome),
        };
        let asking = self.asking(origin, now);
        let result = match self.store.change_alarms(move |book| book.apply(&action, &asking)).await? {
            AlarmResult::Listed(choice, alarms, _) if !alarms.is_empty() => {
                AlarmResult::Listed(choice, alarms, delayed)
            }
            AlarmResult::Listed(..) | AlarmResult::NoSuch(_) => return Ok(outcome),
            result => result,
        };
        Ok(StepOutcome::Alarm(AlarmOutcome { here: origin.asker.area.clone(), result }))
    }

    /// What these words do to whatever rings. `None` if nothing does that they could be meant for.
    pub(crate) async fn answer_ringing(&self, answer: RingAnswer, origin: &Origin) -> Option<AlarmAction> {
        let Ringing { here, mut elsewhere, timers } = self.ringing(origin, crate::clock::now()).await.ok()?;
        let plays_here = |player: &Entity| player.area == origin.asker.area && player.state.value == "playing";
        // "Stop" to the kitchen's radio must not let someone upstairs oversleep.
        if self.hass.home().exposed("media_player").any(plays_here) {
            elsewhere.retain(|&kind| kind != AlarmKind::Clock);
        }
        let alarms = if here.is_empty() && timers.is_empty() { elsewhere } else { here };
        match answer {
            _ if alarms.is_empty() && timers.is_empty() => None,
            RingAnswer::Heard if alarms.is_empty() || alarms.contains(&AlarmKind::Clock) => None,
            RingAnswer::Heard | RingAnswer::Stop => Some(AlarmAction::Dismiss),
            RingAnswer::Snooze(length) => Some(AlarmAction::Snooze(length)),
        }
    }

    async fn ringing(&self, origin: &Origin, now: Now) -> Result<Ringing> {
        let (book, asking) = (self.store.alarms().await?, self.asking(origin, now));
        let (here, elsewhere): (Vec<_>, Vec<_>) =
            book.calling(&asking).into_iter().partition(|alarm| asking.is_beside(alarm));
        let mut timers = self.store.timers(now).await?;
        timers.retain(|timer| timer.is_finished() && !timer.unanswered);
        let is_here = |timer: &Timer| timer.area == origin.asker.area;
        if origin.own_area_only || timers.iter().any(is_here) {
            timers.retain(is_here);
        }
        let kinds = |alarms: Vec<&Alarm>| alarms.into_iter().map(Alarm::kind).collect();
        Ok(Ringing { here: kinds(here), elsewhere: kinds(elsewhere), timers })
    }

    fn asking(&self, origin: &Origin, now: Now) -> Asking {
        let zone = self.hass.home().locale.time_zone.clone();
        Asking { asker: origin.asker.clone(), own_area_only: origin.own_area_only, now, zone }
    }

    /// Only `run` knows which rooms there are. A reminder that is typed has the console and the events too.
    async fn could_sound(&self, draft: &Draft, asker: &Asker) -> bool {
        let is_through_assist = asker.room.is_none() && matches!(asker.limits, Limits::Room(_));
        let needs_a_speaker = match draft.purpose.kind() {
            AlarmKind::Clock => self.store.owns_schedule(),
            AlarmKind::Reminder => self.store.owns_schedule() && is_through_assist,
            AlarmKind::Command => false,
        };
        if !needs_a_speaker || !self.events.roster.audible(None, &self.hass.home()).is_empty() {
            return true;
        }
        let area = draft.area.as_ref().or(asker.area.as_ref());
        let device = asker.device.as_deref().filter(|_| area == asker.area.as_ref());
        !self.voices_for(device, area).await.is_empty() || area.is_some_and(|area| self.speaker_in(area).is_some())
    }

    /// The device itself, or else Home Assistant's satellites in the area.
    pub(crate) async fn voices_for(&self, device: Option<&str>, area: Option<&AreaId>) -> Vec<EntityId> {
        if !self.hass.synced() {
            return Vec::new();
        }
        if let Some(device) = device
            && let Some(voice) = self.hass.voice_of(device).await
        {
            return vec![voice];
        }
        self.hass.satellites(|satellite| area.is_some() && satellite.area.as_ref() == area).await
    }

    /// A media player there that is no television.
    pub(crate) fn speaker_in(&self, area: &AreaId) -> Option<EntityId> {
        let is_one = |player: &&Entity| {
            player.area.as_ref() == Some(area) && player.class() != Some("tv") && !player.state.is_unavailable()
        };
        self.hass.home().exposed("media_player").find(is_one).map(|player| player.id.clone())
    }

    /// Says it on a satellite, a phone or a media player, and tells whether that worked.
    pub(crate) async fn say_on(&self, voice: &EntityId, text: &str) -> bool {
        match voice.domain() {
            "media_player" => {
                let spoken = self.speech.clone().on_player(Some(voice.to_string())).say(text).await;
                matches!(spoken, Ok(Spoken::OnPlayer { .. }))
            }
            _ => self.hass.speak_on(voice, text, &self.speech).await,
        }
    }
}
