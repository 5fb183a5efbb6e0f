//! Has Whisper check what a room's listener takes for a wake word, whatever the room is doing.
//! The room hears nothing of a candidate that fails, and its sound is dropped.

use tokio::{sync::mpsc, time::timeout};

use super::{Input, ListenerHandle};
use crate::{
    listen::{CHECK_DEADLINE, Candidate},
    transcribe::Transcriber,
};

impl ListenerHandle {
    /// One at a time, for as long as the listener lives.
    pub(super) fn check_wakes_with(&mut self, transcriber: Transcriber) {
        let (_, closed) = mpsc::channel(1);
        let (mut candidates, input) = (std::mem::replace(&mut self.candidates, closed), self.input.downgrade());
        tokio::spawn(async move {
            while let Some(Candidate { number, sound, spellings, floor }) = candidates.recv().await {
                let log_p = timeout(CHECK_DEADLINE, transcriber.spot(sound, spellings, floor)).await.ok().flatten();
                tracing::debug!("the check of a wake word gave {log_p:.1?}");
                let Some(input) = input.upgrade() else { return };
                let _ = input.send(Input::Checked { number, log_p }).await;
            }
        });
    }
}
