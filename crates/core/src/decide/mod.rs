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
pub use early::{AtPause, Words, at_pause};
pub use evidence::{Candidate, Evidence, Read};
pub use sense::{Sense, Stakes};
pub use transcript::{Hypothesis, Transcript};
pub use weights::Weights;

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
    let (is_first, is_final) = (evidence.passes.len() < 2, evidence.is_complete());
    let or_again = |last_resort| if is_final { last_resort } else { Decision::ListenAgain };
    let Some((pass, heard)) = evidence.heard().last() else { return or_again(Decision::Reject) };
    let (is_noisy, is_settled) = (pass.transcript.is_noisy, !is_first || pass.transcript.is_clear());
    // The turn would carry out a command that is passed on, so one that is in doubt must stop here.
    let may_pass_on = !heard.has_effect() && heard.is_faithful && !pass.transcript.is_invented();
    let is_beyond_doubt = pass.transcript.is_clear() || (is_settled && heard.reading.meaning.is_ok());
    if is_certain(&heard.reading) && may_pass_on && is_beyond_doubt {
        return Decision::Act(heard);
    }

    let best = evidence.likeliest(weights);
    if let Some((candidate, log_odds)) = best
        && let Some(stakes) = candidate.stakes
        && log_odds >= weights.threshold(stakes, is_noisy, is_first)
        && (is_settled || candidate.needs_no_second_pass(&pass.transcript))
        && !evidence.is_torn(candidate, weights)
        && !evidence.doubts(candidate)
        && !evidence.contradicts(candidate)
        && !evidence.is_unsupported(candidate)
    {
        return Decision::Act(candidate);
    }

    match best.filter(|(candidate, log_odds)| *log_odds >= weights.ask && candidate.can_be_asked()) {
        Some((candidate, _)) => or_again(Decision::Ask(candidate)),
        // Another pass takes less time than a question.
        None if may_pass_on && pass.transcript.is_clear() && !(is_first && heard.is_near_miss()) => {
            Decision::PassOn(heard)
        }
        None => or_again(if may_pass_on { Decision::PassOn(heard) } else { Decision::Reject }),
    }
}
