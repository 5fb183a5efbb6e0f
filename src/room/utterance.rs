//! Carries out the steps of the core's [`Utterance`] in a room, and takes the turn at its end.
//! It must keep up with the listener whatever Whisper and the home are doing, and never break off a turn.

use std::{ops::ControlFlow, time::Duration};

use futures_util::future::{BoxFuture, FutureExt, OptionFuture};
use tokio::{
    task::JoinHandle,
    time::{Instant, sleep, timeout},
};

use super::{Agent, AgentGuess, Input, LISTENER_WAIT, Player, Room, Words, recognise_with_fingerprint};
use crate::{
    listen::ListenerEvent,
    turn::{Record, RoomState},
    utterance::{Early, Remainder, Step, Utterance},
};

/// Lets the room that heard best reach Whisper first.
const GIVE_WAY: Duration = Duration::from_millis(200);

/// The work that has been started on an utterance before its end.
struct Work<A: Agent> {
    guess: Option<BoxFuture<'static, (AgentGuess<A>, Words)>>,
    action: Option<JoinHandle<A::Acted>>,
}

impl<A: Agent> Work<A> {
    async fn acted(&mut self) -> Option<A::Acted> {
        self.action.take()?.await.ok()
    }
}

impl<A: Agent, P: Player> Room<A, P> {
    /// The turn to answer, if anything was said.
    pub(super) async fn hear_utterance(&mut self) -> Option<Record> {
        let mut work = Work { guess: None, action: None };
        let remainder = self.listen_to_end(&mut work).await;
        self.enter(RoomState::Thinking);
        let acted = work.acted().await;
        let heard = match remainder {
            Remainder::Nothing => {
                self.bid = Default::default();
                return acted.map(|acted| A::record(&acted).clone());
            }
            Remainder::Words(heard) => heard,
            Remainder::AwaitGuess => {
                let (guess, words) = work.guess?.await;
                self.bid.heard(words);
                guess.words
            }
            Remainder::Transcribe(speech) => self.transcribe(speech).await,
        };
        self.take_turn(heard, acted).await
    }

    /// The other rooms get to know the words.
    pub(super) async fn transcribe(&self, speech: Vec<f32>) -> A::Recognition {
        let (heard, fingerprint) = recognise_with_fingerprint(&self.agent, speech).await;
        self.bid.heard(self.agent.words(&heard).with_sound(fingerprint));
        heard
    }

    /// `None` if another room has the turn for these words.
    pub(super) async fn take_turn(&mut self, heard: A::Recognition, acted: Option<A::Acted>) -> Option<Record> {
        if !std::mem::take(&mut self.bid).take().await {
            tracing::info!("{} stays quiet, as another room has the turn", self.name);
            self.listen_for_wake_word().await;
            return None;
        }
        Some(self.agent.answer(heard, acted).await)
    }

    async fn listen_to_end(&mut self, work: &mut Work<A>) -> Remainder<A::Recognition> {
        let early = if self.settings.early_action { Early::Act } else { Early::Wait };
        let (mut utterance, began) = (Utterance::new(early), Instant::now());
        loop {
            let mut next = tokio::select! {
                // The listener first, so that nothing is done on words that more speech has overtaken.
                biased;
                () = self.until_switched(false) => return Remainder::Nothing,
                event = timeout(LISTENER_WAIT, self.listener.events.recv()) => match event {
                    Ok(Some(ListenerEvent::Wake { score })) => {
                        self.wake(score);
                        (utterance, work.guess) = (Utterance::new(early), None);
                        // What has been done stands, and its turn must hand back the conversation before the next.
                        work.acted().await;
                        continue;
                    }
                    Ok(Some(event)) => utterance.hear(event, began.elapsed()),
                    Ok(None) | Err(_) => {
                        self.listen_for_wake_word().await;
                        return Remainder::Nothing;
                    }
                },
                Some((guess, words)) = OptionFuture::from(work.guess.as_mut()) => {
                    work.guess = None;
                    self.bid.heard(words);
                    utterance.guessed(guess)
                }
            };
            while let Some(step) = next.take().or_else(|| self.due(&mut utterance, began.elapsed())) {
                if let ControlFlow::Break(remainder) = self.carry_out(step, work).await {
                    return remainder;
                }
            }
        }
    }

    fn due<W, C>(&self, utterance: &mut Utterance<W, C>, now: Duration) -> Option<Step<W, C>> {
        let may_go_ahead = self.listener.events.is_empty() && self.bid.is_clear();
        may_go_ahead.then(|| utterance.poll(now, || self.bid.take_now()))?
    }

    async fn carry_out(
        &self,
        step: Step<A::Recognition, A::Command>,
        work: &mut Work<A>,
    ) -> ControlFlow<Remainder<A::Recognition>> {
        match step {
            Step::StartGuess(speech) => work.guess = Some(self.guess(speech)),
            Step::DropGuess => {
                work.guess = None;
                self.bid.resumed();
            }
            Step::WaitLonger => self.tell(Input::WaitLonger).await,
            Step::Act(command) => {
                let (agent, player) = (self.agent.clone(), self.player.clone());
                work.action = Some(tokio::spawn(async move {
                    let acted = agent.act_early(command).await;
                    player.prepare(&A::record(&acted).reply);
                    acted
                }));
            }
            Step::PrepareReply(reply) => self.player.prepare(&reply),
            Step::End(remainder) => return ControlFlow::Break(remainder),
        }
        ControlFlow::Continue(())
    }

    fn guess(&self, speech: Vec<f32>) -> BoxFuture<'static, (AgentGuess<A>, Words)> {
        let (agent, is_outdone) = (self.agent.clone(), self.bid.is_outdone());
        let guess = async move {
            if is_outdone {
                sleep(GIVE_WAY).await;
            }
            let (heard, fingerprint) = recognise_with_fingerprint(&agent, speech).await;
            let words = agent.words(&heard).with_sound(fingerprint);
            (agent.speculate(heard).await, words)
        };
        guess.boxed()
    }
}
