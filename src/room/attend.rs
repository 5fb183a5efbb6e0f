//! Follows one utterance: transcribes at its pauses, acts early where that is harmless, and takes its turn.
//! It must keep up with the listener whatever Whisper and the home are doing, and never break off a turn.

use std::time::Duration;

use futures_util::future::{BoxFuture, FutureExt, OptionFuture};
use tokio::{task::JoinHandle, time::timeout};

use super::{Input, LISTENER_WAIT, Room, Words, pace::Pace};
use crate::{
    assistant::{self, Acted, Speculation},
    listen::{self, ListenerEvent},
    turn::{Record, RoomState},
};

/// Lets the room that heard best reach Whisper first.
const GIVE_WAY: Duration = Duration::from_millis(200);

/// The work begun on an utterance before its end.
struct Ahead {
    pace: Pace<Speculation>,
    /// These two are of the current pause only.
    hearing: Option<BoxFuture<'static, (assistant::Recognition, Speculation)>>,
    words: Option<assistant::Recognition>,
    acting: Option<JoinHandle<Acted>>,
}

impl Ahead {
    fn new() -> Self {
        Self { pace: Pace::new(), hearing: None, words: None, acting: None }
    }

    async fn acted(&mut self) -> Option<Acted> {
        self.acting.take()?.await.ok()
    }
}

impl Room {
    /// The turn to answer, if anything was said.
    pub(super) async fn attend(&mut self) -> Option<Record> {
        let mut ahead = Ahead::new();
        let utterance = self.follow(&mut ahead).await;
        self.enter(RoomState::Thinking);
        let acted = ahead.acted().await;
        let Some(utterance) = utterance.filter(|_| acted.is_none() || ahead.pace.went_on()) else {
            self.bid = Default::default();
            return acted.map(|acted| acted.record);
        };
        let words = match (ahead.words, ahead.hearing) {
            (Some(words), _) => words,
            (None, Some(hearing)) => hearing.await.0,
            (None, None) => self.assistant.recognise(&self.transcriber, utterance, &self.context).await,
        };
        self.take_turn(words, acted).await
    }

    /// `None` if another room has the turn for these words.
    pub(super) async fn take_turn(&mut self, words: assistant::Recognition, acted: Option<Acted>) -> Option<Record> {
        self.bid.heard(self.comparable(&words));
        if !std::mem::take(&mut self.bid).take().await {
            tracing::info!("{} stays quiet, as another room has the turn", self.name);
            self.rest().await;
            return None;
        }
        Some(match acted {
            Some(acted) => self.assistant.go_on(acted, words, &self.context).await,
            None => self.assistant.answer(words, &self.context).await,
        })
    }

    fn comparable(&self, heard: &assistant::Recognition) -> Words {
        match &heard.words {
            Ok(Some(text)) => Words::new(text, self.assistant.makes_sense(text, &self.context)),
            _ => Words::default(),
        }
    }

    async fn follow(&mut self, ahead: &mut Ahead) -> Option<Vec<f32>> {
        loop {
            tokio::select! {
                // The listener first, so that nothing is done on words that more speech has overtaken.
                biased;
                () = self.until_switched(false) => return None,
                heard = timeout(LISTENER_WAIT, self.listener.events.recv()) => match heard {
                    Ok(Some(ListenerEvent::End(utterance))) => return utterance,
                    Ok(Some(heard)) => self.note(heard, ahead).await,
                    Ok(None) | Err(_) => {
                        self.rest().await;
                        return None;
                    }
                },
                Some((words, speculation)) = OptionFuture::from(ahead.hearing.as_mut()) => {
                    if speculation.unfinished {
                        self.tell(Input::WaitLonger).await;
                    }
                    self.bid.heard(self.comparable(&words));
                    (ahead.hearing, ahead.words) = (None, Some(words));
                    ahead.pace.guessed(speculation);
                }
            }
            if self.listener.events.is_empty() {
                self.get_ahead(ahead);
            }
        }
    }

    async fn note(&mut self, heard: ListenerEvent, ahead: &mut Ahead) {
        match heard {
            ListenerEvent::Wake { score } => {
                self.wake(score);
                // What has been done stands, and its turn must hand back the conversation before the next begins.
                std::mem::replace(ahead, Ahead::new()).acted().await;
            }
            ListenerEvent::Pause(speech) if ahead.pace.pause(listen::duration(speech.len())) => {
                ahead.hearing = Some(self.guess(speech));
            }
            ListenerEvent::Lull => ahead.pace.lull(),
            ListenerEvent::Resumed => {
                (ahead.hearing, ahead.words) = (None, None);
                ahead.pace.resumed();
                self.bid.resumed();
            }
            ListenerEvent::Pause(_) | ListenerEvent::End(_) | ListenerEvent::BargeIn | ListenerEvent::More { .. } => {}
        }
    }

    fn guess(&self, speech: Vec<f32>) -> BoxFuture<'static, (assistant::Recognition, Speculation)> {
        let (assistant, transcriber, context) =
            (self.assistant.clone(), self.transcriber.clone(), self.context.clone());
        let outdone = self.bid.is_outdone();
        let guess = async move {
            if outdone {
                tokio::time::sleep(GIVE_WAY).await;
            }
            let words = assistant.recognise(&transcriber, speech, &context).await;
            let speculation = assistant.speculate(&words, &context).await;
            (words, speculation)
        };
        guess.boxed()
    }

    fn get_ahead(&self, ahead: &mut Ahead) {
        let Some(Speculation { likely_reply, harmless, .. }) = ahead.pace.due().filter(|_| self.bid.is_clear()) else {
            return;
        };
        if let Some(command) = harmless.filter(|_| self.settings.early_action && self.bid.take_now()) {
            let (assistant, context, voice) = (self.assistant.clone(), self.context.clone(), self.player.voice.clone());
            ahead.pace.act();
            ahead.acting = Some(tokio::spawn(async move {
                let acted = assistant.act_early(command, &context).await;
                voice.prepare(&acted.record.reply);
                acted
            }));
        }
        likely_reply.iter().for_each(|reply| self.player.voice.prepare(reply));
    }
}
