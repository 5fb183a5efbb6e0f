//! The states of listening: for the wake word, to an utterance, and to nothing while the bridge answers.
//! The bridge's own reply must never wake it or become words.

use std::time::Duration;

use super::{
    Candidate, ListenerEvent, Vad, WakeWords,
    buffer::UtteranceBuffer,
    duration,
    features::STEP,
    speaker::Speaker,
    vad::FRAME,
    wake::{Detection, Waking},
};

/// How long a room rings, plus the time that sound takes to come back through the microphone.
const RINGING: Duration = Duration::from_millis(200);
/// How long a media player may take to fetch a reply and start it.
const PLAYER_START: Duration = Duration::from_secs(3);
/// Whoever stops a timer any later than this may be somebody else, in a room that has gone quiet.
const SAME_CONVERSATION: Duration = Duration::from_secs(20);
/// A tap only stops a reply. Someone who holds the button for this long has something to say.
const HOLD: Duration = Duration::from_millis(400);

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Expect {
    WakeWord,
    /// The bridge has asked something, so no wake word is needed.
    Answer,
}

/// What the microphone has yet to hear of the reply.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Echo {
    /// It has been played to its end.
    Fading,
    /// A media player has been asked to play it, and will not say when it does.
    Coming { lasts: Duration },
}

pub struct Listener {
    wake_words: WakeWords,
    /// They wait for a wake by one of the others to settle.
    next_wake_words: Option<WakeWords>,
    vad: Vad,
    state: State,
    /// Less than one step.
    waiting: Vec<f32>,
    /// The sound that ended with the wake word, until it is taken.
    wake_sound: Vec<f32>,
    /// Whoever spoke last, who is expected to give any answer.
    speaker: Speaker,
    since_speaker: Duration,
    streams: bool,
    /// It goes before whatever else the last step brought.
    more: Option<ListenerEvent>,
    /// How long the button has been down, if it went down during a reply.
    held_for: Option<Duration>,
}

enum State {
    Idle,
    Waking(Waking),
    Listening(Box<UtteranceBuffer>),
    Deaf,
    AwaitingEcho(EchoWait, Expect),
}

impl Listener {
    pub fn new(wake_words: WakeWords, vad: Vad) -> Self {
        Self {
            wake_words,
            next_wake_words: None,
            vad,
            state: State::Idle,
            waiting: Vec::new(),
            wake_sound: Vec::new(),
            speaker: Speaker::default(),
            since_speaker: Duration::ZERO,
            streams: false,
            more: None,
            held_for: None,
        }
    }

    /// It also gives speech as it comes, so that little is left to send to another machine at a pause.
    pub fn streaming(self) -> Self {
        Self { streams: true, ..self }
    }

    pub fn wake_word(&self) -> String {
        self.wake_words.description()
    }

    pub fn change_wake_words(&mut self, wake_words: WakeWords) {
        self.next_wake_words = Some(wake_words);
    }

    /// What may have been a wake word since the last call. Listening goes on until each is [`Self::checked`].
    pub fn candidates(&mut self) -> Vec<Candidate> {
        self.wake_words.candidates()
    }

    /// `None` if the candidate cannot be checked.
    pub fn checked(&mut self, number: u64, log_p: Option<f32>) {
        self.wake_words.checked(number, log_p);
    }

    /// A wake may come seconds after its word, so the word's loudness must be taken from this.
    pub fn take_wake_sound(&mut self) -> Vec<f32> {
        std::mem::take(&mut self.wake_sound)
    }

