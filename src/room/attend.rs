//! Follows one utterance: transcribes at its pauses, acts early where that is harmless, and takes its turn.
//! It must keep up with the listener whatever Whisper and the home are doing, and never break off a turn.

use futures_util::future::{BoxFuture, FutureExt, OptionFuture};
use tokio::{task::JoinHandle, time::timeout};

use super::{Input, LISTENER_WAIT, Room, pace::Pace};
use crate::{
    assistant::{self, Acted, Foresight},
    listen::{self, Heard},
    turn::{Record, RoomState},
};

/// The work begun on an utterance before its end.
struct Ahead {
    pace: Pace<Foresight>,
    /// These two are of the current pause only.
    hearing: Option<BoxFuture<'static, (assistant::Heard, Foresight)>>,
    words: Option<assistant::Heard>,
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
            return acted.map(|acted| acted.record);
        };
        let words = match (ahead.words, ahead.hearing) {
            (Some(words), _) => words,
            (None, Some(hearing)) => hearing.await.0,
            (None, None) => self.assistant.recognise(&self.transcriber, utterance, &self.context).await,
        };
        Some(match acted {
            Some(acted) => self.assistant.go_on(acted, words, &self.context).await,
            None => self.assistant.answer(words, &self.context).await,
        })
    }

    async fn follow(&mut self, ahead: &mut Ahead) -> Option<Vec<f32>> {
        loop {
            tokio::select! {
                // The listener first, so that nothing is done on words that more speech has overtaken.
                biased;
                heard = timeout(LISTENER_WAIT, self.ear.heard.recv()) => match heard {
                    Ok(Some(Heard::End(utterance))) => return utterance,
                    Ok(Some(heard)) => self.note(heard, ahead).await,
                    Ok(None) | Err(_) => {
                        self.rest().await;
                        return None;
                    }
                },
                Some((words, foresight)) = OptionFuture::from(ahead.hearing.as_mut()) => {
                    if foresight.unfinished {
                        self.tell(Input::WaitLonger).await;
                    }
                    (ahead.hearing, ahead.words) = (None, Some(words));
                    ahead.pace.guessed(foresight);
                }
            }
            if self.ear.heard.is_empty() {
                self.get_ahead(ahead);
            }
        }
    }

    async fn note(&self, heard: Heard, ahead: &mut Ahead) {
        match heard {
            Heard::Wake { score } => {
                self.wake(score);
                // What has been done stands, and its turn must hand back the conversation before the next begins.
                std::mem::replace(ahead, Ahead::new()).acted().await;
            }
            Heard::Pause(speech) if ahead.pace.pause(listen::duration(speech.len())) => {
                ahead.hearing = Some(self.guess(speech));
            }
            Heard::Lull => ahead.pace.lull(),
            Heard::Resumed => {
                (ahead.hearing, ahead.words) = (None, None);
                ahead.pace.resumed();
            }
            Heard::Pause(_) | Heard::End(_) | Heard::Hush => {}
        }
    }

    fn guess(&self, speech: Vec<f32>) -> BoxFuture<'static, (assistant::Heard, Foresight)> {
        let (assistant, transcriber, context) =
            (self.assistant.clone(), self.transcriber.clone(), self.context.clone());
        let guess = async move {
            let words = assistant.recognise(&transcriber, speech, &context).await;
            let foresight = assistant.foresee(&words, &context).await;
            (words, foresight)
        };
        guess.boxed()
    }

    fn get_ahead(&self, ahead: &mut Ahead) {
        let Some(Foresight { likely_reply, harmless, .. }) = ahead.pace.due() else { return };
        if let Some(command) = harmless.filter(|_| self.early_action) {
            let (assistant, context, voice) = (self.assistant.clone(), self.context.clone(), self.mouth.voice.clone());
            ahead.pace.act();
            ahead.acting = Some(tokio::spawn(async move {
                let acted = assistant.act_early(command, &context).await;
                voice.prepare(&acted.record.reply);
                acted
            }));
        }
        likely_reply.iter().for_each(|reply| self.mouth.voice.prepare(reply));
    }
}
