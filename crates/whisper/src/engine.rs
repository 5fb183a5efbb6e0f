//! Whisper as two steps: encode a clip, then ask what token comes next. It chooses no tokens itself.

use std::io::{Error, ErrorKind, Result};

use crate::clip::Clip;
use crate::drafts::Drafts;
use crate::kernels::{Whisper, Window, log_sum_exp};
use crate::vocabulary::{ENGLISH, Task, Vocabulary};

pub type Token = i32;

/// Given to Whisper as the text that came before, which makes it expect a command. It must never hold a
/// whole command, which in noise Whisper says back, nor end in a colon, after which it goes on with the list.
const ENGLISH_HINT: &str =
    " These are voice commands to turn, set, dim, open, close, lock or unlock smart home lights and devices.";
/// How Whisper begins to say the hint back.
pub const HINT_ECHO: &str = "turn, set,";

/// A token that is less likely than this never starts a sentence worth scoring.
pub(crate) const REMOTE: f32 = -11.0;
const MOST_NEXT: usize = 400;
/// Logits are sifted this many at a time, which compiles to vector code.
const RUN: usize = 32;

/// What Whisper is told to expect.
#[derive(Clone, Copy)]
pub enum Hint {
    Command,
    Anything,
}

/// What may follow a sentence's beginning, with log-probabilities.
pub(crate) struct Next {
    pub tokens: Vec<(Token, f32)>,
    /// That the sentence ends here, with or without a full stop.
    pub end: f32,
    /// What turns a logit into a log-probability.
    pub total: f32,
}

/// What does the arithmetic.
pub trait Backend: Send {
    /// It may fail early once `unwanted` says so.
    fn encode(&mut self, clip: &Clip, unwanted: &(dyn Fn() -> bool + Sync)) -> Result<()>;
    /// Keeps the first `kept` tokens, and adds at least one.
    fn decode(&mut self, kept: usize, tokens: &[Token]) -> Result<()>;
    fn logits(&self) -> Result<&[f32]>;
    /// Says that `tokens` will be decoded next, and then perhaps the `guesses`, the likeliest first. A back end may
    /// decode several at once, but that must change no result.
    fn prepare(&mut self, _tokens: Vec<Token>, _guesses: &mut dyn Iterator<Item = Vec<Token>>) {}
}

impl Backend for Whisper {
    fn encode(&mut self, clip: &Clip, unwanted: &(dyn Fn() -> bool + Sync)) -> Result<()> {
        let sampled = clip.sampled_window().and_then(|(whole, count)| self.sampled_window(whole, count));
        let window = sampled.unwrap_or_else(|| Window::cut(clip.cut_window()));
        Whisper::encode(self, &clip.samples, &window, unwanted).ok_or(ErrorKind::Interrupted.into())
    }

    fn decode(&mut self, kept: usize, tokens: &[Token]) -> Result<()> {
        Whisper::decode(self, kept, tokens);
        Ok(())
    }

    fn logits(&self) -> Result<&[f32]> {
        Ok(Whisper::logits(self))
    }

    fn prepare(&mut self, tokens: Vec<Token>, guesses: &mut dyn Iterator<Item = Vec<Token>>) {
        Whisper::prepare(self, tokens, guesses);
    }
}

pub struct Engine {
    backend: Box<dyn Backend>,
    vocabulary: Vocabulary,
    /// The start token, and which language to transcribe.
    start: Vec<Token>,
    /// Only English has one.
    hint: Option<Vec<Token>>,
    full_stops: Vec<Token>,
    drafts: Drafts,
}

/// A clip that the encoder has heard. Any number of sentences can be tried against it.
pub struct Encoded<'a> {
    engine: &'a mut Engine,
    /// All that comes before a sentence.
    preamble: Vec<Token>,
    /// What the decoder holds now, the preamble included.
    fed: Vec<Token>,
    /// Sentences that may be fed soon, the likeliest first.
    upcoming: Vec<Vec<Token>>,
}

impl Engine {
    /// Warms the back end up, and fails if its weights are damaged.
    pub fn new(backend: Box<dyn Backend>, vocabulary: Vocabulary, Task { start, is_english }: Task) -> Result<Self> {
        let hint = is_english.then(|| [vec![vocabulary.previously()], vocabulary.tokenize(ENGLISH_HINT)].concat());
        let full_stops = [".", "?", "!"].iter().flat_map(|mark| vocabulary.tokenize(mark)).collect();
        let mut engine = Self { backend, vocabulary, start, hint, full_stops, drafts: Drafts::default() };
        // The first run pays for page faults and tables, which the first command should not.
        let mut encoded = engine.encode(&Clip::silence(), Hint::Command)?;
        encoded.feed(&[encoded.time_zero()])?;
        if encoded.no_speech()?.is_nan() {
            return Err(Error::other("its weights are damaged"));
        }
        Ok(engine)
    }

    /// Engines that share their `drafts` are quicker over what another has just heard.
    pub fn with_drafts(self, drafts: Drafts) -> Self {
        Self { drafts, ..self }
    }

    pub fn tokenize(&self, text: &str) -> Vec<Token> {
        self.vocabulary.tokenize(text)
    }

    pub fn is_english(&self) -> bool {
        self.hint.is_some()
    }

