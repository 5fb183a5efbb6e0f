//! Words that answer no turn: announcements, and news for whoever asked for something. They go to the bridge's rooms
//! and to Home Assistant's satellites, and none is confirmed that nothing can sound.

use std::time::Duration;

use futures_util::future::join_all;
use tokio::time::{sleep, timeout};

use super::{Executor, Origin, intercom::Route};
use crate::{
    clock::Now,
    error::Result,
    home::{AreaId, Entity},
    plan::{Action, Asker, Job, Plan, StepOutcome},
    turn::{Event, Record},
};

/// A satellite that has not refused by then is speaking, or about to.
const REFUSAL_WAIT: Duration = Duration::from_secs(1);
/// A process such as `ask` may exit with its turn, so it sees the message through.
const SPEECH_WAIT: Duration = Duration::from_secs(10);
const RELAY_WAIT: Duration = Duration::from_secs(3);
const LOOK_EVERY: Duration = Duration::from_millis(50);
/// A timer may run out while Home Assistant restarts.
const RETURN_WAIT: Duration = Duration::from_secs(300);

impl Executor {
    /// Has the message at `at` said. With no `run` up there are no rooms, and only satellites and players can say it.
    pub(super) async fn pass_on(&self, plan: &Plan, at: usize, origin: &Origin, now: &Now) -> Result<StepOutcome> {
        if !self.store.owns_schedule() && self.store.is_attended() {
            return self.relay(plan, at, origin, now).await;
        }
        let asker = &origin.asker;
        let (text, route) = match &plan.steps[at].action {
            Action::Announce(text) => (text, Some(Route::Everywhere)),
            Action::AnnounceIn(areas, text) => (text, Some(Route::Areas(areas.clone()))),
            Action::Reply(text) => (text, self.intercom.route_of_reply(asker)),
            _ => return Ok(StepOutcome::Needless),
        };
        let Some(route) = route else {
            return Ok(StepOutcome::Broke(
                "There is no message to reply to. Say which room to tell, or everyone.".into(),
            ));
        };
        let outcome = match &route {
            Route::Everywhere => self.announce(text, None, asker).await,
            Route::Areas(areas) => self.announce(text, Some(areas), asker).await,
            Route::Back(sender) => self.answer(text, sender).await,
        };
        Ok(match outcome {
            StepOutcome::Announced => {
                self.intercom.note(asker, route);
                outcome
            }
            _ if self.store.owns_schedule() => outcome,
            _ => StepOutcome::Broke("No bridge is running that could announce it.".into()),
        })
    }

    /// Says it in the room or on the device that a message came from.
    async fn answer(&self, text: &str, sender: &Asker) -> StepOutcome {
        let is_up = |room: &String| self.events.roster.audible(None, &self.hass.home()).contains(room);
        let has_voice = match &sender.device {
            Some(device) => self.hass.voice_of(device).await.is_some(),
            None => sender.room.as_ref().is_some_and(is_up),
        };
        if !has_voice {
            return StepOutcome::Unheard;
        }
        self.tell(sender, text.into());
        StepOutcome::Announced
    }

    /// With no `areas`, everywhere. An area that is named, and has no other voice, gets it from its media player.
    async fn announce(&self, text: &str, areas: Option<&[AreaId]>, asker: &Asker) -> StepOutcome {
        let rooms = self.events.roster.audible(areas, &self.hass.home());
        match areas {
            Some(_) => rooms
                .iter()
                .for_each(|room| self.events.emit(Event::Announce { text: text.into(), room: Some(room.clone()) })),
            None => self.events.emit(Event::Announce { text: text.into(), room: None }),
        }
        let is_there = |entity: &Entity| areas.is_none_or(|areas| entity.area.iter().any(|area| areas.contains(area)));
        let mut voices = self.hass.satellites(is_there).await;
        if let (Some(device), None) = (&asker.device, areas) {
            let own = self.hass.voice_of(device).await.filter(|own| !voices.contains(own));
            voices.extend(own);
        }
        let has_a_voice = |area: &&AreaId| {
            let home = self.hass.home();
            !self.events.roster.audible(Some(std::slice::from_ref(*area)), &home).is_empty()
                || voices.iter().any(|id| home.entity(id).is_some_and(|voice| voice.area.as_ref() == Some(*area)))
        };
        let voiceless = areas.unwrap_or_default().iter().filter(|area| !has_a_voice(area));
        let players: Vec<_> = voiceless.filter_map(|area| self.speaker_in(area)).collect();
        voices.extend(players);
        let speak = |voice| {
            let (executor, text) = (self.clone(), text.to_owned());
            tokio::spawn(async move { executor.say_on(&voice, &text).await })
        };
        let speaking = join_all(voices.into_iter().map(speak).collect::<Vec<_>>());
        let is_taken = |said: Vec<_>| said.into_iter().any(|said| matches!(said, Ok(true)));
        let wait = if self.store.owns_schedule() { REFUSAL_WAIT } else { SPEECH_WAIT };
        match !rooms.is_empty() || timeout(wait, speaking).await.map_or(true, is_taken) {
            true => StepOutcome::Announced,
            false => StepOutcome::Unheard,
        }
    }

    /// Leaves the announcement at `at` to the `run` that has the rooms, and waits to see how it went.
    async fn relay(&self, plan: &Plan, at: usize, origin: &Origin, now: &Now) -> Result<StepOutcome> {
        let (alone, turn) = (Plan::of([plan.steps[at].action.clone()]), Record::new("", None).id);
        let mut job: Job = self.job(&alone, 0, origin, now);
        job.promise.turn = Some(turn.clone());
        self.store.add_job(job).await?;
        let ended = async {
            loop {
                match self.store.turn(turn.clone()).await {
                    Ok(Some(turn)) => return turn["outcome"] == "done",
                    _ => sleep(LOOK_EVERY).await,
                }
            }
        };
        Ok(match timeout(RELAY_WAIT, ended).await {
            Ok(false) if matches!(plan.steps[at].action, Action::Reply(_)) => {
                StepOutcome::Broke("There is no message to reply to, or no speaker where it came from.".into())
            }
            Ok(false) => StepOutcome::Unheard,
            _ => StepOutcome::Announced,
        })
    }

    /// News that someone must hear: on the asker's device, or else in the room nearest to theirs.
    pub(crate) fn tell(&self, asker: &Asker, text: String) {
        let (executor, Asker { area, room, device, .. }) = (self.clone(), asker.clone());
        tokio::spawn(async move {
            match device {
                Some(device) if executor.speak_on(&device, &text).await => {}
                _ => executor.events.emit(Event::Tell { text, room, area }),
            }
        });
    }

    /// Whether the device has said it.
    pub(crate) async fn speak_on(&self, device: &str, text: &str) -> bool {
        let is_back = async {
            while !self.hass.is_settled() {
                sleep(REFUSAL_WAIT).await;
            }
        };
        if text.is_empty() || timeout(RETURN_WAIT, is_back).await.is_err() {
            return false;
        }
        match self.hass.voice_of(device).await {
            Some(voice) => self.hass.speak_on(&voice, text, &self.speech).await,
            None => false,
        }
    }
}
