//! The states of listening: for the wake word, to an utterance, and to nothing while the bridge answers.
//! The bridge's own reply must never wake it or become words.

use std::{collections::VecDeque, time::Duration};

use super::{
    Heard, Vad, WakeWord, duration,
    features::STEP,
    samples,
    utterance::{PRE_ROLL, Utterance},
    vad::FRAME,
};

/// How long a room rings, plus the time that sound takes to come back through the microphone.
const RINGING: Duration = Duration::from_millis(200);
/// How long a media player may take to fetch a reply and start it.
const PLAYER_START: Duration = Duration::from_secs(3);
/// A tap only stops a reply. Someone who holds the button for this long has something to say.
const HOLD: Duration = Duration::from_millis(400);

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Expect {
    WakeWord,
    /// The bridge has asked something, so no wake word is needed.
    Answer,
}

/// What the microphone has yet to hear of the reply.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Echo {
    /// It has been played to its end.
    Fading,
    /// A media player has been asked to play it, and will not say when it does.
    Coming { lasts: Duration },
}

pub(crate) struct Listener {
    wake_word: WakeWord,
    vad: Vad,
    state: State,
    /// Less than one step.
    waiting: Vec<f32>,
    recent: VecDeque<f32>,
    streams: bool,
    /// It goes before whatever else the last step brought.
    more: Option<Heard>,
    /// How long the button has been down, if it went down during a reply.
    held_for: Option<Duration>,
}

enum State {
    Idle,
    Listening(Box<Utterance>),
    Deaf,
    SittingOut(SitOut, Expect),
}

impl Listener {
    pub(crate) fn new(wake_word: WakeWord, vad: Vad) -> Self {
        Self {
            wake_word,
            vad,
            state: State::Idle,
            waiting: Vec::new(),
            recent: VecDeque::new(),
            streams: false,
            more: None,
            held_for: None,
        }
    }

    /// It also gives speech as it comes, so that little is left to send to another machine at a pause.
    pub(crate) fn streaming(self) -> Self {
        Self { streams: true, ..self }
    }

    pub(crate) fn wake_word(&self) -> &str {
        self.wake_word.name()
    }

    pub(crate) fn push(&mut self, sound: &[f32]) -> Vec<Heard> {
        let mut waiting = std::mem::take(&mut self.waiting);
        waiting.extend(sound);
        let mut heard = Vec::new();
        for step in waiting.as_chunks().0 {
            let boundary = self.step(step);
            heard.extend(self.more.take().into_iter().chain(boundary));
        }
        if let (true, State::Listening(utterance)) = (self.streams, &mut self.state) {
            heard.extend(utterance.more());
        }
        waiting.drain(..waiting.len() / STEP * STEP);
        self.waiting = waiting;
        heard
    }

    /// How much the last sound was like the wake word.
    pub(crate) fn wake_score(&self) -> f32 {
        self.wake_word.score()
    }

    /// A button has gone down.
    pub(crate) fn press(&mut self) -> Heard {
        match &mut self.state {
            State::Deaf => {}
            // A media player cannot be stopped, and what it has left to say must not become a command.
            State::SittingOut(sit_out, _) if sit_out.on_player => sit_out.tapped = true,
            _ => return self.listen_to_button(),
        }
        self.held_for = Some(Duration::ZERO);
        Heard::Hush
    }

    fn listen_to_button(&mut self) -> Heard {
        self.held_for = None;
        self.wake_word.forget();
        self.vad.reset();
        self.state = State::Listening(Utterance::after_press().into());
        Heard::Wake { score: 1.0 }
    }

    /// The wake word has been heard by another program, which sends only the sound after it.
    pub(crate) fn woken(&mut self) -> Option<Heard> {
        if matches!(self.state, State::Deaf) {
            return None;
        }
        self.listen_for(Expect::WakeWord);
        self.state = State::Listening(Utterance::after_wake_word(&[], Duration::ZERO).into());
        Some(Heard::Wake { score: 1.0 })
    }

    pub(crate) fn release(&mut self) {
        self.held_for = None;
        if let State::Listening(utterance) = &mut self.state {
            utterance.release();
        }
    }

    /// The words before the current pause cannot be all.
    pub(crate) fn wait_longer(&mut self) {
        if let State::Listening(utterance) = &mut self.state {
            utterance.wait_longer();
        }
    }

