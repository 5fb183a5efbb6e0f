//! Carries out the steps of the core's [`Utterance`] for an Assist pipeline, whose utterance the bridge ends itself.
//! It changes nothing in the home, since the words may be for another agent.

use std::io;

use futures_util::future::{BoxFuture, FutureExt, OptionFuture};
use tokio::time::Instant;

use super::Service;
use crate::{
    assistant::Recognition,
    listen::{Fingerprint, ListenerEvent, RATE, Segmenter},
    room::{Agent, AgentGuess, AssistantAgent, OutsideSpeech, recognise_with_fingerprint},
    utterance::{Remainder, Step, Utterance},
    wyoming::{link::Link, pcm, protocol::Event},
};

/// Longer than the listener waits for a first word.
const CLOSING_SILENCE: usize = 6 * RATE;
const UNCLEAR: &str = "…";

pub(super) async fn transcribe(service: &Service, link: &mut Link) -> io::Result<String> {
    let (agent, began) = (service.services.agent(service.likely_context()), Instant::now());
    agent.expect_a_sentence();
    let _listening = service.services.rooms.listen_elsewhere();
    let Some((heard, fingerprint)) = listen_to_end(service, link, &agent).await? else { return Ok(String::new()) };
    let text = match heard.words.clone().map_err(io::Error::other)? {
        Some(text) => text,
        // Home Assistant ends a pipeline that has no text, so no question could be asked, or asked again.
        None if heard.guess.is_some() || agent.assistant.awaits_yes(&heard, &agent.context) => UNCLEAR.into(),
        None => return Ok(String::new()),
    };
    service.transcripts.keep(&text, heard, OutsideSpeech { sound: fingerprint, began: Some(began) });
    Ok(text)
}

/// `None` if nobody spoke.
async fn listen_to_end(
    service: &Service,
    link: &mut Link,
    agent: &AssistantAgent,
) -> io::Result<Option<(Recognition, Fingerprint)>> {
    let (mut segmenter, mut utterance) =
        (Segmenter::new(service.vad().await?), Utterance::new(service.settings.early()));
    let mut guessing = None::<BoxFuture<(AgentGuess<AssistantAgent>, Fingerprint)>>;
    let mut fingerprint = Fingerprint::default();
    let remainder = 'listening: loop {
        let mut steps = tokio::select! {
            // The sound first, so that no words are sent that more speech has overtaken.
            biased;
            event = link.next() => {
                let heard = segmenter.push(&sound_in(event?)?);
                heard.into_iter().filter_map(|heard| utterance.hear(heard)).collect()
            }
            Some((guess, of_guess)) = OptionFuture::from(guessing.as_mut()) => {
                (guessing, fingerprint) = (None, of_guess);
                utterance.guessed(guess);
                Vec::new()
            }
        };
        while let Some(step) = utterance.poll(&()) {
            // No listener has to be told, so the end need not wait for more sound.
            steps.extend(match step {
                Step::StopListening => utterance.hear(ListenerEvent::End(Some(Vec::new()))),
                step => Some(step),
            });
        }
        for step in steps {
            match step {
                Step::StartGuess(speech) => guessing = Some(guess(agent, speech).boxed()),
                Step::DropGuess => guessing = None,
                Step::WaitLonger => segmenter.wait_longer(),
                // The pipeline's agent acts, and its own engine speaks.
                Step::PrepareReply(_) | Step::Act(_) | Step::Reply | Step::StopListening => {}
                Step::End(remainder) => break 'listening remainder,
            }
        }
    };
    Ok(match remainder {
        Remainder::Nothing => None,
        Remainder::Words(heard) => Some((heard, fingerprint)),
        Remainder::AwaitGuess => OptionFuture::from(guessing).await.map(|(guess, sound)| (guess.words, sound)),
        Remainder::Transcribe(speech) => Some(recognise_with_fingerprint(agent, speech).await),
    })
}

async fn guess(agent: &AssistantAgent, speech: Vec<f32>) -> (AgentGuess<AssistantAgent>, Fingerprint) {
    let (heard, fingerprint) = recognise_with_fingerprint(agent, speech).await;
    (agent.speculate(heard).await, fingerprint)
}

fn sound_in(event: Event) -> io::Result<Vec<f32>> {
    match event {
        Event::AudioChunk { format, pcm } => pcm::read_speech(format, &pcm),
        Event::AudioStop { .. } => Ok(vec![0.0; CLOSING_SILENCE]),
        _ => Ok(Vec::new()),
    }
}
