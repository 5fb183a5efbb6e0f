//! The odds of each meaning among an utterance's candidates. This is only arithmetic, so it is quick to fit.

use super::{Candidate, Evidence, Pass, Plausibility};
use crate::decide::Weights;

/// Where Whisper makes nothing of a sound, any sentence scores about this much for each of its characters.
const FILLER_LOG_P: f32 = -0.3;

/// How much of a pass's probability each meaning has, by its place in `Evidence::senses`.
struct Masses {
    /// Only faithful wordings speak for a meaning, while any speaks against the others.
    in_favour: Vec<f64>,
    against: Vec<f64>,
    none_of_these: f64,
    is_second_opinion: bool,
}

impl Evidence {
    /// The best wording of the likeliest meaning, with the log-odds of that meaning against all else.
    pub(in crate::decide) fn likeliest(&self, weights: &Weights) -> Option<(&Candidate, f32)> {
        let passes: Vec<_> = self.heard().map(|(pass, _)| pass.masses(self.senses.len(), weights)).collect();
        let (last, earlier) = passes.split_last()?;
        let discount = f64::from(-weights.first_pass).exp();
        let pooled = |of: &dyn Fn(&Masses) -> f64| of(last) + discount * earlier.iter().map(of).sum::<f64>();
        // A model agrees with itself as readily when it is wrong, so only another's support counts.
        let smaller = earlier.first().filter(|first| last.is_second_opinion && !first.is_second_opinion);
        let support = |sense: usize| smaller.map_or(0.0, |pass| pass.share(sense));
        let boost = |sense: usize| (f64::from(weights.agreement) * support(sense)).exp();
        let in_favour =
            (0..self.senses.len()).map(|sense| (sense, boost(sense) * pooled(&|pass| pass.in_favour[sense])));
        let (sense, own) = in_favour.max_by(|a, b| a.1.total_cmp(&b.1))?;
        let rivals = (0..self.senses.len()).filter(|&rival| rival != sense);
        let others: f64 = rivals.map(|rival| boost(rival) * pooled(&|pass| pass.against[rival])).sum();
        let wordings = self.passes.iter().rev().flat_map(|pass| &pass.candidates);
        // What was heard last is kept wherever it is certain to mean the same.
        let wording = wordings
            .filter(|own| own.sense == sense && own.is_faithful)
            .min_by(|a, b| a.reading.cost.total_cmp(&b.reading.cost))?;
        Some((wording, (own.ln() - (others + pooled(&|pass| pass.none_of_these)).ln()) as f32))
    }

    /// Whether the last pass thinks another change nearly as likely. Two models that are torn alike, as between "on"
    /// and "off", are no surer for agreeing.
    pub(in crate::decide) fn is_torn(&self, candidate: &Candidate, weights: &Weights) -> bool {
        let Some((pass, _)) = self.heard().last() else { return false };
        let best = |is_own: bool| {
            let changes =
                pass.candidates.iter().filter(|own| own.has_effect() && (own.sense == candidate.sense) == is_own);
            changes.map(|own| own.log_p + own.log_prior(weights)).reduce(f32::max)
        };
        best(true).zip(best(false)).is_some_and(|(own, rival)| own - rival < weights.lead)
    }
}

impl Pass {
    fn masses(&self, senses: usize, weights: &Weights) -> Masses {
        let (none, is_second_opinion) = (vec![0.0; senses], self.transcript.is_second_opinion);
        let mut masses = Masses { in_favour: none.clone(), against: none, none_of_these: 0.0, is_second_opinion };
        let probability = |log_p: f32| f64::from(log_p).exp();
        for candidate in &self.candidates {
            let log_p = candidate.log_p + candidate.log_prior(weights);
            if candidate.is_faithful && candidate.stakes.is_some() {
                masses.in_favour[candidate.sense] += probability(log_p);
            }
            // A sound that may have been hidden is a reason to doubt, and never one to act.
            masses.against[candidate.sense] +=
                probability(log_p + weights.masked_sound * candidate.masked_sounds as f32);
        }
        if let Some(greedy) = self.candidates.first().filter(|greedy| greedy.is_scored) {
            let unsearched = self.transcript.unsearched.map_or(0.0, |log_p| probability(log_p - weights.unsearched));
            masses.none_of_these = probability(FILLER_LOG_P * greedy.text.len() as f32 - weights.filler) + unsearched;
        }
        masses
    }
}

impl Masses {
    fn share(&self, sense: usize) -> f64 {
        self.in_favour[sense] / (self.against.iter().sum::<f64>() + self.none_of_these).max(f64::MIN_POSITIVE)
    }
}

impl Candidate {
    fn log_prior(&self, weights: &Weights) -> f32 {
        let wording = match self.plausibility {
            Plausibility::Usual => 0.0,
            Plausibility::Unusual => weights.unusual,
            Plausibility::Nonsense => return -weights.nonsense - weights.changed_sound * self.changed_sounds as f32,
        };
        -wording
            - weights.near_miss * self.reading.cost
            - weights.changed_sound * self.changed_sounds as f32
            - weights.rival_sound * self.rival_sounds as f32
            - if self.drops_scraps { weights.scrap } else { 0.0 }
            - if self.is_vague() { weights.unnamed } else { 0.0 }
    }
}
