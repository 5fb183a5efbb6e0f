//! One round of an alarm clock or a reminder: as music, on one of Home Assistant's devices, or in a room.
//! Whatever needs Home Assistant falls back on a room's own sound.

use std::time::Duration;

use futures_util::future::join_all;
use tokio::{
    sync::oneshot,
    time::{Instant, sleep},
};

use crate::{
    home::{Entity, EntityId},
    plan::{Alarm, AlarmKind, Purpose},
    room::{Ringer, Ringing, RoomServices},
    turn::{Context, Event},
};

/// Music that is not playing this long after it was started has failed.
const MUSIC_WAIT: Duration = Duration::from_secs(15);
const WATCH_EVERY: Duration = Duration::from_secs(1);
/// Any lower wakes nobody.
const QUIETEST_MUSIC: f64 = 0.03;
const SAY_AGAIN_AFTER: Duration = Duration::from_secs(15);

/// Its id, and whether someone answered. `None` once `hushed` is closed, as the alarm was stopped or snoozed elsewhere.
pub(super) async fn round(
    services: RoomServices,
    alarm: Alarm,
    limits: Context,
    mut hushed: oneshot::Receiver<()>,
) -> Option<(i64, bool)> {
    let assistant = &services.assistant;
    let wording = assistant.wording().await;
    let now = assistant.hass().home().now();
    let (text, is_first) = (wording.alarm(&alarm, &now), alarm.ring.as_ref().is_some_and(|ring| ring.rounds == 0));
    if is_first {
        services.events.emit(Event::AlarmDue {
            kind: alarm.kind(),
            text: text.clone(),
            room: alarm.asker.room.clone(),
        });
    }
    if let Purpose::Wake { music: Some(music), .. } = &alarm.purpose
        && assistant.hass().synced()
    {
        let area = alarm.area().cloned().map(String::from);
        let context = Context { conversation: format!("alarm {}", alarm.id), area, is_due: true, ..limits };
        let played = assistant.ask(&format!("play {music}"), &context).await;
        let players: Vec<_> = played.calls.iter().flat_map(|call| call.entities.clone()).collect();
        if played.outcome.is_success() && !played.outcome.awaits_answer() && !players.is_empty() {
            tokio::select! {
                _ = &mut hushed => {
                    assistant.ask("pause the music", &context).await;
                    return None;
                }
                has_played = plays(&services, &players, alarm.kind().round()) => if has_played {
                    return Some((alarm.id, true));
                },
            }
        }
    }
    tokio::select! {
        _ = hushed => None,
        was_answered = sound(&services, &alarm, text) => Some((alarm.id, was_answered)),
    }
}

/// Whether the music came on. Returns once it has failed, someone has turned it off, or the round is over.
async fn plays(services: &RoomServices, players: &[EntityId], round: Duration) -> bool {
    let (hass, began) = (services.assistant.hass(), Instant::now());
    let is_audible = |player: &Entity| {
        let is_turned_up = player.state.number("volume_level").is_none_or(|level| level >= QUIETEST_MUSIC);
        player.state.value == "playing" && is_turned_up && !player.state.flag("is_volume_muted")
    };
    sleep(MUSIC_WAIT).await;
    let mut has_played = false;
    while began.elapsed() < round {
        hass.refresh(players).await;
        if !players.iter().any(|id| hass.home().entity(id).is_some_and(is_audible)) {
            break;
        }
        has_played = true;
        sleep(WATCH_EVERY).await;
    }
    has_played
}

async fn sound(services: &RoomServices, alarm: &Alarm, text: String) -> bool {
    let (executor, area) = (services.assistant.executor(), alarm.area());
    let own = alarm.elsewhere.is_none().then_some(&alarm.asker);
    let (room, device) = (own.and_then(|asker| asker.room.clone()), own.and_then(|asker| asker.device.as_deref()));
    let rooms =
        services.events.roster.audible(Some(area.map(std::slice::from_ref).unwrap_or_default()), &executor.hass.home());
    // Where none of the bridge's rooms is, Home Assistant may have a voice.
    let roomless = area.filter(|_| room.is_none() && rooms.is_empty());
    let spoken = if text.is_empty() { executor.hass.home().now().strftime("%H:%M").to_string() } else { text.clone() };
    let voices = executor.voices_for(device, roomless).await;
    if say_on(services, &voices, &spoken, alarm.kind()).await {
        // A phone keeps the message, and cannot be answered.
        return voices.iter().all(|voice| voice.domain() == "notify");
    }
    // The person may be where it was asked for, and not in their own room.
    if alarm.kind() == AlarmKind::Reminder && alarm.elsewhere.is_some() && !rooms.is_empty() {
        executor.tell(&alarm.asker, text.clone());
    }
    let ringer = if alarm.kind() == AlarmKind::Clock { Ringer::Alarm } else { Ringer::Reminder };
    let ringing = Ringing { ringer, text, lasts: alarm.kind().round() };
    let room = room.or(alarm.asker.room.clone().filter(|_| rooms.is_empty()));
    let player = Vec::from_iter(roomless.and_then(|area| executor.speaker_in(area)));
    let on_the_player = async { Ok(say_on(services, &player, &spoken, alarm.kind()).await) };
    // An error ends both.
    let in_a_room = async { if services.ring(ringing, room, area.cloned()).await { Err(()) } else { Ok(()) } };
    tokio::try_join!(on_the_player, in_a_room).is_err()
}

/// A reminder is said once in a round, and an alarm clock all through it. Whether the last time worked.
async fn say_on(services: &RoomServices, voices: &[EntityId], text: &str, kind: AlarmKind) -> bool {
    let began = Instant::now();
    loop {
        let said = join_all(voices.iter().map(|voice| services.assistant.executor().say_on(voice, text))).await;
        let is_once = kind == AlarmKind::Reminder || voices.iter().all(|voice| voice.domain() == "notify");
        if !said.contains(&true) || is_once || began.elapsed() >= kind.round() {
            return said.contains(&true);
        }
        sleep(SAY_AGAIN_AFTER).await;
    }
}
