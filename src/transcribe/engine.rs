//! whisper.cpp as two steps: encode a clip, then ask what token comes next. It chooses no tokens itself.
//! All of whisper-rs's traps are kept in this file.

use std::ffi::c_void;
use std::path::Path;

use whisper_rs::{
    FullParams, SamplingStrategy, WhisperContext, WhisperContextParameters, WhisperError, WhisperState,
    WhisperSysContext, WhisperSysState,
};

use super::clip::Clip;
use crate::error::{Error, Result};

pub(super) type Token = whisper_rs::WhisperTokenId;

const ENGLISH: i32 = 0;

/// Given to Whisper as the text that came before, which makes it expect a command. It must never hold a
/// whole command: in noise, Whisper says it back.
const ENGLISH_HINT: &str = " Smart home voice commands (turn, set, lock, unlock, open, close, activate):";
/// It holds no answer, for the same reason.
const ANSWER_HINT: &str = " Are you sure? Please answer.";

/// A token that is less likely than this never starts a sentence worth scoring.
const REMOTE: f32 = -11.0;
const MOST_NEXT: usize = 400;

/// What Whisper is told to expect.
#[derive(Clone, Copy)]
pub(crate) enum Hint {
    Command,
    Answer,
    Anything,
}

/// What may follow a sentence's beginning, with log-probabilities.
pub(super) struct Next {
    pub(super) tokens: Vec<(Token, f32)>,
    /// That the sentence ends here, with or without a full stop.
    pub(super) end: f32,
    /// What turns a logit into a log-probability.
    pub(super) total: f32,
}

pub(super) struct Engine {
    model: WhisperContext,
    state: WhisperState,
    most_threads: usize,
    /// For the clip at hand.
    threads: usize,
    /// The start token, and which language to transcribe.
    start: Vec<Token>,
    /// For a command and for an answer. Only English has them.
    hints: Option<[Vec<Token>; 2]>,
    full_stops: Vec<Token>,
}

/// A clip that the encoder has heard. Any number of sentences can be tried against it.
pub(super) struct Encoded<'a> {
    engine: &'a mut Engine,
    /// All that comes before a sentence.
    preamble: Vec<Token>,
    /// What the decoder holds now, the preamble included.
    fed: Vec<Token>,
}

impl Engine {
    pub(super) fn load(path: &Path, threads: usize, language: &str) -> Result<Self> {
        // whisper.cpp turns to the processor by itself if there is no GPU, but not if the GPU fails.
        if cfg!(any(feature = "cuda", feature = "vulkan")) {
            match Self::load_on(true, path, threads, language) {
                Ok(engine) => return Ok(engine),
                Err(error) => tracing::warn!("{}; trying without the GPU", error.what),
            }
        }
        Self::load_on(false, path, threads, language)
    }

    fn load_on(use_gpu: bool, path: &Path, threads: usize, language: &str) -> Result<Self> {
        require_vector_instructions()?;
        // With no logging feature of whisper-rs on, its hooks discard everything.
        whisper_rs::install_logging_hooks();
        let unusable = |cause: String| {
            Error::new(
                format!("cannot load the Whisper model {}: {cause}", path.display()),
                "check that there is enough memory for it, or delete it and run `voice-bridge models pull`",
            )
        };
        let parameters = WhisperContextParameters { use_gpu, flash_attn: false, ..Default::default() };
        let model = WhisperContext::new_with_params(path, parameters).map_err(|e| unusable(e.to_string()))?;
        let state = model.create_state().map_err(|e| unusable(e.to_string()))?;
        let id = language_id(&model, language)?;
        let mut start = vec![model.token_sot()];
        if model.is_multilingual() {
            start.extend([model.token_lang(id), model.token_transcribe()]);
        }
        let hint = |text| [vec![model.token_prev()], tokenize(&model, text)].concat();
        let hints = (id == ENGLISH).then(|| [ENGLISH_HINT, ANSWER_HINT].map(hint));
        let full_stops = [".", "?", "!"].iter().flat_map(|mark| tokenize(&model, mark)).collect();
        let mut engine = Self { model, state, most_threads: threads, threads, start, hints, full_stops };
        // The first run pays for page faults and tables, which the first command should not.
        let warm_up = engine.encode(&Clip::silence(), Hint::Command).and_then(|mut encoded| {
            encoded.feed(&[encoded.time_zero()])?;
            encoded.no_speech()
        });
        if warm_up.map_err(|error| unusable(error.what))?.is_nan() {
            return Err(unusable("its weights are damaged".into()));
        }
        Ok(engine)
    }

