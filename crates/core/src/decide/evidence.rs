//! An utterance's hypotheses, each read once against the home, and the odds of each meaning among them.
//! All that depends on words is worked out as a transcript is added, so that weighing is only arithmetic.

mod foreign;

pub use foreign::Read;

use super::{Hypothesis, Sense, Stakes, Transcript, Weights, choose};
use crate::{
    language::{self, Meaning, Reading, Situation},
    plan::Rejection,
};

/// Beyond this many, it is `language::could_be` that rules a sentence out.
const MOST_CHANGED_SOUNDS: usize = 3;
const SHORT_WORD_SOUNDS: usize = 4;
const MOST_MASKED_SOUNDS: usize = 2;
/// Where Whisper makes nothing of a sound, any sentence scores about this much for each of its characters.
const FILLER_LOG_P: f32 = -0.3;

/// Every pass over one utterance.
#[derive(Debug, Clone, Default)]
pub struct Evidence {
    pub(super) passes: Vec<Pass>,
    /// Each only once.
    senses: Vec<Sense>,
    /// Outside English, some pass has heard a denial.
    was_denied: bool,
}

#[derive(Debug, Clone)]
pub(super) struct Pass {
    pub(super) transcript: Transcript,
    /// The greedy hypothesis comes first. There are none if the sound was not speech.
    pub(super) candidates: Vec<Candidate>,
}

/// A hypothesis, and what it means.
#[derive(Debug, Clone)]
pub struct Candidate {
    pub text: String,
    pub reading: Reading,
    /// `None` if it means nothing.
    pub(super) stakes: Option<Stakes>,
    /// It keeps every verb, direction, amount, denial and device word that was heard.
    pub(super) is_faithful: bool,
    pub(super) is_scored: bool,
    /// It may be asked about, and is never acted on, whatever its odds.
    pub(super) is_doubtful: bool,
    /// Its place in `Evidence::senses`.
    sense: usize,
    log_p: f32,
    plausibility: Plausibility,
    changed_sounds: usize,
    /// It calls a service, and has no word of the home's own.
    is_unnamed: bool,
    masked_sounds: usize,
}

/// How readily somebody would say it in this home.
#[derive(Debug, Clone, Copy, PartialEq)]
enum Plausibility {
    Usual,
    Unusual,
    Nonsense,
}

impl Evidence {
    pub fn add(&mut self, transcript: Transcript, situation: &Situation) {
        let mut candidates: Vec<Candidate> = Vec::new();
        for hypothesis in transcript.hypotheses.iter().filter(|_| !transcript.is_noise()) {
            let mut candidate = self.read(hypothesis, candidates.first(), &transcript, situation);
            if let Some(greedy) = candidates.first() {
                candidate.compare(greedy, transcript.is_noisy, situation);
                // Any other hypothesis has only an estimate for a score, which is enough to raise a doubt.
                candidate.is_faithful &= hypothesis.is_proposed;
                // Every sentence is one token away from nonsense, so that is no reason to doubt one.
                if greedy.is_understood() && candidate.plausibility == Plausibility::Nonsense {
                    continue;
                }
            }
            candidate.is_faithful &= self.keeps_to_first_pass(&candidate, candidates.is_empty());
            candidates.push(candidate);
        }
        self.passes.push(Pass { transcript, candidates });
    }

    fn read(
        &mut self,
        own: &Hypothesis,
        greedy: Option<&Candidate>,
        transcript: &Transcript,
        situation: &Situation,
    ) -> Candidate {
        // A variant of a near miss is read with the same leniency, or it could never be its rival.
        let is_lenient =
            greedy.is_none_or(|greedy| greedy.is_understood() && greedy.reading.cost > 0.0 && !own.is_proposed);
        let reading = match is_lenient {
            true => choose(language::readings(&own.text, situation)),
            false => Reading { meaning: language::read(&own.text, situation), cost: 0.0, is_guess: false },
        };
        let sense = Sense::of(&reading);
        let (words, plausibility) = (own.text.split_whitespace().count(), Plausibility::of(&reading, own.is_proposed));
        let calls = matches!(&sense, Sense::Does(plan) if plan.calls().next().is_some());
        Candidate {
            text: own.text.clone(),
            stakes: sense.stakes(situation.home),
            is_faithful: true,
            is_scored: own.log_p.is_some(),
            sense: self.intern(sense),
            log_p: own.log_p.unwrap_or(transcript.confidence * words as f32),
            plausibility,
            changed_sounds: 0,
            is_unnamed: calls && language::names_nothing(&own.text, situation.home),
            masked_sounds: 0,
            is_doubtful: false,
            reading,
        }
    }

    fn intern(&mut self, sense: Sense) -> usize {
        self.senses.iter().position(|known| *known == sense).unwrap_or_else(|| {
            self.senses.push(sense);
            self.senses.len() - 1
        })
    }

    /// A later pass may settle a doubt, but never drops a denial or brings a yes of its own.
    fn keeps_to_first_pass(&self, candidate: &Candidate, is_greedy: bool) -> bool {
        let first = self.passes.first().and_then(|pass| pass.candidates.first());
        match &self.senses[candidate.sense] {
            Sense::Yes => is_greedy && first.is_none_or(|first| first.sense == candidate.sense),
            sense => {
                !sense.has_effect() || first.is_none_or(|first| !language::drops_a_limit(&first.text, &candidate.text))
            }
        }
    }

