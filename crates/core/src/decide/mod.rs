//! From what may have been said to one decision: act, ask, listen again, or pass the words on.
//! No guess is ever acted on, and no hypothesis takes the place of words that it is not faithful to.

mod choose;
mod correction;
mod early;
mod evidence;
mod sense;
#[cfg(test)]
mod tests;
mod transcript;
mod weights;

pub use choose::{choose, guessed_command, is_certain};
pub use correction::{Correction, correction};
pub use early::{AtPause, EarlyCommand, at_pause};
pub use evidence::{Candidate, Evidence, Read};
pub use sense::{Sense, Stakes};
pub use transcript::{Hypothesis, Transcript};
pub use weights::Weights;

/// A second pass takes about three times as long as the first, and a third would have nothing new to try.
const MOST_PASSES: usize = 2;

#[derive(Debug, Clone, Copy)]
pub enum Decision<'a> {
    /// It is sure enough for its stakes.
    Act(&'a Candidate),
    /// It is the likeliest meaning, and may only be offered as a question.
    Ask(&'a Candidate),
    /// Another pass over the sound may settle it.
    ListenAgain,
    /// The words are clear, and the rules are not sure what they mean.
    PassOn(&'a Candidate),
    /// Nothing was made out.
    Reject,
}

pub fn decide<'a>(evidence: &'a Evidence, weights: &Weights) -> Decision<'a> {
    let Some(pass) = evidence.passes.last() else { return Decision::ListenAgain };
    let is_final = evidence.passes.len() >= MOST_PASSES;
    let Some(heard) = pass.candidates.first() else {
        return if is_final { Decision::Reject } else { Decision::ListenAgain };
    };
    // The turn would carry out a command that is passed on, so one that is in doubt must stop here.
    let may_pass_on = !heard.has_effect() && heard.is_faithful && !pass.transcript.is_invented();
    if is_certain(&heard.reading) && may_pass_on {
        return Decision::Act(heard);
    }

    let best = evidence.likeliest(weights);
    if let Some((candidate, log_odds)) = best
        && let Some(stakes) = candidate.stakes
        && log_odds >= weights.threshold(stakes, pass.transcript.is_noisy, is_final)
        && (is_final || candidate.is_scored || !pass.transcript.is_noisy)
        && !candidate.is_doubtful
        && !evidence.contradicts(candidate)
    {
        return Decision::Act(candidate);
    }

    let could_be_clearer = !pass.transcript.is_sure() || (pass.transcript.is_noisy && !heard.is_scored);
    let question = best.filter(|(candidate, log_odds)| *log_odds >= weights.ask && candidate.can_be_asked());
    match question {
        _ if !is_final && (!may_pass_on || could_be_clearer || question.is_some()) => Decision::ListenAgain,
        Some((candidate, _)) => Decision::Ask(candidate),
        None if may_pass_on => Decision::PassOn(heard),
        None => Decision::Reject,
    }
}
