//! One utterance, for rooms and Assist pipelines alike: pause, guess, act, reply, resume, end.
//! It says what to do next and does none of it. Nothing may be done on words that more speech has overtaken.

#[cfg(test)]
mod tests;
mod wait;

use std::time::Duration;

use crate::listen::{self, ListenerEvent};
pub use wait::Prospect;

/// A television pauses all the time, and must not keep Whisper busy.
const MOST_GUESSES: u32 = 10;
const LONGEST_GUESS: Duration = Duration::from_secs(8);

/// What a complete command does in a pause.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Early {
    /// It waits for the end like any other words.
    Wait,
    /// It runs, and listening goes on, so that the speaker can still correct it.
    Act,
    /// It ends the utterance, and whatever follows is lost.
    End,
}

/// How well a room hears the speaker over its own reply.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Hearing {
    /// Listening must end first.
    Deaf,
    /// It has yet to learn its echo, so the reply waits until more words are unlikely.
    Poor,
    Good,
}

/// What the speech before a pause comes to, if it is all. `W` is its words.
pub struct Guess<W> {
    pub words: W,
    pub prospect: Prospect,
    pub likely_reply: Option<String>,
}

/// The other rooms that may have heard the same speech.
pub trait Rivals {
    /// Whether one is still listening, and would take this room's reply for more of the sentence.
    fn are_listening(&self) -> bool;
    /// Takes the turn, if it is this room's beyond doubt.
    fn claim(&self) -> bool;
}

/// For an utterance that has none.
impl Rivals for () {
    fn are_listening(&self) -> bool {
        false
    }

    fn claim(&self) -> bool {
        true
    }
}

#[derive(Debug, PartialEq)]
pub enum Step<W> {
    /// Start a guess at this speech in place of any other, and give it to [`Utterance::guessed`].
    StartGuess(Vec<f32>),
    /// The speaker has gone on, so the last guess is void.
    DropGuess,
    /// Tell the listener to allow a longer silence.
    WaitLonger,
    PrepareReply(String),
    /// Take the turn for these words, and then call [`Utterance::acted`].
    Act(W),
    /// Say that turn's reply, and go on listening.
    Reply,
    /// Tell the listener that the silence has been long enough.
    StopListening,
    End(Remainder<W>),
}

/// What is left to answer at the end.
#[derive(Debug, PartialEq)]
pub enum Remainder<W> {
    /// Nobody spoke, or nothing was said after the early action.
    Nothing,
    /// The last guess had all of the speech.
    Words(W),
    /// So has the guess that is still running.
    AwaitGuess,
    Transcribe(Vec<f32>),
}

pub struct Utterance<W> {
    early: Early,
    pauses: u32,
    /// `None` while someone speaks, and in a pause that gets no guess.
    pause: Option<Pause<W>>,
    action: Action,
}

struct Pause<W> {
    silence: Duration,
    /// `None` while it is being made.
    guess: Option<Guess<W>>,
    is_prolonged: bool,
    is_ending: bool,
}

/// There is one early action at most, so that a sentence is corrected once at most.
#[derive(Clone, Copy, PartialEq)]
enum Action {
    NotTaken,
    Running,
    Done(Hearing),
    Answered,
    /// More speech has followed it.
    Overtaken {
        is_late: bool,
    },
}

impl<W: Clone> Utterance<W> {
    pub fn new(early: Early) -> Self {
        Self { early, pauses: 0, pause: None, action: Action::NotTaken }
    }