    pub(super) fn tokenize(&self, text: &str) -> Vec<Token> {
        tokenize(&self.model, text)
    }

    pub(super) fn is_english(&self) -> bool {
        self.hints.is_some()
    }

    pub(super) fn encode(&mut self, clip: &Clip, hint: Hint) -> Result<Encoded<'_>> {
        self.threads = super::cores::free(self.most_threads);
        self.load_spectrogram(clip)?;
        self.state.encode(0, self.threads).map_err(failed)?;
        let hint = self.hints.iter().filter_map(|hints| hints.get(hint as usize)).flatten();
        Ok(Encoded { preamble: hint.chain(&self.start).copied().collect(), fed: Vec::new(), engine: self })
    }

    /// Only `full` can set the window, so it is run as far as the encoder and stopped there.
    fn load_spectrogram(&mut self, clip: &Clip) -> Result<()> {
        extern "C" fn stop(_: *mut WhisperSysContext, _: *mut WhisperSysState, _: *mut c_void) -> bool {
            false
        }
        let mut parameters = FullParams::new(SamplingStrategy::Greedy { best_of: 1 });
        parameters.set_n_threads(self.threads as i32);
        parameters.set_audio_ctx(clip.window() as i32);
        parameters.set_print_progress(false);
        // SAFETY: the callback touches none of its arguments.
        unsafe { parameters.set_start_encoder_callback(Some(stop)) };
        self.state.full(parameters, &clip.samples).map_err(failed)
    }
}

impl Encoded<'_> {
    /// Decodes `sentence` from where it differs from the one before.
    pub(super) fn feed(&mut self, sentence: &[Token]) -> Result<()> {
        self.decode([&self.preamble, sentence].concat())
    }

    fn decode(&mut self, tokens: Vec<Token>) -> Result<()> {
        let Engine { state, threads, .. } = self.engine;
        let Some((&last, earlier)) = tokens.split_last() else { return Ok(()) };
        let kept = earlier.iter().zip(&self.fed).take_while(|(new, old)| new == old).count();
        if kept < earlier.len() {
            state.decode(&earlier[kept..], kept, *threads).map_err(failed)?;
        }
        // The last token goes alone, because whisper-rs reads the first row of logits and a batch fills the last.
        state.decode(&[last], earlier.len(), *threads).map_err(failed)?;
        self.fed = tokens;
        Ok(())
    }

    pub(super) fn next(&self) -> Result<Next> {
        let logits = self.logits()?;
        let total = log_sum_exp(logits);
        let mut tokens = Vec::new();
        for (token, &logit) in logits[..self.end() as usize].iter().enumerate() {
            if logit > total + REMOTE {
                tokens.push((token as Token, logit - total));
            }
        }
        tokens.sort_by(|a, b| b.1.total_cmp(&a.1));
        tokens.truncate(MOST_NEXT);
        let mut ends = vec![log_sum_exp(&logits[self.time_zero() as usize..]), logits[self.end() as usize]];
        ends.extend(self.engine.full_stops.iter().map(|&token| logits[token as usize]));
        Ok(Next { tokens, end: log_sum_exp(&ends) - total, total })
    }

    /// For each token, how well it would follow what was fed last.
    pub(super) fn logits(&self) -> Result<&[f32]> {
        self.engine.state.get_logits().map_err(failed)
    }

    /// Whisper's estimate that nobody speaks; whisper-rs's own is left over from an earlier run.
    /// The hint makes Whisper take anything for speech, so this goes without it.
    pub(super) fn no_speech(&mut self) -> Result<f32> {
        self.decode(vec![self.engine.model.token_sot()])?;
        let logits = self.logits()?;
        Ok((logits[self.engine.model.token_nosp() as usize] - log_sum_exp(logits)).exp())
    }

    /// Ends the transcript. All tokens before it are text.
    pub(super) fn end(&self) -> Token {
        self.engine.model.token_eot()
    }

    /// The timestamp of the clip's start. Each token after it is one frame later.
    pub(super) fn time_zero(&self) -> Token {
        self.engine.model.token_beg()
    }

    pub(super) fn text(&self, tokens: &[Token]) -> String {
        // A character may be split over several tokens.
        let bytes = tokens.iter().flat_map(|&token| self.engine.model.token_to_bytes(token).unwrap_or_default());
        String::from_utf8_lossy(&bytes.copied().collect::<Vec<_>>()).into_owned()
    }
}

