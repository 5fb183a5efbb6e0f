//! One utterance from a pipeline of Home Assistant's, which the bridge ends itself. It changes nothing in the home,
//! since the words may be for another agent.

use std::{io, time::Duration};

use futures_util::future::{BoxFuture, FutureExt, OptionFuture};

use super::{
    Service,
    link::{Link, fault},
    pcm,
};
use crate::{
    assistant::{self, Speculation},
    listen::{self, ListenerEvent, RATE, Segmenter},
    room::Pace,
    wyoming::protocol::Frame,
};

/// After a pause has begun. Nothing is heard once the words are sent, so this is longer than a room waits to act.
const EARLY_END: Duration = Duration::from_millis(352);
/// Longer than the listener waits for a first word.
const CLOSING_SILENCE: usize = 6 * RATE;
const UNCLEAR: &str = "…";

pub(super) async fn hear(service: &Service, link: &mut Link) -> io::Result<String> {
    let (assistant, context) = (&service.services.assistant, &service.likely_context());
    let transcriber = &service.services.transcriber.clone().in_own_lane();
    assistant.expect_a_sentence();
    let (mut segmenter, mut pace) = (Segmenter::new(service.vad().await?), Pace::<()>::new());
    // All of the current pause only.
    let (mut hearing, mut words) = (None::<BoxFuture<(assistant::Recognition, Speculation)>>, None);
    let (mut quiet_for, mut is_harmless) = (Duration::ZERO, false);
    let utterance = 'listening: loop {
        tokio::select! {
            // The sound first, so that no words are sent that more speech has overtaken.
            biased;
            frame = link.next() => {
                let sound = sound_in(&frame?)?;
                quiet_for += listen::duration(sound.len());
                for heard in segmenter.push(&sound) {
                    match heard {
                        ListenerEvent::Pause(speech) if pace.pause(listen::duration(speech.len())) => {
                            quiet_for = Duration::ZERO;
                            hearing = Some(async move {
                                let words = assistant.recognise(transcriber, speech, context).await;
                                let speculation = assistant.speculate(&words, context).await;
                                (words, speculation)
                            }.boxed());
                        }
                        ListenerEvent::Resumed => (hearing, words, is_harmless) = (None, None, false),
                        ListenerEvent::End(utterance) => break 'listening utterance,
                        _ => {}
                    }
                }
            }
            Some((heard, speculation)) = OptionFuture::from(hearing.as_mut()) => {
                if speculation.unfinished {
                    segmenter.wait_longer();
                }
                (hearing, words, is_harmless) = (None, Some(heard), speculation.harmless.is_some());
            }
        }
        if is_harmless && service.settings.early_end && quiet_for >= EARLY_END {
            break None;
        }
    };
    let has_speech = utterance.is_some();
    let heard = match (words, hearing, utterance) {
        (Some(words), ..) => words,
        (None, Some(hearing), _) => hearing.await.0,
        (None, None, Some(utterance)) => assistant.recognise(transcriber, utterance, context).await,
        (None, None, None) => assistant::Recognition::nothing(),
    };
    let text = match heard.words.clone().map_err(io::Error::other)? {
        Some(text) => text,
        // Home Assistant ends a pipeline that has no text, and the question would not be asked again.
        None if has_speech && assistant.awaits_yes(&heard, context) => UNCLEAR.into(),
        None => return Ok(String::new()),
    };
    service.transcripts.keep(&text, heard);
    Ok(text)
}

fn sound_in(frame: &Frame) -> io::Result<Vec<f32>> {
    match frame.kind.as_str() {
        "audio-chunk" => Some(pcm::read(frame)?)
            .filter(|sound| sound.rate as usize == RATE)
            .map(|sound| sound.samples)
            .ok_or_else(|| fault("its sound is not at 16,000 Hz")),
        "audio-stop" => Ok(vec![0.0; CLOSING_SILENCE]),
        _ => Ok(Vec::new()),
    }
}
