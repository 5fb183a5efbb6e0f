//! Turns what a node's listener and its room on the bridge tell each other into Wyoming events, and back.
//! A node's utterance is bounded here, whatever the node sends.

use std::{io, time::Duration};

use tokio::time::Instant;

use crate::{
    listen::{Candidate, Echo, Expect, ListenerEvent, Overheard, RATE, SILENCES, are_usable_spellings},
    room::{Input, Meter, Overlap},
    wyoming::{
        link::fault,
        pcm,
        protocol::{AudioFormat, Event},
    },
};

/// A listener ends an utterance after 15 seconds.
const MOST_SAMPLES: usize = 17 * RATE;
const LONGEST_LISTENING: Duration = Duration::from_secs(25);
const MOST_CANDIDATE_SAMPLES: usize = 3 * RATE;
const MOST_OVERHEARD_SAMPLES: usize = 4 * RATE;
const LONGEST_ECHO_MS: u64 = 300_000;

/// For a streaming listener, whose pauses and ends have already been sent as sound.
pub(super) fn from_heard(heard: &ListenerEvent, meter: &Meter) -> Vec<Event> {
    let event = match heard {
        ListenerEvent::More { first, sound } => {
            return first.then(|| pcm::start(RATE as u32)).into_iter().chain(pcm::chunks(sound, RATE as u32)).collect();
        }
        ListenerEvent::Wake { score } => {
            Event::Detection { name: None, score: Some(*score), decibels: Some(meter.wake_decibels()) }
        }
        ListenerEvent::Pause(_) => Event::VoiceStopped,
        ListenerEvent::Lull(silence) => Event::VoiceLull { ms: Some(silence.as_millis() as u64) },
        ListenerEvent::Resumed => Event::VoiceStarted,
        ListenerEvent::End(speech) => Event::AudioStop { spoken: Some(speech.is_some()) },
        ListenerEvent::BargeIn => Event::BargeIn,
        ListenerEvent::WokeOverReply => Event::WokeOverReply,
        ListenerEvent::Overheard(Overheard { sound, began, is_clear }) => {
            Event::Overheard { began_ms: began.as_millis() as u64, clear: *is_clear, pcm: pcm::write(sound) }
        }
    };
    vec![event]
}

pub(super) fn from_candidate(Candidate { number, sound, spellings, floor }: Candidate) -> Event {
    Event::WakeCandidate { number, spellings, floor, pcm: pcm::write(&sound) }
}

pub(super) fn to_candidate(event: &Event) -> io::Result<Option<Candidate>> {
    let Event::WakeCandidate { number, spellings, floor, pcm } = event else { return Ok(None) };
    let sound = pcm::read_speech(AudioFormat::mono(RATE as u32), pcm)?;
    if sound.len() > MOST_CANDIDATE_SAMPLES || !are_usable_spellings(spellings) {
        return Err(fault("its wake word is too long, or has unusable spellings"));
    }
    Ok(Some(Candidate { number: *number, sound, spellings: spellings.clone(), floor: *floor }))
}

/// Puts a node's utterances together again.
#[derive(Default)]
pub(super) struct UtteranceAssembler {
    speech: Vec<f32>,
    since: Option<Instant>,
}

