//! An utterance's hypotheses, each read once against the home, and the odds of each meaning among them.
//! All that depends on words is worked out as a transcript is added, so that weighing is only arithmetic.

mod foreign;
mod odds;
mod unscored;

pub use foreign::Read;

use super::{Hypothesis, Sense, Stakes, Transcript, choose};
use crate::{
    language::{self, Meaning, Proposals, Reading, Situation},
    plan::Rejection,
};

/// Beyond this many, it is `language::could_be` that rules a sentence out.
const MOST_CHANGED_SOUNDS: usize = 3;
const SHORT_WORD_SOUNDS: usize = 4;
const MOST_MASKED_SOUNDS: usize = 2;
/// An earlier pass's command with this log-probability is not overruled, however sure a larger model is.
const PLAINLY_HEARD: f32 = -1.5;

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
    /// Those beyond the first in which it differs from words that make sense as they are.
    rival_sounds: usize,
    /// It calls a service, and has no word of the home's own.
    is_unnamed: bool,
    masked_sounds: usize,
    /// It takes some of the words that were heard for somebody else's.
    drops_scraps: bool,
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
        let mut candidates = self.candidates(&transcript, situation);
        for (at, candidate) in candidates.iter_mut().enumerate() {
            if self.senses[candidate.sense] == Sense::Yes {
                candidate.is_faithful &= self.may_be_yes(candidate, at == 0);
            } else if candidate.has_effect() {
                self.hold_to_earlier_passes(candidate, &transcript);
            }
        }
        self.passes.push(Pass { transcript, candidates });
    }

    fn candidates(&mut self, transcript: &Transcript, situation: &Situation) -> Vec<Candidate> {
        let Some((heard, others)) = transcript.hypotheses.split_first().filter(|_| !transcript.is_noise()) else {
            return Vec::new();
        };
        let greedy = self.read(heard, None, transcript, situation);
        let may_have_scraps = transcript.is_noisy && !(greedy.is_understood() && greedy.reading.cost == 0.0);
        let parts = if may_have_scraps { language::without_scraps(&heard.text, situation.home) } else { Vec::new() };
        let mut candidates = vec![greedy.clone()];
        candidates.extend(self.longest_command(&parts, &greedy, transcript, situation));
        let alikes = unscored::sound_alikes(&greedy, others, situation);
        for hypothesis in others.iter().chain(&alikes) {
            let mut candidate = self.read(hypothesis, Some(&greedy), transcript, situation);
            candidate.compare(&greedy, &parts, transcript.is_noisy, situation);
            // Any other hypothesis has only an estimate for a score, which is enough to doubt words that make sense.
            candidate.is_faithful &= hypothesis.is_proposed || !greedy.is_understood();
            // Every sentence is one token away from nonsense, so that is no reason to doubt one.
            if !greedy.is_understood() || candidate.plausibility != Plausibility::Nonsense {
                candidates.push(candidate);
            }
        }
        candidates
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
        // Unusual words are proposed too, as they are or with a name changed, which makes them no more usual.
        let is_mending =
            reading.meaning.is_err() || greedy.is_some_and(|greedy| greedy.plausibility != Plausibility::Unusual);
        let is_usual = own.is_proposed && (is_mending || Proposals::usual(situation.home).has(&own.text));
        let (words, plausibility) = (own.text.split_whitespace().count(), Plausibility::of(&reading, is_usual));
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
            rival_sounds: 0,
            is_unnamed: calls && language::names_nothing(&own.text, situation.home),
            masked_sounds: 0,
            is_doubtful: false,
            drops_scraps: false,
            reading,
        }
    }

    fn intern(&mut self, sense: Sense) -> usize {
        self.senses.iter().position(|known| *known == sense).unwrap_or_else(|| {
            self.senses.push(sense);
            self.senses.len() - 1
        })
    }

    /// Each pass that heard words, with its greedy hypothesis.
    pub(super) fn heard(&self) -> impl Iterator<Item = (&Pass, &Candidate)> {
        self.passes.iter().filter_map(|pass| Some((pass, pass.candidates.first()?)))
    }

    /// Whether there is no pass left to try. A third hears what the second opinion left out.
    pub(super) fn is_complete(&self) -> bool {
        match &self.passes[..] {
            [] | [_] => false,
            [_, second] => !(second.transcript.is_cut && second.transcript.is_second_opinion),
            _ => true,
        }
    }

    /// Nothing is mended into a yes, and no later pass brings one of its own.
    fn may_be_yes(&self, candidate: &Candidate, is_greedy: bool) -> bool {
        is_greedy && self.heard().all(|(_, earlier)| earlier.sense == candidate.sense)
    }

    /// A later pass may settle a doubt, but does not drop a denial. A larger model may drop one from a garbled first
    /// pass, unless it has not heard all of the sound. It may also ask about a command without it.
    fn hold_to_earlier_passes(&self, candidate: &mut Candidate, own: &Transcript) {
        for (Pass { transcript, .. }, earlier) in self.heard() {
            let (heard, text) = (earlier.text.as_str(), candidate.text.as_str());
            candidate.is_doubtful |= own.is_cut && language::drops_an_ending(heard, text);
            if !language::drops_a_limit(heard, text) {
                continue;
            }
            let is_credible = transcript.is_sure() || own.is_cut;
            // A larger model that is sure of as many sounds has heard other words in its place, and skipped nothing.
            let is_replaced = own.is_sure() && !earlier.is_understood() && language::sounds_like(heard, text);
            let distance = language::phonetic_distance(heard, text);
            let is_near = match is_replaced {
                true => distance <= MOST_CHANGED_SOUNDS,
                false => !transcript.is_unsure() || distance <= text.len() / 3,
            };
            candidate.is_faithful &= own.is_second_opinion;
            candidate.is_doubtful |= is_credible || (is_near && language::drops_a_denial(heard, text));
        }
    }

    /// Whether the last pass to find its meaning may only ask about it.
    pub(super) fn doubts(&self, candidate: &Candidate) -> bool {
        let last =
            |pass: &Pass| pass.candidates.iter().find(|own| own.sense == candidate.sense).map(|own| own.is_doubtful);
        self.passes.iter().rev().find_map(last).unwrap_or(false)
    }

    /// Whether it was only made up from a smaller model's words, and the second opinion heard nothing like it.
    pub(super) fn is_unsupported(&self, candidate: &Candidate) -> bool {
        let larger = || self.heard().filter(|(pass, _)| pass.transcript.is_second_opinion);
        larger().next().is_some()
            && larger().all(|(pass, _)| pass.candidates.iter().all(|own| own.sense != candidate.sense))
            && self.heard().all(|(_, greedy)| greedy.sense != candidate.sense)
    }

    /// Whether some pass plainly heard another command. Odds alone never overrule that, though a larger model
    /// overrules what the first was not sure of.
    pub(super) fn contradicts(&self, candidate: &Candidate) -> bool {
        let has_second_opinion = self.heard().any(|(pass, _)| pass.transcript.is_second_opinion);
        self.heard().any(|(pass, own)| {
            let counts = pass.transcript.is_second_opinion || !has_second_opinion || own.log_p > PLAINLY_HEARD;
            counts && own.sense != candidate.sense && own.has_effect() && own.reading.cost == 0.0
        })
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

    /// Whether its odds can be trusted, though `first` is not clear. A refusal or a near miss is often a
    /// mishearing, and in noise so are unusual words.
    pub(super) fn needs_no_second_pass(&self, first: &Transcript) -> bool {
        let is_plain = self.reading.meaning.is_ok() && self.reading.cost == 0.0;
        let stands_noise = self.is_scored && self.plausibility == Plausibility::Usual && first.is_beyond_doubt();
        is_plain && !first.is_unsure() && (stands_noise || !first.is_noisy)
    }

    /// Whether it is nearly a command: a guess, or one with a name that the home lacks.
    pub(super) fn is_near_miss(&self) -> bool {
        self.reading.is_guess || matches!(self.reading.meaning, Err(Rejection::UnknownName { .. }))
    }

    pub(super) fn can_be_asked(&self) -> bool {
        self.has_effect() && matches!(self.reading.meaning, Ok(Meaning::Do { .. }))
    }

    /// Notes how it differs from its pass's greedy hypothesis, or from the nearest of that one's `parts`.
    fn compare(&mut self, greedy: &Self, parts: &[String], is_noisy: bool, situation: &Situation) {
        let wordings = std::iter::once(&greedy.text).chain(parts);
        let nearest =
            wordings.map(|heard| (language::phonetic_distance(heard, &self.text), heard)).min_by_key(|it| it.0);
        let ((distance, heard), home) = (nearest.unwrap_or((0, &greedy.text)), situation.home);
        self.drops_scraps = *heard != greedy.text;
        // "Set the lamp to" must not be finished as "set the lamp to two".
        self.is_faithful = language::could_be(heard, &self.text, self.has_effect(), home) && !language::dangles(heard);
        if is_noisy && distance <= MOST_MASKED_SOUNDS {
            self.masked_sounds = language::added_soft_sounds(heard, &self.text).min(MOST_MASKED_SOUNDS);
        }
        let mends = !greedy.is_understood() || greedy.reading.cost > 0.0;
        if mends {
            self.changed_sounds = distance.min(MOST_CHANGED_SOUNDS);
        } else {
            self.rival_sounds = distance.saturating_sub(1).min(MOST_CHANGED_SOUNDS);
        }
        // Whisper scores the first half of a sentence well, though it does not account for the sound.
        // It also adds a short word at the end now and then, which is suspected if what it heard is vague or unlikely.
        let may_lack_a_word = (greedy.is_vague() || self.log_p > greedy.log_p) && distance <= SHORT_WORD_SOUNDS;
        // An unknown word before a kind is a name, which may be mended but not left out.
        let is_mending = mends && self.is_faithful && !language::skips_a_word(heard, &self.text);
        if !(language::sounds_like(heard, &self.text) || may_lack_a_word || is_mending) {
            self.plausibility = Plausibility::Nonsense;
        }
    }

    fn is_vague(&self) -> bool {
        self.is_unnamed && (self.plausibility == Plausibility::Unusual || self.changed_sounds > 1)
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
