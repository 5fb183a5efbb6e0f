//! Runs a room's listener on a thread of its own, between two channels.
//! It does not know where the sound comes from, and never waits for a turn.

use std::{sync::Arc, time::Duration};

use tokio::sync::mpsc;

use super::{
    Meter, Overlap, WakeChoice,
    duplex::Duplex,
    loudness::{Loudness, PRESSED_DB, SILENT_DB},
};
use crate::{
    device::audio::{self, Playback},
    error::Result,
    listen::{Candidate, Echo, Expect, Listener, ListenerEvent, WakeWords},
};

/// About two seconds of a local microphone.
const SOUND_QUEUE: usize = 64;
/// More than one utterance can cause, and a room is only busy after an utterance's end.
const EVENT_QUEUE: usize = 64;
/// Any more would not be checked in time.
const CANDIDATE_QUEUE: usize = 4;

pub(crate) enum Input {
    /// 16 kHz mono, in pieces of any size.
    Sound(Vec<f32>),
    /// Some sound was lost.
    Gap,
    /// A button, or a request to listen, which is a press and a release at once.
    Press,
    Release,
    /// A satellite has heard its own wake word.
    Woken,
    /// The answer to the [`Candidate`] with this number, if one could be had.
    Checked {
        number: u64,
        log_p: Option<f32>,
    },
    /// These take the place of the listener's own.
    WakeWords(Box<WakeWords>),
    WaitLonger,
    StopListening,
    /// This and `Resume` queue with the sound, so that they take effect at the right sample.
    Deafen,
    /// The reply that is coming may be spoken over, if this machine's speaker plays it. With no `Deafen` before it,
    /// the utterance may go on too.
    Overhear(Overlap),
    Playback(Playback),
    /// Before `Resume`: the words that were overheard from this time on are the answer.
    AnswerBegan(Duration),
    Resume(Echo, Expect),
    /// No more sound will come, so the room ends.
    Close,
}

/// A room's ends of the channels to and from its listener.
pub(crate) struct ListenerHandle {
    pub(crate) input: mpsc::Sender<Input>,
    pub(crate) events: mpsc::Receiver<ListenerEvent>,
    pub(crate) candidates: mpsc::Receiver<Candidate>,
    pub(crate) meter: Arc<Meter>,
    pub(crate) wake: WakeChoice,
    /// Whether the listener is given what the room's speaker plays, as a satellite's is not.
    pub(super) cancels_echo: bool,
}

/// The listener's own ends of those channels.
pub(crate) struct ListenerPorts {
    pub(crate) inputs: mpsc::Receiver<Input>,
    pub(crate) sender: mpsc::Sender<ListenerEvent>,
    pub(crate) candidates: mpsc::Sender<Candidate>,
    pub(crate) meter: Arc<Meter>,
}

struct MeteredListener {
    listener: Listener,
    duplex: Duplex,
    loudness: Loudness,
    /// The wake word's sound stayed on a satellite, so the command's stands in for it.
    measuring: bool,
}

impl ListenerHandle {
    /// For a listener that is somewhere else.
    pub(crate) fn remote() -> (Self, ListenerPorts) {
        let (input, inputs) = mpsc::channel(SOUND_QUEUE);
        let (sender, events) = mpsc::channel(EVENT_QUEUE);
        let meter = Arc::new(Meter::default());
        let (candidates, to_check) = mpsc::channel(CANDIDATE_QUEUE);
        (
            Self {
                input,
                events,
                candidates: to_check,
                meter: meter.clone(),
                wake: WakeChoice::default(),
                cancels_echo: true,
            },
            ListenerPorts { inputs, sender, candidates, meter },
        )
    }

    pub(crate) fn start(listener: Listener) -> Result<Self> {
        let (handle, ListenerPorts { mut inputs, sender, candidates, meter }) = Self::remote();
        let mut metered =
            MeteredListener { listener, duplex: Duplex::default(), loudness: Loudness::default(), measuring: false };
        audio::spawn("the listener", move || {
            while let Some(input) = inputs.blocking_recv().filter(|input| !matches!(input, Input::Close)) {
                if metered.take(input, &meter).into_iter().any(|heard| sender.blocking_send(heard).is_err()) {
                    return;
                }
                for candidate in metered.duplex.candidates(&mut metered.listener) {
                    if let Err(refused) = candidates.try_send(candidate) {
                        metered.listener.checked(refused.into_inner().number, None);
                    }
                }
            }
        })?;
        Ok(Self { cancels_echo: false, ..handle })
    }

    /// For the speaker in the same room. A listener that is too far behind to be told stays deaf during the reply.
    pub(crate) fn playback_monitor(&mut self) -> impl Fn(Playback) + Send + use<> {
        self.cancels_echo = true;
        let input = self.input.downgrade();
        move |playback| drop(input.upgrade().map(|input| input.try_send(Input::Playback(playback))))
    }
}

impl MeteredListener {
    fn take(&mut self, input: Input, meter: &Meter) -> Vec<ListenerEvent> {
        let listener = &mut self.listener;
        match input {
            Input::Sound(sound) => return self.hear(&sound, meter),
            Input::Press => {
                self.measuring = false;
                meter.woke_at(PRESSED_DB);
                return vec![self.duplex.press(listener)];
            }
            Input::Woken => {
                (self.loudness, self.measuring) = (Loudness::default(), true);
                meter.woke_at(SILENT_DB);
                return Vec::from_iter(listener.woken());
            }
            Input::Checked { number, log_p } => listener.checked(number, log_p),
            Input::WakeWords(words) => listener.change_wake_words(*words),
            Input::Release => listener.release(),
            Input::Gap => return Vec::from_iter(self.duplex.interrupt(listener)),
            Input::WaitLonger => listener.wait_longer(),
            Input::StopListening => listener.stop(),
            Input::Deafen => self.duplex.deafen(listener),
            Input::Overhear(overlap) => self.duplex.overhear(overlap, listener),
            Input::Playback(playback) => self.duplex.follow(playback, listener),
            Input::AnswerBegan(began) => self.duplex.take_as_answer(began),
            Input::Resume(echo, expect) => return Vec::from_iter(self.duplex.resume(echo, expect, listener)),
            Input::Close => {}
        }
        Vec::new()
    }

    fn hear(&mut self, sound: &[f32], meter: &Meter) -> Vec<ListenerEvent> {
        meter.note(sound, self.listener.wake_score());
        self.loudness.push(sound);
        let heard = self.duplex.push(sound, &mut self.listener);
        if heard.iter().any(|heard| matches!(heard, ListenerEvent::Wake { .. })) {
            self.loudness.push(&self.listener.take_wake_sound());
            meter.woke_at(self.loudness.decibels());
        } else if self.measuring {
            meter.woke_at(self.loudness.decibels().max(meter.wake_decibels()));
        }
        self.measuring &=
            !heard.iter().any(|heard| matches!(heard, ListenerEvent::Wake { .. } | ListenerEvent::End(_)));
        heard
    }
}
