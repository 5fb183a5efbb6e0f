//! One pass of the local Whisper over an utterance, which gives hypotheses and chooses none of them.
//! A clear sentence in the usual words costs no more than its greedy decoding.

use std::{collections::HashSet, io};

use voice_bridge_whisper::{
    Bias, Clip, Decoded, Encoded, Engine, Forcer, Grammar, HINT_ECHO, Hint, Scored, Scorer, greedy,
};

use super::{Transcriber, foreign};
use crate::{
    decide::{Hypothesis, Transcript},
    home::words,
    language::{self, Beginning, HomeSentences, Proposals},
};

// All are differences between log-probabilities.
/// How far behind the greedy hypothesis a proposal is still searched for.
const MAX_LOG_GAP: f32 = 7.0;
/// How far behind the best proposal its rivals are.
const BEAM: f32 = 2.5;
/// How far behind a token another is still noted in its place.
const SUBSTITUTION_GAP: f32 = 8.0;
/// A substitution that comes this close is worth a step to check.
const LOOK_AHEAD_GAP: f32 = 5.0;
/// Of those that are proposed, and again of the others. Each has to be read.
const MOST_SUBSTITUTIONS: usize = 10;

/// The sentences that are worth scoring, given the greedy hypothesis.
pub(crate) enum Propose {
    English(Box<dyn Fn(&str) -> Proposals + Send>),
    Foreign(HomeSentences),
}

#[derive(Clone, Copy)]
pub(crate) enum Pass {
    /// All of the sound, in the smallest window that will do.
    First,
    /// The same model in a wider window, on the loudest voice.
    Wider(Hint),
    /// The second opinion's model, on the loudest voice unless it is to hear the `whole`.
    Larger { whole: bool },
}

impl Pass {
    /// The pass that is likeliest to settle what the last left in doubt.
    pub(crate) async fn after(last: &Transcript, is_english: bool, transcriber: &Transcriber) -> Self {
        // Words that break off are mostly a pause in mid-sentence, and the listener must soon be told to wait.
        let breaks_off = is_english && !last.is_noisy && language::trails_off(last.text());
        if last.is_second_opinion || (!breaks_off && transcriber.has_second_opinion().await) {
            return Self::Larger { whole: last.is_second_opinion };
        }
        // If the first pass was unsure, the hint may be what misled it. In English a wide window can do without.
        let is_misled = last.hypotheses.is_empty() || !last.is_sure();
        Self::Wider(if is_english && is_misled { Hint::Anything } else { Hint::Command })
    }
}

/// The greedy hypothesis alone, leaning towards the names in `bias`. `None` if there are no words.
pub(super) fn plain(
    engine: &mut Engine,
    clips: &[Clip],
    bias: &Bias,
    unwanted: &dyn Fn() -> bool,
) -> io::Result<Option<Transcript>> {
    let mut parts = Vec::new();
    for clip in clips {
        let mut encoded = engine.encode(clip, Hint::Command)?;
        let decoded = greedy(&mut encoded, clip, bias, unwanted)?;
        let transcript = unscored(&decoded, &mut encoded)?;
        parts.extend(transcript.has_words().then(|| transcript.text().to_owned()));
    }
    Ok((!parts.is_empty()).then(|| parts.join(" ").into()))
}

