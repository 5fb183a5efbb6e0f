//! Hands the API's recordings to Whisper, one at a time. A recording makes way for anyone who speaks in a room.

use std::time::Duration;

use tokio::{
    sync::{mpsc, oneshot},
    time::{Instant, sleep, timeout},
};

use crate::{
    assistant::Recognition,
    room::{RoomServices, Rooms},
    turn::{Context, RoomState},
};

/// With its wait for the others. It leaves the rest of a turn some of its 30 seconds.
const DEADLINE: Duration = Duration::from_secs(20);
/// Rooms that are never quiet must not shut recordings out.
const LONGEST_YIELD: Duration = Duration::from_secs(10);
const LOOK_EVERY: Duration = Duration::from_millis(50);

struct Recording {
    samples: Vec<f32>,
    context: Context,
    answer: oneshot::Sender<Recognition>,
}

#[derive(Clone)]
pub(super) struct Inbox(mpsc::Sender<Recording>);

/// `run` drives this itself, so that no task of the server keeps Whisper at work while the process exits.
pub(crate) struct Recordings(mpsc::Receiver<Recording>);

pub(super) fn channel() -> (Inbox, Recordings) {
    let (sender, receiver) = mpsc::channel(1);
    (Inbox(sender), Recordings(receiver))
}

impl Inbox {
    pub(super) async fn recognise(&self, samples: Vec<f32>, context: &Context) -> Recognition {
        let (began, (answer, answered)) = (Instant::now(), oneshot::channel());
        let heard = async {
            self.0.send(Recording { samples, context: context.clone(), answer }).await.ok()?;
            answered.await.ok()
        };
        match timeout(DEADLINE, heard).await {
            Ok(Some(heard)) => Recognition { took: began.elapsed(), last_word: began, ..heard },
            _ => Recognition::too_late(began),
        }
    }
}

impl Recordings {
    /// Returns only if the server has stopped.
    pub(crate) async fn transcribe(mut self, services: &RoomServices) {
        while let Some(Recording { samples, context, mut answer }) = self.0.recv().await {
            let recognise = || services.assistant.recognise(&services.transcriber, samples.clone(), &context);
            tokio::select! {
                heard = making_way(|| is_busy(&services.rooms), recognise) => drop(answer.send(heard)),
                () = answer.closed() => {}
            }
        }
    }
}

fn is_busy(rooms: &Rooms) -> bool {
    rooms.all().iter().any(|room| matches!(room.state(), RoomState::Listening | RoomState::Thinking))
}

/// Drops the work whenever a room is `busy`, and begins it afresh afterwards.
async fn making_way<F: Future>(busy: impl Fn() -> bool, work: impl Fn() -> F) -> F::Output {
    let began = Instant::now();
    let until = async |wanted| {
        while (busy() && began.elapsed() < LONGEST_YIELD) != wanted {
            sleep(LOOK_EVERY).await;
        }
    };
    loop {
        until(false).await;
        tokio::select! {
            done = work() => return done,
            () = until(true) => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// When two seconds of work are done, if a room is busy during these seconds.
    async fn done_at(busy: std::ops::Range<u64>) -> u64 {
        let began = Instant::now();
        making_way(|| busy.contains(&began.elapsed().as_secs()), || sleep(Duration::from_secs(2))).await;
        began.elapsed().as_secs()
    }

    #[tokio::test(start_paused = true)]
    async fn a_recording_makes_way_for_a_room_but_not_for_ever() {
        assert_eq!(
            [done_at(5..9).await, done_at(0..3).await, done_at(1..4).await, done_at(0..99).await],
            [2, 5, 6, 12]
        );
    }
}