    pub fn encode(&mut self, clip: &Clip, hint: Hint) -> Result<Encoded<'_>> {
        self.encode_unless(clip, hint, &|| false)
    }

    /// With no hint, whatever the engine's own language is.
    pub fn encode_as_english(&mut self, clip: &Clip) -> Result<Encoded<'_>> {
        let preamble = self.vocabulary.transcribing(ENGLISH).map_or_else(|| self.start.clone(), |task| task.start);
        Ok(Encoded { preamble, ..self.encode(clip, Hint::Anything)? })
    }

    /// Fails early once `unwanted` says so, which frees the cores for the next clip.
    pub fn encode_unless(
        &mut self,
        clip: &Clip,
        hint: Hint,
        unwanted: &(dyn Fn() -> bool + Sync),
    ) -> Result<Encoded<'_>> {
        self.backend.encode(clip, unwanted)?;
        let hint = self.hint.iter().filter(|_| matches!(hint, Hint::Command)).flatten();
        let preamble = hint.chain(&self.start).copied().collect();
        Ok(Encoded { preamble, fed: Vec::new(), upcoming: Vec::new(), engine: self })
    }
}

impl Encoded<'_> {
    /// Gives Whisper `hint` as the text that came before, in place of any other.
    pub fn expect(&mut self, hint: &str) {
        let previously = vec![self.engine.vocabulary.previously()];
        self.preamble = [previously, self.tokenize(&format!(" {hint}")), self.engine.start.clone()].concat();
    }

    /// Decodes `sentence` from where it differs from the one before.
    pub(crate) fn feed(&mut self, sentence: &[Token]) -> Result<()> {
        self.feed_before(sentence, &[])
    }

    /// The same for a sentence that may go on as a recent transcript did.
    pub(crate) fn feed_drafted(&mut self, sentence: &[Token]) -> Result<()> {
        self.feed_before(sentence, &self.engine.drafts.after(sentence))
    }

    /// Names the `sentences` that may be fed soon, the likeliest first. This only saves time.
    pub(crate) fn foresee(&mut self, sentences: Vec<Vec<Token>>) {
        self.upcoming = sentences;
    }

    pub(crate) fn keep_as_draft(&self, transcript: &[Token]) {
        self.engine.drafts.keep(transcript);
    }

    fn feed_before(&mut self, sentence: &[Token], draft: &[Token]) -> Result<()> {
        let tokens = [&self.preamble, sentence].concat();
        let upcoming =
            self.upcoming.iter().filter(|own| *own != sentence).map(|own| [&self.preamble[..], own].concat());
        let drafted = (1..=draft.len()).map(|length| [&tokens, &draft[..length]].concat());
        let for_no_speech = self.fed.is_empty().then(|| vec![self.engine.vocabulary.start()]);
        self.engine.backend.prepare(tokens.clone(), &mut upcoming.chain(drafted).chain(for_no_speech));
        self.decode(tokens)
    }

    fn decode(&mut self, tokens: Vec<Token>) -> Result<()> {
        let Some((_, earlier)) = tokens.split_last() else { return Ok(()) };
        let kept = earlier.iter().zip(&self.fed).take_while(|(new, old)| new == old).count();
        self.engine.backend.decode(kept, &tokens[kept..])?;
        self.fed = tokens;
        Ok(())
    }

    pub(crate) fn next(&self) -> Result<Next> {
        let logits = self.logits()?;
        let total = log_sum_exp(logits);
        let mut tokens = Vec::new();
        let is_near = |logit: f32| logit > total + REMOTE;
        for (first, run) in (0..).step_by(RUN).zip(logits[..self.end() as usize].chunks(RUN)) {
            if run.iter().fold(false, |any, &logit| any | is_near(logit)) {
                let near = (first..).zip(run).filter(|(_, logit)| is_near(**logit));
                tokens.extend(near.map(|(token, logit)| (token, logit - total)));
            }
        }
        let likeliest_first = |a: &(Token, f32), b: &(Token, f32)| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0));
        if tokens.len() > MOST_NEXT {
            tokens.select_nth_unstable_by(MOST_NEXT, likeliest_first);
            tokens.truncate(MOST_NEXT);
        }
        tokens.sort_unstable_by(likeliest_first);
        let mut ends = vec![log_sum_exp(&logits[self.time_zero() as usize..]), logits[self.end() as usize]];
        ends.extend(self.engine.full_stops.iter().map(|&token| logits[token as usize]));
        Ok(Next { tokens, end: log_sum_exp(&ends) - total, total })
    }

    /// For each token, how well it would follow what was fed last.
    pub(crate) fn logits(&self) -> Result<&[f32]> {
        self.engine.backend.logits()
    }

    /// Whisper's estimate that nobody speaks.
    /// The hint makes Whisper take anything for speech, so this goes without it.
    pub fn no_speech(&mut self) -> Result<f32> {
        self.decode(vec![self.engine.vocabulary.start()])?;
        let logits = self.logits()?;
        Ok((logits[self.engine.vocabulary.no_speech() as usize] - log_sum_exp(logits)).exp())
    }

    pub(crate) fn tokenize(&self, text: &str) -> Vec<Token> {
        self.engine.tokenize(text)
    }

    /// Ends the transcript. All tokens before it are text.
    pub(crate) fn end(&self) -> Token {
        self.engine.vocabulary.end()
    }

    /// The timestamp of the clip's start. Each token after it is one frame later.
    pub(crate) fn time_zero(&self) -> Token {
        self.engine.vocabulary.time_zero()
    }

    pub(crate) fn text(&self, tokens: &[Token]) -> String {
        self.engine.vocabulary.text(tokens)
    }
}