/// It has no hypotheses if no words were made out.
pub(super) fn scored(
    engine: &mut Engine,
    clip: &Clip,
    pass: Pass,
    propose: &Propose,
    unwanted: &(dyn Fn() -> bool + Sync),
) -> io::Result<Transcript> {
    let (is_noisy, is_second_opinion) = (clip.is_noisy(), matches!(pass, Pass::Larger { .. }));
    let cut = matches!(pass, Pass::Wider(_) | Pass::Larger { whole: false }).then(|| clip.foreground()).flatten();
    let (is_cut, clip) = (cut.is_some(), cut.as_ref().unwrap_or(clip));
    let (padded, hint) = match pass {
        Pass::First if !is_noisy => (None, Hint::Command),
        Pass::First | Pass::Larger { .. } => (Some(clip.padded()), Hint::Command),
        Pass::Wider(hint) => (Some(clip.widened()), hint),
    };
    let mut encoded = engine.encode_unless(padded.as_ref().unwrap_or(clip), hint, unwanted)?;
    let own_hint = match (propose, hint) {
        (Propose::Foreign(sentences), Hint::Command) => sentences.hint(),
        _ => None,
    };
    own_hint.into_iter().for_each(|hint| encoded.expect(hint));
    // The home's names are weighed against what was heard, so that must not lean towards them already.
    let decoded = greedy(&mut encoded, clip, &Bias::default(), unwanted)?;
    let mut transcript = Transcript { is_noisy, is_cut, is_second_opinion, ..unscored(&decoded, &mut encoded)? };
    if transcript.text().to_lowercase().contains(HINT_ECHO)
        || own_hint.is_some_and(|hint| foreign::is_echo(transcript.text(), hint))
    {
        transcript.hypotheses.clear();
    }
    if !transcript.hypotheses.is_empty() && !transcript.is_noise() {
        match propose {
            Propose::English(propose) => {
                let proposals = propose(transcript.text());
                if let Some(scorer) = Scorer::new(&mut encoded, Proposed(&proposals), decoded, is_noisy, unwanted) {
                    (transcript.hypotheses, transcript.unsearched) = n_best(scorer)?;
                }
            }
            Propose::Foreign(sentences) => {
                foreign::score(&mut transcript, Forcer::new(&mut encoded, decoded, unwanted), sentences)?
            }
        }
    }
    Ok(transcript)
}

fn unscored(decoded: &Decoded, encoded: &mut Encoded) -> io::Result<Transcript> {
    let words = decoded.text.clone().map(Transcript::from).unwrap_or_default();
    let mut transcript = Transcript { confidence: decoded.mean_log_p, goes_on: decoded.goes_on(encoded), ..words };
    if transcript.is_unsure() {
        transcript.no_speech = Some(encoded.no_speech()?);
    }
    Ok(transcript)
}

/// The greedy hypothesis, the proposals that the search finds, and what one other token would make of the best of each.
fn n_best(mut scorer: Scorer<Proposed>) -> io::Result<(Vec<Hypothesis>, Option<f32>)> {
    let greedy = scorer.greedy.clone();
    let mut substitutions = scorer.substitutions(&greedy, SUBSTITUTION_GAP);
    let is_proposed_over = |floor: f32, own: &Scored| own.is_in_grammar && own.log_p > floor;
    let floor = greedy.log_p - if greedy.is_in_grammar { BEAM } else { MAX_LOG_GAP };
    let needs_search = !greedy.is_in_grammar || substitutions.iter().any(|own| is_proposed_over(floor, own));

    let (mut all, mut unsearched) = (vec![greedy], None);
    if needs_search {
        let close = substitutions.iter_mut().filter(|own| own.log_p > all[0].log_p - LOOK_AHEAD_GAP);
        scorer.look_ahead(close.take(MOST_SUBSTITUTIONS).collect())?;
        substitutions.sort_by(|a, b| b.log_p.total_cmp(&a.log_p));
        let found = scorer.search(floor, BEAM)?;
        let of_best = found.sentences.first().map(|best| scorer.substitutions(best, SUBSTITUTION_GAP));
        substitutions.extend(of_best.into_iter().flatten().filter(|own| own.is_in_grammar));
        // A substitution's score is an estimate, so where the search has looked, its own result counts.
        substitutions.retain(|own| !is_proposed_over(found.searched_to, own));
        unsearched = (!found.is_complete).then_some(found.searched_to);
        all.extend(found.sentences);
    }
    let (proposed, others): (Vec<_>, Vec<_>) = substitutions.into_iter().partition(|own| own.is_in_grammar);
    all.extend(proposed.into_iter().take(MOST_SUBSTITUTIONS).chain(others.into_iter().take(MOST_SUBSTITUTIONS)));
    let mut spellings = HashSet::new();
    all.retain(|own| spellings.insert(words::letters(&own.text)));
    let hypothesis =
        |own: Scored| Hypothesis { text: own.text, log_p: Some(own.log_p), is_proposed: own.is_in_grammar };
    Ok((all.into_iter().map(hypothesis).collect(), unsearched))
}

struct Proposed<'a>(&'a Proposals);

impl<'a> Grammar for Proposed<'a> {
    type State = Beginning<'a>;

    fn letters(&self, text: &str) -> String {
        words::letters(text)
    }

    fn start(&self) -> Self::State {
        self.0.begin()
    }

    fn advance(&self, state: &Self::State, letters: &str) -> Option<Self::State> {
        state.then(letters)
    }

    fn sentence(&self, state: &Self::State) -> Option<String> {
        state.sentence().map(Into::into)
    }
}
