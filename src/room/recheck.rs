//! Tries the speaker and the speech again while they are at fault, so that a fault goes when its cause does.
//! Nothing is heard of it.

use std::time::Duration;

use tokio::time::sleep;

use crate::{
    device::audio::Speaker,
    hass::{Spoken, Voice},
    turn::{Events, Part},
};

const SOONEST: Duration = Duration::from_secs(3);
/// Each try that fails is a line in the log, and in Home Assistant's.
const LATEST: Duration = Duration::from_secs(60);

pub(crate) async fn recheck_speaker(events: Events, speaker: Speaker) {
    recheck(&events, Part::Speaker, || async { speaker.probe().await.is_ok() }).await;
}

pub(crate) async fn recheck_speech(events: Events, voice: Voice) {
    let voice = voice.on_player(None);
    // New words each time, as speech that was made earlier proves nothing.
    let speaks = || async { matches!(voice.say(&fastrand::u16(..).to_string()).await, Ok(Spoken::Audio(_))) };
    recheck(&events, Part::Speech, speaks).await;
}

async fn recheck<Works: Future<Output = bool>>(events: &Events, part: Part, works: impl Fn() -> Works) {
    let mut wait = SOONEST;
    loop {
        sleep(wait).await;
        if events.fault(part).is_none() {
            wait = SOONEST;
        } else if works().await {
            events.report(part, None);
            wait = SOONEST;
        } else {
            wait = LATEST.min(wait + wait / 2);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;
    use crate::error::Error;

    #[tokio::test(start_paused = true)]
    async fn only_a_part_at_fault_is_tried_and_it_clears_within_a_minute_of_working() {
        let (events, tries, works) = (Events::default(), Cell::new(0), Cell::new(false));
        let attempt = || async {
            tries.set(tries.get() + 1);
            works.get()
        };
        let story = async {
            sleep(10 * LATEST).await;
            assert_eq!(tries.get(), 0);
            events.report(Part::Speech, Some(Error::new("no speech", "")));
            sleep(10 * LATEST).await;
            assert!(events.is_degraded() && (10..20).contains(&tries.get()));
            works.set(true);
            sleep(LATEST + SOONEST).await;
            assert!(!events.is_degraded());
        };
        tokio::select! {
            () = recheck(&events, Part::Speech, attempt) => panic!("it never ends"),
            () = story => {}
        }
    }
}
