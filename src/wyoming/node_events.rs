//! What a node's listener and its room on the bridge tell each other, as Wyoming events.
//! `docs/reference/node-protocol.md` lists them.
//! An event that is not known is passed over, so that a node and a bridge need not be upgraded together.

use std::{io, time::Duration};

use serde_json::json;
use tokio::time::Instant;

use super::{link::fault, pcm};
use crate::{
    listen::{Echo, Expect, ListenerEvent, RATE},
    room::{Input, Meter},
    wyoming::protocol::Frame,
};

/// A listener ends an utterance after 15 seconds.
const MOST_SAMPLES: usize = 17 * RATE;
const LONGEST_LISTENING: Duration = Duration::from_secs(25);
const LONGEST_ECHO_MS: u64 = 300_000;

/// For a streaming listener, whose pauses and ends have already been sent as sound.
pub(super) fn from_heard(heard: &ListenerEvent, meter: &Meter) -> Vec<Frame> {
    let (kind, data) = match heard {
        ListenerEvent::More { first, sound } => {
            return first.then(|| pcm::start(RATE as u32)).into_iter().chain(pcm::chunks(sound, RATE as u32)).collect();
        }
        ListenerEvent::Wake { score } => ("detection", json!({"score": score, "decibels": meter.wake_decibels()})),
        ListenerEvent::Pause(_) => ("voice-stopped", json!({})),
        ListenerEvent::Lull => ("voice-lull", json!({})),
        ListenerEvent::Resumed => ("voice-started", json!({})),
        ListenerEvent::End(speech) => ("audio-stop", json!({"spoken": speech.is_some()})),
        ListenerEvent::BargeIn => ("hush", json!({})),
    };
    vec![Frame::new(kind, data)]
}

/// Puts a node's utterances together again.
#[derive(Default)]
pub(super) struct UtteranceAssembler {
    speech: Vec<f32>,
    since: Option<Instant>,
}

impl UtteranceAssembler {
    pub(super) fn take(&mut self, frame: &Frame, meter: &Meter) -> io::Result<Option<ListenerEvent>> {
        let number = |name: &str| frame.data[name].as_f64().unwrap_or(0.0) as f32;
        Ok(match frame.kind.as_str() {
            "detection" => {
                *self = Self { speech: Vec::new(), since: Some(Instant::now()) };
                meter.woke_at(number("decibels").clamp(-100.0, 100.0));
                Some(ListenerEvent::Wake { score: number("score").clamp(0.0, 1.0) })
            }
            "audio-start" => {
                self.speech.clear();
                None
            }
            "audio-chunk" => {
                self.add(frame, meter)?;
                None
            }
            "voice-stopped" => Some(ListenerEvent::Pause(self.speech.clone())),
            "voice-lull" => Some(ListenerEvent::Lull),
            "voice-started" => Some(ListenerEvent::Resumed),
            "audio-stop" => {
                Some(ListenerEvent::End(Some(std::mem::take(self).speech).filter(|_| frame.data["spoken"] != false)))
            }
            "hush" => Some(ListenerEvent::BargeIn),
            _ => None,
        })
    }

    pub(super) fn check_time(&self) -> io::Result<()> {
        match self.since.is_some_and(|since| since.elapsed() > LONGEST_LISTENING) {
            true => Err(fault("it began to listen, and never finished")),
            false => Ok(()),
        }
    }

    fn add(&mut self, chunk: &Frame, meter: &Meter) -> io::Result<()> {
        let sound = pcm::read(chunk)?;
        if sound.rate as usize != RATE {
            return Err(fault("its sound is not at 16,000 Hz"));
        }
        if self.speech.len() + sound.samples.len() > MOST_SAMPLES {
            return Err(fault("its sound never ends"));
        }
        self.since.get_or_insert_with(Instant::now);
        meter.note(&sound.samples, 0.0);
        self.speech.extend(sound.samples);
        Ok(())
    }
}

pub(super) fn from_input(input: &Input) -> Option<Frame> {
    let (kind, data) = match input {
        Input::Press => ("press", json!({})),
        Input::Release => ("release", json!({})),
        Input::WaitLonger => ("wait-longer", json!({})),
        Input::Deafen => ("deafen", json!({})),
        Input::Resume(echo, expect) => {
            let lasts = if let Echo::Coming { lasts } = echo { Some(lasts.as_millis() as u64) } else { None };
            (if *expect == Expect::Answer { "transcribe" } else { "detect" }, json!({"echo_ms": lasts}))
        }
        Input::Sound(_) | Input::Gap | Input::Woken | Input::Close => return None,
    };
    Some(Frame::new(kind, data))
}

pub(super) fn to_input(frame: &Frame) -> Option<Input> {
    let coming = |ms: u64| Echo::Coming { lasts: Duration::from_millis(ms.min(LONGEST_ECHO_MS)) };
    let echo = frame.data["echo_ms"].as_u64().map_or(Echo::Fading, coming);
    Some(match frame.kind.as_str() {
        "press" => Input::Press,
        "release" => Input::Release,
        "wait-longer" => Input::WaitLonger,
        "deafen" => Input::Deafen,
        "transcribe" => Input::Resume(echo, Expect::Answer),
        "detect" => Input::Resume(echo, Expect::WakeWord),
        _ => return None,
    })
}