impl UtteranceAssembler {
    pub(super) fn take(&mut self, event: &Event, meter: &Meter) -> io::Result<Option<ListenerEvent>> {
        Ok(match event {
            Event::Detection { score, decibels, .. } => {
                *self = Self { speech: Vec::new(), since: Some(Instant::now()) };
                meter.woke_at(decibels.unwrap_or(0.0).clamp(-100.0, 100.0));
                Some(ListenerEvent::Wake { score: score.unwrap_or(0.0).clamp(0.0, 1.0) })
            }
            Event::AudioStart(_) => {
                self.speech.clear();
                None
            }
            Event::AudioChunk { format, pcm } => {
                self.add(*format, pcm)?;
                None
            }
            Event::VoiceStopped => Some(ListenerEvent::Pause(self.speech.clone())),
            Event::VoiceLull { ms } => Some(ListenerEvent::Lull(ms.map_or(SILENCES[0], Duration::from_millis))),
            Event::VoiceStarted => Some(ListenerEvent::Resumed),
            Event::AudioStop { spoken } => {
                Some(ListenerEvent::End(Some(std::mem::take(self).speech).filter(|_| *spoken != Some(false))))
            }
            Event::Levels { level, wake_score } => {
                meter.set_levels(*level, *wake_score);
                None
            }
            Event::BargeIn => Some(ListenerEvent::BargeIn),
            Event::WokeOverReply => Some(ListenerEvent::WokeOverReply),
            Event::Overheard { began_ms, clear, pcm } => {
                let sound = pcm::read_speech(AudioFormat::mono(RATE as u32), pcm)?;
                if sound.len() > MOST_OVERHEARD_SAMPLES {
                    return Err(fault("what it overheard is too long"));
                }
                Some(ListenerEvent::Overheard(Overheard { sound, began: within_reply(*began_ms), is_clear: *clear }))
            }
            _ => None,
        })
    }

    pub(super) fn check_time(&self) -> io::Result<()> {
        match self.since.is_some_and(|since| since.elapsed() > LONGEST_LISTENING) {
            true => Err(fault("it began to listen, and never finished")),
            false => Ok(()),
        }
    }

    fn add(&mut self, format: AudioFormat, pcm: &[u8]) -> io::Result<()> {
        let samples = pcm::read_speech(format, pcm)?;
        if self.speech.len() + samples.len() > MOST_SAMPLES {
            return Err(fault("its sound never ends"));
        }
        self.since.get_or_insert_with(Instant::now);
        self.speech.extend(samples);
        Ok(())
    }
}

pub(super) fn from_input(input: &Input) -> Option<Event> {
    Some(match input {
        Input::Press => Event::Press,
        Input::Release => Event::Release,
        Input::WaitLonger => Event::WaitLonger,
        Input::StopListening => Event::StopListening,
        Input::Deafen => Event::Deafen,
        &Input::Checked { number, log_p } => Event::WakeChecked { number, log_p },
        Input::Overhear(overlap) => Event::Overhear { last_words: *overlap == Overlap::LastWords },
        Input::AnswerBegan(began) => Event::AnswerBegan { began_ms: began.as_millis() as u64 },
        Input::Resume(echo, expect) => {
            let echo_ms = if let Echo::Coming { lasts } = echo { Some(lasts.as_millis() as u64) } else { None };
            match expect {
                Expect::Answer => Event::Transcribe { language: None, echo_ms },
                Expect::WakeWord => Event::Detect { echo_ms },
            }
        }
        Input::Sound(_) | Input::Gap | Input::Playback(_) | Input::WakeWords(_) | Input::Woken | Input::Close => {
            return None;
        }
    })
}

pub(super) fn to_input(event: &Event) -> Option<Input> {
    let coming = |ms: u64| Echo::Coming { lasts: within_reply(ms) };
    Some(match event {
        Event::Press => Input::Press,
        Event::Release => Input::Release,
        Event::WaitLonger => Input::WaitLonger,
        Event::StopListening => Input::StopListening,
        Event::Deafen => Input::Deafen,
        &Event::WakeChecked { number, log_p } => Input::Checked { number, log_p },
        Event::Overhear { last_words } => Input::Overhear(if *last_words { Overlap::LastWords } else { Overlap::Any }),
        Event::AnswerBegan { began_ms } => Input::AnswerBegan(within_reply(*began_ms)),
        Event::Transcribe { echo_ms, .. } => Input::Resume(echo_ms.map_or(Echo::Fading, coming), Expect::Answer),
        Event::Detect { echo_ms } => Input::Resume(echo_ms.map_or(Echo::Fading, coming), Expect::WakeWord),
        _ => return None,
    })
}

fn within_reply(milliseconds: u64) -> Duration {
    Duration::from_millis(milliseconds.min(LONGEST_ECHO_MS))
}