    /// Whether some pass plainly heard another command. Odds alone never overrule that.
    pub(super) fn contradicts(&self, candidate: &Candidate) -> bool {
        let mut heard = self.passes.iter().filter_map(|pass| pass.candidates.first());
        heard.any(|own| own.sense != candidate.sense && own.has_effect() && own.reading.cost == 0.0)
    }

    /// The last pass's best wording of the likeliest meaning, with the log-odds of that meaning against all else.
    /// Only faithful wordings speak for a meaning, while any speaks against the others.
    pub(super) fn likeliest(&self, weights: &Weights) -> Option<(&Candidate, f32)> {
        let (mut in_favour, mut against) = (vec![0.0; self.senses.len()], vec![0.0; self.senses.len()]);
        let mut none_of_these = 0.0;
        for (at, Pass { transcript, candidates }) in self.passes.iter().enumerate() {
            let discount = if at + 1 < self.passes.len() { weights.first_pass } else { 0.0 };
            let probability = |log_p: f32| f64::from(log_p - discount).exp();
            for candidate in candidates {
                let log_p = candidate.log_p + candidate.log_prior(weights);
                if candidate.is_faithful && candidate.stakes.is_some() {
                    in_favour[candidate.sense] += probability(log_p);
                }
                // A sound that may have been hidden is a reason to doubt, and never one to act.
                against[candidate.sense] += probability(log_p + weights.masked_sound * candidate.masked_sounds as f32);
            }
            if let Some(greedy) = candidates.first().filter(|greedy| greedy.is_scored) {
                none_of_these += probability(FILLER_LOG_P * greedy.text.len() as f32 - weights.filler);
                none_of_these += transcript.unsearched.map_or(0.0, |log_p| probability(log_p - weights.unsearched));
            }
        }
        let (sense, own) = in_favour.iter().enumerate().max_by(|a, b| a.1.total_cmp(b.1))?;
        let others: f64 = against.iter().enumerate().filter(|&(at, _)| at != sense).map(|(_, other)| other).sum();
        let wordings = self.passes.last()?.candidates.iter().filter(|own| own.sense == sense && own.is_faithful);
        // What was heard is kept wherever it is certain to mean the same.
        let wording = wordings.min_by(|a, b| a.reading.cost.total_cmp(&b.reading.cost))?;
        Some((wording, (own.ln() - (others + none_of_these).ln()) as f32))
    }
}

impl Candidate {
    /// Whether the rules would act on it, answer it or refuse it for a good reason.
    fn is_understood(&self) -> bool {
        self.stakes.is_some() && self.plausibility != Plausibility::Nonsense
    }

    pub(super) fn has_effect(&self) -> bool {
        matches!(self.stakes, Some(Stakes::Reversible | Stakes::Irreversible))
    }

    pub(super) fn can_be_asked(&self) -> bool {
        self.has_effect() && matches!(self.reading.meaning, Ok(Meaning::Do { .. }))
    }

    /// Notes how it differs from its pass's greedy hypothesis.
    fn compare(&mut self, greedy: &Self, is_noisy: bool, situation: &Situation) {
        let (heard, home) = (greedy.text.as_str(), situation.home);
        // "Set the lamp to" must not be finished as "set the lamp to two".
        self.is_faithful = language::could_be(heard, &self.text, self.has_effect(), home) && !language::dangles(heard);
        if is_noisy {
            self.masked_sounds = language::added_soft_sounds(heard, &self.text).min(MOST_MASKED_SOUNDS);
        }
        let mends = !greedy.is_understood() || greedy.reading.cost > 0.0;
        let distance = language::phonetic_distance(heard, &self.text);
        if mends {
            self.changed_sounds = distance.min(MOST_CHANGED_SOUNDS);
        }
        // Whisper scores the first half of a sentence well, though it does not account for the sound.
        // It also adds a short word at the end now and then, which is suspected if what it heard is vague or unlikely.
        let may_lack_a_word = (greedy.is_vague() || self.log_p > greedy.log_p) && distance <= SHORT_WORD_SOUNDS;
        if !(language::sounds_like(heard, &self.text) || may_lack_a_word || mends && self.is_faithful) {
            self.plausibility = Plausibility::Nonsense;
        }
    }

    fn is_vague(&self) -> bool {
        self.is_unnamed && (self.plausibility == Plausibility::Unusual || self.changed_sounds > 1)
    }

    fn log_prior(&self, weights: &Weights) -> f32 {
        let wording = match self.plausibility {
            Plausibility::Usual => 0.0,
            Plausibility::Unusual => weights.unusual,
            Plausibility::Nonsense => return -weights.nonsense - weights.changed_sound * self.changed_sounds as f32,
        };
        -wording
            - weights.near_miss * self.reading.cost
            - weights.changed_sound * self.changed_sounds as f32
            - if self.is_vague() { weights.unnamed } else { 0.0 }
    }
}

impl Plausibility {
    fn of(reading: &Reading, is_proposed: bool) -> Self {
        match &reading.meaning {
            _ if reading.is_guess => Self::Nonsense,
            // The proposals' parts can be put together in ways that nobody says.
            Err(Rejection::NotUnderstood | Rejection::WrongKind { .. }) => Self::Nonsense,
            // People do ask for a common device that their home lacks.
            _ if is_proposed => Self::Usual,
            Err(Rejection::UnknownName { .. } | Rejection::NoneThere { .. }) => Self::Nonsense,
            _ => Self::Unusual,
        }
    }
}
