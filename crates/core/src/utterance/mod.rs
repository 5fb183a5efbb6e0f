//! One utterance, for rooms and Assist pipelines alike: pause, guess, act, resume, end.
//! It says what to do next and does none of it. Nothing may be done on words that more speech has overtaken.

#[cfg(test)]
mod tests;

use std::time::Duration;

use crate::listen::{self, ListenerEvent};

/// A television pauses all the time, and must not keep Whisper busy.
const MOST_GUESSES: u32 = 6;
const LONGEST_GUESS: Duration = Duration::from_secs(8);
/// Counted from the start of a pause. Nothing is heard after an end, so this is later than the lull.
const EARLY_END: Duration = Duration::from_millis(352);

/// What a complete, harmless command does in a pause.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Early {
    /// It waits for the end like any other.
    Wait,
    /// It runs, and listening goes on, so that the speaker can still correct it.
    Act,
    /// It ends the utterance, and whatever follows is lost.
    End,
}

/// What the speech before a pause comes to, if it is all. `W` is its words, and `C` a command.
pub struct Guess<W, C> {
    pub words: W,
    /// More words must follow.
    pub unfinished: bool,
    pub likely_reply: Option<String>,
    /// A complete command that can be put back exactly.
    pub harmless: Option<C>,
}

#[derive(Debug, PartialEq)]
pub enum Step<W, C> {
    /// Start a guess at this speech in place of any other, and give it to [`Utterance::guessed`].
    StartGuess(Vec<f32>),
    /// The speaker has gone on, so the last guess is void.
    DropGuess,
    /// Tell the listener to allow a longer silence.
    WaitLonger,
    Act(C),
    PrepareReply(String),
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

pub struct Utterance<W, C> {
    early: Early,
    pauses: u32,
    /// `None` while someone speaks, and in a pause that gets no guess.
    pause: Option<Pause<W, C>>,
    action: Action,
}

struct Pause<W, C> {
    began: Duration,
    /// Whether it has become longer than a gap between words.
    is_lull: bool,
    /// `None` while it is being made.
    guess: Option<Guess<W, C>>,
}

/// There is one early action at most, so that a sentence is corrected once at most.
#[derive(Clone, Copy, PartialEq)]
enum Action {
    NotTaken,
    Taken,
    /// More speech has followed it.
    Overtaken,
}

impl<W, C> Utterance<W, C> {
    pub fn new(early: Early) -> Self {
        Self { early, pauses: 0, pause: None, action: Action::NotTaken }
    }

    /// Takes what the listener reports. `now` may count from any moment, as long as it is always the same one.
    pub fn hear(&mut self, event: ListenerEvent, now: Duration) -> Option<Step<W, C>> {
        match event {
            ListenerEvent::Pause(speech) => {
                self.pauses += 1;
                let is_worth_a_guess = self.pauses <= MOST_GUESSES && listen::duration(speech.len()) <= LONGEST_GUESS;
                self.pause = is_worth_a_guess.then_some(Pause { began: now, is_lull: false, guess: None });
                is_worth_a_guess.then_some(Step::StartGuess(speech))
            }
            ListenerEvent::Lull => {
                self.pause.as_mut()?.is_lull = true;
                None
            }
            ListenerEvent::Resumed => {
                self.pause = None;
                if self.action == Action::Taken {
                    self.action = Action::Overtaken;
                }
                Some(Step::DropGuess)
            }
            ListenerEvent::End(speech) => Some(Step::End(self.remainder(speech))),
            ListenerEvent::Wake { .. } | ListenerEvent::BargeIn | ListenerEvent::More { .. } => None,
            ListenerEvent::WokeOverReply | ListenerEvent::Overheard(_) => None,
        }
    }

    pub fn guessed(&mut self, guess: Guess<W, C>) -> Option<Step<W, C>> {
        let guess = self.pause.as_mut()?.guess.insert(guess);
        guess.unfinished.then_some(Step::WaitLonger)
    }

    /// The next step that the pause has made due. Call it only once the listener has nothing more to report.
    /// `claim_turn` is asked just before an action, and may refuse it.
    pub fn poll(&mut self, now: Duration, claim_turn: impl FnOnce() -> bool) -> Option<Step<W, C>> {
        let pause = self.pause.as_mut().filter(|pause| pause.is_lull && self.action != Action::Overtaken)?;
        let guess = pause.guess.as_mut()?;
        if self.early == Early::End && guess.harmless.is_some() && now >= pause.began + EARLY_END {
            return Some(Step::End(Remainder::Words(pause.guess.take()?.words)));
        }
        let may_act = self.early == Early::Act && self.action == Action::NotTaken;
        if let Some(command) = guess.harmless.take_if(|_| may_act && claim_turn()) {
            self.action = Action::Taken;
            return Some(Step::Act(command));
        }
        guess.likely_reply.take().map(Step::PrepareReply)
    }

    fn remainder(&mut self, speech: Option<Vec<f32>>) -> Remainder<W> {
        let Some(speech) = speech.filter(|_| self.action != Action::Taken) else { return Remainder::Nothing };
        match self.pause.take() {
            Some(Pause { guess: Some(guess), .. }) => Remainder::Words(guess.words),
            Some(_) => Remainder::AwaitGuess,
            None => Remainder::Transcribe(speech),
        }
    }
}
