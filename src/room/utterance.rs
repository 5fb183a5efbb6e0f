//! Carries out the steps of the core's [`Utterance`] in a room, and takes the turn at its end.
//! It must keep up with the listener whatever Whisper and the home are doing, and never break off a turn.

use std::{ops::ControlFlow, time::Duration};

use futures_util::future::{BoxFuture, FutureExt, OptionFuture};
use tokio::{
    task::JoinHandle,
    time::{sleep, timeout},
};

use super::{
    Agent, AgentGuess, Input, LISTENER_WAIT, Player, Room, Words, recognise_with_fingerprint, speaking::Meanwhile,
};
use crate::{
    assistant::{Interjection, Sequel},
    listen::{self, ListenerEvent, mentions_a_wake_word},
    turn::{Record, RoomState},
    utterance::{Early, Hearing, Remainder, Step, Utterance},
};

/// Lets the room that heard best reach Whisper first.
const GIVE_WAY: Duration = Duration::from_millis(200);
/// With its margins, no way to say "stop" takes longer.
const LONGEST_STOP: Duration = Duration::from_secs(2);

/// An utterance, and the work that has been started on it before its end.
struct Work<A: Agent> {
    utterance: Utterance<A::Recognition>,
    /// Up to the last pause.
    speech: Vec<f32>,
    guess: Option<BoxFuture<'static, (AgentGuess<A>, Words)>>,
    action: Option<JoinHandle<A::Acted>>,
    acted: Option<A::Acted>,
    /// How much of the speech the action was for.
    acted_on: usize,
    told: Told,
}

/// How much of the early action's reply has been said.
#[derive(Clone, Copy, PartialEq)]
enum Told {
    Nothing,
    Some,
    All,
}

impl<A: Agent> Work<A> {
    fn new(early: Early) -> Self {
        let (utterance, speech) = (Utterance::new(early), Vec::new());
        Self { utterance, speech, guess: None, action: None, acted: None, acted_on: 0, told: Told::Nothing }
    }

    async fn acted(&mut self) -> Option<A::Acted> {
        match self.action.take() {
            Some(action) => action.await.ok(),
            None => self.acted.take(),
        }
    }
}

impl<A: Agent, P: Player> Room<A, P> {
    /// The turn to answer, if anything is left to say.
    pub(super) async fn hear_utterance(&mut self) -> Option<Record> {
        let mut work = self.new_work();
        let remainder = self.listen_to_end(&mut work).await;
        if !(matches!(remainder, Remainder::Nothing) && work.told == Told::All) {
            self.enter(RoomState::Thinking);
        }
        let acted = work.acted().await;
        let heard = match remainder {
            Remainder::Nothing => {
                self.bid = Default::default();
                return self.unless_told(acted.map(|acted| A::record(&acted).clone()), work.told).await;
            }
            _ if work.told == Told::Some
                && self.is_stop(work.speech.get(work.acted_on..).unwrap_or_default()).await =>
            {
                self.listen_for_wake_word().await;
                return None;
            }
            Remainder::Words(heard) => heard,
            Remainder::AwaitGuess => {
                let (guess, words) = work.guess.take()?.await;
                self.bid.heard(words);
                guess.words
            }
            Remainder::Transcribe(speech) => self.transcribe(speech).await,
        };
        let Some(acted) = acted else { return self.take_turn(heard).await };
        self.bid = Default::default();
        let early = A::record(&acted).clone();
        let (was_spoken_over, was_answered) = (work.told != Told::Nothing, work.told == Told::All);
        let sequel = Sequel { is_late: work.utterance.went_on_late(), was_spoken_over, was_answered };
        match self.agent.go_on(acted, heard, sequel).await {
            None => self.unless_told(Some(early), work.told).await,
            corrected => corrected,
        }
    }

    /// A reply that was broken off for nothing is said again, so that it is known what was done.
    async fn unless_told(&self, early: Option<Record>, told: Told) -> Option<Record> {
        if told == Told::All {
            self.listen_for_wake_word().await;
        }
        early.filter(|_| told != Told::All)
    }

    /// Over a reply, "stop" is about the reply.
    async fn is_stop(&self, rest: &[f32]) -> bool {
        listen::duration(rest.len()) <= LONGEST_STOP
            && self.agent.overhear(rest.into()).await == Some(Interjection::Stop)
    }

    /// The other rooms get to know the words.
    pub(super) async fn transcribe(&self, speech: Vec<f32>) -> A::Recognition {
        let (heard, fingerprint) = recognise_with_fingerprint(&self.agent, speech).await;
        self.bid.heard(self.agent.words(&heard).with_sound(fingerprint));
        heard
    }

