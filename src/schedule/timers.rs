//! Rings the timers that have run out: on the device that set one, or else in a room.

use std::collections::HashMap;

use tokio::{
    task::{AbortHandle, JoinSet},
    time::sleep,
};

use super::{
    LONGEST_LOOK, LOOK_EVERY,
    finished::{Cue, Finished},
    last_speaker,
};
use crate::{
    home::Privacy,
    plan::{Asker, Timer},
    room::{Ringing, RoomServices},
    store::Fate,
    tasks,
    turn::Event,
};

pub(super) async fn keep(services: &RoomServices) {
    let (assistant, mut finished, mut news) = (&services.assistant, Finished::default(), services.events.subscribe());
    let (mut ringing, mut hushes) = (JoinSet::new(), HashMap::<i64, AbortHandle>::new());
    loop {
        sleep(LOOK_EVERY).await;
        let _busy = tasks::busy("the schedule", LONGEST_LOOK);
        while let Some(rung) = ringing.try_join_next() {
            rung.into_iter().for_each(|(id, fate)| finished.note(id, fate));
        }
        hushes.retain(|_, task| !task.is_finished());
        let speaker = last_speaker(&mut news);
        // The store reports its own faults.
        let store = assistant.store();
        if !finished.unsaved.is_empty() && store.note_fates(finished.unsaved.clone(), crate::clock::now()).await.is_ok()
        {
            finished.unsaved.clear();
        }
        let Ok(timers) = store.timers(crate::clock::now()).await else { continue };
        if assistant.hass().controls().privacy == Privacy::Enhanced {
            let named = timers.iter().filter(|timer| timer.is_finished() && timer.name.is_some());
            named.for_each(|timer| finished.note(timer.id, Fate::Nameless));
        }
        for cue in finished.look(timers, speaker.is_some()) {
            let words = async |timer| assistant.wording().await.timer_finished(timer);
            match &cue {
                Cue::Ring(timer) => {
                    let task = ringing.spawn(ring(services.clone(), timer.clone(), words(timer).await));
                    hushes.insert(timer.id, task);
                }
                Cue::Hush(id) => hushes.remove(id).iter().for_each(AbortHandle::abort),
                Cue::Mention(timer) => {
                    let Timer { area, room, device, .. } = timer.clone();
                    assistant.executor().tell(&Asker { area, room, device, ..Asker::default() }, words(timer).await);
                }
                Cue::Remind(timer) => {
                    services.events.emit(Event::Announce { text: words(timer).await, room: speaker.clone() });
                }
            }
        }
    }
}

async fn ring(services: RoomServices, timer: Timer, text: String) -> (i64, Fate) {
    services.events.emit(Event::TimerFinished { text: text.clone(), room: timer.room.clone() });
    let on_device = match &timer.device {
        Some(device) => services.assistant.executor().speak_on(device, &text).await,
        None => false,
    };
    let heard = on_device || services.ring(Ringing::timer(text), timer.room, timer.area).await;
    (timer.id, if heard { Fate::Heard } else { Fate::Unanswered })
}