    pub fn push(&mut self, sound: &[f32]) -> Vec<ListenerEvent> {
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
    pub fn wake_score(&self) -> f32 {
        self.wake_words.score()
    }

    /// A button has gone down.
    pub fn press(&mut self) -> ListenerEvent {
        match &mut self.state {
            State::Deaf => {}
            // A media player cannot be stopped, and what it has left to say must not become a command.
            State::AwaitingEcho(wait, _) if wait.on_player => wait.tapped = true,
            _ => return self.listen_to_button(),
        }
        self.held_for = Some(Duration::ZERO);
        ListenerEvent::BargeIn
    }

    fn listen_to_button(&mut self) -> ListenerEvent {
        self.held_for = None;
        self.wake_words.forget();
        self.vad.reset();
        self.state = State::Listening(UtteranceBuffer::after_press().into());
        ListenerEvent::Wake { score: 1.0 }
    }

    /// The wake word has been heard by another program, which sends only the sound after it.
    pub fn woken(&mut self) -> Option<ListenerEvent> {
        if matches!(self.state, State::Deaf) {
            return None;
        }
        self.listen_for(Expect::WakeWord);
        self.state = State::Listening(UtteranceBuffer::after_wake_word(&Detection::elsewhere(), &mut self.vad).into());
        Some(ListenerEvent::Wake { score: 1.0 })
    }

    pub fn release(&mut self) {
        self.held_for = None;
        self.utterance().into_iter().for_each(UtteranceBuffer::release);
    }

    /// The current pause may last until [`Self::stop`], or for two seconds.
    pub fn wait_longer(&mut self) {
        self.utterance().into_iter().for_each(UtteranceBuffer::wait_longer);
    }

    /// The current pause is the utterance's end.
    pub fn stop(&mut self) {
        self.utterance().into_iter().for_each(UtteranceBuffer::stop);
    }

    /// The utterance so far is being answered. Unless it goes on, it ends with nothing more to transcribe.
    pub fn answered(&mut self) {
        self.utterance().into_iter().for_each(UtteranceBuffer::answered);
    }

    /// Sound that `lasts` so long is the bridge's own, and no part of the utterance.
    pub fn reply_starts(&mut self, lasts: Duration) {
        if let Some(utterance) = self.utterance() {
            utterance.reply_starts(lasts);
        }
    }

    pub fn hears_reply(&mut self) -> bool {
        self.utterance().is_some_and(|utterance| utterance.hears_reply())
    }

    /// Sound counts again. `spoken_over` takes the place of the last that was pushed, and counts too.
    pub fn reply_ended(&mut self, spoken_over: &[f32]) {
        let spoken_over = &spoken_over[..spoken_over.len().saturating_sub(self.waiting.len())];
        if let Some(utterance) = self.utterance() {
            utterance.reply_ended(spoken_over);
        }
    }

    pub fn is_in_utterance(&self) -> bool {
        matches!(self.state, State::Listening(_))
    }

    pub fn is_idle(&self) -> bool {
        matches!(self.state, State::Idle)
    }

    fn utterance(&mut self) -> Option<&mut UtteranceBuffer> {
        if let State::Listening(utterance) = &mut self.state { Some(utterance) } else { None }
    }

    /// Hears nothing until [`Self::resume`], for when the bridge speaks unasked.
    pub fn deafen(&mut self) {
        self.state = State::Deaf;
    }

    /// Listens again once the reply can no longer be heard.
    pub fn resume(&mut self, echo: Echo, expect: Expect) {
        self.vad.reset();
        self.state = State::AwaitingEcho(EchoWait::new(echo), expect);
    }

    /// Sound was lost. An utterance with a hole in it is dropped, since it may have lost a "don't".
    pub fn interrupt(&mut self) -> Option<ListenerEvent> {
        let was_listening =
            matches!(self.state, State::Waking(_) | State::Listening(_) | State::AwaitingEcho(_, Expect::Answer));
        match &mut self.state {
            State::Deaf => {}
            State::AwaitingEcho(_, expect) => *expect = Expect::WakeWord,
            State::Idle | State::Waking(_) | State::Listening(_) => self.listen_for(Expect::WakeWord),
        }
        was_listening.then_some(ListenerEvent::End(None))
    }

    fn step(&mut self, step: &[f32; STEP]) -> Option<ListenerEvent> {
        if let Some(next) = self.next_wake_words.take_if(|_| !matches!(self.state, State::Waking(_))) {
            self.wake_words.change_to(next);
        }
        self.held_for = self.held_for.map(|held_for| held_for + duration(STEP));
        self.since_speaker += duration(STEP);
        if self.held_for >= Some(HOLD) && !matches!(self.state, State::Deaf) {
            return Some(self.listen_to_button());
        }
        let mid_command = self.utterance().is_some_and(|utterance| !utterance.is_answered);
        if matches!(self.state, State::Deaf | State::AwaitingEcho(..)) {
            self.wake_words.ignore(step);
        } else if matches!(self.state, State::Idle | State::Listening(_))
            && let Some(waking) = self.wake_words.push(step, mid_command)
        {
            let score = waking.score();
            (self.wake_sound, self.state) = (self.wake_words.sound_of(&waking), State::Waking(waking));
            return Some(ListenerEvent::Wake { score });
        }
        match &mut self.state {
            State::Idle | State::Deaf => None,
            State::Waking(waking) => {
                let detection = self.wake_words.settle(waking, step)?;
                self.vad.reset();
                self.state = State::Listening(UtteranceBuffer::after_wake_word(&detection, &mut self.vad).into());
                None
            }
            State::AwaitingEcho(wait, expect) => {
                let expect = wait.is_over(step, &mut self.vad).then_some(*expect)?;
                if wait.tapped && self.held_for.is_none() {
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
                if let ListenerEvent::End(speech) = &heard {
                    (self.speaker, self.since_speaker) = (utterance.speaker(), Duration::ZERO);
                    self.state = if speech.is_some() { State::Deaf } else { State::Idle };
                }
                Some(heard)
            }
        }
    }

    /// At once, for sound that holds no echo.
    pub fn listen_for(&mut self, expect: Expect) {
        self.wake_words.forget();
        self.vad.reset();
        let speaker = if self.since_speaker < SAME_CONVERSATION { self.speaker } else { Speaker::default() };
        self.state = match expect {
            Expect::WakeWord => State::Idle,
            Expect::Answer => State::Listening(UtteranceBuffer::default().following(speaker).into()),
        };
    }
}

/// Waits out the reply. On a media player, it is taken to start with the first speech that is heard.
struct EchoWait {
    now: Duration,
    until: Duration,
    /// The length of a reply that has not been heard to start.
    coming: Option<Duration>,
    on_player: bool,
    /// Listening follows, as after any tap.
    tapped: bool,
    sound: Vec<f32>,
}

impl EchoWait {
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