    /// `None` if another room has the turn for these words.
    pub(super) async fn take_turn(&mut self, heard: A::Recognition) -> Option<Record> {
        if !std::mem::take(&mut self.bid).take().await {
            tracing::info!("{} stays quiet, as another room has the turn", self.name);
            self.listen_for_wake_word().await;
            return None;
        }
        Some(self.agent.answer(heard).await)
    }

    fn new_work(&self) -> Work<A> {
        Work::new(if self.settings.early_action { Early::Act } else { Early::Wait })
    }

    async fn listen_to_end(&mut self, work: &mut Work<A>) -> Remainder<A::Recognition> {
        loop {
            let mut next = tokio::select! {
                // The listener first, so that nothing is done on words that more speech has overtaken.
                biased;
                () = self.until_switched(false) => return Remainder::Nothing,
                event = timeout(LISTENER_WAIT, self.listener.events.recv()) => match event {
                    Ok(Some(event)) => self.hear(event, work).await,
                    Ok(None) | Err(_) => {
                        self.listen_for_wake_word().await;
                        return Remainder::Nothing;
                    }
                },
                Some((guess, words)) = OptionFuture::from(work.guess.as_mut()) => {
                    work.guess = None;
                    self.bid.heard(words);
                    work.utterance.guessed(guess);
                    None
                }
                Some(acted) = OptionFuture::from(work.action.as_mut()) => {
                    (work.action, work.acted) = (None, acted.ok());
                    let record = work.acted.as_ref().map(A::record);
                    work.utterance.acted(record.map_or(Hearing::Deaf, |record| self.hearing_over(record)));
                    None
                }
            };
            while let Some(step) = next.take().or_else(|| self.due(work)) {
                match self.carry_out(step, work).await {
                    ControlFlow::Break(remainder) => return remainder,
                    ControlFlow::Continue(Some(event)) => next = self.hear(event, work).await,
                    ControlFlow::Continue(None) => {}
                }
            }
        }
    }

    async fn hear(&mut self, event: ListenerEvent, work: &mut Work<A>) -> Option<Step<A::Recognition>> {
        let ListenerEvent::Wake { score } = event else { return work.utterance.hear(event) };
        self.wake(score);
        // What has been done stands, and its turn must hand back the conversation before the next.
        std::mem::replace(work, self.new_work()).acted().await;
        None
    }

    fn due(&self, work: &mut Work<A>) -> Option<Step<A::Recognition>> {
        self.listener.events.is_empty().then(|| work.utterance.poll(&self.bid))?
    }

    fn hearing_over(&self, record: &Record) -> Hearing {
        let is_cancelled = self.listener.cancels_echo && self.player.speaks_in_the_room();
        if !is_cancelled || record.outcome.awaits_answer() || mentions_a_wake_word(record.spoken()) {
            Hearing::Deaf
        } else if self.knows_its_echo || self.player.only_chimes(record) {
            Hearing::Good
        } else {
            Hearing::Poor
        }
    }

    /// It may come to an event of the listener's, which is then the next to be heard.
    async fn carry_out(
        &mut self,
        step: Step<A::Recognition>,
        work: &mut Work<A>,
    ) -> ControlFlow<Remainder<A::Recognition>, Option<ListenerEvent>> {
        match step {
            Step::StartGuess(speech) => {
                work.speech.clone_from(&speech);
                work.guess = Some(self.guess(speech));
            }
            Step::DropGuess => {
                work.guess = None;
                self.bid.resumed();
                self.enter(RoomState::Listening);
            }
            Step::WaitLonger => self.tell(Input::WaitLonger).await,
            Step::StopListening => self.tell(Input::StopListening).await,
            Step::PrepareReply(reply) => self.player.prepare(&reply),
            Step::Act(heard) => {
                let (agent, player) = (self.agent.clone(), self.player.clone());
                work.acted_on = work.speech.len();
                work.action = Some(tokio::spawn(async move {
                    let acted = agent.act_early(heard).await;
                    player.prepare(A::record(&acted).spoken());
                    acted
                }));
            }
            Step::Reply => return ControlFlow::Continue(self.reply_early(work).await),
            Step::End(remainder) => return ControlFlow::Break(remainder),
        }
        ControlFlow::Continue(None)
    }

    async fn reply_early(&mut self, work: &mut Work<A>) -> Option<ListenerEvent> {
        let record = A::record(work.acted.as_ref()?).clone();
        self.enter(RoomState::Thinking);
        let (told, event) = match self.answer_while_listening(&record).await {
            Meanwhile::Nothing => {
                self.enter(RoomState::Idle);
                (Told::All, None)
            }
            Meanwhile::Ended => (Told::All, Some(ListenerEvent::End(None))),
            Meanwhile::WentOn => (Told::Some, Some(ListenerEvent::Resumed)),
            Meanwhile::Woken { score } => (Told::Some, Some(ListenerEvent::Wake { score })),
        };
        work.told = told;
        event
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