    /// Hears nothing until [`Self::resume`], for when the bridge speaks unasked.
    pub(crate) fn deafen(&mut self) {
        self.state = State::Deaf;
    }

    /// Listens again once the reply can no longer be heard.
    pub(crate) fn resume(&mut self, echo: Echo, expect: Expect) {
        self.vad.reset();
        self.state = State::SittingOut(SitOut::new(echo), expect);
    }

    /// Sound was lost. An utterance with a hole in it is dropped, since it may have lost a "don't".
    pub(crate) fn interrupt(&mut self) -> Option<Heard> {
        let was_listening = matches!(self.state, State::Listening(_) | State::SittingOut(_, Expect::Answer));
        match &mut self.state {
            State::Deaf => {}
            State::SittingOut(_, expect) => *expect = Expect::WakeWord,
            State::Idle | State::Listening(_) => self.listen_for(Expect::WakeWord),
        }
        was_listening.then_some(Heard::End(None))
    }

    fn step(&mut self, step: &[f32; STEP]) -> Option<Heard> {
        self.recent.extend(step);
        self.recent.drain(..self.recent.len().saturating_sub(samples(PRE_ROLL)));
        self.held_for = self.held_for.map(|held_for| held_for + duration(STEP));
        if self.held_for >= Some(HOLD) && !matches!(self.state, State::Deaf) {
            return Some(self.listen_to_button());
        }
        if matches!(self.state, State::Deaf | State::SittingOut(..)) {
            self.wake_word.ignore(step);
        } else if let Some(firing) = self.wake_word.push(step, matches!(self.state, State::Listening(_))) {
            self.vad.reset();
            let utterance = Utterance::after_wake_word(self.recent.make_contiguous(), firing.since_onset);
            self.state = State::Listening(utterance.into());
            return Some(Heard::Wake { score: firing.score });
        }
        match &mut self.state {
            State::Idle | State::Deaf => None,
            State::SittingOut(sit_out, expect) => {
                let expect = sit_out.is_over(step, &mut self.vad).then_some(*expect)?;
                if sit_out.tapped && self.held_for.is_none() {
                    let woke = self.listen_to_button();
                    self.release();
                    return Some(woke);
                }
                self.listen_for(expect);
                None
            }
            State::Listening(utterance) => {
                let heard = utterance.push(step, &mut self.vad)?;
                self.more = self.streams.then(|| utterance.more()).flatten();
                if let Heard::End(speech) = &heard {
                    self.state = if speech.is_some() { State::Deaf } else { State::Idle };
                }
                Some(heard)
            }
        }
    }

    fn listen_for(&mut self, expect: Expect) {
        self.wake_word.forget();
        self.vad.reset();
        self.state = match expect {
            Expect::WakeWord => State::Idle,
            Expect::Answer => State::Listening(Box::default()),
        };
    }
}

/// Waits out the reply. On a media player, it is taken to start with the first speech that is heard.
struct SitOut {
    now: Duration,
    until: Duration,
    /// The length of a reply that has not been heard to start.
    coming: Option<Duration>,
    on_player: bool,
    /// Listening follows, as after any tap.
    tapped: bool,
    sound: Vec<f32>,
}

impl SitOut {
    fn new(echo: Echo) -> Self {
        let (until, coming) = match echo {
            Echo::Fading => (RINGING, None),
            Echo::Coming { lasts } => (PLAYER_START.max(lasts + RINGING), Some(lasts)),
        };
        Self { now: Duration::ZERO, until, coming, on_player: coming.is_some(), tapped: false, sound: Vec::new() }
    }

    fn is_over(&mut self, step: &[f32; STEP], vad: &mut Vad) -> bool {
        self.now += duration(STEP);
        if let Some(lasts) = self.coming.filter(|_| self.now <= PLAYER_START) {
            self.sound.extend(step);
            if let Some(&frame) = self.sound.first_chunk::<FRAME>() {
                self.sound.drain(..FRAME);
                if vad.probabilities(&[frame]).iter().any(|&speech| speech >= super::endpoint::STARTS) {
                    (self.until, self.coming) = (self.now + lasts + RINGING, None);
                }
            }
        }
        self.now >= self.until
    }
}
