//! Runs a room's listener on a thread of its own, between two channels.
//! It does not know where the sound comes from, and never waits for a turn.

use std::sync::Arc;

use tokio::sync::mpsc;

use super::registry::Meter;
use crate::{
    audio,
    error::Result,
    listen::{Echo, Expect, Heard, Listener},
};

/// About two seconds of a local microphone.
const SOUND_QUEUE: usize = 64;
/// More than one utterance can cause, and a room is only busy after an utterance's end.
const HEARD_QUEUE: usize = 64;

pub(crate) enum Input {
    /// 16 kHz mono, in pieces of any size.
    Sound(Vec<f32>),
    /// Some sound was lost.
    Gap,
    /// A button, or a request to listen, which is a press and a release at once.
    Press,
    Release,
    WaitLonger,
    /// This and `Resume` queue with the sound, so that they take effect at the right sample.
    Deafen,
    Resume(Echo, Expect),
}

pub(crate) struct Ear {
    pub(crate) input: mpsc::Sender<Input>,
    pub(super) heard: mpsc::Receiver<Heard>,
    pub(super) meter: Arc<Meter>,
}

impl Ear {
    pub(crate) fn start(mut listener: Listener) -> Result<Self> {
        let (input, mut inputs) = mpsc::channel(SOUND_QUEUE);
        let (tell, heard) = mpsc::channel(HEARD_QUEUE);
        let meter = Arc::new(Meter::default());
        let own = meter.clone();
        audio::spawn("listener", move || {
            while let Some(input) = inputs.blocking_recv() {
                if hear(&mut listener, &own, input).into_iter().any(|heard| tell.blocking_send(heard).is_err()) {
                    return;
                }
            }
        })?;
        Ok(Self { input, heard, meter })
    }
}

fn hear(listener: &mut Listener, meter: &Meter, input: Input) -> Vec<Heard> {
    match input {
        Input::Sound(sound) => {
            meter.note(&sound, listener.wake_score());
            return listener.push(&sound);
        }
        Input::Press => return vec![listener.press()],
        Input::Release => listener.release(),
        Input::Gap => return Vec::from_iter(listener.interrupt()),
        Input::WaitLonger => listener.wait_longer(),
        Input::Deafen => listener.deafen(),
        Input::Resume(echo, expect) => listener.resume(echo, expect),
    }
    Vec::new()
}