    /// Takes what the listener reports.
    pub fn hear(&mut self, event: ListenerEvent) -> Option<Step<W>> {
        match event {
            ListenerEvent::Pause(speech) => {
                self.pauses += 1;
                let is_worth_a_guess = self.pauses <= MOST_GUESSES && listen::duration(speech.len()) <= LONGEST_GUESS;
                let pause = Pause { silence: Duration::ZERO, guess: None, is_prolonged: false, is_ending: false };
                self.pause = is_worth_a_guess.then_some(pause);
                is_worth_a_guess.then_some(Step::StartGuess(speech))
            }
            ListenerEvent::Lull(silence) => {
                self.pause.as_mut()?.silence = silence;
                None
            }
            ListenerEvent::Resumed => {
                let silence = self.pause.take().map_or(Duration::ZERO, |pause| pause.silence);
                if self.awaits_more() {
                    let is_late = silence >= wait::USUAL || self.action == Action::Answered;
                    self.action = Action::Overtaken { is_late };
                }
                Some(Step::DropGuess)
            }
            ListenerEvent::End(speech) => Some(Step::End(self.remainder(speech))),
            ListenerEvent::Wake { .. } | ListenerEvent::BargeIn | ListenerEvent::More { .. } => None,
            ListenerEvent::WokeOverReply | ListenerEvent::Overheard(_) => None,
        }
    }

    pub fn guessed(&mut self, guess: Guess<W>) {
        if let Some(pause) = &mut self.pause {
            pause.guess = Some(guess);
        }
    }

    /// The early action has ended.
    pub fn acted(&mut self, over_reply: Hearing) {
        if self.action == Action::Running {
            self.action = Action::Done(over_reply);
        }
    }

    /// Whether the speech after the early action came so late that it may be about something else, or be the reply.
    pub fn went_on_late(&self) -> bool {
        self.action == Action::Overtaken { is_late: true }
    }

    /// The next step that the pause has made due. Call it only once the listener has nothing more to report.
    pub fn poll(&mut self, rivals: &impl Rivals) -> Option<Step<W>> {
        let pause = self.pause.as_mut().filter(|pause| !pause.is_ending)?;
        let (silence, is_alone) = (pause.silence, !rivals.are_listening());
        let is_in_doubt = pause.guess.as_ref().is_some_and(|guess| guess.prospect.before_ending() > wait::USUAL);
        if !pause.is_prolonged && (is_in_doubt || (is_alone && silence >= wait::BREATH)) {
            pause.is_prolonged = true;
            return Some(Step::WaitLonger);
        }
        let Guess { words, prospect, likely_reply } = pause.guess.as_mut()?;
        if let Some(reply) = likely_reply.take().filter(|_| self.action == Action::NotTaken) {
            return Some(Step::PrepareReply(reply));
        }
        let is_due = prospect.before_acting().is_some_and(|wait| silence >= wait);
        match (self.action, self.early) {
            (Action::NotTaken, Early::Act) if is_due && rivals.claim() => {
                self.action = Action::Running;
                Some(Step::Act(words.clone()))
            }
            (Action::Running | Action::Answered, _) => None,
            (Action::Done(hearing), _) if is_alone && hearing != Hearing::Deaf => {
                let wait = if hearing == Hearing::Good { prospect.before_replying() } else { wait::LONG };
                (silence >= wait).then(|| {
                    self.action = Action::Answered;
                    Step::Reply
                })
            }
            (_, early) => {
                let wait = if early == Early::End { prospect.before_ending_early() } else { prospect.before_ending() };
                pause.is_ending = silence >= wait;
                pause.is_ending.then_some(Step::StopListening)
            }
        }
    }

    /// Whether the early action covers all that has been said.
    fn awaits_more(&self) -> bool {
        matches!(self.action, Action::Running | Action::Done(_) | Action::Answered)
    }

    fn remainder(&mut self, speech: Option<Vec<f32>>) -> Remainder<W> {
        let Some(speech) = speech.filter(|_| !self.awaits_more()) else { return Remainder::Nothing };
        match self.pause.take() {
            Some(Pause { guess: Some(guess), .. }) => Remainder::Words(guess.words),
            Some(_) => Remainder::AwaitGuess,
            None => Remainder::Transcribe(speech),
        }
    }
}