pub(super) fn log_sum_exp(logits: &[f32]) -> f32 {
    let top = logits.iter().copied().fold(f32::NEG_INFINITY, f32::max);
    // Nearly all of the 52,000 are too small to show in the sum, and `exp` is what takes the time.
    let negligible = |logit: f32| logit < top - 16.0;
    top + logits.iter().filter(|&&logit| !negligible(logit)).map(|logit| (logit - top).exp()).sum::<f32>().ln()
}

fn tokenize(model: &WhisperContext, text: &str) -> Vec<Token> {
    // whisper-rs reads out of bounds if there are more tokens than room, and there is at most one a byte.
    model.tokenize(text, text.len() + 1).unwrap_or_default()
}

fn language_id(model: &WhisperContext, language: &str) -> Result<i32> {
    // Whisper knows languages, not their regions.
    let code = language.trim().split(['-', '_']).next().unwrap_or_default().to_lowercase();
    let id = code.chars().all(char::is_alphabetic).then(|| whisper_rs::get_lang_id(&code)).flatten();
    let is_known =
        |&id: &i32| id == ENGLISH || model.is_multilingual() && model.token_lang(id) < model.token_translate();
    id.filter(is_known).ok_or_else(|| {
        Error::usage(
            format!("this Whisper model does not know the language \"{language}\""),
            "set understand.language to a code such as en or de; a model named .en knows only English",
        )
    })
}

/// The instructions that `.cargo/config.toml` has ggml built with. On Arm it uses only the baseline.
/// `cargo install --git` ignores that file, and ggml is then built for whichever processor compiles it.
fn require_vector_instructions() -> Result<()> {
    if option_env!("GGML_LLAMAFILE").is_none() {
        tracing::warn!(
            "this build of Whisper is slower than it need be, and may not run on another machine; \
             install it again with GGML_NATIVE=OFF GGML_LLAMAFILE=ON in the environment"
        );
    }
    #[cfg(target_arch = "x86_64")]
    {
        use std::arch::is_x86_feature_detected as has;
        let needs_them = option_env!("GGML_NATIVE") == Some("OFF") && option_env!("GGML_AVX2") != Some("OFF");
        if needs_them && !(has!("avx2") && has!("fma") && has!("f16c") && has!("bmi2")) {
            return Err(Error::new(
                "this processor lacks AVX2, FMA, F16C or BMI2, which this build of Whisper needs",
                "in a virtual machine, set the CPU type to \"host\"; otherwise build without them, as docs/models.md shows",
            ));
        }
    }
    Ok(())
}

fn failed(cause: WhisperError) -> Error {
    Error::new(format!("Whisper failed: {cause}"), "check that there is enough free memory, then try again")
}
