//! `hypotheses`, a hidden command for `benches/decide`: stores what Whisper makes of recordings, and replays that
//! through `decide` with any weights and no Whisper. It needs no Home Assistant.

use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::{Value, json};
use tokio::task::block_in_place;

use super::{print, turns};
use crate::{
    assistant::Assistant,
    config::Config,
    decide::{self, Decision, Evidence, Sense, Transcript, Weights},
    device::audio,
    error::{Error, Result},
    eval::simulator,
    files,
    home::words,
    language::{self, Meaning, Situation},
    listen::silero,
    models::Store,
    transcribe::Pass,
    turn::Events,
};

const MOST_BYTES: u64 = 256 << 20;
/// A second pass is stored unless the first would do with this much more caution, which leaves room to fit.
const SPARE_CAUTION: f32 = 2.5;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// A demo home's description, which is simulated in this process
    home: PathBuf,
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Print each recording's transcripts as a line of JSON
    Store { files: Vec<PathBuf> },
    /// Read lines of {"said", "passes"}; then print their verdicts for each line of weights on standard input
    Replay { file: PathBuf },
}

#[derive(Deserialize)]
struct Stored {
    said: String,
    passes: Vec<Transcript>,
}

struct Case {
    said: String,
    meant: Sense,
    /// After each pass.
    evidence: Vec<Evidence>,
}

pub(super) async fn run(Arguments { home, action }: &Arguments, config: &Config) -> Result<bool> {
    let description = serde_json::from_slice(&files::read(home, MOST_BYTES)?).map_err(unusable)?;
    let hass = simulator::client()?;
    hass.demo("load", &description).await.map_err(|fault| unusable(format!("{fault:?}")))?;
    let assistant = turns::assistant(config, hass, config.data_dir(), &Events::default())?;
    let home = assistant.hass().home().clone();
    let (area, now) = (config.room.context().area_in(&home), home.now());
    let situation = Situation { home: &home, area: area.as_ref(), now: &now, focus: &[], chosen: &[] };
    match action {
        Action::Store { files } => store(files, config, &assistant, &situation).await?,
        Action::Replay { file } => block_in_place(|| replay(file, &situation))?,
    }
    Ok(true)
}

async fn store(files: &[PathBuf], config: &Config, assistant: &Assistant, situation: &Situation<'_>) -> Result<()> {
    let mut vad = block_in_place(|| silero(Store::new(config.models_dir()?).vad()?))?;
    let transcriber = super::second_opinion::if_present(config, block_in_place(|| super::transcribe::load(config))?)?;
    let cautious = Weights { caution: Weights::default().caution + SPARE_CAUTION, ..Weights::default() };
    for path in files {
        let recording = block_in_place(|| audio::read_file(path))?;
        let speech = block_in_place(|| vad.speech_in(&recording)).unwrap_or_default();
        let (mut passes, mut evidence) = (Vec::new(), Evidence::default());
        while matches!(decide::decide(&evidence, &cautious), Decision::ListenAgain) {
            let pass = match passes.last() {
                Some(last) => Pass::after(last, true, &transcriber).await,
                None => Pass::First,
            };
            let Some(transcript) = assistant.transcribe(&transcriber, speech, pass).await? else { break };
            evidence.add(transcript.clone(), situation);
            passes.push(transcript);
        }
        print(json!(passes));
    }
    Ok(())
}

fn replay(file: &Path, situation: &Situation) -> Result<()> {
    let bytes = files::read(file, MOST_BYTES)?;
    let stored = serde_json::Deserializer::from_slice(&bytes).into_iter::<Stored>();
    let cases = stored.map(|stored| stored.map(|stored| Case::new(stored, situation)).map_err(unusable));
    let cases: Vec<_> = cases.collect::<Result<_>>()?;
    for line in std::io::stdin().lines() {
        let weights: Weights = serde_json::from_str(&line.map_err(unusable)?).map_err(unusable)?;
        let verdicts: Vec<_> = cases.iter().map(|case| case.verdict(&weights)).collect();
        print(json!({"weights": weights, "verdicts": verdicts}));
    }
    Ok(())
}

fn unusable(cause: impl std::fmt::Display) -> Error {
    Error::usage(format!("cannot use that input: {cause}"), "let benches/decide make it")
}

impl Case {
    fn new(Stored { said, passes }: Stored, situation: &Situation) -> Self {
        let evidence = passes.into_iter().scan(Evidence::default(), |so_far, transcript| {
            so_far.add(transcript, situation);
            Some(so_far.clone())
        });
        let meant = Sense::of(&decide::choose(language::readings(&said, situation)));
        Self { said, meant, evidence: evidence.collect() }
    }

    /// For words that mean nothing here, it is right to do nothing. This gives the verdict, the words that were gone by,
    /// and the passes that it took.
    fn verdict(&self, weights: &Weights) -> Value {
        let mut decisions = self.evidence.iter().map(|evidence| decide::decide(evidence, weights)).zip(1..);
        let settled = decisions.find(|(decision, _)| !matches!(decision, Decision::ListenAgain));
        let (candidate, is_asked, passes) = match settled {
            Some((Decision::Ask(candidate), passes)) => (candidate, true, passes),
            Some((Decision::Act(own) | Decision::PassOn(own), passes)) => (own, own.reading.is_guess, passes),
            _ => {
                return json!([if self.meant == Sense::Unknown { "right" } else { "missed" }, "", self.evidence.len()]);
            }
        };
        let sense = match &candidate.reading.meaning {
            Ok(Meaning::Do { plan, .. }) => Sense::Does(plan.clone()),
            _ => Sense::of(&candidate.reading),
        };
        let has_same_words = words::letters(&candidate.text) == words::letters(&self.said);
        let verdict = match (sense == self.meant && sense != Sense::Unknown, is_asked) {
            (true, true) => "asked",
            (true, false) => "right",
            (false, _) if has_same_words => "right",
            (false, true) => "asked wrongly",
            (false, false) if sense.has_effect() => "wrong",
            (false, false) if self.meant == Sense::Unknown => "right",
            (false, false) => "missed",
        };
        json!([verdict, candidate.text, passes])
    }
}
