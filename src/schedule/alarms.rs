//! Keeps the alarm clocks, reminders and repeating commands up to the time, and has each sounded while it is due.
//! It remembers what the store has not taken yet, so that a full disk makes none ring twice.

use std::{collections::HashMap, time::Duration};

use tokio::{
    sync::oneshot,
    task::JoinSet,
    time::{Instant, sleep},
};

use super::{LONGEST_LOOK, context, last_speaker, sounding};
use crate::{
    home::Privacy,
    plan::{Alarm, AlarmBook, Job},
    room::{Named, RoomServices, Settings},
    store::{Swap, swap},
    tasks,
    turn::Event,
};

const LOOK_EVERY: Duration = Duration::from_millis(500);
/// Over REST nothing is pushed.
const ASK_FOR_SUN_EVERY: Duration = Duration::from_secs(600);

pub(super) async fn keep(services: &RoomServices, local: &Settings, rooms: &Named) {
    let (assistant, mut news) = (&services.assistant, services.events.subscribe());
    let (store, hass) = (assistant.store(), assistant.hass());
    let (mut rounds, mut hushes) = (JoinSet::new(), HashMap::<i64, oneshot::Sender<()>>::new());
    let (mut unsaved, mut due, mut asked_for_sun) = (Vec::<Swap>::new(), Vec::<Job>::new(), Instant::now());
    loop {
        sleep(LOOK_EVERY).await;
        let _busy = tasks::busy("the schedule", LONGEST_LOOK);
        // The store reports its own faults.
        let Ok(stored) = store.alarms().await else { continue };
        let (mut book, now, speaker) = (stored.clone(), crate::clock::now(), last_speaker(&mut news));
        swap(&mut book, &unsaved);
        while let Some(ended) = rounds.try_join_next() {
            if let Ok(Some((id, was_answered))) = ended {
                book.rung(id, was_answered, &now);
            }
        }
        let local_time = {
            let home = hass.home();
            book.follow_sun(&home);
            for job in book.look(&now, &home.locale.time_zone) {
                due.retain(|waiting| waiting.plan != job.plan);
                due.push(job);
            }
            home.now()
        };
        if hass.controls().privacy == Privacy::Enhanced {
            book.forget_spent_words();
        }
        let missed = if speaker.is_some() { book.take_missed() } else { Vec::new() };
        unsaved = swaps(stored, &book);
        if (!unsaved.is_empty() || !due.is_empty()) && store.swap_alarms(unsaved.clone(), due.clone()).await.is_ok() {
            (unsaved, due) = Default::default();
        }

        for alarm in missed {
            let text = assistant.wording().await.alarm(&alarm, &local_time);
            services.events.emit(Event::Announce { text, room: speaker.clone() });
        }
        let sounding: Vec<_> = book.alarms.iter().filter(|alarm| alarm.is_sounding(now.wall)).collect();
        hushes.retain(|id, _| sounding.iter().any(|alarm| alarm.id == *id));
        for alarm in sounding {
            hushes.entry(alarm.id).or_insert_with(|| {
                let (hush, hushed) = oneshot::channel();
                rounds.spawn(sounding::round(
                    services.clone(),
                    alarm.clone(),
                    context(&alarm.asker, local, rooms),
                    hushed,
                ));
                hush
            });
        }
        let follows_the_sun = |alarm: &Alarm| alarm.recurrence.as_ref().is_some_and(|times| times.sun.is_some());
        if asked_for_sun.elapsed() > ASK_FOR_SUN_EVERY && book.alarms.iter().any(follows_the_sun) {
            let hass = hass.clone();
            asked_for_sun = Instant::now();
            tokio::spawn(async move { hass.refresh(&["sun.sun".into()]).await });
        }
    }
}

fn swaps(stored: AlarmBook, book: &AlarmBook) -> Vec<Swap> {
    let changed = stored.alarms.into_iter().filter(|old| !book.alarms.contains(old));
    changed
        .map(|old| (book.alarms.iter().find(|new| new.id == old.id).cloned(), old))
        .map(|(new, old)| (old, new))
        .collect()
}
